//! The native half of the browser's module: the library's service, for a worker to call.

use std::sync::Arc;

use taquin::{Attachments, TableShelf};
use wasm_bindgen::prelude::*;

// The worker defines these.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn report(progress: &str);
    #[wasm_bindgen(js_name = hasTable)]
    fn has_table(name: &str) -> bool;
    #[wasm_bindgen(js_name = readTable)]
    fn read_table(name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = writeTable)]
    fn write_table(name: &str, bytes: &[u8]);
}

struct BrowserStorage;

impl TableShelf for BrowserStorage {
    fn has(&self, name: &str) -> bool {
        has_table(name)
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        read_table(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        write_table(name, bytes);
    }
}

#[wasm_bindgen]
pub struct Service(taquin::Service);

#[wasm_bindgen]
impl Service {
    pub fn create() -> Service {
        Service(taquin::Service::new(|_| {}).with_shelf(Arc::new(BrowserStorage)))
    }

    pub fn call(&self, name: &str, request: &str, data: Option<Vec<u8>>) -> Result<String, JsError> {
        let mut attachments = Attachments::default();
        attachments.data = data;
        attachments.on_progress = Some(Arc::new(|progress| report(&progress.to_string())));
        Ok(self.0.call_with(name, request, attachments)?)
    }
}
