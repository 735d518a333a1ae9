//! Why a machine instruction is there.

use crate::support::table::table;

table! {
    incomparable
    /// A row is the sentence that the page shows.
    pub enum Rule: &'static str {
        Foreign => "Decoded from the given bytes.",

        Direct => "The hardware has this operation.",
        Scalar => "Its operands are equal in all lanes, so it runs once, on one lane, whatever the mask.",
        Constant => "The operand that takes this constant cannot be an immediate, so a register holds it.",
        ConstantPair => "Two constants lie side by side, so one 64-bit immediate loads both.",
        Conversion => "A move between two types converts.",
        ConversionStep => "No move converts between a byte and a 64-bit type, so a dword stands between.",
        HalfStorage => "This target has no half type, only instructions that convert to and from it.",
        Modifier => "A source modifier does this, and no user could take the modifier itself.",
        Saturate => "The destination modifier .sat clamps the exact result to the type.",
        SaturatingSubtract => "Negating a dword source can overflow, so the difference is clamped another way.",
        MinMax => "sel with a condition picks the lesser or the greater, and needs no flag.",
        Mad => "mad multiplies and adds with one rounding. Its first source is the addend.",
        ShortMultiply => "One factor fits in 16 bits, and every target multiplies 32 by 16 bits at once.",
        SplitMultiply => "This target cannot freely multiply two dwords, so it adds two 32×16 products.",
        WideningMultiply => "Both factors fit in a dword, and mul gives all 64 bits of their product.",
        LongMultiply => "No target multiplies qwords: the low dwords give a whole product, and the cross products add to its high half.",
        AccumulatorMultiply => "This target has no 64-bit types: mul and mach build the product in the accumulator, eight lanes at a time.",
        Average => "avg adds at full precision and rounds up; a dropped low bit corrects that where needed.",
        BitField => "bfe and bfi2 shift and mask in one instruction.",
        Field => "The field is a whole byte or word, so a region reads it.",
        SwapBytes => "Regions pick the bytes, in the opposite order.",
        Math => "The math unit has this function.",
        Pack => "The parts of a wider value are written through strided regions.",
        Unpack => "Several instructions read this part of a 64-bit value, and a packed copy spares each of them a split.",
        LaneId => "A vector immediate gives each lane its number.",
        StackPointer => "An item's stack lies at (hardware thread id × width + lane) × its size.",
        ArchitectureRegister => "It reads or waits on an architecture register.",

        Compare => "cmp sets a flag bit for each lane.",
        CompareChain => "A predicated cmp changes only the lanes that it runs on, so it ands or ors into the flag.",
        Boolean => "Outside a flag, a boolean is 0 or −1 in each lane.",
        Select => "sel picks a source by the flag.",
        PredicatedUpdate => "One arm of the select is the old value, so the other is computed in place under a predicate.",
        FlagEvicted => "More conditions are live here than there are flags, so one waits in a register.",

        If => "The condition varies by lane: if, else and endif switch lanes off, and skip a part that no lane takes.",
        UniformBranch => "The condition is equal in all lanes, so the whole thread jumps.",
        Loop => "Lanes may leave this loop at different times: while repeats it until none is left.",
        Break => "These lanes leave the loop, and wait after its while.",
        FarBranch => "This target's branch distances have 16 bits, so the far ones stand together and jumps lead to them.",
        SecondEndif => "On this target an else can skip its endif once every lane has left by break, so a second one stands after it.",
        Phi => "It carries a value to where control flow joins, and its two ends could not share a register.",
        Undefined => "The value has no content on this path.",
        Keep => "Nothing in the fragment uses this result, which is kept so that its code shows.",
        EndThread => "A thread ends by sending a copy of r0, from r112 or above, to the unit that started it.",

        Payload => "A message takes its operands from consecutive registers, a dword or a qword for each lane.",
        Header => "This message takes a header register.",
        Untyped => "An untyped message moves up to four aligned dwords for each lane.",
        ByteScattered => "A byte-scattered message moves a byte, a short or a dword at any address, in a dword for each lane.",
        UniformAccess => "The address is equal in all lanes, so one lane makes the access, whatever the mask.",
        Absolute => "An A64 message takes 64-bit addresses, and no surface.",
        Block => "A block message moves consecutive bytes to or from whole registers.",
        Atomic => "The data port does the operation, and replies only if the old value is used.",
        Sampler => "The sampler reads the image and converts its format.",
        TypedWrite => "A typed write converts to the image's format, for eight lanes at a time.",
        Indirect => "The address register a0 gives each lane the byte address of its source.",
        LocalMemorySetup => "On this target a thread must copy its local memory index from r0.0 to sr0.1.",
        KeepDenormals => "Denormals are kept only if cr0 says so.",

        Fence => "A fence replies once earlier writes can be seen, and the thread waits for the reply.",
        SamplerFlush => "The sampler's cache does not see writes to an image, so an image fence empties it.",
        Barrier => "The thread sends its group's barrier id from r0.2 to the gateway, and waits for the notification.",
        Identity => "The fold runs on all lanes, so those that are off must hold the operation's identity.",
        Fold => "Each step folds half of what is left, whatever the mask.",
        Scan => "Each step doubles the length of the scanned runs, whatever the mask.",
        Vote => "A masked cmp into a preset flag leaves a bit for each lane that is on.",
        Partial => "The threads of a group exchange their partial results through local memory.",
        PartialsBarrier => "A barrier must stand between the writes of the partial results and their reads; a fence is not enough.",
        AreaReuse => "Another thread may still be reading this local memory for an earlier collective.",
        Gateway => "A gateway forward message writes the partial result into the next thread's registers.",
        Broadcast => "One item writes its value to local memory, and after a barrier every thread reads it.",

        Split => "An operand may span at most two registers, evenly, so the instruction is issued in parts.",
        EightLanes => "On this target the instruction runs on at most eight lanes, so it is issued in halves.",
        PlainOperand => "Three-source and math instructions take few regions, so this copies a source to one that they do take.",
        QwordRegion => "On this target the operands of a 64-bit operation must line up in whole qwords.",
        Gap => "On this target the instructions on either side may not stand next to each other.",
        UnreadFlag => "On this target a thread that ends with an unread flag can hang the GPU, so this reads it.",

        Spill => "The register file is full here, so the value goes to scratch memory.",
        Fill => "The value was spilled, and comes back from scratch memory.",
        Recompute => "The register file is full, and computing this again is cheaper than a spill.",
        DivisionMacro => "invm and ten madms give the correctly rounded quotient of four doubles.",
        PackHalves => "Halves are computed with side by side, so this packs them once for all their users.",
        Table => "It puts a dword of a constant table in a register, ahead of the loop that reads it.",
        ArrayBound => "It keeps the index within the array, whose neighbours in the registers are other values.",
        ArrayWrite => "No destination takes an address for each lane, so a write goes lane by lane, or element by element.",
        UniformBlock => "The address is equal in all lanes, so a block message reads the dwords side by side.",
        Rotate => "rol and ror do the work of two shifts and an or.",
        MultiplyAdd => "mad multiplies a dword by a word, and adds. Its first source is the addend.",
        AddThree => "add3 adds three integers at once.",
        TruthTable => "bfn computes any logic of three values at once.",
        DotProduct => "dp4a multiplies four pairs of bytes, and adds them all to its first source.",
        Lsc => "An LSC message moves up to four aligned dwords for each lane, or one element at any address.",
        ByteSource => "Only src0 can be a byte, so this widens one to a word.",
        AlignedReals => "An instruction that writes reals cannot move them within a register, so an integer move lines its source up.",
        QwordMove => "This target has no 64-bit types, so a qword moves as two dwords.",
        AnyLane => "The other thread of a fused pair may take this one through the block with no lane on. The flag keeps unmasked messages from being sent then.",
        LoadPayload => "On this target a thread loads most of its payload from memory itself.",
        EntryPadding => "Threads whose local ids the hardware has made start after this, at a multiple of 64 bytes.",
        Wait => "The next instruction has more to wait for than its own scoreboard field can say.",
        RetireSend => "On this target at most three sends may be under way, and none past the end of a block. Writing a send's payload waits for it.",
        ReadSuppression => "On this target the next instruction could leave a stale source for a later one, unless a csel comes first.",
        ClearAccumulator => "On this target a thread must leave the accumulator clear.",
        FirstInstruction => "On this target the first instruction must have a lane on.",
        DrainWrites => "On this target a fence of local memory must wait for every message before it.",
        LastFence => "On this target the thread's writes must be done before it ends.",
        Relocation => "The driver writes the address of the constant data over this immediate.",
        Dispatch => "Intel's driver does not give this value, so it is worked out from what it does give.",
        ResetNotification => "On this target n0.0 must be cleared before a barrier message.",
        TypedRead => "This target's sampler would not see the kernel's own writes to the image, and the data port does.",
        SameTypes => "sel may not convert, so its source is widened first.",
    }
}

impl Rule {
    pub const fn sentence(self) -> &'static str {
        self.row()
    }

    /// The sentence, unless the instruction was decoded and so has no reason to give.
    pub const fn explanation(self) -> Option<&'static str> {
        if matches!(self, Self::Foreign) { None } else { Some(self.sentence()) }
    }

    /// Whether the sentence tells a reader more than the instruction itself does.
    pub const fn is_notable(self) -> bool {
        !matches!(
            self,
            Self::Foreign
                | Self::Direct
                | Self::Scalar
                | Self::Split
                | Self::Conversion
                | Self::Math
                | Self::Compare
                | Self::Select
                | Self::Payload
                | Self::Header
                | Self::Untyped
                | Self::Lsc
                | Self::Absolute
                | Self::EndThread
        )
    }
}
