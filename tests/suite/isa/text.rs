//! The printer and the assembler.

use genplay::{
    isa::{self, text},
    target::Target,
};

use super::{
    iga,
    reference::{self, assert_none},
};

/// An instruction as `iga64 -d -n` would print it.
pub fn line(bytes: &[u8], target: Target) -> String {
    let (inst, length) = isa::decode(bytes, target).unwrap();
    let tokens =
        text::tokens(&inst, target, length == isa::COMPACT_BYTES, &|distance| distance.to_string());
    tokens.into_iter().map(|token| token.text).collect()
}

#[test]
fn foreign_code_prints_as_iga_prints_it() {
    if !iga::is_installed() {
        return;
    }
    let binaries = reference::all();
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&binaries) {
        let theirs = iga::disassemble(&instructions.concat(), target);
        assert_eq!(theirs.len(), instructions.len());
        for (bytes, theirs) in instructions.into_iter().zip(theirs) {
            let ours = line(bytes, target);
            let inst = isa::decode(bytes, target).unwrap().0;
            // iga64 rewrites Align16 operands as Align1 ones.
            let is_comparable = !ours.contains("Align16")
                && (inst.sources().all(|source| source.channels.is_none()) || ours.contains("mme"))
                && !iga::misreads(&ours, target);
            if let Some(theirs) = theirs.filter(|theirs| is_comparable && *theirs != ours) {
                faults.push(format!(
                    "{target} {}\n  ours   {ours}\n  theirs {theirs}",
                    hex::encode(bytes)
                ));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn foreign_code_reads_the_same_to_iga_after_a_trip_through_text() {
    let binaries = reference::all();
    let has_iga = iga::is_installed();
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&binaries) {
        let lines: Vec<_> = instructions.iter().map(|bytes| line(bytes, target)).collect();
        let mut again = Vec::new();
        for text in &lines {
            let bytes = text::assemble(text, target)
                .unwrap_or_else(|error| panic!("{target} {text}: {error}"));
            if line(&bytes, target) != *text {
                faults.push(format!("{target} {text}\n  became {}", line(&bytes, target)));
            }
            again.extend(bytes);
        }
        if has_iga {
            let [before, after] =
                [instructions.concat(), again].map(|code| iga::disassemble(&code, target));
            let changed = before.iter().zip(&after).filter(|(before, after)| {
                before.as_ref().is_some_and(|line| !iga::misreads(line, target)) && before != after
            });
            faults.extend(
                changed.map(|(before, after)| format!("{target} {before:?}\n  became {after:?}")),
            );
        }
    }
    assert_none(&faults);
}

#[test]
fn what_iga_prints_assembles_to_what_it_read() {
    if !iga::is_installed() {
        return;
    }
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&reference::all()) {
        let mut lines: Vec<_> =
            iga::disassemble(&instructions.concat(), target).into_iter().flatten().collect();
        lines.retain(|line| !iga::misreads(line, target));
        let assemble = |line: &String| {
            text::assemble(line, target).unwrap_or_else(|error| panic!("{target} {line}: {error}"))
        };
        let again = iga::disassemble(&lines.iter().flat_map(assemble).collect::<Vec<_>>(), target);
        let changed =
            lines.iter().zip(again).filter(|(before, after)| after.as_ref() != Some(before));
        faults.extend(
            changed.map(|(before, after)| format!("{target} {before}\n  became {after:?}")),
        );
    }
    assert_none(&faults);
}
