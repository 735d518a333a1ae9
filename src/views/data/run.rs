//! Launches, runs and stepping. Every row here is of the stage "binary".

use serde::Deserialize;

use super::listing::{Role, Token};

requests! {
    pub struct RunRequest {
        /// The text of a launch file.
        pub launch: String,
        pub order: Option<u32>,
        /// The text of a file of expected results, to compare with in place of the interpreter.
        pub expected: Option<String>,
    }

    pub struct LaunchEdit {
        /// The text of the launch file that the form was made from.
        pub launch: String,
        pub form: LaunchForm,
    }

    pub struct ArrayRequest {
        /// The text of a launch file.
        pub launch: String,
        pub argument: u32,
        /// A NumPy file.
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
        #[serde(deserialize_with = "serde_bytes::deserialize")]
        pub bytes: Vec<u8>,
    }

    pub struct ElementsRequest {
        pub buffer: u32,
        pub start: u32,
        pub count: u32,
    }

    pub struct PictureRequest {
        pub buffer: u32,
        pub reference: bool,
    }

    pub struct ElementRequest {
        pub buffer: u32,
        pub element: u32,
    }

    pub struct StepRequest {
        pub thread: u32,
        pub step: u32,
        /// Go on from `step` to one of `breakpoints`, or else to that end of the thread.
        pub seek: Option<Direction>,
        pub breakpoints: Vec<u32>,
        /// The type of the value that is being traced, as which a plain copy of it is shown.
        pub element_type: Option<String>,
    }

    #[derive(Copy)]
    pub enum Direction {
        Forwards,
        Backwards,
    }

    /// Asks who last wrote one lane of an operand, before the step read it.
    pub struct TraceRequest {
        pub thread: u32,
        pub step: u32,
        /// An index into `Step.operands`.
        pub operand: u32,
        pub lane: u32,
    }
}

answers! {
    /// A launch, to edit as numbers.
    #[derive(Deserialize)]
    pub struct LaunchForm {
        pub kernel: String,
        pub global: Vec<u32>,
        pub local: Vec<u32>,
        pub offset: Vec<u32>,
        pub arguments: Vec<ArgumentForm>,
    }

    #[derive(Deserialize)]
    pub struct ArgumentForm {
        pub name: String,
        pub kind: ArgumentKind,
        /// One of `Catalog.elementTypes`.
        pub element_type: String,
        /// Numbers between spaces or commas. Local memory has one: its bytes.
        pub numbers: String,
        /// Of a buffer too long to edit, `numbers` has only the first few, and this counts the rest.
        pub omitted: u32,
        pub image: Option<ImageForm>,
    }

    #[derive(Copy, Deserialize)]
    pub enum ArgumentKind {
        Buffer,
        Value,
        Local,
        /// Its `numbers` are the name of an earlier argument.
        SameAs,
        Null,
    }

    #[derive(Deserialize)]
    pub struct ImageForm {
        pub format: String,
        pub width: u32,
        pub height: Option<u32>,
        pub depth: Option<u32>,
        pub layers: Option<u32>,
    }

    pub struct Progress {
        pub issued: f64,
        /// From 0 to 1.
        pub fraction: f64,
        /// Set once the run has ended.
        pub result: Option<RunResult>,
    }

    #[derive(Copy)]
    pub enum Reference {
        Interpreter,
        Expected,
    }

    pub struct RunResult {
        pub issued: f64,
        pub sends: f64,
        /// Null for a run that was stopped.
        pub cycles: Option<f64>,
        pub threads: u32,
        pub findings: Vec<Finding>,
        pub buffers: Vec<Buffer>,
        /// What the results were compared with.
        pub reference: Option<Reference>,
        /// What `printf` wrote.
        pub output: String,
        /// Where the search for findings stopped short.
        pub notes: Vec<String>,
        /// Its instructions are the rows of the binary.
        pub profile: crate::driver::profile::Profile,
        pub verdict: Verdict,
        /// With the first wrong value, if there is one.
        pub sentence: String,
        /// The run failed although the kernel is sound in the interpreter, so it can be shrunk.
        pub blames_compiler: bool,
    }

    #[derive(Copy)]
    pub enum Verdict {
        Right,
        /// The results are right, though the kernel reaches outside a buffer or an array.
        Doubtful,
        /// It was cut short, has a finding that counts as a fault, or differs from the reference.
        Failed,
        /// There was nothing to compare with.
        Unchecked,
    }

    pub struct Finding {
        pub kind: String,
        pub message: String,
        pub rows: Vec<u32>,
        pub threads: Vec<u32>,
        pub lanes: Vec<u32>,
    }

    pub struct Buffer {
        pub name: String,
        pub element_type: String,
        pub elements: u32,
        /// The run changed it.
        pub written: bool,
        pub differences: u32,
        pub first_difference: Option<u32>,
        pub is_image: bool,
    }

    pub struct Element {
        pub index: u32,
        pub before: String,
        pub result: String,
        pub reference: Option<String>,
        pub differs: bool,
    }

    pub struct Picture {
        pub width: u32,
        pub height: u32,
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
        #[serde(serialize_with = "serde_bytes::serialize")]
        pub rgba: Vec<u8>,
    }

    /// One instruction as one thread executed it.
    pub struct Step {
        pub thread: u32,
        pub step: u32,
        /// How many the thread executes in all.
        pub steps: u32,
        pub row: u32,
        pub tokens: Vec<Token>,
        /// A bit for each lane of its operands that executes it.
        pub mask: u32,
        /// A bit for each of the thread's lanes that control flow has brought here.
        pub active: u32,
        pub flags: Vec<FlagValue>,
        pub operands: Vec<OperandValues>,
    }

    pub struct FlagValue {
        pub name: String,
        pub bits: u32,
        pub undefined: u32,
    }

    /// A source before the step, or the destination after it.
    pub struct OperandValues {
        pub role: Role,
        pub text: String,
        pub element_type: String,
        /// Null where nothing defined it.
        pub lanes: Vec<Option<String>>,
    }

    /// The step and lane that wrote a value.
    pub struct Writer {
        pub thread: u32,
        pub step: u32,
        pub row: u32,
        /// An index into `Step.operands`: the destination, or a store's data.
        pub operand: u32,
        pub lane: u32,
    }

    pub struct Bisecting {
        pub judged: u32,
        pub passes: u32,
        /// Names the pass, once the search has ended.
        pub verdict: Option<String>,
    }

    pub struct Reduction {
        pub done: bool,
        /// The failure that is being kept.
        pub failure: String,
        pub attempts: u32,
        pub original_instructions: u32,
        pub instructions: u32,
        /// The smallest kernel so far that still fails.
        pub text: String,
    }
}
