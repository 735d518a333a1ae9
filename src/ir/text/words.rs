//! The words that the printer and the reader share.

use std::borrow::Cow;

use crate::ir::{Input, Signature};

type OfAxis = fn(u8) -> Input;

/// The inputs that have an axis, which follows a dot.
const BY_AXIS: [(&str, OfAxis); 7] = [
    ("local_id", Input::LocalId),
    ("group_id", Input::GroupId),
    ("num_groups", Input::NumGroups),
    ("local_size", Input::LocalSize),
    ("enqueued_local_size", Input::EnqueuedLocalSize),
    ("global_size", Input::GlobalSize),
    ("global_offset", Input::GlobalOffset),
];

const PLAIN: [(&str, Input); 11] = [
    ("work_dim", Input::WorkDim),
    ("thread_count", Input::ThreadCount),
    ("thread_id", Input::ThreadId),
    ("lane_id", Input::LaneId),
    ("simd_width", Input::SimdWidth),
    ("stack_pointer", Input::StackPointer),
    ("stack_buffer", Input::StackBuffer),
    ("stack_size", Input::StackSize),
    ("constant_base", Input::ConstantBase),
    ("strings", Input::Strings),
    ("print_buffer", Input::PrintBuffer),
];

pub const UNDEFINED: &str = "undefined";
pub const BUFFER_OFFSET: &str = "offset";
pub const FREE: &str = "free.";

/// The inputs that every kernel has, with their names.
pub fn builtin_inputs() -> impl Iterator<Item = (String, Input)> {
    let by_axis = BY_AXIS
        .into_iter()
        .flat_map(|(name, input)| (0..3).map(move |axis| (format!("{name}.{axis}"), input(axis))));
    by_axis.chain(PLAIN.map(|(name, input)| (name.to_owned(), input)))
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// A name as it is, or as a JSON string if it could be taken for anything else.
pub fn quoted(name: &str) -> Cow<'_, str> {
    if name.chars().all(is_name_letter) && name.starts_with(|it: char| !it.is_ascii_digit()) {
        return name.into();
    }
    serde_json::Value::from(name).to_string().into()
}

/// How the body refers to each argument and to each object: by its name, or else by its number.
pub fn references(signature: &Signature) -> [Vec<String>; 2] {
    let refer = |sigil: char, names: Vec<&str>| {
        let mut seen = rustc_hash::FxHashSet::default();
        let one = |(index, name): (usize, &str)| match quoted(name) {
            Cow::Borrowed(_) if seen.insert(name.to_owned()) => format!("{sigil}{name}"),
            _ => format!("{sigil}{index}"),
        };
        names.into_iter().enumerate().map(one).collect()
    };
    [
        refer('@', signature.arguments.iter().map(|it| &*it.name).collect()),
        refer('&', signature.objects.iter().map(|it| &*it.name).collect()),
    ]
}
