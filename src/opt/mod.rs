//! The optimisations.
