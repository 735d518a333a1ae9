//! What the interpreter and the simulator share: memory, images and real arithmetic.
