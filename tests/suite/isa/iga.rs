//! Intel's assembler and disassembler, as a second opinion.

use crate::harness::needs;
use std::{
    fs,
    path::Path,
    process::{Command, Output},
    sync::atomic::{AtomicUsize, Ordering},
};

use genplay::hardware::target::{Generation, Target};

/// Where it is not, the test shows as ignored.
pub fn is_installed() -> bool {
    needs::program("iga64");
    true
}

fn run(target: Target, arguments: &[&str], input: &[u8]) -> Output {
    static FILES: AtomicUsize = AtomicUsize::new(0);
    let name = format!("iga-{}-{}", std::process::id(), FILES.fetch_add(1, Ordering::Relaxed));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, input).unwrap();
    let platform = match target.generation {
        Generation::Gen7 | Generation::Gen75 => "-p=7p5",
        Generation::Gen8 => "-p=8",
        Generation::Gen9 => "-p=9",
        Generation::Gen11 => "-p=11",
        Generation::Gen12 => "-p=12p1",
        Generation::Gen125 => "-p=12p71",
    };
    let output = Command::new("iga64").arg(platform).args(arguments).arg(&path).output().unwrap();
    fs::remove_file(path).unwrap();
    output
}

/// A line for each instruction, with single spaces and no comment. `None` where iga64 complains.
pub fn disassemble(code: &[u8], target: Target) -> Vec<Option<String>> {
    let output = run(target, &["-d", "-n", "--output-on-fail", "-Xprint-pc"], code);
    let complaints = String::from_utf8_lossy(&output.stderr).to_lowercase();
    let offsets =
        complaints.lines().filter_map(|line| line.strip_prefix("byte offset 0x")?.split_once(':'));
    let rejected: std::collections::BTreeSet<_> =
        offsets.map(|(offset, _)| usize::from_str_radix(offset, 16).unwrap()).collect();
    let line = |line: &str| {
        let (offset, text) = line.split_once('[').unwrap().1.split_once("*/").unwrap();
        let offset = usize::from_str_radix(offset.split(']').next().unwrap(), 16).unwrap();
        let words: Vec<_> = text.split("//").next().unwrap().split_whitespace().collect();
        (!rejected.contains(&offset)).then(|| words.join(" "))
    };
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter(|line| line.starts_with("/*"))
        .map(line)
        .collect()
}

/// iga64 reads an Ivy Bridge jump as Haswell's, and sees only half of the immediate of a `dim`.
pub fn misreads(line: &str, target: Target) -> bool {
    // It hides the lanes of a `sync`, and a negation on a rotate.
    let hides = (line.contains("sync.") && line.contains("|M"))
        || (line.contains("rol ") && line.contains(" -r"));
    hides || line.contains("dim ") || (target == Target::Ivb && line.contains("jmpi "))
}

/// The code, or what iga64 has against the text, warnings included unless they are off.
pub fn assemble(text: &str, target: Target, options: &[&str]) -> Result<Vec<u8>, String> {
    let output = run(target, &[&["-a"], options].concat(), text.as_bytes());
    let is_clean =
        output.status.success() && (output.stderr.is_empty() || options.contains(&"-Wnone"));
    if is_clean {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

/// What iga64 says about each message.
pub fn comments(code: &[u8], target: Target) -> Vec<String> {
    let output = run(target, &["-d", "-n"], code);
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| Some(line.split_once("//")?.1.to_owned()))
        .collect()
}
