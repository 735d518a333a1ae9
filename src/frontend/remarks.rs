//! What a reader has to say about input that it accepts.

use crate::support::diagnostic::{Diagnostic, Fix, Span};

/// More warnings, or notes, than this would not be read.
pub(super) const MOST: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    Recognised,
    Skipped,
    Guessed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub kind: NoteKind,
    pub span: Span,
    /// A few words, to follow the name of the kind.
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Remarks {
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<Note>,
}

impl Remarks {
    pub fn note(&mut self, kind: NoteKind, span: Span, text: String) {
        if self.notes.len() < MOST {
            self.notes.push(Note { kind, span, text });
        }
    }

    pub fn warn(&mut self, span: Span, message: String, fix: Option<Fix>) {
        match self.warnings.len() {
            ..MOST => self.warnings.push(Diagnostic { fix, ..Diagnostic::warning(span, message) }),
            MOST => self.warnings.push(Diagnostic::warning(span, "more warnings are left out")),
            _ => {}
        }
    }

    /// A warning, and a note of the text that would settle it.
    pub fn guess(&mut self, span: Span, message: String, fix: Fix) {
        self.note(NoteKind::Guessed, span, fix.text.trim().to_owned());
        self.warn(span, message, Some(fix));
    }
}
