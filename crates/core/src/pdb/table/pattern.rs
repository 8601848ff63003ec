//! One table of the standard puzzle, mapped and checked.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::file::{self, TableFile};
use crate::{
    Result,
    pdb::index::{Cohorts, Encoding, TableId, row_words},
    sys::prefetch,
};

/// For every way to place a pattern's tiles, how many moves of those tiles it takes to bring them home.
pub struct PatternTable {
    pub file: TableFile,
    pub id: TableId,
    pub cohorts: Arc<Cohorts>,
}

impl PatternTable {
    pub fn checked(file: TableFile, id: TableId, cohorts: Arc<Cohorts>) -> Result<PatternTable> {
        file::require(
            file.payload().len() == file::payload_bytes(&cohorts, id.encoding),
            &file.path,
            "its length does not suit its pattern",
        )?;
        Ok(PatternTable { file, id, cohorts })
    }

    #[inline(always)]
    pub fn is_zero_aware(&self) -> bool {
        self.id.encoding == Encoding::ZeroAware
    }

    #[inline(always)]
    pub fn payload(&self) -> &[u8] {
        self.file.payload()
    }

    /// The payload as 32-bit words, each little-endian. They are those of its copy, once there is one.
    pub fn words(&self) -> &[u32] {
        cast_slice(self.file.copied_payload().unwrap_or(self.payload()))
    }

    /// The bytes of one rank's entries in a zero-aware table.
    #[inline(always)]
    pub fn row_bytes(&self) -> usize {
        8 * row_words(self.cohorts.count)
    }

    /// Where a zero-aware entry is: a byte, and a bit of it.
    #[inline(always)]
    pub fn address(&self, cohort: usize, rank: u32) -> (&u8, u32) {
        (&self.payload()[rank as usize * self.row_bytes() + cohort / 8], cohort as u32 % 8)
    }

    /// Starts to fetch an entry.
    #[inline(always)]
    pub fn request(&self, set: u32, blank: usize, rank: u32) -> Entry<'_> {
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
    pub fn bit(&self, set: u32, blank: usize, rank: u32) -> u8 {
        let (byte, bit) = self.address(self.cohorts.cohort(set, blank), rank);
        byte >> bit & 1
    }

    /// A classic entry's value.
    #[inline(always)]
    pub fn byte(&self, set: u32, rank: u32) -> &u8 {
        &self.payload()[rank as usize * self.cohorts.records.len() + self.cohorts.set_rank(set)]
    }
}

/// An entry on its way from memory.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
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
pub fn decode(neighbour: u8, bit: u8) -> u8 {
    let above = neighbour.wrapping_add(1);
    above.wrapping_sub((above ^ bit << 1) & 2)
}
