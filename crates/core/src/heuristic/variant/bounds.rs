//! A heuristic for any problem: the tiles' distances from home, and class tables. The largest bound counts.

use std::{array, ops::Range, sync::Arc};

use itertools::{Itertools, chain};

use super::{
    Weighted,
    layout::{Layout, Layouts},
};
use crate::{
    Result, Table, ensure,
    pdb::{
        ClassTable, Kind, Store,
        index::{MAX_CLASS_CELLS, MAX_CLASS_TILES, Measure},
    },
    puzzle::{Rules, Units},
};

/// The most tables of excesses, in all views together. A node carries the value of each.
pub const MOST_ADDENDS: usize = 16;

/// How many steps count for a tile that is so many rows and columns from home. It is never more than their sum.
pub type Steps = fn(usize, usize) -> usize;

#[derive(Default)]
pub struct VariantHeuristic {
    pub cells: usize,
    /// By tile, then by cell: what the tile adds to a board's *distance*. That is its weight times its steps to the
    /// nearest cell where it may end. In the multi-tile metric it is the steps up or down, above 16 bits for those across.
    pub distances: Vec<Units>,
    /// In the multi-tile metric, the most tiles that a vertical move carries, and a horizontal one.
    pub longest_runs: Option<[Units; 2]>,
    /// Every board but a goal costs at least this.
    pub lightest: Units,
    /// The tables that count every move, each of which is a view by itself.
    pub wholes: Vec<Lookup>,
    pub sums: Vec<Sum>,
    /// The tables of excesses of all the sums.
    pub addends: Vec<Lookup>,
    pub custom: Option<Weighted>,
}

/// A view that is the distance, plus the excesses of some addends.
pub struct Sum {
    pub addends: Range<usize>,
    /// By tile: the addend that sees it.
    pub addend_of: Vec<Option<u8>>,
}

pub struct Lookup {
    table: Arc<ClassTable>,
    layout: Layout,
    /// The layout's tiles, in an array that needs no bounds check.
    tiles: [u8; MAX_CLASS_TILES],
}

impl Lookup {
    fn new(table: Arc<ClassTable>, layout: Layout) -> Lookup {
        Lookup { table, tiles: array::from_fn(|at| layout.tiles.get(at).copied().unwrap_or(0)), layout }
    }

    /// The entry for a board whose tiles are in these cells. In the multi-tile metric, the next run is along `axis`.
    #[inline(always)]
    pub fn entry<const CELLS: usize>(&self, cells: &[u8; CELLS], axis: usize) -> &u8 {
        let Layout { places, is_across, .. } = &self.layout;
        let place = |tile: u8| places[axis % 2][usize::from(cells[usize::from(tile) % CELLS]) % MAX_CLASS_CELLS];
        let entry = self.table.index.entry(axis ^ usize::from(*is_across), place(0), |seen| place(self.tiles[seen]));
        &self.table.file.payload()[entry]
    }

    /// The problem's units in an entry's value.
    #[inline(always)]
    pub fn units(&self, value: u8) -> Units {
        Units::from(value) * self.layout.unit
    }
}

impl VariantHeuristic {
    pub fn load(rules: &Rules, layouts: Layouts, steps: Steps, store: &Store) -> Result<VariantHeuristic> {
        let ids = layouts.iter().flatten().map(|layout| layout.id.clone()).collect_vec();
        let addend_count = ids.iter().filter(|id| id.measure == Measure::Excess).count();
        ensure!(
            addend_count <= MOST_ADDENDS,
            "this heuristic adds up {addend_count} tables, and the limit is {MOST_ADDENDS}"
        );
        let mut tables = store.load_classes(&ids)?.into_iter();
        let mut wholes = Vec::new();
        let mut sums = Vec::new();
        let mut addends = Vec::new();
        for view in layouts {
            let first = addends.len();
            let mut addend_of = vec![None; rules.shape.cells()];
            for (layout, table) in view.into_iter().zip(&mut tables) {
                if layout.id.measure == Measure::Excess {
                    for &tile in &layout.tiles {
                        addend_of[usize::from(tile)] = Some(addends.len() as u8);
                    }
                    addends.push(Lookup::new(table, layout));
                } else {
                    wholes.push(Lookup::new(table, layout));
                }
            }
            sums.extend((addends.len() > first).then_some(Sum { addends: first..addends.len(), addend_of }));
        }
        Ok(VariantHeuristic { wholes, sums, addends, ..VariantHeuristic::without_tables(rules, steps) })
    }

    pub fn without_tables(rules: &Rules, steps: Steps) -> VariantHeuristic {
        let shape = rules.shape;

        VariantHeuristic {
            cells: shape.cells(),
            distances: (0..shape.cells()).flat_map(|tile| distances(rules, tile, steps)).collect(),
            longest_runs: rules.is_multi_tile.then_some([shape.rows() as Units - 1, shape.cols() as Units - 1]),
            lightest: rules.weights[1..].iter().copied().min().unwrap_or(1),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn distance(&self, tile: u8, cell: u8) -> Units {
        self.distances[usize::from(tile) * self.cells + usize::from(cell)]
    }

    /// The bound that a board's distance gives, for a board that is no goal.
    #[inline(always)]
    pub fn least_cost(&self, distance: Units) -> Units {
        let Some([vertical, horizontal]) = self.longest_runs else { return distance.max(self.lightest) };
        // With tables, this weak bound is not worth its divisions.
        if !self.wholes.is_empty() {
            return 1;
        }
        // A run changes just one of the two terms, and by at most 1, so this bound is consistent.
        ((distance >> 16).div_ceil(vertical) + (distance & 0xffff).div_ceil(horizontal)).max(1)
    }

    /// Whether one table sees every tile that the goal asks for in its own class, which makes its values exact or
    /// nearly so.
    pub fn is_sharp(&self, rules: &Rules) -> bool {
        let classes = rules.classes[1..].iter().unique().count();
        let sees_all = |lookup: &Lookup| lookup.layout.id.classes.len() + 1 >= classes;
        rules.has_even_weights() && matches!(&self.wholes[..], [lookup] if sees_all(lookup))
    }

    pub fn tables(&self) -> Vec<Arc<Table>> {
        let tables =
            chain(&self.wholes, &self.addends).map(|lookup| Arc::new(Table(Kind::Class(lookup.table.clone()))));
        tables.unique_by(|table| table.name()).sorted_by_cached_key(|table| table.name()).collect()
    }
}

fn distances(rules: &Rules, tile: usize, steps: Steps) -> impl Iterator<Item = Units> {
    let shape = rules.shape;
    let ends = rules.ends(tile).collect_vec();
    (0..shape.cells()).map(move |cell| {
        let (row, col) = shape.locate(cell);
        let nearest = |[with_rows, with_cols]: [usize; 2]| {
            let gaps = ends.iter().map(|&end| shape.locate(end)).map(|end| (end.0.abs_diff(row), end.1.abs_diff(col)));
            gaps.map(|(rows, cols)| steps(with_rows * rows, with_cols * cols)).min().unwrap_or(0) as Units
        };
        rules.weights[tile]
            * if rules.is_multi_tile { nearest([1, 0]) << 16 | nearest([0, 1]) } else { nearest([1, 1]) }
    })
}
