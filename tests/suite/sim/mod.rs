//! The simulator, launches and the device model.

mod beignet;
