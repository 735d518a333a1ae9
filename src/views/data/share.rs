//! Links, report files and bug reports.

use serde::Deserialize;

use super::{listing::Selection, source::Input};
pub use crate::driver::clang::Source;

requests! {
    /// The session's last compilation must be of `state.input`, or have crashed.
    pub struct LinkRequest {
        pub state: State,
        /// The page's address, without a fragment.
        pub base: String,
        pub pin: bool,
    }

    /// After a crash, ask a new session, and compile nothing first.
    pub struct BugRequest {
        pub state: State,
        pub base: String,
        /// The message of the internal error.
        pub crash: Option<String>,
    }

    pub struct FileRequest {
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
        #[serde(deserialize_with = "serde_bytes::deserialize")]
        pub bytes: Vec<u8>,
    }
}

answers! {
    /// What a link brings back.
    #[derive(Deserialize)]
    pub struct State {
        pub input: Input,
        /// The OpenCL C of which `input.text` is the IR. That is empty if clang made none.
        pub source: Option<Source>,
        /// The text of the other side of a comparison.
        pub other: Option<String>,
        /// The text of a launch file.
        pub launch: Option<String>,
        pub order: Option<u32>,
        /// The text of a file of expected results.
        pub expected: Option<String>,
        /// The page's own name for the view on show.
        pub view: Option<String>,
        pub selection: Option<Selection>,
    }

    /// The build that made a link, and the code that it made.
    #[derive(Deserialize)]
    pub struct Provenance {
        pub version: String,
        pub hash: Option<String>,
    }

    pub struct Shared {
        pub state: State,
        pub provenance: Provenance,
        /// The text of the pinned kernel image: an input to compare with, or to run.
        pub pinned: Option<String>,
    }

    /// Whether this build still makes a link's code.
    pub struct Agreement {
        pub same: bool,
        pub sentence: String,
    }

    pub enum Opened {
        /// For the editor. A raw binary has become hex.
        Text(String),
        Shared(Box<Shared>),
        /// LLVM bitcode, which clang turns into text.
        Bitcode,
    }

    pub struct BugReport {
        pub markdown: String,
        /// To attach, where the link is too long for a tracker.
        pub file: Option<File>,
    }

    pub struct File {
        pub name: String,
        pub text: String,
    }
}
