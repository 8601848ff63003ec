//! The native half of the browser's module: the library's service, for a worker to call.

use taquin::TableEvent;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The worker's own `postMessage`. A bare number is the share of the tables that is built.
    #[wasm_bindgen(js_name = postMessage)]
    fn post_progress(share: f64);
}

#[wasm_bindgen]
pub struct Service(taquin::Service);

#[wasm_bindgen]
impl Service {
    pub fn create() -> Service {
        Service(taquin::Service::new(|event| match event {
            TableEvent::Advanced(share) => post_progress(share.min(0.99)),
            TableEvent::Ended => post_progress(1.0),
            _ => {}
        }))
    }

    pub fn call(&self, name: &str, request: &str) -> Result<String, JsError> {
        Ok(self.0.call(name, request)?)
    }
}
