//! What goes with one call beside its JSON.

use std::sync::{Arc, atomic::AtomicBool};

use derive_more::Debug;
use serde_json::Value;

use crate::{
    HeuristicSpec,
    study::{Configuration, SharedGuide, SharedPriority, prioritised_a_star},
};

/// Hears how a call goes.
pub type ProgressListener = Arc<dyn Fn(&Value) + Send + Sync>;

/// What goes with one call beside its JSON.
#[derive(Debug, Default)]
#[non_exhaustive]
#[debug("Attachments")]
pub struct Attachments {
    /// The bytes of a file of boards. If the request has an `array_shape`, they are boards of that shape instead, with
    /// a byte for each cell.
    pub data: Option<Vec<u8>>,
    /// Raising it ends this call alone, and keeps the tables.
    pub cancel: Arc<AtomicBool>,
    /// Hears JSON objects: `built`, from 0 to 1 while tables are built and then null; `answered`, a count of boards; or a `note`.
    pub on_progress: Option<ProgressListener>,
    /// What the call's searches run with.
    pub own: OwnWork,
    /// The same for each entrant of a comparison, in order.
    pub entrants: Vec<OwnWork>,
}

/// A caller's own heuristic or priority, which JSON cannot carry.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct OwnWork {
    /// Takes the place of the heuristic that the request names, as [arrays](HeuristicSpec::arrays) may.
    pub heuristic: Option<HeuristicSpec>,
    /// For [`guided_a_star`](crate::study::guided_a_star), which `search_with` runs.
    pub guide: Option<SharedGuide>,
    /// For [`prioritised_a_star`].
    pub priority: Option<SharedPriority>,
}

impl OwnWork {
    pub(super) fn configure(&self, mut configuration: Configuration) -> Configuration {
        let OwnWork { heuristic, guide, priority } = self.clone();
        if let Some(heuristic) = heuristic {
            configuration = configuration.with_heuristic(heuristic);
        }
        if let Some(guide) = guide {
            configuration = configuration.guided_by(guide);
        }
        if let Some(priority) = priority {
            configuration = configuration.with_algorithm(move |space| prioritised_a_star(space, &priority));
        }
        configuration
    }
}

impl Attachments {
    pub(super) fn reporter(&self) -> impl Fn(Value) + use<> {
        let listener = self.on_progress.clone();
        move |news| {
            if let Some(listener) = &listener {
                listener(&news);
            }
        }
    }
}
