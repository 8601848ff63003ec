//! The sum of a partition's tables, and the ways to read it quickly.

mod catalogue;
mod compact;
mod flat_index;
mod huge_pages;
mod lookup_batch;
mod packed;
mod slide_maps;
mod sum;
pub(crate) mod walk;

pub(crate) use catalogue::{Catalogue, Pair, Reads};
pub(crate) use compact::Compact;
pub(crate) use flat_index::{FlatIndex, Numbering};
pub(crate) use lookup_batch::LookupBatch;
pub(crate) use packed::{PACKED_TILES, PackedPattern};
pub(crate) use slide_maps::SlideMaps;
pub(crate) use sum::{Additive, AdditiveState, MAX_VIEWS, Pattern, Views};
