//! The input, and what the editor says about it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::listing::Stage;
pub use crate::support::text::{Level, Place, Problem, TextRange};

answers! {
    /// Everything that a compilation depends on.
    #[derive(Deserialize)]
    pub struct Input {
        /// IR, assembly, hex or a kernel image. Its kind is told from its content.
        pub text: String,
        pub target: String,
        /// The first kernel stands in for null, and for a name that the text lacks.
        pub kernel: Option<String>,
        pub simd: Option<u8>,
        /// Keys and values of `Catalog.settings`. An absent key has its default.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, string>"))]
        pub settings: BTreeMap<String, String>,
    }

    /// What never changes in one build.
    pub struct Catalog {
        pub targets: Vec<TargetChoice>,
        pub settings: Vec<Setting>,
        pub element_types: Vec<String>,
    }

    pub struct TargetChoice {
        pub name: String,
        pub title: String,
        /// What people know it by.
        pub products: String,
        /// The heading that it is listed under.
        pub family: String,
    }

    pub struct Choice {
        pub name: String,
        pub title: String,
    }

    pub struct Setting {
        pub key: String,
        pub help: String,
        pub form: SettingForm,
    }

    pub enum SettingForm {
        /// The default comes first.
        OneOf(Vec<String>),
        /// The default is the most.
        Number { least: u32, most: u32 },
        /// Any of these between commas, or "none".
        AnyOf(Vec<Choice>),
    }

    /// The outcome of a compilation. After a failed one, the views still answer for the last good one.
    #[derive(Default)]
    pub struct Summary {
        pub problems: Vec<Problem>,
        /// Sentences that say what was recognised, skipped and guessed.
        pub recognised: Vec<String>,
        pub kernels: Vec<String>,
        /// What to call each of them.
        pub titles: Vec<String>,
        /// The text is OpenCL C, which clang must turn into IR first.
        pub needs_clang: bool,
        /// For each line of the text, the line of its C source, or 0. Empty without debug info.
        pub source_lines: Vec<u32>,
        /// Null if the input was refused.
        pub code: Option<Code>,
    }

    pub struct Code {
        pub kind: crate::frontend::Language,
        pub kernel: String,
        /// A kernel image names its own, whatever was asked for.
        pub target: String,
        pub simd: Option<u8>,
        /// Why it has this width.
        pub simd_reason: Option<String>,
        pub figures: Figures,
        /// In order. The last is always "binary", and foreign code has no other.
        pub stages: Vec<Stage>,
        /// The source lines that make code, in order.
        pub lines: Vec<u32>,
        pub hash: String,
        /// Why the code can only be shown.
        pub not_runnable: Option<String>,
        /// The banner's sentence, while a fix is undone.
        pub undone: Option<String>,
    }

    #[derive(Default)]
    pub struct Figures {
        pub instructions: u32,
        pub bytes: u32,
        /// The most that are live.
        pub registers: u32,
        pub spills: u32,
        /// The model's estimate for one pass through every block.
        pub cycles: u32,
    }

    pub struct Hover {
        pub range: TextRange,
        pub title: String,
        pub help: Option<String>,
        /// Of a register; empty for an opcode.
        pub definitions: Vec<Place>,
        pub uses: Vec<Place>,
    }
}

impl Level {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Internal => "internal error",
        }
    }
}
