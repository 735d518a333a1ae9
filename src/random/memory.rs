//! Loads, stores and atomics. An item writes only its own slots, but between two barriers.

use super::{
    Feature,
    arguments::{Area, COUNTERS, SLOT_BYTES, STRUCTURE_BYTES, TABLE_BYTES, THREAD_BYTES},
    generator::Generator,
    writer::{Register, list},
};
use crate::{
    frontend::gen_ir::type_name,
    ir::{Type, Width, surface},
};

/// Their order makes no difference.
const COMMUTING: [&str; 11] =
    ["ADD", "SUB", "INC", "DEC", "AND", "OR", "XOR", "IMIN", "IMAX", "UMIN", "UMAX"];

/// An address, as an instruction names it.
pub struct Place {
    pub space: &'static str,
    pub address: Register,
    pub surface: String,
}

impl Generator {
    pub fn place(&mut self, area: Area, offset: Register) -> Place {
        let Area { space, bti, base } = area;
        if self.has(Feature::WidePointers) {
            let offset = self.out.convert("CVT", Type::U64, Type::U32, offset);
            let address = self.out.op("ADD", Type::S64, &[base, offset]);
            return Place { space, address, surface: format!("bti:{}", surface::ABSOLUTE) };
        }
        let mut address = self.out.op("ADD", Type::S32, &[base, offset]);
        if space == "global" {
            address = self.out.op("SUB", Type::U32, &[address, base]);
        }
        Place { space, address, surface: format!("bti:{bti}") }
    }

    /// One of two places, by lane.
    fn either(&mut self, areas: [Area; 2], places: [Place; 2]) -> Place {
        let is_uniform = self.one_in(4);
        let condition = self.expression(Type::Bool, is_uniform, 1);
        let choice = [condition, places[0].address, places[1].address];
        if self.has(Feature::WidePointers) {
            let [first, _] = places;
            return Place {
                space: "generic",
                address: self.out.op("SEL", Type::U64, &choice),
                ..first
            };
        }
        let [first, second] = areas.map(|area| self.out.integer(Type::U32, area.bti.into()));
        let surface =
            format!("bti: {}", self.out.op("SEL", Type::U32, &[condition, first, second]));
        Place { space: "mixed", address: self.out.op("SEL", Type::U32, &choice), surface }
    }

    pub fn load(
        &mut self,
        place: &Place,
        ty: Type,
        is_aligned: bool,
        count: usize,
    ) -> Vec<Register> {
        let (results, head) = (self.out.registers(ty.width(), count), head(place, ty, is_aligned));
        let Place { address, surface, .. } = place;
        self.out.line(format_args!("LOAD{head} {{{}}} {address} {surface}", list(&results)));
        results
    }

    pub fn store(&mut self, place: &Place, ty: Type, is_aligned: bool, values: &[Register]) {
        let (Place { address, surface, .. }, head) = (place, head(place, ty, is_aligned));
        self.out.line(format_args!("STORE{head} {address} {{{}}} {surface}", list(values)));
    }

    /// A multiple of `align` that is at most `room`, from the low bits of `index` or a constant.
    fn offset(&mut self, index: Option<Register>, room: u32, align: u32) -> Register {
        let mask = ((1 << (room + 1).ilog2()) - 1) & !(align - 1);
        let Some(index) = index else {
            return self.out.integer(Type::U32, (self.rng.u32(..=room) & !(align - 1)).into());
        };
        let varying = self.out.with("AND", Type::U32, index, mask.into());
        self.out.with(
            "ADD",
            Type::U32,
            varying,
            (self.rng.u32(..=room - mask) & !(align - 1)).into(),
        )
    }

    fn index(&mut self) -> Option<Register> {
        let is_uniform = self.one_in(4);
        (self.has(Feature::Indexing) && self.rng.bool())
            .then(|| self.expression(Type::U32, is_uniform, 1))
    }

    pub fn read_table(&mut self, ty: Type, index: Register) -> Register {
        let area = self.arguments.tables[self.rng.usize(..self.arguments.tables.len())];
        let is_aligned = !self.has(Feature::Unaligned) || self.rng.bool();
        let offset = self.offset(Some(index), TABLE_BYTES - 8, if is_aligned { 4 } else { 1 });
        let place = self.place(area, offset);
        self.load(&place, ty, is_aligned, 1)[0]
    }

    /// A place in the slot of the item with these numbers in its group and in the launch.
    fn in_slot(&mut self, area: Area, [local_id, item]: [Register; 2], offset: Register) -> Place {
        if area.space == "private" {
            return self.place(area, offset);
        }
        let owner = if area.space == "local" { local_id } else { item };
        let start = self.out.with("MUL", Type::S32, owner, SLOT_BYTES.into());
        let offset = self.out.op("ADD", Type::S32, &[start, offset]);
        self.place(area, offset)
    }

    fn own_areas(&self) -> Vec<Area> {
        self.arguments.slots.iter().copied().chain(self.arguments.stack).collect()
    }

    fn own_place(&mut self, areas: [Area; 2], offset: Register) -> Place {
        let own = [self.arguments.local_id, self.arguments.item];
        let first = self.in_slot(areas[0], own, offset);
        if !self.has(Feature::Surfaces) || areas[0].bti == areas[1].bti {
            return first;
        }
        let second = self.in_slot(areas[1], own, offset);
        self.either(areas, [first, second])
    }

    /// Usually the same one twice.
    fn two_of(&mut self, areas: &[Area]) -> [Area; 2] {
        let first = self.pick(areas);
        [first, if self.one_in(3) { self.pick(areas) } else { first }]
    }

    /// Local memory and the stack start undefined.
    pub fn clear_memory(&mut self) {
        for area in self.own_areas().into_iter().filter(|area| area.space != "global") {
            let values = [self.arguments.item, self.constant(Type::U32), self.arguments.local_id];
            for start in (0..SLOT_BYTES).step_by(16) {
                let offset = self.out.integer(Type::U32, start.into());
                let place = self.own_place([area; 2], offset);
                let values = [(); 4].map(|()| self.pick(&values));
                self.store(&place, Type::U32, true, &values);
            }
        }
    }

    /// A run of neighbouring accesses.
    pub fn access(&mut self) {
        let (own, ty) = (self.own_areas(), self.integer_type());
        let is_table = own.is_empty() || self.one_in(5);
        let (room, size) = (if is_table { TABLE_BYTES } else { SLOT_BYTES }, ty.width().bytes());
        let count = self.pick(&[1, 1, 1, 1, 2, 3, 4, 8, 16]).min(room / size);
        let run = self.pick(&[1, 1, 2, 4]).min(room / size / count);
        let is_aligned = match self.has(Feature::Unaligned) {
            true => self.rng.bool(),
            false => size >= 4 || self.rng.bool(),
        };
        let align = if is_aligned {
            4
        } else if self.has(Feature::Unaligned) {
            1
        } else {
            size
        };
        let index = self.index();
        let start = self.offset(index, room - run * count * size, align);
        let areas = self.two_of(&if is_table { self.arguments.tables.clone() } else { own });
        let mut is_store = !is_table && self.rng.bool();
        for step in (0..run).map(|step| step * count * size) {
            let offset = self.out.with("ADD", Type::U32, start, step.into());
            let place =
                if is_table { self.place(areas[0], offset) } else { self.own_place(areas, offset) };
            let is_aligned = is_aligned && step % 4 == 0;
            if is_store {
                let depth = u32::from(count <= 2);
                let values: Vec<_> =
                    (0..count).map(|_| self.expression(ty, false, depth)).collect();
                self.store(&place, ty, is_aligned, &values);
            } else {
                let values = self.load(&place, ty, is_aligned, count as usize);
                self.absorb_some(&values, ty);
            }
            is_store ^= !is_table && self.one_in(6);
        }
    }

    /// The others stay unused.
    pub fn absorb_some(&mut self, values: &[Register], ty: Type) {
        for &value in values {
            if self.rng.usize(..values.len()) < 3 {
                self.absorb(value, ty);
            }
        }
    }

    /// All lanes of a thread write the same value to the same place.
    pub fn uniform_store(&mut self) {
        let index = self.rng.usize(..self.arguments.values.len());
        let value = self.arguments.values[index];
        if value.is_uniform {
            let start = self.out.with("MUL", Type::S32, self.arguments.thread, THREAD_BYTES.into());
            let offset = u64::from(THREAD_BYTES / 2) + 8 * index as u64;
            let offset = self.out.with("ADD", Type::S32, start, offset);
            let place = self.place(self.arguments.threads, offset);
            let is_aligned = self.rng.bool();
            self.store(&place, value.ty, is_aligned, &[value.register]);
        }
    }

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
        let is_long = self.has(Feature::WidePointers) && self.has(Feature::Long);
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
        let place = self.own_place(areas, offset);
        let name =
            if self.one_in(3) { self.pick(&["XCHG", "CMPXCHG"]) } else { self.pick(&COMMUTING) };
        let old = self.atomic_at(&place, name, ty);
        self.absorb(old, ty);
    }

    /// Between two barriers, items read or atomically change each other's slots.
    pub fn exchange(&mut self) {
        let barrier = "SYNC.workgroup.local_read.local_write.global_read.global_write";
        if self.arguments.slots.is_empty() || self.one_in(8) {
            let other =
                self.pick(&["SYNC.workgroup", "SYNC.global_read.global_write", "SYNC.local_write"]);
            return self.out.line(format_args!("{other}"));
        }
        self.out.line(format_args!("{barrier}"));
        let (area, is_uniform) = (self.pick(&self.arguments.slots.clone()), self.one_in(4));
        let any = self.expression(Type::U32, is_uniform, 1);
        let other = self.out.with("REM", Type::U32, any, self.arguments.items().into());
        let first = self.out.op("SUB", Type::S32, &[self.arguments.item, self.arguments.local_id]);
        let ids = [other, self.out.op("ADD", Type::S32, &[first, other])];
        let offset = self.offset(None, SLOT_BYTES - 8, 4);
        let place = self.in_slot(area, ids, offset);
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

    pub fn read_structure(&mut self) {
        let Some(structure) = self.arguments.structure else { return };
        let (ty, index) = (self.integer_type(), self.index());
        let size = ty.width().bytes();
        let offset = self.offset(index, STRUCTURE_BYTES - 16, size);
        let (value, more) = (self.out.register(ty.width()), self.pick(&[0, size]));
        let name = type_name(ty);
        self.out
            .line(format_args!("INDIRECT_MOV.{name} {value} {structure} {offset} offset: {more}"));
        self.absorb(value, ty);
    }

    pub fn block_access(&mut self) {
        let width =
            if self.has(Feature::Narrow) && self.rng.bool() { Width::Word } else { Width::Dword };
        let (ty, count) = (width.unsigned(), self.pick(&[1, 2, 4, 8]));
        let offset = self.out.with("MUL", Type::S32, self.arguments.thread, THREAD_BYTES.into());
        let place = self.place(self.arguments.threads, offset);
        let (Place { address, surface, .. }, head) = (&place, head(&place, ty, true));
        if self.rng.bool() {
            let values = self.out.registers(width, count);
            self.out
                .line(format_args!("BLOCKLOAD{head} {{{}}} {address} {surface}", list(&values)));
            self.absorb_some(&values, ty);
        } else {
            let values: Vec<_> = (0..count).map(|_| self.expression(ty, false, 0)).collect();
            self.out
                .line(format_args!("BLOCKSTORE{head} {address} {{{}}} {surface}", list(&values)));
        }
    }
}

fn head(place: &Place, ty: Type, is_aligned: bool) -> String {
    format!(".{}.{}.{}aligned", type_name(ty), place.space, if is_aligned { "" } else { "un" })
}
