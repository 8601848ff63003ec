//! Keeps a zero-aware entry's address up to date move by move, in a few instructions and with no branch.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{
    Table,
    cohorts::{Cohorts, row_words},
    grid::cells_in,
    order::{FACTORIALS, rank},
};
use crate::sys::prefetch;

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

    /// After a tile goes from one cell to another. The value is stale until [`Self::settle`].
    #[inline(always)]
    pub fn moved(self, from: u32, to: u32) -> PackedPattern {
        let others = self.set ^ 1_u32.wrapping_shl(from);
        let (was, now) = (3 * others.wrapping_shr(from).count_ones(), 3 * others.wrapping_shr(to).count_ones());
        let below = |place: u32| 1_u32.wrapping_shl(place) - 1;
        let label = self.order.wrapping_shr(was) & 7;
        let closed_up = self.order >> 3 ^ (self.order ^ self.order >> 3) & below(was);
        let kept = closed_up & below(now);
        let order = kept | label.wrapping_shl(now) | (closed_up ^ kept) << 3;
        PackedPattern { set: others | 1_u32.wrapping_shl(to), order }
    }

    /// Takes in the new entry. Returns 1 if the value rose, and 0 if it fell.
    #[inline(always)]
    pub fn settle(&mut self, entry: Entry) -> u8 {
        let raised = self.order.wrapping_add(1 << VALUE_SHIFT);
        let fell = (u32::from(*entry.byte) >> (entry.bit % 8) ^ raised >> 31) & 1;
        self.order = raised ^ fell << 31;
        (fell ^ 1) as u8
    }
}

/// A bit of a table that is on its way from memory.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    byte: &'a u8,
    bit: u32,
}

impl Entry<'_> {
    pub const NONE: Entry<'static> = Entry { byte: &0, bit: 0 };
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
    /// collide, so all patterns share it.
    direct: Box<[u64; 1 << DIRECT_CELLS]>,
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
        let mut direct = vec![0; 1 << DIRECT_CELLS];
        for cohorts in sizes.iter().filter(|_| is_direct) {
            for (set, &[first, map]) in cohorts.grid.sets(cohorts.tiles).zip(&cohorts.records) {
                let region = |cell: usize| u64::from(cohorts.region_maps[map as usize + cell]) << (3 * cell);
                let regions: u64 = if map == 0 { 0 } else { cells_in(cohorts.grid.all & !set).map(region).sum() };
                direct[set as usize] = u64::from(first) << 48 | regions;
            }
        }
        Some(PackedIndex { rank_parts: Box::new(rank_parts()), direct: direct.try_into().ok()?, is_direct })
    }

    /// Whether [`Self::request`] may be called with `direct`.
    pub fn is_direct(&self) -> bool {
        self.is_direct
    }

    /// Starts to fetch the entry for a pattern and a cell of the blank.
    #[inline(always)]
    pub fn request<'a>(&self, direct: bool, table: &PackedTable<'a>, pattern: PackedPattern, blank: u32) -> Entry<'a> {
        let order = pattern.order as usize;
        let rank = usize::from(self.rank_parts[0][order / HALF_ORDERS % HALF_ORDERS])
            + usize::from(self.rank_parts[1][order % HALF_ORDERS]);
        let cohort = if direct {
            let record = self.direct[usize::from(pattern.set as u16)];
            ((record >> 48) + (record.wrapping_shr(3 * blank) & 7)) as usize
        } else {
            table.cohorts.cohort(pattern.set, blank as usize)
        };
        let byte = &table.payload[rank * table.row_bytes + cohort / 8];
        prefetch(byte);
        Entry { byte, bit: cohort as u32 }
    }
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
