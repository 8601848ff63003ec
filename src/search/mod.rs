//! Optimal search. `proof.rs` is the place to start: it shows why an answer may be called optimal.

// Each line uses only those above it.
mod options;

pub(crate) mod progress;

pub(crate) mod tree;

mod kernels;

mod seen;
mod weighted;

mod best_first;
mod sides;

mod units;

mod iterations;

mod proof;
pub(crate) mod variant;

pub(crate) use best_first::{a_star, breadth_first};
pub(crate) use iterations::{Iterations, LARGE_ITERATION, UpperBounds};
pub use kernels::Device;
#[cfg(all(test, feature = "gpu"))]
pub(crate) use kernels::Injected;
pub(crate) use kernels::{Gpu, NoteListener, TreeOptions, Workspaces, grow_trees, weighted_tree};
pub(crate) use options::Techniques;
pub use options::{Algorithm, Technique};
pub use progress::{Checkpoint, Iteration, Limit, Outcome, Status};
pub(crate) use proof::prove;
pub(crate) use sides::Sides;
pub use units::Share;
pub(crate) use units::search_share;
pub(crate) use weighted::weighted_ida;
