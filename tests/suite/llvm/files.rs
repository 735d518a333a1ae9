//! The files of `tests/llvm/ir`. A kernel there takes two zeroed buffers and the number 7, and the
//! `; gives` line above it has the first dwords of the first buffer.

use std::fs;

use genplay::{
    hardware::target::Target,
    run::launch::{Argument, Buffer, Content, Expected, Launch},
};

use super::{Failures, Trial};
use crate::corpus::root;

const BYTES: usize = 64;

fn trial(kernel: &str, gives: &str) -> Trial {
    let argument =
        |name: &str, content| Argument { name: name.into(), element: Default::default(), content };
    let launch = Launch {
        kernel: kernel.into(),
        global: vec![1],
        local: vec![1],
        args: vec![
            argument("out", Content::Buffer(vec![0; BYTES])),
            argument("other", Content::Buffer(vec![0; BYTES])),
            argument("seven", Content::Value(7u32.to_le_bytes().into())),
        ],
        ..Launch::default()
    };
    let number = |word: &str| match word.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => word.parse::<i32>().unwrap() as u32,
    };
    let mut data: Vec<u8> = gives.split(' ').flat_map(|word| number(word).to_le_bytes()).collect();
    data.resize(BYTES, 0);
    let buffer = Buffer { name: "out".into(), element: Default::default(), data };
    Trial { launch, expected: Expected::exactly(&[buffer]) }
}

/// Each kernel with its text. A file that names no target is given both.
pub fn trials() -> Vec<(Trial, String)> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(root().join("tests/llvm/ir")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let narrow =
            (!text.contains("triple")).then(|| format!("target triple = \"spir\"\n{text}"));
        for part in text.split("; gives ").skip(1) {
            let kernel = part.split(['@', '(']).nth(1).unwrap();
            for text in [&text].into_iter().chain(&narrow) {
                trials.push((trial(kernel, part.lines().next().unwrap()), text.clone()));
            }
        }
    }
    trials
}

#[test]
fn files_give_their_words() {
    let mut failures = Failures::default();
    for (trial, text) in trials() {
        failures.note(&trial.launch.kernel, trial.run(&text, Target::ALL));
    }
    failures.assert_none();
}
