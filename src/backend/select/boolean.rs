//! Booleans, in flags and in registers.
//!
//! A comparison makes no code where it stands. Each block that tests it compares for itself, which
//! costs no more than testing a stored boolean would. So no flag lives from one block to the next,
//! and a boolean gets a register, 0 or −1 in each lane, only when something needs it there.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Selector,
    bits::logic_opcode,
    control::Scope,
    operands::Reads,
    types::{dword, machine_type},
};
use crate::{
    backend::mir::{Builder, Condition, Rule, VFlag, VInstr, VOperand, integer_type},
    hardware::isa::{Cond, Exec, Opcode, Place, PredMode, Type},
    ir::{Comparison, Inst, Op, Value, Width},
};

/// The deepest tree of `and`s and `or`s that waits for its user.
const DEEPEST: u8 = 8;
/// The most flags to keep for further tests. The hardware has four, or two of 32 lanes.
const REMEMBERED: usize = 4;
/// How far back an instruction may be to set a flag on the side.
const REACH: usize = 8;

#[derive(Clone, Copy)]
struct Known {
    value: Value,
    condition: Condition,
    /// Whether every lane has its bit, and not only the first.
    for_all_lanes: bool,
    /// The index of the one `cmp` that sets it.
    compare: Option<usize>,
}

#[derive(Default)]
pub struct Booleans {
    /// The flags of the current block, the latest used last.
    known: SmallVec<[Known; REMEMBERED]>,
    registers: FxHashMap<Value, (VOperand, Scope)>,
    /// The depth of each tree that has made no code yet.
    waiting: FxHashMap<Value, u8>,
}

impl Booleans {
    pub fn start_block(&mut self) {
        self.known.clear();
    }

    fn remember(&mut self, known: Known, lanes: u8) {
        self.known.retain(|other| other.value != known.value);
        if self.known.len() == if lanes > 16 { REMEMBERED / 2 } else { REMEMBERED } {
            self.known.remove(0);
        }
        self.known.push(known);
    }
}

fn machine_condition(comparison: Comparison) -> Cond {
    match comparison {
        Comparison::Eq => Cond::Eq,
        Comparison::Ne => Cond::Ne,
        Comparison::Lt => Cond::Lt,
        Comparison::Le => Cond::Le,
        Comparison::Gt => Cond::Gt,
        Comparison::Ge => Cond::Ge,
    }
}

impl<'a> Selector<'a> {
    pub(super) fn boolean(&mut self, inst: &Inst) {
        let result = inst.results[0];
        let depth = 1 + inst
            .args
            .iter()
            .filter_map(|arg| self.booleans.waiting.get(arg))
            .max()
            .unwrap_or(&0);
        let is_one_test = match inst.op {
            Op::Copy | Op::Not => {
                let negated = self.waiting(self.unwrap_negations(inst.args[0]).0);
                negated.is_none_or(|inner| matches!(inner.op, Op::Compare(_)))
            }
            op => matches!(op, Op::Compare(_)),
        };
        let is_local = inst.op != Op::Xor && !self.kernel.used_elsewhere[result.index()];
        if depth <= DEEPEST && (is_one_test || is_local) {
            self.booleans.waiting.insert(result, depth);
        } else {
            self.store_boolean(inst);
        }
    }

    fn waiting(&self, value: Value) -> Option<&'a Inst> {
        self.function.producer(value).filter(|_| self.booleans.waiting.contains_key(&value))
    }

    /// The boolean under any negations, and whether they invert it.
    fn unwrap_negations(&self, mut value: Value) -> (Value, bool) {
        let mut inverted = false;
        while let Some(inst) =
            self.waiting(value).filter(|inst| matches!(inst.op, Op::Not | Op::Copy))
        {
            (value, inverted) = (inst.args[0], inverted ^ (inst.op == Op::Not));
        }
        (value, inverted)
    }

    /// The register of a boolean that has made no code yet.
    pub(super) fn boolean_home(&mut self, value: Value) -> VOperand {
        if let Some(&(home, _)) =
            self.booleans.registers.get(&value).filter(|entry| self.nesting.is_open(entry.1))
        {
            return home;
        }
        let inst = self.function.producer(value).expect("only a result can lack a home");
        self.store_boolean(inst);
        let home = self.homes[value].take().expect("it was just stored").operand;
        self.booleans.registers.insert(value, (home, self.nesting.scope()));
        home
    }

    fn store_boolean(&mut self, inst: &Inst) {
        let (result, exec) = (inst.results[0], self.exec_of(inst.results[0]));
        let user = std::mem::replace(&mut self.origin, inst.origin);
        let (inner, inverted) = self.unwrap_negations(result);
        let compare =
            if matches!(inst.op, Op::Compare(_)) { Some(inst) } else { self.waiting(inner) };
        if let Some((compare, comparison)) =
            compare.and_then(|compare| Some((compare, comparison_for(compare, inverted)?)))
        {
            let known = self
                .booleans
                .known
                .iter()
                .find(|known| known.value == result && known.for_all_lanes != exec.no_mask);
            let index = known.and_then(|known| known.compare).unwrap_or_else(|| {
                let flag = self.code.registers.add_flag();
                self.compare(compare, comparison, exec, flag);
                self.remember(
                    inner,
                    Condition::new(flag, PredMode::Normal).inverted_if(inverted),
                    exec,
                    false,
                );
                self.block().instrs.len() - 1
            });
            let ty = self.block().instrs[index].inst.dst.ty;
            let dst = self.strided_temporary(
                exec,
                ty,
                if ty == Type::HF { 2 } else { ty.bytes().max(4) },
            );
            self.block().instrs[index].inst.dst = dst;
            self.define(result, dst.part(integer_type(ty.bytes().min(4), true), 0));
        } else if let [arg] = inst.args[..] {
            let source = self.register(arg, Type::D);
            self.make(
                inst,
                Rule::Boolean,
                if inst.op == Op::Not { Opcode::Not } else { Opcode::Mov },
                Type::D,
                &[source],
            );
        } else {
            let (sources, _) = self.sources(&inst.args, Type::D, Reads::Number, true);
            self.make(inst, Rule::Boolean, logic_opcode(inst.op), Type::D, &sources);
        }
        self.origin = user;
    }

    pub(super) fn remember(
        &mut self,
        value: Value,
        condition: Condition,
        exec: Exec,
        is_last_compare: bool,
    ) {
        let compare = is_last_compare.then(|| self.block().instrs.len() - 1);
        self.booleans.remember(
            Known { value, condition, for_all_lanes: exec.size > 1, compare },
            self.lanes,
        );
    }

    /// A flag for instructions that run as `user` does.
    pub(super) fn condition(&mut self, value: Value, user: Exec) -> Condition {
        let (value, inverted) = self.unwrap_negations(value);
        if let Some(&known) = self
            .booleans
            .known
            .iter()
            .find(|known| known.value == value && (known.for_all_lanes || user.size == 1))
        {
            self.booleans.remember(known, self.lanes);
            return known.condition.inverted_if(inverted);
        }
        let exec = if self.is_uniform(value) { Exec::unmasked(user.size) } else { self.varying() };
        let flag = self.code.registers.add_flag();
        let (condition, is_one_compare) = match self.set_on_the_side(value, exec, flag) {
            true => (Condition::new(flag, PredMode::Normal), false),
            false => (
                self.evaluate(value, exec, flag),
                self.waiting(value).is_some_and(|inst| matches!(inst.op, Op::Compare(_))),
            ),
        };
        self.remember(value, condition, exec, is_one_compare);
        condition.inverted_if(inverted)
    }

    /// Lets the instruction that makes a dword also say whether it is zero.
    fn set_on_the_side(&mut self, value: Value, exec: Exec, flag: VFlag) -> bool {
        let (tested, cond) = match self.waiting(value) {
            None => (value, Cond::Ne),
            Some(&Inst {
                op: Op::Compare(comparison @ (Comparison::Eq | Comparison::Ne)),
                ty,
                ref args,
                ..
            }) if !ty.is_float()
                && ty.width() == Width::Dword
                && self.function.as_constant(args[1]) == Some(0) =>
            {
                (args[0], machine_condition(comparison))
            }
            Some(_) => return false,
        };
        let Some(index) =
            self.maker(tested).filter(|index| index + REACH > self.block().instrs.len())
        else {
            return false;
        };
        let maker = &mut self.block().instrs[index];
        // The flag sees the result before it is cut to a dword, so that must not overflow to 2³².
        let is_exact = match maker.inst.opcode {
            Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Shr | Opcode::Asr => true,
            Opcode::Add => {
                matches!(maker.inst.src[1].place, Place::Imm(bits) if bits != 1 << 31)
                    && maker.inst.dst.ty == Type::D
            }
            _ => false,
        };
        let fits = is_exact && maker.inst.exec == exec;
        if fits {
            maker.setting(cond, flag);
        }
        fits
    }

    pub(super) fn evaluate(&mut self, value: Value, exec: Exec, flag: VFlag) -> Condition {
        let (value, inverted) = self.unwrap_negations(value);
        let Some(inst) = self.waiting(value).filter(|inst| matches!(inst.op, Op::And | Op::Or))
        else {
            self.test(value, false, exec, flag);
            return Condition::new(flag, PredMode::Normal).inverted_if(inverted);
        };
        // The second test must be a single one, and of a real it cannot be inverted.
        let cost = |arg: Value| {
            let (inner, inverted) = self.unwrap_negations(arg);
            self.waiting(inner).map_or(0, |inst| {
                if matches!(inst.op, Op::And | Op::Or) {
                    2
                } else {
                    u8::from(comparison_for(inst, inverted).is_none())
                }
            })
        };
        let (first, second) = if cost(inst.args[1]) > cost(inst.args[0]) { (1, 0) } else { (0, 1) };
        let so_far = self.evaluate(inst.args[first], exec, flag);
        let undecided = so_far.inverted_if(inst.op == Op::Or);
        self.test(inst.args[second], so_far.predicate.invert, exec, flag).when(undecided).rule =
            Rule::CompareChain;
        so_far.inverted_if(inverted)
    }

    /// One `cmp` that sets the flag to the boolean, or to its opposite.
    pub(super) fn test(
        &mut self,
        value: Value,
        opposite: bool,
        exec: Exec,
        flag: VFlag,
    ) -> &mut VInstr {
        let (value, inverted) = self.unwrap_negations(value);
        if let Some((inst, comparison)) = self
            .waiting(value)
            .and_then(|inst| Some((inst, comparison_for(inst, inverted ^ opposite)?)))
        {
            return self.compare(inst, comparison, exec, flag);
        }
        let home = self.register(value, Type::D);
        let cond = if inverted ^ opposite { Cond::Eq } else { Cond::Ne };
        self.emit(Rule::Boolean, Opcode::Cmp, exec, VOperand::null(Type::D), &[home, dword(0)])
            .setting(cond, flag)
    }

    fn compare(
        &mut self,
        inst: &Inst,
        comparison: Comparison,
        exec: Exec,
        flag: VFlag,
    ) -> &mut VInstr {
        let is_equality =
            matches!(comparison, Comparison::Eq | Comparison::Ne) && !inst.ty.is_float();
        let ty = machine_type(if is_equality { inst.ty.width().signed() } else { inst.ty });
        let user = std::mem::replace(&mut self.origin, inst.origin);
        let (sources, swapped) = self.sources(&inst.args, ty, Reads::Number, true);
        self.origin = user;
        let cond = machine_condition(if swapped { comparison.mirrored() } else { comparison });
        let bytes = sources.iter().map(|source| source.ty.bytes()).fold(2, u8::max);
        let dst = VOperand::null(if bytes == ty.bytes() { ty } else { integer_type(bytes, true) });
        let instr = self.emit(Rule::Compare, Opcode::Cmp, exec, dst, &sources);
        instr.origin = inst.origin;
        instr.setting(cond, flag)
    }

    /// For `select(c, ±1, 0)`, the boolean's register, which is that number or its negation.
    pub(super) fn counted_boolean(&mut self, value: Value) -> Option<VOperand> {
        let inst = self.made_by(value, Op::Select)?;
        let width = self.function.width(value);
        let [on, off] = [1, 2].map(|index| {
            self.function.as_constant(inst.args[index]).map(|bits| width.sign_extend(bits))
        });
        (matches!(on, Some(1 | -1)) && off == Some(0) && width != Width::Bool).then(|| {
            let home = self.register(inst.args[0], Type::D);
            if on == Some(1) { home.negated() } else { home }
        })
    }
}

/// The comparison that `inst` makes, or its opposite. With a NaN, `a ≥ b` is not the opposite of `a < b`.
fn comparison_for(inst: &Inst, opposite: bool) -> Option<Comparison> {
    match inst.op {
        Op::Compare(comparison) if !opposite => Some(comparison),
        Op::Compare(comparison)
            if !inst.ty.is_float() || matches!(comparison, Comparison::Eq | Comparison::Ne) =>
        {
            Some(comparison.inverse())
        }
        _ => None,
    }
}
