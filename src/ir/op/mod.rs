//! The table of operations: each one's meaning, mnemonic, effect, divergence and types.

mod fields;
mod properties;

use std::fmt;

use self::{
    Divergence::{Always, Never, OfLaneNumber},
    Operand::{Address, Count, Of, Own, Part, Source, Space, Whole},
    Types::{Any, Bits, DwordIntegers, Dwords, DwordsAndQwords, Ignored, Integers, Numbers, Reals},
    fields::Field,
    properties::Effect,
};
pub use self::{
    fields::{Access, Array, AtomicOp, Combine, Comparison, Fence, Fold, MathFn, Rounding, Scope},
    properties::{
        BLOCK_DWORDS, Divergence, MAX_ELEMENTS, MESSAGE_DWORDS, Operand, Operands, Properties,
        Results, Types,
    },
};
use super::Type;

/// A row is a variant, the format of its mnemonic, and its [`Properties`], with other ones for the
/// values of its fields that differ.
macro_rules! operations {
    ($(
        $(#[$doc:meta])*
        $name:ident $(($only:ident: $only_type:ty))? $({ $($field:ident: $type:ty),+ })?
            => ($($mnemonic:tt)+), $row:expr $(, if $condition:expr => $other:expr)*;
    )*) => {
        /// Unless a variant says otherwise, its arguments and its one result have the instruction's
        /// type. Integers wrap. Reals round to nearest even, and the signature says whether `f32`
        /// arithmetic flushes denormals.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name $(($only_type))? $({ $($field: $type),+ })?,)*
        }

        impl Op {
            #[inline]
            #[allow(unused_variables)]
            pub fn properties(self) -> &'static Properties {
                match self {$(
                    Self::$name $(($only))? $({ $($field),+ })? => {
                        $(if $condition { return &const { $other }; })*
                        &const { $row }
                    }
                )*}
            }

            /// Every operation whose numeric fields are among `numbers`.
            pub fn all(numbers: &[u16]) -> Vec<Self> {
                let mut all = Vec::new();
                let mut add = |op| all.push(op);
                $(for_each_value! {
                    numbers, add(Self::$name $(($only))? $({ $($field),+ })?);
                    $($only: $only_type,)? $($($field: $type,)+)?
                })*
                all
            }
        }

        impl fmt::Display for Op {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match *self {
                    $(Self::$name $(($only))? $({ $($field),+ })? => write!(f, $($mnemonic)+),)*
                }
            }
        }
    };
}

macro_rules! for_each_value {
    ($numbers:ident, $body:expr;) => { $body; };
    ($numbers:ident, $body:expr; $field:ident: $type:ty, $($rest:tt)*) => {
        for $field in <$type>::values($numbers) {
            for_each_value! { $numbers, $body; $($rest)* }
        }
    };
}

const NONE: Operands = Operands::exactly(&[]);
const ONE: Operands = Operands::exactly(&[Own]);
const TWO: Operands = Operands::exactly(&[Own; 2]);
const THREE: Operands = Operands::exactly(&[Own; 3]);
const SHIFT: Operands = Operands::exactly(&[Own, Count]);
const LOCATION: Operands = Operands::exactly(&[Space, Address]);
const DWORD: Operand = Of(Type::U32);
const COORDINATE: Operand = Of(Type::S32);
const COLUMN_AND_ROW: Operands = Operands::exactly(&[COORDINATE; 2]);

const fn pure(types: Types, operands: Operands) -> Properties {
    Properties::pure(types, operands)
}

const fn load(operands: Operands, effect: Effect) -> Properties {
    pure(Numbers, operands).with(effect, Results::Elements)
}

const fn store(operands: Operands, effect: Effect) -> Properties {
    pure(Numbers, operands.then(Own, 1, MAX_ELEMENTS)).with(effect, Results::None)
}

const fn atomic(values: usize) -> Properties {
    let operands = LOCATION.then(Own, values, values);
    pure(DwordsAndQwords, operands).with(Effect::Observes, Results::One).diverging(Always)
}

const fn texel(coordinate: Operand) -> Properties {
    let operands = NONE.then(coordinate, 1, 3);
    pure(Dwords, operands).with(Effect::ReadsMemory, Results::Texel).diverging(Always)
}

const fn across_lanes(types: Types, operands: Operands, divergence: Divergence) -> Properties {
    pure(types, operands).with(Effect::ReadsLanes, Results::One).convergent().diverging(divergence)
}

const COMPARISON: Properties = pure(Any, TWO).with(Effect::Pure, Results::Bool);
const ORDERING: Properties = pure(Ignored, NONE).with(Effect::Orders, Results::None);

operations! {
    Copy => ("copy"), pure(Any, ONE);
    Add => ("add"), pure(Numbers, TWO).commutative();
    Sub => ("sub"), pure(Numbers, TWO);
    Mul => ("mul"), pure(Numbers, TWO).commutative();
    /// A real product that may be fused with a sum that uses it.
    LooseMul => ("loose_mul"), pure(Reals, TWO).commutative();
    /// Integers truncate. `f16` and `f32` give a × (1 ÷ b), and `f64` is correctly rounded.
    Div => ("div"), pure(Numbers, TWO);
    /// The correctly rounded quotient.
    ExactDiv => ("exact_div"), pure(Reals, TWO);
    /// The correctly rounded square root.
    ExactSqrt => ("exact_sqrt"), pure(Reals, ONE);
    Rem => ("rem"), pure(Integers, TWO);
    MulHigh => ("mul_high"), pure(Integers, TWO).commutative();
    AddSat => ("add_sat"), pure(Integers, TWO).commutative();
    SubSat => ("sub_sat"), pure(Integers, TWO);
    /// a·b + c, clamped.
    MadSat => ("mad_sat"), pure(Integers, THREE);
    /// (a + b) >> 1, with no carry lost.
    HalfAdd => ("half_add"), pure(Integers, TWO);
    /// (a + b + 1) >> 1, with no carry lost.
    RoundedHalfAdd => ("rounded_half_add"), pure(Integers, TWO);
    /// a·b + c, rounded once.
    Mad => ("mad"), pure(Reals, THREE);
    /// t·a + (1 − t)·b.
    Lerp => ("lerp"), pure(Reals, THREE);
    Neg => ("neg"), pure(Numbers, ONE);
    Abs => ("abs"), pure(Numbers, ONE);
    /// Of a real and a NaN, `Min` and `Max` give the real.
    Min => ("min"), pure(Numbers, TWO).commutative();
    Max => ("max"), pure(Numbers, TWO).commutative();
    And => ("and"), pure(Bits, TWO).commutative();
    Or => ("or"), pure(Bits, TWO).commutative();
    Xor => ("xor"), pure(Bits, TWO).commutative();
    Not => ("not"), pure(Bits, ONE);
    /// A shift's count is taken modulo 32, or modulo 64 for a qword.
    Shl => ("shl"), pure(Integers, SHIFT);
    /// Fills with zeros, whatever the type's sign.
    Shr => ("shr"), pure(Integers, SHIFT);
    /// Fills with the top bit, whatever the type's sign.
    Asr => ("asr"), pure(Integers, SHIFT);
    /// Gives 32 for 0.
    LeadingZeros => ("leading_zeros"), pure(DwordIntegers, ONE);
    /// The leading zeros, but all ones for 0.
    FirstBitHigh => ("first_bit_high"), pure(DwordIntegers, ONE);
    /// The trailing zeros, but all ones for 0.
    FirstBitLow => ("first_bit_low"), pure(DwordIntegers, ONE);
    CountBits => ("count_bits"), pure(DwordIntegers, ONE);
    ReverseBits => ("reverse_bits"), pure(DwordIntegers, ONE);
    SwapBytes => ("swap_bytes"), pure(Integers, ONE);
    Round(rounding: Rounding) => ("round.{}", rounding.row()), pure(Reals, ONE);
    Math(function: MathFn) => ("{}", function.row()), pure(Reals, ONE),
        if function == MathFn::Pow => pure(Reals, TWO);
    /// The type is the arguments'.
    Compare(how: Comparison) => ("{}", how.row()), COMPARISON,
        if matches!(how, Comparison::Eq | Comparison::Ne) => COMPARISON.commutative();
    /// Takes a bool, then the values for true and for false.
    Select => ("select"), pure(Any, Operands::exactly(&[Of(Type::Bool), Own, Own]));
    /// An integer extends by the sign of `from`, and clamps if `saturate`. A real always clamps to
    /// an integer's range, and NaN gives 0.
    Convert { from: Type, saturate: bool }
        => ("convert{}.{}.to", if saturate { "_sat" } else { "" }, from.name()),
        pure(Numbers, Operands::exactly(&[Source]));
    /// Parts count from the low end.
    Extract(part: u8) => ("extract.{}", part), pure(Numbers, Operands::exactly(&[Whole]));
    /// The lowest part comes first.
    Concat => ("concat"), pure(Numbers, NONE.then(Part, 1, 8));

    /// Gives consecutive elements.
    Load(access: Access) => ("load{}", access), load(LOCATION, Effect::ReadsMemory),
        if access.volatile => load(LOCATION, Effect::Observes);
    Store(access: Access) => ("store{}", access), store(LOCATION, Effect::WritesMemory),
        if access.volatile => store(LOCATION, Effect::Publishes);
    /// At a uniform address, result k of lane l is element k × width + l. The first lane must be on.
    BlockLoad => ("block_load"), load(LOCATION, Effect::ReadsMemory).convergent().diverging(Always);
    /// Every lane must be on, and the address a multiple of 16.
    BlockStore => ("block_store"), store(LOCATION, Effect::WritesMemory).convergent();
    /// Gives the old value. `CompareExchange` takes the expected value first.
    Atomic(op: AtomicOp) => ("atomic.{}", op.row().0), atomic(1),
        if op.operands() == 0 => atomic(0),
        if op.operands() == 2 => atomic(2);
    /// Reads an argument at a byte offset, which is a multiple of the size read. An offset that no
    /// lane meant could lie outside the registers.
    ReadArgument(index: u16) => ("read_argument.{}", index),
        pure(Numbers, Operands::exactly(&[DWORD])).with(Effect::Unspeculatable, Results::One);

    /// As `ReadArgument`, from a piece of constant data, which the thread keeps in registers.
    ReadConstant(index: u16) => ("read_constant.{}", index),
        pure(Numbers, Operands::exactly(&[DWORD])).with(Effect::Unspeculatable, Results::One);
    /// Each item has an array of dwords for each number and length, which lies in registers.
    /// [`Array::element`] says which one an index names.
    ReadArray(array: Array) => ("read_array{}", array),
        pure(Dwords, Operands::exactly(&[DWORD])).with(Effect::ReadsMemory, Results::One).diverging(Always);
    /// Takes the index, and then the value.
    WriteArray(array: Array) => ("write_array{}", array),
        pure(Dwords, Operands::exactly(&[DWORD, Own])).with(Effect::WritesMemory, Results::None);

    Sample { bti: u8, sampler: u8 } => ("sample.bti{}.sampler{}", bti, sampler), texel(Of(Type::F32));
    ReadTexel { bti: u8 } => ("read_texel.bti{}", bti), texel(COORDINATE);
    WriteTexel { bti: u8 } => ("write_texel.bti{}", bti),
        pure(Dwords, Operands::exactly(&[Own; 4]).then(COORDINATE, 1, 3))
            .with(Effect::WritesMemory, Results::None);
    /// At a uniform byte column and row, result k of lane l is element l of row k.
    MediaLoad { bti: u8 } => ("media_load.bti{}", bti),
        load(COLUMN_AND_ROW, Effect::ReadsMemory).convergent().diverging(Always);
    MediaStore { bti: u8 } => ("media_store.bti{}", bti),
        store(COLUMN_AND_ROW, Effect::WritesMemory).convergent();

    /// Waits for the whole work-group, after the fence.
    Barrier(fence: Fence) => ("barrier{}", fence), ORDERING.convergent();
    Fence(fence: Fence) => ("fence{}", fence), ORDERING;
    Collective { scope: Scope, fold: Fold, combine: Combine }
        => ("{}_{}_{}", scope.row(), fold.row(), combine.row()), across_lanes(Numbers, ONE, Always),
        if fold == Fold::Reduce => across_lanes(Numbers, ONE, Never);
    /// Whether a bool holds in any, or in all, of the active items.
    Vote { scope: Scope, all: bool } => ("{}_{}", scope.row(), if all { "all" } else { "any" }),
        across_lanes(Types::Bool, ONE, Never);
    /// Gives the value that the numbered lane has.
    Shuffle => ("shuffle"), across_lanes(Numbers, ONE.then(DWORD, 1, 1), OfLaneNumber);
    /// Gives the value that the item with these local ids has.
    Broadcast => ("broadcast"), across_lanes(Numbers, ONE.then(DWORD, 1, 3), Never);
    /// Lane l gets dword l modulo 8 of the timestamp register.
    Timestamp => ("timestamp"),
        pure(Dwords, NONE).with(Effect::ReadsMemory, Results::One).diverging(Always);
    DebuggerWait => ("debugger_wait"), ORDERING;
    /// Keeps its argument alive, and makes no code.
    Keep => ("keep"), pure(Any, ONE).with(Effect::Orders, Results::None);
}
