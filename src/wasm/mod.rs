//! The WebAssembly module: the page's queries, and what the npm package calls.

mod package;

use std::{cell::RefCell, panic};

use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::Performance;

use crate::report::{self, protocol::for_each_query};

#[wasm_bindgen]
extern "C" {
    /// The same global in a page, a worker and Node.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
}

thread_local! {
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A panic ends in a trap, which carries no message, so the message is kept for [`last_panic`].
#[wasm_bindgen(start)]
pub fn keep_panics() {
    panic::set_hook(Box::new(|info| {
        LAST_PANIC.set(Some(info.to_string()));
        console_error_panic_hook::hook(info);
    }));
}

/// Why the module trapped. It must not be used for anything else afterwards.
#[wasm_bindgen(js_name = lastPanic)]
pub fn last_panic() -> Option<String> {
    LAST_PANIC.with_borrow(Clone::clone)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(
        &Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true),
    )?)
}

/// One playground's compilation.
#[wasm_bindgen]
pub struct Session(report::Session);

impl Default for Session {
    fn default() -> Self {
        Self(report::Session::with_clock(|| PERFORMANCE.with(Performance::now)))
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers one of the queries in the page's `protocol.ts`.
    pub fn query(&mut self, name: &str, request: JsValue) -> Result<JsValue, JsError> {
        macro_rules! answer {
            ($($(#[doc = $doc:literal])* $query:ident($request:ty) -> $answer:ty;)*) => {
                match name {
                    $(stringify!($query) => {
                        to_js(&self.0.$query(from_js(request)?).map_err(|cause| JsError::new(&cause))?)
                    })*
                    _ => Err(JsError::new(&format!("there is no query {name:?}"))),
                }
            };
        }
        for_each_query!(answer)
    }
}
