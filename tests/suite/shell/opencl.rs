//! OpenCL C and bitcode on the command line, and random OpenCL C against this machine.

use std::{fs, process::Command};

use genplay::{frontend::opencl::extensions, hardware::target::Target};
use genplay_random::opencl::{BATCH, Build, Kernel, Tools};
use tempfile::TempDir;

use super::{Exit, genplay, genplay_with};
use crate::{
    corpus::{Case, cases},
    harness::{command::GENPLAY, needs},
};

const SAXPY_RUN: &str = "--launch saxpy/launch.json --expect saxpy/expected.json";

fn compile(flags: &[&str], source: &str) -> Exit {
    needs::clangs();
    genplay_with("compile -", flags, source.as_bytes())
}

/// Each kernel takes one of its targets, a different one from case to case.
#[test(each = cases())]
fn the_corpus_runs_from_its_source(case: Case) {
    needs::clangs();
    let (name, targets) = (&case.name, case.targets());
    let target = targets[name.len() % targets.len()];
    let files =
        format!("{name}/kernel.cl --launch {name}/launch.json --expect {name}/expected.json");
    genplay(&format!("run {files} --target {target}")).text();
}

/// One for each level and triple.
#[test(each = (0..8).map(|batch| (batch.to_string(), batch * BATCH)))]
fn random_kernels_agree_with_this_machine((_, first): (String, u64)) {
    let clangs = needs::clangs();
    let kernels: Vec<_> = (first..first + 5).map(Kernel::new).collect();
    let checked =
        Tools::new(&clangs[0]).and_then(|it| it.check(&kernels, &Build::new(first, clangs)));
    if let Some(failed) = checked.unwrap_or_else(|why| panic!("{why}")).first() {
        panic!("`./x fuzz opencl --count 1 --from {}`: {}", failed.kernel.seed, failed.failure);
    }
}

#[test]
fn source_as_people_save_it_gives_the_same_code() {
    let clean = Case::named("saxpy").read("kernel.cl");
    let code = |text: &str| hex::encode(compile(&["--emit", "bin"], text).stdout);
    assert!(!code(&clean).is_empty());
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("```c\n{clean}\n```\n"),
        clean.replace("  ", "\u{a0} "),
        format!("// It has no spir_kernel, and no .decl_function.\n{clean}"),
    ] {
        assert_eq!(code(&text), code(&clean), "{text}");
    }
}

#[test]
fn options_and_headers_reach_clang() {
    needs::clangs();
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::create_dir(path("my headers")).unwrap();
    fs::write(path("beside.h"), "#define KERNEL kernel\n#include <far.h>").unwrap();
    fs::write(path("my headers/far.h"), "inline int twice(int x) { return 2 * x; }").unwrap();
    fs::write(
        path("k.cl"),
        "#include \"beside.h\"\nKERNEL void k(global int *o) { *o = twice(N); }",
    )
    .unwrap();
    let with = |options: &str| genplay_with("compile --options", &[options, &path("k.cl")], b"");
    with("-DN=1").refuses(1, "'far.h' file not found");
    let options = format!("-D N=21\u{a0}-O0 -cl-std=CL1.2 -I '{}'", path("my headers"));
    let listing = with(&options);
    assert!(listing.text().contains("42") || listing.text().contains("0x2A"), "{}", listing.text());
}

#[test]
fn cpp_for_opencl_compiles() {
    let source = "template <class T> struct Box { T it; T twice() const { return it + it; } };
        kernel void k(global float *o) { *o = Box<float>{o[1]}.twice(); }";
    compile(&[], source).refuses(1, "kernel.cl:1:1: error");
    compile(&["--options=-cl-std=CLC++"], source).text();
}

#[test(each = [Target::Ivb, Target::Skl])]
fn the_macros_are_those_of_the_target(target: Target) {
    let absent = [
        "cl_khr_fp64",
        "cl_khr_fp16",
        "cl_khr_mipmap_image",
        "cl_amd_media_ops",
        "__opencl_c_pipes",
    ];
    let has = |name| extensions(target).any(|it| it == name);
    let names = extensions(target).chain(absent).map(|name| (name, has(name)));
    let check = |(name, is_there)| {
        format!("#if defined({name}) != {}\n#error {name}\n#endif\n", u8::from(is_there))
    };
    let checks: String = names.chain([("__OPENCL_VERSION__", true)]).map(check).collect();
    let source = checks + "kernel void k(global int *o) { *o = intel_sub_group_shuffle(*o, 1); }";
    for clang in needs::clangs() {
        for standard in ["--options=-cl-std=CL2.0", "--options=-cl-std=CL3.0"] {
            let mut command = Command::new(GENPLAY);
            command
                .args(["compile", "-", "--target", target.name, standard])
                .env("GENPLAY_CLANG", clang);
            Exit::of(&mut command, source.as_bytes()).text();
        }
    }
}

#[test(each = ["spir", "spir64"])]
fn bitcode_opens(triple: &str) {
    let mut clang = Command::new(&needs::clangs()[0]);
    clang.args(["-x", "cl", "-O2", "-c", "-emit-llvm", "-o", "-", "-", "-target", triple]);
    let sized = "kernel void size(global int *o) { *o = 100 + sizeof o; }";
    let bitcode =
        Exit::of(&mut clang, (Case::named("saxpy").read("kernel.cl") + sized).as_bytes()).stdout;
    genplay_with(&format!("run - {SAXPY_RUN}"), &[], &bitcode).text();
    genplay_with("compile -", &[], &bitcode[..bitcode.len() / 2]).refuses(1, "error");
}

#[test]
fn source_that_never_ends_or_crashes_clang_gets_a_message() {
    let doublings: String = (1..60).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    compile(&[], &format!("#define M0\n{doublings}kernel void k() {{ M59 }}"))
        .refuses(1, "without end");
    compile(&[], "#pragma clang __debug crash\nkernel void k() {}").refuses(1, "clang crashed");
}

#[test]
fn with_no_clang_the_message_says_how_to_get_one() {
    let source = Case::named("saxpy").path("kernel.cl");
    let with = |variable, value| {
        let mut command = Command::new(GENPLAY);
        Exit::of(
            command.arg("compile").arg(&source).env_remove("GENPLAY_CLANG").env(variable, value),
            b"",
        )
    };
    with("PATH", "/absent").refuses(1, "apt install clang");
    with("GENPLAY_CLANG", "absent-clang").refuses(1, "cannot run absent-clang");
}

#[test]
fn listings_errors_and_findings_name_the_line_of_c() {
    let source =
        "kernel void k(global int *p) {\n  int i = get_global_id(0);\n  p[i + 4096] = i;\n}";
    let listing = compile(&[], source);
    assert!(listing.text().contains("// kernel.cl:3\n") && listing.text().contains("(p)"));
    let run = genplay_with("run -", &[], source.replace("4096", "(1 << 24)").as_bytes());
    assert_eq!(run.json()["findings"][0]["location"], "kernel.cl:3");
    let refused =
        "kernel void k(global long *p) {\n  atom_inc(p);\n}\nlong atom_inc(global long *);";
    compile(&["--target", "ivb"], refused).refuses(1, ":2:3: error");
}

#[test]
fn a_link_holds_the_source_and_stays_short() {
    needs::clangs();
    let link = genplay("link ../../web/examples/saxpy.cl");
    assert!(link.text().len() < 2500, "{}", link.text().len());
    let source = genplay::driver::link::Link::from_url(link.text().trim()).unwrap().source.unwrap();
    assert!(source.name == "saxpy.cl" && source.text.contains("kernel void"));
}
