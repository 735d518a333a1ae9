//! Reads Beignet's Gen IR: dumps of any release, inside other text, and fragments.
//!
//! `locate` finds it, `statement` parses it by the forms in `opcodes` into a `dump`, and
//! `translate` builds the function.

mod arithmetic;
mod collective;
mod control;
mod cursor;
mod dump;
mod guess;
mod image;
mod immediate;
mod locate;
mod memory;
mod opcodes;
mod outline;
mod release;
mod signature;
mod statement;
mod tidy;
mod translate;
mod volatile;

#[cfg(feature = "internals")]
pub use opcodes::OPCODES;
pub use opcodes::help;
pub use outline::{Outline, RegisterOutline, outline, widths};
pub use statement::type_name;
pub use tidy::tidy;

use self::{dump::Dump, release::Numbering};
use super::{NoteKind, Remarks, margin};
use crate::{
    ir::Function,
    support::diagnostic::{Fix, Result, Span},
};

/// Whether the text has a `.decl_function` line.
pub fn has_function(text: &str) -> bool {
    locate::function(text, 0).is_some()
}

/// Gives no kernel if the text holds no Gen IR.
pub fn read(text: &str, remarks: &mut Remarks) -> Result<Vec<Function>> {
    let dumps = dump::parse(text)?;
    let mut kernels = Vec::with_capacity(dumps.len());
    let (mut from, mut join_steps) = (0, 0);
    for dump in &dumps {
        let before = &text[from..dump.span.start as usize];
        note_skipped(text, from..from + before.rfind('\n').unwrap_or(0), remarks);
        from = dump.span.end as usize;
        let numbering = Numbering::of(dump);
        describe(dump, &numbering, remarks);
        kernels.push(translate::translate(dump, numbering, remarks, &mut join_steps)?.0);
    }
    if !dumps.is_empty() {
        note_skipped(text, from..text.len(), remarks);
    }
    Ok(kernels)
}

fn describe(dump: &Dump, numbering: &Numbering, remarks: &mut Remarks) {
    let mut text = match dump.heading {
        Some(_) => format!("Gen IR kernel {}", statement::excerpt(dump.name())),
        None => "A fragment of Gen IR".to_owned(),
    };
    if numbering.is_certain {
        text = text + ", as from Beignet " + numbering.release.name();
    }
    if dump.is_partial() {
        text += "; registers that are never set are inputs, and unused results stay alive";
    }
    remarks.note(NoteKind::Recognised, dump.span, text);
    if dump.start.has_prefix() {
        remarks.note(NoteKind::Skipped, dump.span, margin::NOTE.to_owned());
    }
    for &span in &dump.omissions {
        remarks.note(NoteKind::Skipped, span, "A mark for lines that were left out".to_owned());
    }
    if let Some(heading) = dump.heading.as_ref().filter(|_| !dump.is_ended) {
        let message = "there is no `.end_function`, so the kernel may be cut short".to_owned();
        let fix = Fix { at: dump.span.end, replaces: 0, text: "\n.end_function".to_owned() };
        remarks.warn(heading.span, message, Some(fix));
    }
}

fn note_skipped(text: &str, range: std::ops::Range<usize>, remarks: &mut Remarks) {
    let is_text = |line: &&str| {
        let line = line.trim_matches(margin::is_blank);
        !line.is_empty() && !line.starts_with("//")
    };
    let count = text[range.clone()].lines().filter(is_text).count();
    if count > 0 {
        let note = format!("{count} line{} of other text", if count == 1 { "" } else { "s" });
        remarks.note(NoteKind::Skipped, Span::new(range), note);
    }
}
