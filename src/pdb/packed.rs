//! Keeps a zero-aware entry's address up to date move by move, in a few instructions and with no branch.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{
    Table,
    cohorts::{Cohorts, row_words},
    grid::cells_in,
    order::{FACTORIALS, rank},
};
use crate::sys::{HUGE_PAGE, Zeroed, prefetch};

/// The lanes of a [`PackedBatch`].
pub(crate) const BATCH: usize = 128;
const PACKED_TILES: usize = 8;
const HALF_ORDERS: usize = 1 << 12;
const VALUE_SHIFT: u32 = 30;
/// Up to this many cells, a set of cells is its own index.
const DIRECT_CELLS: usize = 16;

/// Where a pattern's tiles are, and the low two bits of its value.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct PackedPattern {
    set: u32,
    /// Eight 3-bit labels with the last tile lowest, and the value on top. A shorter pattern is padded in
    /// front with labels that never move, which leaves its rank as it is.
    order: u32,
}

impl PackedPattern {
    /// From the cell of each label.
    #[inline(always)]
    pub fn new(cells: &[u8], value: u8) -> PackedPattern {
        let set = cells.iter().fold(0_u32, |set, &cell| set | 1 << cell);
        let padding = (PACKED_TILES - cells.len()) as u32;
        let unused = (0..padding).map(|label| label << (3 * (PACKED_TILES as u32 - 1 - label)));
        let used = (padding..).zip(cells).map(|(label, &cell)| label << (3 * ((set >> cell).count_ones() - 1)));
        PackedPattern { set, order: unused.chain(used).sum::<u32>() | u32::from(value) << VALUE_SHIFT }
    }
}

/// A batch of look-ups. Each step is a short loop of its own over arrays, so that the arithmetic is done on vectors
/// and the processor can look far enough ahead to overlap the reads.
#[repr(C, align(64))]
pub(crate) struct PackedBatch<'a> {
    sets: [u32; BATCH],
    orders: [u32; BATCH],
    /// The table's cell that the tile leaves, and in the next byte the one that it enters.
    slides: [u32; BATCH],
    /// Where in its byte each entry is.
    bits: [u32; BATCH],
    /// The entry's byte, and after [`Self::settle`] 1 if the value rose and 0 if it fell.
    rises: [u32; BATCH],
    entries: [&'a u8; BATCH],
}

/// The first `count` lanes and the rest of the last vector, so that no loop has a tail to do lane by lane.
#[inline(always)]
fn whole_vectors(count: usize) -> std::ops::Range<usize> {
    0..count.next_multiple_of(8).min(BATCH)
}

impl<'a> PackedBatch<'a> {
    pub fn new() -> Self {
        let zeros = [0; BATCH];
        PackedBatch { sets: zeros, orders: zeros, slides: zeros, bits: zeros, rises: zeros, entries: [&0; BATCH] }
    }

    /// Gives a lane a pattern, and the table's cells that one of its tiles leaves and enters.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, pattern: PackedPattern, slide: [u8; 2]) {
        let lane = lane % BATCH;
        (self.sets[lane], self.orders[lane]) = (pattern.set, pattern.order);
        self.slides[lane] = u16::from_le_bytes(slide).into();
    }

    /// Makes each lane's move, and starts to fetch its entry. `direct` needs [`PackedIndex::is_direct`].
    #[inline(always)]
    pub fn request<'t>(
        &mut self,
        count: usize,
        index: &PackedIndex,
        direct: bool,
        table: impl Fn(usize) -> &'t PackedTable<'a>,
    ) where
        'a: 't,
    {
        for lane in whole_vectors(count) {
            let (from, to, order) = (self.slides[lane] % 32, (self.slides[lane] >> 8) % 32, self.orders[lane]);
            let others = self.sets[lane] ^ 1 << from;
            let (was, now) = (3 * (others >> from).count_ones() % 32, 3 * (others >> to).count_ones() % 32);
            let closed_up = order ^ (order ^ order >> 3) & u32::MAX << was;
            let above = closed_up & u32::MAX << now;
            self.orders[lane] = closed_up ^ above | (order >> was & 7) << now | above << 3;
            self.sets[lane] = others | 1 << to;
        }
        let (count, records) = (count.min(BATCH), &index.direct[..1 << DIRECT_CELLS]);
        for &set in &self.sets[..if direct { count } else { 0 }] {
            prefetch(&records[usize::from(set as u16)]);
        }
        for lane in 0..count {
            let (table, set, blank) = (table(lane), self.sets[lane], self.slides[lane] % 32);
            let cohort =
                if direct { direct_cohort(records, set, blank) } else { table.cohorts.cohort(set, blank as usize) };
            self.entries[lane] = &table.payload[index.rank(self.orders[lane]) * table.row_bytes + cohort / 8];
            self.bits[lane] = cohort as u32;
        }
        for &entry in &self.entries[..count] {
            prefetch(entry);
        }
    }

    /// Reads the entries, and brings the values up to date.
    #[inline(always)]
    pub fn settle(&mut self, count: usize) {
        for lane in 0..count.min(BATCH) {
            self.rises[lane] = (*self.entries[lane]).into();
        }
        for lane in whole_vectors(count) {
            let raised = self.orders[lane].wrapping_add(1 << VALUE_SHIFT);
            let fell = (self.rises[lane] >> (self.bits[lane] % 8) ^ raised >> 31) & 1;
            self.orders[lane] = raised ^ fell << 31;
            self.rises[lane] = fell ^ 1;
        }
    }

    /// After [`Self::settle`]: 1 if the value rose, and 0 if it fell.
    #[inline(always)]
    pub fn rise(&self, lane: usize) -> u32 {
        self.rises[lane % BATCH]
    }

    #[inline(always)]
    pub fn pattern(&self, lane: usize) -> PackedPattern {
        PackedPattern { set: self.sets[lane % BATCH], order: self.orders[lane % BATCH] }
    }
}

/// What a look-up needs of one table.
#[derive(Clone, Copy)]
pub(crate) struct PackedTable<'a> {
    payload: &'a [u8],
    row_bytes: usize,
    cohorts: &'a Cohorts,
}

impl<'a> PackedTable<'a> {
    pub fn new(table: &'a Table) -> Self {
        PackedTable { payload: table.payload(), row_bytes: 8 * row_words(table.cohorts.count), cohorts: &table.cohorts }
    }
}

/// What look-ups share among the tables of one shape.
pub(crate) struct PackedIndex {
    /// What the first four labels, and the last four, add to the rank.
    rank_parts: Box<[[u16; HALF_ORDERS]; 2]>,
    /// By set: each cell's region in three bits, and the first cohort on top. Sets of different sizes cannot
    /// collide, so all patterns share it. It is padded to a huge page.
    direct: Zeroed<u64>,
    is_direct: bool,
}

impl PackedIndex {
    /// Unless a table is classic or has too many tiles.
    pub fn new(tables: &[Arc<Table>]) -> Option<PackedIndex> {
        if !tables.iter().all(|table| table.is_zero_aware() && table.id().tiles() <= PACKED_TILES) {
            return None;
        }
        let mut sizes: Vec<&Cohorts> = tables.iter().map(|table| &*table.cohorts).collect();
        sizes.sort_by_key(|cohorts| cohorts.tiles);
        sizes.dedup_by_key(|cohorts| cohorts.tiles);
        let is_direct = sizes.iter().all(|it| it.grid.shape.cells() <= DIRECT_CELLS && it.count <= 1 << 16);
        let mut direct = Zeroed::new(HUGE_PAGE / 8).ok()?;
        for cohorts in sizes.iter().filter(|_| is_direct) {
            for (set, &[first, map]) in cohorts.grid.sets(cohorts.tiles).zip(&cohorts.records) {
                let region = |cell: usize| u64::from(cohorts.region_maps[map as usize + cell]) << (3 * cell);
                let regions: u64 = if map == 0 { 0 } else { cells_in(cohorts.grid.all & !set).map(region).sum() };
                direct[set as usize] = u64::from(first) << 48 | regions;
            }
        }
        Some(PackedIndex { rank_parts: Box::new(rank_parts()), direct, is_direct })
    }

    /// Whether every set is its own index.
    pub fn is_direct(&self) -> bool {
        self.is_direct
    }

    /// The cohort, if sets are their own index. A search keeps this index in the cache, and not the table's own.
    #[inline(always)]
    pub(super) fn cohort(&self, set: u32, blank: usize) -> Option<usize> {
        self.is_direct.then(|| direct_cohort(&self.direct, set, blank as u32))
    }

    #[inline(always)]
    fn rank(&self, order: u32) -> usize {
        let (first, last) = (order as usize / HALF_ORDERS % HALF_ORDERS, order as usize % HALF_ORDERS);
        usize::from(self.rank_parts[0][first]) + usize::from(self.rank_parts[1][last])
    }
}

#[inline(always)]
fn direct_cohort(records: &[u64], set: u32, blank: u32) -> usize {
    let record = records[usize::from(set as u16)];
    ((record >> 48) + (record.wrapping_shr(3 * blank) & 7)) as usize
}

fn rank_parts() -> [[u16; HALF_ORDERS]; 2] {
    let labels = |half: usize| [9, 6, 3, 0].map(|shift| (half >> shift & 7) as u8);
    let first_four = |half: usize| {
        let labels = labels(half);
        let smaller_before = |at: usize| labels[..at].iter().filter(|&&it| it < labels[at]).count() as u8;
        let digit = |at: usize| u32::from(labels[at].saturating_sub(smaller_before(at)));
        (0..4).map(|at| digit(at) * FACTORIALS[PACKED_TILES - 1 - at]).sum::<u32>() as u16
    };
    [std::array::from_fn(first_four), std::array::from_fn(|half| rank(&labels(half)) as u16)]
}
