//! The algorithms, each written once. docs/algorithms.md says how each breaks ties, and what is counted.

mod beam;
mod best_first;
mod bidirectional;
mod breadth_first;
mod deepening;
mod ida;
mod rbfs;
mod shared;

pub(crate) use beam::BeamSearch;
pub(crate) use best_first::{Guidance, Order, best_first};
pub(crate) use bidirectional::{Priority, bidirectional};
pub(crate) use breadth_first::breadth_first;
pub(crate) use deepening::deepen;
pub(crate) use ida::ida;
pub(crate) use rbfs::rbfs;
pub(crate) use shared::{Weight, accept_estimate};
