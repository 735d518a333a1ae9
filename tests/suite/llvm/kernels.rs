//! The kernels of `tests/llvm/kernels`, whose results `tests/llvm/record.py` took from PoCL.

use std::{fs, path::PathBuf};

use genplay::hardware::target::Target;

use super::{Failures, Trial, clang, clangs};
use crate::corpus::root;

/// Every folder, or those whose name contains the environment variable `CASE`.
pub fn folders() -> Vec<(String, PathBuf)> {
    let filter = std::env::var("CASE").unwrap_or_default();
    let entries = fs::read_dir(root().join("tests/llvm/kernels")).unwrap().map(Result::unwrap);
    let mut folders: Vec<_> =
        entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path())).collect();
    folders.retain(|(name, _)| name.contains(&filter));
    folders.sort();
    folders
}

#[test]
fn recorded_ir_gives_the_results_on_every_target() {
    let mut failures = Failures::default();
    for (name, folder) in folders() {
        let text = fs::read_to_string(folder.join("kernel.ll")).unwrap();
        let has_types = |target: &Target| target.qwords || !name.starts_with("double");
        let targets: Vec<_> = Target::ALL.iter().copied().filter(has_types).collect();
        failures.note(name, Trial::in_folder(&folder).run(&text, &targets));
    }
    failures.assert_none();
}

/// The kernels take the sets of flags in turn, unless `ALL_FORMS` asks for each with each.
#[test]
fn every_clang_and_level_gives_the_results() {
    const FLAGS: [&str; 4] =
        ["spir -O0", "spir64 -O3 -fno-discard-value-names", "spir64 -O0 -g", "spir -O1 -g"];
    let count = if std::env::var_os("ALL_FORMS").is_some() { FLAGS.len() } else { 1 };
    let mut failures = Failures::default();
    for (first, program) in clangs().iter().enumerate() {
        for (turn, (name, folder)) in (first..).zip(folders()) {
            let source = fs::read_to_string(folder.join("kernel.cl")).unwrap();
            let trial = Trial::in_folder(&folder);
            for flags in FLAGS.iter().cycle().skip(turn).take(count) {
                let text = clang(program, &source, &format!("-target {flags}"));
                failures.note(
                    format!("{name}, {program} {flags}"),
                    text.and_then(|text| trial.interpret(&text)),
                );
            }
        }
    }
    failures.assert_none();
}
