//! What goes with one call beside its JSON.

use std::{
    fmt,
    sync::{Arc, atomic::AtomicBool},
};

use serde_json::Value;

use crate::study::SharedGuide;

/// Hears how a call goes.
pub type ProgressListener = Arc<dyn Fn(&Value) + Send + Sync>;

/// What goes with one call beside its JSON.
#[derive(Default)]
#[non_exhaustive]
pub struct Attachments {
    /// The bytes of a file of boards. If the request has an `array_shape`, they are boards of that shape instead, with
    /// a byte for each cell.
    pub data: Option<Vec<u8>>,
    /// Raising it ends this call alone, and keeps the tables.
    pub cancel: Arc<AtomicBool>,
    /// Hears JSON objects: `built`, from 0 to 1 while tables are built and then null; `answered`, a count of boards; or a `note`.
    pub on_progress: Option<ProgressListener>,
    /// The heuristics that `guide:0`, `guide:1` and so on stand for in a comparison.
    pub guides: Vec<SharedGuide>,
}

impl Attachments {
    pub(super) fn report(&self, news: impl FnOnce() -> Value) {
        if let Some(listener) = &self.on_progress {
            listener(&news());
        }
    }
}

impl fmt::Debug for Attachments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attachments").finish_non_exhaustive()
    }
}
