//! Picks the processor's features at run time.

use super::cpu::Portable;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};
use crate::choice;

choice! {
    /// Which build of the search kernels runs, by the CPU features that it uses. Every choice gives the same tables, moves and node counts.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Kernel {
        /// The best that this CPU has.
        #[default]
        Auto,
        /// AVX2 and BMI2 at most.
        Avx2,
        /// None.
        Portable,
    }
}

impl Kernel {
    /// What this choice comes to on this CPU: `avx512`, `avx2` or `portable`.
    pub fn in_use(self) -> &'static str {
        match self.level() {
            Level::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
        }
    }

    pub(crate) fn level(self) -> Level {
        #[cfg(target_arch = "x86_64")]
        match (self, Avx512::detect(), Avx2::detect()) {
            (Kernel::Auto, Some(cpu), _) => return Level::Avx512(cpu),
            (Kernel::Auto | Kernel::Avx2, _, Some(cpu)) => return Level::Avx2(cpu),
            _ => {}
        }
        Level::Portable(Portable)
    }
}

/// A set of features that this CPU has.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// Evaluates an expression with `$cpu` bound to the [`Cpu`](super::Cpu) inside a [`Level`], and its features on.
macro_rules! with_cpu {
    ($level:expr, $cpu:ident => $work:expr) => {
        match $level {
            $crate::sys::Level::Portable($cpu) => $crate::sys::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::sys::Level::Avx2($cpu) => $crate::sys::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::sys::Level::Avx512($cpu) => $crate::sys::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
        }
    };
}
pub(crate) use with_cpu;
