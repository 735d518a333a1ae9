//! Smaller versions of LLVM IR, made line by line.

use std::ops::Range;

use super::{Editable, Size, rename};

pub struct Listing {
    lines: Vec<String>,
}

/// The value that an instruction defines.
fn defined(line: &str) -> Option<&str> {
    Some(line.split_once(" = ")?.0.trim_start())
        .filter(|name| is_instruction(line) && name.starts_with('%'))
}

fn is_instruction(line: &str) -> bool {
    line.starts_with([' ', '\t']) && !line.trim_start().starts_with(';')
}

/// Without these a function would fall apart.
fn is_structure(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    matches!(word, "define" | "}" | "br" | "ret" | "switch" | "unreachable" | "]")
        || word.ends_with(':')
}

impl Listing {
    pub fn new(text: &str) -> Self {
        Self { lines: text.lines().map(str::to_owned).collect() }
    }

    /// Leaves out the lines that `is_cut`, and uses `substitute` for the values that they defined.
    /// A name holds only within its function.
    fn cut(&self, is_cut: &dyn Fn(usize) -> bool, substitute: &str) -> String {
        let mut text = String::new();
        let numbered: Vec<_> = self.lines.iter().enumerate().collect();
        for function in numbered.split_inclusive(|(_, line)| line.starts_with('}')) {
            let gone =
                function.iter().filter(|(at, _)| is_cut(*at)).filter_map(|(_, line)| defined(line));
            let gone: rustc_hash::FxHashSet<_> = gone.collect();
            for (_, line) in function.iter().filter(|(at, _)| !is_cut(*at)) {
                let uses = names(line).filter(|name| gone.contains(name));
                text += &uses.fold((*line).clone(), |line, name| rename(&line, name, substitute));
                text.push('\n');
            }
        }
        text
    }
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter| letter != '%' && !super::is_name_letter(letter))
        .filter(|it| it.starts_with('%'))
}

impl Editable for Listing {
    fn places(&self) -> usize {
        self.lines.len()
    }

    fn size(&self) -> Size {
        let instructions = self.lines.iter().filter(|line| is_instruction(line)).count();
        Size { instructions, detail: self.lines.iter().map(|line| 1 + names(line).count()).sum() }
    }

    fn without(&self, range: Range<usize>, keeps_structure: bool) -> String {
        let is_cut =
            |at: usize| range.contains(&at) && !(keeps_structure && is_structure(&self.lines[at]));
        self.cut(&is_cut, "zeroinitializer")
    }

    fn simplified(&self, at: usize, way: usize) -> Option<String> {
        defined(&self.lines[at])?;
        Some(self.cut(&|line| line == at, names(&self.lines[at]).nth(way + 1)?))
    }
}
