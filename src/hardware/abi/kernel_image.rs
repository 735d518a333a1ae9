//! A kernel image: machine code, with all that is needed to dispatch it.

use serde::{Deserialize, Serialize};

use super::{ConstantData, Interface, Parameter, ParameterKind};
use crate::{
    hardware::{
        isa::{FULL_BYTES, GRF_BYTES, GRF_COUNT},
        target::Target,
    },
    support::{
        json::{self, Error, Result, Version, ensure, within},
        limits::Limit,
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
    #[serde(with = "hex")]
    pub code: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PayloadEntry {
    pub what: What,
    /// The argument's number, for `What::Argument`.
    #[serde(default)]
    pub index: u32,
    /// Bytes from the start of r1.
    pub offset: u32,
}

/// The content of a payload entry. Dimensions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum What {
    LocalId(u8),
    BlockIp,
    DwBlockIp,
    LocalSize(u8),
    EnqueuedLocalSize(u8),
    GlobalSize(u8),
    GlobalOffset(u8),
    NumGroups(u8),
    WorkDim,
    ThreadNumber,
    ThreadId,
    Argument,
    StackBuffer,
    StackSize,
    ConstantAddrspace,
    /// Placed by the offsets in `images`.
    ImageInfo,
}

const WHAT_NAMES: &[(&str, What)] = &[
    ("local_id_0", What::LocalId(0)),
    ("local_id_1", What::LocalId(1)),
    ("local_id_2", What::LocalId(2)),
    ("block_ip", What::BlockIp),
    ("dw_block_ip", What::DwBlockIp),
    ("local_size_0", What::LocalSize(0)),
    ("local_size_1", What::LocalSize(1)),
    ("local_size_2", What::LocalSize(2)),
    ("enqueued_local_size_0", What::EnqueuedLocalSize(0)),
    ("enqueued_local_size_1", What::EnqueuedLocalSize(1)),
    ("enqueued_local_size_2", What::EnqueuedLocalSize(2)),
    ("global_size_0", What::GlobalSize(0)),
    ("global_size_1", What::GlobalSize(1)),
    ("global_size_2", What::GlobalSize(2)),
    ("global_offset_0", What::GlobalOffset(0)),
    ("global_offset_1", What::GlobalOffset(1)),
    ("global_offset_2", What::GlobalOffset(2)),
    ("num_groups_0", What::NumGroups(0)),
    ("num_groups_1", What::NumGroups(1)),
    ("num_groups_2", What::NumGroups(2)),
    ("work_dim", What::WorkDim),
    ("thread_number", What::ThreadNumber),
    ("thread_id", What::ThreadId),
    ("argument", What::Argument),
    ("stack_buffer", What::StackBuffer),
    ("stack_size", What::StackSize),
    ("constant_addrspace", What::ConstantAddrspace),
    ("image_info", What::ImageInfo),
];

impl What {
    pub fn name(self) -> &'static str {
        WHAT_NAMES.iter().find(|row| row.1 == self).expect("a dimension is 0, 1 or 2").0
    }
}

impl From<What> for &str {
    fn from(what: What) -> Self {
        what.name()
    }
}

impl TryFrom<String> for What {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        json::named("payload entry", WHAT_NAMES, |row| row.0, &name).map(|row| row.1)
    }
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

    pub fn interface(&self) -> Interface {
        let mut parameters = self.args.clone();
        for binding in &self.images {
            if let Some(parameter) = parameters.get_mut(binding.arg as usize) {
                parameter.bti = Some(binding.bti);
            }
        }
        let (kernel, constants) = (self.kernel.clone(), self.constants.clone());
        Interface { kernel, parameters, constants, slm_bytes: self.slm_bytes }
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

    /// The bytes that the dispatcher writes for a payload entry.
    pub fn entry_bytes(&self, entry: &PayloadEntry) -> u32 {
        match entry.what {
            What::LocalId(_) | What::DwBlockIp => 4 * u32::from(self.simd),
            What::BlockIp => 2 * u32::from(self.simd),
            What::StackBuffer | What::StackSize | What::ConstantAddrspace
                if self.target.wide_types =>
            {
                8
            }
            What::Argument => match self.args.get(entry.index as usize) {
                Some(Parameter { kind: ParameterKind::Value, size, .. }) => *size,
                Some(Parameter { kind: ParameterKind::Global, .. }) if self.target.wide_types => 8,
                _ => 4,
            },
            What::ImageInfo => 0,
            _ => 4,
        }
    }

    pub fn validate(&self) -> Result<()> {
        let Self { simd, payload_bytes, .. } = *self;
        ensure!(simd == 8 || simd == 16, "the kernel image's \"simd\" is {simd}, not 8 or 16");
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
        let fits = |what: What, offset: u32, bytes: u32| {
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
                entry.what != What::Argument || (entry.index as usize) < self.args.len(),
                "the kernel image's payload names argument {}, but it has {} \"args\"",
                entry.index,
                self.args.len()
            );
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
                fits(What::ImageInfo, offset, 4)?;
            }
        }
        Ok(())
    }
}
