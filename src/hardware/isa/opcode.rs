//! The opcodes, and the functions of `math`.

use std::ops::RangeInclusive;

use crate::{
    hardware::target::Generation::{self, Gen7, Gen8, Gen9, Gen11, Gen12, Gen75, Gen125},
    support::table::table,
};

const EVERY: RangeInclusive<Generation> = Gen7..=Gen125;

table! {
    /// A row is the mnemonic, the number of sources, the code, the generations that have it, and
    /// what it does.
    pub enum Opcode: (&'static str, u8, u8, RangeInclusive<Generation>, &'static str) {
        Mov => ("mov", 1, 0x01, EVERY, "Copies src0, converting it to the destination's type."),
        Sel => ("sel", 2, 0x02, EVERY,
            "Picks src0 or src1 by the predicate, or the smaller or larger by a condition."),
        Movi => ("movi", 1, 0x03, EVERY,
            "Gathers elements of one register through the address register."),
        Not => ("not", 1, 0x04, EVERY, "Inverts every bit."),
        And => ("and", 2, 0x05, EVERY, "Bitwise and."),
        Or => ("or", 2, 0x06, EVERY, "Bitwise or."),
        Xor => ("xor", 2, 0x07, EVERY, "Bitwise exclusive or."),
        Shr => ("shr", 2, 0x08, EVERY, "Shifts right, filling with zeroes."),
        Shl => ("shl", 2, 0x09, EVERY, "Shifts left."),
        Dim => ("dim", 1, 0x0a, Gen75..=Gen75, "Moves a 64-bit float immediate."),
        Smov => ("smov", 2, 0x0a, Gen8..=Gen11, "Scatters elements through the address register."),
        Asr => ("asr", 2, 0x0c, EVERY, "Shifts right, filling with the sign."),
        Bfn => ("bfn", 3, 0x6b, Gen125..=Gen125, "Computes any function of three bits, by its truth table."),
        Ror => ("ror", 2, 0x0e, Gen11..=Gen125, "Rotates right."),
        Rol => ("rol", 2, 0x0f, Gen11..=Gen125, "Rotates left."),
        Cmp => ("cmp", 2, 0x10, EVERY, "Compares, and writes the flag and all ones or zero."),
        Cmpn => ("cmpn", 2, 0x11, EVERY,
            "Compares like cmp, but so that a min or max prefers a number to a NaN."),
        Csel => ("csel", 3, 0x12, Gen8..=Gen125, "Picks src0 or src1 by comparing src2 with zero."),
        F32to16 => ("f32to16", 1, 0x13, Gen7..=Gen75, "Converts a float to a half."),
        F16to32 => ("f16to32", 1, 0x14, Gen7..=Gen75, "Converts a half to a float."),
        Bfrev => ("bfrev", 1, 0x17, EVERY, "Reverses the 32 bits."),
        Bfe => ("bfe", 3, 0x18, EVERY, "Extracts src0 bits of src2, from bit src1 on."),
        Bfi1 => ("bfi1", 2, 0x19, EVERY, "Makes a mask of src0 bits, from bit src1 on."),
        Bfi2 => ("bfi2", 3, 0x1a, EVERY, "Inserts src1 into src2 under the mask src0."),
        Jmpi => ("jmpi", 0, 0x20, EVERY, "Jumps with the whole thread, by channel 0's predicate."),
        Brd => ("brd", 0, 0x21, EVERY, "Jumps if any channel wants to."),
        If => ("if", 0, 0x22, EVERY,
            "Parks the channels whose predicate is false until the else or endif."),
        Brc => ("brc", 0, 0x23, EVERY, "Jumps if all channels want to."),
        Else => ("else", 0, 0x24, EVERY,
            "Swaps the running channels with those that the if parked."),
        Endif => ("endif", 0, 0x25, EVERY, "Switches on the channels that waited since the if."),
        While => ("while", 0, 0x27, EVERY,
            "Repeats the loop for the channels whose predicate is true."),
        Break => ("break", 0, 0x28, EVERY, "Parks channels until the loop has ended."),
        Cont => ("cont", 0, 0x29, EVERY, "Parks channels until the loop's next round."),
        Halt => ("halt", 0, 0x2a, EVERY, "Parks channels until the halt that the UIP names."),
        Calla => ("calla", 0, 0x2b, Gen75..=Gen125, "Calls the subroutine at an absolute address."),
        Call => ("call", 0, 0x2c, EVERY,
            "Calls a subroutine, and saves the return address and the mask."),
        Ret => ("ret", 1, 0x2d, EVERY, "Returns from a subroutine."),
        Goto => ("goto", 0, 0x2e, Gen8..=Gen125, "Parks channels until the join that the UIP names."),
        Join => ("join", 0, 0x2f, Gen8..=Gen125, "Switches on the channels that a goto sent here."),
        Wait => ("wait", 1, 0x30, Gen7..=Gen11,
            "Sleeps until a notification arrives, such as a barrier's."),
        Sync => ("sync", 0, 0x01, Gen12..=Gen125, "Waits for tokens or for a barrier, or only for what its own options name."),
        Send => ("send", 1, 0x31, EVERY,
            "Sends a message to a shared function, such as the data port or the sampler."),
        Sendc => ("sendc", 1, 0x32, EVERY,
            "Sends a message once the threads that this one depends on have ended."),
        Sends => ("sends", 2, 0x33, Gen9..=Gen11,
            "Sends a message whose payload lies in two register ranges."),
        Sendsc => ("sendsc", 2, 0x34, Gen9..=Gen11,
            "Sends a split message once the threads that this one depends on have ended."),
        Math => ("math", 2, 0x38, EVERY, "Computes a function in the extended math unit."),
        Add => ("add", 2, 0x40, EVERY, "Adds."),
        Mul => ("mul", 2, 0x41, EVERY, "Multiplies."),
        Avg => ("avg", 2, 0x42, EVERY, "Averages two integers, rounding up."),
        Frc => ("frc", 1, 0x43, EVERY, "Takes the fraction above the next lower integer."),
        Rndu => ("rndu", 1, 0x44, EVERY, "Rounds up."),
        Rndd => ("rndd", 1, 0x45, EVERY, "Rounds down."),
        Rnde => ("rnde", 1, 0x46, EVERY,
            "Rounds to the nearest integer, and a tie to the even one."),
        Rndz => ("rndz", 1, 0x47, EVERY, "Rounds towards zero."),
        Mac => ("mac", 2, 0x48, EVERY, "Multiplies, and adds the accumulator."),
        Mach => ("mach", 2, 0x49, EVERY,
            "Finishes a 32 by 32-bit multiply in the accumulator, and gives its high half."),
        Lzd => ("lzd", 1, 0x4a, EVERY, "Counts the leading zeroes."),
        Fbh => ("fbh", 1, 0x4b, EVERY, "Finds the first significant bit, counted from the top."),
        Fbl => ("fbl", 1, 0x4c, EVERY, "Finds the lowest set bit."),
        Cbit => ("cbit", 1, 0x4d, EVERY, "Counts the set bits."),
        Addc => ("addc", 2, 0x4e, EVERY, "Adds, and leaves the carry in the accumulator."),
        Subb => ("subb", 2, 0x4f, EVERY, "Subtracts, and leaves the borrow in the accumulator."),
        Sad2 => ("sad2", 2, 0x50, Gen7..=Gen11, "Sums the absolute differences of pairs of bytes."),
        Sada2 => ("sada2", 2, 0x51, Gen7..=Gen11,
            "Sums the absolute differences of pairs of bytes, and adds the accumulator."),
        Add3 => ("add3", 3, 0x52, Gen125..=Gen125, "Adds three integers."),
        Dp4a => ("dp4a", 3, 0x58, Gen12..=Gen125, "Adds src0 to the dot product of the four bytes of src1 and of src2."),
        Dp4 => ("dp4", 2, 0x54, Gen7..=Gen9, "The dot product of four components."),
        Dph => ("dph", 2, 0x55, Gen7..=Gen9,
            "The dot product of four components, with 1 for the last of src0."),
        Dp3 => ("dp3", 2, 0x56, Gen7..=Gen9, "The dot product of three components."),
        Dp2 => ("dp2", 2, 0x57, Gen7..=Gen9, "The dot product of two components."),
        Line => ("line", 2, 0x59, Gen7..=Gen9, "Evaluates a line's equation."),
        Pln => ("pln", 2, 0x5a, Gen7..=Gen9, "Evaluates a plane's equation."),
        Mad => ("mad", 3, 0x5b, EVERY, "Adds src0 to the product of src1 and src2, rounding once."),
        Lrp => ("lrp", 3, 0x5c, Gen7..=Gen9, "Interpolates from src2 to src1 by src0."),
        Madm => ("madm", 3, 0x5d, Gen8..=Gen125,
            "A multiply and add with extra precision, for IEEE division and square roots."),
        Nop => ("nop", 0, 0x7e, EVERY, "Does nothing."),
        Illegal => ("illegal", 0, 0x00, EVERY,
            "Raises an exception. Zeroed memory decodes as this."),
    }
}

impl Opcode {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn sources(self) -> usize {
        self.row().1 as usize
    }

    pub const fn code(self, generation: Generation) -> u8 {
        match (self, self.row().2) {
            (_, code) if (generation as u8) < Gen12 as u8 => code,
            (Self::Nop, _) => 0x60,
            (Self::Sync, code) => code,
            // Gen12 moved the moves, the logic and the compares.
            (_, code @ 0x01..0x20) => code + 0x60,
            (_, code) => code,
        }
    }

    pub const fn summary(self) -> &'static str {
        self.row().4
    }

    pub const fn exists_on(self, generation: Generation) -> bool {
        let range = &self.row().3;
        *range.start() as u8 <= generation as u8 && generation as u8 <= *range.end() as u8
    }

    pub fn from_code(code: u8, generation: Generation) -> Option<Self> {
        Self::ALL.iter().copied().find(|op| op.code(generation) == code && op.exists_on(generation))
    }

    pub const fn is_send(self) -> bool {
        matches!(self, Self::Send | Self::Sendc) || self.is_split_send()
    }

    pub const fn is_split_send(self) -> bool {
        matches!(self, Self::Sends | Self::Sendsc)
    }

    /// Whether it names a place in the code, by a JIP or in a register.
    pub const fn is_branch(self) -> bool {
        self.row().2 & 0xf0 == 0x20
    }

    /// Whether its distance is `src1`, as in an addition to `ip`.
    pub const fn is_jump(self) -> bool {
        matches!(self, Self::Jmpi) || self.is_call()
    }

    pub const fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Calla)
    }

    /// Where the distances of a branch at `offset` count from.
    pub const fn origin(self, offset: usize) -> usize {
        if matches!(self, Self::Calla) { 0 } else { offset }
    }

    /// Whether it reads the accumulator without naming it.
    pub const fn reads_accumulator(self) -> bool {
        matches!(self, Self::Mac | Self::Mach | Self::Sada2)
    }

    /// Whether part of its result goes to the accumulator.
    pub const fn writes_accumulator(self) -> bool {
        matches!(self, Self::Mach | Self::Addc | Self::Subb)
    }

    /// Whether it has a UIP beside its JIP.
    pub fn has_uip(self, generation: Generation) -> bool {
        match self {
            Self::If | Self::Brc | Self::Break | Self::Cont | Self::Halt | Self::Goto => true,
            Self::Else => generation >= Gen8,
            _ => false,
        }
    }

    /// Whether, from Gen8, it has the branch control bit.
    pub const fn has_branch_ctrl(self) -> bool {
        matches!(self, Self::If | Self::Else | Self::Goto)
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

table! {
    /// A row is the suffix and the code.
    pub enum SyncFn: (&'static str, u8) {
        Nop => ("nop", 0),
        /// Waits until the holders of some tokens have read their sources.
        AllRead => ("allrd", 2),
        /// Waits until they have written their results.
        AllWritten => ("allwr", 3),
        Barrier => ("bar", 14),
        Host => ("host", 15),
    }
}
