//! The printer and the assembler.

use genplay::hardware::{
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

/// Forms that no other compiler's code here has.
pub const RARE_FORMS: &[(Target, &str)] = &[
    (Target::Hsw, include_str!("forms/hsw.asm")),
    (Target::Bdw, include_str!("forms/bdw.asm")),
    (Target::Skl, include_str!("forms/skl.asm")),
];

#[test]
fn rare_forms_mean_to_us_what_they_mean_to_iga() {
    let mut faults = Vec::new();
    for &(target, source) in RARE_FORMS {
        let code = text::assemble(source, target).unwrap_or_else(|error| panic!("{error:?}"));
        let listing = text::listing(&code, target);
        let words = |text: &str| {
            text.lines()
                .flat_map(|line| line.split("//").next())
                .flat_map(str::split_whitespace)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(words(&listing), words(source));
        if iga::is_installed() {
            let theirs = iga::assemble(source, target, &[]).unwrap();
            let changed = |(ours, theirs): (&str, &str)| {
                (ours != theirs).then(|| format!("{target} {ours}\n    {theirs}"))
            };
            faults.extend(
                listing.lines().zip(text::listing(&theirs, target).lines()).filter_map(changed),
            );
            for (ours, theirs) in
                iga::disassemble(&code, target).into_iter().zip(iga::disassemble(&theirs, target))
            {
                if ours.is_none() || ours != theirs {
                    faults.push(format!(
                        "{target} iga64 reads {ours:?} in ours, and {theirs:?} in its own"
                    ));
                }
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn a_movi_in_align16_mode_reads_back() {
    let code = text::assemble("movi (4|M0) r2.0<1>:f r3.0<4>:f {Align16}", Target::Icl).unwrap();
    assert_eq!(text::assemble(&text::listing(&code, Target::Icl), Target::Icl).unwrap(), code);
}

#[test]
fn a_macro_takes_no_immediate() {
    let mad = "mad (8|M0) r4.0<1>:hf 0x3c00:hf r2.0<8;1>:hf r3.0<1>:hf";
    let mut code = text::assemble(mad, Target::Icl).unwrap();
    code[0] = isa::Opcode::Madm.code(Target::Icl.generation);
    assert!(isa::decode(&code, Target::Icl).unwrap_err().0.contains("no immediate"));
    assert_eq!(text::assemble(&text::listing(&code, Target::Icl), Target::Icl).unwrap(), code);
}

#[test]
fn the_regions_of_a_compact_macro_are_carried_over() {
    let math = "math.rsqt (8|M0) r4.0<1>:f r2.0<0;1,0>:f {Compacted}";
    let mut code = text::assemble(math, Target::Icl).unwrap();
    code[3] |= isa::MathFn::Rsqrtm.code();
    assert!(isa::decode(&code, Target::Icl).unwrap().0.is_macro_start());
    assert_eq!(isa::reencode(&code, Target::Icl).unwrap().bytes(), code);
}

#[test]
fn a_function_has_no_room_beside_a_64_bit_immediate() {
    for line in ["sync.allwr 0x3:ud", "math.exp (1|M0) r2.0<1>:f 0x3:ud"] {
        let mut code = text::assemble(line, Target::Tgl).unwrap();
        // The low bits of src0's type are its size.
        code[5] |= 3;
        assert!(isa::decode(&code, Target::Tgl).unwrap_err().0.contains("64-bit immediate"));
        let wide = text::assemble(&line.replace(":ud", ":uq"), Target::Tgl);
        assert!(wide.unwrap_err().message.contains("64-bit immediate"));
    }
}

#[test]
fn a_macro_keeps_its_accumulators_whatever_its_destination() {
    let mut code = text::assemble("math.rsqt (8|M0) null<1>:f r2.1<0;1,0>:f", Target::Icl).unwrap();
    code[3] |= isa::MathFn::Rsqrtm.code();
    assert_eq!(isa::reencode(&code, Target::Icl).unwrap().bytes(), code);
}

#[test]
fn a_listing_keeps_what_cannot_be_decoded() {
    let mut code =
        text::assemble("top: nop; (W) jmpi end; (W) jmpi 4000; end: while (8|M0) top", Target::Skl)
            .unwrap();
    code[0] = 0x7f;
    code.extend([1, 2, 3]);
    let listing = text::listing(&code, Target::Skl);
    insta::assert_snapshot!(listing);
    assert_eq!(text::assemble(&listing, Target::Skl), Ok(code));
}

#[test]
fn errors_point_at_their_cause() {
    let cases = [
        ("mov (8|M0) r2.0<1>:f r128.0<8;8,1>:f", "r128", "expected a register"),
        ("mov (8|M0) r2.8<1>:f 1.0:f", "r2.8<1>:f", "outside its register"),
        ("mov (8|M0) r2.0<1> 1.0:f", "1", "expected a type"),
        ("mov (8|M0) r2.0<1>:w 65536:w", "65536:w", "no value of type :w"),
        ("mov (8|M0) r2.0<1>:f 1e39:f", "1e39:f", "no value of type :f"),
        ("mov (8|M0) r2.0<1>:f r3.0<8;8>:f", "<8;8>", "three numbers"),
        ("mov (8|M0) r2:f r4<0>:f", "r4<0>:f", "three numbers"),
        ("mov (8|M0) r2:f r4.0<255;1,0>:f", "<255;1,0>", "out of range"),
        ("mov (8|M0) r2:f r4.0<0;1,0>:f {Align16}", "r4.0<0;1,0>:f", "one stride"),
        ("add (8|M0) r2:f r4.1:f r5<4>.xxyy:f", "r4.1:f", "one stride"),
        ("mov (8|M0) r2<2>.xy:f r4<4>:f", "r2<2>.xy:f", "a destination has `<1>`"),
        (
            "mov (3|M0) r2.0<1>:f 1.0:f",
            "mov (3|M0) r2.0<1>:f 1.0:f",
            "execution size field cannot hold 3",
        ),
        (
            "mov (8|M0) r2.0<1>:q 1:d",
            "mov (8|M0) r2.0<1>:q 1:d",
            "dst type field cannot hold :q on ivb",
        ),
        (
            "mov (8|M0) r2.0<1>:f 1.0:f {Compacted}",
            "mov (8|M0) r2.0<1>:f 1.0:f {Compacted}",
            "no compact form",
        ),
        ("mov (8|M0) r2.0<1>:f 1.0:f {EOT}", "EOT", "an option of this instruction"),
        ("mov (8|M0) r2.0<1>:f 1.0:f r3", "r3", "the end of the instruction"),
        ("add (8|M0) r2.0<1>:f r3.0<8;8,1>:f", "", "but the line ends"),
        ("(f0.0) cmp (8|M0) (lt)f0.1 null:f r3:f r4:f", "(lt)f0.1", "the same flag"),
        ("endif (8|M0) nowhere", "nowhere", "the label nowhere is not defined"),
        ("endif (8|M0) 262144", "endif (8|M0) 262144", "JIP field cannot hold 262144 bytes"),
        ("start: nop", "start:", "defined twice"),
        ("goto (8|M0) start start", "goto (8|M0) start start", "ivb has no goto"),
    ];
    for (line, place, cause) in cases {
        let source = format!("start: /* é */ nop\n  {line} // why\nnop");
        let error = text::assemble(&source, Target::Ivb).unwrap_err();
        assert_eq!(&source[error.span.start as usize..error.span.end as usize], place, "{line}");
        assert!(error.message.contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_modifier_that_has_no_field_is_refused() {
    for (line, cause) in [
        ("mov (8|M0) -r2:f r4:f", "a destination has no modifier"),
        ("mad (8|M0) -r2:f r4:f r5:f r6:f", "a destination has no modifier"),
        ("sends (8|M0) (abs)r2 r4 r6 0x4C 0x02106E00", "a destination has no modifier"),
        ("sends (8|M0) r2.xy r4 r6 0x4C 0x02106E00", "no channel enables"),
        ("send (8|M0) r2 -r4 0xC 0x02106E00", "a payload has no modifier"),
        ("send (8|M0) r2 r4.xxyy 0xC 0x02106E00", "no swizzle"),
        ("sends (8|M0) r2 r4 -r6 0x4C 0x02106E00", "a payload has no modifier"),
    ] {
        let error = text::assemble(line, Target::Skl).unwrap_err();
        assert!(error.message.contains(cause), "{line}: {error}");
    }
}

#[test]
fn short_forms_mean_what_they_mean_to_iga() {
    let has_iga = iga::is_installed();
    for (short, full) in [
        ("add (8|M0) r2.0:f r4:f r5.0:f", "add (8|M0) r2.0<1>:f r4.0<1;1,0>:f r5.0<0;1,0>:f"),
        ("mov (8|M0) r2:uw f0.1:uw", "mov (8|M0) r2.0<1>:uw f0.1<0;1,0>:uw"),
        ("mov (8|M0) r2:f r[a0.1]:f", "mov (8|M0) r2.0<1>:f r[a0.1]<1;1,0>:f"),
        (
            "mad (8|M0) r2:f r4:f r5.3:f r6.0:f",
            "mad (8|M0) r2.0<1>:f r4.0<2;1>:f r5.3<0;0>:f r6.0<0>:f",
        ),
        // Just above the midpoint of two halves, by less than the upper half of a double shows.
        ("mov (1|M0) r2:hf 1.0004886:hf", "mov (1|M0) r2.0<1>:hf 0x3C01:hf"),
    ] {
        assert_eq!(line(&text::assemble(short, Target::Skl).unwrap(), Target::Skl), full);
        if has_iga {
            assert_eq!(line(&iga::assemble(short, Target::Skl, &[]).unwrap(), Target::Skl), full);
        }
    }
}

#[test]
fn a_patch_fills_exactly_the_bytes_that_it_replaces() {
    for &target in Target::ALL {
        let patch = |source, length| {
            let code =
                text::assemble_over(source, 64, length, target).map_err(|error| error.message)?;
            let lines = isa::decode_program(&code, target)
                .into_iter()
                .map(|decoded| line(&code[decoded.offset..], target));
            Ok::<_, String>(lines.collect::<Vec<_>>().join("; "))
        };
        let padding = if target.has_scoreboard() { "sync.nop null" } else { "nop" };
        assert_eq!(patch("nop", 8).unwrap(), format!("{padding} {{Compacted}}"));
        let mov = "mov (8|M0) r2.0<1>:f r4.0<0;1,0>:f {Compacted}";
        assert_eq!(patch(mov, 16).unwrap(), format!("{mov}; {padding} {{Compacted}}"));
        assert_eq!(patch("while (8|M0) L16", 16).unwrap(), "while (8|M0) -48");
        assert_eq!(
            patch("(W) jmpi L16", 8).ok().as_deref(),
            Some("(W) jmpi -48 {Compacted}").filter(|_| !target.has_scoreboard())
        );
        assert!(patch("mov (8|M0) r2:f 1.1:f", 8).unwrap_err().contains("no compact form"));
    }
}
