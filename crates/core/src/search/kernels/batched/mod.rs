//! The kernel for zero-aware tables, which keeps dozens of table reads in flight.

mod fringe;
mod frontier;
mod further;
mod lookups;
mod node;
mod pipeline;
mod rounds;
mod tree;
mod workspace;

pub(super) use lookups::Lookups;
#[cfg(feature = "gpu")]
pub(super) use node::Trail;
pub(super) use tree::Batched;
pub(crate) use workspace::Workspaces;
