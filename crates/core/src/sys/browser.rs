//! What stands in for the system in a browser, which has one thread, no files and no mapped memory.

use std::{
    fs::File,
    io,
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
};

use bytemuck::{cast_slice, cast_slice_mut};

/// A tab can be relied on for about this much.
const MEMORY: u64 = 1 << 30;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// Bytes that start as zeros, aligned for any vector.
pub struct Pages {
    lines: Box<[Line]>,
    len: usize,
}

pub type FrozenPages = Pages;

impl Deref for Pages {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &cast_slice(&self.lines)[..self.len]
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut cast_slice_mut(&mut self.lines)[..self.len]
    }
}

pub fn zeroed_pages(len: usize) -> io::Result<Pages> {
    let lines =
        bytemuck::try_zeroed_slice_box(len.div_ceil(size_of::<Line>())).map_err(|()| io::ErrorKind::OutOfMemory)?;
    Ok(Pages { lines, len })
}

pub fn freeze(pages: Pages) -> io::Result<FrozenPages> {
    Ok(pages)
}

pub fn map_file(_: &File) -> io::Result<FrozenPages> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn available_memory() -> Option<u64> {
    Some(MEMORY)
}

pub fn lack_of_huge_pages() -> impl Fn(&[u8]) -> bool {
    |_| false
}

pub fn available_disk(_: &Path) -> Option<u64> {
    None
}

pub fn cache_folder() -> Option<PathBuf> {
    None
}

pub fn host_name() -> String {
    String::new()
}

pub fn processor_name() -> String {
    "WebAssembly".into()
}
