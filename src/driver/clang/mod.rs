//! OpenCL C and LLVM bitcode, which clang turns into the LLVM IR text that genplay reads.
//!
//! This is the one place that says how clang is called. `native` runs the user's clang for the
//! command line and the crate; the page and the npm package run a WebAssembly build of it.

#[cfg(any(target_arch = "wasm32", feature = "internals"))]
mod log;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
mod options;
mod prelude;

use std::collections::BTreeMap;

#[cfg(any(target_arch = "wasm32", feature = "internals"))]
pub use log::{FileProblem, RANGE_FLAGS, problems};

use crate::{
    frontend::{machine_code, spirv},
    hardware::{abi::zebin, target::Target},
};

/// The seconds in which clang must get through the source. Only a fault takes longer, such as a
/// macro that expands without end.
pub const PARSE_SECONDS: u64 = 5;
/// The seconds for all its work, since it may take long to optimise a sound kernel.
pub const COMPILE_SECONDS: u64 = 120;

pub const CRASHED: &str = "clang crashed or ran out of memory; look for a very long expression, \
    deep nesting, or a macro that expands without end";

pub fn too_slow_to_parse() -> String {
    format!(
        "clang did not get through the source in {PARSE_SECONDS} s; look for a macro, an include \
         or a template that expands without end"
    )
}

pub fn too_slow_to_compile() -> String {
    format!("clang did not finish in {COMPILE_SECONDS} s; try less unrolling, or the option -O0")
}

/// What OpenCL C is called when it has no name.
pub const NAMELESS: &str = "kernel.cl";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    Bitcode,
}

/// Whether the input must go through clang. Its content decides; its name counts only where a
/// macro hides every sign of OpenCL C.
pub fn recognise(name: &str, bytes: &[u8]) -> Option<Kind> {
    if [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"].iter().any(|magic| bytes.starts_with(*magic)) {
        return Some(Kind::Bitcode);
    }
    // A binary may hold its own source.
    if spirv::is_binary(bytes) || zebin::recognises(bytes) {
        return None;
    }
    let is_named = name.ends_with(".cl") || name.ends_with(".clcpp");
    // UTF-16 and other binaries get their advice from the readers.
    let (mut is_source, mut last) = (is_named && !bytes.contains(&0), &b""[..]);
    for word in words(bytes) {
        match (last, word) {
            (_, b"spir_kernel" | b"OpCapability" | b"decl_function" | b"datalayout") => {
                return None;
            }
            (b"kernel" | b"__kernel", b"void" | b"__attribute__")
            | (b"void", b"kernel" | b"__kernel")
            | (b"get_global_id" | b"get_local_id", b"(") => is_source = true,
            _ => {}
        }
        last = word;
    }
    // A debugger's listing has lines of source between its instructions.
    let is_listing = || !is_named && machine_code::is_listing(&String::from_utf8_lossy(bytes));
    (is_source && !is_listing()).then_some(Kind::Source)
}

/// The identifiers and the opening parentheses that stand outside C's comments and strings.
fn words(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    std::iter::from_fn(move || {
        loop {
            let until = |ends: &[u8]| rest[1..].iter().take_while(|it| !ends.contains(it)).count();
            let (length, is_word) = match rest {
                [] => return None,
                [b'/', b'/', ..] => (1 + until(b"\r\n"), false),
                [b'/', b'*', inner @ ..] => {
                    (4 + inner.windows(2).take_while(|pair| pair != b"*/").count(), false)
                }
                [b'"', ..] => (2 + until(b"\"\r\n"), false),
                [first, ..] if is_letter(first) => {
                    (rest.iter().take_while(|it| is_letter(it)).count(), true)
                }
                [first, ..] => (1, *first == b'('),
            };
            let taken;
            (taken, rest) = rest.split_at(length.min(rest.len()));
            if is_word {
                return Some(taken);
            }
        }
    })
}

/// OpenCL C, with all but the target that decides its IR.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Source {
    /// Of its file, as messages and the IR give it. Headers are sought beside it.
    pub name: String,
    pub text: String,
    /// As `clBuildProgram` takes them.
    #[serde(default)]
    pub options: String,
    /// The text of each, by its name. These need not be on any disk.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, string>"))]
    pub headers: BTreeMap<String, String>,
}

/// One run of clang, which prints the IR.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Invocation {
    /// What follows the program's name.
    pub arguments: Vec<String>,
    /// What it must find, by path.
    pub files: BTreeMap<String, String>,
}

const PRELUDE: &str = "/.genplay/prelude.h";

impl Source {
    /// It is an error if the options are not OpenCL's.
    pub fn invocation(&self, target: Target) -> Result<Invocation, String> {
        let standard = if self.name.ends_with(".clcpp") { "CLC++" } else { "CL2.0" };
        let fixed = format!(
            "-cc1 -triple spir64 -x cl -cl-std={standard} -O2 -emit-llvm -o - -disable-free \
             -finclude-default-header -fdeclare-opencl-builtins -include {PRELUDE} {} \
             -cl-kernel-arg-info -debug-info-kind=line-tables-only \
             -fdebug-compilation-dir=. -fno-ident -ferror-limit 20",
            prelude::extension_flag(target)
        );
        let mut arguments: Vec<_> = fixed.split(' ').map(String::from).collect();
        // Of two flags that disagree, clang takes the later.
        arguments.extend(options::translate(&self.options)?);
        let standard = arguments.iter().rfind(|flag| flag.starts_with("-cl-std="));
        if !standard.is_some_and(|standard| standard.contains("++")) {
            // By C99's rules a plain `inline` function would have no body.
            arguments.push("-fgnu89-inline".into());
        }
        let name = self.path();
        // Without this, the debug information calls the main file `<stdin>`.
        let base = name.rsplit(['/', '\\']).next().unwrap_or_default();
        arguments.extend(["-main-file-name".into(), base.into(), name.clone()]);
        let mut files = self.headers.clone();
        files.extend([(name, unfenced(&self.text)), (PRELUDE.into(), prelude::text(target))]);
        Ok(Invocation { arguments, files })
    }

    /// The name as clang is given it: never like a flag, and with no semicolon to end it early.
    pub fn path(&self) -> String {
        match self.name.replace(';', "_") {
            name if name.is_empty() => NAMELESS.into(),
            name if name.starts_with(['-', '@']) => format!("./{name}"),
            name => name,
        }
    }
}

pub fn check_options(options: &str) -> Result<(), String> {
    options::translate(options).map(drop)
}

/// Blanks the lines of a Markdown code fence, and keeps every other byte in its place.
fn unfenced(text: &str) -> String {
    let line = |line: &str| match line.trim_start_matches('\u{feff}').starts_with("```") {
        true => " ".repeat(line.trim_end().len()) + &line[line.trim_end().len()..],
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(line).collect()
}

/// The arguments that print the bitcode in the file `path` as text, for [`bitcode_text`].
pub fn bitcode_arguments(path: &str) -> Vec<String> {
    let fixed = "-cc1 -triple spir64 -x ir -emit-llvm -o - -disable-llvm-passes -w";
    fixed.split(' ').chain([path]).map(String::from).collect()
}

/// clang writes its own triple over the module's. The data layout still tells 32-bit code.
pub fn bitcode_text(printed: &str) -> String {
    let layout = printed.lines().find(|line| line.starts_with("target datalayout"));
    match layout.is_some_and(|layout| layout.contains("-p:32:32")) {
        true => printed.replacen("target triple = \"spir64", "target triple = \"spir", 1),
        false => printed.into(),
    }
}
