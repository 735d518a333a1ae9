//! Assembly text to bytes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{
    Part, Syntax, Unknown, mesa,
    parse::{self, Goal, Statement},
    scanner::Scanner,
};
use crate::{
    hardware::{
        isa::{self, COMPACT_BYTES, Detail, Exec, FULL_BYTES, Inst, Opcode, Operand},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// Assembles what [`listing`](super::listing) prints, and what `iga64` prints.
#[cfg(feature = "internals")]
pub fn assemble(text: &str, target: Target) -> Result<Vec<u8>> {
    let assembled = assemble_listing(text, target, Syntax::Iga, &Margins::default())?;
    match assembled.undefined.first() {
        Some(warning) => Err(Diagnostic::error(warning.span, &*warning.message)),
        None => Ok(assembled.code),
    }
}

/// What stood in a listing's margin, by the place in the text.
#[derive(Default)]
pub struct Margins {
    /// The text before this place is another kernel's.
    pub start: usize,
    /// The address of the instruction that starts there.
    pub addresses: BTreeMap<usize, u64>,
    /// Instructions are left out there. These are in order.
    pub gaps: Vec<usize>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Assembled {
    pub code: Vec<u8>,
    /// The byte offset of each statement's code, with the statement's place in the text.
    pub spans: Vec<(u32, Span)>,
    pub unknown: Unknown,
    /// The offsets before which instructions are left out. The code closes up there.
    pub gaps: Vec<usize>,
    /// A warning for each use of a label that is not defined.
    pub undefined: Vec<Diagnostic>,
}

/// A statement in either syntax.
pub(super) struct Entry<'a> {
    pub statement: Statement<'a>,
    pub omitted: Vec<Part>,
    pub written: Option<mesa::Written>,
}

impl Entry<'_> {
    fn encode(&self, inst: &Inst, target: Target) -> Result<isa::Encoding> {
        let Statement { is_compact, span, .. } = self.statement;
        let encoding = if is_compact {
            // That it was compact narrows down what is left out.
            let mut variants = self.omitted.iter().flat_map(|part| part.variants(inst));
            isa::encode_compact_exactly(inst, target).or_else(|error| {
                variants.find_map(|it| isa::encode_compact_exactly(&it, target).ok()).ok_or(error)
            })
        } else {
            let fill =
                |it| self.written.map_or(it, |written| mesa::fill(it, inst, written, target));
            isa::encode(inst, target).map(fill)
        };
        encoding.map_err(|error| Diagnostic::error(span, error.0))
    }
}

pub fn assemble_listing(
    text: &str,
    target: Target,
    syntax: Syntax,
    margins: &Margins,
) -> Result<Assembled> {
    let (mut text, mut done) = (Scanner::new(text), Assembled::default());
    text.at = margins.start;
    let (mut labels, mut branches) = (FxHashMap::default(), Vec::new());
    let (mut gaps, mut expected) = (margins.gaps.iter().peekable(), None);
    while text.next_statement() {
        let (start, offset) = (text.at, done.code.len());
        let mut follows_gap = std::iter::from_fn(|| gaps.next_if(|&&gap| gap < start)).count() > 0;
        if let Some(label) = label(&mut text) {
            if labels.insert(label, offset).is_some() {
                return Err(text.error_since(start, format!("the label {label} is defined twice")));
            }
        } else if text.eat(".byte") {
            while !text.ends_statement() {
                done.code.push(text.number("a byte")?);
                text.eat(",");
            }
        } else {
            let mut entry = match syntax {
                Syntax::Mesa => mesa::statement(&mut text, target)?,
                Syntax::Iga => {
                    let statement = parse::statement(&mut text, target)?;
                    Entry { statement, omitted: Vec::new(), written: None }
                }
            };
            let address = margins.addresses.get(&start).copied();
            let next = margins.addresses.range(start + 1..).next().map(|it| *it.1);
            // Not every tool says which instructions are compact.
            entry.statement.is_compact |=
                address.zip(next).is_some_and(|it| it.1.wrapping_sub(it.0) == COMPACT_BYTES as u64);
            let length = if entry.statement.is_compact { COMPACT_BYTES } else { FULL_BYTES };
            follows_gap |= address.zip(expected).is_some_and(|it| it.0 != it.1);
            expected = address.map(|address| address.wrapping_add(length as u64));
            if entry.statement.goals[0].is_some() {
                done.code.resize(offset + length, 0);
                branches.push((offset, entry));
            } else {
                done.code.extend(entry.encode(&entry.statement.inst, target)?.bytes());
                done.leave_out(offset, entry.omitted);
            }
        }
        if follows_gap && done.gaps.last() != Some(&offset) {
            done.gaps.push(offset);
        }
        let span = text.span_since(start);
        done.spans.extend((done.code.len() > offset).then_some((offset as u32, span)));
        Limit::Instructions.check((done.code.len() / FULL_BYTES) as u64, span)?;
    }
    if done.code.is_empty() {
        return Err(Diagnostic::error(Span::default(), "there is no instruction to assemble"));
    }
    for (offset, branch) in branches {
        done.place_branch(offset, branch, target, &|label| labels.get(label).copied())?;
    }
    Ok(done)
}

impl Assembled {
    fn leave_out(&mut self, offset: usize, parts: Vec<Part>) {
        if !parts.is_empty() {
            self.unknown.0.insert(offset, parts);
        }
    }

    /// A distance is unknown if its label is, or if a gap has changed it.
    fn place_branch(
        &mut self,
        offset: usize,
        mut branch: Entry,
        target: Target,
        find: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<()> {
        let (mut inst, mut distances) = (branch.statement.inst, [0; 2]);
        let origin = inst.opcode.origin(offset);
        let side = |place: i64| self.gaps.partition_point(|&gap| gap as i64 <= place);
        // A stand-in leads out of the code by its nearer end, and so makes no edge.
        let end = if 2 * origin < self.code.len() { -16 } else { self.code.len() as i32 + 16 };
        for (index, goal) in branch.statement.goals.into_iter().flatten().enumerate() {
            let found = distance(Some(goal), origin, find);
            if let (Err(error), Goal::Label(label, _)) = (&found, goal)
                && !label.is_empty()
            {
                self.undefined.push(Diagnostic::warning(error.span, &*error.message));
            }
            let is_true = |&it: &i32| side(origin as i64 + i64::from(it)) == side(origin as i64);
            distances[index] = found.ok().filter(is_true).unwrap_or_else(|| {
                branch.omitted.push([Part::Jip, Part::Uip][index]);
                (end - origin as i32) / 8 * 8
            });
        }
        inst.detail = Detail::Branch { jip: distances[0], uip: distances[1] };
        let encoding = branch.encode(&inst, target)?;
        self.code[offset..][..encoding.bytes().len()].copy_from_slice(encoding.bytes());
        self.leave_out(offset, branch.omitted);
        Ok(())
    }
}

/// Assembles one instruction to take the place of the `length` bytes at `offset`, so that nothing
/// else moves: it is compacted, or followed by a `nop`, as needed. The label `L96` means offset 96.
pub fn assemble_over(line: &str, offset: usize, length: usize, target: Target) -> Result<Vec<u8>> {
    let mut text = Scanner::new(line);
    text.next_statement();
    let mut statement = parse::statement(&mut text, target)?;
    if text.next_statement() {
        return Err(text.expected("only one instruction"));
    }
    // Gen12 has no compact `nop`.
    let idle = Inst::new(
        if target.has_scoreboard() { Opcode::Sync } else { Opcode::Nop },
        Exec::masked(1),
        Operand::ABSENT,
        &[],
    );
    if statement.inst.opcode == Opcode::Nop && length < FULL_BYTES && target.has_scoreboard() {
        statement.inst = idle;
    }
    statement.is_compact |= length < FULL_BYTES;
    let mut code =
        encode(&statement, offset, target, &|label| label.strip_prefix('L')?.parse().ok())?
            .bytes()
            .to_vec();
    if code.len() < length {
        let padding = Statement { inst: idle, is_compact: true, goals: [None; 2], ..statement };
        code.extend(encode(&padding, offset, target, &|_| None)?.bytes());
    }
    if code.len() != length {
        return Err(Diagnostic::error(
            statement.span,
            format!("no instruction has {length} bytes"),
        ));
    }
    Ok(code)
}

/// Whether the line starts as an instruction does, though it may go wrong later.
pub fn looks_like_instruction(line: &str) -> bool {
    let mut text = Scanner::new(line);
    label(&mut text);
    if text.eat("(") {
        text.take_while(|letter| letter != ')');
        text.eat(")");
    }
    let is_data = text.eat(".byte");
    let opcode = parse::opcode(text.word());
    if text.eat(".") {
        text.word();
    }
    match opcode {
        _ if is_data => true,
        Some(Opcode::Nop | Opcode::Illegal) => text.ends_statement() || text.sees("{"),
        Some(Opcode::Jmpi) => true,
        Some(Opcode::Sync | Opcode::Bfn) => text.sees("(") || text.sees("null"),
        Some(Opcode::Wait) => text.sees("n0") || text.sees("("),
        Some(_) => text.eat("(") && text.sees_digit(),
        // A misspelt opcode must not pass for prose.
        None => {
            text.eat("(") && text.sees_digit() && text.number::<u8>("").is_ok() && text.eat("|M")
        }
    }
}

fn label<'a>(text: &mut Scanner<'a>) -> Option<&'a str> {
    text.attempt(|text| {
        let is_number = text.sees_digit();
        Some(text.word()).filter(|word| !word.is_empty() && !is_number && text.eat(":"))
    })
}

fn distance(
    goal: Option<Goal>,
    origin: usize,
    find: &dyn Fn(&str) -> Option<usize>,
) -> Result<i32> {
    match goal {
        Some(Goal::Label(label, span)) => find(label)
            .and_then(|place| i32::try_from(place.checked_signed_diff(origin)?).ok())
            .ok_or_else(|| Diagnostic::error(span, format!("the label {label} is not defined"))),
        Some(Goal::Distance(distance)) => Ok(distance),
        None => Ok(0),
    }
}

fn encode(
    statement: &Statement,
    offset: usize,
    target: Target,
    find: &dyn Fn(&str) -> Option<usize>,
) -> Result<isa::Encoding> {
    let mut inst = statement.inst;
    let distance = |goal| distance(goal, inst.opcode.origin(offset), find);
    if let [jip @ Some(_), uip] = statement.goals {
        inst.detail = Detail::Branch { jip: distance(jip)?, uip: distance(uip)? };
    }
    let encode = if statement.is_compact { isa::encode_compact_exactly } else { isa::encode };
    encode(&inst, target).map_err(|error| Diagnostic::error(statement.span, error.0))
}
