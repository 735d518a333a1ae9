//! The corpus, from its LLVM IR and from its source.

use genplay::{frontend, hardware::target::Target};

use super::{Failures, Trial, clang, clangs, kernel_for, simulated};
use crate::corpus::cases;

fn gives_the_results(file: &str) {
    let mut failures = Failures::default();
    for case in cases() {
        let trial = Trial::in_folder(&case.path(""));
        failures.note(&case.name, trial.run(&case.read(file), &case.targets()));
    }
    failures.assert_none();
}

#[test]
fn clang_19_for_spir64_gives_the_results_on_every_target() {
    gives_the_results("kernel.ll");
}

#[test]
fn clang_14_for_spir_gives_the_results_on_every_target() {
    gives_the_results("kernel.clang14.ll");
}

#[test]
fn unoptimised_source_gives_the_results_on_every_target() {
    let Some(program) = clangs().into_iter().next() else { return };
    let mut failures = Failures::default();
    for case in cases() {
        let text = clang(&program, &case.read("kernel.cl"), "-target spir64 -O0 -g");
        let trial = Trial::in_folder(&case.path(""));
        failures.note(&case.name, text.and_then(|text| trial.run(&text, &case.targets())));
    }
    failures.assert_none();
}

/// `--nocapture` shows each kernel's figures.
#[test]
fn code_is_as_good_as_from_gen_ir() {
    let mut logarithms = Vec::new();
    for case in cases().iter().filter(|case| case.targets().contains(&Target::Skl)) {
        let Trial { launch, .. } = Trial::in_folder(&case.path(""));
        let from_llvm = kernel_for(&case.read("kernel.ll"), &launch).unwrap();
        let from_gen_ir = frontend::kernels(&case.read("kernel.gir")).unwrap().pop().unwrap();
        let [llvm, gen_ir] = [from_llvm, from_gen_ir]
            .map(|kernel| simulated(&kernel, &launch, Target::Skl).unwrap().issued as f64);
        println!("{:.2} {} {llvm} {gen_ir}", llvm / gen_ir, case.name);
        logarithms.push((llvm / gen_ir).ln());
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    println!("{mean:.3} geometric mean");
    assert!(mean <= 1.1, "LLVM IR issues {mean:.3} times the instructions of Gen IR");
}
