//! Assembly as tools print it: with columns beside it, source lines between, gaps, and several
//! kernels under headings. All of that becomes spaces, and the assembler reads what is left.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Piece,
    columns::{Placed, find_instruction},
    lines::{self, Line},
    remarked::{self, SourceLines},
};
use crate::{
    frontend::{Remarks, margin::blank},
    hardware::{
        isa::text::{self, Assembled, Margins, Syntax, is_word},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// The lines that one of Mesa's instructions may be wrapped over.
const MAX_WRAPS: usize = 4;

pub struct Listing<'a> {
    /// With its comments, which may name kernels and source lines.
    written: &'a str,
    plain: String,
    pub syntax: Syntax,
    /// Each instruction's line, and its place there.
    instructions: Vec<(Range<usize>, Placed)>,
}

/// Mesa's options start with the access mode.
fn has_mesas_options(line: &str) -> bool {
    let options = line.rsplit_once('{').map_or("", |it| it.1.trim_start());
    options.starts_with("align1") && !line.contains("|M")
}

fn is_gap(line: &str) -> bool {
    let mark = line.trim().trim_matches(['[', ']', '(', ')', '<', '>']);
    mark == "…" || mark == "snip" || mark.len() >= 3 && mark.bytes().all(|it| it == b'.')
}

/// Whether a line that starts like no instruction is surely meant for one. It must then be an
/// error, and not vanish.
fn is_damaged(line: &str) -> bool {
    has_mesas_options(line) || line.contains("|M") && line.contains(')') || line.contains(">:")
}

/// In assembly with no columns, only a numbered line or a statement of C passes for source.
fn is_source(line: &str) -> bool {
    let line = line.trim();
    let is_statement =
        line.ends_with([';', '{', '}']) && (line.contains(['(', '=']) || line.len() == 1);
    !is_damaged(line) && (is_statement || remarked::numbered(line).is_some())
}

impl<'a> Listing<'a> {
    pub fn new(written: &'a str) -> Self {
        let plain = lines::without_comments(written);
        let is_mesas = lines::of(&plain).any(|line| has_mesas_options(line.text));
        let syntax = if is_mesas { Syntax::Mesa } else { Syntax::Iga };
        let placed =
            |line: Line| Some((line.start..line.end(), find_instruction(line.text, syntax)?));
        let instructions = lines::of(&plain).filter_map(placed).collect();
        Self { written, plain, syntax, instructions }
    }

    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    pub fn has_columns(&self) -> bool {
        self.instructions.iter().any(|it| it.1.has_margin)
    }

    /// Whether some instruction could be nothing else, such as prose or C.
    pub fn is_certain(&self) -> bool {
        let names_channels = |it: &(Range<usize>, Placed)| self.plain[it.0.clone()].contains("|M");
        self.syntax == Syntax::Mesa && self.len() > 0
            || self.instructions.iter().any(names_channels)
    }

    /// Whether the line that starts at `start` has an instruction.
    pub fn has_line_at(&self, start: usize) -> bool {
        self.instructions.binary_search_by_key(&start, |it| it.0.start).is_ok()
    }

    /// The text without the lines that may be source code, whose arrays are not machine code. Gives
    /// nothing unless this is surely a listing.
    pub fn without_source(&self) -> Option<String> {
        let (first, last) = (self.instructions.first()?, self.instructions.last()?);
        let (before, after) = (&self.written[..first.0.start], &self.written[last.0.end..]);
        self.is_certain()
            .then(|| if self.has_columns() { String::new() } else { [before, after].concat() })
    }

    /// The target that a dump of IGC's names.
    pub fn own_target(&self) -> Result<Option<Target>> {
        let named =
            |line: Line<'a>| Some((line, line.text.trim().strip_prefix("//.platform ")?.trim()));
        let Some((line, name)) = lines::of(self.written).find_map(named) else { return Ok(None) };
        let unknown = format!("the listing is for {name:.40}, which genplay has no target for");
        name.parse().map(Some).map_err(|_| Diagnostic::error(line.span(), unknown))
    }

    /// The text of the instructions and labels alone, and the marks of gaps.
    fn assembly(&self, remarks: &mut Remarks) -> (String, Vec<Span>) {
        let is_strict = self.syntax == Syntax::Iga && !self.has_columns();
        let is_branch = |line: &&str| !line.contains('<') || line.contains("call");
        let branches =
            self.instructions.iter().map(|it| &self.plain[it.0.clone()]).filter(is_branch);
        let goals: FxHashSet<_> = branches.flat_map(|it| it.split(|it| !is_word(it))).collect();
        let inside = self.instructions[0].0.start..self.instructions[self.len() - 1].0.end;

        let mut instructions = self.instructions.iter().peekable();
        let (mut text, mut gaps, mut used) = (String::new(), Vec::new(), Vec::new());
        let mut wraps = 0;
        for line in lines::of(&self.plain) {
            let placed = instructions.next_if(|it| it.0.start == line.start).map(|it| &it.1);
            let continues = placed.is_none() && wraps > 0 && !is_gap(line.text);
            let label = line.text.trim().strip_suffix(':');
            let is_inside = inside.contains(&line.start);
            let kept = match placed {
                Some(placed) => placed.text.clone(),
                None if continues => 0..line.text.len(),
                None if is_gap(line.text) => {
                    gaps.extend(is_inside.then(|| line.span()));
                    0..0
                }
                None if is_strict && is_inside && is_source(line.text) => 0..0,
                None if is_strict || label.is_some_and(|it| goals.contains(it)) => {
                    0..line.text.len()
                }
                None if is_damaged(line.text) && (is_inside || has_mesas_options(line.text)) => {
                    0..line.text.len()
                }
                None => 0..0,
            };
            let between = &self.plain[text.len()..line.start + kept.start];
            match continues {
                true => text.extend(std::iter::repeat_n(' ', between.len())),
                false => text.extend(blank(between)),
            }
            text += &line.text[kept.clone()];
            if !kept.is_empty() || label.is_some() || is_gap(line.text) {
                used.push(line.start..line.end());
            }
            let is_open = self.syntax == Syntax::Mesa
                && !line.text.contains(['}', ';'])
                && !line.text.contains(".byte");
            wraps = match placed {
                Some(_) if is_open => MAX_WRAPS,
                None if is_open && continues => wraps - 1,
                _ => 0,
            };
        }
        lines::note_skipped(&self.plain, &used, remarks);
        if is_strict {
            text = lines::keep_assembly(&text, self.written, inside, remarks);
        }
        (text, gaps)
    }

    /// Each kernel's name and its part of the text. Those with no instructions are left out.
    fn sections(&self) -> Vec<(Option<String>, Range<usize>)> {
        let mut sections = vec![(None, 0..self.written.len())];
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for line in lines::of(self.written) {
            let Some(name) = remarked::heading(line.text) else { continue };
            let count = counts.entry(name).and_modify(|it| *it += 1).or_insert(1);
            let name = if *count == 1 { name.into() } else { format!("{name} ({count})") };
            let last = sections.len() - 1;
            sections[last].1.end = line.start;
            sections.push((Some(name), line.start..self.written.len()));
        }
        sections.retain(|(_, range)| !self.instructions_in(range).is_empty());
        sections
    }

    fn instructions_in(&self, range: &Range<usize>) -> &[(Range<usize>, Placed)] {
        let before = |place: usize| self.instructions.partition_point(|it| it.0.start < place);
        &self.instructions[before(range.start)..before(range.end)]
    }

    pub fn read(&self, target: Target, remarks: &mut Remarks) -> Result<Vec<Piece>> {
        let ((assembly, gaps), sections) = (self.assembly(remarks), self.sections());
        Limit::Kernels.check(sections.len() as u64, Span::default())?;
        let mut pieces = Vec::new();
        for (name, range) in sections {
            let address = |(line, placed): &(Range<usize>, Placed)| {
                Some((line.start + placed.text.start, placed.address?))
            };
            let gaps = gaps.iter().map(|gap| gap.start as usize).filter(|it| range.contains(it));
            let margins = Margins {
                start: range.start,
                addresses: self.instructions_in(&range).iter().filter_map(address).collect(),
                gaps: gaps.collect(),
            };
            let text = &assembly[..range.end.min(assembly.len())];
            let assemble = |target| text::assemble_listing(text, target, self.syntax, &margins);
            let assembled = assemble(target).map_err(|mut error| {
                if let Some(other) = Target::ALL.iter().find(|&&it| assemble(it).is_ok()) {
                    error.message += &format!("; it assembles for {other}");
                }
                error
            })?;
            warn(&assembled, remarks);
            let lines = SourceLines::of(self.written, range, self.syntax).table(&assembled.spans);
            pieces.push(Piece { name, assembled, lines });
        }
        Ok(pieces)
    }
}

fn warn(assembled: &Assembled, remarks: &mut Remarks) {
    let span_at = |offset: usize| {
        let before = assembled.spans.partition_point(|it| (it.0 as usize) < offset);
        assembled.spans.get(before).map_or_else(Span::default, |it| it.1)
    };
    for &gap in &assembled.gaps {
        let message = "instructions are missing before this one, so the offsets close up";
        remarks.warn(span_at(gap), message.into(), None);
    }
    for warning in &assembled.undefined {
        remarks.warn(warning.span, format!("{warning}, so the distance is unknown"), None);
    }
    if let Some((offset, parts)) = assembled.unknown.parts().next() {
        let others = match assembled.unknown.parts().count() - 1 {
            0 => String::new(),
            1 => ", and bits of 1 more instruction".into(),
            more => format!(", and bits of {more} more instructions"),
        };
        let message = format!(
            "the assembly leaves out {}{others}; a `?` marks what is unknown",
            parts[0].name()
        );
        remarks.warn(span_at(offset), message, None);
    }
}
