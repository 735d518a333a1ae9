//! The parts of an instruction, which its assembly tokens and its bits have in common.

use crate::support::table::table;

table! {
    /// A row is the name that a view styles it by.
    pub enum Role: &'static str {
        Opcode => "opcode",
        /// The predicate, NoMask and the flag register.
        Predicate => "predicate",
        /// The execution size and the first channel.
        Exec => "exec",
        /// The conditional modifier and saturation.
        Modifier => "modifier",
        Dst => "dst",
        Src0 => "src0",
        Src1 => "src1",
        Src2 => "src2",
        /// A branch's distances.
        Jump => "jump",
        /// A send's descriptors.
        Message => "message",
        /// The options in braces.
        Control => "control",
        /// Spaces, and bits that the hardware ignores.
        Plain => "plain",
    }
}

impl Role {
    pub const SOURCES: [Self; 3] = [Self::Src0, Self::Src1, Self::Src2];

    pub const fn name(self) -> &'static str {
        self.row()
    }

    pub fn operand_name(self) -> Option<&'static str> {
        (Self::Dst..=Self::Src2).contains(&self).then(|| self.name())
    }
}
