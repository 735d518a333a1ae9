//! Runs a kernel on a launch: its IR in the interpreter, or its machine code in the simulator.

pub mod device;
pub mod interpret;
pub mod launch;
pub mod sim;
