//! Binding table indices with a fixed meaning.

/// These two are Beignet's.
pub const CONSTANT: u8 = 0;
pub const STACK: u8 = 1;
/// Global pointers and images are numbered from here, in argument order.
pub const FIRST_ARGUMENT: u8 = 2;
pub const LOCAL: u8 = 254;
/// No surface: a qword is an absolute address, and a dword one in the scratch space of all threads.
pub const ABSOLUTE: u8 = 255;
/// A binding table has 240 entries. The indices above them have special meanings.
pub const LAST_ARGUMENT: u8 = 239;
