//! Machine code in the forms that people have it in: a binary, a dump, an array or assembly.

mod array;
mod dump;
mod lines;

use super::{NoteKind, Remarks, margin};
use crate::{
    hardware::{
        abi::zebin,
        isa::{self, FULL_BYTES, text},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// Bytes, which may also be a whole program binary.
#[derive(Debug, PartialEq, Eq)]
pub struct Bytes {
    pub code: Vec<u8>,
    /// Assembly says where each instruction stands in it.
    pub spans: text::Spans,
}

/// The code in `bytes`, whose form is told from its content. Spans count the bytes of
/// `String::from_utf8_lossy(bytes)`.
pub fn read(bytes: &[u8], target: Target, remarks: &mut Remarks) -> Result<Bytes> {
    let mut spans = text::Spans::new();
    let (code, form) = if is_binary(bytes) {
        (bytes.to_vec(), "a raw binary".to_owned())
    } else {
        read_text(&String::from_utf8_lossy(bytes), target, &mut spans, remarks)?
    };
    let nowhere = Span::default();
    if zebin::recognises(&code) {
        return Ok(Bytes { code, spans });
    }
    Limit::Instructions.check((code.len() / FULL_BYTES) as u64, nowhere)?;
    let program = isa::decode_program(&code, target);
    let mut faults =
        program.iter().filter_map(|line| Some((line.offset, line.inst.as_ref().err()?)));
    if let Some((offset, reason)) = faults.next() {
        let (count, all) = (1 + faults.count(), program.len());
        if count == all {
            let message =
                format!("this reads as {form}, but holds no instruction for {target}: {reason}");
            return Err(Diagnostic::error(nowhere, message));
        }
        let message = format!(
            "{count} of {all} instructions cannot be decoded for {target}; at {offset:#x}, {reason}"
        );
        remarks.warn(nowhere, message, None);
    }
    remarks.note(
        NoteKind::Recognised,
        nowhere,
        format!("{} bytes of machine code, as {form}", code.len()),
    );
    Ok(Bytes { code, spans })
}

/// Whether the input is surely machine code, whatever other text stands around it.
pub fn recognises(text: &str) -> bool {
    let text = margin::unquote(text);
    let rows = dump::rows(&text)
        .map_or(0, |rows| rows.iter().filter(|row| row.bytes() >= isa::COMPACT_BYTES).count());
    rows > 1
        || lines::of(&text)
            .any(|line| line.text.contains("|M") && text::looks_like_instruction(line.text))
}

pub fn is_binary(bytes: &[u8]) -> bool {
    // Code is full of small bytes. Text may have escapes for colours, and a stray NUL.
    let is_small = |byte: &&u8| **byte < b' ' && !byte.is_ascii_whitespace() && **byte != 0x1b;
    bytes.iter().filter(is_small).count() > bytes.len() / 16
}

fn read_text(
    text: &str,
    target: Target,
    spans: &mut text::Spans,
    remarks: &mut Remarks,
) -> Result<(Vec<u8>, String)> {
    let text = margin::unquote(text);
    if let Some(found) = array::read(&text, remarks)? {
        return Ok(found);
    }
    let instructions: Vec<_> =
        lines::of(&text).filter(|line| text::looks_like_instruction(line.text)).collect();
    let rows = dump::rows(&text);
    if let (Some(first), Some(last)) = (instructions.first(), instructions.last())
        && rows.as_ref().map_or(0, Vec::len) <= instructions.len()
    {
        if first.text.contains("{ align") {
            let advice = "this is Mesa's assembly syntax, which leaves out some of each instruction's bits: \
                paste the listing with its bytes, which INTEL_DEBUG=hex adds";
            return Err(Diagnostic::error(first.span(), advice));
        }
        let assembly = lines::keep_assembly(&text, first.start..last.end(), remarks);
        let code;
        (code, *spans) = text::assemble_with_spans(&assembly, target)?;
        return Ok((code, "assembly".to_owned()));
    }
    let rows = rows?;
    if rows.is_empty() {
        let message =
            "this is none of OpenCL C, IR, a kernel image, assembly, or machine code in hex";
        let first = lines::of(&text).find(|line| !line.text.trim().is_empty());
        return Err(Diagnostic::error(
            first.map_or_else(Span::default, |line| line.span()),
            message,
        ));
    }
    dump::note_skipped(&text, &rows, remarks);
    dump::read(&rows, target, remarks)
}
