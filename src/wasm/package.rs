//! The crate's public interface, for `pkg/src/index.ts` to wrap.

use std::collections::BTreeMap;

use js_sys::{Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::to_js;
use crate::{Kernel, Message, Options, driver::clang, support::json};

#[derive(Deserialize)]
struct Request {
    target: String,
    simd: Option<u32>,
    kernel: Option<String>,
    set: Option<BTreeMap<String, String>>,
    spec: BTreeMap<u32, String>,
}

#[derive(Serialize)]
struct Placed<'a> {
    message: &'a str,
    line: Option<u32>,
    column: Option<u32>,
}

#[derive(Serialize)]
struct Compiled<'a> {
    name: &'a str,
    simd: u32,
    assembly: String,
    image: String,
    warnings: Vec<Placed<'a>>,
    stats: serde_json::Value,
}

fn placed(message: &Message) -> Placed<'_> {
    let (line, column) = message.place().unzip();
    Placed { message: message.text(), line, column }
}

/// A refusal is thrown as a plain object, which tells it from a trap.
fn thrown(message: Message) -> JsValue {
    to_js(&placed(&message)).unwrap_or_else(JsValue::from)
}

/// `source` is the OpenCL C that the input is the IR of.
fn options(request: &str, source: Option<String>) -> Result<Options, JsValue> {
    let refusal = |error: json::Error| thrown(Message::new(error));
    let options = checked(json::from_json("options", request).map_err(refusal)?).map_err(thrown)?;
    Ok(source.into_iter().fold(options, Options::translated_from))
}

fn checked(request: Request) -> Result<Options, Message> {
    let mut options = Options::new(&request.target)?;
    if let Some(lanes) = request.simd {
        options = options.simd(lanes)?;
    }
    if let Some(name) = &request.kernel {
        options = options.kernel(name);
    }
    options = request.spec.iter().fold(options, |options, (&id, value)| options.spec(id, value));
    request.set.iter().flatten().try_fold(options, |options, (key, value)| options.set(key, value))
}

#[wasm_bindgen]
pub fn version() -> String {
    crate::VERSION.into()
}

#[wasm_bindgen]
pub fn compile(input: &[u8], source: Option<String>, request: &str) -> Result<JsValue, JsValue> {
    let kernel = crate::open(input, &options(request, source)?).map_err(thrown)?;
    let compiled = to_js(&Compiled {
        name: kernel.name(),
        simd: kernel.simd(),
        assembly: kernel.assembly(),
        image: kernel.image(),
        warnings: kernel.warnings().iter().map(placed).collect(),
        stats: kernel.stats().parse().unwrap_or_default(),
    })?;
    Reflect::set(&compiled, &"code".into(), &Uint8Array::from(kernel.code()))?;
    Ok(compiled)
}

#[wasm_bindgen]
pub fn kernels(
    input: &[u8],
    source: Option<String>,
    request: &str,
) -> Result<Vec<String>, JsValue> {
    crate::kernels(input, &options(request, source)?).map_err(thrown)
}

#[wasm_bindgen]
pub fn zebin(input: &[u8], source: Option<String>, request: &str) -> Result<Vec<u8>, JsValue> {
    crate::zebin(input, &options(request, source)?).map_err(thrown)
}

/// What the input is, if it must go through clang.
#[wasm_bindgen(js_name = clangKind)]
pub fn clang_kind(input: &[u8]) -> Option<String> {
    clang::recognise("", input)
        .map(|kind| if kind == clang::Kind::Source { "source" } else { "bitcode" }.into())
}

#[wasm_bindgen]
pub fn propose(image: &str) -> Result<String, JsValue> {
    Kernel::from_image(image).and_then(|kernel| kernel.propose_launch()).map_err(thrown)
}

/// Gives the JSON that `genplay run` prints, and that of the profile.
#[wasm_bindgen]
pub fn run(image: &str, launch: &str) -> Result<Vec<String>, JsValue> {
    ran(Kernel::from_image(image), launch)
}

/// As [`run`], from the input. Only that has the IR and the source lines that findings need.
#[wasm_bindgen(js_name = runInput)]
pub fn run_input(
    input: &[u8],
    source: Option<String>,
    request: &str,
    launch: &str,
) -> Result<Vec<String>, JsValue> {
    ran(crate::open(input, &options(request, source)?), launch)
}

fn ran(kernel: Result<Kernel, Message>, launch: &str) -> Result<Vec<String>, JsValue> {
    let run = kernel.and_then(|kernel| kernel.run(launch)).map_err(thrown)?;
    Ok(vec![run.to_json(), run.profile()])
}

#[wasm_bindgen]
pub fn disassemble(code: &[u8], target: &str) -> Result<String, JsValue> {
    crate::disassemble(code, target).map_err(thrown)
}

#[wasm_bindgen]
pub fn assemble(source: &str, target: &str) -> Result<Vec<u8>, JsValue> {
    crate::assemble(source, target).map_err(thrown)
}
