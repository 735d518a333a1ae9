//! The exact bytes that an instruction reads and writes.
