//! The machine: threads, memory, files, the clock and vector instructions. All `unsafe` code is here.

#[cfg(target_family = "wasm")]
mod browser;
mod cores;
mod files;
#[cfg(not(target_family = "wasm"))]
#[allow(unsafe_code)]
mod mapping;
#[allow(unsafe_code)]
mod memory;
#[cfg(not(target_family = "wasm"))]
mod resources;
mod simd;

#[cfg(target_family = "wasm")]
use browser::{self as pages, self as resources};
pub use cores::in_pool;
pub(crate) use cores::{Cores, HAS_THREADS};
pub use files::{PARTIAL_EXTENSION, own_prefix, remove_partial_files, replace_file, write_atomically};
#[cfg(not(target_family = "wasm"))]
use mapping as pages;
pub(crate) use memory::{HUGE_PAGE, Zeroed, as_atomic, as_atomic_bytes, prefetch};
pub(crate) use pages::{FrozenPages, map_file};
pub use resources::processor_name;
pub(crate) use resources::{available_disk, available_memory, cache_folder, lack_of_huge_pages};
pub use simd::Kernel;
pub(crate) use simd::{BATCH, Column, Cpu, Lanes, Level, One, PICKABLE, Vector, Vectors, with_cpu};
/// The standard library's, except in a browser, where that has no clock.
pub use web_time::Instant;
