//! Where an entry lies: which cells the tiles occupy, where the blank is, and in which order the tiles stand.

mod cohorts;
mod grid;
pub(crate) mod order;
mod table_id;

pub(crate) use cohorts::{Cohorts, binomial, row_words};
pub(crate) use grid::{Grid, MAX_CELLS, cells_in};
pub(crate) use order::MAX_TILES;
pub(crate) use table_id::{Encoding, TableId, image};
