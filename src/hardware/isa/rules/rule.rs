//! The hardware's rules, each as the sentence that states it.

use std::fmt;

use crate::support::table::table;

table! {
    pub enum Rule: &'static str {
        // Channels and flags
        OperandBytes => "The execution size times the largest element size is at most 64 bytes.",
        ChannelGroup => "The first channel is a multiple of the execution size, and the last is at most 31.",
        IvbNibble => "On Ivy Bridge, only an instruction on doubles can start at channel 4 of a group of 8.",
        Gen7Simd32 => "Before Gen8, a SIMD32 instruction has no conditional modifier and ignores the mask.",
        FlagRange => "Only f0.0 and f1.0 have bits for channels 16 to 31.",

        // Regions
        ElementAlignment => "An operand starts at a multiple of its element size.",
        WidthWithinExec => "A region's width is at most the execution size.",
        SingleRow => "In a region of one row with a horizontal stride, the vertical stride is the width times that stride.",
        WidthOne => "A region of width 1 has horizontal stride 0.",
        SingleChannel => "The sources of an instruction with one channel have the region <0;1,0>.",
        ZeroStrides => "A region whose strides are both 0 has width 1.",
        DestinationStrideZero => "A destination's stride is not 0.",
        RowCrossesRegister => "A row of a region lies in one register: only the vertical stride can reach the next.",
        TwoRegisters => "An operand reaches into at most two registers.",
        PastLastRegister => "No operand or message reaches past r127.",
        EvenOwords => "Before Gen9, a destination in one register that is fed from two lies in one half of it, or evenly in both.",
        EvenRegisters => "Before Gen9, and for math, a destination in two registers has half of its channels in each.",
        Gen7SourceHalves => "Before Gen8, each of two destination registers is fed from one source register, at the same offset in both.",
        Gen7SourceSpan => "Before Gen8, a destination in two registers needs sources in two, except for scalars and for packed words in src0 that widen to packed dwords.",
        Gen7MaskedHalves => "Before Gen8, a masked instruction that writes two registers has 8 channels in each, or 4 doubles.",
        HalvesOverlap => "An instruction that writes two registers runs as two halves, so the first must not overwrite what the second reads; on Broxton, any part of a register that it reads.",
        VectorAlignment => "With a vector immediate, the destination starts at a multiple of 16 bytes.",
        VectorStride => "The elements of a :v or :uv immediate go to consecutive words of the destination, and those of a :vf to dwords.",
        AddressPerRow => "Only an indirect src0 can have an address for each row, and not in SIMD32.",
        Gen7AddressPerRow => "Before Gen8, a source with an address for each row can feed only one destination register.",
        AddressRange => "a0 has 8 addresses before Gen8, and 16 from then on.",
        Align16Stride => "In Align16 mode a vertical stride is 0 or 4, or from Haswell on 2.",
        IvbAlign16Width => "On Ivy Bridge, an Align16 instruction, such as one with three sources, has at most 8 dword channels.",
        Align16Conversion => "In Align16 mode, a conversion between sizes has one register on each side.",

        // Types
        TypeExists => "Halves exist from Gen8, 64-bit integers on Gen8 and Gen9, and doubles up to Gen9.",
        DestinationStride => "A destination narrower than the execution type steps by that type's size, though bytes may always step by dwords.",
        DestinationAlignment => "A destination narrower than the execution type is aligned to that type.",
        PackedBytes => "Only a mov that copies bytes unchanged can write them packed.",
        ByteAndQword => "No instruction converts between bytes and a 64-bit type.",
        HalfAndQword => "No instruction converts between halves and a 64-bit type.",
        HalfAndInteger => "A conversion between halves and integers writes to aligned dwords.",
        MixedSources => "The sources are all integers, all doubles, or all floats and halves.",
        FloatResult => "Only mov converts floats to integers, or to and from doubles.",
        SourceType => "The opcode does not take sources of this type.",
        DestinationType => "The opcode does not give a result of this type.",
        MixedFloatsExist => "On Broadwell only mov can have both floats and halves.",
        MixedFloatsIndirect => "An instruction with both floats and halves has no indirect source.",
        MixedFloatsWidth => "An instruction with both floats and halves has at most 8 channels, if it writes packed halves or computes floats.",
        MixedFloatsPacked => "An instruction with both floats and halves writes packed halves at a multiple of 16 bytes.",
        MixedFloatsAlign16 => "In Align16 mode, an instruction with both floats and halves reads packed general registers.",
        MixedFloatsAccumulator => "An instruction with both floats and halves that reads the accumulator writes halves with stride 2.",
        MixedFloatsMath => "A math with both floats and halves reads its halves with a stride.",
        QwordStride => "On Cherry View and Broxton, the operands of a 64-bit operation or a dword multiply step by the same whole qwords, except for scalars.",
        QwordRows => "On Cherry View and Broxton, a source of a 64-bit operation or a dword multiply has a vertical stride of its width times its horizontal stride.",
        QwordOffset => "On Cherry View and Broxton, the operands of a 64-bit operation or a dword multiply start at the same offset, except for scalars.",
        QwordIndirect => "On Cherry View and Broxton, a 64-bit operation or a dword multiply has no indirect operand.",
        QwordArchitecture => "On Cherry View and Broxton, a 64-bit operation or a dword multiply uses no accumulator or other architecture register.",
        QwordDependencies => "On Cherry View and Broxton, a 64-bit operation or a dword multiply has neither NoDDClr nor NoDDChk.",

        ByteSource => "From Gen11, only src0 can be a byte.",
        AlignedReals => "On Xe-HPG, the sources of an instruction that writes reals have the destination's stride and offset, except for scalars.",
        IndirectReals => "On Xe-HPG, a real source has no address for each row.",

        // Opcodes
        Illegal => "The illegal instruction raises an exception.",
        NoSaturation => "The opcode cannot saturate.",
        NoCondition => "The opcode takes no conditional modifier.",
        NoSourceModifier => "The opcode takes no source modifier.",
        NoPredicate => "The opcode cannot be predicated.",
        NeedsCondition => "cmp, cmpn and csel need a conditional modifier.",
        Select => "sel has either a predicate or a conditional modifier.",
        SelectConverts => "sel does not convert: its destination is as wide as its widest source.",
        LogicAbsolute => "From Gen8, a logic instruction takes no absolute value.",
        LogicCondition => "A logic instruction cannot test for overflow or NaN.",
        Gen7CompareSwitch => "Before Gen8, a compare whose destination is null has the Switch option.",
        IvbCompareWidth => "On Ivy Bridge, a compare of dwords that writes a register has at most 8 channels.",
        MultiplyOrder => "When a dword is multiplied by a narrower integer, the dword is src0.",
        MultiplyModifiers => "A multiply of dwords to 32 bits or fewer has no saturation and no conditional modifier.",
        DwordMultiply => "From Gen11, the second factor of an integer multiply is at most a word.",
        MultiplySourceModifier => "On Tiger Lake, a multiply of a dword by a narrower integer takes no source modifier.",
        MathExists => "Gen12 has no fdiv and no pow, and Xe-HPG no integer division.",
        Rotate => "A rotate's source is as wide as its destination.",
        Align1Only => "From Gen11 there is no Align16 mode.",
        Token => "From Gen12 a send or a math takes a token, unless it ends the thread. No other instruction does.",
        MultiplyToFloat => "A multiply of dwords cannot give a float.",
        MathOperands => "math reads and writes general registers directly, though from Gen8 src1 may be an immediate.",
        MathRegions => "The destination of a math has stride 1 before Gen8. From then on its operands have the same stride and offset, except for scalars.",
        MathWidth => "Integer division, and math on halves, has at most 8 channels.",
        DivisionTypes => "The sources of an integer division are both :d or both :ud.",
        DotProduct => "A dot product has at least 4 channels, and packed operands.",
        Plane => "line and pln have 8 or 16 channels, and src0 is a scalar at a multiple of 16 bytes.",
        IndexedMove => "movi reads an indirect source of the destination's type.",
        HalfDestination => "In Align1 mode, f32to16 writes the low words of consecutive dwords: aligned, and with stride 2.",
        AbsoluteDifferences => "sad2 and sada2 have at least 2 channels.",
        TernaryAlignment => "Before Gen11, an operand of a three-source instruction that is no scalar starts at a multiple of 16 bytes, and at a register's start if it is longer than that.",
        TernaryWidth => "A three-source instruction has one channel, or at least 16 bytes of them.",
        TernaryScalarDouble => "A three-source instruction of several channels cannot replicate a double.",
        TernaryScalarHalf => "On Broadwell a three-source instruction of several channels cannot replicate a half.",
        TernaryLoneHalf => "A three-source instruction of one channel writes a half in the first 8 bytes of an oword.",
        ScalarTernary => "A three-source instruction of one channel that obeys the mask or uses a flag writes to the first of an aligned group of four elements, or of two doubles.",
        Jump => "jmpi has one channel and NoMask.",
        BranchAlign1 => "From Gen8, a branch is in Align1 mode.",
        BranchDistance => "A branch's distances are multiples of 8 bytes.",
        BranchSwitch => "Before Gen8, brc and brd have the Switch option.",
        Call => "A call saves its return address in an aligned pair of dwords.",
        Wait => "wait has one channel, and names a notification register.",

        // Architecture registers
        RegisterExists => "The target has no such architecture register.",
        RegisterExtent => "An operand does not reach past the end of a0, or of a flag register.",
        NullSource => "The null register cannot be read.",
        ArchitectureSource => "Only src0 can be an architecture register, though from Gen11 any source can be the accumulator.",
        ControlSwitch => "Before Gen12, an instruction that names cr0, or writes sr0, tm0 or ip, has the Switch option.",
        AccumulatorSource => "The opcode cannot name the accumulator as a source.",
        AccumulatorDestination => "The opcode cannot write the accumulator.",
        AccumulatorWriteNeeded => "addc and subb have the AccWrEn option, as mach does before Gen11.",
        AccumulatorWrittenTwice => "An instruction with AccWrEn does not also name the accumulator as its destination.",
        AccumulatorsDiffer => "An instruction that reads and writes an accumulator names the same one for both.",
        IvbAccumulatorMove => "On Ivy Bridge, a mov does not both read and write the accumulator.",
        AccumulatorIntegers => "The accumulator holds no bytes, and before Gen12 at most 8 dwords, in acc0.",
        AccumulatorModifier => "A logic instruction cannot modify an accumulator that it reads.",
        AccumulatorSwizzle => "An accumulator that is read has no swizzle.",
        Gen8MultiplyAccumulator => "On Gen8, a multiply of two dwords cannot write the accumulator.",

        // Messages
        MessageExists => "The descriptor names a message that the shared function has on this target.",
        PayloadPlace => "A payload is at least one general register, addressed directly.",
        SecondPayload => "The second part of a payload lies in general registers apart from the first, or is null and empty.",
        ResponsePlace => "A response is at most 16 general registers, and starts at a register's first byte.",
        LastRegisterOverlap => "From Gen8, a response that ends in r127 does not overlap its payload.",
        EndOfThreadPayload => "The payload of the message that ends a thread lies in r112 to r127.",
        EndOfThreadMessage => "The message that ends a thread has no response, and is no access to a buffer or to the gateway.",
        Header => "Block, scratch and fence messages have a header, as typed ones do before Gen9; scattered A64 messages have none.",
        PayloadLength => "The payload's length is that of the message's header, addresses and data.",
        ResponseLength => "The response's length is that of the data that the message returns.",
        MessageChannels => "A message moves at least one of x, y, z and w, and an untyped write skips none before its last.",
        ReservedSurface => "Surfaces 240 to 251 are not in the binding table.",
        LocalBlock => "Before Gen11, a block message does not reach local memory.",
        A64Width => "Before Gen9, an A64 message has 8 lanes.",
        LscWidth => "An LSC message has at most 16 lanes, and one if it moves a block.",
        SamplerLength => "A sampler message's payload is at most 11 registers.",
    }
}

impl Rule {
    pub const fn sentence(self) -> &'static str {
        self.row()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sentence())
    }
}
