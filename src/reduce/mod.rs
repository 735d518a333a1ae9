//! Shrinks a failing kernel.
