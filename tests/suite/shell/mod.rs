//! Tests of what lies between the compiler and its users.

#[cfg(feature = "typescript")]
mod protocol;
