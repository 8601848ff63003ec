//! Every way to cut a board's tiles into four connected patterns of one size.

use itertools::Itertools;

use super::{Partition, Placement};
use crate::{
    Move, Shape,
    pdb::index::{Encoding, Grid, TableId},
};

/// The patterns of a partition, as sets of cells.
pub type Cover = [u32; 4];

/// Which patterns a catalogue may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    /// The patterns that hold a 2x2 block.
    Compact,
    Connected,
}

impl Tier {
    /// The strongest first.
    pub const ALL: [Tier; 2] = [Tier::Connected, Tier::Compact];

    fn admits(self, grid: Grid, cells: u32) -> bool {
        let (across, down) = joints(grid, cells);
        let is_connected = grid.region(grid.all ^ cells, cells.trailing_zeros() as usize) == cells;
        is_connected && (self == Tier::Connected || across & grid.shifted(across, Move::Up) & down != 0)
    }

    /// The partitions for one home of the blank. The two views of `usual` come first, so that a catalogue is never weaker
    /// than it is. It must have four patterns of one size.
    pub fn covers(self, usual: &Partition, home: usize) -> Vec<Cover> {
        self.covers_from(&self.patterns(usual.shape), usual, home)
    }

    fn patterns(self, shape: Shape) -> Vec<u32> {
        let grid = Grid::new(shape);
        grid.sets(shape.cells() / 4).filter(|&cells| self.admits(grid, cells)).collect()
    }

    fn covers_from(self, patterns: &[u32], usual: &Partition, home: usize) -> Vec<Cover> {
        let cells = |pattern: &Placement| pattern.homes.iter().map(|home| 1 << home).sum();
        let views = usual.views(home, true).into_iter();
        let mut covers =
            views.filter_map(|view| view.iter().map(cells).sorted_unstable().collect_array()).collect_vec();
        extend(&mut Vec::new(), Grid::new(usual.shape).all ^ 1 << home, patterns, &mut covers);
        covers
    }

    /// The tables that those partitions need.
    pub fn tables(self, usual: &Partition, homes: impl Iterator<Item = usize>) -> Vec<TableId> {
        let patterns = self.patterns(usual.shape);
        let serving = |home: usize| {
            patterns_in(&self.covers_from(&patterns, usual, home))
                .into_iter()
                .map(move |cells| TableId::serving(usual.shape, cells, home, Encoding::ZeroAware).0)
        };
        homes.flat_map(serving).sorted_unstable().dedup().collect()
    }
}

/// Each pattern once, in numerical order.
pub fn patterns_in(covers: &[Cover]) -> Vec<u32> {
    covers.iter().flatten().copied().sorted_unstable().dedup().collect()
}

/// The cells whose right neighbour is among them too, and those whose lower neighbour is.
fn joints(grid: Grid, cells: u32) -> (u32, u32) {
    (cells & grid.shifted(cells, Move::Left), cells & grid.shifted(cells, Move::Up))
}

/// Adds every way to cover the `free` cells. The lowest of them is covered first, so that each way comes once.
fn extend(chosen: &mut Vec<u32>, free: u32, patterns: &[u32], covers: &mut Vec<Cover>) {
    if let Ok(mut cover) = Cover::try_from(&chosen[..]) {
        cover.sort_unstable();
        return covers.extend((!covers.iter().take(2).any(|usual| *usual == cover)).then_some(cover));
    }
    let fitting = patterns.iter().copied().filter(|cells| cells & !free == 0).collect_vec();
    for &cells in fitting.iter().filter(|cells| cells.trailing_zeros() == free.trailing_zeros()) {
        chosen.push(cells);
        extend(chosen, free ^ cells, &fitting, covers);
        chosen.pop();
    }
}
