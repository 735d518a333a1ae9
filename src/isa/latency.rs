//! The timing model.
