//! A kernel image: machine code, with all that is needed to dispatch it.

use serde::{Deserialize, Serialize};

use super::{ConstantData, Interface, Parameter, ParameterKind, PayloadEntry, PayloadKind, Piece};
use crate::{
    hardware::{
        isa::{FULL_BYTES, GRF_BYTES, GRF_COUNT},
        target::Target,
    },
    support::{
        json::{self, Result, Version, ensure, within},
        limits::Limit,
        options::{Abi, Simd},
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelImage {
    #[serde(default)]
    pub version: Version,
    pub target: Target,
    pub kernel: String,
    pub simd: u8,
    /// Whole registers, from r1 on.
    pub payload_bytes: u32,
    pub slm_bytes: u32,
    pub stack_bytes_per_lane: u32,
    /// For each thread.
    pub scratch_bytes: u32,
    pub args: Vec<Parameter>,
    pub payload: Vec<PayloadEntry>,
    pub images: Vec<ImageBinding>,
    pub samplers: Vec<u32>,
    pub constants: Vec<ConstantData>,
    /// The local size that every launch must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group_size: Option<[u32; 3]>,
    /// Without this, the dispatch is Beignet's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intel: Option<IntelDispatch>,
    #[serde(with = "hex")]
    pub code: Vec<u8>,
}

/// What Intel's driver must know of a kernel, and Beignet's need not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct IntelDispatch {
    /// The start of the payload, which each thread has for itself.
    pub local_id_bytes: u32,
    pub has_barrier: bool,
    /// Local ids must run with x fastest, which otherwise is the hardware's choice.
    pub has_ordered_ids: bool,
    /// Where the kernel loads its own payload: the bytes that come in a register instead, and the
    /// entry for threads that have their local ids already.
    pub inline_bytes: u32,
    pub entry_with_ids: u32,
    pub relocations: Vec<Relocation>,
}

/// A place in the code that gets the address of a byte of the constant data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub at: u32,
    pub patch: Patch,
    pub section: Section,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Patch {
    Qword,
    Low,
    High,
}

/// Which copy of the constant data is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    /// The one that the kernel reads.
    Constants,
    /// The one in which the driver finds the strings of `printf`.
    Strings,
}

/// An image argument's surface, and the payload offset of each fact about it, or −1 if unused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageBinding {
    pub arg: u32,
    pub bti: u8,
    pub width: i32,
    pub height: i32,
    pub depth: i32,
    pub data_type: i32,
    pub channel_order: i32,
}

impl ImageBinding {
    /// A binding that puts nothing in the payload.
    pub const fn new(arg: u32, bti: u8) -> Self {
        Self { arg, bti, width: -1, height: -1, depth: -1, data_type: -1, channel_order: -1 }
    }

    pub fn offsets_mut(&mut self) -> [&mut i32; 5] {
        [
            &mut self.width,
            &mut self.height,
            &mut self.depth,
            &mut self.data_type,
            &mut self.channel_order,
        ]
    }

    /// The offsets in the order of `device::image::info`.
    pub fn offsets(&self) -> [Option<u32>; 5] {
        [self.width, self.height, self.depth, self.data_type, self.channel_order]
            .map(|offset| offset.try_into().ok())
    }
}

impl KernelImage {
    pub fn from_json(text: &str) -> Result<Self> {
        let image: Self = json::from_json("kernel image", text)?;
        image.validate()?;
        Ok(image)
    }

    pub fn to_json(&self) -> String {
        json::to_json(self)
    }

    pub fn abi(&self) -> Abi {
        if self.intel.is_some() { Abi::Intel } else { Abi::Beignet }
    }

    pub fn interface(&self) -> Interface {
        let mut parameters = self.args.clone();
        for binding in &self.images {
            if let Some(parameter) = parameters.get_mut(binding.arg as usize) {
                parameter.bti = Some(binding.bti);
            }
        }
        let (kernel, constants) = (self.kernel.clone(), self.constants.clone());
        let prints = self.payload.iter().any(|entry| entry.what == PayloadKind::PrintBuffer);
        let Self { slm_bytes, group_size, .. } = *self;
        Interface { abi: self.abi(), kernel, parameters, constants, slm_bytes, group_size, prints }
    }

    /// The name of the buffer or image that is bound at `surface`.
    pub fn argument_at(&self, surface: u8) -> Option<&str> {
        let image = self.images.iter().find(|binding| binding.bti == surface);
        let parameter = match image {
            Some(binding) => self.args.get(binding.arg as usize),
            None => self.args.iter().find(|parameter| parameter.bti == Some(surface)),
        };
        parameter.map(|parameter| &*parameter.name)
    }

    /// All that Intel's driver gives every thread alike.
    pub fn cross_thread_bytes(&self) -> u32 {
        let ids = self.intel.as_ref().map_or(0, |intel| intel.local_id_bytes);
        self.payload_bytes.saturating_sub(ids)
            + super::zebin::unread_bytes(&self.args, &self.payload)
    }

    /// The bytes that the dispatcher writes for a payload entry.
    pub fn entry_bytes(&self, entry: &PayloadEntry) -> u32 {
        let (lanes, is_intel) = (u32::from(self.simd), self.intel.is_some());
        let address = if self.target.has_absolute_addresses() { 8 } else { 4 };
        match entry.what {
            _ if let Some(piece) = entry.piece => piece.bytes,
            PayloadKind::LocalId(_) if is_intel => 2 * lanes,
            PayloadKind::LocalId(_) | PayloadKind::DwBlockIp => 4 * lanes,
            PayloadKind::BlockIp => 2 * lanes,
            PayloadKind::StackBuffer
            | PayloadKind::StackSize
            | PayloadKind::ConstantAddrspace
            | PayloadKind::PrintBuffer => address,
            PayloadKind::Argument => match self.args.get(entry.index as usize) {
                Some(Parameter { kind: ParameterKind::Value, size, .. }) => *size,
                Some(Parameter { kind: ParameterKind::Global, .. }) => address,
                Some(Parameter { kind: ParameterKind::Constant, .. }) if is_intel => address,
                _ => 4,
            },
            PayloadKind::ImageInfo => 0,
            _ => 4,
        }
    }

    pub fn validate(&self) -> Result<()> {
        let Self { simd, payload_bytes, .. } = *self;
        let width = Simd::from_lanes(simd.into());
        ensure!(width.is_some(), "the kernel image's \"simd\" is {simd}, not 8, 16 or 32");
        let fit = super::choose(Some(self.abi()), self.target, width);
        ensure!(
            fit.is_ok(),
            "the kernel image's dispatch does not exist for SIMD{simd} on {}",
            self.target
        );
        for relocation in self.intel.iter().flat_map(|intel| &intel.relocations) {
            let (at, bytes) = (relocation.at, if relocation.patch == Patch::Qword { 8 } else { 4 });
            ensure!(
                u64::from(at) + bytes <= self.code.len() as u64,
                "a relocation at {at} lies outside the code"
            );
        }
        let most = (GRF_COUNT - 1) * GRF_BYTES;
        ensure!(
            payload_bytes as usize <= most && (payload_bytes as usize).is_multiple_of(GRF_BYTES),
            "the kernel image's \"payload_bytes\" is {payload_bytes}, and must be a multiple of \
             {GRF_BYTES} up to {most}"
        );
        within(Limit::Arguments, self.args.len() as u64, "the kernel image's \"args\"")?;
        for parameter in self.args.iter().filter(|it| it.kind == ParameterKind::Value) {
            within(
                Limit::ArgumentBytes,
                parameter.size,
                &format!("the argument {:?}", parameter.name),
            )?;
        }
        within(
            Limit::Instructions,
            (self.code.len() / FULL_BYTES) as u64,
            "the kernel image's \"code\"",
        )?;
        let fits = |what: PayloadKind, offset: u32, bytes: u32| {
            ensure!(
                offset.saturating_add(bytes) <= payload_bytes,
                "the kernel image's payload entry {} at {offset} does not fit in its \
                 {payload_bytes} \"payload_bytes\"",
                what.name()
            );
            Ok(())
        };
        for entry in &self.payload {
            ensure!(
                !entry.what.is_about_argument() || (entry.index as usize) < self.args.len(),
                "the kernel image's payload names argument {}, but it has {} \"args\"",
                entry.index,
                self.args.len()
            );
            if let Some(Piece { start, bytes }) = entry.piece {
                let whole = self.entry_bytes(&PayloadEntry { piece: None, ..*entry });
                ensure!(
                    start.saturating_add(bytes) <= whole
                        && !matches!(
                            entry.what,
                            PayloadKind::LocalId(_) | PayloadKind::BlockIp | PayloadKind::DwBlockIp
                        ),
                    "the payload entry at {} takes bytes that its value lacks",
                    entry.offset
                );
            }
            fits(entry.what, entry.offset, self.entry_bytes(entry))?;
        }
        for binding in &self.images {
            let kind = self.args.get(binding.arg as usize).map(|parameter| parameter.kind);
            ensure!(
                kind == Some(ParameterKind::Image),
                "the kernel image's \"images\" names argument {}, which is not an image",
                binding.arg
            );
            for offset in binding.offsets().into_iter().flatten() {
                fits(PayloadKind::ImageInfo, offset, 4)?;
            }
        }
        Ok(())
    }
}
