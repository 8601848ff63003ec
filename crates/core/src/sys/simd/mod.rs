//! Vector instructions, chosen at run time. Code written once over [`Lanes`] runs on every processor.

mod batch;
mod cpu;
mod kernel;
mod lanes;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub(crate) use batch::{BATCH, Column, Vector, Vectors};
pub(crate) use cpu::Cpu;
pub use kernel::Kernel;
pub(crate) use kernel::{Level, with_cpu};
pub(crate) use lanes::{Lanes, One, PICKABLE};
