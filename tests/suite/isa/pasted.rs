//! Machine code as people paste it.

use std::fs;

use genplay::{
    frontend::{Remarks, machine_code},
    hardware::{isa::text, target::Target},
};

use super::reference;
use crate::harness::needs;

const SOURCE: &str = "
    (W) mov (8|M0) r112.0<1>:ud r0.0<8;8,1>:ud {Compacted}
    add (16|M0) r4.0<1>:f r2.0<8;8,1>:f 1.5:f
    nop
    nop
    nop
    nop
    (W) send (8|M0) null r112 0x27 0x02000010 {EOT}";

fn code() -> Vec<u8> {
    text::assemble(SOURCE, Target::Skl).unwrap()
}

fn first(mut code: machine_code::Code) -> Vec<u8> {
    code.pieces.remove(0).assembled.code
}

fn read(text: &str) -> Result<(Vec<u8>, Vec<String>), String> {
    let mut remarks = Remarks::default();
    let code = machine_code::read(text.as_bytes(), Target::Skl, &mut remarks).map_err(|error| {
        format!("line {}: {error}", text[..error.span.start as usize].matches('\n').count() + 1)
    })?;
    Ok((
        first(code),
        remarks.notes.iter().map(|note| format!("{:?}: {}", note.kind, note.text)).collect(),
    ))
}

/// `code()` in rows of `length` bytes, whose groups of `size` bytes are numbers if `reversed`.
fn rows(
    length: usize,
    size: usize,
    reversed: bool,
    row: impl Fn(usize, Vec<String>) -> String,
) -> String {
    let group = |bytes: &[u8]| {
        hex::encode(if reversed { bytes.iter().rev().copied().collect() } else { bytes.to_vec() })
    };
    let line = |(index, bytes): (usize, &[u8])| {
        row(index * length, bytes.chunks(size).map(group).collect()) + "\n"
    };
    code().chunks(length).enumerate().map(line).collect()
}

pub fn forms() -> Vec<String> {
    let numbers =
        |groups: Vec<String>| groups.iter().map(|group| format!("0x{group}, ")).collect::<String>();
    vec![
        hex::encode(code()),
        hex::encode_upper(code()),
        rows(30, 30, false, |_, groups| groups.concat()),
        rows(16, 1, false, |_, groups| groups.join(" ")),
        rows(11, 1, false, |_, groups| groups.join(" ")),
        rows(16, 1, false, |_, groups| format!("\"\\x{}\"", groups.join("\\x"))),
        rows(16, 4, true, |_, groups| groups.join(" ")),
        rows(16, 4, false, |_, groups| groups.join(" ")),
        rows(4, 4, true, |_, groups| format!("0x{}", groups[0])),
        rows(16, 2, false, |at, groups| format!("{at:08x}: {:39}  beef..", groups.join(" "))),
        rows(16, 1, false, |at, groups| format!("{at:08x}: {:47}  ab ..", groups.join(" "))),
        rows(16, 4, true, |at, groups| format!("{at:08x}: {:35}  ......", groups.join(" "))),
        rows(16, 1, false, |at, groups| format!("{at:08x}  {}  |....|", groups.join(" "))),
        rows(16, 2, true, |at, groups| format!("{at:07x} {}", groups.join(" "))),
        rows(16, 1, false, |at, groups| format!("{at:07} {}", groups.join(" "))),
        rows(16, 2, true, |at, groups| format!("{at:07o} {}", groups.join(" "))),
        rows(16, 4, true, |at, groups| {
            format!("{:#x}:\t0x{}", at + 0x7ff0_1000, groups.join("\t0x"))
        }),
        rows(16, 4, true, |at, groups| format!("{at:#010x} <k+{at}>:\t0x{}", groups.join("\t0x"))),
        rows(16, 4, true, |at, groups| format!("{at:08x} {}", groups.join(" "))),
        rows(16, 4, true, |_, groups| numbers(groups).replace("0x00000000", "0x0")),
        rows(16, 4, true, |_, groups| numbers(groups).replace("0x00000000", "0")),
        format!("const uint8_t k[104] = {:?};", code()).replace("= [", "= {").replace("];", "};"),
        format!("let k = [{}];", rows(4, 4, true, |_, groups| format!("0x{}_u32,", groups[0]))),
        rows(16, 1, false, |at, groups| format!("[  12.{at:03}] i915: {}", groups.join(" "))),
        rows(16, 4, true, |_, groups| format!("{{ {}}}, // 2 words", numbers(groups))),
        format!(
            "unsigned char k[] = {{\n{}}};\nunsigned int k_len = 104;",
            rows(12, 1, false, |_, groups| numbers(groups))
        ),
        format!("const K: &[u64] = &[\n{}];", rows(16, 8, true, |_, groups| numbers(groups))),
        SOURCE.to_owned(),
        text::listing(&code(), Target::Skl),
    ]
}

#[test]
fn every_form_gives_the_same_code_however_it_is_wrapped() {
    let wrappers: [fn(&str) -> String; 9] = [
        |text| format!("See kernels/*.cl, with local = [16, 1, 1]\n\n{text}\n/* the end */"),
        |text| format!("It has /* in it:\n{text}"),
        |text| text.replacen('\n', "\0\n", 1),
        |text| text.to_owned(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace(' ', "\u{a0}"),
        |text| format!("It hangs on my 2016 laptop:\n\n```\n{text}\n```\nAny idea?\n"),
        |text| {
            format!(
                "On 12 May, Ann wrote:\n{}\nThanks",
                text.lines().map(|line| format!("> > {line}\n")).collect::<String>()
            )
        },
        |text| text.lines().map(|line| format!("\x1b[32m{line}\x1b[0m\n")).collect(),
    ];
    let mut faults = Vec::new();
    for form in forms() {
        for text in wrappers.map(|wrap| wrap(&form)) {
            let found = read(&text).map(|(code, _)| code);
            if found != Ok(code()) {
                faults.push(format!("{text}\n{:?}", found.map(hex::encode)));
            }
        }
    }
    reference::assert_none(&faults);
    assert_eq!(
        first(machine_code::read(&code(), Target::Skl, &mut Remarks::default()).unwrap()),
        code()
    );
}

#[test]
fn the_notes_say_what_was_recognised_skipped_and_guessed() {
    let text = format!("$ ./dump\n{}", rows(16, 4, true, |_, groups| groups.join(" ")));
    let notes = [
        "Skipped: 1 line that holds no code",
        "Guessed: each group of 8 digits is a little-endian number",
        "Recognised: 104 bytes of machine code, as hex words",
    ];
    assert_eq!(read(&text).unwrap().1, notes);
}

#[test]
fn an_array_may_start_with_a_decimal_number() {
    let code = read("uint32_t k[] = {536974912, 0x040102e0};").unwrap().0;
    assert_eq!(hex::encode(code), "40960120e0020104");
}

#[test]
fn only_a_line_that_may_be_code_is_warned_of_between_rows() {
    let row = "40 96 01 20 e0 02 01 04  add(16)";
    for (line, count) in
        [("...", 1), ("#else", 1), ("*", 1), ("// a", 0), ("L8:", 0), ("   END B123", 0)]
    {
        let (text, mut remarks) = (format!("{row}\n{line}\n{row}"), Remarks::default());
        machine_code::read(text.as_bytes(), Target::Skl, &mut remarks).unwrap();
        assert_eq!(remarks.warnings.len(), count, "{line}");
    }
}

#[test]
fn damage_is_an_error_at_its_line() {
    let bytes = rows(16, 1, false, |_, groups| groups.join(" "));
    let dump = rows(16, 2, false, |at, groups| format!("{at:08x}: {}  ....", groups.join(" ")));
    let without_line_2: String = dump
        .lines()
        .enumerate()
        .filter(|line| line.0 != 1)
        .map(|line| format!("{}\n", line.1))
        .collect();
    let words = rows(8, 4, true, |_, groups| groups.join(" "));
    let without_row_2 = |row: fn(usize, String) -> String| {
        rows(
            16,
            4,
            true,
            |at, groups| if at == 16 { String::new() } else { row(at, groups.join(" ")) },
        )
    };
    let in_last_row = |from, to| {
        let (before, last) = dump.trim_end().rsplit_once('\n').unwrap();
        assert!(last.contains(from), "{last}");
        format!("{before}\n{}", last.replacen(from, to, 1))
    };
    let cases = [
        (words.replacen("20803ae8", "20803ae", 1), "line 2: this row of hex is damaged"),
        (words.replacen("0000007e", "000007e", 1), "line 4: this row of hex is not laid out"),
        (format!("20019640 040102e\n{words}"), "line 1: this row of hex is damaged"),
        (format!("{words}20019640 040102e"), "line 14: this row of hex is damaged"),
        (format!("{words}2001964o 040102e0"), "line 14: this row of hex is damaged"),
        (in_last_row(": 00", ": 0g"), "line 7: this row of hex is damaged"),
        (in_last_row("0082", "0o82"), "line 7: this row of hex is damaged"),
        (in_last_row("0082", "082"), "line 7: this row of hex is damaged"),
        (in_last_row("60:", "6o:"), "line 7: this row of hex is damaged"),
        (
            without_row_2(|at, row| format!("{:#x} <k+{at}>: {row}", at + 0x7fff_f7ff_1000)),
            "line 3: the rows before this one end at offset 0x7ffff7ff1010",
        ),
        (
            without_row_2(|at, row| format!("{at:08x} {row}")),
            "line 3: the rows before this one end at offset 0x10",
        ),
        (
            "uint32_t k[] = {\n#if A\n0x20019640, 0x040102e0,\n#else\n0x20019640, 0x040102e1,\n#endif\n};".into(),
            "line 2: the array's content depends on the preprocessor",
        ),
        (
            "00000000  40 96 01 20 e0 02 01 04  4g 96 01 20 e0 02 01 04  |@.. ....@.. ....|".into(),
            "line 1: this row of hex is damaged",
        ),
        ("Rows:\n0x20019640, 0x040102e0,\n0x20019640, FLAGS,".into(), "line 3: this row of hex"),
        ("let k = [0x20019640; 4];".into(), "line 1: this repeats an element"),
        (SOURCE.replacen("nop", "nop /* open", 1), "line 4: expected the end of the instruction"),
        (bytes.replacen("7e", "7", 1), "line 2: this row of hex is damaged"),
        (bytes.replacen("7e", "7g", 1), "line 2: this row of hex is damaged"),
        (hex::encode(code()) + "0", "line 1: this row of hex is damaged"),
        (without_line_2, "line 2: the rows before this one end at offset 0x10"),
        (dump.replacen("7e00", "7e0", 1), "line 3: the rows before this one end at offset 0x18"),
        (format!("{dump}*\n"), "line 7: the `*` after this row needs a later offset"),
        (format!("{dump}*\nffffff00\n"), "line 9: this is past the limit"),
        (
            "uint8_t k[] = {\n0x01, 0x100 };".into(),
            "line 2: this does not fit the array's 8-bit elements",
        ),
        (
            "uint32_t k[] = { 0x01,\n FLAGS };".into(),
            "line 2: this element of the array is not a number",
        ),
        (SOURCE.replace("mov", "muv"), "line 2: expected an opcode, found `muv`"),
        (format!("{SOURCE}\nfrobnicate r1 r2"), "line 9: expected an opcode"),
        (SOURCE.replacen("nop", "nap", 1), "line 4: expected an opcode"),
        (
            "mov(8) g2<1>F g3<8,8>F { align1 1Q };".into(),
            "line 1: this is no region",
        ),
        ("Dear all,\nplease add a bad face to the cafe.".into(), "line 1: this is none of"),
        (
            "ff ff ff ff ff ff ff ff".into(),
            "line 1: this reads as hex bytes, but holds no instruction",
        ),
    ];
    for (text, message) in cases {
        let found = read(&text).map(|found| found.1);
        assert!(found.as_ref().is_err_and(|found| found.starts_with(message)), "{text}\n{found:?}");
    }
}

#[test]
fn the_pasted_dumps_hold_beignets_code() {
    for name in ["bytes_beside_assembly", "c_array", "hexdump_squeezed", "xxd"] {
        let folder = needs::shared(&format!("pasted/{name}"));
        let json =
            |path| serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap()).unwrap();
        let case = json(folder.join("case.json"));
        let (kernel, target) =
            (case["same_as"].as_str().unwrap(), case["target"].as_str().unwrap());
        let image = json(needs::shared(&format!("corpus/{kernel}/beignet/{target}.json")));
        let text = fs::read(folder.join("input.txt")).unwrap();
        let mut remarks = Remarks::default();
        let code = machine_code::read(&text, target.parse().unwrap(), &mut remarks);
        assert_eq!(remarks.warnings, [], "{name}");
        assert_eq!(
            code.map(|it| hex::encode(first(it))).as_deref(),
            Ok(image["code"].as_str().unwrap()),
            "{name}"
        );
    }
}
