//! The built-in functions that only compute, written as text in the `.lib` files.
//!
//! A definition is parsed when a kernel first calls it, and each call expands it in place.
//! docs/library.md describes the notation.

mod expand;
mod notation;
mod primitives;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::{expand::Expander, notation::Definition};
use super::builder::Builder;
use crate::{
    ir::{Type, Value, Values},
    support::diagnostic::Result,
};

/// The steps that an operation counts for when it is expanded from text.
const STEPS_PER_OPERATION: u64 = 4;

const SOURCES: &[&str] = &[
    include_str!("work_items.lib"),
    include_str!("sub_groups.lib"),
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
type Expansion<T> = std::result::Result<T, &'static str>;

struct Entry {
    /// The text from the keyword to the end of the file.
    text: &'static str,
    parsed: OnceLock<Expansion<Definition>>,
    is_builtin: bool,
}

impl Entry {
    fn definition(&self) -> Expansion<&Definition> {
        self.parsed.get_or_init(|| notation::parse(self.text)).as_ref().map_err(|why| *why)
    }
}

#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    /// A name's definitions, in the order that they are tried.
    by_name: FxHashMap<&'static str, SmallVec<[u16; 8]>>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index::default();
    for source in SOURCES {
        let mut text = *source;
        for line in source.split_inclusive('\n') {
            let builtin = line.strip_prefix("builtin ");
            if let Some(head) = builtin.or_else(|| line.strip_prefix("def ")) {
                let end = head.bytes().position(|byte| matches!(byte, b'(' | b'='));
                for name in head[..end.unwrap_or(0)].split(',') {
                    let entry = index.entries.len() as u16;
                    index.by_name.entry(name.trim_ascii()).or_default().push(entry);
                }
                let is_builtin = builtin.is_some();
                index.entries.push(Entry { text, parsed: OnceLock::new(), is_builtin });
            }
            text = &text[line.len()..];
        }
    }
    index
});

fn entries(name: &str) -> impl Iterator<Item = &'static Entry> + use<> {
    INDEX.by_name.get(name).into_iter().flatten().map(|&entry| &INDEX.entries[usize::from(entry)])
}

/// Whether a kernel may call the name.
pub fn has_builtin(name: &str) -> bool {
    entries(name).any(|entry| entry.is_builtin)
}

/// Expands a function in place, and gives its results.
pub fn call(b: &mut Builder, name: &str, args: &[Lanes]) -> Result<Vec<Lanes>> {
    if args.iter().any(|arg| arg.values.len() > 16) && !name.starts_with("llvm.") {
        return Err(b.error("a built-in takes vectors of at most 16 lanes"));
    }
    let before = b.steps;
    let results = Expander { builder: b }.call_from_kernel(name, args);
    b.spend(((b.steps - before) * (STEPS_PER_OPERATION - 1)) as usize)?;
    results.map_err(|why| b.error(format!("{name:?} cannot be called so: {why}")))
}

/// Calls a function of scalars that all have one type.
pub fn scalar(b: &mut Builder, name: &str, ty: Type, args: &[Value]) -> Result<Value> {
    let args: SmallVec<[Lanes; 2]> = args.iter().map(|&arg| Lanes::scalar(ty, arg)).collect();
    Ok(call(b, name, &args)?[0].lane(0))
}
