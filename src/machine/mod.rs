//! Programs of machine instructions.
