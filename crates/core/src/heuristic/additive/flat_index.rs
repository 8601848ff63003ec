//! The numbering of cohorts, laid out flat so that a vector of look-ups can gather from it.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::PACKED_TILES;
use crate::{
    pdb::{PatternTable, index::Cohorts},
    sys::{HUGE_PAGE, Lanes, PICKABLE, Zeroed},
};

/// Up to this many cells, a set of cells can be its own index.
const DIRECT_CELLS: usize = 16;
/// Entries are addressed as 32-bit words, by 32-bit numbers.
const LARGEST_TABLE: u64 = 4 << 32;

/// What the tables of one shape share. Sets of different sizes cannot collide, so one index serves them all.
pub struct FlatIndex {
    /// All the parts, together on huge pages.
    words: Zeroed<u32>,
    parts: Parts,
}

/// Where each part of a [`FlatIndex`] lies in its words.
pub struct Parts {
    /// By set: its first cohort, and the start of its region map. If direct, they share a word.
    pub records: Range<usize>,
    /// Each cell's region, in four bits.
    pub region_maps: Range<usize>,
    /// In an index that is not direct, a set's record is `low[its low bits] + high[high_starts[its size] + the rest]`.
    pub low: Range<usize>,
    pub high: Range<usize>,
    pub high_starts: [u32; PICKABLE],
    pub low_bits: u32,
    /// Whether a set of cells is itself the place of its record, as it can be on small boards.
    pub is_direct: bool,
}

/// A [`FlatIndex`], with its parts cut out once for a whole search.
#[derive(Clone, Copy)]
pub struct Numbering<'a> {
    records: &'a [u32],
    region_maps: &'a [u32],
    low: &'a [u32],
    high: &'a [u32],
    high_starts: &'a [u32; PICKABLE],
    low_bits: u32,
    pub is_direct: bool,
}

impl FlatIndex {
    /// Builds the flat index, or `None` if a table is classic or too large for 32-bit addresses.
    pub fn new(tables: &[Arc<PatternTable>]) -> Option<FlatIndex> {
        let suits = |it: &Arc<PatternTable>| {
            it.is_zero_aware() && it.id.tiles() <= PACKED_TILES && (it.payload().len() as u64) < LARGEST_TABLE
        };
        let mut sizes: Vec<&Cohorts> =
            tables.iter().map(|it| suits(it).then_some(&*it.cohorts)).collect::<Option<_>>()?;
        sizes.sort_by_cached_key(|cohorts| cohorts.tiles);
        sizes.dedup_by_key(|cohorts| cohorts.tiles);
        let cells = sizes.first()?.grid.shape.cells();
        let low_bits = sizes[0].low_bits as u32;

        let mut records = Vec::new();
        let mut region_maps = Vec::new();
        let mut high = Vec::new();
        let mut high_starts = [0; PICKABLE];
        let mut known_maps = HashMap::new();
        for cohorts in &sizes {
            high_starts[cohorts.tiles] = high.len() as u32;
            high.extend(cohorts.high.iter().map(|part| part.wrapping_add(records.len() as u32)));
            let mut starts = Vec::new();
            for map in cohorts.region_maps.chunks(cells) {
                let nibbles =
                    map.iter().rev().try_fold(0, |all, &it| (it < 16).then_some(all << 4 | u128::from(it)))?;
                starts.push(*known_maps.entry(nibbles).or_insert_with(|| {
                    let start = region_maps.len() as u32;
                    region_maps.extend((0..cells.div_ceil(8)).map(|word| (nibbles >> (32 * word)) as u32));
                    start
                }));
            }
            records.extend(cohorts.records.iter().map(|&[first, map]| [first, starts[map as usize / cells]]));
        }
        let is_direct = cells <= DIRECT_CELLS && records.as_flattened().iter().all(|&number| number < 1 << 16);
        let records = if is_direct {
            let sets = sizes.iter().flat_map(|it| it.grid.sets(it.tiles));
            let mut by_set = vec![0; 1 << cells];
            for (set, [first, map]) in sets.zip(records) {
                by_set[set as usize] = first | map << 16;
            }
            by_set
        } else {
            records.into_flattened()
        };

        let parts: [&[u32]; 4] = [&records, &region_maps, &sizes[0].low, &high];
        let length: usize = parts.iter().map(|part| part.len()).sum();
        let mut words = Zeroed::new(length.next_multiple_of(HUGE_PAGE / 4)).ok()?;
        let mut end = 0;
        let [records, region_maps, low, high] = parts.map(|part| {
            let place = end..end + part.len();
            end = place.end;
            words[place.clone()].copy_from_slice(part);
            place
        });
        Some(FlatIndex { words, parts: Parts { records, region_maps, low, high, high_starts, low_bits, is_direct } })
    }

    pub fn parts(&self) -> (&[u32], &Parts) {
        (&self.words[..self.parts.high.end], &self.parts)
    }

    pub fn numbering(&self) -> Numbering<'_> {
        let (words, parts) = self.parts();
        let part = |place: &Range<usize>| &words[place.clone()];
        Numbering {
            records: part(&parts.records),
            region_maps: part(&parts.region_maps),
            low: part(&parts.low),
            high: part(&parts.high),
            high_starts: &parts.high_starts,
            low_bits: parts.low_bits,
            is_direct: parts.is_direct,
        }
    }
}

impl Numbering<'_> {
    /// Where a set's record is. `direct` is `self.is_direct`, which hot code may know when it is compiled.
    #[inline(always)]
    pub(super) fn place<L: Lanes>(&self, direct: bool, set: L) -> L {
        if direct {
            return set;
        }
        let high = set.count_ones().pick(self.high_starts) + (set >> self.low_bits);
        ((set & ((1 << self.low_bits) - 1)).gather(self.low) + high.gather(self.high)) << 1
    }

    /// A set's first cohort, and the start of its region map.
    #[inline(always)]
    pub(super) fn record<L: Lanes>(&self, direct: bool, place: L) -> (L, L) {
        if !direct {
            return place.gather_pair(self.records);
        }
        let word = place.gather(self.records);
        (word & 0xffff, word >> 16)
    }

    #[inline(always)]
    pub(super) fn cohort<L: Lanes>(&self, (first, map): (L, L), blank: L) -> L {
        first + ((map + (blank >> 3)).gather(self.region_maps) >> ((blank & 7) << 2) & 15)
    }
}
