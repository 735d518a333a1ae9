//! Decoding, encoding and compaction.

use genplay::hardware::{
    isa::{self, text},
    target::Target,
};

use super::{
    iga,
    reference::{self, assert_none},
    text::line,
};

#[test]
fn all_of_mesas_instructions_encode_back_to_their_bytes() {
    let binaries = reference::mesa();
    let mut count = 0;
    for binary in &binaries {
        for bytes in binary.code.chunks(isa::FULL_BYTES) {
            let again = isa::reencode(bytes, binary.target).map(|again| hex::encode(again.bytes()));
            assert_eq!(again, Ok(hex::encode(bytes)), "{}", binary.name);
            count += 1;
        }
    }
    assert!(binaries.is_empty() || count == 8550 + 177, "{count} instructions");
}

#[test]
fn the_peers_instructions_encode_back_to_their_bytes() {
    let binaries = reference::all();
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&binaries) {
        for bytes in instructions {
            let again = isa::reencode(bytes, target).map(|again| hex::encode(again.bytes()));
            if again != Ok(hex::encode(bytes)) {
                faults.push(format!("{target} {}: {again:?}", hex::encode(bytes)));
            }
        }
    }
    assert_none(&faults);
}

/// `add` and `mad` in their compact forms, with each entry of each table in turn.
fn every_table_entry(target: Target) -> Vec<u8> {
    let forms: &[(u64, &[(u32, u32)])] = match target.has_scoreboard() {
        false => {
            &[(0x0406_0207_2001_9640 | 0xe0 << 32, &[(8, 5), (13, 5), (18, 5), (30, 5), (35, 5)])]
        }
        true => &[
            (0x0400_0600_2002_0040, &[(24, 5), (30, 5), (35, 5), (48, 4), (52, 4)]),
            (0x0408_0600_2002_005b, &[(24, 5), (30, 5), (35, 5)]),
        ],
    };
    let with_index = |word: u64, (low, bits): (u32, u32)| {
        (0..1 << bits).map(move |index: u64| word & !(((1 << bits) - 1) << low) | index << low)
    };
    let words = forms
        .iter()
        .flat_map(|&(word, fields)| fields.iter().flat_map(move |&field| with_index(word, field)));
    words.flat_map(u64::to_le_bytes).collect()
}

#[test]
fn iga_reads_each_table_entry_as_we_expand_it() {
    if !iga::is_installed() {
        return;
    }
    for target in [Target::Hsw, Target::Bdw, Target::Skl, Target::Icl, Target::Tgl, Target::Dg2] {
        let entries = every_table_entry(target);
        let decodable: Vec<_> =
            entries.chunks(8).filter(|bytes| isa::decode(bytes, target).is_ok()).collect();
        let expand = |bytes: &&[u8]| {
            isa::encode(&isa::decode(bytes, target).unwrap().0, target).unwrap().bytes().to_vec()
        };
        let compact = iga::disassemble(&decodable.concat(), target);
        let full = iga::disassemble(&decodable.iter().flat_map(expand).collect::<Vec<_>>(), target);
        assert!(
            compact.iter().flatten().count() > 100,
            "it rejects only a few, such as those for Align16"
        );
        let plain = |line: Option<String>| {
            line.map(|line| line.replace("Compacted", "").replace(['{', '}', ',', ' '], ""))
        };
        assert_eq!(
            Vec::from_iter(compact.into_iter().map(plain)),
            Vec::from_iter(full.into_iter().map(plain))
        );
    }
}

#[test]
fn whatever_iga_compacts_we_compact_too() {
    if !iga::is_installed() {
        return;
    }
    let mut faults = Vec::new();
    for (target, instructions) in reference::distinct(&reference::all()) {
        let decoded = instructions.iter().map(|bytes| isa::decode(bytes, target).unwrap().0);
        let is_plain = |inst: &isa::Inst| {
            let has_channels =
                inst.sources().chain([&inst.dst]).any(|operand| operand.channels.is_some());
            !inst.opcode.is_branch()
                && !inst.opcode.is_send()
                && !iga::misreads(&text::print(inst, target, &|_| String::new()), target)
                && !has_channels
                && inst.exec.offset % 8 == 0
                && inst.control.align16 == (inst.opcode.sources() == 3)
                && isa::rules::check(inst, target).is_empty()
        };
        let plain: Vec<_> = decoded.filter(is_plain).collect();
        let lines: Vec<_> =
            plain.iter().map(|inst| text::print(inst, target, &|_| String::new())).collect();
        let theirs =
            iga::assemble(&lines.join("\n"), target, &["-Xautocompact", "-Wnone"]).unwrap();
        let theirs = isa::decode_program(&theirs, target);
        for ((inst, line), theirs) in plain.iter().zip(&lines).zip(theirs) {
            if isa::encode_compact(inst, target).unwrap().bytes().len() > theirs.length {
                faults.push(format!("{target} {line}"));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn compaction_respells_only_what_keeps_its_effect() {
    let cases = [
        ("mov (16|M0) r2.0<1>:d -5:w", Some("mov (16|M0) r2.0<1>:ud 0xFFFFFFFB:ud")),
        ("mov (16|M0) r2.0<1>:f 0.0:f", Some("mov (16|M0) r2.0<1>:ud 0x0:ud")),
        (
            "add (8|M0) r2.0<1>:ud r4.0<8;8,1>:d 0x7:uw",
            Some("add (8|M0) r2.0<1>:d r4.0<8;8,1>:d 7:d"),
        ),
        (
            "shr (8|M0) r2.0<1>:d r4.0<8;8,1>:ud 4:w",
            Some("shr (8|M0) r2.0<1>:ud r4.0<8;8,1>:ud 0x4:ud"),
        ),
        (
            "cmp (8|M0) (lt)f0.0 null<1>:ud r4.0<8;8,1>:d -1:w",
            Some("cmp (8|M0) (lt)f0.0 null<1>:d r4.0<8;8,1>:d -1:d"),
        ),
        ("mov (16|M0) r2.0<1>:d 0xFFFF:uw", None),
        ("add (16|M0) (sat)r2.0<1>:ud r4.0<8;8,1>:d 7:d", None),
        ("add (8|M0) acc0.0<1>:ud r4.0<8;8,1>:d 7:w", None),
        ("cmp (8|M0) (lt)f0.0 null<1>:ud r4.0<8;8,1>:ud -1:w", None),
        ("cmp (8|M0) (lt)f0.0 null<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:ud", None),
        ("mul (8|M0) r2.0<1>:d r4.0<8;8,1>:d 7:w", None),
        ("endif (8|M0) 16", None),
    ];
    for &target in Target::ALL.iter().filter(|it| !it.align1_ternaries) {
        for (source, respelt) in cases {
            let inst = isa::decode(&text::assemble(source, target).unwrap(), target).unwrap().0;
            let expected =
                respelt.map_or(source.to_owned(), |text| format!("{text} {{Compacted}}"));
            assert_eq!(
                line(isa::encode_compact(&inst, target).unwrap().bytes(), target),
                expected,
                "{target}"
            );
        }
    }
}

#[test]
fn no_bit_of_two_immediates_is_explained_twice() {
    let bytes = hex::decode("41008000284be023e0028d4e0000003f").unwrap();
    let fields = isa::explain(&bytes, Target::Dg2);
    let runs = fields.iter().flat_map(|field| &field.bits);
    assert_eq!(runs.map(|(high, low)| high - low + 1).sum::<u32>(), 128);
}
