//! The simpler puzzle that a class table solves: its goals, and its moves with their costs.

use std::{array, iter, mem};

use super::{
    class_id::{MAX_CLASS_CELLS, MAX_CLASS_TILES, Measure},
    class_index::{ClassIndex, Placing, Unranker},
};
use crate::{
    Move,
    pdb::index::{cells_in, order},
};

pub struct ClassGraph<'a> {
    pub index: &'a ClassIndex,
    pub unranker: Unranker<'a>,
    /// By move, then by cell: the cell one step away, or the cell itself at an edge.
    steps: [[u8; MAX_CLASS_CELLS]; 4],
    /// By axis, then by place: the same cell's place along the other axis.
    pub crossed: [[u8; 256]; 2],
    /// By seen tile: its weight, and by cell that times the distance to the nearest cell where it may end.
    weights: Vec<u32>,
    potentials: Vec<[u32; MAX_CLASS_CELLS]>,
    first_col: u64,
    last_col: u64,
    all: u64,
}

impl Placing {
    /// Moves the blank to a place beside it, and any seen tile there to where the blank was.
    #[inline(always)]
    fn slide(&mut self, to: u8) {
        let from = mem::replace(&mut self.blank, to);
        for place in self.tiles.iter_mut() {
            *place = if *place == to { from } else { *place };
        }
    }
}

impl<'a> ClassGraph<'a> {
    pub fn new(index: &'a ClassIndex) -> Self {
        let shape = index.id.shape;
        let by_tile = || index.id.classes.iter().flat_map(|class| iter::repeat_n(class, class.size.into()));
        let nearest = |ends: u64, cell: usize| cells_in(ends).map(|end| shape.distance(cell, end)).min().unwrap_or(0);
        let crossed = |axis: usize| {
            let along = index.shape_along(axis);
            array::from_fn(|place| (place % along.cols() * along.rows() + place / along.cols()) as u8)
        };
        let first_col = (0..shape.rows()).map(|row| 1_u64 << (row * shape.cols())).sum();
        ClassGraph {
            index,
            unranker: Unranker::new(index),
            steps: Move::ALL.map(|step| array::from_fn(|cell| shape.neighbour(cell, step).unwrap_or(cell) as u8)),
            crossed: [0, 1].map(crossed),
            weights: by_tile().map(|class| class.weight.into()).collect(),
            potentials: by_tile()
                .map(|class| array::from_fn(|cell| u32::from(class.weight) * nearest(class.ends, cell)))
                .collect(),
            first_col,
            last_col: first_col << (shape.cols() - 1),
            all: u64::MAX >> (64 - shape.cells()),
        }
    }

    #[inline(always)]
    fn free_cells(&self, placing: &Placing) -> u64 {
        placing.tiles[..self.index.tiles].iter().fold(self.all, |free, &cell| free ^ 1 << cell)
    }

    /// The free cells that a blank can reach without moving a seen tile.
    #[inline(always)]
    fn region(&self, free: u64, blank: u8) -> u64 {
        let mut region = 1_u64 << blank;
        let cols = self.index.id.shape.cols();
        loop {
            let across = (region & !self.first_col) >> 1 | (region & !self.last_col) << 1;
            let wider = (region | across | region >> cols | region << cols) & free;
            if mem::replace(&mut region, wider) == wider {
                return region;
            }
        }
    }

    /// The regions that tiles in this set of cells leave.
    #[inline(always)]
    pub fn regions(&self, set: u64) -> impl Iterator<Item = u64> {
        let mut left = self.all ^ set;
        iter::from_fn(move || {
            let region = self.region(left, cells_in(left).next()? as u8);
            left ^= region;
            Some(region)
        })
    }

    /// The cells of a region that are beside this one, which is not in it.
    #[inline(always)]
    pub fn steps_into(&self, region: u64, from: u8) -> impl Iterator<Item = u8> {
        self.steps.iter().map(move |steps| steps[usize::from(from)]).filter(move |&to| region >> to & 1 == 1)
    }

    /// What a tile's step costs beyond the distances. A step towards home is paid for by them already, and a step away
    /// is paid twice.
    #[inline(always)]
    pub fn excess(&self, tile: usize, from: u8, to: u8) -> u32 {
        self.weights[tile] + self.potentials[tile][usize::from(to)] - self.potentials[tile][usize::from(from)]
    }

    /// The entry that stands for this placing in the search. Unseen tiles move for free in a table of excesses, so there
    /// it is the one with the blank in the lowest cell of its region.
    #[inline(always)]
    pub fn leader(&self, placing: &Placing) -> usize {
        let blank = match self.index.id.measure {
            Measure::Excess => self.region(self.free_cells(placing), placing.blank).trailing_zeros() as u8,
            _ => placing.blank,
        };
        self.index.entry_of(&Placing { blank, ..*placing })
    }

    /// For the entries of one placing of the tiles in a table of excesses, which lie side by side: gives each its
    /// leader's value.
    #[inline(always)]
    pub fn follow_leaders(&self, first_entry: usize, values: &mut [u8]) {
        let free = self.free_cells(&self.unranker.placing(first_entry));
        for region in self.regions(self.all ^ free) {
            let value = values[order::place(free, region.trailing_zeros() as usize)];
            for cell in cells_in(region) {
                values[order::place(free, cell)] = value;
            }
        }
    }

    /// Shows `visit` each neighbour of a leader, with the cost of going there and the cost of coming from there.
    #[inline(always)]
    pub fn each_neighbour(&self, entry: usize, mut visit: impl FnMut(usize, u32, u32)) {
        let mut placing = self.unranker.placing(entry);
        match self.index.id.measure {
            Measure::Moves => {
                for steps in &self.steps {
                    let mut next = placing;
                    let to = steps[usize::from(placing.blank)];
                    if to != placing.blank {
                        next.slide(to);
                        visit(self.index.entry_of(&next), 1, 1);
                    }
                }
            }
            // The run may leave the blank anywhere on its line, and the run after it goes across.
            Measure::Runs => {
                let start = placing.blank;
                let crossed = &self.crossed[placing.axis];
                for place in start..start + self.index.shape_along(placing.axis).cols() as u8 {
                    placing.slide(place);
                    let tiles = |tile: usize| crossed[usize::from(placing.tiles[tile])];
                    visit(self.index.entry(1 - placing.axis, crossed[usize::from(place)], tiles), 1, 1);
                }
            }
            Measure::Excess => {
                let free = self.free_cells(&placing);
                let region = self.region(free, placing.blank);
                for (tile, &from) in placing.tiles[..self.index.tiles].iter().enumerate() {
                    for to in self.steps_into(region, from) {
                        let mut next = placing;
                        next.tiles[tile] = to;
                        next.blank = self.region(free ^ 1 << from ^ 1 << to, from).trailing_zeros() as u8;
                        visit(self.index.entry_of(&next), self.excess(tile, from, to), self.excess(tile, to, from));
                    }
                }
            }
        }
    }

    /// Shows `visit` every set of cells that the seen tiles can occupy.
    pub fn each_set(&self, visit: &mut dyn FnMut(u64)) {
        each_subset(0, self.all, self.index.tiles as u32, visit);
    }

    /// Shows `visit` the leader of every goal, some more than once.
    pub fn each_goal(&self, visit: &mut dyn FnMut(usize)) {
        for blank in cells_in(self.index.id.blank_ends) {
            let placing = Placing { tiles: [u8::MAX; MAX_CLASS_TILES], blank: blank as u8, axis: 0 };
            self.place_classes(placing, 0, 1 << blank, visit);
        }
    }

    /// Places the classes from number `class` on, in every way that meets the goal.
    fn place_classes(&self, mut placing: Placing, class: usize, taken: u64, visit: &mut dyn FnMut(usize)) {
        let classes = &self.index.id.classes;
        let Some(wanted) = classes.get(class) else {
            if self.index.id.measure == Measure::Runs {
                let cross = |cell: u8| self.crossed[0][usize::from(cell)];
                visit(self.index.entry(1, cross(placing.blank), |tile| cross(placing.tiles[tile])));
            }
            return visit(self.leader(&placing));
        };
        let first_slot: usize = classes[..class].iter().map(|class| usize::from(class.size)).sum();
        let others = u32::from(wanted.size).checked_sub(wanted.required.count_ones());
        let Some(others) = others.filter(|_| wanted.required & taken == 0) else { return };
        each_subset(wanted.required, wanted.ends & !wanted.required & !taken, others, &mut |set| {
            for (cell, slot) in cells_in(set).zip(first_slot..) {
                placing.tiles[slot] = cell as u8;
            }
            self.place_classes(placing, class + 1, taken | set, visit);
        });
    }
}

/// Shows `visit` the `chosen` cells with every choice of `count` more from the `offered`.
fn each_subset(chosen: u64, offered: u64, count: u32, visit: &mut dyn FnMut(u64)) {
    if count == 0 {
        return visit(chosen);
    }
    for cell in cells_in(offered).take((offered.count_ones() + 1).saturating_sub(count) as usize) {
        each_subset(chosen | 1 << cell, offered >> cell >> 1 << cell << 1, count - 1, visit);
    }
}
