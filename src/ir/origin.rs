//! Where an instruction came from.

use crate::{diagnostic::Span, table::table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub span: Span,
    /// The last rewrite that made or moved the instruction.
    pub rewrite: Option<Rewrite>,
}

impl Origin {
    pub fn at(span: Span) -> Self {
        Self { span, rewrite: None }
    }

    pub fn rewritten(self, rewrite: Rewrite) -> Self {
        Self { rewrite: Some(rewrite), ..self }
    }
}

table! {
    /// What a pass did. A row is the sentence that the page shows.
    pub enum Rewrite: &'static str {
        Structured => "Added to make the control flow structured.",
    }
}
