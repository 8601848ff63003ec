//! Turns groups of a problem's tiles into the class tables that see them.

use std::array;

use itertools::Itertools;

use crate::{
    pdb::index::{ClassId, MAX_CLASS_CELLS, Measure, TileClass},
    puzzle::{Rules, Units},
};

/// A table of excesses counts a move as at most this much, so that a byte holds several detours of its heaviest tile.
const HEAVIEST: Units = 24;

/// One table, as it is laid over a problem.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Layout {
    pub id: ClassId,
    /// The problem's tile for each tile that the table sees.
    pub tiles: Vec<u8>,
    /// By the board's axis, then by cell: its place in the table, when that is read along the same line.
    pub places: [[u8; MAX_CLASS_CELLS]; 2],
    /// Whether the table lies across the board, so that its rows are the board's columns.
    pub is_across: bool,
    /// The problem's units in 1 of an entry.
    pub unit: Units,
}

/// A heuristic's tables, view by view. A view is one table, or several of excesses that add up.
pub type Layouts = Vec<Vec<Layout>>;

impl Layout {
    /// The table that sees each group as a class. The board must have no more cells than a class table can.
    ///
    /// A table of excesses measures a tile's distance as the problem does, so there a group must be part of one class
    /// of the goal. It leaves out a group that is too light to show beside the others.
    pub fn new(rules: &Rules, measure: Measure, groups: &[Vec<u8>]) -> Layout {
        let lightest = |tiles: &[u8]| tiles.iter().map(|&tile| rules.weights[usize::from(tile)]).min().unwrap_or(1);
        let unit = match measure {
            Measure::Excess if !rules.has_even_weights() => {
                groups.iter().map(|it| lightest(it)).max().unwrap_or(1).div_ceil(HEAVIEST)
            }
            _ => rules.weights[1..].iter().copied().min().unwrap_or(1),
        };
        let groups = groups.iter().filter(|tiles| lightest(tiles) >= unit).collect_vec();

        let ends = |tile: u8| rules.ends(tile.into()).map(|cell| 1_u64 << cell).sum::<u64>();
        let class = |tiles: &&Vec<u8>| {
            let holds_all = |class: &Option<u8>| {
                (0..).zip(&rules.classes).all(|(tile, it): (usize, _)| it != class || tiles.contains(&(tile as u8)))
            };
            let required = rules.wanted.iter().enumerate().filter(|(_, class)| class.is_some() && holds_all(class));
            TileClass {
                ends: tiles.iter().fold(0, |all, &tile| all | ends(tile)),
                required: required.map(|(cell, _)| 1 << cell).sum(),
                size: tiles.len() as u8,
                weight: if measure == Measure::Excess { (lightest(tiles) / unit) as u8 } else { 1 },
            }
        };
        let drawn =
            ClassId { shape: rules.shape, measure, blank_ends: ends(0), classes: groups.iter().map(class).collect() };
        let (mut id, symmetry, mut order) = drawn.serving();
        // The last class needs no index: its tiles fill the cells that the other classes leave.
        if measure != Measure::Excess && id.tiles() + 1 == rules.shape.cells() {
            let largest = (0..order.len()).max_by_key(|&at| id.classes[at].size).expect("a board has tiles");
            id.classes.remove(largest);
            order.remove(largest);
        }
        let is_across = measure == Measure::Runs && symmetry.transposes;
        let places = [0, 1].map(|axis| {
            array::from_fn(|cell| {
                match (id.shape.locate(symmetry.cell(cell % id.shape.cells())), axis ^ usize::from(is_across)) {
                    ((row, col), 1) if measure == Measure::Runs => (col * id.shape.rows() + row) as u8,
                    ((row, col), _) => (row * id.shape.cols() + col) as u8,
                }
            })
        });
        Layout { tiles: order.iter().flat_map(|&at| groups[at]).copied().collect(), id, places, is_across, unit }
    }
}
