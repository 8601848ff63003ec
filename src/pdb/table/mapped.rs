//! One table, mapped and checked.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use memmap2::Mmap;

use super::file::{self, Header, PAYLOAD_START};
use crate::{
    Result, Shape,
    pdb::index::{Cohorts, Encoding, TableId, cells_in, row_words},
    sys::prefetch,
};

/// In a classic table, an entry that no moves lead to.
pub(crate) const UNREACHED: u8 = 255;

/// A pattern database: for every way to place a pattern's tiles, how many moves of those tiles it takes
/// to bring them home.
pub struct Table {
    path: PathBuf,
    header: Header,
    map: Mmap,
    pub(crate) cohorts: Arc<Cohorts>,
}

impl Table {
    /// Maps a table file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or has a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Table> {
        let (header, map) = file::read(path.as_ref())?;
        let cohorts = Arc::new(Cohorts::new(header.id.shape, header.id.tiles()));
        Table::checked(path.as_ref(), header, map, cohorts)
    }

    pub(crate) fn checked(path: &Path, header: Header, map: Mmap, cohorts: Arc<Cohorts>) -> Result<Table> {
        if map.len() != PAYLOAD_START + file::payload_bytes(&cohorts, header.id.encoding) {
            return Err(file::damaged(path, "its length does not suit its pattern"));
        }
        Ok(Table::new(path.to_owned(), header, map, cohorts))
    }

    pub(crate) fn new(path: PathBuf, header: Header, map: Mmap, cohorts: Arc<Cohorts>) -> Table {
        Table { path, header, map, cohorts }
    }

    /// Where it is stored. A table kept only in memory has a bare file name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name of its file.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }

    /// The board that it is for. It also serves the transpose.
    pub fn shape(&self) -> Shape {
        self.id().shape
    }

    /// The homes of the pattern's tiles.
    pub fn pattern(&self) -> Vec<usize> {
        cells_in(self.id().cells).collect()
    }

    /// The homes of the blank that it serves.
    pub fn blank_homes(&self) -> Vec<usize> {
        cells_in(self.cohorts.grid.region(self.id().cells, self.id().blank)).collect()
    }

    /// Whether it has an entry for each region of the blank, where a classic table keeps the least.
    pub fn is_zero_aware(&self) -> bool {
        self.id().encoding == Encoding::ZeroAware
    }

    /// How many entries have the value 0, 1, 2, and so on up to the largest.
    pub fn histogram(&self) -> &[u64] {
        &self.header.histogram
    }

    /// How many entries it has.
    pub fn entries(&self) -> u64 {
        self.histogram().iter().sum()
    }

    /// The mean of their values.
    pub fn mean(&self) -> f64 {
        let total: f64 = (0..).zip(self.histogram()).map(|(value, &count)| f64::from(value) * count as f64).sum();
        total / self.entries() as f64
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.map.len() as u64
    }

    /// The file's CRC-32.
    pub fn checksum(&self) -> u32 {
        self.header.checksum
    }

    pub(crate) fn id(&self) -> TableId {
        self.header.id
    }

    pub(crate) fn image(&self) -> &[u8] {
        &self.map
    }

    #[inline(always)]
    pub(crate) fn payload(&self) -> &[u8] {
        &self.map[PAYLOAD_START..]
    }

    /// The payload as 32-bit words, each little-endian.
    pub(crate) fn words(&self) -> &[u32] {
        bytemuck::cast_slice(self.payload())
    }

    /// The bytes of one rank's entries in a zero-aware table.
    #[inline(always)]
    pub(crate) fn row_bytes(&self) -> usize {
        8 * row_words(self.cohorts.count)
    }

    /// Where a zero-aware entry is: a byte, and a bit of it.
    #[inline(always)]
    pub(crate) fn address(&self, cohort: usize, rank: u32) -> (&u8, u32) {
        (&self.payload()[rank as usize * self.row_bytes() + cohort / 8], cohort as u32 % 8)
    }

    /// Starts to fetch an entry.
    #[inline(always)]
    pub(crate) fn request(&self, set: u32, blank: usize, rank: u32) -> Entry<'_> {
        let entry = if self.is_zero_aware() {
            let (byte, bit) = self.address(self.cohorts.cohort(set, blank), rank);
            Entry { byte, bit: Some(bit as u8) }
        } else {
            Entry { byte: self.byte(set, rank), bit: None }
        };
        prefetch(entry.byte);
        entry
    }

    /// Bit 1 of a zero-aware entry's value.
    #[inline(always)]
    pub(crate) fn bit(&self, set: u32, blank: usize, rank: u32) -> u8 {
        let (byte, bit) = self.address(self.cohorts.cohort(set, blank), rank);
        byte >> bit & 1
    }

    /// A classic entry's value.
    #[inline(always)]
    pub(crate) fn byte(&self, set: u32, rank: u32) -> &u8 {
        &self.payload()[rank as usize * self.cohorts.records.len() + self.cohorts.set_rank(set)]
    }
}

/// An entry on its way from memory.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    byte: &'a u8,
    /// Which bit of the byte is the entry, or `None` in a classic table, where all of it is.
    bit: Option<u8>,
}

impl Entry<'_> {
    /// A zero-aware entry needs the value of a neighbour.
    #[inline(always)]
    pub fn value(self, neighbour: u8) -> u8 {
        self.bit.map_or(*self.byte, |bit| decode(neighbour, self.byte >> bit & 1))
    }
}

/// A zero-aware entry's value, from its stored bit and a neighbour's value. The two values that it can
/// have are 2 apart, so they differ in bit 1. Beside a 5 it is 4 (binary 100) or 6 (110), and a stored 1 means 6.
#[inline(always)]
pub(crate) fn decode(neighbour: u8, bit: u8) -> u8 {
    let above = neighbour.wrapping_add(1);
    above.wrapping_sub((above ^ bit << 1) & 2)
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Table").field(&self.path).finish()
    }
}
