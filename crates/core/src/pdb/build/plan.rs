//! What a build will cost, worked out before it starts.

use super::{
    rotation::{BitLayout, Block},
    runs, sweeps,
};
use crate::{
    Shape,
    pdb::{
        index::{Encoding, Grid, MAX_TILES, TableId, TableKey, binomial, row_words},
        table::file::PAYLOAD_START,
    },
    words,
};

/// Beyond this many sets, cohorts are estimated from a spread of them, to keep a refusal quick.
const SETS_COUNTED: u64 = 1 << 20;
/// Bookkeeping for a cohort during the search: its edges, tally and place in the index.
const BYTES_PER_COHORT: u64 = 200;

/// The tables that a heuristic needs, and the cost of building those that are not there yet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TablePlan {
    /// Every table needed, in the order of building.
    pub tables: Vec<PlannedTable>,
    /// Bytes that the build writes.
    pub disk_bytes: u64,
    /// Bytes of memory that the build takes at its peak.
    pub memory_bytes: u64,
}

/// One table of a [`TablePlan`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedTable {
    /// The name of its file.
    pub name: String,
    /// The size of its file.
    pub bytes: u64,
    /// Whether it is to be built.
    pub build: bool,
    /// What is wrong with the stored file, if that is the reason to build it.
    pub fault: Option<String>,
}

impl TablePlan {
    /// Tables that are `kept` in memory add up there; those that go to disk leave it one by one.
    #[doc(hidden)]
    pub fn new(tables: &[TableKey], wanted: impl IntoIterator<Item = bool>, kept: bool) -> TablePlan {
        let mut plan = TablePlan::default();
        let mut counted = (0, 0);
        let mut held = 0;
        for (key, build) in tables.iter().zip(wanted) {
            let (bytes, memory) = match key {
                TableKey::Pattern(id) => {
                    if counted.0 != id.tiles() {
                        counted = (id.tiles(), count_cohorts(id.shape, id.tiles()));
                    }
                    cost(*id, counted.1)
                }
                // A table is built in the image of its file.
                TableKey::Class(id) => {
                    let bytes = id.entries() + PAYLOAD_START as f64;
                    (bytes as u64, (bytes + sweeps::working_bytes(id) + runs::working_bytes(id)) as u64)
                }
            };
            if build {
                plan.disk_bytes = plan.disk_bytes.saturating_add(if kept { 0 } else { bytes });
                plan.memory_bytes = plan.memory_bytes.max(memory.saturating_add(held));
                held = if kept { held.saturating_add(bytes) } else { bytes };
            }
            plan.tables.push(PlannedTable { name: key.file_name(), bytes, build, fault: None });
        }
        plan
    }

    /// Why the plan cannot be carried out with this much free, where that is known.
    pub(crate) fn shortfall(&self, tables: &[TableKey], memory: Option<u64>, disk: Option<u64>) -> Option<String> {
        let needs = [("memory", self.memory_bytes, memory), ("disk", self.disk_bytes, disk)];
        let short = needs.into_iter().find_map(|(what, needed, free)| {
            let (needed, free) = (words::bytes(needed), words::bytes(free.filter(|&free| needed > free)?));
            Some(format!("these tables need {needed} of {what}, and {free} is free"))
        });
        short.or_else(|| {
            let tiles =
                tables.iter().filter_map(TableKey::pattern).map(TableId::tiles).find(|&tiles| tiles > MAX_TILES)?;
            Some(format!("a pattern has {tiles} tiles, and the limit is {MAX_TILES}"))
        })
    }
}

fn count_cohorts(shape: Shape, tiles: usize) -> u64 {
    let grid = Grid::new(shape);
    let sets = binomial(shape.cells(), tiles);
    if tiles > MAX_TILES && sets > SETS_COUNTED {
        return sets;
    }
    let stride = sets.div_ceil(SETS_COUNTED);
    grid.sets(tiles).step_by(stride as usize).map(|set| grid.regions(set).count() as u64 * stride).sum()
}

/// The bytes of the file, and of memory to build it. Floats keep absurd patterns from overflowing.
fn cost(id: TableId, cohorts: u64) -> (u64, u64) {
    let orders: f64 = (1..=id.tiles()).map(|n| n as f64).product();
    let sets = binomial(id.shape.cells(), id.tiles()) as f64;
    let bit_set = match id.tiles() {
        ..=MAX_TILES => (BitLayout::new(id.tiles()).blocks() * size_of::<Block>()) as f64,
        _ => orders / 8.0,
    };
    let search = cohorts as f64 * (bit_set + BYTES_PER_COHORT as f64);
    let (payload, beside_search) = match id.encoding {
        Encoding::ZeroAware => (orders * 8.0 * row_words(cohorts as usize) as f64, cohorts as f64 * bit_set),
        Encoding::Classic => (orders * sets, (orders + bit_set) * sets),
    };
    ((payload + PAYLOAD_START as f64) as u64, (search + beside_search) as u64)
}
