//! The integer idioms that optimisations and selection look for.

use super::{generator::Generator, writer::Register};
use genplay::ir::{Type, Width};

impl Generator {
    pub fn idiom(&mut self, unsigned: Type, is_uniform: bool, depth: u32) -> Register {
        let (ty, bits) = (self.either_sign(unsigned), u64::from(unsigned.width().bits()));
        let [a, b] = self.operands(unsigned, is_uniform, depth);
        // Whole bytes and words have ways of their own.
        let unit = if bits > 8 && self.one_in(3) { 8 } else { 1 };
        let shift = unit * self.rng.u64(1..bits / unit);
        let length = if self.one_in(4) { shift } else { unit * self.rng.u64(1..bits / unit) };
        let field = (1 << length) - 1;
        let out = &mut self.out;
        match self.rng.u32(..17) {
            // A rotation, or a funnel shift.
            0 => {
                let low = if self.rng.bool() { a } else { b };
                let halves =
                    [out.with("SHL", ty, a, shift), out.with("SHR", ty, low, bits - shift)];
                out.op(["OR", "XOR", "ADD"][self.rng.usize(..3)], ty, &halves)
            }
            1 => {
                let (up, whole) = (out.with("AND", ty, b, bits - 1), bits * self.rng.u64(..2));
                let whole = out.integer(ty, whole);
                let rest = out.op("SUB", ty, &[whole, if self.rng.bool() { b } else { up }]);
                let down = out.with("AND", ty, rest, bits - 1);
                let halves = [out.op("SHL", ty, &[a, up]), out.op("SHR", ty, &[a, down])];
                out.op("OR", ty, &halves)
            }
            // Bit fields, taken out and put in.
            2 => {
                let shifted = out.with(["SHR", "ASR", "SHL"][self.rng.usize(..3)], ty, a, shift);
                out.with("AND", ty, shifted, field)
            }
            3 => {
                let raised = out.with("SHL", ty, a, if self.rng.bool() { shift } else { bits / 2 });
                out.with(["SHR", "ASR"][self.rng.usize(..2)], ty, raised, length)
            }
            4 => {
                let (raised, mask) = (out.with("SHL", ty, a, shift), field << shift);
                let parts = [out.with("AND", ty, raised, mask), out.with("AND", ty, b, !mask)];
                out.op("OR", ty, &parts)
            }
            5 => {
                let (small, negative) = (self.rng.u64(1..128), !self.rng.u64(1..100));
                let large = self.rng.u64(..) & !3 | 1;
                let divisors = [1 << shift, !0 << shift, 3, 7, 10, small, negative, large, field];
                let divisor = divisors[self.rng.usize(..divisors.len())];
                out.with(["DIV", "REM"][self.rng.usize(..2)], ty, a, divisor)
            }
            // A minimum or a maximum.
            6 => {
                let is_first = out.compare(["LT", "LE", "GT", "GE"][self.rng.usize(..4)], ty, a, b);
                out.op("SEL", ty, &[is_first, a, b])
            }
            // A source modifier.
            7 => {
                let zero = out.integer(ty, 0);
                let changed = match self.rng.u32(..3) {
                    0 => out.with("XOR", ty, a, u64::MAX),
                    1 => out.op("SUB", ty, &[zero, a]),
                    _ => out.op("ABS", unsigned.width().signed(), &[a]),
                };
                let names = ["AND", "OR", "XOR", "ADD", "MUL", "ADDSAT"];
                out.op(names[self.rng.usize(..names.len())], ty, &[changed, b])
            }
            // Arithmetic on extended halves.
            8 | 9 if ty.width() > Width::Byte => {
                let half = Width::ALL[ty.width() as usize - 1];
                let sides = [a, b].map(|whole| {
                    let narrow = if self.rng.bool() { half.signed() } else { half.unsigned() };
                    let whole =
                        if self.rng.bool() { out.with("SHR", ty, whole, bits / 2) } else { whole };
                    let part = out.convert("CVT", narrow, ty, whole);
                    out.convert("CVT", ty, narrow, part)
                });
                let result = out.op(["MUL", "ADD", "SUB"][self.rng.usize(..3)], ty, &sides);
                if self.rng.bool() { out.with("SHR", ty, result, bits / 2) } else { result }
            }
            // A clamp, often to the range of a narrower type. A bound may be tested one short.
            10 | 11 => {
                let narrow = [Type::U8, Type::S8, Type::U16, Type::S16][self.rng.usize(..4)];
                let (lowest, highest) = narrow.range();
                let mut bounds = [("LT", lowest, 1), ("GT", highest, -1)];
                self.rng.shuffle(&mut bounds);
                bounds.into_iter().fold(a, |value, (name, bound, inwards)| {
                    let tested = bound + inwards * i128::from(self.rng.i8(-1..=2).max(0));
                    let [bound, tested] = [bound, tested].map(|it| out.integer(ty, it as u64));
                    let is_outside = out.compare(name, ty, value, tested);
                    out.op("SEL", ty, &[is_outside, bound, value])
                })
            }
            // An absolute value, or its negation.
            12 => {
                let zero = out.integer(ty, 0);
                let mut choices = [out.op("SUB", ty, &[zero, a]), a];
                self.rng.shuffle(&mut choices);
                let holds = out.compare(["LT", "LE", "GT", "GE"][self.rng.usize(..4)], ty, a, zero);
                out.op("SEL", ty, &[holds, choices[0], choices[1]])
            }
            // Two halves joined.
            13 => {
                let low = out.with("AND", ty, b, u64::MAX >> (64 - bits / 2));
                let halves = [out.with("SHL", ty, a, bits / 2), low];
                out.op("OR", ty, &halves)
            }
            // A field moved down and up again.
            14 => {
                let lowered = out.with("SHR", ty, a, shift);
                let masked = out.with("AND", ty, lowered, self.rng.u64(..));
                out.with("SHL", ty, if self.rng.bool() { masked } else { lowered }, length)
            }
            // A chain with constants, as in an address.
            _ => {
                let sum = out.with("ADD", ty, a, self.rng.u64(..300));
                let scaled = out.with(["MUL", "SHL"][self.rng.usize(..2)], ty, sum, shift);
                let sum = out.op("ADD", ty, &[scaled, b]);
                out.op("SUB", ty, &[sum, if self.rng.bool() { a } else { b }])
            }
        }
    }
}
