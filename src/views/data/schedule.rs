//! Control flow, dependency graphs, timelines and the register map. Coordinates are pixels, for a
//! monospace font of 12 pixels.

requests! {
    pub struct GraphRequest {
        /// "selection" is before allocation, and "binary" after it.
        pub stage: String,
        pub block: u32,
        /// A large block shows its critical path, and these rows with their neighbours.
        pub expanded: Vec<u32>,
        /// Show every node, however large the block.
        pub all: bool,
    }

    pub struct TimelineRequest {
        pub stage: String,
        pub block: u32,
        /// Counts from the block's first row.
        pub start: u32,
        pub count: u32,
    }
}

answers! {
    #[derive(Copy)]
    pub struct Rect {
        pub x: u32,
        pub y: u32,
        pub width: u32,
        pub height: u32,
    }

    pub struct FlowGraph {
        pub width: u32,
        pub height: u32,
        pub blocks: Vec<FlowBlock>,
        pub edges: Vec<FlowEdge>,
        /// The block to open first: the one with the most instructions.
        pub main: u32,
    }

    pub struct FlowBlock {
        pub label: String,
        pub first_row: u32,
        pub rows: u32,
        pub cycles: u32,
        pub rect: Rect,
    }

    pub struct FlowEdge {
        pub from: u32,
        pub to: u32,
        pub back: bool,
        /// The `d` of an SVG path. Its end wants an arrowhead.
        pub path: String,
    }

    pub struct Graph {
        pub width: u32,
        pub height: u32,
        pub nodes: Vec<Node>,
        pub edges: Vec<Edge>,
        /// Instructions of the block that are not shown.
        pub hidden: u32,
        /// The length of the critical path.
        pub critical_cycles: u32,
    }

    pub struct Node {
        pub row: u32,
        /// Such as "load y" or "add r12". It fits `rect`.
        pub text: String,
        /// The whole instruction.
        pub title: String,
        pub line: Option<u32>,
        pub rect: Rect,
        pub critical: bool,
        /// How many of its neighbours are not shown.
        pub hidden: u32,
    }

    #[derive(Copy)]
    pub enum EdgeKind {
        True,
        Anti,
        Output,
        Memory,
        Barrier,
    }

    pub struct Edge {
        /// A row, like `to`.
        pub from: u32,
        pub to: u32,
        pub kind: EdgeKind,
        pub latency: u32,
        /// The register bytes, flag or accumulator that cause it.
        pub cause: String,
        /// In the binary of a target whose code has its own waits.
        pub enforcer: Option<Enforcer>,
        pub critical: bool,
        /// An undone fix hid it from the scheduler.
        pub lost: bool,
        /// A path through other nodes on show keeps this order too, so it need not be drawn.
        pub implied: bool,
        /// The `d` of an SVG path. Its end wants an arrowhead.
        pub path: String,
        /// Holds the path, for culling.
        pub bounds: Rect,
        /// A point of the path, for its label.
        pub label: (u32, u32),
    }

    pub struct Enforcer {
        /// A wait such as "@2" or "$3.dst", or "sync", "hardware" or "no wait".
        pub label: String,
        pub sentence: String,
    }

    pub struct Timeline {
        /// Rows in the block.
        pub total: u32,
        pub cycles: u32,
        pub rows: Vec<TimelineRow>,
    }

    /// Stalled from `issue - stall`, issuing until `issued`, and in flight until `done`.
    pub struct TimelineRow {
        pub row: u32,
        pub text: String,
        /// Of a message, such as "load y".
        pub name: Option<String>,
        pub stall: u32,
        pub issue: u32,
        pub issued: u32,
        pub done: u32,
        pub waits_for: Option<Wait>,
        /// On a target whose pipes run side by side.
        pub pipe: Option<String>,
        /// The token that it takes, and all whose holders are not done when it issues.
        pub token: Option<u8>,
        pub tokens_in_flight: Vec<u8>,
        pub critical: bool,
    }

    pub struct Wait {
        pub row: u32,
        pub reason: String,
    }

    /// The register file over the rows of "binary".
    pub struct RegisterMap {
        pub rows: u32,
        pub registers: u32,
        pub register_bytes: u32,
        pub ranges: Vec<LiveRange>,
        /// Live bytes at each row.
        pub pressure: Vec<u32>,
        pub spills: Vec<u32>,
        pub fills: Vec<u32>,
    }

    pub struct LiveRange {
        /// Such as "r12-r13".
        pub name: String,
        /// What the source or the dispatch calls it.
        pub value: Option<String>,
        /// From the start of r0.
        pub byte: u32,
        pub bytes: u32,
        pub first_row: u32,
        pub last_row: u32,
        /// Of the instruction that writes it. Null for the thread's payload.
        pub line: Option<u32>,
    }
}
