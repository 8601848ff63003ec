//! Keeps zero-aware entries' addresses up to date move by move, a vector at a time and with no branch.

use super::{Numbering, Table, cohorts::row_words, order::FACTORIALS};
use crate::sys::{BATCH, Column, Cpu, Lanes, Vector, Vectors, prefetch};

pub(crate) const PACKED_TILES: usize = 8;
const VALUE_SHIFT: u32 = 30;
const HALF_ORDER_BITS: u32 = 12;

/// By half of an order: what it adds to the rank as the last four labels, and in the high bits as the first four.
static RANK_PARTS: [u32; 1 << HALF_ORDER_BITS] = {
    let (mut parts, mut half) = ([0; _], 0);
    while half < parts.len() {
        let (mut as_first, mut as_last, mut at, mut before) = (0, 0, 0, 0_u32);
        let all: u32 = 1 << (half >> 9) | 1 << (half >> 6 & 7) | 1 << (half >> 3 & 7) | 1 << (half & 7);
        while at < 4 {
            let label = 1 << (half >> (9 - 3 * at) & 7);
            let smaller_later = (label - 1) & !before;
            as_first += smaller_later.count_ones() * FACTORIALS[7 - at];
            as_last += (smaller_later & all).count_ones() * FACTORIALS[3 - at];
            (before, at) = (before | label, at + 1);
        }
        parts[half] = as_first << 16 | as_last;
        half += 1;
    }
    parts
};

/// Where a pattern's tiles are, and the low two bits of its value.
#[derive(Clone, Copy)]
pub(crate) struct PackedPattern<L> {
    pub set: L,
    /// Eight 3-bit labels with the last tile lowest, and the value on top. A shorter pattern is padded in
    /// front with labels that never move, which leaves its rank as it is.
    pub order: L,
}

impl PackedPattern<u32> {
    /// From the cell of each label.
    #[inline(always)]
    pub fn new(cells: &[u8], value: u8) -> Self {
        let set = cells.iter().fold(0_u32, |set, &cell| set | 1 << cell);
        let padding = (PACKED_TILES - cells.len()) as u32;
        let unused = (0..padding).map(|label| label << (3 * (PACKED_TILES as u32 - 1 - label)));
        let used = (padding..).zip(cells).map(|(label, &cell)| label << (3 * ((set >> cell).count_ones() - 1)));
        PackedPattern { set, order: unused.chain(used).sum::<u32>() | u32::from(value) << VALUE_SHIFT }
    }
}

impl<L: Lanes> PackedPattern<L> {
    /// Takes one label out of the order, and puts it back at its new place.
    #[inline(always)]
    pub fn moved(self, from: L, to: L) -> Self {
        let (one, all, order) = (from.splat(1), from.splat(u32::MAX), self.order);
        let others = self.set ^ one << from;
        let (was, now) = ((others >> from).count_ones() * 3, (others >> to).count_ones() * 3);
        let closed_up = order ^ (order ^ order >> 3) & all << was;
        let above = closed_up & all << now;
        PackedPattern { set: others | one << to, order: closed_up ^ above | (order >> was & 7) << now | above << 3 }
    }

    #[inline(always)]
    pub fn rank(self) -> L {
        let half = (1 << HALF_ORDER_BITS) - 1;
        let (first, last) = (self.order >> HALF_ORDER_BITS & half, self.order & half);
        (first.gather(&RANK_PARTS) >> 16) + (last.gather(&RANK_PARTS) & 0xffff)
    }
}

impl Table {
    /// A move for [`PackedBatch::load`]: this table's cells that a tile leaves and enters, and its words in a row.
    pub(crate) fn packed_slide(&self, from: u8, to: u8) -> u32 {
        u32::from(from) | u32::from(to) << 5 | (2 * row_words(self.cohorts.count) as u32) << 10
    }

    pub(crate) fn words(&self) -> &[u32] {
        bytemuck::cast_slice(self.payload())
    }
}

/// A batch of look-ups: loaded, requested, and after a while read and settled.
pub(crate) struct PackedBatch<'a> {
    sets: Column,
    orders: Column,
    tables: Column,
    slides: Column,
    /// These two hold each step's result on the way to a cohort.
    cohorts: Column,
    maps: Column,
    /// The place of each entry's word in its table, and after [`Self::read`] that word.
    words: Column,
    entries: [&'a u32; BATCH],
}

impl<'a> PackedBatch<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        let [sets, orders, tables, slides, cohorts, maps, words] = [Column::ZEROS; _];
        PackedBatch { sets, orders, tables, slides, cohorts, maps, words, entries: [&0; BATCH] }
    }

    /// Gives each lane a table's number, a pattern and a [move](Table::packed_slide).
    #[inline(always)]
    pub fn load<L: Lanes>(&mut self, vector: Vector<L>, table: L, pattern: PackedPattern<L>, slide: L) {
        self.sets.store(vector.start, pattern.set);
        self.orders.store(vector.start, pattern.order);
        self.tables.store(vector.start, table);
        self.slides.store(vector.start, slide);
    }

    #[inline(always)]
    fn pattern<L: Lanes>(&self, vector: Vector<L>) -> PackedPattern<L> {
        PackedPattern { set: self.sets.load(vector), order: self.orders.load(vector) }
    }

    /// Makes each lane's move, and starts to fetch its entry from the [words](Table::words) of its table. No loop
    /// has a read that depends on another, so that the processor overlaps them all.
    #[inline(always)]
    pub fn request<const TABLES: usize>(
        &mut self,
        cpu: impl Cpu,
        count: usize,
        (numbering, direct): (&Numbering, bool),
        tables: &[&'a [u32]; TABLES],
    ) {
        for vector in Vectors::new(cpu, count) {
            let slide = self.slides.load(vector);
            let PackedPattern { set, order } = self.pattern(vector).moved(slide & 31, slide >> 5 & 31);
            self.sets.store(vector.start, set);
            self.orders.store(vector.start, order);
            if !direct {
                self.cohorts.store(vector.start, numbering.place(direct, set));
            }
        }
        for vector in Vectors::new(cpu, count) {
            let (first, map) = numbering.record(direct, if direct { &self.sets } else { &self.cohorts }.load(vector));
            self.cohorts.store(vector.start, first);
            self.maps.store(vector.start, map);
        }
        for vector in Vectors::new(cpu, count) {
            let (record, slide) = ((self.cohorts.load(vector), self.maps.load(vector)), self.slides.load(vector));
            let cohort = numbering.cohort(record, slide & 31);
            self.words.store(vector.start, self.pattern(vector).rank() * (slide >> 10) + (cohort >> 5));
            self.cohorts.store(vector.start, cohort);
        }
        for lane in 0..count.min(BATCH) {
            self.entries[lane] = &tables[self.tables.0[lane] as usize % TABLES][self.words.0[lane] as usize];
            prefetch(self.entries[lane]);
        }
    }

    #[inline(always)]
    pub fn read(&mut self, count: usize) {
        for lane in 0..count.min(BATCH) {
            self.words.0[lane] = u32::from_le(*self.entries[lane]);
        }
    }

    /// The patterns with their values up to date, and 1 where the value rose or 0 where it fell.
    #[inline(always)]
    pub fn settle<L: Lanes>(&self, vector: Vector<L>) -> (PackedPattern<L>, L) {
        let raised = self.orders.load(vector) + (1 << VALUE_SHIFT);
        let fell = (self.words.load(vector) >> (self.cohorts.load(vector) & 31) ^ raised >> 31) & 1;
        (PackedPattern { set: self.sets.load(vector), order: raised ^ fell << 31 }, fell ^ 1)
    }
}
