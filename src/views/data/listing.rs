//! The rows of each stage, and the selection that links all views.

use serde::Deserialize;

use crate::hardware::isa::text::Syntax;

requests! {
    pub struct StageRequest {
        pub stage: String,
    }

    /// A range that runs past the end is cut short.
    pub struct RowsRequest {
        pub stage: String,
        pub start: u32,
        pub count: u32,
        /// Of the stage "binary". Null is that of iga64.
        pub syntax: Option<Syntax>,
    }

    pub struct RelatedRequest {
        pub selection: Selection,
        /// The stages on show.
        pub stages: Vec<String>,
    }

    pub struct FindRequest {
        pub stage: String,
        pub text: String,
    }
}

answers! {
    pub struct Stage {
        /// "selection", "scheduled", "allocated" and "binary" follow those of the IR.
        pub id: String,
        pub title: String,
        /// The time that its pass took in the page.
        pub milliseconds: Option<f64>,
        /// It holds machine instructions, so it has blocks, graphs and timelines.
        pub machine: bool,
    }

    /// A graph's node, a timeline's row and a word of the binary are all rows of some stage.
    #[derive(Deserialize)]
    pub enum Selection {
        Line(u32),
        /// Of the OpenCL C that the text was made from.
        SourceLine(u32),
        Row { stage: String, row: u32 },
    }

    pub struct Related {
        pub lines: Vec<u32>,
        /// One for each stage that was asked for, in that order.
        pub stages: Vec<RelatedRows>,
    }

    pub struct RelatedRows {
        pub stage: String,
        pub rows: Vec<u32>,
        /// The block of the first row.
        pub block: Option<u32>,
    }

    pub struct Rows {
        pub total: u32,
        /// How many rows of the stage before are gone.
        pub removed: u32,
        pub rows: Vec<Row>,
    }

    pub struct Row {
        pub index: u32,
        pub block: u32,
        /// The name of the block that starts here.
        pub label: Option<String>,
        /// Joined, they are the row's text.
        pub tokens: Vec<Token>,
        pub line: Option<u32>,
        /// That line's text, where the row before has another line.
        pub source: Option<String>,
        /// What it loads, stores or makes, in the source's words.
        pub name: Option<String>,
        /// Sentences: the rule that chose it, and the rewrite that made or moved it.
        pub why: Vec<String>,
        /// Those say more than that the hardware has the operation.
        pub notable: bool,
        /// Such as "saxpy.cl:3", and then each call that it was inlined into.
        pub locations: Vec<String>,
        /// Against the stage before.
        pub change: Change,
        /// In "binary" only, like `bytes`.
        pub offset: Option<u32>,
        /// Hex, in memory order, with `?` for what a listing leaves out.
        pub bytes: Option<String>,
        /// The hardware rules that it breaks, or why it cannot be decoded.
        pub faults: Vec<String>,
    }

    #[derive(Copy)]
    pub enum Change {
        Same,
        Added,
        Changed,
        Moved,
    }

    pub struct Token {
        pub text: String,
        pub role: Role,
    }

    /// A token and the bits that encode it share a role, and so a colour.
    #[derive(Copy)]
    pub enum Role {
        Plain,
        Predicate,
        Opcode,
        Execution,
        Condition,
        Destination,
        Source0,
        Source1,
        Source2,
        Message,
        Jump,
        Options,
    }
}
