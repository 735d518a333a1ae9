//! Expressions of any type, and of reals in particular.
//!
//! A real is never a denormal float, and any NaN stands for all. An inexact product is hidden from
//! sums, into which the compiler might fuse it.

use super::{
    Feature,
    generator::{Generator, Value},
    writer::Register,
};
use genplay::ir::Type;

/// The newest temporaries are the likeliest to be used again.
const RECENT: usize = 12;

impl Generator {
    pub fn expression(&mut self, ty: Type, is_uniform: bool, depth: u32) -> Register {
        let depth = if self.has(Feature::Terse) { depth.min(1) } else { depth };
        if depth == 0 || self.one_in(8) {
            return self.leaf(ty, is_uniform);
        }
        let is_uniform = is_uniform || self.one_in(10);
        let register = match ty {
            _ if self.one_in(10) => {
                let condition = self.expression(Type::Bool, is_uniform, depth - 1);
                let [yes, no] = self.operands(ty, is_uniform, depth);
                self.out.op("SEL", ty, &[condition, yes, no])
            }
            Type::Bool => self.condition(is_uniform, depth),
            _ if ty.is_float() => self.real(ty, is_uniform, depth),
            _ if self.has(Feature::Idioms) && self.one_in(3) => self.idiom(ty, is_uniform, depth),
            _ => self.integer(ty, is_uniform, depth),
        };
        self.temporaries.push(Value { register, ty, is_uniform });
        register
    }

    /// Only the first is deep, which keeps the tree small.
    pub fn operands<const N: usize>(
        &mut self,
        ty: Type,
        is_uniform: bool,
        depth: u32,
    ) -> [Register; N] {
        let mut operands: [_; N] = std::array::from_fn(|index| match index {
            0 => self.expression(ty, is_uniform, depth - 1),
            _ if self.one_in(4) => self.constant(ty),
            _ => self.expression(ty, is_uniform, (depth - 1) / 2),
        });
        operands.rotate_left(self.rng.usize(..N));
        operands
    }

    fn leaf(&mut self, ty: Type, is_uniform: bool) -> Register {
        let recent = self.temporaries.iter().rev().take(RECENT);
        let fitting: Vec<_> = (self.variables.iter().chain(recent))
            .filter(|value| value.ty == ty && (value.is_uniform || !is_uniform))
            .map(|value| value.register)
            .collect();
        match self.rng.u32(..12) {
            0 => self.constant(ty),
            1 if !self.has(Feature::Terse) => self.fresh(ty, is_uniform),
            _ if !fitting.is_empty() => self.pick(&fitting),
            _ => self.fresh(ty, is_uniform),
        }
    }

    /// A value from the kernel's inputs.
    pub fn fresh(&mut self, ty: Type, is_uniform: bool) -> Register {
        let inputs = self.arguments.values.iter().filter(|value| value.is_uniform == is_uniform);
        let input = self.pick(&inputs.copied().collect::<Vec<_>>());
        let mut index = input.register;
        if input.ty != Type::U32 {
            index = self.out.convert("CVT", Type::U32, input.ty, index);
        }
        if input.ty == ty && self.one_in(3) {
            return input.register;
        }
        let factor = self.rng.u64(1..64);
        let index = self.out.with("MUL", Type::U32, index, factor);
        if ty == Type::Bool {
            let [a, b] = [(); 2].map(|()| self.read_table(Type::U32, index));
            return self.out.compare("LE", Type::S32, a, b);
        }
        let bits = self.read_table(if ty.is_float() { ty } else { ty.width().unsigned() }, index);
        if ty.is_float() { self.tame(bits, ty) } else { bits }
    }

    pub fn constant(&mut self, ty: Type) -> Register {
        if ty.is_float() {
            let rare = [f64::INFINITY, f64::NAN, 4294967296.0, 2147483648.0, 1e19, 1e-3, 255.5];
            let number = match self.rng.u32(..8) {
                0 if ty == Type::F64 && self.rng.bool() => self.pick(&[1e300, 3e-308, 7e-321]),
                0 => self.pick(&rare),
                1..4 => self.pick(&[0.0, 1.0, 2.0, 0.5, 3.0]),
                _ => self.rng.f64() * 100.0,
            };
            let sign = self.pick(&[1.0, 1.0, -1.0]);
            return self.out.real(ty, number * sign);
        }
        let power = 1u64 << self.rng.u32(..ty.width().bits());
        let (any, small) = (self.rng.u64(..), self.rng.u64(..20));
        let bits =
            self.pick(&[0, 1, small, small, !small, power, power - 1, !power, any, any >> 48]);
        let ty = self.either_sign(ty);
        self.out.integer(ty, bits)
    }

    /// Any bits as a real of moderate size.
    fn tame(&mut self, bits: Register, ty: Type) -> Register {
        let (exponent, one) = (ty.real_bits(f64::INFINITY), ty.real_bits(1.0));
        let step = ty.real_bits(2.0) - one;
        let cleared = self.out.with("AND", ty.width().unsigned(), bits, !exponent | (7 * step));
        self.out.with("ADD", ty.width().unsigned(), cleared, one - 2 * step)
    }

    /// A whole real of a few bits, so that products and sums of such are exact.
    pub fn small_real(&mut self, ty: Type, is_uniform: bool, bits: u64) -> Register {
        let number = self.expression(Type::U32, is_uniform, 1);
        let number = self.out.with("ASR", Type::S32, number, 32 - bits);
        self.out.convert("CVT", ty, Type::S32, number)
    }

    fn real(&mut self, ty: Type, is_uniform: bool, depth: u32) -> Register {
        let unary = [
            "ABS", "RNDD", "RNDU", "RNDZ", "RNDE", "RCP", "RSQ", "SQR", "SIN", "COS", "LOG", "EXP",
        ];
        let unary = if ty == Type::F64 { &unary[..8] } else { &unary[..] };
        match self.rng.u32(..14) {
            0..3 => {
                let name = self.pick(&["ADD", "SUB", "ADD", "SUB", "DIV"]);
                let sides: [_; 2] = self.operands(ty, is_uniform, depth);
                self.out.op(name, ty, &sides)
            }
            3 => {
                let sides: [_; 2] = self.operands(ty, is_uniform, depth);
                let name = if ty != Type::F64 && self.has(Feature::Power) && self.one_in(4) {
                    "POW"
                } else {
                    "MUL"
                };
                let product = self.out.op(name, ty, &sides);
                self.observe(product, ty).0
            }
            4 | 5 => {
                let factors = [(); 2].map(|()| self.small_real(ty, is_uniform, 5));
                let product = self.out.op("MUL", ty, &factors);
                let mut sides = [product, self.expression(ty, is_uniform, depth - 1)];
                sides.rotate_left(self.rng.usize(..2));
                let name = self.pick(&["ADD", "SUB"]);
                self.out.op(name, ty, &sides)
            }
            6 if self.one_in(3) => {
                let operands = [(); 3].map(|()| self.small_real(ty, is_uniform, 5));
                // The sign of a zero depends on how it is worked out.
                let blend = self.out.op("LRP", ty, &operands);
                let zero = self.out.real(ty, 0.0);
                self.out.op("ADD", ty, &[blend, zero])
            }
            6 => {
                let operands: [_; 3] = self.operands(ty, is_uniform, depth);
                self.out.op("MAD", ty, &operands)
            }
            7 => {
                let sides = [self.out.real(ty, -0.0), self.expression(ty, is_uniform, depth - 1)];
                self.out.op("SUB", ty, &sides)
            }
            8 | 9 => {
                let (name, value) = (self.pick(unary), self.expression(ty, is_uniform, depth - 1));
                self.out.op(name, ty, &[value])
            }
            10 if ty == Type::F32 && self.has(Feature::Narrow) => {
                let [mut bits, other] = self.operands(Type::U16, is_uniform, depth);
                if self.one_in(4) {
                    // Even a target with no half arithmetic can choose between halves.
                    let condition = self.expression(Type::Bool, is_uniform, 0);
                    bits = self.out.op("SEL", Type::F16, &[condition, bits, other]);
                }
                self.out.convert("F16TO32", ty, Type::U16, bits)
            }
            // A minimum or a maximum.
            11 => {
                let sides: [_; 2] = self.operands(ty, is_uniform, depth);
                let (sum, bound) = (self.out.op("ADD", ty, &sides), self.constant(ty));
                let name = self.pick(&["LT", "LE", "GT", "GE"]);
                let is_first = self.out.compare(name, ty, sum, bound);
                let choices = if self.one_in(4) { [bound, sum] } else { [sum, bound] };
                self.out.op("SEL", ty, &[is_first, choices[0], choices[1]])
            }
            _ => self.conversion("CVT", ty, is_uniform, depth),
        }
    }

    pub fn conversion(&mut self, name: &str, to: Type, is_uniform: bool, depth: u32) -> Register {
        let others: Vec<_> = self.types.iter().copied().filter(|&from| from != to).collect();
        let from = if others.is_empty() { to } else { self.pick(&others) };
        let value = self.expression(from, is_uniform, depth - 1);
        let from = self.either_sign(from);
        self.out.convert(name, to, from, value)
    }
}
