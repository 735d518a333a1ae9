//! Seeded tests on damaged code and damaged text.

use fastrand::Rng;
use genplay::{
    frontend::{Remarks, machine_code},
    hardware::{
        isa::{self, rules, text},
        target::Target,
    },
};

use super::{explain::assert_covers_each_bit_once, pasted, text::RARE_FORMS};

/// Instructions of every form, with a few bits flipped.
fn damaged_instructions(count: usize) -> impl Iterator<Item = (Target, Vec<u8>)> {
    let mut random = Rng::with_seed(1);
    let assemble =
        |&(target, source): &(Target, &str)| (target, text::assemble(source, target).unwrap());
    let programs: Vec<_> = RARE_FORMS.iter().map(assemble).collect();
    (0..count).map(move |_| {
        let (home, code) = &programs[random.usize(..programs.len())];
        let mut bytes = random.choice(code.chunks(isa::FULL_BYTES)).unwrap().to_vec();
        for _ in 0..random.usize(1..12) {
            bytes[random.usize(..16)] ^= 1 << random.u8(..8);
        }
        if random.u8(..4) == 0 {
            bytes[3] |= 0x20;
        }
        bytes.truncate(isa::length(&bytes));
        (if random.bool() { *home } else { *random.choice(Target::ALL).unwrap() }, bytes)
    })
}

#[test]
fn whatever_decodes_encodes_and_assembles_to_the_same_instruction() {
    let mut faults = Vec::new();
    let mut decoded = 0;
    for (target, bytes) in damaged_instructions(20_000) {
        let Ok((inst, _)) = isa::decode(&bytes, target) else { continue };
        decoded += 1;
        rules::check(&inst, target);
        let again =
            isa::reencode(&bytes, target).and_then(|again| isa::decode(again.bytes(), target));
        let text = text::listing(&bytes, target);
        let through_text = text::assemble(&text, target).map(|bytes| text::listing(&bytes, target));
        if again != Ok((inst, bytes.len())) || through_text.as_ref() != Ok(&text) {
            faults.push(format!(
                "{target} {} {text}\n  {:?} {through_text:?}",
                hex::encode(bytes),
                again.err()
            ));
        }
    }
    assert!(decoded > 5000);
    super::reference::assert_none(&faults);
}

#[test]
fn every_bit_of_anything_has_one_name() {
    for (target, bytes) in damaged_instructions(2000) {
        assert_covers_each_bit_once(&bytes, target);
        assert_covers_each_bit_once(&bytes[..5], target);
    }
}

/// A 64-bit immediate covers the place where Gen7 has the flag's number.
#[test]
fn no_opcode_has_its_flag_in_another_field() {
    for &target in Target::ALL {
        let mut bytes = text::assemble("(f1.1) mov (1|M0) r2.0<1>:f 1.0:f", target).unwrap();
        for opcode in 0..128 {
            bytes[0] = opcode;
            assert_covers_each_bit_once(&bytes, target);
        }
    }
    let error = text::assemble("(f1.1) dim (1|M0) r2.0<1>:df 1.0:df", Target::Hsw).unwrap_err();
    assert!(error.message.contains("no flag"), "{error}");
}

#[test]
fn damaged_text_is_read_or_refused_at_a_place_in_it() {
    let mut random = Rng::with_seed(2);
    let mut samples = pasted::forms();
    samples.extend(RARE_FORMS.iter().map(|form| form.1.to_owned()));
    let pieces = [
        "é",
        "\u{a0}",
        "\n",
        "*",
        "/*",
        "0x",
        "=",
        "{",
        "]",
        ":",
        "-",
        "(",
        "\x1b",
        "99999999999999999999",
        " ",
    ];
    for _ in 0..2000 {
        let mut text = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..6));
            text.replace_range(start..end, random.choice(pieces).unwrap());
        }
        let read = machine_code::read(text.as_bytes(), Target::Skl, &mut Remarks::default());
        for error in [read.err(), text::assemble(&text, Target::Skl).err()].into_iter().flatten() {
            assert!(
                text.get(error.span.start as usize..error.span.end as usize).is_some(),
                "{text}\n{error:?}"
            );
        }
    }
}
