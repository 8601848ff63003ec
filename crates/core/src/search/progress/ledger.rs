//! Which work units of an iteration are refuted.

use serde::{Deserialize, Serialize};

/// One iteration's tree. Two trees may have the same paths near their roots, and a unit that is refuted in one says
/// nothing of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TreeId {
    pub side: usize,
    pub bound: u64,
}

/// The refuted units are all those before `next`, except the `unfinished`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitLedger {
    /// How many units the iteration was asked to be cut into. Asking for as many again gives the same units.
    pub wanted: usize,
    /// Stands for the paths that the units' numbers mean.
    pub fingerprint: u32,
    /// The tree in which the units were refuted. Some stored ledgers do not say.
    pub tree: Option<TreeId>,
    next: usize,
    /// The units that were started and are not refuted.
    pub unfinished: Vec<usize>,
    /// The least by which any pruned node so far went past the bound.
    least_excess: u32,
}

impl UnitLedger {
    pub fn new(tree: TreeId, wanted: usize, fingerprint: u32, least_excess: u32) -> UnitLedger {
        UnitLedger { wanted, fingerprint, tree: Some(tree), next: 0, unfinished: Vec::new(), least_excess }
    }

    /// Starts the first of `count` units that has never been started.
    pub fn start_next(&mut self, count: usize) -> Option<usize> {
        let unit = Some(self.next).filter(|&unit| unit < count)?;
        self.unfinished.push(unit);
        self.next += 1;
        Some(unit)
    }

    pub fn refute(&mut self, units: &[usize], excess: u32) {
        self.unfinished.retain(|other| !units.contains(other));
        self.least_excess = self.least_excess.min(excess);
    }

    /// The iteration's least excess, once every one of its `count` units is refuted.
    pub fn refutation(&self, count: usize) -> Option<u32> {
        (self.next >= count && self.unfinished.is_empty()).then_some(self.least_excess)
    }
}
