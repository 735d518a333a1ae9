//! A random kernel's arguments, its launch, and the numbers of its items.

use fastrand::Rng;
use genplay::{
    hardware::abi::surface,
    ir::{Type, Width},
    run::launch::{
        Argument, Channel, ChannelOrder, Content, Element, ImageFormat, ImageShape, Launch,
    },
};

use super::{
    Feature, Recipe,
    generator::{RESULT_BYTES, Value},
    writer::{Register, Writer},
};

/// Of each buffer that nothing writes.
pub const TABLE_BYTES: u32 = 256;
/// What each item owns of a buffer that is written.
pub const SLOT_BYTES: u32 = 64;
/// What each thread owns of its buffer: room for the largest block, twice.
pub const THREAD_BYTES: u32 = 1024;
pub const STRUCTURE_BYTES: u32 = 48;
pub const COUNTERS: u32 = 16;

/// The first of three registers, one for each axis.
const GROUP_ID: u32 = 3;
const GROUP_COUNT: u32 = 6;
const LOCAL_SIZE: u32 = 9;
const STACK_POINTER: Register = Register(21);
const STACK_BUFFER: Register = Register(22);
const THREAD_COUNT: Register = Register(25);
const WORK_DIMENSIONS: Register = Register(26);
const THREAD_ID: Register = Register(37);
const CONSTANT_BASE: Register = Register(38);

/// Some memory, and a pointer to its start.
#[derive(Clone, Copy)]
pub struct Area {
    pub space: &'static str,
    pub bti: u8,
    pub base: Register,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub bti: u8,
    pub shape: ImageShape,
}

pub struct Arguments {
    pub results: Area,
    /// The first is global.
    pub tables: Vec<Area>,
    /// Each has a slot for each item: of the launch if it is global, or of the group if it is local.
    pub slots: Vec<Area>,
    pub stack: Option<Area>,
    pub counters: Area,
    pub threads: Area,
    pub structure: Option<Register>,
    /// One to read, one with a texel for each item, and one with two rows for each thread.
    pub images: Option<[Image; 3]>,
    /// The scalar arguments, and the special registers.
    pub values: Vec<Value>,
    /// The size of a group as enqueued.
    pub local: [u32; 3],
    /// This group's own size along each axis, and in all.
    pub sizes: [Register; 3],
    pub items: Register,
    /// Linear, in the group and in the launch; and the thread's number in the launch.
    pub local_id: Register,
    pub item: Register,
    pub thread: Register,
}

struct Binder<'a> {
    rng: &'a mut Rng,
    out: &'a mut Writer,
    args: Vec<Argument>,
    pointer: Type,
    next_bti: u8,
}

impl Binder<'_> {
    /// Small numbers and extremes are likelier than by chance.
    fn bytes(&mut self, count: u32) -> Vec<u8> {
        let dword = |_| match self.rng.u32(..8) {
            0 => self.rng.u32(..4),
            1 => !self.rng.u32(..4),
            2 => 0x8000_0000 - self.rng.u32(..2),
            _ => self.rng.u32(..),
        };
        (0..count.div_ceil(4)).map(dword).flat_map(u32::to_le_bytes).take(count as usize).collect()
    }

    fn add(&mut self, kind: &str, name: &str, width: Width, content: Content) -> Register {
        let register = self.out.register(width);
        self.out.directive(format_args!("decl_input.{kind} {register} {name}"));
        let element = if matches!(content, Content::Value(_)) { Element::U8 } else { Element::U32 };
        self.args.push(Argument { name: name.to_owned(), element, content });
        register
    }

    fn bti(&mut self) -> u8 {
        self.next_bti += 1;
        self.next_bti - 1
    }

    fn area(&mut self, space: &'static str, name: &str, bytes: u32) -> Area {
        let (bti, content) = match space {
            "local" => (surface::LOCAL, Content::LocalBytes(bytes)),
            "constant" => (surface::CONSTANT, Content::Buffer(self.bytes(bytes))),
            _ => (self.bti(), Content::Buffer(self.bytes(bytes))),
        };
        Area { space, bti, base: self.add(space, name, self.pointer.width(), content) }
    }

    fn image(&mut self, name: &str, channel: Channel, sizes: &[u32], is_array: bool) -> Image {
        let (sizes, layers) = sizes.split_at(sizes.len() - usize::from(is_array));
        let shape = ImageShape {
            format: ImageFormat { order: ChannelOrder::Rgba, channel },
            width: sizes[0],
            height: sizes.get(1).copied(),
            depth: sizes.get(2).copied(),
            layers: layers.first().copied(),
        };
        let data =
            self.bytes(shape.extent().iter().product::<u32>() * shape.format.texel_bytes() as u32);
        self.add("image", name, Width::Dword, Content::Image(shape, data));
        Image { bti: self.bti(), shape }
    }

    fn tables(&mut self, recipe: &Recipe) -> Vec<Area> {
        let mut tables = vec![self.area("global", "table", TABLE_BYTES)];
        if recipe.has(Feature::Constants) {
            if self.rng.bool() {
                tables.push(self.area("constant", "given", TABLE_BYTES));
            }
            let (offset, data) = (8 * self.rng.u64(1..9), hex::encode(self.bytes(TABLE_BYTES)));
            self.out.directive(format_args!(".constant fixed {offset} {data}"));
            let mut base = self.out.integer(self.pointer, offset);
            if self.pointer == Type::U64 {
                base = self.out.op("ADD", Type::U64, &[CONSTANT_BASE, base]);
            }
            tables.push(Area { space: "constant", bti: surface::CONSTANT, base });
        }
        tables
    }

    fn slots(&mut self, recipe: &Recipe, items: u32, groups: u32) -> Vec<Area> {
        let mut slots = Vec::new();
        if recipe.has(Feature::Global) {
            let bytes = items * groups * SLOT_BYTES;
            slots.extend(["first", "second"].map(|name| self.area("global", name, bytes)));
        }
        if recipe.has(Feature::Local) && self.rng.bool() {
            slots.push(self.area("local", "shared", items * SLOT_BYTES));
        } else if recipe.has(Feature::Local) {
            self.out.directive(format_args!(".slm_size {}", 8 + items * SLOT_BYTES));
            let base = self.out.integer(self.pointer, 8);
            slots.push(Area { space: "local", bti: surface::LOCAL, base });
        }
        slots
    }

    fn stack(&mut self) -> Area {
        self.out.directive(format_args!(".stack_size {SLOT_BYTES}"));
        let base = match self.pointer {
            Type::U64 => self.out.op("ADD", Type::U64, &[STACK_POINTER, STACK_BUFFER]),
            _ => self.out.op("MOV", Type::U32, &[STACK_POINTER]),
        };
        Area { space: "private", bti: surface::STACK, base }
    }

    fn value(&mut self, ty: Type) -> Value {
        let content = Content::Value(self.bytes(ty.width().bytes()));
        let register = self.add("value", ty.width().name(), ty.width(), content);
        Value { register, ty, is_uniform: true }
    }

    fn structure(&mut self, is_packed: bool, values: &mut Vec<Value>) -> Register {
        let content = Content::Value(self.bytes(STRUCTURE_BYTES));
        let index = self.args.len();
        let structure =
            self.add(&format!("structure.{STRUCTURE_BYTES}"), "record", Width::Dword, content);
        for _ in 0..3 {
            let ty = values[self.rng.usize(..values.len())].ty;
            let (register, size) = (self.out.register(ty.width()), ty.width().bytes());
            let offset = self.rng.u32(..=STRUCTURE_BYTES - size);
            let offset = if is_packed { offset } else { offset / size * size };
            self.out.directive(format_args!("decl_pushed {register} @{{{index},{offset}}}"));
            values.push(Value { register, ty, is_uniform: true });
        }
        structure
    }

    fn images(&mut self, items: u32, threads: u32) -> [Image; 3] {
        super::image::declare_samplers(self.out);
        let channel = [Channel::Unorm8, Channel::U32, Channel::I16][self.rng.usize(..3)];
        let dimensions = self.rng.usize(1..=3);
        let is_array = dimensions > 1 && self.rng.u32(..3) == 0;
        let source = self.image("picture", channel, &[8, 4, 2][..dimensions], is_array);
        let canvas = self.image("canvas", Channel::U32, &[items, 2, 2][..dimensions], is_array);
        [source, canvas, self.image("rows", Channel::U8, &[32, 2 * threads], false)]
    }
}

impl Arguments {
    pub fn declare(
        recipe: &Recipe,
        results: u32,
        rng: &mut Rng,
        out: &mut Writer,
    ) -> (Self, Launch) {
        let shapes: &[[u32; 3]] = match recipe.has(Feature::Blocks) {
            true => &[[64, 1, 1], [32, 1, 1], [8, 4, 1], [4, 4, 2]],
            false => {
                &[[1, 1, 1], [5, 1, 1], [16, 1, 1], [21, 1, 1], [40, 1, 1], [6, 3, 1], [3, 4, 3]]
            }
        };
        let grids = [
            [1, 1, 1],
            [1, 1, 1],
            [1, 1, 1],
            [2, 1, 1],
            [2, 1, 1],
            [1, 2, 1],
            [1, 1, 2],
            [2, 2, 1],
        ];
        let (local, grid) = (shapes[rng.usize(..shapes.len())], grids[rng.usize(..grids.len())]);
        let [items, groups] = [local, grid].map(|sizes| sizes.iter().product::<u32>());
        let threads = items.div_ceil(8);
        let pointer = if recipe.has(Feature::WidePointers) { Type::U64 } else { Type::U32 };
        let mut binder =
            Binder { rng, out, args: Vec::new(), pointer, next_bti: surface::FIRST_ARGUMENT };

        let results = binder.area("global", "results", items * groups * results * RESULT_BYTES);
        let mut values = vec![binder.value(Type::U32)];
        for (feature, ty) in
            [(Feature::Narrow, Type::U8), (Feature::Narrow, Type::U16), (Feature::Long, Type::U64)]
        {
            values.extend(recipe.has(feature).then(|| binder.value(ty)));
        }
        let structure = recipe
            .has(Feature::Structures)
            .then(|| binder.structure(recipe.has(Feature::Unaligned), &mut values));
        let (tables, slots) = (binder.tables(recipe), binder.slots(recipe, items, groups));
        let stack = recipe.has(Feature::Private).then(|| binder.stack());
        let counters = binder.area("global", "counters", COUNTERS * 8);
        let thread_area = binder.area("global", "threads", threads * groups * THREAD_BYTES);
        let images =
            recipe.has(Feature::Images).then(|| binder.images(items * groups, threads * groups));

        let Binder { rng, out, args, .. } = binder;
        let dimensions = (0..3).rfind(|&axis| local[axis] * grid[axis] > 1).unwrap_or(0) + 1;
        let local_id = linear(out, 0, LOCAL_SIZE, dimensions);
        let group = linear(out, GROUP_ID, GROUP_COUNT, dimensions);
        let is_uneven = recipe.has(Feature::Uneven) && !recipe.has(Feature::Blocks);
        let sizes = [0, 1, 2].map(|axis| match is_uneven {
            true => Register(LOCAL_SIZE + axis),
            false => out.integer(Type::U32, local[axis as usize].into()),
        });
        let own_items = sizes[1..]
            .iter()
            .fold(sizes[0], |product, &size| out.op("MUL", Type::U32, &[product, size]));
        let [item, thread] = [(items, local_id), (threads, THREAD_ID)].map(|(count, id)| {
            let first = out.with("MUL", Type::S32, group, count.into());
            out.op("ADD", Type::S32, &[first, id])
        });
        let dword = |register, is_uniform| Value { register, ty: Type::U32, is_uniform };
        values.extend([dword(local_id, false), dword(item, false), dword(group, true)]);
        // The ids, then the sizes and offsets.
        values
            .extend([dword(Register(rng.u32(..3)), false), dword(Register(rng.u32(3..21)), true)]);
        if rng.u32(..4) == 0 {
            let [width, lane] = ["SIMD_SIZE", "SIMD_ID"].map(|name| out.op(name, Type::S32, &[]));
            values.extend([WORK_DIMENSIONS, THREAD_COUNT, width].map(|it| dword(it, true)));
            values.push(dword(lane, false));
        }
        let global = |axis: usize| {
            let missing = if is_uneven && grid[axis] > 1 { rng.u32(..local[axis]) } else { 0 };
            local[axis] * grid[axis] - missing
        };
        let launch = Launch {
            global: (0..dimensions).map(global).collect(),
            local: local[..dimensions].to_vec(),
            offset: (0..dimensions).map(|_| rng.u32(..3)).collect(),
            args,
            ..Launch::default()
        };
        let threads = thread_area;
        let arguments = Self {
            results,
            tables,
            slots,
            stack,
            counters,
            threads,
            structure,
            images,
            values,
            local,
            sizes,
            items: own_items,
            local_id,
            item,
            thread,
        };
        (arguments, launch)
    }
}

/// The number of a place in a box, x fastest, from the first registers of its ids and of the sizes.
fn linear(out: &mut Writer, ids: u32, sizes: u32, dimensions: usize) -> Register {
    let last = dimensions as u32 - 1;
    (0..last).rev().fold(Register(ids + last), |outer, axis| {
        let scaled = out.op("MUL", Type::S32, &[outer, Register(sizes + axis)]);
        out.op("ADD", Type::S32, &[scaled, Register(ids + axis)])
    })
}
