//! Instruction selection: structured `ir` to machine instructions on virtual registers.
//!
//! Every instruction is selected in order. A user looks through its operands' producers for what a
//! modifier, a region or a flag gives for free, and a sweep then drops the instructions that all
//! their users looked through. Operands are rows of any stride and length, until `legalize` makes
//! each instruction obey the target's rules for regions.

mod arithmetic;
mod arrays;
mod barrier;
mod bits;
mod block_access;
mod blocks;
mod boolean;
mod choose;
mod control;
mod convert;
mod copies;
mod derived;
mod double_division;
mod fold;
mod gateway;
mod halves;
mod image;
mod indirect;
mod inputs;
mod memory;
mod message;
mod multiply;
mod operands;
mod payload;
mod prologue;
mod recompute;
mod ternary;
mod types;
mod workgroup;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
pub use payload::{Content, Payload};
use rustc_hash::FxHashMap;

use crate::{
    backend::mir::{Block, InstrId, Registers, Rule, VOperand, VReg, Virtual},
    hardware::{isa::message::Access, target::Target},
    ir::{
        Array, BlockId, Def, Function, Input, Inst, Op, Origin, Scope, Signature, Structure, Value,
        Width, analysis::uniformity::Uniformity,
    },
    support::{
        diagnostic::Result,
        options::{Abi, Options, Simd},
    },
};

/// A structured function with all that selection needs to know of it, at any width.
pub struct Kernel<'a> {
    function: &'a Function,
    structure: &'a Structure,
    uniformity: Uniformity,
    uses: IndexVec<Value, u32>,
    /// The values that a block other than their own uses.
    used_elsewhere: FixedBitSet,
    /// The values that lie at a word for each lane.
    packed_halves: FixedBitSet,
    /// The blocks with a work-group collective, in order.
    exchanging_blocks: Vec<BlockId>,
}

impl<'a> Kernel<'a> {
    pub fn new(function: &'a Function, structure: &'a Structure, target: Target) -> Self {
        let mut uses = index_vec![0; function.values.len()];
        let mut used_elsewhere = FixedBitSet::with_capacity(function.values.len());
        let mut home: IndexVec<Value, _> = index_vec![Function::ENTRY; function.values.len()];
        let mut exchanging_blocks = Vec::new();
        for (id, block) in function.blocks.iter_enumerated() {
            let insts = || block.insts.iter().map(|&inst| &function.insts[inst]);
            exchanging_blocks
                .extend(insts().any(|inst| workgroup::exchanges(inst.op)).then_some(id));
            insts().flat_map(|inst| &inst.results).for_each(|&result| home[result] = id);
            insts().flat_map(Inst::uses).chain(block.terminator.uses()).for_each(|value| {
                uses[value] += 1;
                if home[value] != id {
                    used_elsewhere.insert(value.index());
                }
            });
        }
        Self {
            function,
            structure,
            uniformity: Uniformity::new(function, structure, target.fused_threads),
            uses,
            used_elsewhere,
            packed_halves: halves::packed(function, target),
            exchanging_blocks,
        }
    }
}

impl Kernel<'_> {
    pub fn signature(&self) -> &Signature {
        &self.function.signature
    }

    fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.function.blocks.indices().flat_map(|block| self.function.insts_of(block))
    }

    fn reads(&self, input: Input) -> bool {
        let mut values = self.function.values.iter_enumerated();
        values.any(|(value, data)| data.def == Def::Input(input) && self.uses[value] > 0)
    }
}

/// What the code asks of its dispatch.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Each is a register that the dispatcher must fill, if the code still reads it.
    pub inputs: Vec<(Content, VReg)>,
    /// With the areas that collectives need.
    pub slm_bytes: u32,
    /// Each lane's private memory, unless scratch space holds it.
    pub stack_bytes: u32,
    /// What private memory takes of scratch space, whose start it is.
    pub scratch_bytes: u32,
    pub samplers: Vec<u32>,
    pub has_barrier: bool,
    pub has_ordered_ids: bool,
}

/// The first virtual register is the thread's header.
pub const R0: VReg = VReg::from_raw_unchecked(0);

pub fn select(
    kernel: &Kernel,
    target: Target,
    abi: Abi,
    simd: Simd,
    options: &Options,
    recomputed: &FixedBitSet,
) -> Result<(Virtual, Needs)> {
    let registers = Registers::with_capacity(kernel.function.insts.len() + 32);
    let mut code = Virtual { registers, lanes: simd.lanes(), ..Virtual::default() };
    code.program.blocks.push(Block::default());
    inputs::fixed_register(&mut code.registers, 0);
    let mut selector = Selector {
        kernel,
        function: kernel.function,
        target,
        abi,
        lanes: simd.lanes(),
        options,
        code,
        origin: Origin::default(),
        homes: index_vec![None; kernel.function.values.len()],
        pairs: FxHashMap::default(),
        arrays: FxHashMap::default(),
        recomputed,
        invariants: FxHashMap::default(),
        booleans: boolean::Booleans::default(),
        nesting: control::Nesting::default(),
        areas: workgroup::Areas::new(kernel.function.signature.slm_bytes),
        needs: Needs::default(),
        inbox: None,
        last_fence: None,
    };
    selector.prologue()?;
    selector.select_blocks()?;
    let Selector { code, needs, areas, .. } = selector;
    Ok((code, Needs { slm_bytes: areas.total_bytes()?, ..needs }))
}

struct Selector<'a> {
    kernel: &'a Kernel<'a>,
    function: &'a Function,
    target: Target,
    abi: Abi,
    lanes: u8,
    options: &'a Options,
    code: Virtual,
    /// Of the instructions being made.
    origin: Origin,
    homes: IndexVec<Value, Option<operands::Home>>,
    /// The dwords of a qword, on a target without 64-bit types.
    pairs: FxHashMap<Value, [VOperand; 2]>,
    /// The first register of each.
    arrays: FxHashMap<Array, VReg>,
    /// Cheap values are computed again at each use.
    recomputed: &'a FixedBitSet,
    invariants: FxHashMap<operands::Invariant, (VOperand, control::Scope)>,
    booleans: boolean::Booleans,
    nesting: control::Nesting,
    areas: workgroup::Areas,
    needs: Needs,
    /// The register that other threads forward messages to.
    inbox: Option<VReg>,
    /// The instruction that waits for the latest fence.
    last_fence: Option<InstrId>,
}

impl Selector<'_> {
    fn select(&mut self, inst: &Inst) -> Result<()> {
        self.origin = inst.origin;
        let is_boolean =
            inst.results.first().is_some_and(|&result| self.function.width(result) == Width::Bool);
        match inst.op {
            Op::Vote { scope, all } => self.vote(inst, scope, all),
            Op::Compare(_) | Op::Copy | Op::Not | Op::And | Op::Or | Op::Xor if is_boolean => {
                self.boolean(inst)
            }
            Op::Copy => self.copy_value(inst),
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor if self.fuse(inst) => {}
            Op::Add | Op::Sub => self.add(inst),
            Op::Mul | Op::LooseMul => self.multiply(inst),
            Op::MulHigh => self.multiply_high(inst),
            Op::Div if inst.ty == crate::ir::Type::F64 => self.divide_doubles(inst),
            Op::Div | Op::Rem | Op::Math(_) => self.math(inst),
            Op::AddSat | Op::SubSat => self.saturating(inst),
            Op::HalfAdd | Op::RoundedHalfAdd => self.average(inst),
            Op::Mad | Op::Lerp => self.three_source(inst),
            Op::Neg | Op::Abs | Op::Round(_) => self.unary(inst),
            Op::And | Op::Or | Op::Xor | Op::Not => self.logic(inst),
            Op::Shl | Op::Shr | Op::Asr => self.shift(inst),
            Op::LeadingZeros
            | Op::FirstBitHigh
            | Op::FirstBitLow
            | Op::CountBits
            | Op::ReverseBits => self.count_bits(inst),
            Op::SwapBytes => self.swap_bytes(inst),
            Op::Min | Op::Max => self.min_max(inst),
            Op::Select => self.choose(inst),
            Op::Convert { from, saturate } => self.convert(inst, from, saturate),
            Op::Extract(index) => self.extract(inst, index),
            Op::Concat => self.concat(inst),
            Op::Load(access) | Op::Store(access) => self.access(inst, access),
            Op::Atomic(op) => self.atomic(inst, op),
            Op::BlockLoad | Op::BlockStore => return self.block_access(inst),
            Op::MediaLoad { bti } | Op::MediaStore { bti } => self.media_access(inst, bti),
            Op::Sample { bti, sampler } => return self.sample(inst, bti, Some(sampler)),
            Op::ReadTexel { bti } => return self.sample(inst, bti, None),
            Op::WriteTexel { bti } => self.typed(inst, Access::Write, bti),
            Op::ReadArgument(index) => self.read_argument(inst, index),
            Op::ReadConstant(index) => self.read_constant(inst, index),
            Op::ReadArray(array) => self.read_array(inst, array),
            Op::WriteArray(array) => self.write_array(inst, array),
            Op::Shuffle => self.shuffle(inst),
            Op::Barrier(fence) => self.fence(fence, true),
            Op::Fence(fence) => self.fence(fence, false),
            Op::Collective { scope: Scope::Subgroup, fold, combine } => {
                self.subgroup(inst, fold, combine)
            }
            Op::Collective { scope: Scope::Workgroup, fold, combine } => {
                self.workgroup(inst, fold, combine)
            }
            Op::Broadcast => self.broadcast(inst),
            Op::Timestamp => self.timestamp(inst),
            Op::DebuggerWait => self.wait(Rule::ArchitectureRegister, barrier::HOST_NOTIFICATION),
            Op::Keep => self.keep(inst),
            Op::MadSat | Op::ExactDiv | Op::ExactSqrt | Op::Compare(_) => {
                unreachable!("{:?} cannot reach selection in this form", inst.op)
            }
        }
        Ok(())
    }
}
