//! Mapped memory, on huge pages where the system grants them: tables are read at random, and small pages would miss the
//! TLB on nearly every read.

use std::{fs::File, io};

pub(crate) use memmap2::{Mmap as FrozenPages, MmapMut as Pages};

/// Maps a whole file for reading.
pub fn map_file(file: &File) -> io::Result<FrozenPages> {
    // SAFETY: a mapping is sound while nobody changes the file. Tables are only ever replaced by
    // renaming a new file over them, which leaves the mapped one as it was.
    let map = unsafe { FrozenPages::map(file)? };
    // Advice is best effort. In this order it gets huge pages for a file that is not yet cached.
    #[cfg(target_os = "linux")]
    for advice in [memmap2::Advice::HugePage, memmap2::Advice::PopulateRead] {
        let _ = map.advise(advice);
    }
    Ok(map)
}

pub fn zeroed_pages(len: usize) -> io::Result<Pages> {
    let map = Pages::map_anon(len)?;
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

pub fn freeze(pages: Pages) -> io::Result<FrozenPages> {
    pages.make_read_only()
}
