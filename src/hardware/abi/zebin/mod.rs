//! Intel's program binaries.
//!
//! A zebin is an ELF file with each kernel's code in a section, and its dispatch as YAML in another.
//! An archive holds one for each of several devices. The older format of patch tokens is read only
//! as far as its code.

mod debug_line;
mod devices;
mod info;
mod patch_tokens;
mod read;
mod write;
mod yaml;

pub use devices::Device;
pub use info::{can_name, unread_bytes};
pub use read::{read, recognises};
pub use write::write;

const MACHINE: u16 = 205;
const TEXT: &str = ".text.";
const CONSTANTS: &str = ".data.const";
const STRINGS: &str = ".data.const.string";
const INFO: &str = ".ze_info";
const NOTES: &str = ".note.intelgt.compat";
const NOTE_OWNER: &str = "IntelGT";
const PRODUCT_NOTE: u32 = 1;
const CORE_NOTE: u32 = 2;

/// Each kind of relocation, by its number.
const PATCHES: [(u32, super::Patch); 3] =
    [(1, super::Patch::Qword), (2, super::Patch::Low), (3, super::Patch::High)];
