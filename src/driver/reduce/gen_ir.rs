//! Smaller versions of a Gen IR kernel that has one statement on each line.

use std::{fmt::Write, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Editable, Size};
use crate::{
    frontend::gen_ir::{outline, type_name, widths},
    ir::Width,
};

#[derive(Clone, Default)]
struct Line {
    text: String,
    writes: Vec<u32>,
    reads: Vec<u32>,
    label: Option<u32>,
    target: Option<u32>,
}

pub struct Listing {
    /// Each line before the instructions, with the register that it declares, if that is all it does.
    header: Vec<(String, Option<u32>)>,
    lines: Vec<Line>,
    widths: FxHashMap<u32, Width>,
    /// The special registers and the arguments, which have a value from the start.
    given: FxHashSet<u32>,
    /// Those of the header, but for their declarations.
    bound: FxHashSet<u32>,
    footer: String,
}

impl Listing {
    pub fn new(text: &str) -> Option<Self> {
        let outline = outline(text).ok()?.pop()?;
        let registers = &outline.registers;
        let numbers =
            |places: &[(usize, _)]| places.iter().map(|it| registers[it.0].number).collect();
        let lines = outline.instructions.iter().map(|it| Line {
            text: text[it.span.range()].to_owned(),
            writes: numbers(&it.writes),
            reads: numbers(&it.reads),
            label: it.label,
            target: it.target,
        });
        let start = outline.instructions.first()?.span.start;
        let declared =
            |line: &str| line.strip_prefix(".decl.")?.split(['%', ' ']).nth(2)?.parse().ok();
        let header = text[..start as usize].lines().map(|line| (line.to_owned(), declared(line)));
        let bound = || {
            registers.iter().filter(|it| it.definitions.first().is_some_and(|at| at.start < start))
        };
        let named = registers.iter().filter(|it| !it.name.is_empty());
        Some(Self {
            header: header.collect(),
            lines: lines.collect(),
            widths: widths(text).ok()?,
            given: named.chain(bound()).map(|it| it.number).collect(),
            bound: bound().map(|it| it.number).collect(),
            footer: text[outline.instructions.last()?.span.end as usize..].trim().to_owned(),
        })
    }

    fn width(&self, register: u32) -> Width {
        self.widths.get(&register).copied().unwrap_or(Width::Dword)
    }

    fn assignment(&self, opcode: &str, register: u32, source: &str) -> Line {
        let text =
            format!("{opcode}.{} %{register} {source}", type_name(self.width(register).unsigned()));
        Line { text, writes: vec![register], ..Line::default() }
    }

    /// Leaves out what nothing needs any more: labels, declarations and, if asked, instructions.
    fn render(&self, mut lines: Vec<Line>, sweeps: bool) -> String {
        let mut readers: FxHashMap<u32, u32> = FxHashMap::default();
        for register in lines.iter().flat_map(|line| &line.reads) {
            *readers.entry(*register).or_default() += 1;
        }
        for line in lines.iter_mut().rev().filter(|_| sweeps) {
            let is_unread = |it: &u32| {
                let own = line.reads.iter().filter(|&read| read == it).count() as u32;
                readers.get(it).is_none_or(|&count| count == own)
            };
            if !line.writes.is_empty()
                && line.writes.iter().all(is_unread)
                && !line.text.starts_with("ATOMIC")
            {
                for register in std::mem::take(line).reads {
                    readers.entry(register).and_modify(|count| *count -= 1);
                }
            }
        }
        let targets: FxHashSet<u32> = lines.iter().filter_map(|line| line.target).collect();
        lines.retain(|line| {
            !line.text.is_empty() && line.label.is_none_or(|it| targets.contains(&it))
        });
        let mut used = self.bound.clone();
        used.extend(lines.iter().flat_map(|line| line.reads.iter().chain(&line.writes)));
        let header = self.header.iter().filter(|line| line.1.is_none_or(|it| used.contains(&it)));
        let mut text = String::new();
        for line in header
            .map(|line| &line.0)
            .chain(lines.iter().map(|line| &line.text))
            .chain([&self.footer])
        {
            _ = writeln!(text, "{line}");
        }
        text
    }

    /// Reads one of its sources where the result was read.
    fn bypass(&self, at: usize, source: usize) -> Option<Vec<Line>> {
        let line = &self.lines[at];
        let (&[result], &source) = (&line.writes[..], line.reads.get(source)?) else { return None };
        // An argument that is not declared may be read at any width.
        if self.widths.get(&source).is_some_and(|&width| width != self.width(result)) {
            return None;
        }
        let mut lines = self.lines.clone();
        if lines.iter().filter(|line| line.writes.contains(&result)).count() > 1 {
            lines[at] = Line {
                reads: vec![source],
                ..self.assignment("MOV", result, &format!("%{source}"))
            };
            return Some(lines);
        }
        lines.remove(at);
        for line in lines.iter_mut().filter(|line| line.reads.contains(&result)) {
            line.text = rename(&line.text, &format!("%{result}"), &format!("%{source}"));
            line.reads.iter_mut().filter(|read| **read == result).for_each(|read| *read = source);
        }
        Some(lines)
    }

    /// Makes a branch unconditional, or an access one element shorter.
    fn shorten(&self, at: usize) -> Option<Vec<Line>> {
        let mut line = self.lines[at].clone();
        if let Some(label) = line.target {
            (line.text, line.reads) = (format!("BRA -> label${label}"), Vec::new());
        } else {
            let (before, after) = line.text.split_once('}')?;
            let (kept, _) = before.rsplit_once(" %").filter(|(kept, _)| kept.contains('{'))?;
            line.text = format!("{kept}}}{after}");
        }
        let mut lines = self.lines.clone();
        lines[at] = line;
        Some(lines)
    }
}

impl Editable for Listing {
    fn places(&self) -> usize {
        self.lines.len()
    }

    fn size(&self) -> Size {
        let instructions = self.lines.iter().filter(|line| line.label.is_none());
        let operands: usize =
            self.lines.iter().map(|line| line.reads.len() + line.writes.len()).sum();
        Size {
            instructions: instructions.count(),
            detail: operands + self.header.len() + self.lines.len(),
        }
    }

    /// A register that is still read gets a constant if it loses its first definition or, without
    /// sweeping, its only ones.
    fn without(&self, range: Range<usize>, sweeps: bool) -> String {
        let (before, after) = (&self.lines[..range.start], &self.lines[range.end..]);
        let mut needed: FxHashSet<u32> =
            before.iter().chain(after).flat_map(|line| &line.reads).copied().collect();
        let defining = before.iter().chain(if sweeps { &[] } else { after });
        for register in defining.flat_map(|line| &line.writes).chain(&self.given) {
            needed.remove(register);
        }
        let mut lines = before.to_vec();
        for line in &self.lines[range] {
            lines.extend(line.label.map(|_| line.clone()));
            let orphans = line.writes.iter().filter(|&register| needed.remove(register));
            lines.extend(orphans.map(|&register| self.assignment("LOADI", register, "0")));
        }
        lines.extend_from_slice(after);
        self.render(lines, sweeps)
    }

    fn simplified(&self, at: usize, way: usize) -> Option<String> {
        let lines = match (way, &self.lines[at].writes[..]) {
            (0, _) => self.shorten(at)?,
            (1, &[result]) => {
                let mut lines = self.lines.clone();
                lines[at] = self.assignment("LOADI", result, "1");
                lines
            }
            _ => self.bypass(at, way.checked_sub(2)?)?,
        };
        Some(self.render(lines, true))
    }
}

/// Replaces a register's name where it is not the start of a longer one.
fn rename(line: &str, old: &str, new: &str) -> String {
    let is_name_letter =
        |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.');
    let mut pieces = line.split(old);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, rest| {
        text + if rest.starts_with(is_name_letter) { old } else { new } + rest
    })
}
