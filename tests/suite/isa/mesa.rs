//! Mesa's syntax, against Mesa's own assembler tests.

use std::{fs, path::PathBuf};

use genplay::hardware::{
    isa::{
        self,
        text::{self, Annotation, Style, Syntax, Unknown},
    },
    target::Target,
};
use regex_lite::Regex;

use super::reference;
use crate::harness::{files, folders, needs};

fn generations() -> impl Iterator<Item = (String, PathBuf)> {
    let named = |path: PathBuf| (path.file_name().unwrap().display().to_string(), path);
    let all = folders(needs::shared("mesa-asm")).into_iter().map(named);
    all.map(|(name, folder)| (name.replace("gen12.5", "dg2"), folder))
}

fn print(code: &[u8], target: Target) -> String {
    let style = Style { target, syntax: Syntax::Mesa, unknown: &Unknown::default() };
    text::listing_with(code, style, &mut |_, _| Annotation::default())
}

/// Each instruction as one line, without comments and spaces that do not count.
fn instructions(listing: &str) -> Vec<String> {
    let plain = Regex::new(r"/\*.*?\*/|//.*|LABEL\d+:").unwrap().replace_all(listing, "");
    let spaced = |it: &str| it.split_whitespace().collect::<Vec<_>>().join(" ");
    plain.split(';').map(spaced).filter(|it| !it.is_empty()).collect()
}

#[test(each = generations())]
fn each_line_assembles_to_its_bytes((name, folder): (String, PathBuf)) {
    let mut faults = Vec::new();
    for path in files(folder, "asm") {
        let source = fs::read_to_string(&path).unwrap();
        let expected =
            reference::from_hex(&fs::read_to_string(path.with_extension("expected")).unwrap());
        match genplay::assemble(&source, &name) {
            Ok(code) if code.len() == expected.len() => {
                let rows = code.chunks(16).zip(expected.chunks(16)).zip(instructions(&source));
                faults.extend(rows.filter(|it| it.0.0 != it.0.1).map(|((own, theirs), line)| {
                    format!("{line}\n  {}\n  {} is Mesa's", hex::encode(own), hex::encode(theirs))
                }));
            }
            other => faults.push(format!("{}: {:?}", path.display(), other.map(|it| it.len()))),
        }
    }
    reference::assert_none(&faults);
}

/// Mesa also prints a send's ignored region and describes its message, and numbers labels its own way.
#[test(each = generations())]
fn the_bytes_print_as_mesa_prints_them((name, folder): (String, PathBuf)) {
    let label = Regex::new(r"LABEL\d+").unwrap();
    let ignored = Regex::new(r"<[\d,]+>(\.[xyzw]+)?|MsgDesc:[^{]*").unwrap();
    let essence = |line: &str| match line.contains("MsgDesc") {
        true => ignored.replace_all(line, "").into_owned(),
        false => label.replace_all(line, "LABEL").into_owned(),
    };
    let mut faults = Vec::new();
    for path in files(folder, "expected") {
        let own =
            print(&reference::from_hex(&fs::read_to_string(&path).unwrap()), name.parse().unwrap());
        let [own, theirs] = [own, fs::read_to_string(path.with_extension("asm")).unwrap()]
            .map(|it| instructions(&it));
        assert_eq!(own.len(), theirs.len(), "{}", path.display());
        let pairs = own.iter().zip(&theirs).filter(|it| essence(it.0) != essence(it.1));
        faults.extend(pairs.map(|(own, theirs)| format!("{own}\n{theirs} is Mesa's")));
    }
    reference::assert_none(&faults);
}

#[test]
fn other_compilers_code_reads_back() {
    let mut faults = Vec::new();
    for reference::Binary { name, target, code } in reference::all() {
        let listing = print(&code, target);
        // The syntax has no place for the flag that an IEEE macro writes.
        let is_excused =
            |line: &str| line.contains("cannot be decoded") || line.contains("math invm");
        let is_bytes = |line: &&str| line.contains(".byte") && !is_excused(line);
        faults.extend(listing.lines().filter(is_bytes).map(|line| format!("{name}: {line}")));
        match genplay::assemble(&listing, target.name) {
            Ok(again) => {
                let [before, after] =
                    [&code, &again].map(|code| isa::decode_program(code, target).len());
                assert_eq!((before, print(&again, target)), (after, listing), "{name}");
            }
            Err(_) if !listing.contains("align1") => {}
            Err(error) => faults.push(format!("{name}: {error}")),
        }
    }
    reference::assert_none(&faults);
}
