//! Code from other compilers, for the tests to read.

use genplay::hardware::abi::zebin;
use std::{collections::BTreeSet, fs, path::PathBuf};

use genplay::hardware::{isa, target::Target};

use crate::{corpus, harness::needs};

pub struct Binary {
    pub name: String,
    pub target: Target,
    pub code: Vec<u8>,
}

pub fn from_hex(text: &str) -> Vec<u8> {
    hex::decode(text.split_whitespace().collect::<String>()).unwrap()
}

fn files(folder: PathBuf, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

/// Mesa's assembler tests, a binary for each opcode and generation.
pub fn mesa() -> Vec<Binary> {
    let root = needs::shared("mesa-asm");
    let generations = ["gen7", "gen7.5", "gen8", "gen9", "gen11", "gen12", "gen12.5"].into_iter();
    let binaries = generations.flat_map(|generation| {
        files(root.join(generation), "expected").into_iter().map(move |path| Binary {
            name: format!("mesa {generation} {}", path.file_stem().unwrap().display()),
            target: generation.parse().unwrap(),
            code: from_hex(&fs::read_to_string(&path).unwrap()),
        })
    });
    binaries.collect()
}

fn peer(peer: &str, extension: &str, code: fn(&str) -> Vec<u8>) -> Vec<Binary> {
    let root = needs::shared("corpus");
    let binaries = corpus::cases().into_iter().flat_map(|case| {
        files(root.join(&case.name).join(peer), extension).into_iter().map(move |path| {
            let target = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
            let name = format!("{peer} {} {target}", case.name);
            Binary { name, target, code: code(&fs::read_to_string(&path).unwrap()) }
        })
    });
    binaries.collect()
}

pub fn igc() -> Vec<Binary> {
    let mut binaries = peer("igc", "hex", from_hex);
    for case in corpus::cases() {
        for path in files(needs::shared("corpus").join(&case.name).join("zebin"), "bin") {
            let kernels = zebin::read(&fs::read(path).unwrap()).unwrap().into_iter();
            binaries.extend(kernels.map(|it| Binary {
                name: format!("zebin {} {}", case.name, it.target),
                target: it.target,
                code: it.code,
            }));
        }
    }
    binaries
}

pub fn beignet() -> Vec<Binary> {
    peer("beignet", "json", |text| {
        from_hex(serde_json::from_str::<serde_json::Value>(text).unwrap()["code"].as_str().unwrap())
    })
}

/// All of Mesa's instructions, and one of the peers' from each set that differ only in registers.
pub fn all() -> Vec<Binary> {
    const FULL_REGISTERS: u128 = 0xff << 101 | 0xff << 69 | 0xff << 53;
    const COMPACT_REGISTERS: u128 = 0xff_ffff << 40;
    const GEN12_REGISTERS: [u128; 2] =
        [0xff << 104 | 0xff << 72 | 0xff << 56, 0xff << 56 | 0xff << 40 | 0xff << 16];
    let mut binaries = mesa();
    let peers: Vec<_> = igc().into_iter().chain(beignet()).collect();
    for (target, mut instructions) in distinct(&peers) {
        let mut shapes = BTreeSet::new();
        instructions.retain(|bytes| {
            let word = bytes.iter().rev().fold(0, |word, byte| word << 8 | u128::from(*byte));
            let registers = if target.has_scoreboard() {
                GEN12_REGISTERS
            } else {
                [FULL_REGISTERS, COMPACT_REGISTERS]
            };
            shapes.insert(word & !registers[usize::from(bytes.len() < isa::FULL_BYTES)])
        });
        binaries.push(Binary {
            name: format!("peers {target}"),
            target,
            code: instructions.concat(),
        });
    }
    binaries
}

/// For each target that has any, the distinct instructions of `binaries`.
pub fn distinct(binaries: &[Binary]) -> Vec<(Target, Vec<&[u8]>)> {
    let of_target = |&target: &Target| {
        let mut instructions = BTreeSet::new();
        for binary in binaries.iter().filter(|binary| binary.target == target) {
            let mut rest = &binary.code[..];
            while !rest.is_empty() {
                let (first, later) = rest.split_at(isa::length(rest));
                instructions.insert(first);
                rest = later;
            }
        }
        (!instructions.is_empty()).then(|| (target, instructions.into_iter().collect()))
    };
    Target::ALL.iter().filter_map(of_target).collect()
}

/// Fails with the number of faults and the first of them.
#[track_caller]
pub fn assert_none(faults: &[String]) {
    let shown = std::env::var("FAULTS").map_or(20, |count| count.parse().unwrap());
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(shown)].join("\n")
    );
}
