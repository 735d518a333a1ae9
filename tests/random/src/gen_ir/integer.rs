//! Integer expressions.

use super::{Feature, generator::Generator, writer::Register};
use genplay::ir::{Type, Width};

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
                let mut count = match self.rng.bool() {
                    true => self.out.with("AND", ty, b, u64::from(width.bits()) - 1),
                    false => self.out.integer(ty, self.rng.u64(0..width.bits().into())),
                };
                if self.one_in(8) {
                    let other = self.integer_type();
                    count = self.out.convert("CVT", other, unsigned, count);
                }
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
            (5, _) if self.one_in(5) => {
                let c = self.expression(unsigned, is_uniform, 0);
                self.out.op("I64MADSAT", ty, &[a, b, c])
            }
            (5, Width::Qword) => {
                let name = self.pick(&["I64_MUL_HI", "I64HADD", "I64RHADD", "UPSAMPLE_LONG"]);
                self.out.op(name, ty, &[a, b])
            }
            (5, _) => {
                let upsample = if width == Width::Word { "UPSAMPLE_SHORT" } else { "UPSAMPLE_INT" };
                let names = ["MUL_HI", "HADD", "RHADD", upsample];
                let name = self.pick(&names[..3 + usize::from(width > Width::Byte)]);
                self.out.op(name, ty, &[a, b])
            }
            (6, Width::Dword) => {
                let name = self.pick(&["LZD", "FBH", "FBL", "CBIT", "BFREV", "BSF", "BSB"]);
                self.out.op(name, unsigned, &[a])
            }
            (7, _) if width > Width::Byte && self.rng.bool() => {
                self.out.op("BSWAP", unsigned, &[a])
            }
            (7, _) => self.out.op("ABS", if self.rng.bool() { ty } else { width.signed() }, &[a]),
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
}
