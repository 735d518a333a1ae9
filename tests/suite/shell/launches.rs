//! Launches that give a buffer twice, or none, in the simulator and in the interpreter.

use serde_json::{Value, json};

use super::{Exit, genplay_with};

const ENGINES: [&str; 3] = ["--interpret", "--target=ivb", "--target=skl"];

/// Stores 5 through `a`, and then copies what `b` and `c` show to `out`.
const KERNEL: &str = "define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b,
        ptr addrspace(2) %c, ptr addrspace(1) %out) {
    store i32 5, ptr addrspace(1) %a
    %from_b = load i32, ptr addrspace(1) %b
    %second = getelementptr i32, ptr addrspace(2) %c, i32 1
    %from_c = load i32, ptr addrspace(2) %second
    %sum = add i32 %from_b, %from_c
    store i32 %sum, ptr addrspace(1) %out
    ret void\n}";

fn run(engine: &str, [b, c]: [Value; 2]) -> Exit {
    let args = json!([
        {"name": "a", "buffer": "0100000020000000"}, b, c, {"name": "out", "buffer": "00000000"}
    ]);
    let launch = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&launch, &json!({"global": [1], "local": [1], "args": args})).unwrap();
    let line = format!("run - {engine} --launch");
    genplay_with(&line, &[launch.path().to_str().unwrap()], KERNEL.as_bytes())
}

#[test(each = ENGINES)]
fn a_buffer_given_again_is_the_same_memory(engine: &str) {
    let exit =
        run(engine, [json!({"name": "b", "same_as": "a"}), json!({"name": "c", "same_as": "b"})]);
    assert_eq!(exit.json()["buffers"], json!({"a": "0500000020000000", "out": "25000000"}));
}

#[test]
fn a_read_through_a_null_pointer_is_a_finding_that_names_it() {
    let args = [json!({"name": "b", "buffer": null}), json!({"name": "c", "same_as": "a"})];
    let finding = &run("--target skl", args).json()["findings"][0];
    assert!(finding["message"].as_str().unwrap().contains("the null pointer b"), "{finding}");
}

#[test]
fn same_as_must_name_an_earlier_buffer() {
    let args = [json!({"name": "b", "same_as": "out"}), json!({"name": "c", "buffer": null})];
    run("--interpret", args).refuses(1, "no earlier buffer has that name");
}
