//! Where an entry lies: which cells the tiles occupy, where the blank is, and in which order the tiles stand.

mod class_graph;
mod class_id;
mod class_index;
mod class_quarters;
mod cohorts;
mod grid;
pub(crate) mod order;
mod table_id;
mod table_key;

pub(crate) use class_graph::ClassGraph;
pub(crate) use class_id::{ClassId, MAX_CLASS_CELLS, MAX_CLASS_TILES, Measure, TileClass};
pub(crate) use class_index::{ClassIndex, Placing};
pub(crate) use class_quarters::Quarters;
pub(crate) use cohorts::{Cohorts, binomial, row_words};
pub use grid::{Grid, MAX_CELLS, cells_in};
pub use order::MAX_TILES;
pub use table_id::{Encoding, TableId, image};
pub use table_key::TableKey;
