//! Statements and control flow. Every loop counts, so every kernel ends.

use super::{
    Feature,
    generator::{Generator, Together, Value},
    writer::Register,
};
use crate::ir::Type;

const DEEPEST: u32 = 4;

type Writes = fn(&mut Generator, u32);

/// What a statement needs, how likely it is, and what writes it at a given depth.
const STATEMENTS: [(Option<Feature>, Together, u32, Writes); 15] = [
    (None, Together::Unknown, 10, |it, _| it.assignment()),
    (Some(Feature::Branches), Together::Unknown, 4, Generator::branch),
    (Some(Feature::Loops), Together::Unknown, 2, Generator::counted_loop),
    (Some(Feature::Exits), Together::Unknown, 1, Generator::labelled_block),
    (Some(Feature::Exits), Together::Unknown, 3, |it, _| it.exit()),
    (Some(Feature::Irreducible), Together::Unknown, 1, Generator::tangle),
    (None, Together::Unknown, 5, |it, _| it.access()),
    (Some(Feature::Global), Together::Unknown, 1, |it, _| it.uniform_store()),
    (Some(Feature::Atomics), Together::Unknown, 2, |it, _| it.atomic()),
    (Some(Feature::Structures), Together::Unknown, 1, |it, _| it.read_structure()),
    (Some(Feature::Images), Together::Unknown, 2, |it, _| it.image()),
    (Some(Feature::Subgroups), Together::Structured, 3, |it, _| it.subgroup()),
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

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.rng.u32(..=4).min(self.budget).max(self.rng.u32(..2)) {
            self.statement(depth + 1);
        }
    }

    /// Statements whose temporaries end with them.
    fn scope(&mut self, depth: u32) {
        let known = self.temporaries.len();
        self.statements(depth);
        self.temporaries.truncate(known);
    }

    /// Writes a construct, in which the items stay together no better than at present, and at
    /// best as `most` says.
    fn construct(&mut self, most: Together, write: impl FnOnce(&mut Self)) {
        let (outer, exits, known) = (self.together, self.exits.len(), self.temporaries.len());
        let chosen = self.pick(&[Together::Group, Together::Structured, Together::Unknown]);
        self.together = match chosen.min(outer) {
            Together::Structured if most == Together::Unknown => Together::Unknown,
            together => together,
        };
        write(self);
        self.together = outer;
        self.exits.truncate(exits);
        self.temporaries.truncate(known);
    }

    fn steers_uniformly(&mut self) -> bool {
        self.together == Together::Group || self.one_in(4)
    }

    fn predicate(&mut self) -> Register {
        let (is_uniform, depth) = (self.steers_uniformly(), self.rng.u32(..3));
        self.expression(Type::Bool, is_uniform, depth)
    }

    fn branch(&mut self, depth: u32) {
        self.construct(Together::Structured, |it| {
            let (condition, otherwise, end) = (it.predicate(), it.out.label(), it.out.label());
            let (is_structured, has_else) = (it.rng.bool(), it.rng.bool());
            let opcode = if is_structured { "IF !" } else { "BRA" };
            let skip = if has_else { otherwise } else { end };
            it.out.line(format_args!("{opcode}<{condition}> -> label${skip}"));
            it.scope(depth);
            if has_else && is_structured {
                it.out.line(format_args!("ELSE -> label${end}  <**>label: {otherwise}"));
            } else if has_else {
                it.out.jump(end);
                it.out.place(otherwise);
            }
            if has_else {
                it.scope(depth);
            }
            match is_structured {
                true => it.out.line(format_args!("ENDIF -> label${end}")),
                false => it.out.place(end),
            }
        });
    }

    fn counted_loop(&mut self, depth: u32) {
        let zero = self.out.integer(Type::S32, 0);
        let counter = self.out.op("MOV", Type::S32, &[zero]);
        self.construct(Together::Structured, |it| {
            let limit = if it.one_in(3) {
                it.out.integer(Type::S32, it.rng.u64(..if depth == 0 { 10 } else { 4 }))
            } else {
                let is_uniform = it.steers_uniformly();
                let any = it.expression(Type::U32, is_uniform, 1);
                it.out.with("AND", Type::S32, any, 3)
            };
            let [top, next, end] = [(); 3].map(|()| it.out.label());
            let tests_first = it.one_in(3);
            it.out.place(top);
            if tests_first {
                let is_over = it.out.compare("GE", Type::S32, counter, limit);
                it.out.jump_if(is_over, end);
            }
            it.exits.extend([(next, it.together), (end, it.together)]);
            let is_uniform = it.together == Together::Group;
            it.temporaries.push(Value { register: counter, ty: Type::U32, is_uniform });
            it.scope(depth);
            it.out.place(next);
            let one = it.out.integer(Type::S32, 1);
            it.out.assign(counter, "ADD", Type::S32, &[counter, one]);
            if tests_first {
                it.out.jump(top);
            } else {
                let goes_on = it.out.compare("LT", Type::S32, counter, limit);
                it.out.line(format_args!("WHILE<{goes_on}> -> label${top}"));
            }
            it.out.place(end);
        });
        if self.rng.bool() {
            self.absorb(counter, Type::U32);
        }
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
        self.scope(DEEPEST);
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
