//! A partition laid on one shape, and how it adapts to each home of the blank.

use std::{array, cmp::Reverse, iter};

use itertools::Itertools;

use crate::{
    Shape,
    pdb::index::{Encoding, Grid, MAX_CELLS, TableId, cells_in, image},
    puzzle::Symmetry,
};

/// A board's cells, parted into the homes of disjoint patterns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partition {
    /// The board's shape.
    pub shape: Shape,
    /// Disjoint sets of cells. With `spare`, they cover the board.
    pub groups: Vec<u32>,
    /// Where the blank is drawn. The group that holds the real home takes this cell in its place.
    pub spare: Option<usize>,
    /// How its tables store their values.
    pub encoding: Encoding,
}

/// One pattern of a partition, and the table that holds its values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Placement {
    pub table: TableId,
    /// The table's cell for each cell of the board.
    pub table_cell: [u8; MAX_CELLS],
    /// The home on the board of each of the table's labels.
    pub homes: Vec<u8>,
}

impl Partition {
    /// Compact groups of the given numbers of cells, cut from a walk to and fro along bands two or
    /// three cells wide.
    pub fn in_bands(shape: Shape, sizes: &[usize], encoding: Encoding) -> Partition {
        let tall = shape.upright();
        let bands = tall.cols() / 2;
        let mut walk = (0..tall.cells()).sorted_by_cached_key(|&cell| {
            let (row, col) = tall.locate(cell);
            let band = (col / 2).min(bands - 1);
            (band, if band % 2 == 0 { row } else { tall.rows() - row })
        });

        let groups = sizes.iter().map(|&size| walk.by_ref().take(size).map(|cell| 1_u32 << cell).sum());
        let partition = Partition { shape: tall, groups: groups.collect(), spare: None, encoding };
        partition.turned_onto(shape).expect("a shape is its upright form or the transpose of that")
    }

    /// The same partition on `shape`, if that is its own shape or the transpose.
    pub fn turned_onto(&self, shape: Shape) -> Option<Partition> {
        let symmetry = Symmetry::between(self.shape, shape).next()?;
        Some(Partition { shape, ..self.seen_through(symmetry) })
    }

    fn seen_through(&self, symmetry: Symmetry) -> Partition {
        let groups = self.groups.iter().map(|&group| image(group, symmetry)).collect();
        Partition { groups, spare: self.spare.map(|cell| symmetry.cell(cell)), ..*self }
    }

    /// Each view is a whole partition of the tiles, so each gives a lower bound of its own.
    pub fn views(&self, home: usize, reflection: bool) -> Vec<Vec<Placement>> {
        let mut turns = Symmetry::between(self.shape, self.shape)
            .map(|symmetry| {
                let turned = self.seen_through(symmetry);
                (turned.misfit(home), symmetry.transposes, turned.patterns(home))
            })
            .sorted_by_cached_key(|&(misfit, ..)| misfit);
        let (best_misfit, transposed, first) = turns.next().expect("the identity is a symmetry");
        // On a square the second view splits the other way. On other shapes it is a flip, and one that
        // fits worse would cost large new tables for little gain.
        let square = self.shape.rows() == self.shape.cols();
        let second = turns.find(|(misfit, transposes, patterns)| {
            let suits = if square { *transposes != transposed } else { *misfit == best_misfit };
            reflection && suits && (square || *patterns != first)
        });
        let second = second.map(|(.., patterns)| patterns).filter(|patterns| *patterns != first);
        let place = |patterns: Vec<u32>| patterns.into_iter().map(|cells| self.place(cells, home)).collect();
        iter::once(first).chain(second).map(place).collect()
    }

    /// Lower is better: the home is near the spare cell, or else in a large group.
    fn misfit(&self, home: usize) -> (u32, Reverse<u32>) {
        match self.spare {
            Some(spare) => (self.shape.distance(spare, home), Reverse(0)),
            None => {
                let holder = self.groups.iter().find(|&group| group >> home & 1 == 1);
                (0, Reverse(holder.map_or(0, |group| group.count_ones())))
            }
        }
    }

    fn patterns(&self, home: usize) -> Vec<u32> {
        let spare = self.spare.map_or(0, |cell| 1 << cell);
        let adapt = |&group: &u32| if group >> home & 1 == 1 { group ^ (1 << home) | spare } else { group };
        let patterns = self.groups.iter().map(adapt).filter(|&cells| cells != 0).sorted_unstable().collect_vec();
        debug_assert_eq!(patterns.iter().sum::<u32>(), Grid::new(self.shape).all ^ 1 << home);
        patterns
    }

    /// The table that serves a pattern of these cells when the blank has this home, and how to read it.
    pub fn place(&self, cells: u32, home: usize) -> Placement {
        let (table, symmetry) = TableId::serving(self.shape, cells, home, self.encoding);
        let table_cell = array::from_fn(|cell| if cell < self.shape.cells() { symmetry.cell(cell) as u8 } else { 0 });
        let homes = cells_in(cells).sorted_by_cached_key(|&home| table_cell[home]).map(|home| home as u8).collect();
        Placement { table, table_cell, homes }
    }

    /// The tables that these homes of the blank need.
    pub fn tables(&self, homes: impl IntoIterator<Item = usize>, reflection: bool) -> Vec<TableId> {
        let views = homes.into_iter().flat_map(|home| self.views(home, reflection));
        let tables = views.flatten().map(|placement| placement.table);
        // The largest is built first, so that the others are built while it is written.
        tables.sorted_by_cached_key(|&table| (Reverse(table.tiles()), table)).dedup().collect()
    }
}
