//! The built-in functions that only compute, written as text in the `.lib` files.
//!
//! A definition is parsed when a kernel first calls it, and each call expands it in place.
//! docs/llvm-ir.md describes the notation.

mod expand;
mod notation;
mod primitives;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::{expand::Expander, notation::Definition};
use super::builder::Builder;
use crate::ir::{Type, Value, Values};

const SOURCES: &[&str] = &[
    include_str!("work_items.lib"),
    include_str!("integer.lib"),
    include_str!("common.lib"),
    include_str!("parts.lib"),
    include_str!("exponential.lib"),
    include_str!("trigonometric.lib"),
    include_str!("special.lib"),
    include_str!("coefficients.lib"),
];

/// A scalar or a vector, with its type.
#[derive(Clone, Debug)]
pub struct Lanes {
    pub ty: Type,
    pub values: Values,
}

impl Lanes {
    pub fn scalar(ty: Type, value: Value) -> Self {
        Self { ty, values: Values::from_slice(&[value]) }
    }

    /// A scalar has the same value in every lane.
    pub fn lane(&self, index: usize) -> Value {
        self.values[index.min(self.values.len() - 1)]
    }
}

/// Why a call cannot be expanded. Only arguments of unforeseen types lead here.
pub type Expansion<T> = Result<T, &'static str>;

struct Entry {
    /// From the keyword to the end of the file.
    text: &'static str,
    parsed: Option<Rc<Definition>>,
    is_builtin: bool,
}

#[derive(Default)]
pub struct Library {
    entries: Vec<Entry>,
    /// A name's definitions, in the order that they are tried.
    by_name: FxHashMap<&'static str, smallvec::SmallVec<[u16; 8]>>,
}

impl Library {
    /// Whether a kernel may call the name.
    pub fn has_builtin(&mut self, name: &str) -> bool {
        self.index();
        let entries = self.by_name.get(name).map_or(&[][..], |entries| entries);
        entries.iter().any(|&entry| self.entries[usize::from(entry)].is_builtin)
    }

    pub fn call(
        &mut self,
        builder: &mut Builder,
        name: &str,
        args: &[Lanes],
    ) -> Expansion<Vec<Lanes>> {
        self.index();
        Expander { library: self, builder }.call_from_kernel(name, args)
    }

    fn index(&mut self) {
        if !self.entries.is_empty() {
            return;
        }
        for source in SOURCES {
            let mut text = *source;
            for line in source.split_inclusive('\n') {
                let builtin = line.strip_prefix("builtin ");
                if let Some(head) = builtin.or_else(|| line.strip_prefix("def ")) {
                    let end = head.bytes().position(|byte| matches!(byte, b'(' | b'='));
                    for name in head[..end.unwrap_or(0)].split(',') {
                        let entry = self.entries.len() as u16;
                        self.by_name.entry(name.trim_ascii()).or_default().push(entry);
                    }
                    self.entries.push(Entry { text, parsed: None, is_builtin: builtin.is_some() });
                }
                text = &text[line.len()..];
            }
        }
    }

    /// A name's definition number `position`.
    fn definition(&mut self, name: &str, position: usize) -> Expansion<Option<Rc<Definition>>> {
        let Some(&entry) = self.by_name.get(name).and_then(|entries| entries.get(position)) else {
            return Ok(None);
        };
        let entry = &mut self.entries[usize::from(entry)];
        if entry.parsed.is_none() {
            entry.parsed = Some(Rc::new(notation::parse(entry.text)?));
        }
        Ok(entry.parsed.clone())
    }
}
