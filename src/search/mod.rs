//! IDA* and what goes with it: pruning, work units, the beam and the reduction. Also A* and breadth-first search.

mod automaton;
mod batched;
mod beam;
mod best_first;
mod checkpoint;
mod depth_first;
mod frontier;
mod ida;
mod lookups;
mod meter;
mod node;
mod options;
mod outcome;
mod pipeline;
mod reduction;
mod share;
mod small_board;
mod tree;
mod units;

pub(crate) use batched::Arenas;
pub(crate) use best_first::{a_star, breadth_first};
pub use checkpoint::Checkpoint;
pub(crate) use ida::Ida;
pub(crate) use meter::{Limits, Observer, Watch};
pub(crate) use options::Techniques;
pub use options::{Algorithm, Technique};
pub use outcome::{Iteration, Limit, Outcome, Status};
pub(crate) use reduction::reduce;
pub use share::Share;
pub(crate) use share::search_share;
pub(crate) use tree::{Setting, Tree, Verdict, grow_trees};
