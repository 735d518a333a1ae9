//! Pointers that pass through branches and loops.

use super::{
    Feature,
    arguments::{Area, SLOT_BYTES},
    generator::Generator,
    memory::Place,
    writer::Register,
};
use genplay::ir::{Comparison, Type, Width};

/// How far a pointer variable may stray from its start.
const REACH: u64 = SLOT_BYTES as u64 / 2;

/// A variable that points into either of two tables, or of an item's own slots.
#[derive(Clone, Copy)]
pub struct Pointer {
    areas: [Area; 2],
    is_writable: bool,
    now: Register,
    start: Register,
    /// For 32-bit code: the surface, and what to take from the pointer for an offset into it.
    bti: Register,
    base: Register,
}

/// A pointer that a loop moves along a table.
#[derive(Clone, Copy)]
pub struct Walker(Area, Register);

impl Generator {
    pub fn add_pointer(&mut self) {
        let own = self.own_areas();
        let is_writable = !own.is_empty() && !self.one_in(4);
        let choices = if is_writable { own } else { self.arguments.tables.clone() };
        let areas = [(); 2].map(|()| self.pick(&choices));
        let width = self.pointer_type().width();
        let [now, start, bti, base] =
            [width, width, Width::Dword, Width::Dword].map(|width| self.out.register(width));
        let pointer = Pointer { areas, is_writable, now, start, bti, base };
        self.aim(pointer);
        self.pointers.push(pointer);
    }

    fn aim(&mut self, pointer: Pointer) {
        let (area, ty) = (self.pick(&pointer.areas), self.pointer_type());
        let zero = self.out.integer(Type::U32, 0);
        let start = if pointer.is_writable { self.in_own_slot(area, zero) } else { area.base };
        self.out.assign(pointer.start, "MOV", ty, &[start]);
        self.out.assign(pointer.now, "MOV", ty, &[start]);
        if !self.has(Feature::WidePointers) {
            let bti = self.out.integer(Type::U32, area.bti.into());
            self.out.assign(pointer.bti, "MOV", ty, &[bti]);
            let base = if area.space == "global" { area.base } else { zero };
            self.out.assign(pointer.base, "MOV", ty, &[base]);
        }
    }

    pub fn use_pointer(&mut self) {
        let pointer = self.pointers[self.rng.usize(..self.pointers.len())];
        let (Pointer { now, start, .. }, ty) = (pointer, self.pointer_type());
        match self.rng.u32(..6) {
            0 => self.aim(pointer),
            1 => {
                let next = self.out.with("ADD", ty, now, 4 * self.rng.u64(1..4));
                let end = self.out.with("ADD", ty, start, REACH);
                let is_inside = self.relation(Comparison::Lt, ty, next, end);
                self.out.assign(now, "SEL", ty, &[is_inside, next, start]);
            }
            2 => {
                let (distance, any) =
                    (self.out.op("SUB", ty, &[now, start]), self.expression(Type::U32, false, 1));
                let further = self.advanced(distance, any);
                let offset = self.out.with("AND", ty, further, REACH - 4);
                self.out.assign(now, "ADD", ty, &[start, offset]);
            }
            _ => {}
        }
        let (place, element) = (self.place_of(pointer), self.integer_type());
        if pointer.is_writable && self.rng.bool() {
            let value = self.expression(element, false, 1);
            self.store(&place, element, true, &[value]);
        } else {
            let value = self.load(&place, element, true, 1)[0];
            self.absorb(value, element);
        }
    }

    fn place_of(
        &mut self,
        Pointer { areas: [first, second], now, bti, base, .. }: Pointer,
    ) -> Place {
        let pointer = self.out.with("ADD", self.pointer_type(), now, 4 * self.rng.u64(..4));
        if self.has(Feature::WidePointers) {
            let space = if first.space == second.space { first.space } else { "generic" };
            return self.place_at(Area { space, ..first }, pointer);
        }
        if first.bti == second.bti {
            return self.place_at(first, pointer);
        }
        let address = self.out.op("SUB", Type::U32, &[pointer, base]);
        Place { space: "mixed", address, surface: format!("bti: {bti}") }
    }

    pub fn start_walk(&mut self) -> Walker {
        let (area, index) = (self.any_table(), self.index());
        let offset = self.offset(index, 64, 4);
        Walker(area, self.advanced(area.base, offset))
    }

    /// The table has room for 16 steps.
    pub fn walk(&mut self, Walker(area, pointer): Walker) {
        let (ty, element) = (self.pointer_type(), self.integer_type());
        let stride = self.rng.u64(1..=2) * u64::from(element.width().bytes().min(4));
        let place = self.place_at(area, pointer);
        let value = self.load(&place, element, stride.is_multiple_of(4), 1)[0];
        self.absorb(value, element);
        let stride = self.out.integer(ty, stride);
        self.out.assign(pointer, "ADD", ty, &[pointer, stride]);
    }
}
