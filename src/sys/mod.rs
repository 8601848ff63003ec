//! The machine: CPU dispatch, mapped memory, cores and free space. All `unsafe` code is here.

mod cores;
#[allow(unsafe_code)]
mod cpu;
#[allow(unsafe_code)]
mod memory;
mod resources;

pub(crate) use cores::{Cores, in_pool};
pub use cpu::Kernel;
pub(crate) use cpu::{Cpu, Level, with_cpu};
pub(crate) use memory::{HUGE_PAGE, Zeroed, map_file, prefetch};
pub(crate) use resources::{available_disk, available_memory, describe_bytes};
