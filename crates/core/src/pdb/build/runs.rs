//! Fills a table of multi-tile moves by breadth-first search, where a board is one word of [`Quarters`].
//!
//! An entry is the tiles as they are read along an axis, and the line of the blank. A neighbour comes from putting the
//! blank somewhere on that line and reading along the other axis, which is a few shifts and look-ups. So each half of
//! the table is only read while the other is written, and threads that write one entry write the same value.

use std::{array, sync::atomic::Ordering::Relaxed};

use rayon::prelude::*;

use crate::{
    Result,
    pdb::{
        index::{ClassGraph, ClassId, Measure, Quarters},
        table::{OnProgress, UNREACHED},
    },
    sys::{Level, as_atomic_bytes, prefetch, with_cpu},
};

/// The entries that a task scans, and those whose neighbours are all on their way from memory before any is read.
const ENTRIES_IN_A_TASK: usize = 1 << 12;
const ENTRIES_AT_ONCE: usize = 32;

/// The most memory that this build takes beside the table: a word for each arrangement of the tiles.
pub fn working_bytes(id: &ClassId) -> f64 {
    if id.measure == Measure::Runs { 4.0 * id.entries() / (id.shape.rows() + id.shape.cols()) as f64 } else { 0.0 }
}

/// The way from the entries of one axis to those of the other.
struct Crossing<'a> {
    quarters: &'a Quarters,
    /// By an arrangement's number: its word, with no place for the blank.
    words: &'a [u32],
    /// The lines along this axis, and the places on each, which are the lines along the other.
    lines: usize,
    places: usize,
    /// By a byte's place in a word and its value: its labels where the other axis has them.
    crossed: [[u32; 256]; 4],
}

impl Crossing<'_> {
    #[inline(always)]
    fn each_neighbour(&self, entry: usize, mut visit: impl FnMut(usize)) {
        let word = self.words[(entry as u32 / self.lines as u32) as usize];
        let line = (entry as u32 % self.lines as u32) as usize;
        for place in 0..self.places {
            let below = (1 << (2 * (line * self.places + place))) - 1;
            let bytes = (word & below | (word & !below) << 2).to_le_bytes();
            let across = (0..4).fold(0, |across, at| across | self.crossed[at][usize::from(bytes[at])]);
            let below = (1 << (2 * (place * self.lines + line))) - 1;
            visit(self.quarters.number(across & below | across >> 2 & !below) * self.places + place);
        }
    }

    /// Gives the next value to whatever is unreached beside the entries of `from` that have this `value`, and counts those.
    fn spread(&self, from: &[u8], to: &mut [u8], value: u8, level: Level) -> usize {
        let to = as_atomic_bytes(to);
        let task = |(task, values): (usize, &[u8])| {
            let mut found = [0_u16; ENTRIES_IN_A_TASK];
            let mut count = 0;
            for (at, &other) in values.iter().enumerate() {
                found[count % ENTRIES_IN_A_TASK] = at as u16;
                count += usize::from(other == value);
            }
            let mut neighbours = Vec::with_capacity(ENTRIES_AT_ONCE * self.places);
            with_cpu!(level, _cpu => for entries in found[..count].chunks(ENTRIES_AT_ONCE) {
                for &at in entries {
                    self.each_neighbour(task * ENTRIES_IN_A_TASK + usize::from(at), #[inline(always)] |neighbour| {
                        prefetch(&to[neighbour]);
                        neighbours.push(&to[neighbour]);
                    });
                }
                for neighbour in neighbours.drain(..) {
                    neighbour.store(neighbour.load(Relaxed).min(value + 1), Relaxed);
                }
            });
            count
        };
        from.par_chunks(ENTRIES_IN_A_TASK).enumerate().filter(|(_, values)| values.contains(&value)).map(task).sum()
    }
}

/// Gives every entry of the table its value. All are unreached at first.
pub fn fill(
    graph: &ClassGraph,
    quarters: &Quarters,
    values: &mut [u8],
    level: Level,
    on_progress: OnProgress,
) -> Result<()> {
    let index = graph.index;
    let word = |number: usize| {
        let placing = graph.unranker.placing(number * index.blank_values[0]);
        quarters.word(|tile| placing.tiles[tile]) >> 2
    };
    let numbers = (0..index.starts[1] / index.blank_values[0]).into_par_iter();
    let words: Vec<u32> = numbers.map(|number| with_cpu!(level, _cpu => word(number))).collect();
    let crossings = [0, 1].map(|axis| {
        let crossed = |at: usize, byte: usize| {
            let label = |nth: usize| {
                (byte as u32 >> (2 * nth) & 3).wrapping_shl(2 * u32::from(graph.crossed[axis][4 * at + nth]))
            };
            (0..4).map(label).fold(0, |word, label| word | label)
        };
        Crossing {
            quarters,
            words: &words,
            lines: index.blank_values[axis],
            places: index.blank_values[1 - axis],
            crossed: array::from_fn(|at| array::from_fn(|byte| crossed(at, byte))),
        }
    });
    graph.each_goal(&mut |entry| values[entry] = 0);
    let (by_rows, by_columns) = values.split_at_mut(index.starts[1]);
    let mut settled = 0;
    for value in 0..UNREACHED {
        let count = crossings[0].spread(by_rows, by_columns, value, level)
            + crossings[1].spread(by_columns, by_rows, value, level);
        if count == 0 {
            break;
        }
        settled += count;
        on_progress(settled as f64 / index.len as f64)?;
    }
    Ok(())
}
