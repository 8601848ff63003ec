//! Which entries of the network a board looks up. One numbering serves every shape and goal.
//!
//! A tile's *symbol* is its displacement from home, clipped to ±3 on each axis, and the blank has a symbol of its own.
//! The symbols are laid out on two grids: at the tiles' homes, and at their cells. A *tuple* is two or four nearby slots
//! of a grid, and has a table for each of nine *zones*: four corners, four edges and the middle. Beside the tuples, each
//! tile looks up entries of its own, by its home and its cell.

use std::{array, ops::Range};

const REACH: isize = 3;
const SYMBOLS_ON_AN_AXIS: usize = 7;
pub const BLANK: u8 = 49;
pub const SYMBOLS: usize = 50;
/// A block of four sees only which way each tile must go: nine *headings*, and the blank.
const HEADINGS: usize = 10;
/// By symbol.
pub const HEADING: [u8; 256] = {
    let (of_axis, mut headings, mut symbol) = ([0, 0, 0, 1, 2, 2, 2], [9; 256], 0);
    while symbol < BLANK as usize {
        headings[symbol] = 3 * of_axis[symbol / SYMBOLS_ON_AN_AXIS] + of_axis[symbol % SYMBOLS_ON_AN_AXIS];
        symbol += 1;
    }
    headings
};

/// From a pair's first slot to its second, in rows and columns. The grid of cells has only the first two kinds.
const PAIRS: [(isize, isize); 6] = [(0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0)];
pub const PAIRS_OF_HOMES: usize = 6;
pub const PAIRS_OF_CELLS: usize = 2;
const BLOCK: [(isize, isize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];
const ZONES: usize = 9;
const PAIR_TABLE: usize = SYMBOLS * SYMBOLS;
const BLOCK_TABLE: usize = HEADINGS.pow(4);
const LONGEST_SIDE: usize = 16;

const fn after(earlier: Range<usize>, count: usize) -> Range<usize> {
    earlier.end..earlier.end + count
}

/// Always zero. A tuple that would stick out of the board reads these, so that a slide needs no branches.
const ZEROS: Range<usize> = 0..BLOCK_TABLE;
const PAIR_TABLES: Range<usize> = after(ZEROS, (PAIRS_OF_HOMES + PAIRS_OF_CELLS) * ZONES * PAIR_TABLE);
const BLOCK_TABLES: Range<usize> = after(PAIR_TABLES, 2 * ZONES * BLOCK_TABLE);
/// A tile pays these for each step of its way home along an axis, by how far from home the step starts.
pub const STEPS_FROM_HOME: Range<usize> = after(BLOCK_TABLES, LONGEST_SIDE);
/// For each such step, by the length of the axis, the home and the step's place.
const STEPS_ON_AN_AXIS: Range<usize> = after(STEPS_FROM_HOME, LONGEST_SIDE.pow(3));
/// For each step of the Manhattan distance, by where the home lies from the blank's.
const STEPS_BY_HOME: Range<usize> = after(STEPS_ON_AN_AXIS, 2 * LONGEST_SIDE.pow(3));
/// For each step that has a fellow on the other axis, since a tile travels faster on a diagonal.
const DIAGONAL_STEPS: Range<usize> = after(STEPS_BY_HOME, LONGEST_SIDE);
/// By the symbol, and by how near the home is to each edge.
const NEAR_EDGES: Range<usize> = after(DIAGONAL_STEPS, 25 * SYMBOLS);
/// By how far the blank is from its home on each axis.
const BLANK_PLACES: Range<usize> = after(NEAR_EDGES, LONGEST_SIDE.pow(2));
/// How many entries a network has.
pub const ENTRIES: usize = BLANK_PLACES.end;

/// Where a block's table has the entry for these headings, in reading order.
#[inline(always)]
pub fn block_index(first: usize, second: usize, third: usize, fourth: usize) -> usize {
    ((first * HEADINGS + second) * HEADINGS + third) * HEADINGS + fourth
}

/// The first entry of a tuple's table, and the slots whose symbols are the digits of its index, highest first.
#[derive(Clone, Copy)]
pub struct Tuple<const SLOTS: usize> {
    pub table: u32,
    pub slots: [u8; SLOTS],
}

/// The tuples of one grid.
pub struct Tuples {
    /// By kind.
    pub pairs: Vec<Vec<Tuple<2>>>,
    pub blocks: Vec<Tuple<4>>,
}

impl Tuples {
    fn each_entry(&self, symbols: &[u8; 256], visit: &mut impl FnMut(usize)) {
        let symbol = |slot: u8| usize::from(symbols[usize::from(slot)]);
        for &Tuple { table, slots: [first, second] } in self.pairs.iter().flatten() {
            visit(table as usize + symbol(first) * SYMBOLS + symbol(second));
        }
        let heading = |slot: u8| usize::from(HEADING[symbol(slot)]);
        for &Tuple { table, slots: [first, second, third, fourth] } in &self.blocks {
            visit(table as usize + block_index(heading(first), heading(second), heading(third), heading(fourth)));
        }
    }
}

/// A shape and a goal, as the network sees them: mirrored so that the blank's home is in the lower right quarter.
pub struct Layout {
    pub(crate) cols: usize,
    pub(crate) blank_home: u8,
    /// The rows and the columns that the network sees.
    sides: [usize; 2],
    /// By cell: the row and the column that the network sees.
    places: Vec<[usize; 2]>,
    pub(crate) of_homes: Tuples,
    pub(crate) of_cells: Tuples,
}

impl Layout {
    /// Sides go up to 16. Training shows each board transposed as well, so a network scores both ways alike.
    pub fn new(rows: usize, cols: usize, blank_home: usize, is_transposed: bool) -> Layout {
        let mirrored = |line: usize, home: usize, side: usize| if 2 * home + 1 < side { side - 1 - line } else { line };
        let seen = |row: usize, col: usize| if is_transposed { [col, row] } else { [row, col] };
        let place = |cell: usize| {
            seen(mirrored(cell / cols, blank_home / cols, rows), mirrored(cell % cols, blank_home % cols, cols))
        };
        let (sides, places) = (seen(rows, cols), (0..rows * cols).map(place).collect::<Vec<_>>());
        let plane = Plane::new(sides, &places);
        let of_homes = plane.tuples(0..PAIRS_OF_HOMES, 0);
        let of_cells = plane.tuples(PAIRS_OF_HOMES..PAIRS_OF_HOMES + PAIRS_OF_CELLS, 1);
        Layout { cols, blank_home: blank_home as u8, sides, places, of_homes, of_cells }
    }

    /// How many cells the board has.
    pub fn cells(&self) -> usize {
        self.places.len()
    }

    /// The rows and the columns between two cells.
    pub(crate) fn gaps(&self, one: usize, other: usize) -> [usize; 2] {
        [0, 1].map(|axis| self.places[one][axis].abs_diff(self.places[other][axis]))
    }

    pub(crate) fn symbol(&self, home: usize, cell: usize) -> u8 {
        if home == self.blank_home.into() {
            return BLANK;
        }
        let on_axis = |axis: usize| {
            let displacement = self.places[home][axis] as isize - self.places[cell][axis] as isize;
            (displacement.clamp(-REACH, REACH) + REACH) as usize
        };
        (on_axis(0) * SYMBOLS_ON_AN_AXIS + on_axis(1)) as u8
    }

    /// Visits the entries that one tile looks up by itself.
    pub fn each_entry_of_tile(&self, home: usize, cell: usize, mut visit: impl FnMut(usize)) {
        let [down, across] = self.gaps(home, cell);
        if home == self.blank_home.into() {
            return visit(BLANK_PLACES.start + down * LONGEST_SIDE + across);
        }
        let mut edges = 0;
        for axis in 0..2 {
            let (side, from, to) = (self.sides[axis], self.places[cell][axis], self.places[home][axis]);
            for line in (from.min(to)..=from.max(to)).filter(|&line| line != to) {
                visit(STEPS_FROM_HOME.start + line.abs_diff(to));
                visit(STEPS_ON_AN_AXIS.start + ((side - 1) * LONGEST_SIDE + to) * LONGEST_SIDE + line);
            }
            let nearness = if 2 * to < side - 1 { to.min(2) } else { 4 - (side - 1 - to).min(2) };
            edges = 5 * edges + nearness;
        }
        let [rows_apart, cols_apart] = self.gaps(home, self.blank_home.into());
        let by_home = STEPS_BY_HOME.start + (rows_apart * LONGEST_SIDE + cols_apart) * 2 * LONGEST_SIDE;
        (by_home..by_home + down + across).for_each(&mut visit);
        DIAGONAL_STEPS.take(down.min(across)).for_each(&mut visit);
        visit(NEAR_EDGES.start + edges * SYMBOLS + usize::from(self.symbol(home, cell)));
    }

    /// Visits the entries that a board's tuples look up. `homes` has the home of each cell's tile.
    pub fn each_entry_of_tuples(&self, homes: &[u8], mut visit: impl FnMut(usize)) {
        let (at_homes, at_cells) = self.symbols(homes);
        self.of_homes.each_entry(&at_homes, &mut visit);
        self.of_cells.each_entry(&at_cells, &mut visit);
    }

    /// A board's symbols, on the grid of homes and on the grid of cells.
    pub(crate) fn symbols(&self, homes: &[u8]) -> ([u8; 256], [u8; 256]) {
        let (mut at_homes, mut at_cells) = ([0; 256], [0; 256]);
        for (cell, &home) in homes.iter().enumerate() {
            at_cells[cell] = self.symbol(home.into(), cell);
            at_homes[usize::from(home)] = at_cells[cell];
        }
        (at_homes, at_cells)
    }
}

/// The board's cells, in the rows and columns that the network sees.
struct Plane {
    sides: [usize; 2],
    cells: [[u8; LONGEST_SIDE]; LONGEST_SIDE],
}

impl Plane {
    fn new(sides: [usize; 2], places: &[[usize; 2]]) -> Plane {
        let mut cells = [[0; LONGEST_SIDE]; LONGEST_SIDE];
        for (cell, &[row, col]) in places.iter().enumerate() {
            cells[row][col] = cell as u8;
        }
        Plane { sides, cells }
    }

    /// The tuples of a grid, given the numbers of its pairs' tables and of its blocks' table.
    fn tuples(&self, pair_tables: Range<usize>, block_table: usize) -> Tuples {
        let pairs = pair_tables.zip(PAIRS).map(|(number, second)| {
            self.everywhere([(0, 0), second], PAIR_TABLES.start + number * ZONES * PAIR_TABLE, PAIR_TABLE)
        });
        let blocks = self.everywhere(BLOCK, BLOCK_TABLES.start + block_table * ZONES * BLOCK_TABLE, BLOCK_TABLE);
        Tuples { pairs: pairs.collect(), blocks }
    }

    /// A tuple of this form wherever it fits. Its zones' tables lie one after another, from `first_entry`.
    fn everywhere<const N: usize>(&self, form: [(isize, isize); N], first_entry: usize, table: usize) -> Vec<Tuple<N>> {
        let [rows, cols] = self.sides;
        let third = |lines: [usize; N], side: usize| match (lines.contains(&0), lines.contains(&(side - 1))) {
            (true, _) => 0,
            (false, false) => 1,
            (false, true) => 2,
        };
        let mut tuples = Vec::new();
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let in_rows = form.map(|(down, _)| row.wrapping_add_signed(down));
            let in_cols = form.map(|(_, across)| col.wrapping_add_signed(across));
            if in_rows.iter().all(|&row| row < rows) && in_cols.iter().all(|&col| col < cols) {
                let zone = 3 * third(in_rows, rows) + third(in_cols, cols);
                let slots = array::from_fn(|slot| self.cells[in_rows[slot]][in_cols[slot]]);
                tuples.push(Tuple { table: (first_entry + zone * table) as u32, slots });
            }
        }
        tuples
    }
}
