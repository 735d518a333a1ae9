//! Making virtual instructions and their registers.

use smallvec::SmallVec;

use super::{
    Block, BlockId, Layout, MemoryEffect, Role, Rule, VFlag, VInst, VInstr, VOperand, VReg, Virtual,
};
use crate::{
    hardware::{
        isa::{
            Cond, Detail, Exec, GRF_BYTES, Opcode, PredMode, Predicate, Region, Type,
            message::{Lengths, Message},
        },
        target::Target,
    },
    ir::Origin,
};

/// The first of some registers, and how many there are.
pub type Span = (VReg, u8);

#[derive(Clone, Copy)]
pub struct Condition {
    pub flag: VFlag,
    pub predicate: Predicate,
}

impl Condition {
    pub fn new(flag: VFlag, mode: PredMode) -> Self {
        Self { flag, predicate: Predicate { mode, invert: false } }
    }

    pub fn inverted_if(mut self, invert: bool) -> Self {
        self.predicate.invert ^= invert;
        self
    }
}

pub fn integer_type(bytes: u8, signed: bool) -> Type {
    let types =
        [[Type::UB, Type::B], [Type::UW, Type::W], [Type::UD, Type::D], [Type::UQ, Type::Q]];
    types[bytes.trailing_zeros() as usize][usize::from(signed)]
}

/// How a block message of so many registers runs. Channels 8 to 15 enable the second and the fourth.
pub fn block_exec(registers: u8) -> Exec {
    Exec::unmasked(if registers > 1 { 16 } else { 8 })
}

/// `exec` in parts of at most `most` lanes.
pub fn parts(exec: Exec, most: u8) -> impl Iterator<Item = Exec> + use<> {
    let size = exec.size.min(most);
    (0..exec.size / size).map(move |index| Exec {
        size,
        offset: exec.offset + index * size,
        ..exec
    })
}

impl VInstr {
    pub fn touching(&mut self, memory: MemoryEffect) -> &mut Self {
        self.memory = memory;
        self
    }

    pub fn merging(&mut self, merges: bool) -> &mut Self {
        self.merges = merges;
        self
    }

    pub fn when(&mut self, condition: impl Into<Option<Condition>>) -> &mut Self {
        if let Some(condition) = condition.into() {
            (self.inst.pred, self.inst.flag) = (Some(condition.predicate), condition.flag);
        }
        self
    }

    pub fn setting(&mut self, cond: Cond, flag: VFlag) -> &mut Self {
        (self.inst.cond, self.inst.flag) = (Some(cond), flag);
        self
    }
}

/// Appends to one block of virtual code.
pub trait Builder {
    fn code(&mut self) -> &mut Virtual;
    fn block_id(&self) -> BlockId;
    /// Of the instructions being made.
    fn origin(&self) -> Origin;
    fn target(&self) -> Target;

    fn block(&mut self) -> &mut Block<VReg, VFlag> {
        let id = self.block_id();
        &mut self.code().program.blocks[id]
    }

    fn push(&mut self, rule: Rule, mut inst: VInst) -> &mut VInstr {
        inst.control.align16 &= !self.target().align1_ternaries;
        let rule = match rule {
            Rule::Direct if inst.exec == Exec::SCALAR => Rule::Scalar,
            rule => rule,
        };
        let origin = self.origin();
        let instr = self.code().program.ids.instr(inst, origin, rule);
        self.block().instrs.push_mut(instr)
    }

    fn emit(
        &mut self,
        rule: Rule,
        opcode: Opcode,
        exec: Exec,
        dst: VOperand,
        sources: &[VOperand],
    ) -> &mut VInstr {
        self.push(rule, VInst::new(opcode, exec, dst, sources))
    }

    /// Emits into a new register.
    fn compute(
        &mut self,
        rule: Rule,
        opcode: Opcode,
        exec: Exec,
        ty: Type,
        sources: &[VOperand],
    ) -> VOperand {
        let dst = self.temporary(exec, ty);
        self.emit(rule, opcode, exec, dst, sources);
        dst
    }

    /// A `mov` of bits, which the allocator may remove if both ends lie alike.
    fn copy(&mut self, rule: Rule, exec: Exec, dst: VOperand, source: VOperand) -> &mut VInstr {
        // The allocator knows only which registers a copy joins, so it must start both.
        let whole = dst.offset() == 0
            && source.offset() == 0
            && (exec == Exec::SCALAR || dst.stride() == 1);
        let alike = source.reg().is_some()
            && !source.has_modifier()
            && source.ty.bytes() == dst.ty.bytes()
            && (exec == Exec::SCALAR || source.stride() == dst.stride());
        let raw = |operand: VOperand| operand.retyped(integer_type(operand.ty.bytes(), true));
        let (dst, source) = if alike { (raw(dst), raw(source)) } else { (dst, source) };
        let instr = self.emit(rule, Opcode::Mov, exec, dst, &[source]);
        if whole && alike {
            instr.role = Role::Copy { gathers: false };
        }
        instr
    }

    /// The payload is in one span or, for a split send, in two. The send orders all memory until it
    /// is told which it touches.
    fn send(
        &mut self,
        rule: Rule,
        exec: Exec,
        message: Message,
        header: bool,
        payload: &[Span],
        response: Option<Span>,
    ) -> &mut VInstr {
        let lengths = Lengths {
            header,
            payload: payload[0].1,
            second_payload: payload.get(1).map_or(0, |span| span.1),
            response: response.map_or(0, |span| span.1),
        };
        let operand =
            |span: Span, region| VOperand { region, ..VOperand::row(span.0, Type::UD, 1) };
        let sources: SmallVec<[_; 2]> =
            payload.iter().map(|&span| operand(span, Region::PAYLOAD)).collect();
        let dst =
            response.map_or(VOperand::null(Type::UD), |span| operand(span, Region::stride(1)));
        let opcode = if payload.len() > 1 && Opcode::Sends.exists_on(self.target().generation) {
            Opcode::Sends
        } else {
            Opcode::Send
        };
        let send = message.send(self.target(), lengths).expect("the target has the message");
        let inst = VInst { detail: Detail::Send(send), ..VInst::new(opcode, exec, dst, &sources) };
        self.push(rule, inst).touching(MemoryEffect::BARRIER)
    }

    fn temporary(&mut self, exec: Exec, ty: Type) -> VOperand {
        self.strided_temporary(exec, ty, ty.bytes())
    }

    fn strided_temporary(&mut self, exec: Exec, ty: Type, stride_bytes: u8) -> VOperand {
        // Operands that must line up all start a register.
        let least =
            if exec.size > 1 && self.target().align1_ternaries { GRF_BYTES as u32 } else { 0 };
        let bytes = least.max(u32::from(exec.size) * u32::from(stride_bytes));
        let reg = self.code().registers.add(bytes, Layout::of(exec, stride_bytes));
        VOperand::row(reg, ty, if exec.size == 1 { 0 } else { stride_bytes / ty.bytes() })
    }

    fn shared_registers(&mut self, count: u8) -> VReg {
        self.code().registers.add(u32::from(count) * GRF_BYTES as u32, Layout::Shared)
    }
}

/// The builder of a pass that goes through code and makes each block anew.
pub struct Rewriter<'a> {
    pub code: &'a mut Virtual,
    pub target: Target,
    pub block: BlockId,
    origin: Origin,
}

impl Rewriter<'_> {
    /// Shows `visit` each instruction with its index. Only what it keeps or makes remains.
    pub fn run(
        code: &mut Virtual,
        target: Target,
        mut visit: impl FnMut(&mut Rewriter, usize, &mut VInstr),
    ) {
        for block in code.program.blocks.indices() {
            Self::rewrite(code, target, block, &mut visit);
        }
    }

    /// As [`Self::run`], and also shows the end of each block.
    pub fn run_to_ends(
        code: &mut Virtual,
        target: Target,
        mut visit: impl FnMut(&mut Rewriter, usize, Option<VInstr>),
    ) {
        for block in code.program.blocks.indices() {
            let count = code.program.blocks[block].instrs.len();
            let mut rewriter = Self::rewrite(code, target, block, &mut |b, index, instr| {
                visit(b, index, Some(*instr))
            });
            visit(&mut rewriter, count, None);
        }
    }

    fn rewrite<'a>(
        code: &'a mut Virtual,
        target: Target,
        block: BlockId,
        visit: &mut impl FnMut(&mut Rewriter, usize, &mut VInstr),
    ) -> Rewriter<'a> {
        let mut instrs = std::mem::take(&mut code.program.blocks[block].instrs);
        code.program.blocks[block].instrs.reserve_exact(instrs.len() + instrs.len() / 2);
        let mut rewriter = Rewriter { code, target, block, origin: Origin::default() };
        for (index, instr) in instrs.iter_mut().enumerate() {
            rewriter.origin = instr.origin;
            visit(&mut rewriter, index, instr);
        }
        rewriter
    }

    pub fn keep(&mut self, instr: VInstr) -> &mut VInstr {
        self.block().instrs.push_mut(instr)
    }
}

impl Builder for Rewriter<'_> {
    fn code(&mut self) -> &mut Virtual {
        self.code
    }

    fn block_id(&self) -> BlockId {
        self.block
    }

    fn origin(&self) -> Origin {
        self.origin
    }

    fn target(&self) -> Target {
        self.target
    }
}

/// Sets a new flag in the lanes that are on, and clears it in the others.
pub fn lanes_on(b: &mut impl Builder, header: VReg) -> Condition {
    let (lanes, flag) = (b.code().lanes, b.code().registers.add_flag());
    // A block message runs on sixteen channels at any width.
    let (same, channels) = (VOperand::row(header, Type::UW, 0).plus_bytes(4), lanes.max(16));
    for (exec, cond) in [(Exec::unmasked(channels), Cond::Ne), (Exec::masked(lanes), Cond::Eq)] {
        b.emit(Rule::AnyLane, Opcode::Cmp, exec, VOperand::null(Type::UW), &[same, same])
            .setting(cond, flag);
    }
    Condition::new(flag, PredMode::Any(channels))
}
