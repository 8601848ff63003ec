//! Kernels search below one node, within one bound. All of them make the same nodes where they find no solution.

mod batched;
mod choice;
mod depth_first;
mod gpu;
mod options;
mod scalar;
mod small;

pub(crate) use batched::Workspaces;
pub(crate) use choice::grow_trees;
#[cfg(all(test, feature = "gpu"))]
pub(crate) use gpu::Injected;
pub(crate) use gpu::{AdapterRequest, Finding, Gpu, GpuTree, NoteListener, Purpose, Slots};
pub use gpu::{Adapters, Device, quieten_gpu_panics};
pub(crate) use options::TreeOptions;
