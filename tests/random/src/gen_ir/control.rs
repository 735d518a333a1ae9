//! Statements and branches.

use super::{
    Feature,
    generator::{Generator, Together},
    writer::Register,
};
use genplay::ir::{Type, Width};

const DEEPEST: u32 = 4;

type Writes = fn(&mut Generator, u32);

/// What a statement needs, how likely it is, and what writes it at a given depth.
const STATEMENTS: &[(Option<Feature>, Together, u32, Writes)] = &[
    (None, Together::Unknown, 12, |it, _| it.assignment()),
    (Some(Feature::Branches), Together::Unknown, 4, Generator::branch),
    (Some(Feature::Branches), Together::Unknown, 1, Generator::flagged_branch),
    (Some(Feature::Branches), Together::Unknown, 1, Generator::overwriting_branch),
    (Some(Feature::Branches), Together::Unknown, 1, Generator::switch),
    (Some(Feature::Branches), Together::Unknown, 1, Generator::either_part),
    (None, Together::Unknown, 1, Generator::unheeded),
    (Some(Feature::Flags), Together::Unknown, 1, |it, _| it.many_conditions()),
    (Some(Feature::Pointers), Together::Unknown, 5, |it, _| it.use_pointer()),
    (Some(Feature::Timestamps), Together::Unknown, 1, |it, _| it.timestamp()),
    (Some(Feature::Loops), Together::Unknown, 3, Generator::counted_loop),
    (Some(Feature::Exits), Together::Unknown, 1, Generator::labelled_block),
    (Some(Feature::Exits), Together::Unknown, 3, |it, _| it.exit()),
    (Some(Feature::Irreducible), Together::Unknown, 1, Generator::tangle),
    (None, Together::Unknown, 5, |it, _| it.access()),
    (Some(Feature::Global), Together::Unknown, 1, |it, _| it.uniform_store()),
    (Some(Feature::Atomics), Together::Unknown, 2, |it, _| it.atomic()),
    (Some(Feature::Structures), Together::Unknown, 1, |it, _| it.read_structure()),
    (Some(Feature::Images), Together::Unknown, 2, |it, _| it.image()),
    (Some(Feature::Subgroups), Together::Structured, 3, |it, _| it.subgroup()),
    (Some(Feature::Subgroups), Together::Structured, 1, Generator::waterfall),
    (Some(Feature::Workgroups), Together::Group, 3, |it, _| it.workgroup()),
    (Some(Feature::Barriers), Together::Group, 2, |it, _| it.exchange()),
    (Some(Feature::Blocks), Together::Group, 2, |it, _| it.block_access()),
];

impl Generator {
    pub fn statement(&mut self, depth: u32) {
        self.budget = self.budget.saturating_sub(1);
        let allowed = STATEMENTS.iter().filter(|(feature, together, ..)| {
            feature.is_none_or(|feature| self.has(feature)) && self.together >= *together
        });
        let choices: Vec<_> =
            allowed.flat_map(|row| std::iter::repeat_n(row.3, row.2 as usize)).collect();
        let write = if depth < DEEPEST { self.pick(&choices) } else { choices[0] };
        write(self, depth);
    }

    pub fn statements(&mut self, depth: u32) {
        let most = if self.has(Feature::Terse) { 2 } else { 4 };
        for _ in 0..self.rng.u32(..=most).min(self.budget).max(self.rng.u32(..2)) {
            self.statement(depth + 1);
        }
    }

    /// A statement whose values reach no result.
    fn unheeded(&mut self, depth: u32) {
        let held = self.out.op("MOV", Type::U32, &[self.checksum]);
        self.scope(|it| it.statement(depth + 1));
        self.out.assign(self.checksum, "MOV", Type::U32, &[held]);
    }

    /// A variable is one half of a value, or after a branch the other. Both halves stay live.
    fn either_part(&mut self, depth: u32) {
        let (whole, part) = match self.has(Feature::Long) {
            true => (Type::U64, Type::U32),
            false => (Type::U32, Type::U16),
        };
        let is_uniform = self.rng.bool();
        let value = self.expression(whole, is_uniform, 0);
        let halves = self.out.bitcast(part, whole, &[value]);
        let first = self.rng.usize(..2);
        let chosen = self.out.op("MOV", part, &[halves[first]]);
        self.construct(Together::Structured, |it| {
            let condition = it.predicate();
            it.fork(condition, false, &|it, _| {
                it.statements(depth);
                it.out.assign(chosen, "MOV", part, &[halves[1 - first]]);
            });
        });
        self.scope(|it| {
            [chosen, halves[0], halves[1]].into_iter().for_each(|half| it.absorb(half, part))
        });
    }

    /// Writes code whose temporaries end with it.
    pub fn scope(&mut self, write: impl FnOnce(&mut Self)) {
        let known = self.temporaries.len();
        write(self);
        self.temporaries.truncate(known);
    }

    /// Writes a construct, in which the items stay together no better than at present. If they
    /// may part in it, they stay together at best as `parted` says.
    pub fn construct(&mut self, parted: Together, write: impl FnOnce(&mut Self)) {
        let (outer, exits) = (self.together, self.exits.len());
        let chosen = self.pick(&[Together::Group, Together::Structured, Together::Unknown]);
        self.together = match chosen.min(outer) {
            Together::Structured => parted,
            together => together,
        };
        self.scope(write);
        self.together = outer;
        self.exits.truncate(exits);
    }

    pub fn steers_uniformly(&mut self) -> bool {
        self.together == Together::Group || self.one_in(4)
    }

    fn predicate(&mut self) -> Register {
        let (is_uniform, depth) = (self.steers_uniformly(), self.rng.u32(..3));
        self.expression(Type::Bool, is_uniform, depth)
    }

    /// Writes an `if`, whose first arm runs where the condition is false. `arm` is told if it is that.
    fn fork(&mut self, condition: Register, has_else: bool, arm: &dyn Fn(&mut Self, bool)) {
        let (otherwise, end, is_structured) = (self.out.label(), self.out.label(), self.rng.bool());
        let opcode = if is_structured { "IF !" } else { "BRA" };
        let skip = if has_else { otherwise } else { end };
        self.out.line(format_args!("{opcode}<{condition}> -> label${skip}"));
        self.scope(|it| arm(it, true));
        if has_else {
            if is_structured {
                self.out.line(format_args!("ELSE -> label${end}  <**>label: {otherwise}"));
            } else {
                self.out.jump(end);
                self.out.place(otherwise);
            }
            self.scope(|it| arm(it, false));
        }
        match is_structured {
            true => self.out.line(format_args!("ENDIF -> label${end}")),
            false => self.out.place(end),
        }
    }

    fn branch(&mut self, depth: u32) {
        self.construct(Together::Structured, |it| {
            let (condition, has_else) = (it.predicate(), it.rng.bool());
            // From one seed, both arms end in the same statement.
            let ending = (has_else && it.rng.bool()).then(|| it.rng.fork());
            it.fork(condition, has_else, &|it, _| {
                it.scope(|it| it.statements(depth));
                if let Some(ending) = &ending {
                    let own = std::mem::replace(&mut it.rng, ending.clone());
                    if it.rng.bool() {
                        it.access()
                    } else {
                        it.assignment()
                    }
                    it.rng = own;
                }
            });
        });
    }

    /// One arm sets a value and clears a flag. The value is read only where the flag is clear.
    fn flagged_branch(&mut self, depth: u32) {
        self.construct(Together::Structured, |it| {
            let (condition, ty) = (it.predicate(), it.any_type());
            let (held, is_unset) = (it.out.register(ty.width()), it.out.integer(Type::Bool, 1));
            it.fork(condition, false, &|it, _| {
                it.statements(depth);
                let (value, no) = (it.expression(ty, false, 1), it.out.integer(Type::Bool, 0));
                it.out.assign(held, "MOV", ty, &[value]);
                it.out.assign(is_unset, "MOV", Type::Bool, &[no]);
            });
            if it.one_in(4) {
                let other = it.expression(ty, false, 1);
                let is_set = it.out.with("XOR", Type::Bool, is_unset, 1);
                let choice = it.pick(&[[is_unset, other, held], [is_set, held, other]]);
                let chosen = it.out.op("SEL", ty, &choice);
                return it.absorb(chosen, ty);
            }
            let has_else = it.rng.bool();
            it.fork(is_unset, has_else, &|it, is_set| {
                if is_set {
                    it.absorb(held, ty);
                }
                it.statements(depth);
            });
        });
    }

    /// One arm replaces a value with another that the same operation makes.
    fn overwriting_branch(&mut self, depth: u32) {
        self.construct(Together::Structured, |it| {
            let (name, held) = (it.pick(&["ABS", "BFREV", "BSWAP"]), it.out.register(Width::Dword));
            let set = |it: &mut Self| {
                let value = it.expression(Type::U32, false, 1);
                it.out.assign(held, name, Type::S32, &[value]);
            };
            set(it);
            let condition = it.predicate();
            it.fork(condition, false, &|it, _| {
                it.statements(depth);
                set(it);
            });
            it.absorb(held, Type::U32);
        });
    }

    /// Tests of one value lead to cases, which may fall through.
    fn switch(&mut self, depth: u32) {
        self.construct(Together::Unknown, |it| {
            let (ty, is_uniform) = (it.integer_type(), it.steers_uniformly());
            let selector = it.selector(ty, is_uniform, 1);
            let labels: Vec<_> = (0..it.rng.u32(2..5)).map(|_| it.out.label()).collect();
            for _ in 0..it.rng.u32(2..7) {
                let (test, label) = (it.case_test(selector, ty), it.pick(&labels));
                it.out.jump_if(test, label);
            }
            let end = labels[0];
            for &label in &labels[1..] {
                it.out.place(label);
                it.scope(|it| it.statement(depth + 2));
                if !it.one_in(4) {
                    it.out.jump(end);
                }
            }
            it.out.place(end);
        });
    }

    fn labelled_block(&mut self, depth: u32) {
        self.construct(Together::Unknown, |it| {
            let end = it.out.label();
            it.exits.push((end, it.together));
            it.statements(depth);
            it.exit();
            it.statements(depth);
            it.out.place(end);
        });
    }

    /// Leaves constructs, but none whose items must stay together better than they do here.
    fn exit(&mut self) {
        let is_open =
            |exit: &&(u32, Together)| exit.1 == self.together && exit.1 != Together::Structured;
        let labels: Vec<_> = self.exits.iter().filter(is_open).map(|exit| exit.0).collect();
        if labels.is_empty() {
            return self.assignment();
        }
        let (condition, label) = (self.predicate(), self.pick(&labels));
        if self.rng.bool() {
            return self.out.jump_if(condition, label);
        }
        let stay = self.out.label();
        self.out.jump_if(condition, stay);
        self.scope(|it| it.statements(DEEPEST));
        self.out.jump(label);
        self.out.place(stay);
    }

    /// Blocks that jump among each other at random, until their fuel is spent.
    fn tangle(&mut self, depth: u32) {
        self.construct(Together::Unknown, |it| {
            let count =
                it.rng.u32(2..5) + if depth == 0 { it.rng.u32(..=it.budget / 4) } else { 0 };
            let labels: Vec<_> = (0..count).map(|_| it.out.label()).collect();
            let amount = it.out.integer(Type::S32, it.rng.u64(2..6));
            let fuel = it.out.op("MOV", Type::S32, &[amount]);
            let (condition, entry) = (it.predicate(), it.pick(&labels));
            it.out.jump_if(condition, entry);
            for (index, &label) in labels.iter().enumerate() {
                let known = it.temporaries.len();
                it.out.place(label);
                it.statements(depth + 1);
                let (mut condition, target) = (it.predicate(), it.rng.usize(..labels.len()));
                if target <= index {
                    let [zero, one] = [0, 1].map(|bits| it.out.integer(Type::S32, bits));
                    it.out.assign(fuel, "SUB", Type::S32, &[fuel, one]);
                    let has_fuel = it.out.compare("GT", Type::S32, fuel, zero);
                    condition = it.out.op("AND", Type::Bool, &[condition, has_fuel]);
                }
                it.out.jump_if(condition, labels[target]);
                it.temporaries.truncate(known);
            }
        });
    }

    /// After this no barrier may follow.
    pub fn early_return(&mut self) {
        if self.has(Feature::Exits) && self.one_in(3) {
            self.together = Together::Unknown;
            let (condition, stay) = (self.predicate(), self.out.label());
            let is_rare = self.out.compare("GT", Type::U32, self.arguments.local_id, Register(28));
            let stays = self.out.op("OR", Type::Bool, &[condition, is_rare]);
            self.out.jump_if(stays, stay);
            self.access();
            self.out.line(format_args!("RET"));
            self.out.place(stay);
        }
    }
}
