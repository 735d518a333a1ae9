//! The corpus, from its LLVM IR and from its source.

use super::{Failures, Trial, clang, clangs};
use crate::corpus::cases;

#[test]
fn llvm_ir_gives_the_results_in_the_interpreter() {
    let mut failures = Failures::default();
    for case in cases() {
        let trial = Trial::in_folder(&case.path(""));
        for file in ["kernel.ll", "kernel.clang14.ll"] {
            failures.note(format!("{}/{file}", case.name), trial.interpret(&case.read(file)));
        }
    }
    failures.assert_none();
}

#[test]
fn unoptimised_source_gives_the_results() {
    let Some(program) = clangs().into_iter().next() else { return };
    let mut failures = Failures::default();
    for case in cases() {
        let text = clang(&program, &case.read("kernel.cl"), "-target spir64 -O0 -g");
        let trial = Trial::in_folder(&case.path(""));
        failures.note(&case.name, text.and_then(|text| trial.interpret(&text)));
    }
    failures.assert_none();
}
