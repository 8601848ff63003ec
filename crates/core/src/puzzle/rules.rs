//! A problem without its start: which tile may end where, and what each costs to move.
//!
//! Tiles are known here by their *place* among the board's sorted numbers, so the blank is 0 and twins are neighbours.
//! On a board with each number once, a tile's place is its number.

use std::mem;

use itertools::Itertools;

use super::{Board, Cost, Goal, Shape, Unit, Units};
use crate::{Result, ensure, invalid, words};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub shape: Shape,
    /// By tile: its number.
    pub numbers: Vec<u8>,
    /// By tile: its *class*, which it shares with every tile that can take its place in the goal. A tile that the goal
    /// does not ask for has none.
    pub classes: Vec<Option<u8>>,
    /// By cell: the class that must end there, if any must.
    pub wanted: Vec<Option<u8>>,
    /// By tile: the units that one move of it costs.
    pub weights: Vec<Units>,
    pub is_multi_tile: bool,
}

impl Rules {
    /// The rules for boards with these tiles, and the unit of their weights.
    pub fn new(board: &Board, goal: &Goal, cost: &Cost) -> Result<(Rules, Unit)> {
        let shape = board.shape();
        let numbers = board.sorted_tiles();
        let (classes, wanted) = match goal.cell_classes(shape) {
            Some(wanted) => (classes_by_home(&numbers, &wanted, goal)?, wanted.into_iter().map(Some).collect()),
            None => {
                let wanted = goal.wanted_numbers(shape, &numbers)?;
                (classes_by_number(&numbers, &wanted)?, wanted)
            }
        };
        let (weights, unit) = cost.in_units(shape, &numbers)?;
        Ok((Rules { shape, numbers, classes, wanted, weights, is_multi_tile: *cost == Cost::MultiTile }, unit))
    }

    /// The first of the tiles with this number.
    pub fn tile_numbered(&self, number: u8) -> usize {
        self.numbers.partition_point(|&other| other < number)
    }

    /// The tile in each cell of a board that has these numbers. Twins take their places in reading order.
    pub fn tiles_on(&self, board: &Board) -> Vec<u8> {
        let mut next = [0_u8; Shape::MAX_CELLS];
        for tile in (0..self.numbers.len()).rev() {
            next[usize::from(self.numbers[tile])] = tile as u8;
        }
        let take = |&number: &u8| {
            let tile = next[usize::from(number)];
            next[usize::from(number)] = tile.wrapping_add(1);
            tile
        };
        board.tiles().iter().map(take).collect()
    }

    /// Whether this cell is as the goal wants it when it holds this tile.
    #[inline]
    pub fn is_content(&self, cell: usize, tile: usize) -> bool {
        self.wanted[cell].is_none() || self.wanted[cell] == self.classes[tile]
    }

    /// Whether these tiles, by cell, meet the goal.
    pub fn is_goal(&self, tiles: &[u8]) -> bool {
        tiles.iter().enumerate().all(|(cell, &tile)| self.is_content(cell, tile.into()))
    }

    /// The cells in which a tile can end. Those are the open ones too, unless the goal needs every tile of its class.
    pub fn ends(&self, tile: usize) -> impl Iterator<Item = usize> {
        let class = self.classes[tile];
        let count = |list: &[Option<u8>]| list.iter().filter(|&&other| other == class).count();
        let is_spare = class.is_none() || count(&self.classes) > count(&self.wanted);
        (0..self.wanted.len()).filter(move |&cell| self.wanted[cell].map_or(is_spare, |wanted| Some(wanted) == class))
    }

    /// Whether every move costs the same.
    pub fn has_even_weights(&self) -> bool {
        self.weights[1..].iter().all_equal()
    }

    /// Whether exactly one arrangement of the tiles meets the goal.
    pub fn has_one_goal(&self) -> bool {
        let mut is_taken = [false; Shape::MAX_CELLS + 1];
        let slot = |class: &Option<u8>| class.map_or(Shape::MAX_CELLS, usize::from);
        self.classes.iter().all(|class| !mem::replace(&mut is_taken[slot(class)], true))
    }
}

/// Each tile has the class of its blank-last home.
fn classes_by_home(numbers: &[u8], cell_classes: &[u8], goal: &Goal) -> Result<Vec<Option<u8>>> {
    let classes =
        (0..numbers.len()).map(|tile| Some(cell_classes[(tile + numbers.len() - 1) % numbers.len()])).collect_vec();
    match (1..numbers.len()).find(|&tile| numbers[tile - 1] == numbers[tile] && classes[tile - 1] != classes[tile]) {
        Some(tile) => Err(invalid!(
            "the twins numbered {} have homes in different classes of the goal {goal}; write the goal out as a board",
            numbers[tile]
        )),
        None => Ok(classes),
    }
}

/// A tile's class is its number, if the goal names that.
fn classes_by_number(numbers: &[u8], wanted: &[Option<u8>]) -> Result<Vec<Option<u8>>> {
    let asked = wanted.iter().flatten().counts();
    let held = numbers.iter().counts();
    for number in wanted.iter().flatten() {
        let held = held.get(number).unwrap_or(&0);
        ensure!(
            asked[number] <= *held,
            "the goal has {} numbered {number}, and the board has {held}",
            words::count(asked[number], "tile")
        );
    }
    Ok(numbers.iter().map(|number| asked.contains_key(number).then_some(*number)).collect())
}
