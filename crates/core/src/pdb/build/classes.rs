//! Fills a class table by Dijkstra's algorithm from its goals, a cost at a time and on all threads.
//!
//! There is no queue. For each cost, threads scan the table for the entries that have it and lower their neighbours.
//! The tables that suit [`sweeps`] or [`runs`] get the same values from those, several times as fast.

use std::{
    mem,
    sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use bytemuck::cast_slice_mut;
use rayon::prelude::*;

use super::{runs, sweeps};
use crate::{
    Result,
    pdb::{
        index::{ClassGraph, ClassId, ClassIndex, Measure, TableKey},
        table::{ClassTable, OnProgress, UNREACHED, file::Image},
    },
    sys::{Level, as_atomic, prefetch, with_cpu},
};

const WORDS_IN_A_TASK: usize = 1 << 14;
/// The neighbours of this many entries are all on their way from memory before any is read.
const ENTRIES_AT_ONCE: usize = 24;

pub fn build_classes(id: &ClassId, level: Level, on_progress: OnProgress) -> Result<ClassTable> {
    let index = ClassIndex::new(id.clone());
    let graph = ClassGraph::new(&index);
    let mut image = Image::new(ClassTable::payload_bytes(&index))?;
    image.payload().par_chunks_mut(8 * WORDS_IN_A_TASK).for_each(|bytes| bytes.fill(UNREACHED));
    if sweeps::suits(id) {
        sweeps::fill(&graph, &mut image.payload()[..index.len], level, on_progress)?;
    } else if let (Measure::Runs, Some(quarters)) = (id.measure, &index.quarters) {
        runs::fill(&graph, quarters, &mut image.payload()[..index.len], level, on_progress)?;
    } else {
        fill(&graph, image.payload(), level, on_progress)?;
    }
    let histogram = ClassTable::count_values(&image.payload()[..index.len]);
    Ok(ClassTable::new(image.seal(&TableKey::Class(id.clone()), histogram)?, index))
}

/// Gives each entry its value. The payload is whole words, in which every entry is unreached.
fn fill(graph: &ClassGraph, payload: &mut [u8], level: Level, on_progress: OnProgress) -> Result<()> {
    let index = graph.index;
    let words = as_atomic(cast_slice_mut(payload));
    let is_excess = index.id.measure == Measure::Excess;
    let search = Search { graph, words, highest: 0.into(), settled: 0.into() };
    graph.each_goal(&mut |entry| _ = search.lower(entry, 0));
    for cost in (0..UNREACHED).take_while(|&cost| cost <= search.highest.load(Relaxed)) {
        (0..words.len().div_ceil(WORDS_IN_A_TASK))
            .into_par_iter()
            .for_each(|task| with_cpu!(level, _cpu => search.settle(task, cost)));
        let by_entries = search.settled.load(Relaxed) as f64 / index.len as f64;
        on_progress(if is_excess { f64::from(cost) / f64::from(UNREACHED) } else { by_entries })?;
    }
    if is_excess {
        let blanks = index.id.shape.cells() - index.tiles;
        let placings = payload[..index.len].par_chunks_mut(blanks).enumerate();
        placings.for_each(|(at, values)| {
            with_cpu!(level, _cpu => graph.follow_leaders(at * blanks, values));
        });
    }
    Ok(())
}

struct Search<'a> {
    graph: &'a ClassGraph<'a>,
    /// Eight entries each.
    words: &'a [AtomicU64],
    highest: AtomicU8,
    settled: AtomicUsize,
}

impl Search<'_> {
    /// Returns whether the entry was above `cost`. The result is the same in whatever order threads come.
    #[inline(always)]
    fn lower(&self, entry: usize, cost: u8) -> bool {
        let lowered = |word: u64| {
            let mut values = word.to_ne_bytes();
            (mem::replace(&mut values[entry % 8], cost) > cost).then_some(u64::from_ne_bytes(values))
        };
        self.words[entry / 8].fetch_update(Relaxed, Relaxed, lowered).is_ok()
    }

    /// Lowers the neighbours of this task's entries that have `cost`. One that comes to have it too is settled at once,
    /// since the scan may have passed it.
    #[inline(always)]
    fn settle(&self, task: usize, cost: u8) {
        const LOW_BITS: u64 = u64::MAX / 255 * 127;
        let mut entries = Vec::new();
        let mut offers = Vec::new();
        let mut highest = 0;
        for (at, word) in self.words.iter().enumerate().skip(task * WORDS_IN_A_TASK).take(WORDS_IN_A_TASK) {
            // Only a byte of 0 leaves its top bit clear when its low bits are added to 127.
            let differences = u64::from_le_bytes(word.load(Relaxed).to_ne_bytes()) ^ (u64::MAX / 255 * u64::from(cost));
            let mut matches = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
            while matches != 0 {
                entries.push(8 * at + matches.trailing_zeros() as usize / 8);
                matches &= matches - 1;
            }
        }
        self.settled.fetch_add(entries.len(), Relaxed);
        while !entries.is_empty() {
            for entry in entries.drain(entries.len().saturating_sub(ENTRIES_AT_ONCE)..) {
                self.graph.each_neighbour(
                    entry,
                    #[inline(always)]
                    |neighbour, _, back| {
                        prefetch(&self.words[neighbour / 8]);
                        offers.push((neighbour, (u32::from(cost) + back).min(UNREACHED.into()) as u8));
                    },
                );
            }
            for (neighbour, offer) in offers.drain(..) {
                if self.lower(neighbour, offer) {
                    highest = highest.max(offer);
                    entries.extend((offer == cost).then_some(neighbour));
                }
            }
        }
        self.highest.fetch_max(highest, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kernel, pdb::index::TileClass};

    #[test]
    fn sweeps_give_the_values_of_dijkstras_algorithm() {
        let one = |cell: u32, weight| TileClass { ends: 1 << cell, required: 1 << cell, size: 1, weight };
        let some = |ends, size, weight| TileClass { ends, required: 0, size, weight };
        for (shape, blank_ends, classes) in [
            ("3x4", 1, vec![one(1, 1), one(2, 24), one(5, 7), one(6, 23), one(11, 2)]),
            ("5x2", 1 << 9, vec![one(0, 3), one(1, 24), one(2, 24), one(3, 1), one(4, 9), one(5, 20)]),
            ("4x4", 0xff00, vec![some(0x000f, 2, 5), some(0x0f00, 2, 1), one(5, 11)]),
            ("3x3", 0x1ff, vec![some(0b111, 3, 2), some(0b111_000, 3, 1), one(7, 4)]),
            ("6x6", 1, vec![one(35, 1), one(34, 2), one(29, 3)]),
        ] {
            let id = ClassId { shape: shape.parse().unwrap(), measure: Measure::Excess, blank_ends, classes };
            let index = ClassIndex::new(id);
            let graph = ClassGraph::new(&index);
            let mut words = vec![u64::MAX; index.len.div_ceil(8)];
            let expected = cast_slice_mut(&mut words);
            fill(&graph, expected, Kernel::Portable.level(), &|_| Ok(())).unwrap();
            assert!(expected[..index.len].iter().any(|&value| value > 0 && value < UNREACHED));
            for kernel in [Kernel::Portable, Kernel::Auto] {
                let mut values = vec![UNREACHED; index.len];
                sweeps::fill(&graph, &mut values, kernel.level(), &|_| Ok(())).unwrap();
                assert!(values == expected[..index.len], "{shape}");
            }
        }
    }
}
