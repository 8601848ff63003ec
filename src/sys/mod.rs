//! The machine: CPU dispatch, vectors, mapped memory, cores and free space. All `unsafe` code is here.

mod cores;
#[allow(unsafe_code)]
mod cpu;
mod lanes;
#[allow(unsafe_code)]
mod memory;
mod resources;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86_lanes;

pub(crate) use cores::{Cores, in_pool};
pub use cpu::Kernel;
pub(crate) use cpu::{Cpu, Level, with_cpu};
pub(crate) use lanes::{BATCH, Column, Lanes, One, PICKABLE, Vector, Vectors};
pub(crate) use memory::{HUGE_PAGE, Zeroed, map_file, prefetch};
pub(crate) use resources::{available_disk, available_memory, describe_bytes};
