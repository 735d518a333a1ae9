//! Every opcode and directive: its printed form, which also drives the parser, and its meaning.

use super::cursor::is_same;
use crate::ir::{Combine, Comparison, Fold, Input, MathFn, Op, Rounding, Scope, Type, Width};

pub struct Opcode {
    pub name: &'static str,
    /// What follows the name. `T`, `D` and `S` are types.
    pub suffix: &'static str,
    /// `%d` is a register that is written, any other `%x` one that is read, and `…` repeats it. `N`
    /// is a number, `V` a value, `B` a surface, `W` a name and `H` bytes in hexadecimal. `[…]` is
    /// optional, and all else stands for itself.
    pub operands: &'static str,
    pub help: &'static str,
    pub(super) meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directive {
    Function,
    End,
    Register,
    Input,
    Output,
    Pushed,
    Simd,
    SlmSize,
    StackSize,
    Constant,
    Sampler,
    Image,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Directive(Directive),
    /// One operation of the IR, on the sources in their order.
    Plain(Op),
    Immediate,
    Ordered,
    /// To this width.
    Upsample(Width),
    BitScan {
        forwards: bool,
    },
    Convert {
        saturate: bool,
    },
    ConvertHalf {
        from: Type,
        to: Type,
    },
    Bitcast,
    Load {
        block: bool,
    },
    Store {
        block: bool,
    },
    Atomic,
    IndirectMove,
    Label,
    Branch,
    If,
    Else,
    EndIf,
    Return,
    Sync,
    Provided(Input),
    Vote {
        scope: Scope,
        all: bool,
    },
    /// A reduction, a scan, a shuffle or a broadcast.
    Exchange(Op),
    Sample,
    TypedWrite,
    ImageInfo,
    MediaRead,
    MediaWrite,
    ReadArf,
    Region,
    Wait,
    Printf,
    /// It needs this, which genplay lacks.
    Refused(&'static str),
}

/// The rows of [`OPCODES`], each in the first free slot from its hash on.
static SLOTS: [u8; 512] = {
    let (mut slots, mut row) = ([u8::MAX; 512], 0);
    while row < OPCODES.len() {
        let mut slot = Opcode::hash(OPCODES[row].name);
        while slots[slot % slots.len()] != u8::MAX {
            slot += 1;
        }
        (slots[slot % slots.len()], row) = (row as u8, row + 1);
    }
    slots
};

impl Opcode {
    pub fn named(name: &str) -> Option<&'static Self> {
        // Beignet prints no space after this one.
        let name = if name == "CALC_TIMESTAMPTimeStamp" { "CALC_TIMESTAMP" } else { name };
        let slots = (Self::hash(name)..).map(|slot| SLOTS[slot % SLOTS.len()]);
        slots.map_while(|row| OPCODES.get(usize::from(row))).find(|row| is_same(row.name, name))
    }

    const fn hash(name: &str) -> usize {
        match *name.as_bytes() {
            [_, second, .., last] => 31 * second as usize + 7 * last as usize + name.len(),
            _ => 0,
        }
    }

    /// The whole printed form, for people to read.
    pub fn form(&self) -> String {
        let word = |word| match word {
            "V" => "VALUE",
            "W" => "NAME",
            "H" => "HEX",
            "B" => "bti:N",
            _ => word,
        };
        let operands = self.operands.split(' ').map(word).collect::<Vec<_>>().join(" ");
        format!("{}{} {operands}", self.name, self.suffix).trim_end().to_owned()
    }
}

type Text = &'static str;

const fn row(name: Text, suffix: Text, operands: Text, meaning: Meaning, help: Text) -> Opcode {
    Opcode { name, suffix, operands, help, meaning }
}

const fn directive(name: Text, suffix: Text, operands: Text, is: Directive, help: Text) -> Opcode {
    row(name, suffix, operands, Meaning::Directive(is), help)
}

const fn unary(name: Text, op: Op, help: Text) -> Opcode {
    row(name, ".T", "%d %a", Meaning::Plain(op), help)
}

const fn binary(name: Text, op: Op, help: Text) -> Opcode {
    row(name, ".T", "%d %a %b", Meaning::Plain(op), help)
}

const fn ternary(name: Text, op: Op, help: Text) -> Opcode {
    row(name, ".T", "%d %a %b %c", Meaning::Plain(op), help)
}

const fn across(scope: Scope) -> Text {
    match scope {
        Scope::Subgroup => "%d %a",
        Scope::Workgroup => "%d %a… [(] [TheadID Map at SLM: N] [)]",
    }
}

const fn vote(name: Text, scope: Scope, all: bool) -> Opcode {
    let help = match all {
        true => "1 if a is non-zero in all active items of the group, else 0.",
        false => "1 if a is non-zero in any active item of the group, else 0.",
    };
    row(name, ".T", across(scope), Meaning::Vote { scope, all }, help)
}

const fn fold(name: Text, scope: Scope, fold: Fold, combine: Combine) -> Opcode {
    let help = match fold {
        Fold::Reduce => "Combines the last source of all items of the group.",
        Fold::Inclusive => "Combines the last source of this item and of those before it.",
        Fold::Exclusive => "Combines the last source of the items before this one.",
    };
    row(name, ".T", across(scope), Meaning::Exchange(Op::Collective { scope, fold, combine }), help)
}

const ACCESS: Text = ".T.SPACE.aligned[.volatile]";
const BLOCK: Text = ".T.SPACE.aligned";
const RUNTIME: Meaning = Meaning::Refused("Beignet's profiling runtime");
const VIDEO: Meaning = Meaning::Refused("the video engine");
const UPSAMPLE: Text = "The low half of a above the low half of b.";

/// The commonest come first, since they are searched in order.
#[rustfmt::skip]
pub static OPCODES: &[Opcode] = {
    use {Combine::{Add, Max, Min}, Fold::{Exclusive, Inclusive, Reduce}, Scope::{Subgroup, Workgroup}};
    &[
    directive(".decl", ".WIDTH", "%r W", Directive::Register, "Gives a register's width: bool, byte, word, dword or qword. A name makes it a special register."),
    binary("ADD", Op::Add, "a + b."),
    row("LOADI", ".T", "%d V", Meaning::Immediate, "A constant: a number, inf, nan or half(number)."),
    binary("SHL", Op::Shl, "a shifted left by b."),
    binary("SUB", Op::Sub, "a − b."),
    unary("MOV", Op::Copy, "Copies a."),
    binary("MUL", Op::Mul, "a × b. A product of reals may be fused into a sum."),
    row("LOAD", ACCESS, "{%d…} %a B", Meaning::Load { block: false }, "Loads up to 16 consecutive elements from offset a of a surface. aligned promises a multiple of 4; unaligned promises nothing. A volatile access is never merged, hoisted or dropped."),
    row("STORE", ACCESS, "%a {%s…} B", Meaning::Store { block: false }, "Stores up to 16 consecutive elements at offset a of a surface. aligned promises a multiple of 4; unaligned promises nothing. A volatile access is never merged, hoisted or dropped."),
    row("LABEL", "", "$N", Meaning::Label, "Starts a block. The one before falls through."),
    directive("decl_input", ".KIND", "%r W", Directive::Input, "The next argument: global, local, constant, value, image or structure.BYTES."),
    binary("XOR", Op::Xor, "Bitwise exclusive or."),
    binary("SHR", Op::Shr, "a shifted right by b, filled with zeros."),
    binary("OR", Op::Or, "Bitwise or."),
    binary("AND", Op::And, "Bitwise and."),
    row("CVT", ".D.S", "%d %a", Meaning::Convert { saturate: false }, "Converts from type S to type D. An integer extends by the sign of S. A real becomes an integer by truncating and clamping."),
    row("SEL", ".T", "%d %c %a %b", Meaning::Plain(Op::Select), "a where c is true, else b."),
    binary("EQ", Op::Compare(Comparison::Eq), "Whether a = b."),
    binary("NE", Op::Compare(Comparison::Ne), "Whether a ≠ b, or either is NaN."),
    binary("LT", Op::Compare(Comparison::Lt), "Whether a < b."),
    binary("LE", Op::Compare(Comparison::Le), "Whether a ≤ b."),
    binary("GT", Op::Compare(Comparison::Gt), "Whether a > b."),
    binary("GE", Op::Compare(Comparison::Ge), "Whether a ≥ b."),
    row("BRA", "", "[<%p>] -> label$N", Meaning::Branch, "Jumps, or jumps where p is true."),
    row("WHILE", "", "<%p> -> label$N", Meaning::Branch, "Repeats a loop where p is true."),
    row("IF", "", "[!]<%p> -> label$N", Meaning::If, "Runs what follows, up to the ELSE or ENDIF with this label, where p is true; with !, where p is false."),
    row("ELSE", "", "-> label$N [<**>] label: N", Meaning::Else, "Runs what follows where the IF with the second label did not, up to the ENDIF with the first."),
    row("ENDIF", "", "-> label$N", Meaning::EndIf, "Ends the IF or ELSE with this label."),
    row("RET", "", "", Meaning::Return, "Ends the work-item."),
    directive(".decl_function", "", "W", Directive::Function, "Starts a kernel."),
    directive(".end_function", "", "", Directive::End, "Ends a kernel."),
    directive("decl_pushed", "", "%r @{N,N}", Directive::Pushed, "The register holds part of a structure or vector: the argument's number, then the byte offset."),
    directive("decl_output", "", "%r", Directive::Output, "A function's result. Kernels have none."),
    directive(".simd", "", "N", Directive::Simd, "The SIMD width that the kernel needs: 8 or 16."),
    directive(".slm_size", "", "N", Directive::SlmSize, "Bytes of fixed local memory."),
    directive(".stack_size", "", "N", Directive::StackSize, "Bytes of stack for each item."),
    directive(".constant", "", "W N H", Directive::Constant, "Constant data, at an offset of surface 0."),
    directive(".sampler", "", "N N", Directive::Sampler, "A sampler's index and bits: 1 normalised; 2, 4, 6, 8 clamp to edge, border, repeat, mirror; 16 nearest; 32 linear."),
    directive(".image", "", "W N", Directive::Image, "The surface of an image argument."),
    binary("ASR", Op::Asr, "a shifted right by b, filled with its sign."),
    binary("DIV", Op::Div, "a ÷ b. Integers truncate."),
    binary("REM", Op::Rem, "The remainder of a ÷ b, with the sign of a."),
    row("ORD", ".T", "%d %a %b", Meaning::Ordered, "Whether neither a nor b is NaN."),
    unary("ABS", Op::Abs, "The magnitude of a. The lowest integer stays as it is."),
    binary("ADDSAT", Op::AddSat, "a + b, clamped to the type."),
    binary("SUBSAT", Op::SubSat, "a − b, clamped to the type."),
    ternary("I64MADSAT", Op::MadSat, "a × b + c, clamped to the type."),
    ternary("MAD", Op::Mad, "a × b + c, of reals."),
    ternary("LRP", Op::Lerp, "a × b + (1 − a) × c."),
    binary("MUL_HI", Op::MulHigh, "The upper half of a × b."),
    binary("I64_MUL_HI", Op::MulHigh, "The upper half of a × b."),
    binary("HADD", Op::HalfAdd, "(a + b) >> 1, with no carry lost."),
    binary("I64HADD", Op::HalfAdd, "(a + b) >> 1, with no carry lost."),
    binary("RHADD", Op::RoundedHalfAdd, "(a + b + 1) >> 1, with no carry lost."),
    binary("I64RHADD", Op::RoundedHalfAdd, "(a + b + 1) >> 1, with no carry lost."),
    row("UPSAMPLE_SHORT", ".T", "%d %a %b", Meaning::Upsample(Width::Word), UPSAMPLE),
    row("UPSAMPLE_INT", ".T", "%d %a %b", Meaning::Upsample(Width::Dword), UPSAMPLE),
    row("UPSAMPLE_LONG", ".T", "%d %a %b", Meaning::Upsample(Width::Qword), UPSAMPLE),
    unary("LZD", Op::LeadingZeros, "The leading zeros of a dword; 32 for 0."),
    unary("FBH", Op::FirstBitHigh, "The leading zeros of a dword; all ones for 0."),
    unary("FBL", Op::FirstBitLow, "The trailing zeros of a dword; all ones for 0."),
    row("BSF", ".T", "%d %a [%b]", Meaning::BitScan { forwards: true }, "The number of a dword's lowest set bit; all ones for 0. b is ignored."),
    row("BSB", ".T", "%d %a [%b]", Meaning::BitScan { forwards: false }, "The number of a dword's highest set bit; all ones for 0. b is ignored."),
    unary("CBIT", Op::CountBits, "The number of set bits, as a dword."),
    unary("BFREV", Op::ReverseBits, "Reverses the bits of a dword."),
    unary("BSWAP", Op::SwapBytes, "Reverses the bytes."),
    unary("RNDD", Op::Round(Rounding::Down), "Rounds down to a whole real."),
    unary("RNDU", Op::Round(Rounding::Up), "Rounds up to a whole real."),
    unary("RNDZ", Op::Round(Rounding::Zero), "Rounds towards zero to a whole real."),
    unary("RNDE", Op::Round(Rounding::Even), "Rounds to the nearest whole real, and ties to even."),
    unary("RCP", Op::Math(MathFn::Rcp), "1 ÷ a."),
    unary("RSQ", Op::Math(MathFn::Rsq), "1 ÷ √a."),
    unary("SQR", Op::Math(MathFn::Sqrt), "√a."),
    unary("SIN", Op::Math(MathFn::Sin), "The sine of a radians."),
    unary("COS", Op::Math(MathFn::Cos), "The cosine of a radians."),
    unary("LOG", Op::Math(MathFn::Log2), "The logarithm of a to base 2."),
    unary("EXP", Op::Math(MathFn::Exp2), "2 to the power a."),
    binary("POW", Op::Math(MathFn::Pow), "a to the power b."),
    row("SAT_CVT", ".D.S", "%d %a", Meaning::Convert { saturate: true }, "Converts from type S to type D, clamped to D."),
    row("F16TO32", ".D.S", "%d %a", Meaning::ConvertHalf { from: Type::F16, to: Type::F32 }, "The float for the half whose bits are in a."),
    row("F32TO16", ".D.S", "%d %a", Meaning::ConvertHalf { from: Type::F32, to: Type::F16 }, "The bits of the half nearest to a."),
    row("BITCAST", ".D.S", "{%d…} {%s…}", Meaning::Bitcast, "Joins the sources, lowest first, and splits the bits again."),
    row("BLOCKLOAD", BLOCK, "{%d…} %a B", Meaning::Load { block: true }, "Loads from a uniform address: value k of lane l is element k × width + l."),
    row("BLOCKSTORE", BLOCK, "%a {%s…} B", Meaning::Store { block: true }, "Stores at a uniform address: value k of lane l is element k × width + l."),
    row("ATOMIC", ".SPACE.OP", "%d {%a} %x… B", Meaning::Atomic, "Changes memory in one step, and gives the old value. OP is INC, DEC, ADD, SUB, AND, OR, XOR, XCHG, IMIN, IMAX, UMIN, UMAX, or CMPXCHG with the expected and the new value."),
    row("INDIRECT_MOV", ".T", "%d %s %i offset: N", Meaning::IndirectMove, "Reads structure argument s at byte i + N."),
    row("SYNC", ".FLAG…", "", Meaning::Sync, "workgroup is a barrier. local_read, local_write, global_read, global_write and image are fences."),
    row("SIMD_SIZE", ".T", "%d", Meaning::Provided(Input::SimdWidth), "The SIMD width."),
    row("SIMD_ID", ".T", "%d", Meaning::Provided(Input::LaneId), "This item's lane."),
    row("SIMD_SHUFFLE", ".T", "%d %a %i", Meaning::Exchange(Op::Shuffle), "The a of lane i."),
    row("SUBGROUP_BROADCAST", ".T", "%d %a Local ID: %i", Meaning::Exchange(Op::Shuffle), "The a of lane i."),
    row("WORKGROUP_BROADCAST", ".T", "%d %a… [Local X: %x [Local Y: %y [Local Z: %z]]] [(] [TheadID Map at SLM: N] [)]", Meaning::Exchange(Op::Broadcast), "The first source of the item with this local id."),
    vote("SIMD_ANY", Subgroup, false),
    vote("SIMD_ALL", Subgroup, true),
    vote("SUBGROUP_ANY", Subgroup, false),
    vote("SUBGROUP_ALL", Subgroup, true),
    vote("WORKGROUP_ANY", Workgroup, false),
    vote("WORKGROUP_ALL", Workgroup, true),
    fold("SUBGROUP_REDUCE_ADD", Subgroup, Reduce, Add),
    fold("SUBGROUP_REDUCE_MIN", Subgroup, Reduce, Min),
    fold("SUBGROUP_REDUCE_MAX", Subgroup, Reduce, Max),
    fold("SUBGROUP_INCLUSIVE_ADD", Subgroup, Inclusive, Add),
    fold("SUBGROUP_INCLUSIVE_MIN", Subgroup, Inclusive, Min),
    fold("SUBGROUP_INCLUSIVE_MAX", Subgroup, Inclusive, Max),
    fold("SUBGROUP_EXCLUSIVE_ADD", Subgroup, Exclusive, Add),
    fold("SUBGROUP_EXCLUSIVE_MIN", Subgroup, Exclusive, Min),
    fold("SUBGROUP_EXCLUSIVE_MAX", Subgroup, Exclusive, Max),
    fold("WORKGROUP_REDUCE_ADD", Workgroup, Reduce, Add),
    fold("WORKGROUP_REDUCE_MIN", Workgroup, Reduce, Min),
    fold("WORKGROUP_REDUCE_MAX", Workgroup, Reduce, Max),
    fold("WORKGROUP_INCLUSIVE_ADD", Workgroup, Inclusive, Add),
    fold("WORKGROUP_INCLUSIVE_MIN", Workgroup, Inclusive, Min),
    fold("WORKGROUP_INCLUSIVE_MAX", Workgroup, Inclusive, Max),
    fold("WORKGROUP_EXCLUSIVE_ADD", Workgroup, Exclusive, Add),
    fold("WORKGROUP_EXCLUSIVE_MIN", Workgroup, Exclusive, Min),
    fold("WORKGROUP_EXCLUSIVE_MAX", Workgroup, Exclusive, Max),
    row("SAMPLE", ".D.S", "surface id N coord u %u [coord v %v [coord w %w]] %d %d %d %d sampler idx N", Meaning::Sample, "Samples an image into the last four registers. With integer coordinates it reads one texel."),
    row("TYPED_WRITE", ".T", "surface id N coord u %u [coord v %v [coord w %w]] %r %g %b %a", Meaning::TypedWrite, "Writes one texel of an image."),
    row("GET_IMAGE_INFO", ".K", "%d surface id N info reg %r", Meaning::ImageInfo, "For K from 0 to 4, an image's width, height, depth, channel type or channel order."),
    row("MBREAD", ".T.COUNT", "{%d…} 2D surface id N byte coord x %x row coord y %y", Meaning::MediaRead, "Reads a block of an image: value k of lane l is element l of row k."),
    row("MBWRITE", ".T.COUNT", "2D surface id N byte coord x %x row coord y %y {%s…}", Meaning::MediaWrite, "Writes a block of an image: value k of lane l is element l of row k."),
    row("READ_ARF", "", "%d arf:N", Meaning::ReadArf, "With arf:11, the dwords of the timestamp register, one to a lane."),
    row("REGION", "", "%d %a offset: N", Meaning::Region, "Dword N of a, in every lane."),
    row("WAIT", "", "", Meaning::Wait, "Waits for a debugger."),
    row("PRINTF", "", "", Meaning::Printf, "Dropped: a dump has neither its format nor its operands."),
    row("CALC_TIMESTAMP", "", "pointer N (Type N)", RUNTIME, "Refused: it needs Beignet's profiling runtime."),
    row("STORE_PROFILING", "", "BTI N (Type N)", RUNTIME, "Refused: it needs Beignet's profiling runtime."),
    row("VME", "", "src_surface id N …", VIDEO, "Refused: motion estimation needs the video engine."),
    row("IME", "", "src_surface id N …", VIDEO, "Refused: motion estimation needs the video engine."),
    ]
};

/// The entry for a word of the text, such as `ADD.int32` or `.decl.dword`.
pub fn help(word: &str) -> Option<&'static Opcode> {
    Opcode::named(super::statement::split_head(word).0)
}
