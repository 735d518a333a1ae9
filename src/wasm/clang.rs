//! How to call clang's WebAssembly build and how to read its answer, for the page and the package.

use serde::Serialize;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use super::{from_js, to_js};
use crate::driver::clang::{self, Invocation, Source};

/// The arguments and the files. clang's own header must lie in `/usr/include`.
#[wasm_bindgen(js_name = clangInvocation)]
pub fn invocation(source: JsValue, target: &str) -> Result<JsValue, JsError> {
    let source: Source = from_js(source)?;
    let invocation = target.parse().and_then(|target| source.invocation(target));
    let Invocation { mut arguments, files } = invocation.map_err(|cause| JsError::new(&cause))?;
    let more = ["-isystem", "/usr/include", "-I."].into_iter().chain(clang::RANGE_FLAGS);
    arguments.extend(more.map(String::from));
    to_js(&Invocation { arguments, files })
}

#[wasm_bindgen(js_name = clangProblems)]
pub fn problems(log: &str, files: JsValue) -> Result<JsValue, JsError> {
    to_js(&clang::problems(log, &from_js(files)?))
}

#[wasm_bindgen(js_name = bitcodeArguments)]
pub fn bitcode_arguments(path: &str) -> Vec<String> {
    clang::bitcode_arguments(path)
}

#[wasm_bindgen(js_name = bitcodeText)]
pub fn bitcode_text(printed: &str) -> String {
    clang::bitcode_text(printed)
}

/// How long clang may take, and what to say when it takes longer or crashes.
#[wasm_bindgen(js_name = clangLimits)]
pub fn limits() -> Result<JsValue, JsError> {
    #[derive(Serialize)]
    struct Limit {
        seconds: u32,
        message: String,
    }
    #[derive(Serialize)]
    struct Limits {
        parse: Limit,
        compile: Limit,
        crashed: &'static str,
    }

    to_js(&Limits {
        parse: Limit { seconds: clang::PARSE_SECONDS as u32, message: clang::too_slow_to_parse() },
        compile: Limit {
            seconds: clang::COMPILE_SECONDS as u32,
            message: clang::too_slow_to_compile(),
        },
        crashed: clang::CRASHED,
    })
}
