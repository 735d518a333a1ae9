//! Intel's program binaries, in and out.

use std::{fs, process::Command};

use genplay::{
    hardware::abi::{PayloadKind, zebin},
    run::launch::Launch,
};
use tempfile::TempDir;

use super::{Exit, genplay, genplay_with};
use crate::{
    corpus::{Case, cases},
    harness::needs,
};

fn igc(case: &str) -> String {
    needs::shared(&format!("corpus/{case}/zebin/skl.bin")).display().to_string()
}

fn run(case: &str, input: &str, stdin: &[u8]) -> Exit {
    genplay_with(
        &format!("run --launch {case}/launch.json --expect {case}/expected.json"),
        &[input],
        stdin,
    )
}

#[test(each = cases())]
fn igcs_code_runs(Case { name }: Case) {
    let exit = run(&name, &igc(&name), b"");
    match &*name {
        // IGC miscompiles these; docs/binaries.md has the instruction.
        "builtins_long" | "saturate_long" => exit.refuses(1, "wrong result"),
        _ => assert_eq!(
            (exit.code, exit.json()["findings"].as_array().unwrap().len()),
            (0, 0),
            "{}",
            exit.stderr
        ),
    }
}

/// Each kernel takes one target and one width, which differ from case to case.
fn written(case: &Case) -> (&'static str, Vec<u8>) {
    let (name, turn) = (&case.name, case.name.len());
    let target = ["skl", "bdw", "bxt"][turn % 3];
    let line = format!("compile {name}/kernel.ll --target {target} --emit zebin");
    let fixed = genplay(&format!("{line} --simd {}", 8 << (turn / 3 % 3)));
    // A kernel may demand its width.
    let exit = if fixed.stderr.contains("SIMD") { genplay(&line) } else { fixed };
    assert_eq!(exit.code, 0, "{}", exit.stderr);
    (target, exit.stdout)
}

#[test(each = cases())]
fn what_is_written_runs(case: Case) {
    run(&case.name, "-", &written(&case).1).text();
}

#[test(each = cases())]
fn intels_tools_take_what_is_written(case: Case) {
    let (mut ocloc, driver) = (needs::program("ocloc"), needs::shared("tools/driver.py"));
    if fs::metadata("/etc/OpenCL/vendors/intel.icd").is_err() {
        needs::absent("intel-opencl-icd");
    }
    let (folder, (target, binary)) = (TempDir::new().unwrap(), written(&case));
    let path = folder.path().join("kernel.zebin");
    fs::write(&path, &binary).unwrap();
    assert!(Exit::of(ocloc.args(["validate", "-file"]).arg(&path), b"").text().contains("VALID"));

    let mut capture = Command::new("python3");
    let dispatch =
        Exit::of(capture.arg(driver).arg(target).arg(&path).arg(case.path("launch.json")), b"")
            .json();
    let launch = Launch::from_json(&case.read("launch.json")).unwrap();
    let kernels = zebin::read(&binary).unwrap();
    let image = kernels.iter().find(|it| it.name == launch.kernel).unwrap().image.as_ref().unwrap();
    assert_eq!(dispatch["simd"], image.simd);

    // The driver puts what all threads share in front, and then each thread's local ids.
    let rows = dispatch["payload"].as_array().unwrap().iter();
    let payload: Vec<u8> =
        rows.flat_map(|row| hex::decode(row.as_str().unwrap().replace(' ', "")).unwrap()).collect();
    let ids = image.intel.as_ref().unwrap().local_id_bytes;
    let shared = (image.payload_bytes - ids) as usize;
    let simulated = genplay::run::sim::first_payload(image, &launch).unwrap();
    for entry in &image.payload {
        let is_value =
            |index| image.args[index as usize].kind == genplay::hardware::abi::ParameterKind::Value;
        let (at, bytes) = (entry.offset as usize, image.entry_bytes(entry) as usize);
        let (start, bytes) = match entry.what {
            // The driver deals out the items of such a kernel in tiles.
            PayloadKind::LocalId(_) if image.images.len() == image.args.len() => continue,
            PayloadKind::LocalId(_) => {
                (shared + at, bytes.min(2 * launch.local.iter().product::<u32>() as usize))
            }
            PayloadKind::Argument if !is_value(entry.index) => continue,
            PayloadKind::StackBuffer | PayloadKind::PrintBuffer => continue,
            _ => (at - ids as usize, bytes),
        };
        assert_eq!(payload[start..][..bytes], simulated[at..][..bytes], "{entry:?}");
    }
}

#[test]
fn a_program_has_every_kernel_and_a_choice_of_them() {
    needs::clangs();
    let source =
        "kernel void a(global int *p) { *p = 1; }\nkernel void b(global int *p) { *p = 2; }";
    let binary = genplay_with("compile - --emit zebin --target kbl", &[], source.as_bytes()).stdout;
    assert_eq!(
        genplay::kernels(&binary, &genplay::Options::new("skl").unwrap()).unwrap(),
        ["a", "b"]
    );
    assert!(genplay_with("disasm - --kernel b", &[], &binary).text().contains(" 0x2:"));
    genplay_with("compile - --emit zebin --target hsw", &[], source.as_bytes())
        .refuses(1, "no binaries for");
}

#[test]
fn a_link_holds_a_zebin() {
    let link = genplay_with(
        "link --launch saxpy/launch.json --expect saxpy/expected.json",
        &[&igc("saxpy")],
        b"",
    );
    genplay_with("run", &[link.text().trim()], b"").text();
}

#[test]
fn a_cut_file_is_refused_wherever_it_ends() {
    let whole = genplay("compile saxpy/kernel.ll --emit zebin").stdout;
    (4..whole.len()).for_each(|end| assert!(zebin::read(&whole[..end]).is_err(), "{end}"));
    genplay_with("disasm -", &[], &whole[..200])
        .refuses(1, "the table of sections is damaged or cut short");
}

#[test]
fn archives_patch_tokens_and_line_tables_open() {
    let folder = TempDir::new().unwrap();
    let build = |flags: &str| {
        let mut ocloc = needs::program("ocloc");
        ocloc.args(format!("compile -q -output_no_suffix -output out {flags} -file").split(' '));
        Exit::of(ocloc.arg(Case::named("saxpy").path("kernel.cl")).current_dir(&folder), b"")
            .text();
        let files = ["out", "out.bin", "out.ar"].map(|name| folder.path().join(name));
        let made = files.iter().find_map(|path| fs::read(path).ok()).unwrap();
        files.iter().for_each(|path| drop(fs::remove_file(path)));
        made
    };
    let archive = build("--format zebin -device bdw,skl");
    assert_eq!(
        genplay_with("disasm - --target bdw --emit json", &[], &archive).json()["code"]["target"],
        "bdw"
    );
    run("saxpy", "-", &archive).text();
    let older = build("--format patchtokens -device skl");
    assert!(genplay_with("disasm -", &[], &older).text().contains("EOT"));
    run("saxpy", "-", &older).refuses(1, "--format zebin");
    let with_lines = build("--format zebin -device skl -options -g");
    assert!(genplay_with("disasm -", &[], &with_lines).text().contains("// kernel.cl:"));
}

/// PoCL takes the source in place of a zebin.
#[test]
fn the_host_program_tells_right_results_from_wrong() {
    let host = |source: &str, case: &str| {
        let mut command = needs::pyopencl();
        command.arg("../../host/run_on_gpu.py").args(["--device", "portable", source]);
        command.args(["launch", "expected"].map(|file| format!("{case}/{file}.json")));
        Exit::of(command.current_dir(crate::corpus::root().join("tests/corpus")), b"")
    };
    for case in ["saxpy", "local_memory"] {
        assert!(
            host(&format!("{case}/kernel.cl"), case).text().ends_with("- Result: as expected\n")
        );
    }
    let folder = TempDir::new().unwrap();
    let wrong = folder.path().join("wrong.cl");
    fs::write(&wrong, Case::named("saxpy").read("kernel.cl").replace('+', "-")).unwrap();
    let exit = host(wrong.to_str().unwrap(), "saxpy");
    assert!(
        exit.code == 1 && String::from_utf8_lossy(&exit.stdout).contains("was expected"),
        "{exit:?}"
    );
}
