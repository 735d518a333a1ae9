//! The operands of each instruction that kernels use. Names and numbers come from the `spirv` crate.

use std::{borrow::Cow, sync::LazyLock};

use rustc_hash::FxHashMap;

/// A letter for each operand: `T` the result's type, `R` the result, `i` an id, `n` a number, `s` a
/// string, `v` a value of the result's type, `x` an extended instruction, `o` an opcode, `c` a case
/// of a switch, and otherwise one of [`ENUMS`] or [`MASKS`]. The last may repeat, or be left out.
const INSTRUCTIONS: &[(&str, &str)] = &[
    ("", "Nop FunctionEnd Return Unreachable NoLine"),
    ("s", "SourceContinued SourceExtension Extension ModuleProcessed"),
    ("Lnis", "Source"),
    ("is", "Name"),
    ("ins", "MemberName"),
    ("Rs", "String ExtInstImport TypeOpaque"),
    ("n", "LoopControlINTEL"),
    ("in", "Line LifetimeStart LifetimeStop"),
    ("C", "Capability"),
    ("AM", "MemoryModel"),
    ("Eisi", "EntryPoint"),
    ("iX", "ExecutionMode ExecutionModeId"),
    ("iD", "Decorate DecorateId DecorateString"),
    ("inD", "MemberDecorate"),
    (
        "R",
        "TypeVoid TypeBool TypeSampler TypeEvent TypeDeviceEvent TypeReserveId TypeQueue DecorationGroup Label",
    ),
    ("Rn", "TypeInt TypeFloat"),
    ("Rin", "TypeVector"),
    (
        "Ri",
        "TypeSampledImage TypeArray TypeStruct TypeFunction AliasDomainDeclINTEL AliasScopeDeclINTEL AliasScopeListDeclINTEL",
    ),
    ("RidnnnnFQ", "TypeImage"),
    ("RSi", "TypePointer"),
    ("RQ", "TypePipe"),
    ("iS", "TypeForwardPointer"),
    ("TRv", "Constant SpecConstant"),
    ("TRanf", "ConstantSampler"),
    ("TRo", "SpecConstantOp"),
    ("TRUi", "Function"),
    ("TRSi", "Variable"),
    ("TRix", "ExtInst"),
    ("TRim", "Load"),
    ("iim", "Store CopyMemory"),
    ("iiim", "CopyMemorySized"),
    ("TRin", "CompositeExtract"),
    ("TRiin", "VectorShuffle CompositeInsert"),
    ("TRiiI", "ImageSampleExplicitLod ImageRead"),
    ("iiiI", "ImageWrite"),
    ("TRiS", "GenericCastToPtrExplicit"),
    ("TRiiP", "SDot UDot SUDot"),
    ("TRiiiP", "SDotAccSat UDotAccSat SUDotAccSat"),
    ("iiO", "LoopMerge"),
    ("iB", "SelectionMerge"),
    ("iiin", "BranchConditional"),
    ("iic", "Switch"),
    (
        "i",
        "Branch ReturnValue GroupDecorate ControlBarrier MemoryBarrier AtomicStore AtomicFlagClear \
        GroupWaitEvents SubgroupBlockWriteINTEL SubgroupImageBlockWriteINTEL AssumeTrueKHR",
    ),
    (
        "TRiGi",
        "GroupIAdd GroupFAdd GroupFMin GroupUMin GroupSMin GroupFMax GroupUMax GroupSMax \
        GroupNonUniformBallotBitCount GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul \
        GroupNonUniformFMul GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax \
        GroupNonUniformUMax GroupNonUniformFMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr \
        GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor",
    ),
    (
        "TRi",
        "Undef ConstantTrue ConstantFalse ConstantComposite ConstantNull SpecConstantTrue SpecConstantFalse \
        SpecConstantComposite FunctionParameter FunctionCall Phi AccessChain InBoundsAccessChain PtrAccessChain \
        InBoundsPtrAccessChain GenericPtrMemSemantics SizeOf VectorExtractDynamic VectorInsertDynamic \
        CompositeConstruct CopyObject CopyLogical ExpectKHR SampledImage Image ImageQueryFormat ImageQueryOrder \
        ImageQuerySizeLod ImageQuerySize ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert \
        ConvertPtrToU SatConvertSToU SatConvertUToS ConvertUToPtr PtrCastToGeneric GenericCastToPtr Bitcast \
        SNegate FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem SMod FRem FMod VectorTimesScalar Dot \
        IAddCarry ISubBorrow UMulExtended SMulExtended Any All IsNan IsInf IsFinite IsNormal SignBitSet \
        LessOrGreater Ordered Unordered LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot Select \
        IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan \
        ULessThanEqual SLessThanEqual FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan \
        FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual \
        FUnordGreaterThanEqual PtrEqual PtrNotEqual PtrDiff ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical \
        BitwiseOr BitwiseXor BitwiseAnd Not BitReverse BitCount BitFieldInsert BitFieldSExtract BitFieldUExtract \
        AtomicLoad AtomicExchange AtomicCompareExchange \
        AtomicCompareExchangeWeak AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub AtomicSMin AtomicUMin \
        AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT \
        AtomicFlagTestAndSet GroupAsyncCopy GroupAll GroupAny GroupBroadcast GroupNonUniformElect GroupNonUniformAll \
        GroupNonUniformAny GroupNonUniformAllEqual GroupNonUniformBroadcast GroupNonUniformBroadcastFirst \
        GroupNonUniformBallot GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract \
        GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB GroupNonUniformShuffle GroupNonUniformShuffleXor \
        GroupNonUniformShuffleUp GroupNonUniformShuffleDown GroupNonUniformRotateKHR SubgroupShuffleINTEL \
        SubgroupShuffleDownINTEL SubgroupShuffleUpINTEL SubgroupShuffleXorINTEL SubgroupBlockReadINTEL \
        SubgroupImageBlockReadINTEL PtrCastToCrossWorkgroupINTEL CrossWorkgroupCastToPtrINTEL",
    ),
];

/// By the instruction's name without its `Op`.
pub fn operands(name: &str) -> Option<&'static str> {
    static BY_NAME: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        INSTRUCTIONS
            .iter()
            .flat_map(|&(operands, names)| names.split(' ').map(move |name| (name, operands)))
            .collect()
    });
    BY_NAME.get(&*usual(name)).copied()
}

macro_rules! enums {
    ($($letter:literal $name:ident),*) => {
        &[$(($letter, |number| spirv::$name::from_u32(number).map(|it| format!("{it:?}")))),*]
    };
}

type Namer = fn(u32) -> Option<String>;

pub const ENUMS: &[(char, Namer)] = enums!(
    'L' SourceLanguage, 'C' Capability, 'A' AddressingModel, 'M' MemoryModel, 'E' ExecutionModel, 'X' ExecutionMode,
    'D' Decoration, 'd' Dim, 'F' ImageFormat, 'Q' AccessQualifier, 'S' StorageClass, 'a' SamplerAddressingMode,
    'f' SamplerFilterMode, 'G' GroupOperation, 'P' PackedVectorFormat, 'b' BuiltIn, 'p' FunctionParameterAttribute,
    'r' FPRoundingMode, 'l' LinkageType, 'o' Op, 'x' OpenclStd100Op
);

/// The names of each mask's bits, from the lowest. A dash is a bit with no name.
pub const MASKS: &[(char, &str)] = &[
    ('m', "Volatile Aligned Nontemporal"),
    ('U', "Inline DontInline Pure Const"),
    (
        'I',
        "Bias Lod Grad ConstOffset Offset ConstOffsets Sample MinLod - - - - SignExtend ZeroExtend Nontemporal",
    ),
    ('B', "Flatten DontFlatten"),
    (
        'O',
        "Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations IterationMultiple PeelCount PartialCount",
    ),
    (
        'h',
        "NotNaN NotInf NSZ AllowRecip Fast - - - - - - - - - - - AllowContract AllowReassoc AllowTransform",
    ),
];

/// What follows a value of an enum or a bit of a mask, or an extended instruction. Here a capital
/// `N` is exactly one number.
pub fn parameters(letter: char, name: &str) -> &'static str {
    match (letter, name) {
        ('D', "BuiltIn") => "b",
        ('D', "FuncParamAttr") => "p",
        ('D', "FPRoundingMode") => "r",
        ('D', "FPFastMathMode") => "h",
        ('D', "LinkageAttributes") => "sl",
        ('D', "UserSemantic") => "s",
        ('D', "AliasScopeINTEL" | "NoAliasINTEL") | ('X', "FPFastMathDefault") => "i",
        ('D' | 'X', _) if name.ends_with("Id") && name != "SpecId" => "i",
        ('D' | 'X' | 'O', _) => "n",
        ('m', "Aligned") => "N",
        ('I', _) => "i",
        ('x', "vloadn" | "vload_halfn" | "vloada_halfn") => "iin",
        ('x', _) if name.ends_with("_r") && name != "lgamma_r" => "iiir",
        ('x', _) => "i",
        _ => "",
    }
}

/// Those of the instructions above. The last few only give hints.
pub const CAPABILITIES: &str = "Addresses Linkage Kernel Vector16 Float16Buffer Float16 Float64 Int64 Int64Atomics \
    ImageBasic ImageReadWrite Groups Int16 Int8 GenericPointer LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer \
    SubgroupDispatch GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot \
    GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformRotateKHR \
    SubgroupShuffleINTEL SubgroupBufferBlockIOINTEL SubgroupImageBlockIOINTEL DenormPreserve DenormFlushToZero \
    SignedZeroInfNanPreserve RoundingModeRTE AtomicFloat32AddEXT AtomicFloat64AddEXT AtomicFloat32MinMaxEXT \
    AtomicFloat64MinMaxEXT DotProduct DotProductKHR DotProductInput4x8Bit DotProductInput4x8BitKHR \
    DotProductInput4x8BitPacked DotProductInput4x8BitPackedKHR BitInstructions FloatControls2 FPFastMathModeINTEL \
    ExpectAssumeKHR OptNoneINTEL OptNoneEXT VectorAnyINTEL KernelAttributesINTEL USMStorageClassesINTEL \
    UnstructuredLoopControlsINTEL MemoryAccessAliasingINTEL CacheControlsINTEL RuntimeAlignedAttributeINTEL";

/// A name as tools have long spelt it. Khronos has since given some of Intel's another ending.
pub fn usual(name: &str) -> Cow<'_, str> {
    name.strip_suffix("ALTERA").map_or(name.into(), |stem| format!("{stem}INTEL").into())
}
