//! A batch of lanes, stored by columns and walked a vector at a time.

use std::{array, ops::Range};

use super::{Cpu, Lanes};

/// The lanes of the widest vector.
const WIDEST: usize = 16;
/// The lanes of a batch.
pub const BATCH: usize = 128;

/// One value for each lane of a batch, with room for a whole vector at any lane.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Column(pub [u32; BATCH + WIDEST]);

impl Column {
    pub const ZEROS: Column = Column([0; _]);

    #[inline(always)]
    pub fn get(&self, lane: usize) -> u32 {
        self.0[lane % BATCH]
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, vector: Vector<L>) -> L {
        vector.lanes.load(&self.0[vector.start % BATCH..])
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, start: usize, values: L) {
        values.store(&mut self.0[start % BATCH..]);
    }
}

/// Where one vector lies in a batch. The last may have idle lanes, which hold stale values.
#[derive(Clone, Copy)]
pub struct Vector<L> {
    pub start: usize,
    /// The number of each lane.
    pub lanes: L,
    count: usize,
}

impl<L: Lanes> Vector<L> {
    /// 1 in the lanes that are in use, and 0 in idle ones.
    #[inline(always)]
    pub fn in_use(self) -> L {
        if L::WIDTH == 1 { self.lanes.splat(1) } else { self.lanes.is_below(self.lanes.splat(self.count as u32)) }
    }
}

/// The vectors that cover the first lanes of a batch.
pub struct Vectors<L> {
    first_lanes: L,
    left: Range<usize>,
}

impl<L: Lanes> Vectors<L> {
    #[inline(always)]
    pub fn new(cpu: impl Cpu<Lanes = L>, count: usize) -> Self {
        Vectors {
            first_lanes: cpu.zeros().load(&array::from_fn::<_, WIDEST, _>(|lane| lane as u32)),
            left: 0..if L::WIDTH == 1 { count.min(BATCH) } else { count },
        }
    }
}

impl<L: Lanes> Iterator for Vectors<L> {
    type Item = Vector<L>;

    #[inline(always)]
    fn next(&mut self) -> Option<Vector<L>> {
        let Range { start, end: count } = self.left;
        if start >= count {
            return None;
        }
        self.left.start += L::WIDTH;
        Some(Vector { start, lanes: self.first_lanes + start as u32, count })
    }
}
