//! Operands, resolved to the bytes of the register file that each lane takes.
//!
//! Regions are worked out here and not by `isa::footprint`, so that a mistake there shows.

use std::{array, ops::Range};

use super::{
    cells::{Cells, low_bits},
    file,
};
use crate::{
    hardware::isa::{self, Arf, GRF_BYTES, Region, Type},
    run::device::lanes_of,
    support::real::Real,
};

pub const MAX_LANES: usize = 32;
pub type Lanes<T> = [T; MAX_LANES];

/// The first byte of each lane's element.
#[derive(Clone, Debug)]
pub enum Layout {
    Linear { start: usize, stride: usize },
    Listed(Box<Lanes<u16>>),
}

#[derive(Clone, Debug)]
pub enum Place {
    /// A destination that keeps nothing.
    Null,
    Immediate(u64),
    Vector(Box<Lanes<u64>>),
    /// `span` holds all the elements.
    Direct {
        layout: Layout,
        span: Range<usize>,
    },
    /// Each lane's element is at `offsets` past a word of a0.
    Indirect {
        words: Box<Lanes<u8>>,
        offsets: Box<Lanes<i16>>,
    },
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
    pub size: usize,
    pub negate: bool,
    pub abs: bool,
}

/// How the operands of one instruction spread over lanes.
#[derive(Clone, Copy)]
pub struct Shape {
    pub lanes: usize,
    pub align16: bool,
    /// The destination's first byte in its register, and its stride in bytes.
    pub dst: (usize, usize),
}

impl Layout {
    fn of(lanes: usize, at: impl Fn(usize) -> usize) -> Self {
        let (start, stride) = (at(0), if lanes > 1 { at(1).saturating_sub(at(0)) } else { 0 });
        if (0..lanes).all(|lane| at(lane) == start + lane * stride) {
            return Self::Linear { start, stride };
        }
        Self::Listed(Box::new(array::from_fn(|lane| at(lane.min(lanes - 1)) as u16)))
    }

    #[inline]
    pub fn at(&self, lane: usize) -> usize {
        match self {
            Self::Linear { start, stride } => start + lane * stride,
            Self::Listed(offsets) => offsets[lane].into(),
        }
    }

    fn furthest(&self, lanes: usize) -> usize {
        match self {
            Self::Linear { .. } => self.at(lanes - 1),
            Self::Listed(offsets) => offsets.iter().fold(0, |most, &at| most.max(at.into())),
        }
    }

    /// Reads the element of each lane of `out`.
    pub fn gather(&self, bytes: &[u8], size: usize, out: &mut [u64]) {
        match size {
            1 => self.gather_sized::<1>(bytes, out),
            2 => self.gather_sized::<2>(bytes, out),
            4 => self.gather_sized::<4>(bytes, out),
            _ => self.gather_sized::<8>(bytes, out),
        }
    }

    fn gather_sized<const SIZE: usize>(&self, bytes: &[u8], out: &mut [u64]) {
        let load = |element: &[u8]| {
            let mut padded = [0; 8];
            padded[..SIZE].copy_from_slice(&element[..SIZE]);
            u64::from_le_bytes(padded)
        };
        match *self {
            Self::Linear { start, stride: 0 } => out.fill(load(&bytes[start..])),
            Self::Linear { start, stride } if stride == SIZE => {
                let (elements, _) = bytes[start..].as_chunks::<SIZE>();
                out.iter_mut().zip(elements).for_each(|(out, element)| *out = load(element));
            }
            _ => (0..).zip(out).for_each(|(lane, out)| *out = load(&bytes[self.at(lane)..])),
        }
    }

    /// Writes defined values to the enabled lanes.
    pub fn scatter(&self, cells: &mut Cells, size: usize, values: &[u64], enabled: u32) {
        match size {
            1 => self.scatter_sized::<1>(cells, values, enabled),
            2 => self.scatter_sized::<2>(cells, values, enabled),
            4 => self.scatter_sized::<4>(cells, values, enabled),
            _ => self.scatter_sized::<8>(cells, values, enabled),
        }
    }

    fn scatter_sized<const SIZE: usize>(&self, cells: &mut Cells, values: &[u64], enabled: u32) {
        let is_whole = u64::from(enabled) == low_bits(values.len());
        match *self {
            Self::Linear { start, stride } if stride == SIZE && is_whole => {
                let (elements, _) = cells.bytes[start..].as_chunks_mut::<SIZE>();
                for (element, value) in elements.iter_mut().zip(values) {
                    element.copy_from_slice(&value.to_le_bytes()[..SIZE]);
                }
                cells.define(start..start + SIZE * values.len());
            }
            _ => lanes_of(enabled).for_each(|lane| cells.set(self.at(lane), SIZE, values[lane])),
        }
    }
}

impl Operand {
    /// Whether the `masked` lanes of a destination have never been written. Looking at their ends
    /// alone saves time, and at worst leaves a cause less precise.
    #[inline(always)]
    pub fn stays_unwritten(&self, registers: &Cells, masked: u32) -> bool {
        let (1.., Place::Direct { layout, .. }) = (masked, &self.place) else { return false };
        let is_unwritten = |lane: u32| registers.is_unwritten(layout.at(lane as usize));
        is_unwritten(masked.trailing_zeros()) || is_unwritten(masked.ilog2())
    }

    const fn plain(place: Place, ty: Type) -> Self {
        Self { place, ty, size: ty.bytes() as usize, negate: false, abs: false }
    }

    /// Consecutive elements.
    pub fn packed(start: usize, ty: Type, lanes: usize) -> Self {
        let stride = ty.bytes().into();
        let (layout, span) = (Layout::Linear { start, stride }, start..start + lanes * stride);
        Self::plain(Place::Direct { layout, span }, ty)
    }

    pub fn destination(operand: &isa::Operand, shape: Shape) -> Result<Self, String> {
        if operand.is_absent() || operand.is_null() {
            return Ok(Self::plain(Place::Null, operand.ty));
        }
        if operand.is_imm() {
            return Err("its destination is an immediate".into());
        }
        Self::resolve(operand, shape.lanes, Some(shape.dst.1), &|lane| (0, lane * shape.dst.1))
    }

    pub fn source(operand: &isa::Operand, shape: Shape) -> Result<Self, String> {
        if let isa::Place::Imm(bits) = operand.place {
            return Ok(Self::immediate(bits, operand.ty, shape));
        }
        let Region { vstride, width, hstride } = operand.region;
        let (width, size) = (usize::from(width.max(1)), usize::from(operand.ty.bytes()));
        let swizzle = operand.channels.filter(|_| shape.align16);
        let (across, down) = (usize::from(hstride), usize::from(vstride));
        let stride = match () {
            () if swizzle.is_some() || vstride == Region::ADDRESS_PER_ROW => None,
            () if width == 1 => Some(down * size),
            () => (down == width * across).then_some(across * size),
        };
        Self::resolve(operand, shape.lanes, stride, &|lane| {
            let (row, column) = (lane / width, lane % width);
            let column =
                swizzle.map_or(column, |swizzle| usize::from(swizzle) >> (column % 4 * 2) & 3);
            let in_row = column * usize::from(hstride) * size;
            match vstride {
                Region::ADDRESS_PER_ROW => (row, in_row),
                _ => (0, row * usize::from(vstride) * size + in_row),
            }
        })
    }

    /// `element` gives a lane's word of a0, counted from the operand's, and its offset in bytes.
    /// `stride` is given where those offsets plainly are its multiples.
    fn resolve(
        operand: &isa::Operand,
        lanes: usize,
        stride: Option<usize>,
        element: &dyn Fn(usize) -> (usize, usize),
    ) -> Result<Self, String> {
        let direct = |start: usize, limit: usize| {
            let layout = match stride {
                Some(stride) => {
                    Layout::Linear { start, stride: if lanes > 1 { stride } else { 0 } }
                }
                None => Layout::of(lanes, |lane| start + element(lane).1),
            };
            let end = layout.furthest(lanes) + usize::from(operand.ty.bytes());
            if end > limit {
                return Err(format!(
                    "its operand in {} runs past the last register",
                    file::name(start)
                ));
            }
            Ok(Place::Direct { layout, span: start..end })
        };
        let place = match operand.place {
            isa::Place::Grf { reg, offset } if usize::from(reg.0) < isa::GRF_COUNT => {
                direct(usize::from(reg.0) * GRF_BYTES + usize::from(offset), file::GENERAL_BYTES)?
            }
            isa::Place::Grf { reg, .. } => return Err(format!("there is no register r{}", reg.0)),
            isa::Place::Arf { reg, offset } if reg.kind() != Arf::NULL => {
                let (start, limit) = file::locate(reg).ok_or_else(|| {
                    format!("the simulator has no architecture register {:#04x}", reg.0)
                })?;
                direct(start + usize::from(offset), limit)?
            }
            isa::Place::Indirect { address, offset } => {
                let element = |lane: usize| element(lane.min(lanes - 1));
                let words = array::from_fn(|lane| address + element(lane).0 as u8);
                if words.iter().any(|&word| usize::from(word) >= GRF_BYTES / 2) {
                    return Err("its addresses run past the end of a0".into());
                }
                let offsets = array::from_fn(|lane| offset.wrapping_add(element(lane).1 as i16));
                Place::Indirect { words: Box::new(words), offsets: Box::new(offsets) }
            }
            _ => {
                let layout = Layout::Linear { start: file::NULL, stride: 0 };
                Place::Direct { layout, span: file::NULL..file::NULL + 8 }
            }
        };
        Ok(Self { negate: operand.negate, abs: operand.abs, ..Self::plain(place, operand.ty) })
    }

    /// The parts of a vector immediate go by where a lane lies in the destination, not by its number.
    fn immediate(bits: u64, ty: Type, Shape { dst: (start, stride), .. }: Shape) -> Self {
        let vector = |ty: Type, width: usize, widen: fn(u8) -> u64| {
            let size = usize::from(ty.bytes());
            let part = |lane| (start + lane * stride.max(size)) / size % (32 / width);
            let field = |lane| (bits >> (part(lane) * width) & low_bits(width)) as u8;
            Self::plain(Place::Vector(Box::new(array::from_fn(|lane| widen(field(lane))))), ty)
        };
        match ty {
            Type::UV => vector(Type::UW, 4, u64::from),
            Type::V => vector(Type::W, 4, |nibble| ((nibble << 4) as i8 >> 4) as u16 as u64),
            Type::VF => vector(Type::F, 8, widen_restricted_float),
            _ => Self::plain(Place::Immediate(bits), ty),
        }
    }

    pub fn span(&self) -> Option<Range<usize>> {
        match &self.place {
            Place::Direct { span, .. } => Some(span.clone()),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.place, Place::Null)
    }

    pub fn is_accumulator(&self) -> bool {
        self.span().is_some_and(|span| (file::ACCUMULATOR..file::FLAGS).contains(&span.start))
    }

    pub fn has_modifier(&self) -> bool {
        self.negate || self.abs
    }

    /// The format of a real operand, where `single` is the thread's treatment of floats.
    pub fn real(&self, single: Real) -> Option<Real> {
        match self.ty {
            Type::HF => Some(Real::F16),
            Type::F => Some(single),
            Type::DF => Some(Real::F64),
            _ => None,
        }
    }

    /// The operand with the addresses that a0 now holds. A lane whose address is undefined,
    /// misaligned or outside the general registers lies in the null register.
    pub fn addressed(&self, registers: &Cells, lanes: usize) -> Option<Self> {
        let Place::Indirect { words, offsets } = &self.place else { return None };
        let layout = Layout::of(lanes, |lane| {
            let word = file::ADDRESS + 2 * usize::from(words[lane]);
            let at =
                usize::from((registers.bits(word, 2) as u16).wrapping_add_signed(offsets[lane]));
            let is_usable = registers.is_defined(word..word + 2)
                && at + self.size <= file::GENERAL_BYTES
                && at.is_multiple_of(self.size);
            if is_usable { at } else { file::NULL }
        });
        let first = (0..lanes).map(|lane| layout.at(lane)).min()?;
        let span = first..layout.furthest(lanes) + self.size;
        Some(Self { place: Place::Direct { layout, span }, ..*self })
    }

    /// Reads a direct or immediate operand, and says whether all of it is defined.
    #[inline]
    pub fn read(&self, registers: &Cells, out: &mut [u64]) -> bool {
        match &self.place {
            Place::Direct { layout, span } => {
                layout.gather(&registers.bytes, self.size, out);
                return registers.is_defined(span.clone());
            }
            Place::Immediate(bits) => out.fill(*bits),
            Place::Vector(values) => out.copy_from_slice(&values[..out.len()]),
            Place::Null | Place::Indirect { .. } => out.fill(0),
        }
        true
    }

    /// Where a lane of a direct operand lies.
    pub fn at(&self, lane: usize) -> Option<usize> {
        match &self.place {
            Place::Direct { layout, .. } => Some(layout.at(lane)),
            _ => None,
        }
    }
}

/// A sign, three bits of exponent biased by 3, and four of fraction.
fn widen_restricted_float(byte: u8) -> u64 {
    let (sign, magnitude) = (u64::from(byte & 0x80) << 24, u64::from(byte & 0x7f));
    if magnitude == 0 { sign } else { sign | ((magnitude << 19) + ((127 - 3) << 23)) }
}
