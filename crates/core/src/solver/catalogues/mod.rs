//! Decides when a search is long enough to pay for a catalogue of partitions, and for which.

use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::{front::Solver, settings::Settings};
use crate::{
    Error, ErrorKind, Goal, Position, Shape, Technique,
    heuristic::additive::Catalogue,
    pdb::{Partition, PartitionSpec, TableId, TableKey, Tier},
    search::progress::Limits,
    sys::available_memory,
};

const BYTES_IN_A_TABLE: u64 = 22_650_000;
/// In a smaller iteration, choosing takes about as long as the nodes that it saves.
const FEWEST_NODES: u64 = 200_000_000;
/// Checking a stored table takes about as long as this many nodes, and building one as long as this many.
const NODES_TO_LOAD_A_TABLE: u64 = 1_500_000;
const NODES_TO_BUILD_A_TABLE: u64 = 100_000_000;
/// Under a time limit, building may take about a quarter of it.
const SECONDS_ALLOWED_FOR_A_BUILD: f64 = 4.0;

/// 5x5 is the one shape whose searches are long and whose usual tables are small.
pub fn has_catalogues(shape: Shape) -> bool {
    Shape::square(25) == Some(shape)
}

/// The tables that a tier needs for every goal. Counting them takes a second, so a test does that.
fn table_count(tier: Tier) -> u64 {
    match tier {
        Tier::Compact => 28,
        Tier::Connected => 148,
    }
}

/// One that could not be loaded is `None`, and is not tried again.
type Attempt = Option<Arc<Catalogue>>;

/// By tier and home of the blank.
pub type Catalogues = Mutex<HashMap<(Tier, usize), Attempt>>;

impl Settings {
    /// The partition that a catalogue would be built around, if this solver uses one on this shape.
    fn usual_partition(&self, shape: Shape) -> Option<Partition> {
        let is_wanted = self.heuristic.is_default() && self.techniques.has(Technique::Catalogue);
        let goal = (is_wanted && has_catalogues(shape)).then(|| Goal::BlankLast.board(shape))?;
        PartitionSpec::DEFAULT.for_goal(&goal.ok()?).ok()
    }

    fn is_affordable(&self, tier: Tier) -> bool {
        table_count(tier) * BYTES_IN_A_TABLE <= self.table_budget.unwrap_or(u64::MAX)
    }

    /// The catalogue's tables to build ahead. Only a user who gives a budget is taken to want them.
    pub(super) fn catalogue_tables(&self, shape: Shape) -> Vec<TableId> {
        let usual = self.usual_partition(shape).filter(|_| self.table_budget.is_some());
        let tier = Tier::ALL.into_iter().find(|&tier| self.is_affordable(tier));
        usual.zip(tier).map(|(usual, tier)| tier.tables(&usual, 0..shape.cells())).unwrap_or_default()
    }
}

impl Solver {
    /// The strongest catalogue whose tables take less time to get than this many nodes do.
    pub(super) fn catalogue_worth(&self, position: &Position, nodes: u64, limits: &Limits) -> Option<Arc<Catalogue>> {
        let Solver { settings, store, .. } = self;
        let nodes = nodes.min(limits.nodes.unwrap_or(u64::MAX)).checked_sub(FEWEST_NODES)?;
        let usual = settings.usual_partition(position.shape())?;
        let home = position.blank_home();
        // Other long searches wait while one builds, since they would need the same tables.
        let mut loaded = self.shared.catalogues.lock();
        let most_built =
            limits.time.map_or(u64::MAX, |limit| (limit.as_secs_f64() / SECONDS_ALLOWED_FOR_A_BUILD) as u64);
        let pays = |tier: Tier| {
            let Some(spare) = nodes.checked_sub(table_count(tier) * NODES_TO_LOAD_A_TABLE) else {
                return false;
            };
            let is_missing = |id: &TableId| !store.has(&TableKey::Pattern(*id));
            let missing = || tier.tables(&usual, [home].into_iter()).into_iter().filter(is_missing).count() as u64;
            settings.is_affordable(tier)
                && available_memory().is_some_and(|free| 2 * table_count(tier) * BYTES_IN_A_TABLE <= free)
                && missing() <= most_built.min(spare / NODES_TO_BUILD_A_TABLE)
        };
        let tell = |error: &Error| {
            if error.kind() != ErrorKind::Cancelled {
                (settings.on_device_note)(&format!("the search goes on without a catalogue: {error}"));
            }
        };
        let load = |tier: Tier| Catalogue::load(tier, &usual, home, store).map(Arc::new).inspect_err(tell).ok();
        Tier::ALL.into_iter().find_map(|tier| match loaded.get(&(tier, home)) {
            Some(known) => known.clone(),
            None => pays(tier).then(|| loaded.entry((tier, home)).or_insert(load(tier)).clone())?,
        })
    }
}

#[cfg(test)]
mod tests;
