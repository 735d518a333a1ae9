//! `reduce` and `bisect` on the command line, and the files that they leave.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::{PermissionsExt, symlink},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use super::{Exit, genplay, genplay_with};
use crate::{
    corpus::{Case, root},
    harness::{command::GENPLAY, needs},
};

fn launched(case: &str, file: &str) -> String {
    format!("{case}/{file} --launch {case}/launch.json")
}

/// saxpy's results, with a 1 in place of the first.
fn wrong_saxpy() -> String {
    Case::named("saxpy").read("expected.json").replace("0ad3bbc1", "0000803f")
}

#[test]
fn bisect_names_the_pass() {
    let bisect =
        |more: &str| genplay(&format!("bisect {} {more}", launched("wg_reduce_int", "kernel.gir")));
    assert!(bisect("--set undo=wg-mask").text().contains("`selection`: undefined"));
    bisect("").refuses(1, "nothing fails");
    let line = format!("bisect {} --expect -", launched("saxpy", "kernel.ll"));
    assert!(genplay_with(&line, &[], wrong_saxpy().as_bytes()).text().contains("before any pass"));
}

#[test]
fn reduce_keeps_the_value_that_is_not_expected() {
    let line = format!("reduce {} --expect -", launched("saxpy", "kernel.ll"));
    let reduced = genplay_with(&line, &[], wrong_saxpy().as_bytes());
    assert!(!reduced.text().contains("icmp"), "{}", reduced.text());
    let run = genplay_with("run - --launch saxpy/launch.json", &[], &reduced.stdout);
    assert!(run.json()["buffers"]["y"].as_str().unwrap().starts_with("0ad3bbc1"));
}

#[test(each = ["kernel.ll", "kernel.clang14.ll", "kernel.cl"])]
fn reduced_llvm_ir_is_valid_for_clang(file: &str) {
    let clangs = needs::clangs();
    let flags = "--set undo=wg-mask --options=-O0";
    let reduced = genplay(&format!("reduce {} {flags}", launched("wg_reduce_int", file)));
    assert!(reduced.text().lines().count() < 60, "{}", reduced.text());
    let mut clang = Command::new(&clangs[0]);
    clang.args("-cc1 -triple spir64 -x ir -emit-llvm -w -o - -".split(' '));
    Exit::of(&mut clang, &reduced.stdout).text();
}

#[test]
fn the_ir_of_a_stage_reduces() {
    let ir = genplay("compile wg_reduce_long/kernel.gir --emit ir --stage read");
    let flags = "- --launch wg_reduce_long/launch.json --set undo=wg-mask";
    let reduced = genplay_with(&format!("reduce {flags}"), &[], ir.text().as_bytes());
    assert!(reduced.text().lines().count() <= 12, "{}", reduced.text());
    genplay_with(&format!("run {flags}"), &[], &reduced.stdout).refuses(1, "undefined");
}

#[test]
fn ctrl_c_leaves_the_best_so_far_and_nothing_else() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("small.gir");
    let mut command = Command::new(GENPLAY);
    command.arg("reduce").args(launched("wg_reduce_long", "kernel.gir").split(' '));
    command
        .args(["--set", "undo=wg-mask", "-o"])
        .arg(&path)
        .current_dir(root().join("tests/corpus"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    messages.find(|line| line.starts_with("progress")).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(messages.last().unwrap().starts_with("stopped"));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let line = "run --launch wg_reduce_long/launch.json --set undo=wg-mask";
    genplay_with(line, &[path.to_str().unwrap()], b"").refuses(1, "undefined");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_a_good_one_keeps_its_mode_and_links() {
    let folder = TempDir::new().unwrap();
    let [file, link] = ["out.asm", "link.asm"].map(|name| folder.path().join(name));
    fs::write(&file, "earlier work").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let compile = |limits: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{limits} exec \"$0\" \"$@\""), GENPLAY, "compile", "-o"]);
        Exit::of(shell.arg(&link).arg(Case::named("saxpy").path("kernel.gir")), b"")
    };
    compile("trap '' XFSZ; ulimit -f 1;").refuses(1, "cannot write");
    assert_eq!(fs::read_to_string(&file).unwrap(), "earlier work");
    compile("").text();
    assert!(fs::read_to_string(&file).unwrap().contains("send") && link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
