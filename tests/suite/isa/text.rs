//! The printer and the assembler.

use genplay::{
    isa::{self, Opcode, text},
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
    let binaries: Vec<_> =
        [reference::mesa(), reference::igc(), reference::beignet()].into_iter().flatten().collect();
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&binaries) {
        let theirs = iga::disassemble(&instructions.concat(), target);
        assert_eq!(theirs.len(), instructions.len());
        for (bytes, theirs) in instructions.into_iter().zip(theirs) {
            let ours = line(bytes, target);
            let inst = isa::decode(bytes, target).unwrap().0;
            // iga64 rewrites Align16 operands as Align1 ones, reads Ivy Bridge as Haswell, and
            // sees only half of the immediate of a dim.
            let is_comparable = !ours.contains("Align16")
                && (inst.sources().all(|source| source.channels.is_none()) || ours.contains("mme"))
                && inst.opcode != Opcode::Dim
                && (target, inst.opcode) != (Target::Ivb, Opcode::Jmpi);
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
