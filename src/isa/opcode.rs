//! The opcodes, and the functions of `math`.

use std::ops::RangeInclusive;

use crate::{
    table::table,
    target::Generation::{self, Gen7, Gen8, Gen9, Gen75},
};

const EVERY: RangeInclusive<Generation> = Gen7..=Gen9;

table! {
    /// A row is the mnemonic, the number of sources, the code, and the generations that have it.
    pub enum Opcode: (&'static str, u8, u8, RangeInclusive<Generation>) {
        Mov => ("mov", 1, 0x01, EVERY),
        Sel => ("sel", 2, 0x02, EVERY),
        Movi => ("movi", 1, 0x03, EVERY),
        Not => ("not", 1, 0x04, EVERY),
        And => ("and", 2, 0x05, EVERY),
        Or => ("or", 2, 0x06, EVERY),
        Xor => ("xor", 2, 0x07, EVERY),
        Shr => ("shr", 2, 0x08, EVERY),
        Shl => ("shl", 2, 0x09, EVERY),
        Dim => ("dim", 1, 0x0a, Gen75..=Gen75),
        Smov => ("smov", 2, 0x0a, Gen8..=Gen9),
        Asr => ("asr", 2, 0x0c, EVERY),
        Cmp => ("cmp", 2, 0x10, EVERY),
        Cmpn => ("cmpn", 2, 0x11, EVERY),
        Csel => ("csel", 3, 0x12, Gen8..=Gen9),
        F32to16 => ("f32to16", 1, 0x13, Gen7..=Gen75),
        F16to32 => ("f16to32", 1, 0x14, Gen7..=Gen75),
        Bfrev => ("bfrev", 1, 0x17, EVERY),
        Bfe => ("bfe", 3, 0x18, EVERY),
        Bfi1 => ("bfi1", 2, 0x19, EVERY),
        Bfi2 => ("bfi2", 3, 0x1a, EVERY),
        Jmpi => ("jmpi", 0, 0x20, EVERY),
        Brd => ("brd", 0, 0x21, EVERY),
        If => ("if", 0, 0x22, EVERY),
        Brc => ("brc", 0, 0x23, EVERY),
        Else => ("else", 0, 0x24, EVERY),
        Endif => ("endif", 0, 0x25, EVERY),
        While => ("while", 0, 0x27, EVERY),
        Break => ("break", 0, 0x28, EVERY),
        Cont => ("cont", 0, 0x29, EVERY),
        Halt => ("halt", 0, 0x2a, EVERY),
        Calla => ("calla", 0, 0x2b, Gen75..=Gen9),
        Call => ("call", 0, 0x2c, EVERY),
        Ret => ("ret", 1, 0x2d, EVERY),
        Goto => ("goto", 0, 0x2e, Gen8..=Gen9),
        Join => ("join", 0, 0x2f, Gen8..=Gen9),
        Wait => ("wait", 1, 0x30, EVERY),
        Send => ("send", 1, 0x31, EVERY),
        Sendc => ("sendc", 1, 0x32, EVERY),
        Sends => ("sends", 2, 0x33, Gen9..=Gen9),
        Sendsc => ("sendsc", 2, 0x34, Gen9..=Gen9),
        Math => ("math", 2, 0x38, EVERY),
        Add => ("add", 2, 0x40, EVERY),
        Mul => ("mul", 2, 0x41, EVERY),
        Avg => ("avg", 2, 0x42, EVERY),
        Frc => ("frc", 1, 0x43, EVERY),
        Rndu => ("rndu", 1, 0x44, EVERY),
        Rndd => ("rndd", 1, 0x45, EVERY),
        Rnde => ("rnde", 1, 0x46, EVERY),
        Rndz => ("rndz", 1, 0x47, EVERY),
        Mac => ("mac", 2, 0x48, EVERY),
        Mach => ("mach", 2, 0x49, EVERY),
        Lzd => ("lzd", 1, 0x4a, EVERY),
        Fbh => ("fbh", 1, 0x4b, EVERY),
        Fbl => ("fbl", 1, 0x4c, EVERY),
        Cbit => ("cbit", 1, 0x4d, EVERY),
        Addc => ("addc", 2, 0x4e, EVERY),
        Subb => ("subb", 2, 0x4f, EVERY),
        Sad2 => ("sad2", 2, 0x50, EVERY),
        Sada2 => ("sada2", 2, 0x51, EVERY),
        Dp4 => ("dp4", 2, 0x54, EVERY),
        Dph => ("dph", 2, 0x55, EVERY),
        Dp3 => ("dp3", 2, 0x56, EVERY),
        Dp2 => ("dp2", 2, 0x57, EVERY),
        Line => ("line", 2, 0x59, EVERY),
        Pln => ("pln", 2, 0x5a, EVERY),
        Mad => ("mad", 3, 0x5b, EVERY),
        Lrp => ("lrp", 3, 0x5c, EVERY),
        Madm => ("madm", 3, 0x5d, Gen8..=Gen9),
        Nop => ("nop", 0, 0x7e, EVERY),
        Illegal => ("illegal", 0, 0x00, EVERY),
    }
}

impl Opcode {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn sources(self) -> usize {
        self.row().1 as usize
    }

    pub const fn code(self) -> u8 {
        self.row().2
    }

    pub fn exists_on(self, generation: Generation) -> bool {
        self.row().3.contains(&generation)
    }

    pub fn from_code(code: u8, generation: Generation) -> Option<Self> {
        Self::ALL.iter().copied().find(|op| op.code() == code && op.exists_on(generation))
    }

    pub const fn is_send(self) -> bool {
        matches!(self, Self::Send | Self::Sendc) || self.is_split_send()
    }

    pub const fn is_split_send(self) -> bool {
        matches!(self, Self::Sends | Self::Sendsc)
    }

    /// Whether it names a place in the code, by a JIP or in a register.
    pub const fn is_branch(self) -> bool {
        self.code() & 0xf0 == 0x20
    }

    /// Whether it has a UIP beside its JIP.
    pub fn has_uip(self, generation: Generation) -> bool {
        match self {
            Self::If | Self::Brc | Self::Break | Self::Cont | Self::Halt | Self::Goto => true,
            Self::Else => generation >= Gen8,
            _ => false,
        }
    }

    /// Whether it works on bits, so that from Gen8 a negated source is inverted.
    pub const fn is_logic(self) -> bool {
        matches!(self, Self::Not | Self::And | Self::Or | Self::Xor)
    }
}

table! {
    /// A row is the suffix, the number of sources and the code.
    pub enum MathFn: (&'static str, u8, u8) {
        Inv => ("inv", 1, 1),
        Log => ("log", 1, 2),
        Exp => ("exp", 1, 3),
        Sqrt => ("sqt", 1, 4),
        Rsq => ("rsqt", 1, 5),
        Sin => ("sin", 1, 6),
        Cos => ("cos", 1, 7),
        Fdiv => ("fdiv", 2, 9),
        Pow => ("pow", 2, 10),
        IntDivBoth => ("idiv", 2, 11),
        IntQuotient => ("iqot", 2, 12),
        IntRemainder => ("irem", 2, 13),
        Invm => ("invm", 2, 14),
        Rsqrtm => ("rsqtm", 1, 15),
    }
}

impl MathFn {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn sources(self) -> usize {
        self.row().1 as usize
    }

    pub const fn code(self) -> u8 {
        self.row().2
    }

    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.code() == code)
    }

    pub const fn is_integer(self) -> bool {
        matches!(self, Self::IntDivBoth | Self::IntQuotient | Self::IntRemainder)
    }

    /// Whether it starts an IEEE macro, whose operands each name an extra accumulator.
    pub const fn is_macro(self) -> bool {
        matches!(self, Self::Invm | Self::Rsqrtm)
    }
}
