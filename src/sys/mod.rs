//! The machine: threads, memory, files and vector instructions. All `unsafe` code is here.

mod cores;
mod files;
#[allow(unsafe_code)]
mod memory;
mod resources;
mod simd;

pub(crate) use cores::{Cores, in_pool};
pub(crate) use files::{PARTIAL_EXTENSION, write_atomically};
pub(crate) use memory::{HUGE_PAGE, Zeroed, as_atomic, map_file, prefetch};
pub(crate) use resources::{available_disk, available_memory};
pub use simd::Kernel;
pub(crate) use simd::{BATCH, Column, Cpu, Lanes, Level, One, PICKABLE, Vector, Vectors, with_cpu};

/// The standard library's, except in a browser, where that has no clock.
pub(crate) use web_time::Instant;
