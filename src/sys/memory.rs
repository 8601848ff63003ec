//! Large memory, on huge pages where the system grants them: tables are read at random, and small
//! pages would miss the TLB on nearly every read.

use std::{
    fs::File,
    io,
    marker::PhantomData,
    ops::{Deref, DerefMut},
    sync::atomic::AtomicU64,
};

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

use crate::{Error, ErrorKind, Result, words};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Maps a whole file for reading.
pub(crate) fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: a mapping is sound while nobody changes the file. Tables are only ever replaced by
    // renaming a new file over them, which leaves the mapped one as it was.
    let map = unsafe { Mmap::map(file)? };
    // Advice is best effort. In this order it gets huge pages for a file that is not yet cached.
    #[cfg(target_os = "linux")]
    for advice in [memmap2::Advice::HugePage, memmap2::Advice::PopulateRead] {
        let _ = map.advise(advice);
    }
    Ok(map)
}

/// A slice that starts out as zeros, and whose allocation fails with an error, not an abort.
pub(crate) struct Zeroed<T> {
    map: MmapMut,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Zeroed<T> {
    pub fn new(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>()).max(1);
        let map = MmapMut::map_anon(bytes).map_err(|cause| {
            let size = words::bytes(bytes as u64);
            Error::new(ErrorKind::DoesNotFit, format!("cannot get {size} of memory: {cause}"))
        })?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Zeroed { map, len, element: PhantomData })
    }

    pub fn freeze(self) -> Result<Mmap> {
        self.map.make_read_only().map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len * size_of::<T>()])
    }
}

/// Lets threads share these words.
pub(crate) fn as_atomic(words: &mut [u64]) -> &[AtomicU64] {
    let start = words.as_mut_ptr().cast::<AtomicU64>();
    assert!(start.is_aligned());
    // SAFETY: an `AtomicU64` has the size and the valid values of a `u64`, the alignment has just been checked, and
    // nothing else can reach the words while they are borrowed.
    unsafe { std::slice::from_raw_parts(start, words.len()) }
}

/// Hints that the memory will soon be read.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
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
