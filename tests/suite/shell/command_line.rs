use std::fs;

use super::{genplay, genplay_with, scratch};
use crate::corpus::Case;

const SAXPY: &str = "saxpy/kernel.gir --target skl";
const CHECKED: &str = "--launch saxpy/launch.json --expect saxpy/expected.json";
const REDUCE_INT: &str = "wg_reduce_int/kernel.gir --target skl --launch wg_reduce_int/launch.json";

#[test]
fn help_and_version_go_to_standard_output() {
    assert_eq!(genplay("--version").text(), format!("genplay {}\n", genplay::VERSION));
    for command in ["compile", "run", "disasm", "asm", "link", "reduce", "bisect"] {
        assert!(genplay("--help").text().contains(command));
        assert!(genplay(&format!("{command} --help")).text().contains("--target"));
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    for (line, cause) in [
        ("", "Usage"),
        ("dance", "dance"),
        ("compile saxpy/kernel.cl --options=-load", "unknown build option"),
        (&format!("compile {SAXPY} --stage lower"), "--emit"),
        ("compile saxpy/kernel.gir --target gen6", "ivb, hsw"),
        (&format!("compile {SAXPY} --simd 24"), "8, 16 or 32"),
        (&format!("compile {SAXPY} --set speed=on"), "optimize"),
        (&format!("compile {SAXPY} --set compact=maybe"), "on, off"),
        (&format!("compile {SAXPY} --set compact"), "KEY=VALUE"),
        (&format!("compile {SAXPY} --emit elf"), "svg"),
        (&format!("compile {SAXPY} --block 0"), "--emit"),
        (&format!("run {SAXPY} {CHECKED} --interpret"), "--interpret"),
        (&format!("run {SAXPY} {CHECKED} --order soon"), "--order"),
        (&format!("asm {SAXPY}"), "-o"),
        (&format!("reduce {SAXPY}"), "--launch"),
    ] {
        let exit = genplay(line);
        exit.refuses(2, cause);
        assert!(exit.stdout.is_empty(), "{line}");
    }
}

#[test]
fn rejected_input_exits_with_1() {
    for (line, cause) in [
        ("compile absent.gir --target skl", "cannot read absent.gir"),
        ("compile saxpy --target skl", "cannot read saxpy"),
        ("compile - --target skl", "empty"),
        ("disasm - --target skl", "empty"),
        ("link - --target skl", "empty"),
        (&format!("compile {SAXPY} --kernel daxpy"), "the input has saxpy"),
        (&format!("compile {SAXPY} --emit dot --block 99"), "no block 99"),
        (&format!("compile {SAXPY} -o absent/out"), "cannot write absent/out"),
        (&format!("disasm {SAXPY}"), "genplay compile"),
        ("compile saxpy/launch.json --target skl", "this is a launch"),
        ("compile saxpy/expected.json --target skl", "these are expected results"),
        (&format!("run {SAXPY} --launch saxpy/expected.json"), "saxpy/expected.json"),
        (&format!("reduce {SAXPY} --launch saxpy/launch.json"), "nothing fails"),
    ] {
        let exit = genplay(line);
        exit.refuses(1, cause);
        assert!(exit.stdout.is_empty(), "{line}");
    }
}

#[test]
fn an_error_shows_its_line_and_leaves_the_output_file_alone() {
    let output = scratch("kept.asm");
    fs::write(&output, "earlier work").unwrap();
    let source = "MUL.float %52 %50 %51\r\n\tADD.float %53 %52 é\r\n";
    let exit = genplay_with("compile - --target skl -o", &[&output], source.as_bytes());
    exit.refuses(1, "stdin:2:20: error: ");
    assert!(
        exit.stderr.contains("    2 |  ADD.float %53 %52 é\n      |                    ^\n"),
        "{}",
        exit.stderr
    );
    assert_eq!(fs::read_to_string(output).unwrap(), "earlier work");
}

#[test]
fn the_output_may_not_be_the_input() {
    let (file, source) = (scratch("own.gir"), "ADD.int32 %50 %51 %52");
    fs::write(&file, source).unwrap();
    genplay_with("compile --target skl -o", &[&file, &file], b"").refuses(2, "names an input");
    assert_eq!(fs::read_to_string(file).unwrap(), source);
}

#[test]
fn options_that_change_nothing_are_named() {
    let image = genplay(&format!("compile {SAXPY} --emit image")).stdout;
    let run = genplay_with(&format!("run - {CHECKED} --simd 8"), &[], &image);
    assert!(run.stderr.contains("--simd and --set change nothing"), "{}", run.stderr);
}

#[test]
fn what_was_skipped_or_guessed_is_said_and_clean_input_is_silent() {
    let messages = |text: &str| {
        let exit = genplay_with("disasm - --target skl", &[], text.as_bytes());
        exit.text();
        exit.stderr
    };
    assert_eq!(
        messages("$ ./dump\n20019640 040102e0\n"),
        "note: Skipped at line 1: 1 line that holds no code\n\
         note: Guessed at line 2: each group of 8 digits is a little-endian number\n"
    );
    let row = "40 96 01 20 e0 02 01 04\n";
    assert!(messages(&format!("{row}[snip]\n{row}")).starts_with("stdin:2:1: warning: "));
    assert_eq!(messages(&format!("00000000  {row}*\n00000020\n")), "");
    for format in ["bin", "image", "asm"] {
        let code = genplay(&format!("compile {SAXPY} --emit {format}"));
        assert_eq!(code.stderr, "");
        assert_eq!(genplay_with("disasm - --target skl", &[], &code.stdout).stderr, "", "{format}");
    }
    assert_eq!(genplay("compile saxpy/kernel.ll --target skl").stderr, "");
}

#[test]
fn every_form_of_the_code_reads_back_as_the_same_bytes() {
    let emit = |format: &str| genplay(&format!("compile {SAXPY} --emit {format}")).stdout;
    let (code, output) = (emit("bin"), scratch("saxpy.bin"));
    for format in ["bin", "image", "asm"] {
        let read_back = |line| genplay_with(line, &[], &emit(format)).stdout;
        assert_eq!(read_back("disasm - --target skl --emit bin"), code, "{format}");
        // Only an image knows the arguments' names.
        let bare = |text: Vec<u8>| {
            String::from_utf8(text)
                .unwrap()
                .lines()
                .map(|it| it.split("//").next().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(bare(read_back("disasm - --target skl")), bare(emit("asm")), "{format}");
    }
    genplay_with("asm - --target skl -o", &[&output], &emit("asm")).text();
    assert_eq!(fs::read(output).unwrap(), code);
}

#[test]
fn each_view_can_be_emitted() {
    let emit = |format: &str| genplay(&format!("compile {SAXPY} --simd 8 --emit {format}"));
    assert!(emit("ir").text().contains("store"));
    assert!(emit("selection").text().contains("STORE.float.global.aligned"));
    let json = emit("json --block 0").json();
    assert_eq!(json["code"]["simd"], 8);
    let nodes = json["graph"]["nodes"].as_array().unwrap().len();
    assert_eq!(json["flow"]["blocks"][0]["rows"], nodes);
    assert_eq!(emit("svg --block 0").text().matches("rx=").count(), nodes);
    assert_eq!(emit("dot --block 0").text().matches("fillcolor").count(), nodes);
}

#[test]
fn run_takes_ir_or_an_image_or_interprets() {
    let simulated = genplay(&format!("run {SAXPY} {CHECKED} --order 18446744073709551615"));
    let image = genplay(&format!("compile {SAXPY} --emit image")).stdout;
    let from_image = genplay_with(&format!("run - {CHECKED} --trace"), &[], &image);
    assert_eq!(from_image.text(), simulated.text());
    assert_eq!(from_image.json()["issued"], from_image.stderr.lines().count());

    let interpreted = genplay(&format!("run saxpy/kernel.gir --interpret {CHECKED}"));
    interpreted.text();
    for result in [simulated.json(), interpreted.json()] {
        let keys: Vec<_> = result.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["buffers", "cycles", "findings", "issued", "sends"]);
    }
}

#[test]
fn a_launch_picks_among_several_kernels() {
    let both = Case::named("collatz").read("kernel.gir") + &Case::named("saxpy").read("kernel.gir");
    let command = |line: &str| genplay_with(line, &[], both.as_bytes());
    command(&format!("run - --target ivb {CHECKED}")).text();
    assert_eq!(
        command("compile - --target ivb --emit image --kernel saxpy").json()["kernel"],
        "saxpy"
    );
    command("compile - --target ivb").refuses(0, "--kernel");
}

#[test]
fn a_failed_run_still_prints_its_result() {
    let wrong = Case::named("saxpy").read("expected.json").replace("0ad3bbc1", "0000803f");
    let line = format!("run {SAXPY} --launch saxpy/launch.json --expect -");
    let exit = genplay_with(&line, &[], wrong.as_bytes());
    exit.refuses(1, "y[0] is -23.478");
    assert_eq!(exit.json()["findings"], serde_json::json!([]));

    let exit = genplay(&format!("run {REDUCE_INT} --set undo=wg-barrier"));
    exit.refuses(1, "race: ");
    assert_eq!(exit.json()["findings"][0]["kind"], "race");
}

#[test]
fn reduce_prints_a_small_kernel_that_fails_alike() {
    let reduced = genplay(&format!("reduce {REDUCE_INT} --set undo=wg-mask"));
    let is_instruction =
        |line: &&str| line.starts_with(char::is_uppercase) && !line.starts_with("LABEL");
    assert!(reduced.text().lines().filter(is_instruction).count() <= 15, "{}", reduced.text());
    let run = |line: &str| {
        genplay_with(line, &["--launch", "wg_reduce_int/launch.json"], &reduced.stdout)
    };
    run("run - --target skl --set undo=wg-mask").refuses(1, "undefined: ");
    assert!(!run("run - --target skl").json()["findings"].to_string().contains("undefined"));
    run("run - --interpret").text();
}
