//! One instruction's bits. Every row here is of the stage "binary".

use super::listing::{Role, Token};

requests! {
    pub struct EditRequest {
        pub row: u32,
        /// Applied in order to the row's bytes.
        pub edits: Vec<Edit>,
    }

    pub enum Edit {
        /// A `Field.name`, and a number in decimal, 0x or 0b form.
        Field { name: String, value: String },
        /// Replaces the instruction, as "nop" does.
        Assembly(String),
    }

    #[derive(Copy)]
    pub enum Export {
        Assembly,
        /// The code, as hex.
        Hex,
        Image,
        /// All kernels of the input for Intel's driver, as hex.
        Zebin,
        Svg,
        Dot,
    }

    pub struct ExportRequest {
        pub format: Export,
        /// For a graph, like `block`. Null is "binary".
        pub stage: Option<String>,
        pub block: Option<u32>,
    }
}

answers! {
    pub struct Instruction {
        pub offset: u32,
        /// Hex, in memory order.
        pub bytes: String,
        /// Likewise, the bits that a listing leaves out. Those of `bytes` mean nothing there.
        pub unknown: String,
        pub compact: bool,
        pub tokens: Vec<Token>,
        /// What the opcode does.
        pub help: Option<String>,
        /// Every bit is in exactly one.
        pub fields: Vec<Field>,
        pub operands: Vec<OperandRegion>,
        /// From Gen12, what it waits for.
        pub waits: Vec<Awaited>,
        /// The hardware rules that it breaks, or why it cannot be decoded.
        pub faults: Vec<String>,
    }

    pub struct Awaited {
        /// Such as "@2" or "$3.dst".
        pub text: String,
        pub meaning: String,
        /// There are several where paths meet, or where it counts in both pipes.
        pub rows: Vec<u32>,
    }

    pub struct Field {
        pub name: String,
        /// Its highest and lowest bit; several pairs if it is split.
        pub bits: Vec<(u32, u32)>,
        /// As 0x hex.
        pub value: String,
        pub meaning: String,
        pub role: Role,
        /// What a compact form's table entry stands for. These have no bits of their own.
        pub parts: Vec<FieldPart>,
    }

    pub struct FieldPart {
        pub name: String,
        pub meaning: String,
        pub role: Role,
    }

    /// The general register bytes that an operand touches.
    pub struct OperandRegion {
        pub role: Role,
        pub text: String,
        pub element_bytes: u32,
        /// Each lane's first byte, from the start of r0. A message has one for each register.
        pub elements: Vec<u32>,
        /// The rows that may have last written these bytes.
        pub writers: Vec<u32>,
        /// Some of them may still be as the thread began.
        pub from_entry: bool,
    }
}
