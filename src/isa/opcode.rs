//! The opcodes, and the functions of `math`.

use crate::table::table;

table! {
    /// A row is the mnemonic and the number of sources.
    pub enum Opcode: (&'static str, u8) {
        Mov => ("mov", 1),
        Sel => ("sel", 2),
        Movi => ("movi", 1),
        Not => ("not", 1),
        And => ("and", 2),
        Or => ("or", 2),
        Xor => ("xor", 2),
        Shr => ("shr", 2),
        Shl => ("shl", 2),
        Dim => ("dim", 1),
        Smov => ("smov", 2),
        Asr => ("asr", 2),
        Cmp => ("cmp", 2),
        Cmpn => ("cmpn", 2),
        Csel => ("csel", 3),
        F32to16 => ("f32to16", 1),
        F16to32 => ("f16to32", 1),
        Bfrev => ("bfrev", 1),
        Bfe => ("bfe", 3),
        Bfi1 => ("bfi1", 2),
        Bfi2 => ("bfi2", 3),
        Jmpi => ("jmpi", 0),
        Brd => ("brd", 0),
        If => ("if", 0),
        Brc => ("brc", 0),
        Else => ("else", 0),
        Endif => ("endif", 0),
        While => ("while", 0),
        Break => ("break", 0),
        Cont => ("cont", 0),
        Halt => ("halt", 0),
        Calla => ("calla", 0),
        Call => ("call", 0),
        Ret => ("ret", 1),
        Goto => ("goto", 0),
        Join => ("join", 0),
        Wait => ("wait", 1),
        Send => ("send", 1),
        Sendc => ("sendc", 1),
        Sends => ("sends", 2),
        Sendsc => ("sendsc", 2),
        Math => ("math", 2),
        Add => ("add", 2),
        Mul => ("mul", 2),
        Avg => ("avg", 2),
        Frc => ("frc", 1),
        Rndu => ("rndu", 1),
        Rndd => ("rndd", 1),
        Rnde => ("rnde", 1),
        Rndz => ("rndz", 1),
        Mac => ("mac", 2),
        Mach => ("mach", 2),
        Lzd => ("lzd", 1),
        Fbh => ("fbh", 1),
        Fbl => ("fbl", 1),
        Cbit => ("cbit", 1),
        Addc => ("addc", 2),
        Subb => ("subb", 2),
        Sad2 => ("sad2", 2),
        Sada2 => ("sada2", 2),
        Dp4 => ("dp4", 2),
        Dph => ("dph", 2),
        Dp3 => ("dp3", 2),
        Dp2 => ("dp2", 2),
        Line => ("line", 2),
        Pln => ("pln", 2),
        Mad => ("mad", 3),
        Lrp => ("lrp", 3),
        Madm => ("madm", 3),
        Nop => ("nop", 0),
        Illegal => ("illegal", 0),
    }
}

impl Opcode {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn sources(self) -> usize {
        self.row().1 as usize
    }
}

table! {
    pub enum MathFn: &'static str {
        Inv => "inv",
        Log => "log",
        Exp => "exp",
        Sqrt => "sqt",
        Rsq => "rsqt",
        Sin => "sin",
        Cos => "cos",
        Fdiv => "fdiv",
        Pow => "pow",
        IntDivBoth => "idiv",
        IntQuotient => "iqot",
        IntRemainder => "irem",
        Invm => "invm",
        Rsqrtm => "rsqtm",
    }
}
