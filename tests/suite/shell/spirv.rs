//! SPIR-V, as a binary and as text.

use std::fs;

use genplay::frontend::{self, spirv};
use tempfile::TempDir;

use super::{Exit, genplay, genplay_with};
use crate::{
    corpus::{Case, cases},
    harness::needs,
};

const CORNERS: &str = include_str!("../../spirv/corners.spvasm");

fn run(Case { name }: &Case, target: &str, input: &[u8]) -> Exit {
    let exit = genplay_with(
        &format!(
            "run - --target {target} --launch {name}/launch.json --expect {name}/expected.json"
        ),
        &[],
        input,
    );
    assert_eq!((exit.code, &*exit.stderr), (0, ""), "on {target}");
    exit
}

#[test(each = cases())]
fn the_corpus_runs(case: Case) {
    let (binary, targets) = (fs::read(case.path("kernel.spv")).unwrap(), case.targets());
    for target in [targets[0], targets[targets.len() - 1]] {
        run(&case, target.name, &binary);
    }
}

#[test]
fn the_code_is_as_good_as_from_llvm_ir() {
    let ratio = |case: &Case| {
        let issued = |file| {
            run(case, "skl", &fs::read(case.path(file)).unwrap()).json()["issued"].as_f64().unwrap()
        };
        (issued("kernel.spv") / issued("kernel.ll")).ln()
    };
    let logarithms: Vec<_> = cases().iter().map(ratio).collect();
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    println!("instructions issued from SPIR-V over those from LLVM IR: {mean:.3}");
    assert!(mean < 1.05, "{mean}");
}

#[test(each = cases())]
fn khronos_tools_agree_with_the_printer_and_the_reader(case: Case) {
    let (path, folder) = (case.path("kernel.spv"), TempDir::new().unwrap());
    let (binary, again) = (fs::read(&path).unwrap(), folder.path().join("again.spv"));
    let text = spirv::print(&binary).unwrap();
    Exit::of(
        needs::program("spirv-as").args(["--preserve-numeric-ids", "-", "-o"]).arg(&again),
        text.as_bytes(),
    )
    .text();
    assert!(fs::read(again).unwrap()[20..] == binary[20..]);
    let friendly = Exit::of(needs::program("spirv-dis").arg(path), b"");
    let code = |text: &str| {
        genplay::compile(text, &genplay::Options::new("skl").unwrap()).unwrap().code().to_vec()
    };
    assert!(code(friendly.text()) == code(&text));
}

#[test(each = cases().into_iter().step_by(4))]
fn what_ocloc_makes_runs(case: Case) {
    let (mut ocloc, folder) = (needs::program("ocloc"), TempDir::new().unwrap());
    ocloc.args("compile -q -spv_only -device skl -output_no_suffix -output out -options -cl-std=CL2.0 -file".split(' '));
    Exit::of(ocloc.arg(case.path("kernel.cl")).current_dir(&folder), b"").text();
    run(&case, "skl", &fs::read(folder.path().join("out.spv")).unwrap());
}

#[test]
fn corners_give_their_results_and_their_lines() {
    let out = |options: genplay::Options| {
        let kernel = genplay::compile(CORNERS, &options).unwrap();
        assert!(kernel.assembly().contains("// corners.cl:5"));
        let run = kernel.run(r#"{"global": [5], "local": [5], "args": [{"name": "out", "count": 5, "fill": 9}]}"#).unwrap();
        run.buffer("out").unwrap().iter().step_by(4).map(|&byte| byte as i8).collect::<Vec<_>>()
    };
    let options = genplay::Options::new("hsw").unwrap();
    assert_eq!(out(options.clone()), [-2, -1, 0, -2, -1]);
    assert_eq!(out(options.spec(7, "-4")), [2, 3, 0, 1, 2]);
}

#[test]
fn what_cannot_be_read_is_refused_at_its_line() {
    for (from, to, cause) in [
        ("Capability Kernel", "Capability Shader", ":3:16: error: this is a Vulkan"),
        ("Capability Kernel", "Capability Pipes", "the capability Pipes is not supported"),
        ("%id %two", "%id %three", ":28:33: error: nothing defines this id"),
        ("OpSMod", "OpFAdd", ":29:5: error: OpFAdd cannot have these types"),
        ("OpSMod", "OpFwidth", "OpFwidth is not supported"),
        ("OpBranch %second", "", "last block has no branch"),
    ] {
        genplay_with("compile -", &[], CORNERS.replace(from, to).as_bytes()).refuses(1, cause);
    }
    genplay("compile saxpy/kernel.spv --spec 1=2")
        .refuses(1, "no specialisation constant has the SpecId 1");
}

#[test]
fn damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in cases() {
        let whole = fs::read(case.path("kernel.spv")).unwrap();
        for _ in 0..20 {
            let mut binary = whole.clone();
            binary[4 * random.usize(5..whole.len() / 4)] = random.u8(..);
            let read = spirv::print(&binary).and_then(|text| frontend::kernels(&text));
            read.iter().flatten().for_each(|kernel| genplay::ir::verify(kernel).unwrap());
        }
    }
}
