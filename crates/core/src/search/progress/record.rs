//! What a search has found and proved, in the form that checkpoints store.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Bounds, UnitLedger};
use crate::puzzle::Units;

/// One iteration of IDA*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Iteration {
    /// The cost that it looked for. Weights are counted in whole units of the solver's own.
    pub bound: u64,
    /// The children that it made.
    pub generated: u64,
}

/// Everything that a search needs in order to go on. Checkpoints store it field by field, under these names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub estimate: Units,
    #[serde(flatten)]
    pub bounds: Bounds,
    pub generated: u64,
    pub expanded: u64,
    #[serde(default)]
    pub generated_on_gpu: u64,
    pub elapsed: Duration,
    /// The last may be unfinished.
    pub iterations: Vec<Iteration>,
    /// 0 from the start, 1 from the goal.
    pub side: usize,
    /// The nodes expected in the iteration that is under way, or else in the next.
    pub predicted: u64,
    pub beam_width: usize,
    /// Set while the last iteration is split.
    pub units: Option<UnitLedger>,
    /// The most nodes that were held at once, where the algorithm counts them.
    #[serde(default)]
    pub peak_stored: u64,
    /// Drawings of the views that were last chosen from a catalogue.
    #[serde(default)]
    pub partitions: Vec<String>,
    /// What a unit costs. With weights, bounds that were stored under another unit or none are proved again.
    pub unit: Option<f64>,
}

impl Progress {
    /// The same solution and counts, with nothing proved.
    pub fn unproved(self) -> Progress {
        let Progress { bounds, generated, expanded, generated_on_gpu, elapsed, .. } = self;
        Progress { bounds: bounds.unproved(), generated, expanded, generated_on_gpu, elapsed, ..Progress::default() }
    }
}
