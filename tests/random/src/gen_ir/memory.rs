//! Loads and stores. An item writes only its own slots, but between two barriers.

use super::{
    Feature,
    arguments::{Area, SLOT_BYTES, STRUCTURE_BYTES, TABLE_BYTES, THREAD_BYTES},
    generator::Generator,
    writer::{Register, list},
};
use genplay::{
    frontend::gen_ir::type_name,
    hardware::abi::surface,
    ir::{Type, Width},
};

/// An address, as an instruction names it.
pub struct Place {
    pub space: &'static str,
    pub address: Register,
    pub surface: String,
}

impl Generator {
    pub fn pointer_type(&self) -> Type {
        if self.has(Feature::WidePointers) { Type::U64 } else { Type::U32 }
    }

    /// The pointer that lies a dword's worth of bytes further on.
    pub fn advanced(&mut self, pointer: Register, mut offset: Register) -> Register {
        let ty = self.pointer_type();
        if ty == Type::U64 {
            offset = self.out.convert("CVT", ty, Type::U32, offset);
        }
        self.out.op("ADD", ty.width().signed(), &[pointer, offset])
    }

    pub fn place(&mut self, area: Area, offset: Register) -> Place {
        let pointer = self.advanced(area.base, offset);
        self.place_at(area, pointer)
    }

    pub fn place_at(&mut self, Area { space, bti, base }: Area, mut address: Register) -> Place {
        if self.has(Feature::WidePointers) {
            return Place { space, address, surface: format!("bti:{}", surface::ABSOLUTE) };
        }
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
        let mut chosen = self.out.op("SEL", Type::U32, &[condition, first, second]);
        if self.one_in(8) {
            // The same number, by a way that hides which it can be.
            let item = self.arguments.item;
            let sum = self.out.op("ADDSAT", Type::U32, &[chosen, item]);
            chosen = self.out.op("SUB", Type::U32, &[sum, item]);
        }
        let surface = format!("bti: {chosen}");
        Place { space: "mixed", address: self.out.op("SEL", Type::U32, &choice), surface }
    }

    fn plain_head(&mut self, place: &Place, ty: Type, is_aligned: bool) -> String {
        head(place, ty, is_aligned) + if self.one_in(30) { ".volatile" } else { "" }
    }

    pub fn load(
        &mut self,
        place: &Place,
        ty: Type,
        is_aligned: bool,
        count: usize,
    ) -> Vec<Register> {
        let (results, head) =
            (self.out.registers(ty.width(), count), self.plain_head(place, ty, is_aligned));
        let Place { address, surface, .. } = place;
        self.out.line(format_args!("LOAD{head} {{{}}} {address} {surface}", list(&results)));
        results
    }

    pub fn store(&mut self, place: &Place, ty: Type, is_aligned: bool, values: &[Register]) {
        let (Place { address, surface, .. }, head) =
            (place, self.plain_head(place, ty, is_aligned));
        self.out.line(format_args!("STORE{head} {address} {{{}}} {surface}", list(values)));
    }

    /// A multiple of `align` that is at most `room`, from the low bits of `index` or a constant.
    pub fn offset(&mut self, index: Option<Register>, room: u32, align: u32) -> Register {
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

    pub fn index(&mut self) -> Option<Register> {
        let is_uniform = self.one_in(4);
        (self.has(Feature::Indexing) && self.rng.bool())
            .then(|| self.expression(Type::U32, is_uniform, 1))
    }

    pub fn any_table(&mut self) -> Area {
        self.arguments.tables[self.rng.usize(..self.arguments.tables.len())]
    }

    pub fn read_table(&mut self, ty: Type, index: Register) -> Register {
        let area = self.any_table();
        let is_aligned = !self.has(Feature::Unaligned) || self.rng.bool();
        let offset = self.offset(Some(index), TABLE_BYTES - 8, if is_aligned { 4 } else { 1 });
        let place = self.place(area, offset);
        self.load(&place, ty, is_aligned, 1)[0]
    }

    /// A pointer into the slot of the item with these numbers in its group and in the launch.
    pub fn in_slot(
        &mut self,
        area: Area,
        [local_id, item]: [Register; 2],
        offset: Register,
    ) -> Register {
        if area.space == "private" {
            return self.advanced(area.base, offset);
        }
        let owner = if area.space == "local" { local_id } else { item };
        // Sometimes in two parts, which regrouping can join.
        let part = if self.one_in(8) { self.rng.u32(1..SLOT_BYTES) } else { 0 };
        let factors = [SLOT_BYTES - part, part].into_iter().filter(|&factor| factor > 0);
        let offset = factors.fold(offset, |sum, factor| {
            let product = self.out.with("MUL", Type::S32, owner, factor.into());
            self.out.op("ADD", Type::S32, &[product, sum])
        });
        self.advanced(area.base, offset)
    }

    pub fn in_own_slot(&mut self, area: Area, offset: Register) -> Register {
        self.in_slot(area, [self.arguments.local_id, self.arguments.item], offset)
    }

    pub fn own_areas(&self) -> Vec<Area> {
        self.arguments.slots.iter().copied().chain(self.arguments.stack).collect()
    }

    pub fn own_place(&mut self, areas: [Area; 2], offset: Register) -> Place {
        let place = |it: &mut Self, area| {
            let pointer = it.in_own_slot(area, offset);
            it.place_at(area, pointer)
        };
        let first = place(self, areas[0]);
        if !self.has(Feature::Surfaces) || areas[0].bti == areas[1].bti {
            return first;
        }
        let second = place(self, areas[1]);
        self.either(areas, [first, second])
    }

    /// Usually the same one twice.
    pub fn two_of(&mut self, areas: &[Area]) -> [Area; 2] {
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
        let run = self.pick(&[1, 1, 1, 2, 3, 4]).min(room / size / count);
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
        let mut steps: Vec<_> = (0..run).map(|step| step * count * size).collect();
        if self.one_in(3) {
            // Out of order, with gaps and repeats.
            steps.fill_with(|| self.rng.u32(..=(run - 1) * count) * size);
        }
        for step in steps {
            let offset = self.out.with("ADD", Type::U32, start, step.into());
            let place =
                if is_table { self.place(areas[0], offset) } else { self.own_place(areas, offset) };
            let is_aligned = is_aligned && step % 4 == 0;
            if is_store {
                let depth = u32::from(count <= 2);
                let mut values: Vec<_> =
                    (0..count).map(|_| self.expression(ty, false, depth)).collect();
                let is_offset = place.space == "global" && !self.has(Feature::WidePointers);
                if is_offset && ty == Type::U32 && self.one_in(8) {
                    values[0] = place.address;
                }
                self.store(&place, ty, is_aligned, &values);
            } else {
                let values = self.load(&place, ty, is_aligned, count as usize);
                match Width::of_bits(8 * count * size).filter(|_| count > 1 && self.rng.bool()) {
                    Some(whole) => {
                        let joined = self.out.bitcast(whole.unsigned(), ty, &values)[0];
                        self.absorb(joined, whole.unsigned());
                    }
                    None => self.absorb_some(&values, ty),
                }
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

    pub fn block_element(&mut self) -> Type {
        Some(self.integer_type()).filter(|&ty| ty != Type::U64).unwrap_or(Type::U32)
    }

    pub fn block_access(&mut self) {
        let ty = self.block_element();
        // Eight lanes must fill an oword.
        let (width, count) =
            (ty.width(), self.pick(&[1, 2, 4, 8]).max(2 / ty.width().bytes() as usize));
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
