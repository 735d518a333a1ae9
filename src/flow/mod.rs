//! Structured control flow, and the values that are uniform under it.
