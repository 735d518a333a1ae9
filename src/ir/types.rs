//! The widths of values and the types of instructions.

use crate::support::table::table;

table! {
    /// A row is the number of bits.
    pub enum Width: u32 {
        Bool => 1,
        Byte => 8,
        Word => 16,
        Dword => 32,
        Qword => 64,
    }
}

impl Width {
    pub const fn bits(self) -> u32 {
        *self.row()
    }

    /// Never `Bool`.
    pub fn of_bits(bits: u32) -> Option<Self> {
        Self::ALL[1..].iter().copied().find(|width| width.bits() == bits)
    }

    /// A shift takes its count modulo this, which is a power of two.
    pub fn shift_modulus(self) -> u32 {
        self.bits().max(32)
    }

    pub const fn name(self) -> &'static str {
        ["bool", "byte", "word", "dword", "qword"][self as usize]
    }

    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub const fn sign_extend(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }

    pub const fn unsigned(self) -> Type {
        [Type::Bool, Type::U8, Type::U16, Type::U32, Type::U64][self as usize]
    }

    pub const fn integer(self, signed: bool) -> Type {
        if signed { self.signed() } else { self.unsigned() }
    }

    pub const fn signed(self) -> Type {
        [Type::Bool, Type::S8, Type::S16, Type::S32, Type::S64][self as usize]
    }
}

table! {
    pub enum Type: (&'static str, Width) {
        Bool => ("bool", Width::Bool),
        S8 => ("s8", Width::Byte),
        U8 => ("u8", Width::Byte),
        S16 => ("s16", Width::Word),
        U16 => ("u16", Width::Word),
        S32 => ("s32", Width::Dword),
        U32 => ("u32", Width::Dword),
        S64 => ("s64", Width::Qword),
        U64 => ("u64", Width::Qword),
        F16 => ("f16", Width::Word),
        F32 => ("f32", Width::Dword),
        F64 => ("f64", Width::Qword),
    }
}

impl Type {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn width(self) -> Width {
        self.row().1
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16 | Self::S32 | Self::S64)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }
}
