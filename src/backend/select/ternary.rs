//! The integer instructions that Gen11 and later add, each of which does the work of several.
//!
//! ```text
//! t = mul a, 3;  r = add t, c            mad r c a 3
//! t = shl x, 5;  u = shr x, 27;  or      rol r x 5
//! ```

use smallvec::SmallVec;

use super::{Selector, multiply::word_immediate, operands::Reads, types::word};
use crate::{
    backend::mir::{Builder, Rule, VOperand},
    hardware::isa::{Detail, Opcode, Place, Type},
    ir::{Def, Input, Inst, Op, Value, Width},
};

/// The truth tables of src0, src1 and src2 by themselves.
const COLUMNS: [u8; 3] = [0xaa, 0xcc, 0xf0];
/// The most operations that one `bfn` is sought in.
const MAX_LOGIC: u8 = 5;

/// Whether src2 can read it as it lies: that source has no region of its own.
fn fits_last(operand: &VOperand) -> bool {
    operand.is_imm()
        || operand.stride() == 0
        || (operand.stride_bytes() == 4 && operand.offset() == 0)
}

impl<'a> Selector<'a> {
    /// Says whether it has selected the instruction.
    pub(super) fn fuse(&mut self, inst: &Inst) -> bool {
        let generation = self.target.generation;
        if !Opcode::Rol.exists_on(generation)
            || !self.options.optimize
            || inst.ty.is_float()
            || inst.ty.width() != Width::Dword
        {
            return false;
        }
        let has = |opcode: Opcode| opcode.exists_on(generation);
        match inst.op {
            Op::Add | Op::Sub => {
                self.rotate(inst)
                    || (has(Opcode::Dp4a) && self.dot_product(inst))
                    || self.multiply_add(inst)
                    || (has(Opcode::Add3) && self.add_three(inst))
            }
            _ => self.rotate(inst) || (has(Opcode::Bfn) && self.logic_of_three(inst)),
        }
    }

    /// The producer of a dword that nothing else needs, and that would run as often as `user`.
    fn absorbed(&self, value: Value, user: &Inst) -> Option<&'a Inst> {
        let is_alike =
            self.is_uniform(value) == self.is_uniform(user.results[0]) || self.lanes <= 16;
        let is_local = self.is_used_once(value) && !self.kernel.used_elsewhere[value.index()];
        self.function.producer(value).filter(|inner| {
            is_local && is_alike && !inner.ty.is_float() && inner.ty.width() == Width::Dword
        })
    }

    fn opcode_at(&self, index: usize) -> Opcode {
        self.code.program.blocks[self.block_id()].instrs[index].inst.opcode
    }

    fn rotate(&mut self, inst: &Inst) -> bool {
        for (left, right) in
            [(0, 1), (1, 0)].map(|(left, right)| (inst.args[left], inst.args[right]))
        {
            let (Some(left), Some(right)) =
                (self.made_by(left, Op::Shl), self.made_by(right, Op::Shr))
            else {
                continue;
            };
            let constant = |value| self.function.as_constant(value).map(|count| count % 32);
            // With a count of 0 both shifts give the whole value, which only an `or` joins rightly.
            let negates = |count: Value, other: Value| {
                inst.op == Op::Or
                    && self.function.producer(count).is_some_and(|it| match it.op {
                        Op::Neg => it.args[0] == other,
                        Op::Sub => constant(it.args[0]) == Some(0) && it.args[1] == other,
                        _ => false,
                    })
            };
            let (up, down) = (left.args[1], right.args[1]);
            let (opcode, count) = match (constant(up), constant(down)) {
                _ if left.args[0] != right.args[0] || matches!(inst.op, Op::And | Op::Sub) => {
                    continue;
                }
                (Some(up), Some(down)) if up + down == 32 => (Opcode::Rol, word(up as u16)),
                _ if self.function.width(up) != Width::Dword
                    || self.function.width(down) != Width::Dword =>
                {
                    continue;
                }
                _ if negates(down, up) => (Opcode::Rol, self.plain(up, Type::UD)),
                _ if negates(up, down) => (Opcode::Ror, self.plain(down, Type::UD)),
                _ => continue,
            };
            let source = self.register(left.args[0], Type::UD);
            self.make(inst, Rule::Rotate, opcode, Type::UD, &[source, count]);
            return true;
        }
        false
    }

    /// A dword for a three-source instruction, which takes no byte, and no immediate above a word.
    fn ternary_source(&mut self, value: Value) -> VOperand {
        match self.source(value, Type::D, Reads::Bits) {
            VOperand { place: Place::Imm(bits), .. }
                if let Some(short) = word_immediate(bits as u32) =>
            {
                short
            }
            operand if operand.ty.bytes() == 1 || operand.stride_bytes() > 4 => {
                self.register(value, Type::D)
            }
            operand => self.in_register(operand),
        }
    }

    /// The width is no constant of the IR until it is chosen, but is an immediate here.
    fn constant(&self, value: Value) -> Option<u64> {
        let is_width = self.function.values[value].def == Def::Input(Input::SimdWidth);
        self.function.as_constant(value).or(is_width.then_some(self.lanes.into()))
    }

    /// Whether the instruction could take the value with no `mov` that its parts would not need.
    fn is_at_hand(&self, value: Value) -> bool {
        self.constant(value).is_none_or(|bits| {
            word_immediate(bits as u32).is_some() || self.nesting.outside_loops().is_some()
        })
    }

    fn multiply_add(&mut self, inst: &Inst) -> bool {
        for (product, addend) in [(0, 1), (1, 0)] {
            let negates_addend = inst.op == Op::Sub && addend == 1;
            let Some(inner) = self
                .absorbed(inst.args[product], inst)
                .filter(|it| it.op == Op::Mul && (inst.op == Op::Add || negates_addend))
            else {
                continue;
            };
            let (a, b, addend) = (inner.args[0], inner.args[1], inst.args[addend]);
            let factors = self
                .short_factor(b)
                .map(|short| (a, short))
                .or_else(|| self.short_factor(a).map(|short| (b, short)));
            let Some((long, short)) = factors.filter(|it| it.1.ty.bytes() == 2 && fits_last(&it.1))
            else {
                continue;
            };
            let is_constant = self.constant(addend).is_some();
            if is_constant && (short.is_imm() || negates_addend || !self.is_at_hand(addend)) {
                continue;
            }
            let [addend, long] = [addend, long].map(|value| self.ternary_source(value));
            let sources = [
                if negates_addend { addend.negated() } else { addend },
                self.in_register(long),
                short,
            ];
            self.make(inst, Rule::MultiplyAdd, Opcode::Mad, Type::D, &sources);
            return true;
        }
        false
    }

    fn add_three(&mut self, inst: &Inst) -> bool {
        let signs = |inst: &Inst, negated: bool| {
            [(inst.args[0], negated), (inst.args[1], negated != (inst.op == Op::Sub))]
        };
        let outer = signs(inst, false);
        for ((sum, negated), other) in [(outer[0], outer[1]), (outer[1], outer[0])] {
            // An inner sum that has taken in another operation saves as much as this would.
            let is_plain =
                self.maker(sum).is_some_and(|index| self.opcode_at(index) == Opcode::Add);
            let Some(inner) = self
                .absorbed(sum, inst)
                .filter(|it| is_plain && matches!(it.op, Op::Add | Op::Sub))
            else {
                continue;
            };
            let [first, second] = signs(inner, negated);
            let terms = [first, second, other];
            if terms
                .iter()
                .any(|term| !self.is_at_hand(term.0) || self.made_by(term.0, Op::Select).is_some())
            {
                continue;
            }
            let sources = terms.map(|(value, negated)| match self.constant(value) {
                Some(bits) if negated => word_immediate((bits as u32).wrapping_neg())
                    .unwrap_or_else(|| self.register(value, Type::D).negated()),
                _ if negated => self.ternary_source(value).negated(),
                _ => self.ternary_source(value),
            });
            let (sources, _) = self.arranged(sources);
            self.make(inst, Rule::AddThree, Opcode::Add3, Type::D, &sources);
            return true;
        }
        false
    }

    /// Sources that may stand in any order, in one that the hardware takes, with their old indices.
    fn arranged(&mut self, sources: [VOperand; 3]) -> ([VOperand; 3], [usize; 3]) {
        let last = (0..3)
            .max_by_key(|&index| (sources[index].is_imm(), fits_last(&sources[index])))
            .unwrap_or(2);
        let order = [(last + 1) % 3, (last + 2) % 3, last];
        let [first, second, third] = order.map(|index| sources[index]);
        ([self.in_register(first), self.in_register(second), third], order)
    }

    /// The truth table of a value over `leaves`, of which it adds up to three. It spends `budget` on
    /// the operations that it takes in.
    fn truth_table(
        &self,
        inst: &Inst,
        user: &Inst,
        leaves: &mut SmallVec<[Value; 3]>,
        budget: &mut u8,
    ) -> Option<u8> {
        *budget = budget.checked_sub(1)?;
        let mut tables = [0; 2];
        for (index, (table, &arg)) in tables.iter_mut().zip(&inst.args).enumerate() {
            let is_plain = |inner: &&Inst| {
                matches!(inner.op, Op::And | Op::Or | Op::Xor | Op::Not)
                    && self.homes[arg].is_some_and(|home| home.narrow.is_none())
                    && self.maker(arg).is_some_and(|at| {
                        self.opcode_at(at).is_logic() || self.opcode_at(at) == Opcode::Bfn
                    })
            };
            let (mut tried, mut left) = (leaves.clone(), *budget);
            let inner = self
                .absorbed(arg, user)
                .filter(is_plain)
                .and_then(|inner| self.truth_table(inner, user, &mut tried, &mut left));
            // The other argument must still find a place.
            let leaves_room = tried.len() < 3
                || inst.args[index + 1..]
                    .iter()
                    .all(|next| tried.contains(next) || self.absorbed(*next, user).is_some());
            if let Some(inner) = inner.filter(|_| leaves_room) {
                (*table, *leaves, *budget) = (inner, tried, left);
                continue;
            }
            let place = leaves.iter().position(|&leaf| leaf == arg).unwrap_or(leaves.len());
            *table = *COLUMNS.get(place).filter(|_| self.is_at_hand(arg))?;
            leaves.extend((place == leaves.len()).then_some(arg));
        }
        let [a, b] = tables;
        Some(match inst.op {
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            _ => !a,
        })
    }

    fn logic_of_three(&mut self, inst: &Inst) -> bool {
        let (mut leaves, mut budget) = (SmallVec::new(), MAX_LOGIC);
        let Some(table) = self.truth_table(inst, inst, &mut leaves, &mut budget) else {
            return false;
        };
        let Ok(leaves) = <[Value; 3]>::try_from(&leaves[..]) else { return false };
        // The sources are all unsigned dwords, so a constant must extend with zeros.
        let sources = leaves.map(|leaf| match self.function.as_constant(leaf) {
            Some(bits @ ..=0xffff) => word(bits as u16),
            _ => self.register(leaf, Type::UD),
        });
        let (sources, order) = self.arranged(sources);
        let old_row = |row: u8| (0..3).fold(0, |old, new| old | (row >> new & 1) << order[new]);
        let table = (0..8).fold(0, |bits, row| bits | (table >> old_row(row) & 1) << row);
        self.make(inst, Rule::TruthTable, Opcode::Bfn, Type::UD, &sources).inst.detail =
            Detail::TruthTable(table);
        true
    }

    /// The factors of a product of two bytes that each lie in a dword of their lane.
    fn byte_factors(&self, value: Value, user: &Inst) -> Option<[VOperand; 2]> {
        let product = self.absorbed(value, user).filter(|it| it.op == Op::Mul)?;
        let byte = |index: usize| {
            self.homes[product.args[index]]?.narrow.filter(|it| {
                it.ty.bytes() == 1 && matches!(it.stride(), 0 | 4) && it.reg().is_some()
            })
        };
        Some([byte(0)?, byte(1)?])
    }

    fn dot_product(&mut self, inst: &Inst) -> bool {
        let (mut products, mut rest) =
            (SmallVec::<[[VOperand; 2]; 4]>::new(), SmallVec::<[Value; 2]>::new());
        let mut pending = SmallVec::<[Value; 4]>::from_slice(&inst.args);
        while inst.op == Op::Add
            && rest.len() < 2
            && pending.len() < 5
            && let Some(value) = pending.pop()
        {
            let sum = self.absorbed(value, inst).filter(|it| it.op == Op::Add);
            match (self.byte_factors(value, inst), sum) {
                _ if products.len() == 4 => rest.push(value),
                (Some(factors), _) => products.push(factors),
                (_, Some(sum)) if self.byte_factors(sum.args[0], inst).is_some() => {
                    pending.extend([sum.args[1], sum.args[0]])
                }
                (_, Some(sum)) => pending.extend_from_slice(&sum.args),
                _ => rest.push(value),
            }
        }
        // The dword that a byte lies in, as the type that gives its bytes their sign.
        let whole = |byte: &VOperand| {
            let place = byte
                .reg()
                .map_or(byte.place, |reg| Place::Grf { reg, offset: byte.offset() as u16 & !3 });
            VOperand { place, ..*byte }.retyped(if byte.ty == Type::B { Type::D } else { Type::UD })
        };
        let Some([a, b]) = products.first().map(|first| first.each_ref().map(whole)) else {
            return false;
        };
        let index = |[x, y]: &[VOperand; 2]| {
            let pair = [whole(x), whole(y)];
            u8::from((pair == [a, b] || pair == [b, a]) && x.offset() % 4 == y.offset() % 4)
                << (x.offset() % 4)
        };
        if products.iter().fold(0, |seen, factors| seen | index(factors)) != 0xf
            || rest.len() > 1
            || !pending.is_empty()
        {
            return false;
        }
        let sum = match rest[..] {
            [sum] => self.register(sum, Type::D),
            _ => self.in_register(VOperand::imm(0, Type::D)),
        };
        self.make(inst, Rule::DotProduct, Opcode::Dp4a, Type::D, &[sum, a, b]);
        true
    }
}
