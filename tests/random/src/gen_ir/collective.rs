//! Sub-group and work-group operations, and what items exchange between barriers.

use super::{
    Feature,
    arguments::SLOT_BYTES,
    atomic::COMMUTING,
    generator::{Generator, Together},
    writer::{Register, list},
};
use genplay::{
    frontend::gen_ir::type_name,
    ir::{Type, Width},
};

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
            return if self.one_in(5) { self.region() } else { self.shuffle() };
        }
        let (name, ty, value) = self.fold();
        let family = if name.contains('_') { "SUBGROUP" } else { "SIMD" };
        let result = self.out.op(&format!("{family}_{name}"), ty, &[value]);
        self.absorb(result, ty);
    }

    /// Reads a lane that every thread has.
    fn region(&mut self) {
        let items: u32 = self.arguments.local.iter().product();
        let last = if self.has(Feature::Uneven) { 0 } else { (items - 1) % 8 };
        let (value, lane) = (self.expression(Type::U32, false, 1), self.rng.u32(..=last));
        let result = self.out.register(Width::Dword);
        self.out.line(format_args!("REGION {result} {value} offset: {lane}"));
        self.absorb(result, Type::U32);
    }

    fn shuffle(&mut self) {
        let [width, lane] = ["SIMD_SIZE", "SIMD_ID"].map(|name| self.out.op(name, Type::S32, &[]));
        let first = self.out.op("SUB", Type::S32, &[self.arguments.local_id, lane]);
        let left = self.out.op("SUB", Type::S32, &[self.arguments.items, first]);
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
                for axis in 0..=local.iter().rposition(|&size| size > 1).unwrap_or(0) {
                    let any = self.expression(Type::U32, true, 0);
                    operands.push(self.out.op(
                        "REM",
                        Type::U32,
                        &[any, self.arguments.sizes[axis]],
                    ));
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

    /// Between two barriers, items read or atomically change each other's slots.
    pub fn exchange(&mut self) {
        let barrier = "SYNC.workgroup.local_read.local_write.global_read.global_write";
        for _ in 0..self.pick(&[0, 0, 1, 2]) {
            let other = self.pick(&[
                "SYNC.workgroup",
                "SYNC.global_read.global_write",
                "SYNC.local_write",
                "SYNC.image",
            ]);
            self.out.line(format_args!("{other}"));
        }
        if self.arguments.slots.is_empty() || self.one_in(8) {
            return;
        }
        self.out.line(format_args!("{barrier}"));
        let (area, is_uniform) = (self.pick(&self.arguments.slots.clone()), self.one_in(4));
        let any = self.expression(Type::U32, is_uniform, 1);
        let other = self.out.op("REM", Type::U32, &[any, self.arguments.items]);
        let first = self.out.op("SUB", Type::S32, &[self.arguments.item, self.arguments.local_id]);
        let ids = [other, self.out.op("ADD", Type::S32, &[first, other])];
        let offset = self.offset(None, SLOT_BYTES - 8, 4);
        let pointer = self.in_slot(area, ids, offset);
        let place = self.place_at(area, pointer);
        if self.has(Feature::Atomics) && self.one_in(3) {
            let name = self.pick(&COMMUTING);
            self.atomic_at(&place, name, Type::U32);
        } else {
            let ty = self.integer_type();
            let value = self.load(&place, ty, true, 1)[0];
            self.absorb(value, ty);
        }
        self.out.line(format_args!("{barrier}"));
    }
}
