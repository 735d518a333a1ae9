//! Intel's program binaries, in and out.

use genplay::hardware::abi::KernelImage;
use genplay::hardware::target::Target;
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

fn igc(case: &str, target: &str) -> String {
    needs::shared(&format!("corpus/{case}/zebin/{target}.bin")).display().to_string()
}

fn run(case: &str, input: &str, stdin: &[u8]) -> Exit {
    genplay_with(
        &format!("run --launch {case}/launch.json --expect {case}/expected.json"),
        &[input],
        stdin,
    )
}

#[test(each = cases())]
fn igcs_code_runs(case: Case) {
    let name = &*case.name;
    for target in
        case.all_targets().into_iter().filter(|&it| it == Target::Skl || it.align1_ternaries)
    {
        let line =
            format!("run --order 1 --launch {name}/launch.json --expect {name}/expected.json");
        let exit = genplay_with(&line, &[&igc(name, target.name)], b"");
        // IGC miscompiles these. The manual has the instructions.
        match (name, target) {
            ("builtins_long" | "saturate_long", _)
            | ("pcg_random", Target::Tgl | Target::Dg2)
            | ("ops_int" | "uniform_arithmetic", Target::Dg2) => exit.refuses(1, "wrong result"),
            _ => assert_eq!(exit.code, 0, "{target}: {}", exit.stderr),
        }
        assert_eq!(exit.json()["findings"], serde_json::json!([]), "{target}");
    }
}

/// Each kernel takes one target before Gen11 and one from it, and one width, which differ from case
/// to case. With the environment variable `EVERY`, it takes them all.
fn written(case: &Case) -> Vec<(&'static str, Vec<u8>)> {
    let turn = case.name.len();
    let turns = if std::env::var_os("EVERY").is_some() { 0..9 } else { turn..turn + 1 };
    let targets = |turn: usize| {
        [["skl", "bdw", "bxt"], ["icl", "tgl", "dg2"]].map(|three| (three[turn % 3], turn))
    };
    let applies =
        |&(target, _): &(&str, usize)| case.all_targets().contains(&target.parse().unwrap());
    turns
        .flat_map(targets)
        .filter(applies)
        .map(|(target, turn)| (target, zebin_of(&case.name, target, turn)))
        .collect()
}

fn zebin_of(name: &str, target: &str, turn: usize) -> Vec<u8> {
    let line = format!("compile {name}/kernel.ll --target {target} --emit zebin");
    let fixed = genplay(&format!("{line} --simd {}", 8 << (turn / 3 % 3)));
    // A kernel may demand its width.
    let exit = if fixed.stderr.contains("SIMD") { genplay(&line) } else { fixed };
    assert_eq!(exit.code, 0, "{}", exit.stderr);
    exit.stdout
}

#[test(each = cases())]
fn what_is_written_runs(case: Case) {
    for (_, binary) in written(&case) {
        run(&case.name, "-", &binary).text();
    }
}

#[test(each = cases())]
fn intels_tools_take_what_is_written(case: Case) {
    // The driver is slow to start, so by default each case takes one of its two binaries.
    let step = if std::env::var_os("EVERY").is_some() { 1 } else { 2 };
    let mut all = written(&case);
    if case.name.len() % 2 == 1 {
        all.reverse();
    }
    for (target, binary) in all.into_iter().step_by(step) {
        dispatch(&case, target, &binary);
    }
}

fn dispatch(case: &Case, target: &str, binary: &[u8]) {
    let (mut ocloc, driver) = (needs::program("ocloc"), needs::shared("tools/driver.py"));
    if fs::metadata("/etc/OpenCL/vendors/intel.icd").is_err() {
        needs::absent("intel-opencl-icd");
    }
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("kernel.zebin");
    fs::write(&path, binary).unwrap();
    assert!(Exit::of(ocloc.args(["validate", "-file"]).arg(&path), b"").text().contains("VALID"));

    let mut capture = Command::new("python3");
    let dispatch =
        Exit::of(capture.arg(driver).arg(target).arg(&path).arg(case.path("launch.json")), b"")
            .json();
    let launch = Launch::from_json(&case.read("launch.json")).unwrap();
    let kernels = zebin::read(binary).unwrap();
    let image = kernels.iter().find(|it| it.name == launch.kernel).unwrap().image.as_ref().unwrap();
    assert_eq!(dispatch["simd"], image.simd);

    // The driver puts what all threads share in front, and then each thread's local ids.
    let rows = dispatch["payload"].as_array().unwrap().iter();
    let rows = [&dispatch["inline_data"]].into_iter().chain(rows).filter_map(|row| row.as_str());
    let payload: Vec<u8> =
        rows.flat_map(|row| hex::decode(row.replace(' ', "")).unwrap()).collect();
    let ids = image.intel.as_ref().unwrap().local_id_bytes;
    let shared = if image.target.loads_payload {
        image.cross_thread_bytes()
    } else {
        image.payload_bytes - ids
    } as usize;
    // A thread of Tiger Lake is given what one of Arc must load.
    let target = if image.target.loads_payload { Target::Tgl } else { image.target };
    let simulated =
        genplay::run::sim::first_payload(&KernelImage { target, ..image.clone() }, &launch)
            .unwrap();
    let are_ids_generated = dispatch["generated_local_ids"].as_u64().is_some_and(|axes| axes > 0);
    // The driver deals out the items of a kernel that has only images in tiles.
    let has_plain_ids = image.images.len() < image.args.len() && !are_ids_generated;
    if let Some(registers) = dispatch["per_thread_registers"].as_u64() {
        assert_eq!(32 * registers, u64::from(ids));
    }
    // The hardware takes each thread's ids from right behind those of the one before.
    let threads = if has_plain_ids { dispatch["threads"].as_u64().unwrap() as u32 } else { 0 };
    for thread in 0..threads {
        let at = shared + (thread * ids) as usize;
        let x = u16::from_le_bytes([payload[at], payload[at + 1]]);
        assert_eq!(u32::from(x), thread * u32::from(image.simd) % launch.local[0], "{thread}");
    }
    for entry in &image.payload {
        let is_value =
            |index| image.args[index as usize].kind == genplay::hardware::abi::ParameterKind::Value;
        let (at, bytes) = (entry.offset as usize, image.entry_bytes(entry) as usize);
        let (start, bytes) = match entry.what {
            PayloadKind::LocalId(_) if !has_plain_ids => continue,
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
    genplay_with("compile - --emit zebin", &[], source.replace(" b(", " größe(").as_bytes())
        .refuses(1, "rename \"größe\"");
}

#[test(each = ["skl", "icllp", "tgllp", "acm-g10"])]
fn a_kernel_of_igcs_that_asks_for_no_local_id_finds_its_arguments(device: &str) {
    let folder = TempDir::new().unwrap();
    let source = "kernel void k(global int *p, int v) { p[get_group_id(0)] = v; }";
    let launch = r#"{"global": [2], "local": [1],
        "args": [{"name": "p", "type": "i32", "values": [0, 0]}, {"name": "v", "type": "i32", "value": 7}]}"#;
    fs::write(folder.path().join("k.cl"), source).unwrap();
    fs::write(folder.path().join("launch.json"), launch).unwrap();
    let flags = "compile -q -file k.cl --format zebin -output k -output_no_suffix -device";
    let mut ocloc = needs::program("ocloc");
    Exit::of(ocloc.args(flags.split(' ')).arg(device).current_dir(&folder), b"").text();
    let [binary, launch] =
        ["k", "launch.json"].map(|it| folder.path().join(it).display().to_string());
    let exit = genplay_with("run --numbers --launch", &[&launch, &binary], b"");
    assert_eq!((exit.code, &exit.json()["buffers"]["p"]), (0, &serde_json::json!([7, 7])));
}

#[test]
fn a_link_holds_a_zebin() {
    let link = genplay_with(
        "link --launch saxpy/launch.json --expect saxpy/expected.json",
        &[&igc("saxpy", "skl")],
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
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    // The sampler clamps to the edge, where another would give the border or wrap round.
    write(
        "k.cl",
        "kernel void k(image2d_t m, sampler_t s, global uint *o) { *o = read_imageui(m, s, (int2)(4, 0)).x; }",
    );
    write(
        "launch.json",
        r#"{"global": [1], "local": [1], "args": [
        {"name": "m", "image": {"format": "rgba8ui", "width": 2, "height": 1}, "buffer": "0100000002000000"},
        {"name": "s", "value": "12000000"}, {"name": "o", "buffer": "00000000"}]}"#,
    );
    write("expected.json", r#"{"buffers": {"o": "02000000"}}"#);
    let path = folder.path().to_str().unwrap();
    assert!(host(&format!("{path}/k.cl"), path).text().ends_with("- Result: as expected\n"));
    let wrong = folder.path().join("wrong.cl");
    fs::write(&wrong, Case::named("saxpy").read("kernel.cl").replace('+', "-")).unwrap();
    let exit = host(wrong.to_str().unwrap(), "saxpy");
    assert!(
        exit.code == 1 && String::from_utf8_lossy(&exit.stdout).contains("was expected"),
        "{exit:?}"
    );
}
