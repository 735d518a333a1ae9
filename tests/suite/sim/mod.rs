//! The simulator, launches and the device model.

mod beignet;
mod device;
mod formats;
mod programs;
mod random;
mod scoreboard;
