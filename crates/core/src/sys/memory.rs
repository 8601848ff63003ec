//! Large slices, and hints about them.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut},
    slice,
    sync::atomic::{AtomicU8, AtomicU64},
};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::pages::{self, FrozenPages, Pages};
use crate::{Result, error, words};

pub const HUGE_PAGE: usize = 2 << 20;

/// A slice that starts out as zeros, and whose allocation fails with an error, not an abort.
pub struct Zeroed<T> {
    map: Pages,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Zeroed<T> {
    pub fn new(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>()).max(1);
        let map = pages::zeroed_pages(bytes).map_err(|cause| {
            let size = words::bytes(bytes as u64);
            error!(DoesNotFit, "cannot get {size} of memory: {cause}")
        })?;
        Ok(Zeroed { map, len, element: PhantomData })
    }

    pub fn freeze(self) -> Result<FrozenPages> {
        pages::freeze(self.map).map_err(|cause| error!(Io, "{cause}"))
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        cast_slice(&self.map[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.map[..self.len * size_of::<T>()])
    }
}

/// Lets threads share these words.
pub fn as_atomic(words: &mut [u64]) -> &[AtomicU64] {
    let start = words.as_mut_ptr().cast::<AtomicU64>();
    assert!(start.is_aligned());
    // SAFETY: an `AtomicU64` has the size and the valid values of a `u64`, the alignment has just been checked, and
    // nothing else can reach the words while they are borrowed.
    unsafe { slice::from_raw_parts(start, words.len()) }
}

/// Lets threads share these bytes.
pub fn as_atomic_bytes(bytes: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: an `AtomicU8` has the size, the alignment and the valid values of a `u8`, and nothing else can reach the
    // bytes while they are borrowed.
    unsafe { slice::from_raw_parts(bytes.as_mut_ptr().cast(), bytes.len()) }
}

/// Hints that the memory will soon be read.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults and changes nothing, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
