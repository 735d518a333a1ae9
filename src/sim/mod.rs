//! Runs a kernel image from its bytes.
