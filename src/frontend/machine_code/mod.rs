//! Machine code as people paste it.
