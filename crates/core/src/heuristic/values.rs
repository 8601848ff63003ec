//! A classic table as a plain array, in an order that other programs can work out.

use rayon::prelude::*;

use crate::{
    Board, Position, Result, error,
    pdb::{PartitionSpec, Store, index::order::locate},
    sys::{available_memory, in_pool},
    words,
};

/// The values of one pattern's classic table for one goal, from [`Solver::pattern_values`](crate::Solver::pattern_values).
///
/// An entry's number is the lexicographic rank of its tiles' cells, lowest tile first. That is the order of Python's
/// `itertools.permutations(range(cells), tiles)`. A placing that no moves lead to has 255.
#[derive(Clone, Debug)]
pub struct PatternValues {
    goal: Board,
    /// From the lowest tile up.
    pub(super) homes: Vec<u8>,
    pub(super) values: Vec<u8>,
}

/// The number of the entry whose tiles stand in these cells, of so many in all.
#[inline(always)]
pub fn rank(placing: impl Iterator<Item = u8>, cells: usize) -> usize {
    let mut taken = 0_u32;
    let mut rank = 0;
    for (placed, cell) in placing.enumerate() {
        rank = rank * (cells - placed) + (!taken & ((1 << cell) - 1)).count_ones() as usize;
        taken |= 1 << cell;
    }
    rank
}

/// The cells of the tiles in the entry with this number.
pub fn unrank(mut rank: usize, tiles: usize, cells: usize) -> Vec<u8> {
    let mut placing = vec![0; tiles];
    for placed in (0..tiles).rev() {
        let cell = (rank % (cells - placed)) as u8;
        rank /= cells - placed;
        placing[placed] = cell;
        for later in &mut placing[placed + 1..] {
            *later += u8::from(*later >= cell);
        }
    }
    placing
}

impl PatternValues {
    pub(crate) fn load(goal: &Board, tiles: &[u8], store: &Store) -> Result<PatternValues> {
        let partition = PartitionSpec::classic_lists([tiles])?.for_goal(goal)?;
        let cells = goal.tiles().len();
        let entries: f64 = (0..tiles.len()).map(|placed| (cells - placed) as f64).product();
        // The table and the array are in memory together.
        if let Some(free) = available_memory().filter(|&free| 2.0 * entries > free as f64) {
            let [needed, free] = [(2.0 * entries) as u64, free].map(words::bytes);
            return Err(error!(
                DoesNotFit,
                "the values of {} tiles need {needed} of memory, and {free} is free",
                tiles.len()
            ));
        }
        let placement = partition.place(partition.groups[0], goal.blank());
        let table = store.load_patterns(&[placement.table])?.remove(0);
        let mut homes = placement.homes.clone();
        homes.sort_by_cached_key(|&home| goal.tiles()[usize::from(home)]);
        let labels: Vec<usize> =
            homes.iter().filter_map(|home| placement.homes.iter().position(|it| it == home)).collect();

        // The entries that differ only in the last tile's cell lie side by side.
        let last = tiles.len() - 1;
        let fill = |(run, values): (usize, &mut [u8])| {
            let others = unrank(run, last, cells);
            let mut by_label = vec![0; labels.len()];
            for (&label, &cell) in labels.iter().zip(&others) {
                by_label[label] = placement.table_cell[usize::from(cell)];
            }
            for (value, cell) in values.iter_mut().zip((0..cells).filter(|&cell| !others.contains(&(cell as u8)))) {
                by_label[labels[last]] = placement.table_cell[cell];
                let (set, order) = locate(&by_label);
                *value = *table.byte(set, order);
            }
        };
        let mut values = vec![0; entries as usize];
        in_pool(store.threads, || {
            values.par_chunks_mut(cells - last).enumerate().for_each(fill);
            Ok(())
        })?;
        Ok(PatternValues { goal: goal.clone(), homes, values })
    }

    /// Each entry's value.
    pub fn values(&self) -> &[u8] {
        &self.values
    }

    /// The number of a board's entry.
    ///
    /// # Errors
    /// If the board does not have the goal's shape and tiles.
    pub fn entry(&self, board: &Board) -> Result<usize> {
        let position = Position::new(board, &self.goal)?;
        Ok(rank(self.homes.iter().map(|&home| position.cell_of(home)), board.tiles().len()))
    }
}
