//! The corpus: complete dumps, stock dumps, and dumps as people paste them.

use std::fs;

use genplay::{
    frontend,
    support::{diagnostic::Fix, options::Simd},
};

use super::{gives_results, kernel, read};
use crate::corpus::{self, Case};

#[test]
fn complete_dumps_give_their_results_with_no_warning() {
    let mut failures = Vec::new();
    for case in corpus::cases() {
        let input = read(&case.read("kernel.gir"));
        failures.extend(input.warnings.iter().map(|it| format!("{}: {it}", case.name)));
        for simd in [Simd::X8, Simd::X16] {
            let result = gives_results(kernel(&input), &case, simd);
            failures.extend(result.err().map(|it| format!("{} {simd:?}: {it}", case.name)));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn stock_cases() -> impl Iterator<Item = Case> {
    corpus::cases().into_iter().filter(|case| case.path("stock.gir").exists())
}

#[test]
fn stock_dumps_give_their_results_or_name_what_is_missing() {
    let mut failures = Vec::new();
    for case in stock_cases() {
        let (stock, complete) = (case.read("stock.gir"), case.read("kernel.gir"));
        let input = read(&stock);
        let Err(problem) = gives_results(kernel(&input), &case, Simd::X16) else { continue };
        let lost = complete.lines().filter(|line| !stock.lines().any(|other| other == *line));
        let mut names = lost.map(|line| match line.split_once(['.', ' ']).unwrap() {
            ("", _) => line.split(' ').next().unwrap(),
            ("LOADI", _) => "digits",
            (opcode, _) => opcode,
        });
        if !names.any(|name| input.warnings.iter().any(|it| it.message.contains(name))) {
            failures.push(format!("{}: {problem}", case.name));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn each_fix_settles_its_warning() {
    for case in stock_cases() {
        let mut text = case.read("stock.gir");
        let warnings = read(&text).warnings;
        let mut fixes: Vec<Fix> = warnings.into_iter().map(|it| it.fix.unwrap()).collect();
        fixes.sort_by_key(|fix| std::cmp::Reverse(fix.at));
        for Fix { at, replaces, text: new } in fixes {
            text.replace_range(at as usize..(at + replaces) as usize, &new);
        }
        assert_eq!(read(&text).warnings, [], "{}", case.name);
    }
}

#[test]
fn pasted_input_has_its_outcome() {
    for entry in fs::read_dir(corpus::root().join("tests/gen_ir/pasted")).unwrap() {
        let folder = entry.unwrap().path();
        println!("{}", folder.display());
        let text = fs::read_to_string(folder.join("input.txt")).unwrap();
        let about: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        let field = |name: &str| about[name].as_str().unwrap();
        match field("outcome") {
            "runs" => {
                let input = read(&text);
                gives_results(kernel(&input), &Case::named(field("same_as")), Simd::X16).unwrap();
                assert_eq!(input.warnings, []);
            }
            "compiles" => assert!(!kernel(&read(&text)).insts.is_empty()),
            "lists" => assert_eq!(read(&text).language, frontend::Language::MachineCode),
            _ => {
                let message = frontend::read(&text).unwrap_err().message;
                assert!(message.to_lowercase().contains(field("message_names")), "{message}");
            }
        }
    }
}
