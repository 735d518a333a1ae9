//! Expressions with no side effect, each of exactly the type that is asked for.

use super::{
    WINDOW,
    function::Generator,
    place::swizzle,
    types::{Number, UINT, WIDTHS},
};
use crate::pick;

/// `host.c` has these in the same order.
pub const BINARY_BUILTINS: [&str; 8] =
    ["min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate"];
pub const UNARY_BUILTINS: [&str; 2] = ["popcount", "clz"];

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Generator {
    pub fn uint(&mut self, depth: u32) -> String {
        self.value(UINT, depth)
    }

    pub fn constant(&mut self, ty: Number) -> String {
        let bits = match self.rng.u32(..6) {
            0 => pick(&mut self.rng, &[0, u64::MAX, 1 << (ty.bits - 1), (1 << (ty.bits - 1)) - 1]),
            1 => 1 << self.rng.u32(..ty.bits),
            2 | 3 => self.rng.u64(..40),
            _ => self.rng.u64(..),
        };
        literal(ty, bits)
    }

    /// Gives a value of any type the type `to`.
    pub fn coerce(&mut self, value: &str, from: Number, to: Number) -> String {
        let value = match (from.lanes, to.lanes) {
            (from, to) if from == to => value.to_owned(),
            (1, _) => format!("({})({value})", from.with_lanes(to.lanes)),
            _ => {
                let lanes: Vec<_> = (0..to.lanes).map(|_| self.rng.usize(..from.lanes)).collect();
                swizzle(value, &lanes)
            }
        };
        if from.with_lanes(to.lanes) == to { value } else { to.convert(&value) }
    }

    fn leaf(&mut self, ty: Number, depth: u32) -> String {
        let (value, from) = match self.rng.u32(..12) {
            0 | 1 => return self.constant(ty),
            2 => (self.table_entry(depth), UINT),
            3 if !self.counters.is_empty() => {
                (pick(&mut self.rng, &self.counters), Number { is_signed: true, ..UINT })
            }
            4 => ("u1".into(), Number { bits: 64, ..UINT }),
            _ if self.is_uniform => {
                (pick(&mut self.rng, &["u0", "(uint)get_group_id(0)"]).into(), UINT)
            }
            5 => (
                pick(&mut self.rng, &["(uint)get_global_id(0)", "(uint)get_local_id(0)"]).into(),
                UINT,
            ),
            _ => self.place(depth),
        };
        self.coerce(&value, from, ty)
    }

    pub fn value(&mut self, ty: Number, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(ty, 0) };
        let operand = |this: &mut Self| this.value(ty, below);
        let computed = match self.rng.u32(..24) {
            0..4 => return self.leaf(ty, below),
            4..9 => {
                let (a, b) = (operand(self), operand(self));
                wrapping(ty, &a, pick(&mut self.rng, &["+", "+", "-", "*"]), &b)
            }
            9..12 => format!(
                "{} {} {}",
                operand(self),
                pick(&mut self.rng, &["&", "|", "^", "^"]),
                operand(self)
            ),
            12 | 13 => {
                let count = match self.rng.bool() {
                    true => literal(ty, self.rng.u64(..u64::from(ty.bits))),
                    false => operand(self),
                };
                format!("{} {} {count}", operand(self), pick(&mut self.rng, &["<<", ">>"]))
            }
            14 => self.division(ty, below),
            15 => format!("{} ? {} : {}", self.condition(below), operand(self), operand(self)),
            16 => {
                let (other, op) =
                    (Number::random(&mut self.rng, ty.lanes), pick(&mut self.rng, &COMPARISONS));
                return ty.convert(&format!(
                    "{} {op} {}",
                    self.value(other, below),
                    self.value(other, 0)
                ));
            }
            17 => {
                let from = Number::any(&mut self.rng);
                let value = self.value(from, below);
                return self.coerce(&value, from, ty);
            }
            18 => format!(
                "{}({}, {})",
                pick(&mut self.rng, &BINARY_BUILTINS),
                operand(self),
                operand(self)
            ),
            19 => format!(
                "{}({})",
                pick(&mut self.rng, &[UNARY_BUILTINS[0], UNARY_BUILTINS[1], "~"]),
                operand(self)
            ),
            20 if ty.lanes > 1 => {
                format!("select({}, {}, {})", operand(self), operand(self), operand(self))
            }
            21 => self.reinterpretation(ty, below),
            22 => return self.through_floats(ty),
            _ => self.gathered(ty),
        };
        format!("({ty})({computed})")
    }

    /// The divisor is positive, so it is neither 0 nor -1.
    fn division(&mut self, ty: Number, depth: u32) -> String {
        let divisor = match self.rng.bool() {
            true => literal(ty, pick(&mut self.rng, &[2, 3, 7, 10, 16, 100, 127])),
            false => {
                let mask = (1 << self.rng.u32(2..ty.bits)) - 1;
                format!(
                    "(({} & {}) | {})",
                    self.value(ty, depth),
                    literal(ty, mask),
                    literal(ty, 1)
                )
            }
        };
        format!("{} {} {divisor}", self.value(ty, depth), pick(&mut self.rng, &["/", "%"]))
    }

    /// The same bytes, split into other lanes.
    fn reinterpretation(&mut self, ty: Number, depth: u32) -> String {
        let bits = pick(&mut self.rng, &WIDTHS);
        let from = Number { bits, lanes: 8 * ty.bytes() / bits as usize, ..ty };
        match ty.lanes != 3 && (1..=16).contains(&from.lanes) {
            true => format!("as_{ty}({})", self.value(from, depth)),
            false => self.value(ty, depth),
        }
    }

    /// A vector from its lanes or from memory, or else a lane that is chosen at run time.
    fn gathered(&mut self, ty: Number) -> String {
        let element = self.element;
        if ty.lanes == 1 {
            return format!("({})[{}]", self.value(ty.with_lanes(4), 0), self.index(4, 1));
        }
        if element.lanes == 1 && ty.lanes <= WINDOW && !self.is_uniform && self.rng.bool() {
            let (pointer, _) = self.any_window(1);
            let index = self.index(WINDOW / ty.lanes, 1);
            return ty.convert(&format!("vload{}({index}, {pointer})", ty.lanes));
        }
        let lanes: Vec<_> = (0..ty.lanes).map(|_| self.value(ty.with_lanes(1), 0)).collect();
        format!("({ty})({})", lanes.join(", "))
    }

    /// Products and sums of small numbers round, but never overflow or become denormal.
    fn through_floats(&mut self, ty: Number) -> String {
        let (float, int) = (ty.vector_of("float"), Number { bits: 32, is_signed: true, ..ty });
        let [a, b, c] = [(); 3].map(|()| {
            let small = self.value(Number { bits: 16, ..int }, 0);
            format!(
                "(convert_{float}({small}) * {}f)",
                pick(&mut self.rng, &["0.125", "0.1", "1.0"])
            )
        });
        let value = match self.rng.u32(..3) {
            0 => format!("{a} * {b} + {c}"),
            1 => format!("{a} < {b} ? -{c} : {a} - {b}"),
            _ => format!("({a} + {b}) * {c} * 0.25f"),
        };
        ty.convert(&format!("{}_{int}({value})", pick(&mut self.rng, &["as", "convert"])))
    }

    /// A quarter of conditions are the same for all items of a group.
    pub fn condition(&mut self, depth: u32) -> String {
        let was_uniform = self.is_uniform;
        self.is_uniform |= self.rng.u32(..4) == 0;
        let condition = match self.rng.u32(..10) {
            0 | 1 if depth > 0 => {
                let op = pick(&mut self.rng, &["&&", "||"]);
                format!("{} {op} {}", self.condition(depth - 1), self.condition(depth - 1))
            }
            2..5 => format!("{} & {}", self.uint(depth), 1 << self.rng.u32(..3)),
            5 if !self.is_uniform => {
                let (a, space) = self.any_window(0);
                format!("{a} == {}", self.window(space, 0).expect("one was just found there"))
            }
            _ => {
                let (ty, op) =
                    (Number::random(&mut self.rng, 1), pick(&mut self.rng, &COMPARISONS));
                format!("{} {op} {}", self.value(ty, depth), self.value(ty, 0))
            }
        };
        self.is_uniform = was_uniform;
        format!("({condition})")
    }
}

fn literal(ty: Number, bits: u64) -> String {
    let bits = bits & u64::MAX >> (64 - ty.bits);
    let scalar = format!("({}){bits}{}", ty.with_lanes(1), if ty.bits == 64 { "ul" } else { "u" });
    if ty.lanes == 1 { scalar } else { format!("({ty})({scalar})") }
}

/// Signed overflow is undefined, so what could overflow is computed without a sign.
fn wrapping(ty: Number, a: &str, op: &str, b: &str) -> String {
    if ty.lanes == 1 && (ty.bits == 8 || (ty.bits == 16 && ty.is_signed)) {
        return format!("{a} {op} {b}");
    }
    let bits = if ty.lanes == 1 { ty.bits.max(32) } else { ty.bits };
    let wide = Number { bits, ..ty.unsigned() };
    match wide == ty {
        true => format!("{a} {op} {b}"),
        false => ty.convert(&format!("{} {op} {}", wide.convert(a), wide.convert(b))),
    }
}
