//! Virtual registers and flags.
//!
//! A virtual register is 32 bytes, like a physical one. A value lives in a [`Run`] of consecutive
//! ones, or in the first bytes of one, and each of them has a life of its own.

use std::fmt;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

use super::{Instr, Program};
use crate::{
    hardware::isa::{Exec, GRF_BYTES, Inst, Operand, Place, Region, Type, footprint::Numbered},
    support::index::index_type,
};

index_type! { pub struct VReg; }

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VFlag(pub u32);

pub type VOperand = Operand<VReg>;
pub type VInst = Inst<VReg, VFlag>;
pub type VInstr = Instr<VReg, VFlag>;

impl Numbered for VReg {
    const IS_VIRTUAL: bool = true;

    fn number(self) -> u32 {
        self.raw()
    }
}

impl Numbered for VFlag {
    fn number(self) -> u32 {
        self.0
    }
}

impl fmt::Display for VReg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.raw())
    }
}

impl fmt::Display for VFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}", self.0 / 2)
    }
}

/// Whose bytes a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// Each lane from `first` on owns `stride` bytes, which are written only while it is on.
    Lanes { stride: u8, first: u8 },
    /// Written whatever the mask: a scalar, a header, a collective's workspace.
    Shared,
}

impl Layout {
    /// Of what an instruction writes at a stride in bytes.
    pub fn of(exec: Exec, stride: u8) -> Self {
        if exec.no_mask { Self::Shared } else { Self::Lanes { stride, first: exec.offset } }
    }

    /// Of the register `count` further on in the same row.
    fn advanced(self, count: u32) -> Self {
        match self {
            Self::Lanes { stride, first } => {
                let passed = count * GRF_BYTES as u32 / u32::from(stride);
                Self::Lanes { stride, first: first.wrapping_add(passed as u8) }
            }
            Self::Shared => self,
        }
    }
}

/// Registers that stay together.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub first: VReg,
    /// Under 32, a power of two that is also the alignment.
    pub bytes: u32,
    /// The byte address in the register file, where the hardware or the payload decides it.
    pub fixed: Option<u16>,
    /// It may be read above a place that writes it, as a loop's parameter is.
    pub joined: bool,
    /// Never spilled.
    pub pinned: bool,
}

impl Run {
    pub fn count(&self) -> u32 {
        self.bytes.div_ceil(GRF_BYTES as u32)
    }

    pub fn registers(&self) -> impl Iterator<Item = VReg> + use<> {
        (self.first.raw()..self.first.raw() + self.count()).map(VReg::from_raw)
    }

    /// Whether it shares a register with other small values.
    pub fn is_small(&self) -> bool {
        self.bytes < GRF_BYTES as u32
    }
}

#[derive(Clone, Debug, Default)]
pub struct Registers {
    runs: Vec<Run>,
    run_of: IndexVec<VReg, u32>,
    layouts: IndexVec<VReg, Layout>,
    flags: u32,
}

impl Registers {
    pub fn with_capacity(runs: usize) -> Self {
        Self {
            runs: Vec::with_capacity(runs),
            run_of: IndexVec::with_capacity(2 * runs),
            layouts: IndexVec::with_capacity(2 * runs),
            flags: 0,
        }
    }

    pub fn add(&mut self, bytes: u32, layout: Layout) -> VReg {
        let first = self.run_of.next_idx();
        let whole = GRF_BYTES as u32;
        let bytes =
            if bytes < whole { bytes.next_power_of_two() } else { bytes.next_multiple_of(whole) };
        let run = Run { first, bytes, fixed: None, joined: false, pinned: false };
        self.run_of.extend(run.registers().map(|_| self.runs.len() as u32));
        self.layouts.extend((0..run.count()).map(|index| layout.advanced(index)));
        self.runs.push(run);
        first
    }

    pub fn layout(&self, reg: VReg) -> Layout {
        self.layouts[reg]
    }

    /// Starts a row of `count` registers in the middle of a run.
    pub fn set_layout(&mut self, first: VReg, count: u32, layout: Layout) {
        (0..count).for_each(|index| self.layouts[first + index as usize] = layout.advanced(index));
    }

    /// Starts a new run at each register that is not `tied` to the one before it.
    pub fn split_runs(&mut self, tied: &FixedBitSet) {
        for run in std::mem::replace(&mut self.runs, Vec::with_capacity(self.run_of.len())) {
            for reg in run.registers() {
                match self.runs.last_mut() {
                    Some(last) if reg > run.first && (run.fixed.is_some() || tied[reg.index()]) => {
                        last.bytes += GRF_BYTES as u32;
                    }
                    _ => self.runs.push(Run {
                        first: reg,
                        bytes: run.bytes.min(GRF_BYTES as u32),
                        ..run
                    }),
                }
                self.run_of[reg] = self.runs.len() as u32 - 1;
            }
        }
    }

    /// Its channels from 16 on are the next number's, which is therefore left out.
    pub fn add_flag(&mut self) -> VFlag {
        self.flags += 2;
        VFlag(self.flags - 2)
    }

    pub fn count(&self) -> usize {
        self.run_of.len()
    }

    pub fn flag_count(&self) -> usize {
        self.flags as usize
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The index in `runs` of the run that `reg` is part of.
    pub fn run_index(&self, reg: VReg) -> usize {
        self.run_of[reg] as usize
    }

    pub fn run(&self, reg: VReg) -> &Run {
        &self.runs[self.run_index(reg)]
    }

    pub fn run_mut(&mut self, reg: VReg) -> &mut Run {
        &mut self.runs[self.run_of[reg] as usize]
    }

    /// The bytes of the register file that `reg` takes.
    pub fn weight(&self, reg: VReg) -> u32 {
        self.run(reg).bytes.min(GRF_BYTES as u32)
    }
}

/// A program before allocation.
#[derive(Clone, Debug, Default)]
pub struct Virtual {
    pub program: Program<VReg, VFlag>,
    pub registers: Registers,
    /// The thread's width.
    pub lanes: u8,
}

/// Before allocation every region is a row of elements at one stride, and a scalar has stride 0.
impl VOperand {
    pub fn row(reg: VReg, ty: Type, stride: u8) -> Self {
        Self::new(Place::Grf { reg, offset: 0 }, ty, Region::SCALAR).with_stride(stride)
    }

    pub fn stride(&self) -> u8 {
        self.region.hstride
    }

    /// From one element to the next.
    pub fn stride_bytes(&self) -> u32 {
        u32::from(self.stride()) * u32::from(self.ty.bytes())
    }

    pub fn with_stride(self, stride: u8) -> Self {
        let region = if stride == 0 { Region::SCALAR } else { Region::new(8 * stride, 8, stride) };
        Self { region, ..self }
    }

    /// The one element that starts the row.
    pub fn scalar(self) -> Self {
        self.with_stride(0)
    }

    pub fn reg(&self) -> Option<VReg> {
        match self.place {
            Place::Grf { reg, .. } => Some(reg),
            _ => None,
        }
    }

    /// Bytes from the start of its register.
    pub fn offset(&self) -> u32 {
        match self.place {
            Place::Grf { offset, .. } => offset.into(),
            Place::Arf { offset, .. } => offset.into(),
            _ => 0,
        }
    }

    pub fn plus_bytes(mut self, bytes: u32) -> Self {
        match &mut self.place {
            Place::Grf { reg, offset } => {
                let total = u32::from(*offset) + bytes;
                *reg += total as usize / GRF_BYTES;
                *offset = (total as usize % GRF_BYTES) as u16;
            }
            Place::Indirect { offset, .. } => *offset += bytes as i16,
            Place::Absent | Place::Arf { .. } | Place::Imm(_) => {}
        }
        self
    }

    /// The row from its element number `index` on.
    pub fn at_element(self, index: u32) -> Self {
        self.plus_bytes(index * self.stride_bytes())
    }

    /// The same places as another type, which must divide the stride.
    pub fn retyped(self, ty: Type) -> Self {
        match self.place {
            Place::Imm(bits) => Self::imm(bits & u64::MAX >> (64 - 8 * ty.bytes()), ty),
            _ => {
                Self { ty, ..self }.with_stride((self.stride_bytes() / u32::from(ty.bytes())) as u8)
            }
        }
    }

    /// Part number `index`, from the low end, of each element.
    pub fn part(self, ty: Type, index: u8) -> Self {
        match self.place {
            Place::Imm(bits) => Self::imm(bits >> (8 * index * ty.bytes()), self.ty).retyped(ty),
            _ => self.retyped(ty).plus_bytes(u32::from(index * ty.bytes())),
        }
    }

    /// An immediate takes no modifier, so its bits change.
    pub fn negated(self) -> Self {
        let Place::Imm(bits) = self.place else { return Self { negate: !self.negate, ..self } };
        let sign = 1 << (8 * self.ty.bytes() - 1);
        let negated = if self.ty.is_float() { bits ^ sign } else { bits.wrapping_neg() };
        Self::imm(negated, Type::UQ).retyped(self.ty)
    }
}
