//! Integer expressions, and the idioms that optimisations look for.

use super::{Feature, generator::Generator, writer::Register};
use crate::ir::{Type, Width};

impl Generator {
    pub fn integer(&mut self, unsigned: Type, is_uniform: bool, depth: u32) -> Register {
        let (ty, width) = (self.either_sign(unsigned), unsigned.width());
        let kind = self.rng.u32(..20);
        if kind >= 17 {
            return self.reinterpretation(ty, is_uniform, depth);
        }
        let [a, b] = self.operands(unsigned, is_uniform, depth);
        match (kind, width) {
            (0..3, _) => {
                let name = self.pick(&["SHL", "SHR", "ASR"]);
                let count = match self.rng.bool() {
                    true => self.out.with("AND", ty, b, u64::from(width.bits()) - 1),
                    false => self.out.integer(ty, self.rng.u64(0..width.bits().into())),
                };
                self.out.op(name, ty, &[a, count])
            }
            (3, _) => {
                // Neither 0 nor −1, whose quotient may overflow.
                let short = self.out.with("ASR", ty, b, self.rng.u64(0..width.bits().into()));
                let odd = self.out.with("OR", ty, short, 1);
                let divisor = self.out.with("AND", ty, odd, !2);
                let name = self.pick(&["DIV", "REM"]);
                self.out.op(name, ty, &[a, divisor])
            }
            (4, _) => {
                let name = self.pick(&["ADDSAT", "SUBSAT"]);
                self.out.op(name, ty, &[a, b])
            }
            (5, Width::Dword) => {
                let name = self.pick(&["MUL_HI", "HADD", "RHADD", "UPSAMPLE_INT"]);
                self.out.op(name, ty, &[a, b])
            }
            (5, Width::Qword) if self.one_in(5) => {
                let c = self.expression(unsigned, is_uniform, 0);
                self.out.op("I64MADSAT", ty, &[a, b, c])
            }
            (5, Width::Qword) => {
                let name = self.pick(&["I64_MUL_HI", "I64HADD", "I64RHADD", "UPSAMPLE_LONG"]);
                self.out.op(name, ty, &[a, b])
            }
            (5, Width::Word) => self.out.op("UPSAMPLE_SHORT", ty, &[a, b]),
            (6, Width::Dword) => {
                let name = self.pick(&["LZD", "FBH", "FBL", "CBIT", "BFREV", "BSF", "BSB"]);
                self.out.op(name, unsigned, &[a])
            }
            (7, _) if width > Width::Byte && self.rng.bool() => {
                self.out.op("BSWAP", unsigned, &[a])
            }
            (7, _) => self.out.op("ABS", width.signed(), &[a]),
            _ => {
                let name = self.pick(&["ADD", "ADD", "SUB", "MUL", "AND", "OR", "XOR"]);
                self.out.op(name, ty, &[a, b])
            }
        }
    }

    /// An integer from values of another type.
    fn reinterpretation(&mut self, ty: Type, is_uniform: bool, depth: u32) -> Register {
        let from = self.any_type();
        match self.rng.u32(..6) {
            0 => self.conversion("SAT_CVT", ty, is_uniform, depth),
            1 | 2 => {
                let count = (ty.width().bytes() / from.width().bytes()).max(1);
                let part = |_| {
                    let value = self.expression(from, is_uniform, (depth - 1) / count);
                    self.observe(value, from).0
                };
                let parts: Vec<_> = (0..count).map(part).collect();
                let results = self.out.bitcast(ty, from, &parts);
                self.pick(&results)
            }
            3 if ty.width() == Width::Word && self.has(Feature::Float) => {
                let value = self.expression(Type::F32, is_uniform, depth - 1);
                let value = self.observe(value, Type::F32).0;
                self.out.convert("F32TO16", Type::U16, Type::F32, value)
            }
            3 if ty.width() == Width::Dword && from.is_integer() => {
                let value = self.expression(from, is_uniform, depth - 1);
                let count = self.out.register(Width::Dword);
                self.out.assign(count, "CBIT", from, &[value]);
                count
            }
            _ => self.conversion("CVT", ty, is_uniform, depth),
        }
    }

    pub fn idiom(&mut self, unsigned: Type, is_uniform: bool, depth: u32) -> Register {
        let (ty, bits) = (self.either_sign(unsigned), u64::from(unsigned.width().bits()));
        let [a, b] = self.operands(unsigned, is_uniform, depth);
        let (shift, length) = (self.rng.u64(1..bits), self.rng.u64(1..bits));
        let field = (1 << length) - 1;
        let out = &mut self.out;
        match self.rng.u32(..12) {
            // A rotation, or a funnel shift.
            0 => {
                let low = if self.rng.bool() { a } else { b };
                let halves =
                    [out.with("SHL", ty, a, shift), out.with("SHR", ty, low, bits - shift)];
                out.op(["OR", "XOR", "ADD"][self.rng.usize(..3)], ty, &halves)
            }
            1 => {
                let zero = out.integer(ty, 0);
                let negated = out.op("SUB", ty, &[zero, b]);
                let [up, down] = [b, negated].map(|count| out.with("AND", ty, count, bits - 1));
                let halves = [out.op("SHL", ty, &[a, up]), out.op("SHR", ty, &[a, down])];
                out.op("OR", ty, &halves)
            }
            // Bit fields, taken out and put in.
            2 => {
                let shifted = out.with(["SHR", "ASR", "SHL"][self.rng.usize(..3)], ty, a, shift);
                out.with("AND", ty, shifted, field)
            }
            3 => {
                let raised = out.with("SHL", ty, a, shift);
                out.with(["SHR", "ASR"][self.rng.usize(..2)], ty, raised, length)
            }
            4 => {
                let (raised, mask) = (out.with("SHL", ty, a, shift), field << shift);
                let parts = [out.with("AND", ty, raised, mask), out.with("AND", ty, b, !mask)];
                out.op("OR", ty, &parts)
            }
            5 => {
                let divisors =
                    [1 << shift, 3, 7, 10, self.rng.u64(1..128), !self.rng.u64(1..100), field];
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
