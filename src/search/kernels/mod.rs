//! Kernels search below one node, within one bound. All of them make the same nodes where they find no solution.

mod batched;
mod choice;
mod depth_first;
mod general;
mod gpu;
mod options;
mod small;

pub(crate) use batched::Workspaces;
pub(crate) use choice::grow_trees;
pub use gpu::Device;
#[cfg(all(test, feature = "gpu"))]
pub(crate) use gpu::Injected;
pub(crate) use gpu::{Gpu, NoteListener};
pub(crate) use options::TreeOptions;
