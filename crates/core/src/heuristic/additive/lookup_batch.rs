//! Looks up many zero-aware entries at once, a vector at a time and with no branch.

use super::{Numbering, PackedPattern, packed::VALUE_SHIFT};
use crate::sys::{BATCH, Column, Cpu, Lanes, Vector, Vectors, prefetch};

/// A batch of look-ups: loaded, requested, and after a while read and settled.
pub struct LookupBatch<'a> {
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

impl<'a> LookupBatch<'a> {
    pub const EMPTY: Self = {
        let [sets, orders, tables, slides, cohorts, maps, words] = [Column::ZEROS; _];
        LookupBatch { sets, orders, tables, slides, cohorts, maps, words, entries: [&0; BATCH] }
    };

    /// Gives each lane a table's number, a pattern and a [move](super::SlideMaps::in_table).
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

    /// Makes each lane's move, and starts to fetch its entry from the [words](crate::pdb::PatternTable::words) of its table. No loop
    /// has a read that depends on another, so that the processor overlaps them all.
    #[inline(always)]
    pub fn request<const TABLES: usize>(
        &mut self,
        cpu: impl Cpu,
        count: usize,
        numbering: &Numbering,
        direct: bool,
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
            let record = (self.cohorts.load(vector), self.maps.load(vector));
            let slide = self.slides.load(vector);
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
    ///
    /// The value's low two bits are the top two of the order. Adding 1 there supposes that the value rose, and leaves
    /// its bit 1 in bit 31. If the table's bit differs, the value fell instead and is 2 less, which flips bit 31.
    #[inline(always)]
    pub fn settle<L: Lanes>(&self, vector: Vector<L>) -> (PackedPattern<L>, L) {
        let raised = self.orders.load(vector) + (1 << VALUE_SHIFT);
        let fell = (self.words.load(vector) >> (self.cohorts.load(vector) & 31) ^ raised >> 31) & 1;
        (PackedPattern { set: self.sets.load(vector), order: raised ^ fell << 31 }, fell ^ 1)
    }
}
