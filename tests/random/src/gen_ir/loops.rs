//! Loops. Each one counts, or lets some items go in each round, so every kernel ends.

use super::{
    arguments::TABLE_BYTES,
    generator::{Generator, Together, Value},
    writer::Register,
};
use genplay::ir::{Comparison, Type};

/// Where the counter is tested.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Top,
    BeforeStep,
    AfterStep,
}

/// The loop goes on while `how` holds of the counter and the limit.
#[derive(Clone, Copy)]
struct Count {
    ty: Type,
    counter: Register,
    step: i64,
    limit: Register,
    how: Comparison,
    test: Test,
    /// Whether a test ahead of the loop may skip it.
    is_guarded: bool,
    /// Whether the counter stays near zero, and so never wraps.
    is_small: bool,
}

impl Generator {
    pub fn counted_loop(&mut self, depth: u32) {
        self.construct(Together::Structured, |it| {
            let count = it.count(depth);
            let Count { ty, counter, limit, how, test, .. } = count;
            let [top, next, end] = [(); 3].map(|()| it.out.label());
            let walker = it.one_in(4).then(|| it.start_walk());
            if count.is_guarded {
                let is_over = it.pick(&[how.inverse(), how.inverse(), Comparison::Eq]);
                let is_over = it.relation(is_over, ty, counter, limit);
                it.out.jump_if(is_over, end);
            }
            it.out.place(top);
            if test == Test::Top {
                let is_over = it.relation(how.inverse(), ty, counter, limit);
                it.out.jump_if(is_over, end);
            }
            it.exits.extend([(next, it.together), (end, it.together)]);
            it.scope(|it| {
                it.use_counter(count);
                walker.inspect(|&walker| it.walk(walker));
                it.statements(depth);
            });
            it.out.place(next);
            let old = it.out.op("MOV", ty, &[counter]);
            let step = it.out.integer(ty, count.step as u64);
            it.out.assign(counter, "ADD", ty, &[counter, step]);
            if test == Test::Top {
                it.out.jump(top);
            } else {
                let tested = if test == Test::AfterStep { counter } else { old };
                let goes_on = it.relation(how, ty, tested, limit);
                it.out.line(format_args!("WHILE<{goes_on}> -> label${top}"));
            }
            it.out.place(end);
            if it.one_in(4) {
                it.absorb(counter, ty);
            }
        });
    }

    /// In each round the items with the least key do their work together, and set a flag to leave.
    pub fn waterfall(&mut self, depth: u32) {
        let any = self.expression(Type::U32, false, 1);
        let key = self.out.with("AND", Type::U32, any, 3);
        let outer = std::mem::replace(&mut self.together, Together::Structured);
        let (top, next) = (self.out.label(), self.out.label());
        let early = self.rng.bool().then(|| self.out.integer(Type::Bool, 1));
        self.out.place(top);
        let goes_on = early.unwrap_or_else(|| self.out.integer(Type::Bool, 1));
        let least = self.out.op("SUBGROUP_REDUCE_MIN", Type::U32, &[key]);
        let waits = self.out.compare("NE", Type::U32, key, least);
        self.out.jump_if(waits, next);
        if self.rng.bool() {
            // Nothing but the flag leaves this arm, which invites a jump past its test.
            self.scope(Self::tally);
        } else {
            self.scope(|it| {
                it.subgroup();
                it.statements(depth + 1);
            });
        }
        let no = self.out.integer(Type::Bool, 0);
        self.out.assign(goes_on, "MOV", Type::Bool, &[no]);
        self.out.place(next);
        self.out.line(format_args!("WHILE<{goes_on}> -> label${top}"));
        self.together = outer;
    }

    /// The limit is a few whole steps from the start, so even a counter that wraps comes to it.
    fn count(&mut self, depth: u32) -> Count {
        use Comparison::{Ge, Gt, Le, Lt, Ne};
        let unsigned = if self.one_in(3) { self.integer_type() } else { Type::U32 };
        let (ty, is_uniform) = (self.either_sign(unsigned), self.steers_uniformly());
        let step = self.pick(&[1, 1, 1, 1, 1, -1, -1, 2, 3, -4]);
        let is_small = (step > 0 || ty.is_signed()) && !self.one_in(3);
        let start = match is_small {
            true => self.out.integer(ty, self.rng.u64(..8).saturating_sub(4)),
            false => self.expression(unsigned, is_uniform, 0),
        };
        let (strict, loose) = if step > 0 { (Lt, Le) } else { (Gt, Ge) };
        let how = self.pick(&[strict, strict, Ne, if is_small { loose } else { strict }]);
        let test = self.pick(&[Test::Top, Test::BeforeStep, Test::AfterStep, Test::AfterStep]);
        let is_guarded = test != Test::Top && self.one_in(3);
        let fewest = match is_small && how != Ne {
            true => -i64::from(ty.is_signed() && self.one_in(3)),
            false => i64::from(test == Test::AfterStep && !is_guarded),
        };
        let steps = if self.one_in(3) {
            self.out.integer(ty, self.rng.u64(..if depth == 0 { 9 } else { 3 }))
        } else {
            let any = self.expression(unsigned, is_uniform, 1);
            self.out.with("AND", ty, any, 3)
        };
        let steps = self.out.with("ADD", ty, steps, fewest as u64);
        let distance = self.out.with("MUL", ty, steps, step as u64);
        let limit = self.out.op("ADD", ty, &[start, distance]);
        let counter = self.out.op("MOV", ty, &[start]);
        Count { ty, counter, step, limit, how, test, is_guarded, is_small }
    }

    /// Makes values that grow by a fixed step, or offers the counter to any expression.
    fn use_counter(&mut self, Count { ty, counter, step, is_small, .. }: Count) {
        let unsigned = ty.width().unsigned();
        let mut value = counter;
        for _ in 0..self.pick(&[0, 0, 2, 3, 5]) {
            let name = self.pick(&["ADD", "SUB", "MUL", "SHL"]);
            let mut sides = [value, self.expression(unsigned, false, 0)];
            match name {
                "SHL" => sides[1] = self.out.with("AND", ty, sides[1], 3),
                _ => self.rng.shuffle(&mut sides),
            }
            value = self.out.op(name, ty, &sides);
            if self.rng.bool() {
                self.absorb(value, ty);
            }
        }
        if is_small && step.abs() == 1 && self.rng.bool() {
            let index = self.out.convert("CVT", Type::S32, ty, counter);
            let scaled = self.out.with("MUL", Type::S32, index, 4);
            let offset = self.out.with("ADD", Type::S32, scaled, (TABLE_BYTES / 2).into());
            let area = self.any_table();
            let place = self.place(area, offset);
            let loaded = self.load(&place, Type::U32, true, 1)[0];
            self.absorb(loaded, Type::U32);
        }
        if self.rng.bool() {
            let is_uniform = self.together == Together::Group;
            self.temporaries.push(Value { register: counter, ty: unsigned, is_uniform });
        }
    }
}
