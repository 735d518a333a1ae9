//! The page's queries.

use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::Performance;

use super::{from_js, to_js};
use crate::views::{self, protocol::for_each_query};

#[wasm_bindgen]
extern "C" {
    /// The same global in a page, a worker and Node.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
}

/// One playground's compilation.
#[wasm_bindgen]
pub struct Session(views::Session);

impl Default for Session {
    fn default() -> Self {
        Self(views::Session::with_clock(|| PERFORMANCE.with(Performance::now)))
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
