//! A network's score for one shape and goal, kept up to date slide by slide.
//!
//! A slide changes one symbol on the grid of homes and two on the grid of cells, so it reads only the tuples that hold
//! those three slots, whatever the size of the board.

use std::mem;

use crate::{
    Layout, Network,
    boards::Board,
    layout::{BLANK, HEADING, PAIRS_OF_CELLS, PAIRS_OF_HOMES, SYMBOLS, Tuples, block_index},
    network::{TABLES_END, Values},
};

/// Enough to change some choices, and too little to make them worse.
const NOISE: u64 = 5;

/// What one tile adds to a board's sums, where it stands.
#[derive(Clone, Copy)]
struct Placement {
    hash: u64,
    score: i32,
    distance: u8,
    symbol: u8,
}

/// The sums over a board that a beam needs.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    /// Zobrist's hash.
    pub hash: u64,
    pub score: i32,
    /// The Manhattan distance.
    pub distance: u32,
}

/// The tuples that hold one slot of a grid, by the slot's place in them.
#[derive(Clone, Copy)]
struct Memberships<const KINDS: usize> {
    pair_tables: [[u32; KINDS]; 2],
    partners: [[u8; KINDS]; 2],
    block_tables: [u32; 4],
    /// The three rows of three slots around this one, which its four blocks cover.
    around: [[u8; 3]; 3],
}

impl<const KINDS: usize> Memberships<KINDS> {
    fn of_each_slot(tuples: &Tuples) -> Box<[Self; 256]> {
        let none =
            Self { pair_tables: [[0; KINDS]; 2], partners: [[0; KINDS]; 2], block_tables: [0; 4], around: [[0; 3]; 3] };
        let mut each = Box::new([none; 256]);
        for (kind, pairs) in tuples.pairs.iter().enumerate() {
            for (pair, own) in pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
                let member = &mut each[usize::from(pair.slots[own])];
                member.pair_tables[own][kind] = pair.table;
                member.partners[own][kind] = pair.slots[1 - own];
            }
        }
        for block in &tuples.blocks {
            for own in 0..4 {
                let member = &mut each[usize::from(block.slots[own])];
                member.block_tables[own] = block.table;
                for place in 0..4 {
                    member.around[1 + place / 2 - own / 2][1 + place % 2 - own % 2] = block.slots[place];
                }
            }
        }
        each
    }

    /// Writes a symbol into the slot that these are for, and returns what the score gains.
    #[inline(never)]
    fn write(&self, values: Values, symbols: &mut [u8; 256], slot: u8, new: u8) -> i32 {
        let old = usize::from(mem::replace(&mut symbols[usize::from(slot)], new));
        let new = usize::from(new);
        let symbol = |slot: u8| usize::from(symbols[usize::from(slot)]);
        let gain = |table: u32, others: usize, old: usize, new: usize| {
            let rest = table as usize % TABLES_END + others;
            values.at(rest + new) - values.at(rest + old)
        };
        let mut sum = 0;
        for kind in 0..KINDS {
            sum += gain(self.pair_tables[0][kind], symbol(self.partners[0][kind]), old * SYMBOLS, new * SYMBOLS);
            sum += gain(self.pair_tables[1][kind], symbol(self.partners[1][kind]) * SYMBOLS, old, new);
        }
        let (old, new) = (usize::from(HEADING[old]), usize::from(HEADING[new]));
        let at = |row: usize, col: usize| usize::from(HEADING[symbol(self.around[row][col])]);
        let [first, second, third, fourth] = self.block_tables;
        sum + gain(
            first,
            block_index(0, at(1, 2), at(2, 1), at(2, 2)),
            block_index(old, 0, 0, 0),
            block_index(new, 0, 0, 0),
        ) + gain(
            second,
            block_index(at(1, 0), 0, at(2, 0), at(2, 1)),
            block_index(0, old, 0, 0),
            block_index(0, new, 0, 0),
        ) + gain(
            third,
            block_index(at(0, 1), at(0, 2), 0, at(1, 2)),
            block_index(0, 0, old, 0),
            block_index(0, 0, new, 0),
        ) + gain(fourth, block_index(at(0, 0), at(0, 1), at(1, 0), 0), old, new)
    }
}

/// What a beam makes small.
pub struct Score<'a> {
    pub(crate) layout: &'a Layout,
    values: Values<'a>,
    /// By home, then by cell.
    placements: Vec<Placement>,
    of_homes: Box<[Memberships<PAIRS_OF_HOMES>; 256]>,
    of_cells: Box<[Memberships<PAIRS_OF_CELLS>; 256]>,
}

impl<'a> Score<'a> {
    /// The score of this network under this layout.
    pub fn new(layout: &'a Layout, network: &'a Network) -> Self {
        let values = network.values();
        let placement = |index: usize| {
            let (home, cell, mut score) = (index / layout.cells(), index % layout.cells(), 0);
            layout.each_entry_of_tile(home, cell, |entry| score += values.at(entry));
            let symbol = layout.symbol(home, cell);
            let distance = if symbol == BLANK { 0 } else { layout.gaps(home, cell).iter().sum() };
            Placement { hash: scrambled(index as u64 + 1), score, distance: distance as u8, symbol }
        };
        Score {
            layout,
            values,
            placements: (0..layout.cells().pow(2)).map(placement).collect(),
            of_homes: Memberships::of_each_slot(&layout.of_homes),
            of_cells: Memberships::of_each_slot(&layout.of_cells),
        }
    }

    /// Adds a little noise to what each tile scores in each cell, so that a beam goes another way for each seed.
    pub fn perturb(&mut self, seed: u64) {
        for placement in &mut self.placements {
            placement.score += (scrambled(placement.hash ^ seed) % NOISE) as i32;
        }
    }

    /// The score of a whole board, given the home of each cell's tile.
    pub fn of(&self, homes: &[u8]) -> i32 {
        self.sums(homes).score
    }

    pub(crate) fn sums(&self, homes: &[u8]) -> Sums {
        let mut sums = Sums::default();
        for (cell, &home) in homes.iter().enumerate() {
            let placement = self.placement(home, cell as u8);
            sums.hash ^= placement.hash;
            sums.score += placement.score;
            sums.distance += u32::from(placement.distance);
        }
        self.layout.each_entry_of_tuples(homes, |entry| sums.score += self.values.at(entry));
        sums
    }

    #[inline(always)]
    fn placement(&self, home: u8, cell: u8) -> Placement {
        self.placements[usize::from(home) * self.layout.cells() + usize::from(cell)]
    }

    /// Slides the tile at `from` to the blank at `to`, and updates the board's sums.
    #[inline(always)]
    pub(crate) fn slide(&self, board: &mut Board, from: u8, to: u8, sums: &mut Sums) {
        let (home, blank) = (board.homes[usize::from(from)], self.layout.blank_home);
        let (before, after) = (self.placement(home, from), self.placement(home, to));
        let (blank_before, blank_after) = (self.placement(blank, to), self.placement(blank, from));
        board.homes.swap(from.into(), to.into());
        sums.hash ^= before.hash ^ after.hash ^ blank_before.hash ^ blank_after.hash;
        sums.distance = sums.distance + u32::from(after.distance) - u32::from(before.distance);
        sums.score += after.score - before.score + blank_after.score - blank_before.score
            + self.of_homes[usize::from(home)].write(self.values, board.symbols_at_homes, home, after.symbol)
            + self.of_cells[usize::from(to)].write(self.values, board.symbols_at_cells, to, after.symbol)
            + self.of_cells[usize::from(from)].write(self.values, board.symbols_at_cells, from, BLANK);
    }

    /// As [`slide`](Self::slide), where the sums are known already.
    #[inline(always)]
    pub(crate) fn slide_unscored(&self, board: &mut Board, from: u8, to: u8) {
        let home = board.homes[usize::from(from)];
        let symbol = self.placement(home, to).symbol;
        board.homes.swap(from.into(), to.into());
        board.symbols_at_homes[usize::from(home)] = symbol;
        board.symbols_at_cells[usize::from(to)] = symbol;
        board.symbols_at_cells[usize::from(from)] = BLANK;
    }
}

/// A number that looks random: two rounds of multiplying by the golden ratio and folding the halves.
fn scrambled(number: u64) -> u64 {
    let round = |number: u64| {
        let product = u128::from(number) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    round(round(number))
}
