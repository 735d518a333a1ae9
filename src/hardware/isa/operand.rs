//! Registers, regions, types and the operands made of them.

use crate::support::table::table;

/// A physical general register, r0 to r127.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grf(pub u8);

/// A physical 16-bit flag: 0 to 3 for f0.0, f0.1, f1.0 and f1.1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flag(pub u8);

/// An architecture register by its encoded number: the kind in the high nibble, the index in the low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arf(pub u8);

impl Arf {
    pub const NULL: Self = Self(0x00);
    pub const ADDRESS: Self = Self(0x10);
    pub const ACCUMULATOR: Self = Self(0x20);
    /// The first of those that a macro keeps its extra bits in.
    pub const MACRO_ACCUMULATOR: Self = Self(0x22);
    pub const FLAG: Self = Self(0x30);
    pub const CHANNEL_ENABLE: Self = Self(0x40);
    pub const STATE: Self = Self(0x70);
    pub const CONTROL: Self = Self(0x80);
    pub const NOTIFICATION: Self = Self(0x90);
    pub const IP: Self = Self(0xa0);
    pub const TIMESTAMP: Self = Self(0xc0);

    /// The first register of this one's kind, to compare with the constants.
    pub const fn kind(self) -> Self {
        Self(self.0 & 0xf0)
    }

    pub const fn index(self) -> u8 {
        self.0 & 0x0f
    }
}

table! {
    /// How an operand's bits are read. A row is the assembly suffix and the bytes of one element.
    pub enum Type: (&'static str, u8) {
        UB => ("ub", 1),
        B => ("b", 1),
        UW => ("uw", 2),
        W => ("w", 2),
        UD => ("ud", 4),
        D => ("d", 4),
        UQ => ("uq", 8),
        Q => ("q", 8),
        HF => ("hf", 2),
        F => ("f", 4),
        DF => ("df", 8),
        /// An immediate of eight unsigned nibbles, read as words.
        UV => ("uv", 2),
        /// An immediate of eight signed nibbles, read as words.
        V => ("v", 2),
        /// An immediate of four 8-bit floats.
        VF => ("vf", 4),
    }
}

impl Type {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn bytes(self) -> u8 {
        self.row().1
    }

    /// The bytes of a whole immediate of this type.
    pub const fn immediate_bytes(self) -> u8 {
        if self.is_vector() { 4 } else { self.bytes() }
    }

    pub const fn is_dword(self) -> bool {
        matches!(self, Self::D | Self::UD)
    }

    pub const fn is_vector(self) -> bool {
        matches!(self, Self::UV | Self::V | Self::VF)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::HF | Self::F | Self::DF | Self::VF)
    }

    pub const fn is_signed_integer(self) -> bool {
        matches!(self, Self::B | Self::W | Self::D | Self::Q | Self::V)
    }
}

/// `<vstride;width,hstride>`, in elements. A destination uses `hstride` alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub vstride: u8,
    pub width: u8,
    pub hstride: u8,
}

impl Region {
    pub const SCALAR: Self = Self::new(0, 1, 0);
    /// What a send's payload is decoded with. The hardware takes whole registers.
    pub const PAYLOAD: Self = Self::new(8, 8, 1);
    /// A return address and its mask, or two distances.
    pub const PAIR: Self = Self::new(2, 2, 1);
    /// The `vstride` of an indirect source whose every row has an address of its own (Vx1, VxH).
    pub const ADDRESS_PER_ROW: u8 = u8::MAX;

    pub const fn new(vstride: u8, width: u8, hstride: u8) -> Self {
        Self { vstride, width, hstride }
    }

    /// The step from each element of a source to the next, if that is always the same.
    pub fn uniform_stride(self) -> Option<u8> {
        match self.width {
            _ if self.vstride == Self::ADDRESS_PER_ROW => None,
            1 => Some(self.vstride),
            width => {
                (width.checked_mul(self.hstride) == Some(self.vstride)).then_some(self.hstride)
            }
        }
    }

    /// The region of a three-source instruction in Align1 mode, which has no field for the width.
    pub fn implied(vstride: u8, hstride: u8) -> Self {
        let width = match (vstride, hstride) {
            (_, 0) => 1,
            (0, _) => 16,
            _ => (vstride / hstride).max(1),
        };
        Self::new(vstride, width, hstride)
    }

    /// Whether every channel of a source reads the same element.
    pub fn is_scalar(self) -> bool {
        self.uniform_stride() == Some(0)
    }

    /// The region of a destination.
    pub const fn stride(hstride: u8) -> Self {
        Self::new(0, 1, hstride)
    }
}

/// Where an operand lies. Offsets count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place<R = Grf> {
    /// The instruction has no such operand.
    Absent,
    /// In a physical register `offset` is below 32. In a virtual one it may be anywhere.
    Grf {
        reg: R,
        offset: u16,
    },
    Arf {
        reg: Arf,
        offset: u8,
    },
    /// The general registers at the byte address in word `address` of a0, plus `offset`.
    Indirect {
        address: u8,
        offset: i16,
    },
    /// The value's bits, zero-extended from the type's size (32 bits for the vector types).
    Imm(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand<R = Grf> {
    pub place: Place<R>,
    pub ty: Type,
    /// In an Align16 three-source instruction, `SCALAR` replicates one element and all else is contiguous.
    pub region: Region,
    pub negate: bool,
    pub abs: bool,
    /// Align16 only. A source has two bits for each of x, y, z and w, and a destination one enable
    /// bit for each. `None` is `.xyzw`.
    pub channels: Option<u8>,
}

impl<R> Operand<R> {
    pub const ABSENT: Self = Self::new(Place::Absent, Type::UD, Region::SCALAR);

    pub const fn new(place: Place<R>, ty: Type, region: Region) -> Self {
        Self { place, ty, region, negate: false, abs: false, channels: None }
    }

    pub const fn imm(bits: u64, ty: Type) -> Self {
        Self::new(Place::Imm(bits), ty, Region::SCALAR)
    }

    /// The null register as a destination.
    pub const fn null(ty: Type) -> Self {
        Self::new(Place::Arf { reg: Arf::NULL, offset: 0 }, ty, Region::stride(1))
    }

    pub const fn is_absent(&self) -> bool {
        matches!(self.place, Place::Absent)
    }

    pub const fn is_imm(&self) -> bool {
        matches!(self.place, Place::Imm(_))
    }

    pub const fn has_modifier(&self) -> bool {
        self.negate || self.abs
    }

    pub fn is_accumulator(&self) -> bool {
        matches!(self.place, Place::Arf { reg, .. } if reg.kind() == Arf::ACCUMULATOR)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.place, Place::Arf { reg, .. } if reg.kind() == Arf::NULL)
    }
}

/// The value of a macro operand's channels that names no extra accumulator.
pub const NO_MACRO_ACCUMULATOR: u8 = 8;
