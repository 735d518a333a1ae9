//! The crate's public interface, for `pkg/src/index.ts` to wrap.

use std::collections::BTreeMap;

use js_sys::{Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::{from_js, to_js};
use crate::{Kernel, Message, Options};

#[derive(Deserialize)]
struct Request {
    target: String,
    simd: Option<u32>,
    kernel: Option<String>,
    set: Option<BTreeMap<String, String>>,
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
}

fn placed(message: &Message) -> Placed<'_> {
    let (line, column) = message.place().unzip();
    Placed { message: message.text(), line, column }
}

/// A refusal is thrown as a plain object, which tells it from a trap.
fn thrown(message: Message) -> JsValue {
    to_js(&placed(&message)).unwrap_or_else(JsValue::from)
}

fn options(request: Request) -> Result<Options, Message> {
    let mut options = Options::new(&request.target)?;
    if let Some(lanes) = request.simd {
        options = options.simd(lanes)?;
    }
    if let Some(name) = &request.kernel {
        options = options.kernel(name);
    }
    request.set.iter().flatten().try_fold(options, |options, (key, value)| options.set(key, value))
}

#[wasm_bindgen]
pub fn version() -> String {
    crate::VERSION.into()
}

#[wasm_bindgen]
pub fn compile(source: &str, request: JsValue) -> Result<JsValue, JsValue> {
    let options = options(from_js(request)?).map_err(thrown)?;
    let kernel = crate::compile(source, &options).map_err(thrown)?;
    let compiled = to_js(&Compiled {
        name: kernel.name(),
        simd: kernel.simd(),
        assembly: kernel.assembly(),
        image: kernel.image(),
        warnings: kernel.warnings().iter().map(placed).collect(),
    })?;
    Reflect::set(&compiled, &"code".into(), &Uint8Array::from(kernel.code()))?;
    Ok(compiled)
}

/// Gives the JSON that `genplay run` prints.
#[wasm_bindgen]
pub fn run(image: &str, launch: &str) -> Result<String, JsValue> {
    Ok(Kernel::from_image(image).and_then(|kernel| kernel.run(launch)).map_err(thrown)?.to_json())
}

#[wasm_bindgen]
pub fn disassemble(code: &[u8], target: &str) -> Result<String, JsValue> {
    crate::disassemble(code, target).map_err(thrown)
}

#[wasm_bindgen]
pub fn assemble(source: &str, target: &str) -> Result<Vec<u8>, JsValue> {
    crate::assemble(source, target).map_err(thrown)
}
