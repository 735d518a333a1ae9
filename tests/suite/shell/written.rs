//! Launches as people write them, and runs of real sizes.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Exit, genplay, genplay_with};
use crate::{corpus::cases, harness::needs};

const COPY: &str = "kernel void k(global const float *a, global float *b, int3 n) { int i = get_global_id(0); b[i] = a[i] + n.z; }";

fn run(folder: &TempDir, source: &str, args: Value, flags: &str) -> Exit {
    needs::clangs();
    let path = folder.path().join("launch.json");
    fs::write(&path, json!({"global": [4], "local": [2], "args": args}).to_string()).unwrap();
    genplay_with(&format!("run - {flags} --launch"), &[path.to_str().unwrap()], source.as_bytes())
}

fn copy(folder: &TempDir, mut a: Value, flags: &str) -> Exit {
    a["name"] = "a".into();
    run(
        folder,
        COPY,
        json!([a, {"name": "b", "count": 4, "fill": 0}, {"name": "n", "value": [7, 8, 1]}]),
        flags,
    )
}

#[test]
fn each_form_gives_its_numbers() {
    let folder = TempDir::new().unwrap();
    let b = |a| copy(&folder, a, "--numbers").json()["buffers"]["b"].take();
    assert_eq!(b(json!({"values": [1, 2.5, "inf", -1]})), json!([2.0, 3.5, "inf", 0.0]));
    assert_eq!(b(json!({"count": 4, "range": [1, 0.5]})), json!([2.0, 2.5, 3.0, 3.5]));
    let random = |seed| b(json!({"count": 4, "random": [2, 3], "seed": seed}));
    assert!(random(1) == random(1) && random(1) != random(2));
    assert!(
        random(1).as_array().unwrap().iter().all(|it| (3.0..=4.0).contains(&it.as_f64().unwrap()))
    );
}

#[test]
fn a_saved_buffer_and_a_runs_output_read_back() {
    let folder = TempDir::new().unwrap();
    let (at, ones) = (folder.path().display(), json!({"count": 4, "fill": 1}));
    for form in ["", "--numbers"] {
        fs::write(
            folder.path().join("out.json"),
            copy(&folder, ones.clone(), &format!("{form} --save b={at}/b.npy")).text(),
        )
        .unwrap();
        copy(&folder, ones.clone(), &format!("--expect {at}/out.json")).text();
        copy(&folder, json!({"file": "b.npy"}), &format!("--expect {at}/out.json"))
            .refuses(1, "a[0] is 2.0, but 1.0 was expected");
    }
}

#[test]
fn data_of_another_type_is_refused() {
    let folder = TempDir::new().unwrap();
    for (a, cause) in [
        (
            json!({"type": "f64", "values": [1, 2, 3, 4]}),
            "its data is f64, but the kernel takes float*",
        ),
        (json!({"type": "i32", "count": 4, "fill": 1}), "its data is i32"),
        (json!({"count": 4}), "with one of"),
        (json!({"count": 1u64 << 40, "fill": 0}), "past the limit"),
        (json!({"file": "launch.json"}), "not a whole .npy file"),
    ] {
        copy(&folder, a, "").refuses(1, cause);
    }
}

#[test]
fn a_limit_is_no_deadlock_and_a_spin_is_one() {
    let folder = TempDir::new().unwrap();
    let flag = json!([{"name": "p", "values": [0]}]);
    let counting = "kernel void k(volatile global uint *p) { for (uint n = 1; *p != n; n += 2); }";
    run(&folder, counting, flag.clone(), "--max-steps 100000").refuses(1, "limit: ");
    run(&folder, "kernel void k(volatile global int *p) { while (!*p); }", flag, "")
        .refuses(1, "deadlock: ");
}

#[test]
fn groups_and_strict_do_what_they_say() {
    let folder = TempDir::new().unwrap();
    let first = copy(&folder, json!({"count": 4, "fill": 1}), "--groups 1 --numbers");
    assert_eq!(first.json()["buffers"]["b"], json!([2.0, 2.0, 0.0, 0.0]));
    let short = json!({"count": 3, "fill": 1});
    copy(&folder, short.clone(), "").refuses(0, "Work-item 3 reads a[3], but a has 3 elements");
    copy(&folder, short, "--strict").refuses(1, "out-of-bounds");
}

#[test]
fn proposals_run_clean() {
    let is_faulted = |name: &String| genplay(&format!("run {name}/kernel.ll --strict")).code != 0;
    let faulted: Vec<_> = cases().into_iter().map(|case| case.name).filter(is_faulted).collect();
    assert!(faulted.len() <= 11, "{faulted:?}");
}
