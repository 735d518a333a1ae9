//! Atomics, and what items exchange between barriers.

use super::{
    Feature,
    arguments::{COUNTERS, SLOT_BYTES},
    generator::Generator,
    memory::Place,
    writer::{Register, list},
};
use crate::ir::Type;

/// Their order makes no difference.
const COMMUTING: [&str; 11] =
    ["ADD", "SUB", "INC", "DEC", "AND", "OR", "XOR", "IMIN", "IMAX", "UMIN", "UMAX"];

impl Generator {
    fn atomic_at(&mut self, place: &Place, name: &str, ty: Type) -> Register {
        let mut operands = Vec::new();
        if name == "CMPXCHG" {
            let expected = self.load(place, ty, true, 1)[0];
            let flip = self.expression(ty, false, 0);
            let flip = self.out.with("AND", ty, flip, 1);
            operands.push(self.out.op("XOR", ty, &[expected, flip]));
        }
        if !matches!(name, "INC" | "DEC") {
            let is_uniform = self.one_in(3);
            operands.push(self.expression(ty, is_uniform, 1));
        }
        let (old, Place { space, address, surface }) = (self.out.register(ty.width()), place);
        self.out.line(format_args!(
            "ATOMIC.{space}.{name} {old} {{{address}}} {} {surface}",
            list(&operands)
        ));
        old
    }

    pub fn atomic(&mut self) {
        let is_long = self.has(Feature::LongAtomics) && self.has(Feature::Long);
        if self.arguments.slots.is_empty() || self.rng.bool() {
            // Each counter has its own operation, and nothing looks at the old value.
            let counter = self.rng.u32(..COUNTERS) as usize;
            let ty = if is_long && counter % 2 == 1 { Type::U64 } else { Type::U32 };
            let offset = self.out.integer(Type::U32, 8 * counter as u64);
            let place = self.place(self.arguments.counters, offset);
            self.atomic_at(&place, COMMUTING[counter % COMMUTING.len()], ty);
            return;
        }
        let areas = self.two_of(&self.arguments.slots.clone());
        let is_global = areas.iter().all(|area| area.space == "global");
        let ty = if is_long && is_global && self.rng.bool() { Type::U64 } else { Type::U32 };
        let index = self.index();
        let offset = self.offset(index, SLOT_BYTES - 8, ty.width().bytes());
        // A surface that cannot be traced might be local memory, which has no qword atomics.
        let may_mix = ty == Type::U32 || self.has(Feature::WidePointers);
        let place = self.own_place(if may_mix { areas } else { [areas[0]; 2] }, offset);
        let name =
            if self.one_in(3) { self.pick(&["XCHG", "CMPXCHG"]) } else { self.pick(&COMMUTING) };
        let old = self.atomic_at(&place, name, ty);
        self.absorb(old, ty);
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
        let other = self.out.with("REM", Type::U32, any, self.arguments.items().into());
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
