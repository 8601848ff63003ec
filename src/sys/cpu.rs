//! Picks CPU features at run time. Hot code is generic over [`Cpu`] and compiled once for each.

use super::lanes::{Lanes, One};

/// Which optional CPU features to use. Every choice gives the same tables, moves and node counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
pub(crate) enum Level {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// Evaluates an expression with `$cpu` bound to the [`Cpu`] inside a [`Level`], and its features on.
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

/// Proof that the CPU has certain features: only detection makes a value.
pub(crate) trait Cpu: Copy + Send + Sync {
    type Lanes: Lanes;

    fn zeros(self) -> Self::Lanes;

    /// Calls `work`. Whatever is inlined into it is compiled with the features on, which is why hot
    /// functions are `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Cpu for Portable {
    type Lanes = One;

    #[inline(always)]
    fn zeros(self) -> One {
        One(0)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// One list names the features that are detected and those that are enabled, so the two cannot differ.
macro_rules! x86_level {
    ($name:ident, $lanes:ident: $($feature:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        #[cfg(target_arch = "x86_64")]
        impl $name {
            fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }
        }

        #[cfg(target_arch = "x86_64")]
        impl Cpu for $name {
            type Lanes = super::x86_lanes::$lanes;

            #[inline(always)]
            fn zeros(self) -> Self::Lanes {
                Self::Lanes::zeros(self)
            }

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])*
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` exists, so `detect` found each of these features.
                unsafe { enabled(work) }
            }
        }
    };
}

x86_level!(Avx2, Eight: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
x86_level!(Avx512, Sixteen: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt" "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vpopcntdq");
