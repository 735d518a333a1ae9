//! The crate as WebAssembly, under Node. `GENPLAY` names a native build to compare it with:
//! `GENPLAY=target/checked/genplay cargo test --target wasm32-unknown-unknown --features page --test wasm`

#![cfg(all(target_arch = "wasm32", feature = "page"))]

use genplay::wasm::{self, page::Session};
use js_sys::{Function, JSON, Reflect, Uint8Array, WebAssembly::RuntimeError};
use serde_json::{Value, json};
use wasm_bindgen::prelude::{Closure, JsCast, JsValue, wasm_bindgen};
use wasm_bindgen_test::wasm_bindgen_test;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus");

#[wasm_bindgen(module = "node:fs")]
extern "C" {
    #[wasm_bindgen(js_name = readFileSync)]
    fn read_file(path: &str, encoding: &str) -> String;
}

#[wasm_bindgen(module = "node:child_process")]
extern "C" {
    #[wasm_bindgen(js_name = execFileSync)]
    fn execute(program: &str, arguments: Vec<String>, options: JsValue) -> Uint8Array;
}

fn variable(name: &str) -> Option<String> {
    let get = |object: JsValue, key: &str| Reflect::get(&object, &key.into()).unwrap();
    ["process", "env", name].into_iter().fold(js_sys::global().into(), get).as_string()
}

fn read(case: &str, file: &str) -> String {
    read_file(&format!("{CORPUS}/{case}/{file}"), "utf8")
}

fn to_js(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap()
}

fn native(arguments: &[&str]) -> Vec<u8> {
    let program = variable("GENPLAY").expect("GENPLAY must name the native binary");
    let options = to_js(&json!({"stdio": "pipe", "maxBuffer": 1 << 26}));
    execute(&program, arguments.iter().map(|&word| word.into()).collect(), options).to_vec()
}

fn ask(session: &mut Session, name: &str, request: Value) -> Value {
    let answer = session.query(name, to_js(&request)).map_err(JsValue::from).unwrap();
    serde_json::from_str(&String::from(JSON::stringify(&answer).unwrap())).unwrap()
}

fn input(text: &str, target: &str) -> Value {
    json!({"text": text, "target": target, "kernel": null, "simd": null, "settings": {}})
}

#[wasm_bindgen_test]
fn the_page_and_the_command_line_make_one_link() {
    let (mut session, input) = (Session::new(), input(&read("saxpy", "kernel.gir"), "hsw"));
    ask(&mut session, "compile", input.clone());
    let (base, state) = (
        "http://127.0.0.1/",
        json!({"input": input, "launch": read("saxpy", "launch.json"), "order": 3}),
    );
    let link = ask(&mut session, "make_link", json!({"state": state, "base": base, "pin": true}));
    let [kernel, launch] =
        ["kernel.gir", "launch.json"].map(|file| format!("{CORPUS}/saxpy/{file}"));
    let native = native(&[
        "link", &kernel, "--target", "hsw", "--launch", &launch, "--order", "3", "--pin", "--base",
        base,
    ]);
    assert_eq!(link, String::from_utf8(native).unwrap().trim_end());
}

#[wasm_bindgen_test]
fn a_session_compiles_and_runs_through_plain_objects() {
    let mut session = Session::new();
    let summary = ask(&mut session, "compile", input(&read("saxpy", "kernel.gir"), "skl"));
    let rows = ask(&mut session, "rows", json!({"stage": "binary", "start": 0, "count": 1}));
    assert_eq!(rows["total"], summary["code"]["figures"]["instructions"]);
    assert_eq!(rows["rows"][0]["offset"], 0);

    let mut progress =
        ask(&mut session, "start_run", json!({"launch": read("saxpy", "launch.json")}));
    while progress["result"].is_null() {
        progress = ask(&mut session, "continue_run", Value::Null);
    }
    assert_eq!(progress["result"]["reference"], "interpreter");
    assert_eq!(progress["result"]["verdict"], "right");
}

#[wasm_bindgen_test]
fn a_bad_query_throws_an_error_and_the_session_goes_on() {
    let mut session = Session::new();
    for (name, request) in [("rows", json!(7)), ("registers", Value::Null), ("dance", Value::Null)]
    {
        let error = JsValue::from(session.query(name, to_js(&request)).unwrap_err());
        assert!(error.is_instance_of::<js_sys::Error>() && !error.is_instance_of::<RuntimeError>());
    }
    let summary = ask(&mut session, "compile", input("// 😀\nADD.flaot %3 %1 %2", "skl"));
    assert_eq!(summary["code"], Value::Null);
    assert_eq!(summary["problems"][0]["place"]["line"], 2);
}

#[wasm_bindgen_test]
fn a_panic_traps_and_leaves_its_message() {
    wasm::keep_panics();
    let faulty = Closure::once_into_js(|| -> u32 { panic!("a broken invariant") });
    let error = faulty.unchecked_into::<Function>().call0(&JsValue::NULL).unwrap_err();
    assert!(error.is_instance_of::<RuntimeError>());
    assert!(wasm::last_panic().unwrap().contains("a broken invariant"));
}
