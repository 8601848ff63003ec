//! The kernel for a GPU: one wide frontier, whose every node is expanded at once. It makes the CPU's nodes.

#[cfg(feature = "gpu")]
mod adapter;
#[cfg(feature = "gpu")]
mod encoding;
#[cfg(feature = "gpu")]
mod frontier;
#[cfg(feature = "gpu")]
mod program;
#[cfg_attr(not(feature = "gpu"), path = "no_session.rs")]
mod session;
#[cfg(feature = "gpu")]
mod shader;

mod device;
mod fault;
mod request;
mod slot;
mod tree;

pub use device::Device;
pub(crate) use device::{Gpu, NoteListener};
#[cfg(all(test, feature = "gpu"))]
pub(crate) use fault::Injected;
pub use fault::quieten_gpu_panics;
pub(crate) use request::AdapterRequest;
pub use request::Adapters;
pub(crate) use slot::Slots;
pub(crate) use tree::{Finding, GpuTree, Purpose};
