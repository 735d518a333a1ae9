//! Machine code in the forms that people have it in: a binary, a dump, an array or assembly.

mod array;
mod columns;
mod dump;
mod lines;
mod listing;
mod remarked;

use listing::Listing;

use super::{NoteKind, Remarks, margin};
use crate::{
    hardware::{
        abi::{LineTable, zebin},
        isa::{
            self, COMPACT_BYTES, FULL_BYTES, Opcode,
            text::{Assembled, Syntax},
        },
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// One kernel's code. Bytes that come with no text may also be a whole program binary.
#[derive(Debug, Default)]
pub struct Piece {
    pub name: Option<String>,
    pub assembled: Assembled,
    /// Of the source that a listing names.
    pub lines: LineTable,
}

#[derive(Debug)]
pub struct Code {
    /// There is one at least.
    pub pieces: Vec<Piece>,
    /// The one that a listing names.
    pub own_target: Option<Target>,
}

/// The code in `bytes`, whose form is told from its content. Spans count the bytes of
/// `String::from_utf8_lossy(bytes)`.
pub fn read(bytes: &[u8], target: Target, remarks: &mut Remarks) -> Result<Code> {
    if is_binary(bytes) {
        return of_bytes((bytes.to_vec(), "a raw binary".to_owned()), target, remarks);
    }
    let text = margin::unquote(&String::from_utf8_lossy(bytes));
    let listing = Listing::new(&text);
    let has_array = |text: String| !matches!(array::read(&text, &mut Remarks::default()), Ok(None));
    if listing.without_source().is_none_or(has_array)
        && let Some(found) = array::read(&text, remarks)?
    {
        return of_bytes(found, target, remarks);
    }
    let rows = dump::rows(&text);
    let is_listed = match &rows {
        Ok(rows) if listing.has_columns() => {
            let is_beside = |row: &&dump::Row| listing.has_line_at(row.line.start);
            let beside = rows.iter().filter(is_beside).filter(|it| it.bytes() >= COMPACT_BYTES);
            2 * beside.count() < listing.len() && whole_rows(rows) <= listing.len()
        }
        Ok(rows) => rows.len() <= listing.len(),
        Err(_) => true,
    };
    if is_listed && listing.len() > 0 {
        let own_target = listing.own_target()?;
        let pieces = listing.read(own_target.unwrap_or(target), remarks)?;
        let form = match listing.syntax {
            Syntax::Iga => "assembly",
            Syntax::Mesa => "assembly in Mesa's or Beignet's syntax",
        };
        for piece in &pieces {
            warn_of_undecoded(&piece.assembled.code, form, own_target.unwrap_or(target), remarks)?;
        }
        note_recognised(pieces.iter().map(|it| it.assembled.code.len()).sum(), form, remarks);
        return Ok(Code { pieces, own_target });
    }
    let rows = rows?;
    if rows.is_empty() {
        let message =
            "this is none of OpenCL C, IR, a kernel image, assembly, or machine code in hex";
        let first = lines::of(&text).find(|line| !line.text.trim().is_empty());
        let span = first.map_or_else(Span::default, |line| line.span());
        return Err(Diagnostic::error(span, message));
    }
    dump::note_skipped(&text, &rows, remarks);
    of_bytes(dump::read(&rows, target, remarks)?, target, remarks)
}

/// The rows that are long enough for an instruction.
fn whole_rows(rows: &[dump::Row]) -> usize {
    rows.iter().filter(|row| row.bytes() >= COMPACT_BYTES).count()
}

fn of_bytes(
    (code, form): (Vec<u8>, String),
    target: Target,
    remarks: &mut Remarks,
) -> Result<Code> {
    if !zebin::recognises(&code) {
        Limit::Instructions.check((code.len() / FULL_BYTES) as u64, Span::default())?;
        refuse_other_targets(&code, target)?;
        warn_of_undecoded(&code, &form, target, remarks)?;
        note_recognised(code.len(), &form, remarks);
    }
    let piece = Piece { assembled: Assembled { code, ..Default::default() }, ..Default::default() };
    Ok(Code { pieces: vec![piece], own_target: None })
}

fn note_recognised(bytes: usize, form: &str, remarks: &mut Remarks) {
    let note = format!("{bytes} bytes of machine code, as {form}");
    remarks.note(NoteKind::Recognised, Span::default(), note);
}

/// How many bytes belong to instructions that decode and break no rule.
fn sound_bytes(code: &[u8], target: Target) -> usize {
    let is_sound = |inst: &isa::Inst| {
        !matches!(inst.opcode, Opcode::Nop | Opcode::Illegal)
            && isa::rules::check(inst, target).is_empty()
    };
    let program = isa::decode_program(code, target);
    program.iter().filter(|it| it.inst.as_ref().is_ok_and(is_sound)).map(|it| it.length).sum()
}

/// Refuses code that is nonsense for the target and sound for another. A few instructions prove
/// nothing, since they may be sound by chance.
fn refuse_other_targets(code: &[u8], target: Target) -> Result<()> {
    let sample = &code[..code.len().min(256 * FULL_BYTES)];
    let own = sound_bytes(sample, target);
    if sample.len() < 8 * FULL_BYTES || 2 * own >= sample.len() {
        return Ok(());
    }
    let shares: Vec<_> = Target::ALL.iter().map(|&it| (it.name, sound_bytes(sample, it))).collect();
    let best = shares.iter().map(|it| it.1).max().unwrap_or(0);
    if 4 * best < 3 * sample.len() || 2 * own >= best {
        return Ok(());
    }
    let fitting: Vec<_> = shares.iter().filter(|it| it.1 == best).map(|it| it.0).collect();
    let message = format!("this is not code for {target}; it fits {}", fitting.join(" or "));
    Err(Diagnostic::error(Span::default(), message))
}

/// It is an error if nothing can be decoded.
fn warn_of_undecoded(code: &[u8], form: &str, target: Target, remarks: &mut Remarks) -> Result<()> {
    let program = isa::decode_program(code, target);
    let mut faults =
        program.iter().filter_map(|line| Some((line.offset, line.inst.as_ref().err()?)));
    let Some((offset, reason)) = faults.next() else { return Ok(()) };
    let (count, all) = (1 + faults.count(), program.len());
    if count == all {
        let message =
            format!("this reads as {form}, but holds no instruction for {target}: {reason}");
        return Err(Diagnostic::error(Span::default(), message));
    }
    let message = format!(
        "{count} of {all} instructions cannot be decoded for {target}; at {offset:#x}, {reason}"
    );
    remarks.warn(Span::default(), message, None);
    Ok(())
}

/// Whether the input is surely assembly, whatever other text stands around it.
pub fn is_listing(text: &str) -> bool {
    (text.contains("|M") || text.contains("align1"))
        && Listing::new(&margin::unquote(text)).is_certain()
}

/// Whether a listing says what it is for, be that a target or not.
pub fn names_target(text: &str) -> bool {
    Listing::new(&margin::unquote(text)).own_target() != Ok(None)
}

/// Whether the input is surely machine code, whatever other text stands around it.
pub fn recognises(text: &str) -> bool {
    is_listing(text) || dump::rows(&margin::unquote(text)).is_ok_and(|rows| whole_rows(&rows) > 1)
}

pub fn is_binary(bytes: &[u8]) -> bool {
    // Code is full of small bytes. Text may have escapes for colours, and a stray NUL.
    let is_small = |byte: &&u8| **byte < b' ' && !byte.is_ascii_whitespace() && **byte != 0x1b;
    bytes.iter().filter(is_small).count() > bytes.len() / 16
}
