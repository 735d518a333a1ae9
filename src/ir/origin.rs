//! Where an instruction came from.

use crate::support::{diagnostic::Span, table::table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub span: Span,
    /// The last rewrite that made or moved the instruction.
    pub rewrite: Option<Rewrite>,
}

impl Origin {
    pub fn at(span: Span) -> Self {
        Self { span, rewrite: None }
    }

    pub fn rewritten(self, rewrite: Rewrite) -> Self {
        Self { rewrite: Some(rewrite), ..self }
    }
}

table! {
    /// What a pass did. A row is the sentence that the page shows.
    pub enum Rewrite: &'static str {
        Structured => "Added to make the control flow structured.",
        Simplified => "A simpler way to the same bits.",
        PowerOfTwo => "A product, quotient or remainder by a power of two needs only shifts and masks.",
        Idiom => "A comparison and a select that amount to a minimum, a maximum or an absolute value.",
        Swapped => "These shifts and masks only reverse the order of the bytes.",
        Narrowed => "Done in 32 bits, since the upper half is known or never used.",
        Rebased => "The offset is kept apart from the buffer's address, which a message to a surface does not need.",
        Placed => "The address of a private or local variable, now that memory is laid out.",
        Denormal => "Done on the bits, since a float instruction could turn a denormal into zero.",
        ExactFloat => "The math unit only estimates, so integer arithmetic finds the correctly rounded result.",
        Relocated => "The data is moved to the start of its surface, so that less must be added to reach it.",
        Regrouped => "The sum is regrouped, so that constants, invariant terms and uniform terms combine first.",
        Neighbour => "A constant away from a sum that is already at hand.",
        Threaded => "The way here settles the next branch, so it goes straight to the outcome.",
        Rotated => "The loop tests at its bottom, so its first test is made ahead of it.",
        Unrolled => "The loop runs a small constant number of times, so it is unrolled.",
        Hoisted => "The same in every iteration, so it is moved out of the loop.",
        Shared => "Another branch needs the same value, so it is computed once, above both.",
        Sunk => "Every way here ended in this instruction, so it is done once, below them.",
        Divisible => "A multiple of an odd constant is told by a product with its inverse, with no division.",
        Stepped => "It changes by a fixed step in each iteration, so one addition keeps it up to date.",
        CountedDown => "The loop counts to zero, which the addition itself can test.",
        Foreseen => "The loop's iterations are counted, so this counter's last value is known ahead of it.",
        Flattened => "Cheaper than the branch round it: every lane runs it, and selects and guards keep the result.",
        Promoted => "A small private array is kept in registers.",
        Indexed => "A private array lies in registers, and the address register picks its element.",
        ArgumentCopy => "The private variable is only a copy of this argument, which is read in its place.",
        Advanced => "The load is made ahead of a branch that cannot change it, so that its latency passes meanwhile.",
        Table => "A small constant table lies in registers, so the loop sends no message for it.",
        Forwarded => "These bytes were just loaded or stored, so they need no message.",
        Merged => "Neighbouring accesses share one message.",
        Fenced => "No access lies between this and the fence before it, so one message does for both.",
        Fused => "A product and its sum become one multiply-add.",
        Field => "A whole byte or word of a register is read through a region, with no shift or mask.",
        WordProduct => "One factor fits in 16 bits, and this target has no free 32 × 32-bit multiply.",
        Reciprocal => "Division by a constant multiplies by its reciprocal: the divider is slow.",
        EachSurface => "A message names one surface, so each possible one gets its own, under a guard.",
        BufferSearch => "This target has no 64-bit addresses, so the pointer is looked up among the buffers.",
        Dispatch => "Intel's dispatch has no surface for this memory, or lets the buffer start within its surface.",
        LaneByLane => "Block messages do not reach local memory on this target, so each lane has its own address.",
        NoSurface => "The binding table has no room for this buffer, so it is reached by its address.",
        Dwords => "An untyped message moves one to four aligned dwords for each lane.",
        UniformBlock => "The address is equal in all lanes, so one block message reads all these dwords.",
        SlowByteGather => "Loaded as its aligned dword and shifted out: byte gather is slow on this target, or turned off.",
        SeveralBytes => "A load of several narrow values reads their aligned dwords on every target.",
        Scattered => "A byte-scattered message moves one byte, word or dword at any alignment.",
        WideAtomic => "Only messages with absolute addresses have 64-bit atomics.",
        WideArithmetic => "The hardware has no such instruction for this integer type, so it is built from others.",
        FloatDivision => "This target has no integer division, so a float reciprocal estimates the quotient, which is then corrected.",
        Expanded => "This target has no instruction for the operation, so it is built from simpler ones.",
        WideDivision => "The divider has 32 bits, so the quotient is built from estimates by a float reciprocal.",
        DoubleMath => "The math unit has no doubles, so multiply-adds refine and round a float estimate.",
        DoubleRounding => "The rounding and blending instructions take no doubles.",
        ThroughFloat => "The hardware does this for halves only by way of floats.",
        Paired => "This target has no 64-bit types, so a qword is a pair of dwords.",
    }
}
