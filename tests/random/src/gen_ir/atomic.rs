//! Atomics.

use super::{
    Feature,
    arguments::{COUNTERS, SLOT_BYTES},
    generator::Generator,
    memory::Place,
    writer::{Register, list},
};
use genplay::ir::Type;

/// Their order makes no difference.
pub const COMMUTING: [&str; 11] =
    ["ADD", "SUB", "INC", "DEC", "AND", "OR", "XOR", "IMIN", "IMAX", "UMIN", "UMAX"];

impl Generator {
    pub fn atomic_at(&mut self, place: &Place, name: &str, ty: Type) -> Register {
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
        self.atomic_with(place, name, ty, &operands)
    }

    fn atomic_with(
        &mut self,
        place: &Place,
        name: &str,
        ty: Type,
        operands: &[Register],
    ) -> Register {
        let (old, Place { space, address, surface }) = (self.out.register(ty.width()), place);
        self.out.line(format_args!(
            "ATOMIC.{space}.{name} {old} {{{address}}} {} {surface}",
            list(operands)
        ));
        old
    }

    /// Adds the number of active lanes to the first counter, whose operation that is.
    pub fn tally(&mut self) {
        let [zero, one] = [0, 1].map(|bits| self.out.integer(Type::U32, bits));
        let lanes = self.out.op("SUBGROUP_REDUCE_ADD", Type::U32, &[one]);
        let place = self.place(self.arguments.counters, zero);
        self.atomic_with(&place, COMMUTING[0], Type::U32, &[lanes]);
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
}
