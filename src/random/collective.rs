//! Sub-group and work-group operations.

use super::{
    generator::{Generator, Together},
    writer::{Register, list},
};
use crate::{frontend::gen_ir::type_name, ir::Type};

impl Generator {
    /// A reduction, a scan or a vote: its name, type and operand.
    fn fold(&mut self) -> (String, Type, Register) {
        let is_uniform = self.one_in(6);
        if self.one_in(5) {
            let condition = self.expression(Type::Bool, is_uniform, 2);
            let value = self.observe(condition, Type::Bool).0;
            return (self.pick(&["ANY", "ALL"]).to_owned(), Type::S32, value);
        }
        let (fold, combine) =
            (self.pick(&["REDUCE", "INCLUSIVE", "EXCLUSIVE"]), self.pick(&["ADD", "MIN", "MAX"]));
        let ty = self.any_type();
        // Reals are whole and small, since the order of a sum is free, and none is a negative zero.
        let value = match ty.is_float() {
            true => self.small_real(ty, is_uniform, 5),
            false => self.expression(ty, is_uniform, 1),
        };
        (format!("{fold}_{combine}"), self.either_sign(ty), value)
    }

    pub fn subgroup(&mut self) {
        if self.together == Together::Group && self.one_in(3) {
            return self.shuffle();
        }
        let (name, ty, value) = self.fold();
        let family = if name.contains('_') { "SUBGROUP" } else { "SIMD" };
        let result = self.out.op(&format!("{family}_{name}"), ty, &[value]);
        self.absorb(result, ty);
    }

    fn shuffle(&mut self) {
        let [width, lane] = ["SIMD_SIZE", "SIMD_ID"].map(|name| self.out.op(name, Type::S32, &[]));
        let first = self.out.op("SUB", Type::S32, &[self.arguments.local_id, lane]);
        let items = self.out.integer(Type::S32, self.arguments.items().into());
        let left = self.out.op("SUB", Type::S32, &[items, first]);
        let is_partial = self.out.compare("LT", Type::S32, left, width);
        let active = self.out.op("SEL", Type::S32, &[is_partial, left, width]);
        let (is_broadcast, ty) = (self.one_in(3), self.any_type());
        let index = match self.rng.u32(..4) {
            0 => self.out.integer(Type::U32, 0),
            _ => {
                let any = self.expression(Type::U32, is_broadcast, 1);
                self.out.op("REM", Type::U32, &[any, active])
            }
        };
        let (value, result) = (self.expression(ty, false, 1), self.out.register(ty.width()));
        let name = type_name(ty);
        match is_broadcast {
            true => self
                .out
                .line(format_args!("SUBGROUP_BROADCAST.{name} {result} {value} Local ID: {index}")),
            false => self.out.assign(result, "SIMD_SHUFFLE", ty, &[value, index]),
        }
        self.absorb(result, ty);
    }

    pub fn workgroup(&mut self) {
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            let (name, ty, operands) = if self.one_in(5) {
                let ty = self.any_type();
                let mut operands = vec![self.expression(ty, false, 1)];
                let local = self.arguments.local;
                for &size in &local[..local.iter().rposition(|&size| size > 1).unwrap_or(0) + 1] {
                    let any = self.expression(Type::U32, true, 0);
                    operands.push(self.out.with("REM", Type::U32, any, size.into()));
                }
                let named = "XYZ"
                    .chars()
                    .zip(&operands[1..])
                    .map(|(axis, id)| format!(" Local {axis}: {id}"));
                ("BROADCAST".to_owned(), ty, list(&operands) + &named.collect::<String>())
            } else {
                let (name, ty, value) = self.fold();
                (name, ty, format!("%25 %37 {value}"))
            };
            let (result, suffix) = (self.out.register(ty.width()), type_name(ty));
            self.out.line(format_args!(
                "WORKGROUP_{name}.{suffix} {result} {operands} (TheadID Map at SLM: 0)"
            ));
            self.absorb(result, ty);
        }
    }
}
