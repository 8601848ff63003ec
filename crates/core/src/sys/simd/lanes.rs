//! Arithmetic on several `u32` at once. Code that is generic over [`Lanes`] gives the same results at any width.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// The entries of a table for [`Lanes::pick`].
pub const PICKABLE: usize = 32;

/// Wrapping arithmetic, lane by lane. Shifts must be by less than 32.
pub trait Operators<Other>:
    Sized
    + Add<Other, Output = Self>
    + Sub<Other, Output = Self>
    + Mul<Other, Output = Self>
    + BitAnd<Other, Output = Self>
    + BitOr<Other, Output = Self>
    + BitXor<Other, Output = Self>
    + Shl<Other, Output = Self>
    + Shr<Other, Output = Self>
{
}

/// A vector of `u32`. Having one proves that the CPU has its instructions, so each is made from another.
pub trait Lanes: Copy + Operators<Self> + Operators<u32> {
    const WIDTH: usize;

    fn splat(self, value: u32) -> Self;

    /// The first `WIDTH` of these.
    fn load(self, values: &[u32]) -> Self;

    fn store(self, values: &mut [u32]);

    fn min(self, other: Self) -> Self;

    fn count_ones(self) -> Self;

    /// Each lane's entry. An index past the end, which only an idle lane may have, gives some entry or panics.
    fn gather(self, table: &[u32]) -> Self;

    /// Each lane's entry, and the one after it.
    #[inline(always)]
    fn gather_pair(self, table: &[u32]) -> (Self, Self) {
        (self.gather(table), (self + 1).gather(table))
    }

    /// Each lane's entry in a small table, modulo its length.
    fn pick(self, table: &[u32; PICKABLE]) -> Self;

    /// The lanes that are 1 in `keep`, moved to the front in their order. The others must be 0 there.
    fn compress(self, keep: Self) -> Self;

    /// How many lanes are 1. The others must be 0.
    fn count(self) -> usize;

    /// 1 where this is less than `other`, and 0 elsewhere. Both must be below 2^31.
    #[inline(always)]
    fn is_below(self, other: Self) -> Self {
        (self - other) >> 31
    }
}

/// Implements [`Operators`] from an expression for each.
macro_rules! operators {
    ($lanes:ident, |$a:ident, $b:ident| $($operator:ident $method:ident $result:expr,)*) => {
        $(
            impl std::ops::$operator for $lanes {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    let ($a, $b) = (self.0, other.0);
                    Self($result)
                }
            }

            impl std::ops::$operator<u32> for $lanes {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: u32) -> Self {
                    self.$method(self.splat(other))
                }
            }
        )*
        impl $crate::sys::simd::lanes::Operators<Self> for $lanes {}
        impl $crate::sys::simd::lanes::Operators<u32> for $lanes {}
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use operators;

/// The portable vector, of one lane.
#[derive(Clone, Copy)]
pub struct One(pub u32);

operators!(One, |a, b|
    Add add a.wrapping_add(b),
    Sub sub a.wrapping_sub(b),
    Mul mul a.wrapping_mul(b),
    BitAnd bitand a & b,
    BitOr bitor a | b,
    BitXor bitxor a ^ b,
    Shl shl a.wrapping_shl(b),
    Shr shr a.wrapping_shr(b),
);

impl Lanes for One {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        One(value)
    }

    #[inline(always)]
    fn load(self, values: &[u32]) -> Self {
        One(values[0])
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        values[0] = self.0;
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        One(self.0.min(other.0))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        One(self.0.count_ones())
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        One(table[self.0 as usize])
    }

    #[inline(always)]
    fn pick(self, table: &[u32; PICKABLE]) -> Self {
        One(table[self.0 as usize % PICKABLE])
    }

    #[inline(always)]
    fn compress(self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.0 as usize
    }
}
