//! The memory of a run, and one lane's accesses to it.

use smallvec::SmallVec;

use super::bits::Bits;
use crate::{
    ir::{AtomicOp, Comparison, Inst, Op, Signature, Space, Type, Width},
    run::{
        device::{self, Memory, image},
        launch::ImageShape,
    },
    support::real::Real,
};

pub type Results = SmallVec<[Bits; 4]>;

pub struct Storage {
    pub memory: Memory,
    local: Vec<u8>,
    /// A set bit stands for an undefined one, in local memory and in the stack.
    unset: [Vec<u8>; 2],
    /// Whether an access has had no byte inside its surface.
    pub has_strayed: bool,
}

struct Cursor<'a> {
    bytes: &'a mut [u8],
    unset: &'a mut [u8],
    offset: i64,
}

impl Cursor<'_> {
    fn load(&self, index: usize, size: usize) -> Bits {
        let at = self.offset.saturating_add((index * size) as i64);
        let value = device::load(self.bytes, at, size);
        Bits {
            value,
            undefined: if self.unset.is_empty() { 0 } else { device::load(self.unset, at, size) },
        }
    }

    fn store(&mut self, index: usize, size: usize, bits: Bits) {
        let at = self.offset.saturating_add((index * size) as i64);
        device::store(self.bytes, at, size, bits.value);
        device::store(self.unset, at, size, bits.undefined);
    }
}

impl Storage {
    pub fn new(memory: Memory) -> Self {
        let local = vec![0; memory.local_bytes as usize];
        let unset = [local.clone(), memory.surfaces[Memory::STACK].bytes.clone()];
        Self { memory, local, unset, has_strayed: false }
    }

    /// Forgets local memory and the stacks, and gives their size.
    pub fn start_group(&mut self) -> usize {
        self.unset.iter_mut().for_each(|unset| unset.fill(u8::MAX));
        self.unset.iter().map(Vec::len).sum()
    }

    /// The index of a surface, and the offset in it.
    pub fn find(&self, space: u64, address: u64) -> Option<(usize, i64)> {
        let index = match Space::from_tag(space)? {
            Space::Absolute => return Some(self.memory.locate(address)),
            Space::Local => return None,
            Space::Constant => Memory::CONSTANTS,
            Space::Private => Memory::STACK,
            Space::Buffer(binding) => self.memory.bound_at(binding)?,
        };
        Some((index, address as i64))
    }

    fn place(&mut self, space: u64, address: u64) -> Cursor<'_> {
        let found = self.find(space, address);
        let [unset_local, unset_stack] = &mut self.unset;
        let place = match found {
            _ if Space::from_tag(space) == Some(Space::Local) => {
                Cursor { bytes: &mut self.local, unset: unset_local, offset: address as i64 }
            }
            Some((index, offset)) => Cursor {
                bytes: &mut self.memory.surfaces[index].bytes,
                unset: if index == Memory::STACK { unset_stack } else { &mut [] },
                offset,
            },
            None => Cursor { bytes: &mut [], unset: &mut [], offset: 0 },
        };
        self.has_strayed |= !(0..place.bytes.len() as i64).contains(&place.offset);
        place
    }

    fn image(&mut self, bti: u8) -> Option<(ImageShape, &mut [u8])> {
        let index = self.memory.bound_at(bti)?;
        let surface = &mut self.memory.surfaces[index];
        Some((surface.image?, &mut surface.bytes))
    }

    /// A load, a store or an atomic, for a lane of a thread that is `simd` wide.
    pub fn access(&mut self, inst: &Inst, args: &[Bits], lane: usize, simd: usize) -> Results {
        let size = inst.ty.width().bytes() as usize;
        let mut place = self.place(args[0].value, args[1].value);
        let is_block = matches!(inst.op, Op::BlockLoad | Op::BlockStore);
        let element = |index: usize| if is_block { index * simd + lane } else { index };
        let results: Results =
            (0..inst.results.len()).map(|index| place.load(element(index), size)).collect();
        match inst.op {
            Op::Atomic(op) => place.store(0, size, atomic(op, inst.ty, results[0], &args[2..])),
            _ => (args[2..].iter().enumerate())
                .for_each(|(index, &bits)| place.store(element(index), size, bits)),
        }
        results
    }

    /// Gives nothing where the surface is not an image.
    pub fn access_image(
        &mut self,
        inst: &Inst,
        args: &[Bits],
        lane: usize,
        signature: &Signature,
    ) -> Option<Results> {
        fn dwords<const N: usize>(args: &[Bits]) -> [u32; N] {
            std::array::from_fn(|index| args.get(index).map_or(0, |arg| arg.value as u32))
        }
        let texel = |texel: image::Texel| texel.map(|it| Bits::known(it.into())).into();
        let size = inst.ty.width().bytes() as usize;
        let [x, y] = dwords(args).map(u32::cast_signed);
        let column = |byte: usize| x.saturating_add((lane * size + byte) as i32);
        let row = |index: usize| y.saturating_add(index as i32);
        Some(match inst.op {
            Op::Sample { bti, sampler } => {
                let (shape, bytes) = self.image(bti)?;
                let sampler = *signature.samplers.get(usize::from(sampler))?;
                texel(image::sample(&shape, bytes, sampler, dwords(args).map(f32::from_bits)))
            }
            Op::ReadTexel { bti } => {
                let (shape, bytes) = self.image(bti)?;
                texel(image::read(&shape, bytes, dwords(args).map(u32::cast_signed)))
            }
            Op::WriteTexel { bti } => {
                let (shape, bytes) = self.image(bti)?;
                image::write(&shape, bytes, dwords(&args[4..]).map(u32::cast_signed), dwords(args));
                Results::new()
            }
            Op::MediaLoad { bti } => {
                let (shape, bytes) = self.image(bti)?;
                let at =
                    |index, byte| image::clamped_block_offset(&shape, column(byte), row(index));
                let element = |index| {
                    (0..size).rfold(0, |bits, byte| bits << 8 | u64::from(bytes[at(index, byte)]))
                };
                (0..inst.results.len()).map(element).map(Bits::known).collect()
            }
            Op::MediaStore { bti } => {
                let (shape, bytes) = self.image(bti)?;
                for (index, element) in args[2..].iter().enumerate() {
                    for (byte, &bits) in element.value.to_le_bytes()[..size].iter().enumerate() {
                        if let Some(at) = image::block_offset(&shape, column(byte), row(index)) {
                            bytes[at] = bits;
                        }
                    }
                }
                Results::new()
            }
            _ => return None,
        })
    }

    /// Bytes past the end of an argument are undefined.
    pub fn argument(&self, index: u16, offset: u64, width: Width) -> Bits {
        let bytes = self.memory.argument(index.into());
        let inside = (bytes.len() as u64).saturating_sub(offset).min(8) as u32;
        let undefined = u64::MAX.checked_shl(8 * inside).unwrap_or(0) & width.mask();
        Bits { value: device::load(bytes, offset as i64, width.bytes() as usize), undefined }
    }
}

/// What memory holds afterwards.
fn atomic(op: AtomicOp, ty: Type, old: Bits, operands: &[Bits]) -> Bits {
    let operand = operands.first().copied().unwrap_or(Bits::known(1));
    let op = match op {
        AtomicOp::Inc | AtomicOp::Add => Op::Add,
        AtomicOp::Dec | AtomicOp::Sub => Op::Sub,
        AtomicOp::And => Op::And,
        AtomicOp::Or => Op::Or,
        AtomicOp::Xor => Op::Xor,
        AtomicOp::Min => Op::Min,
        AtomicOp::Max => Op::Max,
        AtomicOp::Exchange => return operand,
        AtomicOp::CompareExchange => {
            let (equal, bits) = (Op::Compare(Comparison::Eq), ty.width().unsigned());
            let is_expected = Bits::evaluate(equal, bits, Width::Bool, &[old, operand], Real::F32);
            return Bits::evaluate(
                Op::Select,
                ty,
                ty.width(),
                &[is_expected, operands[1], old],
                Real::F32,
            );
        }
    };
    Bits::evaluate(op, ty, ty.width(), &[old, operand], Real::F32)
}
