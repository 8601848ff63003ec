//! The algorithms. docs/algorithms.md says how each breaks ties, and what is counted.

mod a_star;
mod beam;
mod bidirectional;
mod bounded;
mod breadth_first;
mod convex;
mod custom;
mod deepening;
mod depth_first;
mod greedy;

mod hook;
mod ida;
mod rbfs;
mod weight;

pub(crate) use a_star::a_star;
pub(crate) use beam::{beam, greedy_beam};
pub(crate) use bidirectional::{Meeting, bidirectional};
pub(crate) use bounded::{Dps, Ees, Focal, bounded_search};
pub(crate) use breadth_first::breadth_first;
pub(crate) use convex::convex_a_star;
pub(crate) use custom::run_custom;
pub use custom::{CustomAlgorithm, Node, SearchSpace};
pub(crate) use deepening::deepen;
pub(crate) use depth_first::depth_first;
pub(crate) use greedy::greedy;

use hook::Stop;
pub(crate) use hook::{Hook, Searched, accept_estimate, outgrown_limit};
pub(crate) use ida::ida;
pub(crate) use rbfs::rbfs;
pub(crate) use weight::Weight;
