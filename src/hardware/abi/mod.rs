//! How a kernel is dispatched, and the containers that say so.
//!
//! A [`KernelImage`] is the dispatch as a value: selection writes one, and the simulator reads one.
//! Its JSON and Intel's [`zebin`] are two ways to write it down.
//!
//! | | Beignet | Intel |
//! | --- | --- | --- |
//! | Local ids | A dword for each lane, anywhere in the payload | A word, in whole registers from r1 |
//! | Thread index | In the payload | Worked out from the local ids |
//! | Constant data | Surface 0 | An address that the driver patches into the code |
//! | Constant arguments | Copied behind the data | Buffers like any other |
//! | Private memory | Surface 1 | The thread's scratch space, or an address in the payload |
//! | Local arguments | Offsets behind the kernel's own data | Offsets from 0 |

mod interface;
mod kernel_code;
mod kernel_image;
mod payload;
pub mod printf;
pub mod sampler;
pub mod surface;
pub mod zebin;

pub use interface::{ConstantData, Interface, Parameter, ParameterKind};
pub use kernel_code::{KernelCode, LineRow, LineTable, Listed};
pub use kernel_image::{ImageBinding, IntelDispatch, KernelImage, Patch, Relocation, Section};
pub use payload::{PayloadEntry, PayloadKind, Piece, local_id_bytes};

use crate::{
    hardware::target::{Generation, Target},
    support::options::{Abi, Simd},
};

/// The bits of r0.5 that say where the thread's scratch space starts.
pub const SCRATCH_BASE: u32 = !0x3ff;

/// IGC sets this bit in local pointers, so that none is null. The data port ignores it.
pub const LOCAL_POINTER_MARK: u32 = 1 << 28;

/// The dispatch of a kernel that is compiled for a target, perhaps at a fixed width.
pub fn choose(asked: Option<Abi>, target: Target, simd: Option<Simd>) -> Result<Abi, String> {
    let needs_intel = match simd {
        _ if target.generation > Generation::Gen9 => Some(target.title),
        Some(Simd::X32) => Some("SIMD32"),
        _ => None,
    };
    let abi = match (asked, needs_intel) {
        (Some(Abi::Beignet), Some(what)) => {
            return Err(format!("Beignet cannot dispatch {what}: leave abi=beignet out"));
        }
        (None, Some(_)) => Abi::Intel,
        (asked, _) => asked.unwrap_or(Abi::Beignet),
    };
    if abi == Abi::Intel && target.generation < Generation::Gen8 {
        let what = needs_intel.unwrap_or("Intel's dispatch");
        return Err(format!("{what} needs Gen8 or later, and this is {}", target.title));
    }
    Ok(abi)
}

/// The widths that a dispatch has, from the narrowest.
pub fn widths(abi: Abi) -> &'static [Simd] {
    match abi {
        Abi::Beignet => &Simd::ALL[..2],
        Abi::Intel => &Simd::ALL,
    }
}
