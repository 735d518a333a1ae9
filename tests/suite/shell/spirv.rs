//! SPIR-V, as a binary and as text.

use std::{
    fs,
    path::{Path, PathBuf},
};

use genplay::frontend::{self, spirv};
use tempfile::TempDir;

use super::{Exit, genplay, genplay_with};
use crate::{
    corpus::{Case, cases, root},
    harness::{folders, needs},
};

const SYCL: &str = include_str!("../../spirv/sycl.spvasm");
const CORNERS: &str = include_str!("../../spirv/corners.spvasm");

/// What `ocloc` makes of a file of OpenCL C. `width` is `-32` or `-64`.
fn spirv_of(source: &Path, width: &str) -> Vec<u8> {
    let (mut ocloc, folder) = (needs::program("ocloc"), TempDir::new().unwrap());
    let flags =
        "compile -q -spv_only -device skl -output_no_suffix -output out -options -cl-std=CL2.0";
    ocloc.args(flags.split(' ')).args([width, "-file"]).arg(source);
    Exit::of(ocloc.current_dir(&folder), b"").text();
    fs::read(folder.path().join("out.spv")).unwrap()
}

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
    let binary = fs::read(case.path("kernel.spv")).unwrap();
    for target in case.all_targets() {
        run(&case, target.name, &binary);
    }
}

/// `binary` gives a case's SPIR-V. The cases differ from their LLVM IR as two versions of clang do.
fn is_as_good_as_from_llvm_ir(binary: impl Fn(&Case) -> Vec<u8>) {
    let ratio = |case: &Case| {
        let issued = |input: &[u8]| run(case, "skl", input).json()["issued"].as_f64().unwrap();
        let ratio = issued(&binary(case)) / issued(&fs::read(case.path("kernel.ll")).unwrap());
        if ratio > 1.05 {
            println!("{}: {ratio:.2}", case.name);
        }
        ratio.ln()
    };
    let logarithms: Vec<_> = cases().iter().map(ratio).collect();
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    println!("instructions issued from SPIR-V over those from LLVM IR: {mean:.3}");
    assert!(mean < 1.05, "{mean}");
}

#[test]
fn the_code_is_as_good_as_from_llvm_ir() {
    is_as_good_as_from_llvm_ir(|case| fs::read(case.path("kernel.spv")).unwrap());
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

#[test]
fn what_ocloc_makes_runs_as_well() {
    is_as_good_as_from_llvm_ir(|case| {
        let binary = spirv_of(&case.path("kernel.cl"), "-64");
        case.all_targets().iter().for_each(|target| drop(run(case, target.name, &binary)));
        binary
    });
}

/// `ocloc` has no SPIR-V for some of LLVM's idioms.
fn front_end_kernels() -> impl Iterator<Item = (String, PathBuf)> {
    let named = |path: PathBuf| (path.file_name().unwrap().display().to_string(), path);
    let all = folders(root().join("tests/llvm/kernels")).into_iter().map(named);
    all.filter(|it| !it.0.starts_with("idioms"))
}

#[test(each = front_end_kernels())]
fn built_ins_give_their_results_at_both_widths((name, folder): (String, PathBuf)) {
    let files = format!("../llvm/kernels/{name}");
    let command = format!("run - --launch {files}/launch.json --expect {files}/expected.json");
    for width in ["-32", "-64"] {
        genplay_with(&command, &[], &spirv_of(&folder.join("kernel.cl"), width)).text();
    }
}

#[test]
fn the_rest_of_the_library_is_as_from_clang() {
    let command = |input| format!("run {input} --launch ../spirv/library.json");
    let binary = spirv_of(&root().join("tests/spirv/library.cl"), "-64");
    needs::clangs();
    let own = genplay_with(&command("-"), &[], &binary).json();
    let theirs = genplay(&command("../spirv/library.cl")).json();
    assert!(own["buffers"].is_object() && own["buffers"] == theirs["buffers"]);
}

#[test]
fn a_kernel_of_sycl_goes_by_its_class() {
    let launch = r#"{"global": [4], "local": [4], "args": [
        {"name": "out", "count": 4, "fill": 0}, {"name": "range", "value": "0300000007000000"}]}"#;
    let options = genplay::Options::new("skl").unwrap().kernel("fill");
    let kernel = genplay::compile(SYCL, &options).unwrap();
    assert_eq!(kernel.name(), "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E4fill");
    let run = kernel.run(launch).unwrap();
    assert_eq!(run.buffer("out").unwrap().iter().step_by(4).collect::<Vec<_>>(), [&7, &7, &7, &0]);
    for (symbol, name) in [
        ("_Z9vectorAddPfS_i", Some("vectorAdd")),
        ("_ZN4demo5scaleEPf", Some("demo::scale")),
        ("_ZTS6VecAdd", Some("VecAdd")),
        ("_ZTS6VecAddIfE", None),
        ("_ZN4", None),
    ] {
        assert_eq!(frontend::source_name(symbol).as_deref(), name);
    }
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
        ("%id %two", "%id %three", ":28:33: error: corners.cl:5: nothing defines this id"),
        ("OpSMod", "OpFAdd", ":29:5: error: corners.cl:5: OpFAdd cannot have these types"),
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

#[test]
fn bit_fields_and_pointers_as_vectors_are_read() {
    let options = genplay::Options::new("skl").unwrap();
    let text = CORNERS
        .replace("OpSMod %uint %moved %negated", "OpBitFieldUExtract %uint %moved %two %two")
        .replace(
            "%void = OpTypeVoid",
            "%void = OpTypeVoid\n%short = OpTypeInt 16 0\n%pair = OpTypeVector %short 2",
        )
        .replace(
            "OpStore %place",
            "%bits = OpBitcast %pair %place\n%back = OpBitcast %global %bits\nOpStore %back",
        );
    let launch =
        r#"{"global": [8], "local": [8], "args": [{"name": "out", "count": 8, "fill": 9}]}"#;
    let run = genplay::compile(&text, &options).unwrap().run(launch).unwrap();
    assert!(run.buffer("out").unwrap().iter().step_by(4).eq(&[3, 3, 0, 0, 0, 0, 1, 1]));
}

#[test]
fn constants_are_computed_and_operands_may_have_any_width() {
    let folder = TempDir::new().unwrap();
    let launch = folder.path().join("launch.json");
    let json = r#"{"global": [4], "local": [4], "args": [{"name": "o", "type": "u32", "count": 4, "fill": 0}]}"#;
    fs::write(&launch, json).unwrap();
    let module = include_bytes!("../../spirv/widths.spvasm");
    let exit =
        genplay_with("run - --numbers --strict --launch", &[launch.to_str().unwrap()], module);
    assert_eq!(exit.json()["buffers"]["o"], serde_json::json!([1, 0, 3, 2]), "{}", exit.stderr);
    assert_eq!(exit.code, 0, "{}", exit.stderr);
}
