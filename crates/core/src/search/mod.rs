//! Search. `progress/bounds.rs` is the place to start: it shows why an answer may be called optimal.

// Each line uses only those above it.
mod conventions;
mod options;

pub(crate) mod progress;

pub(crate) mod tree;

mod views;

mod kernels;
pub(crate) mod space;

mod sides;

mod units;

mod iterations;

pub(crate) mod algorithms;

pub use algorithms::{CustomAlgorithm, Node, SearchSpace};
pub(crate) use conventions::Conventions;
pub use conventions::{GoalTest, MoveOrder, Priority};
pub(crate) use iterations::{Iterations, LARGE_ITERATION, UpperBounds};
#[cfg(all(test, feature = "gpu"))]
pub(crate) use kernels::Injected;
pub(crate) use kernels::{AdapterRequest, Gpu, NoteListener, Slots, TreeOptions, Workspaces, grow_trees};
pub use kernels::{Adapters, Device, quieten_gpu_panics};
#[cfg(test)]
pub(crate) use kernels::{Finding, Purpose};
pub(crate) use options::Techniques;
pub use options::{Algorithm, Technique};
pub use progress::{Checkpoint, Expansion, Iteration, Limit, Outcome, Status, TraceEvent};
pub(crate) use sides::Sides;
pub use units::Share;
pub(crate) use units::search_share;
