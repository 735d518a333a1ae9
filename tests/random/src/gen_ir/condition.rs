//! Conditions, and the tests that optimisations look for.

use super::{
    Feature,
    generator::{Generator, Together},
    writer::Register,
};
use genplay::ir::{Comparison, Type};

const RELATIONS: [&str; 7] = ["EQ", "NE", "LT", "LE", "GT", "GE", "ORD"];

impl Generator {
    pub fn condition(&mut self, is_uniform: bool, depth: u32) -> Register {
        if self.one_in(4) {
            let sides: [_; 2] = self.operands(Type::Bool, is_uniform, depth);
            let name = self.pick(&["AND", "OR", "AND", "OR", "XOR", "EQ", "NE"]);
            return self.out.op(name, Type::Bool, &sides);
        }
        if self.has(Feature::Idioms) && self.one_in(3) {
            return self.idiomatic_test(is_uniform, depth);
        }
        let ty = self.any_type();
        let [mut a, mut b] = self.operands(ty, is_uniform, depth);
        let name = self.pick(&RELATIONS[..6 + usize::from(ty.is_float())]);
        if ty.is_integer() && matches!(name, "EQ" | "NE") && !self.one_in(4) {
            // Else they would hardly ever be equal.
            let bit = 1 << self.rng.u32(..4);
            let wanted = self.pick(&[0, 0, bit]);
            (a, b) = (self.out.with("AND", ty, a, bit), self.out.integer(ty, wanted));
        }
        let ty = self.either_sign(ty);
        self.out.compare(name, ty, a, b)
    }

    /// The comparison, with its operands in either order.
    pub fn relation(&mut self, how: Comparison, ty: Type, a: Register, b: Register) -> Register {
        let (how, a, b) = if self.one_in(3) { (how.mirrored(), b, a) } else { (how, a, b) };
        self.out.compare(RELATIONS[how as usize], ty, a, b)
    }

    /// A number from −8 to 7, whose range the compiler may or may not know.
    pub fn selector(&mut self, ty: Type, is_uniform: bool, depth: u32) -> Register {
        let any = self.expression(ty, is_uniform, depth);
        if self.rng.bool() {
            return self.out.with("ASR", ty, any, u64::from(ty.width().bits()) - 4);
        }
        let low = self.out.with("AND", ty, any, 15);
        let negated = self.out.with("SUB", ty, low, 7);
        let zero = self.out.integer(ty, 0);
        self.out.op("SUBSAT", ty.width().signed(), &[zero, negated])
    }

    /// A test of a `selector` against a constant.
    pub fn case_test(&mut self, mut selector: Register, ty: Type) -> Register {
        if self.one_in(4) {
            selector = self.out.with("ADD", ty, selector, self.rng.i64(-4..4) as u64);
        }
        let (name, ty) = (self.pick(&RELATIONS[..6]), self.either_sign(ty));
        let bound = self.out.integer(ty, self.rng.i64(-4..6) as u64);
        let test = self.out.compare(name, ty, selector, bound);
        if self.one_in(6) { self.out.with("XOR", Type::Bool, test, 1) } else { test }
    }

    fn idiomatic_test(&mut self, is_uniform: bool, depth: u32) -> Register {
        let unsigned = self.integer_type();
        if self.rng.bool() {
            let selector = self.selector(unsigned, is_uniform, depth - 1);
            let tests = [(); 2].map(|()| self.case_test(selector, unsigned));
            let name = self.pick(&["AND", "OR"]);
            return self.out.op(name, Type::Bool, &tests);
        }
        let value = self.expression(unsigned, is_uniform, depth - 1);
        let bits = u64::from(unsigned.width().bits());
        let (ty, shift) = (self.either_sign(unsigned), self.rng.u64(1..bits));
        let tested = match self.rng.u32(..4) {
            0 => {
                let name = self.pick(&["SHL", "SHR"]);
                let field = self.out.with(name, ty, value, shift);
                self.out.with("AND", ty, field, 5 << self.rng.u64(..bits))
            }
            // A bound, beside the shift that tests it too.
            1 => {
                let high = self.out.with("SHR", ty, value, shift);
                self.absorb(high, ty);
                let bound = self.out.integer(ty, 1 << shift);
                let how = self.pick(&[Comparison::Lt, Comparison::Ge]);
                return self.relation(how, unsigned, value, bound);
            }
            _ => {
                let divisor = self.pick(&[2, 3, 3, 4, 5, 6, 7, 9, -3i64 as u64, 1 << shift]);
                self.out.with("REM", ty, value, divisor)
            }
        };
        let (how, zero) = (self.pick(&[Comparison::Eq, Comparison::Ne]), self.out.integer(ty, 0));
        self.relation(how, ty, tested, zero)
    }

    /// More conditions than there are flags, each used twice.
    pub fn many_conditions(&mut self) {
        let mut value = self.expression(Type::U32, false, 1);
        let count = self.rng.usize(4..7);
        let mut conditions: Vec<_> = (0..count).map(|_| self.condition(false, 1)).collect();
        for is_first in [true, false] {
            for &condition in &conditions {
                let changed = self.out.with("MUL", Type::U32, value, self.rng.u64(2..100));
                value = self.out.op("SEL", Type::U32, &[condition, changed, value]);
            }
            self.rng.shuffle(&mut conditions);
            if is_first && self.together > Together::Unknown {
                // Its own flag comes on top of theirs.
                self.subgroup();
            }
        }
        self.absorb(value, Type::U32);
    }
}
