//! Proof that the processor has a set of features. Hot code is generic over [`Cpu`], and compiled once for each.

use super::lanes::{Lanes, One};

/// Proof that the CPU has certain features: only detection makes a value.
pub trait Cpu: Copy + Send + Sync {
    type Lanes: Lanes;

    fn zeros(self) -> Self::Lanes;

    /// Calls `work`. Whatever is inlined into it is compiled with the features on, which is why hot
    /// functions are `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

#[derive(Clone, Copy, Debug)]
pub struct Portable;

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
