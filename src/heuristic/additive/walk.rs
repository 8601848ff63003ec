//! Finds the value of a zero-aware entry by walking downhill to the goal and counting the steps.
//!
//! Each step waits for memory, so the walks of one board take turns and their waits overlap.

use super::Numbering;
use crate::{
    Move, Result,
    pdb::{
        MAX_CELLS, MAX_TILES, PatternTable, damaged, decode,
        index::{cells_in, order::locate},
    },
    sys::{One, prefetch},
};

/// A set of slides: 32 bits for each direction, by the tile's cell.
type Slides = u128;

pub(crate) struct Walk<'a> {
    table: &'a PatternTable,
    /// A search keeps this in the cache, and not the table's own index.
    index: Option<&'a Numbering<'a>>,
    /// These two are by label.
    cells: [u8; MAX_TILES],
    homes: [u8; MAX_TILES],
    /// By cell.
    labels: [u8; MAX_CELLS],
    set: u32,
    /// The slides that would bring a tile nearer home, legal or not.
    homeward: Slides,
    /// Right in its low two bits, which is all that tells up from down.
    value: u8,
    steps: u8,
    /// The legal slides that are left to try.
    untried: Slides,
    trial: Trial<'a>,
    done: bool,
}

/// A neighbour whose entry is on its way from memory.
#[derive(Clone, Copy)]
struct Trial<'a> {
    from: u8,
    to: u8,
    entry: (&'a u8, u32),
}

impl<'a> Walk<'a> {
    /// Starts from the cell of each label, and of the blank.
    #[inline(always)]
    pub fn new(table: &'a PatternTable, index: Option<&'a Numbering<'a>>, start: &[u8], blank: usize) -> Walk<'a> {
        let (id, grid, set) = (table.id(), &table.cohorts.grid, locate(start).0);
        let mut walk = Walk {
            table,
            index,
            cells: [0; MAX_TILES],
            homes: [0; MAX_TILES],
            labels: [0; MAX_CELLS],
            set,
            homeward: 0,
            value: (grid.colour(set) ^ grid.colour(id.cells)) as u8,
            steps: 0,
            untried: 0,
            trial: Trial { from: 0, to: 0, entry: (&0, 0) },
            done: false,
        };
        for (label, (&cell, home)) in start.iter().zip(cells_in(id.cells)).enumerate() {
            walk.homes[label] = home as u8;
            walk.place(label, cell);
        }
        walk.trial.entry = walk.request(start, blank);
        walk.arrive(blank);
        walk
    }

    pub fn steps(&self) -> u8 {
        self.steps
    }

    #[inline(always)]
    fn request(&self, cells: &[u8], blank: usize) -> (&'a u8, u32) {
        let (set, rank) = locate(cells);
        let cohort = match self.index {
            Some(index) => {
                let record = index.record(index.is_direct, index.place(index.is_direct, One(set)));
                index.cohort(record, One(blank as u32)).0 as usize
            }
            None => self.table.cohorts.cohort(set, blank),
        };
        let entry = self.table.address(cohort, rank);
        prefetch(entry.0);
        entry
    }

    #[inline(always)]
    fn stored_bit(&self) -> u8 {
        self.trial.entry.0 >> self.trial.entry.1 & 1
    }

    #[inline(always)]
    fn place(&mut self, label: usize, cell: u8) {
        (self.cells[label], self.labels[usize::from(cell) % MAX_CELLS]) = (cell, label as u8);
        self.homeward |=
            slides(self.table.cohorts.grid.steps_towards(cell, self.homes[label]).map(|it| u32::from(it) << cell));
    }

    /// Lists the slides from where the walk now stands.
    #[inline(always)]
    fn arrive(&mut self, blank: usize) {
        let grid = &self.table.cohorts.grid;
        let region = grid.region(self.set, blank);
        self.done = self.homeward == 0 && region >> self.table.id().blank & 1 == 1;
        self.untried = slides(Move::ALL.map(|step| grid.shifted(region, step.opposite()) & self.set));
    }

    /// Asks for the next neighbour's entry. Returns false if none is left.
    #[inline(always)]
    fn try_next(&mut self) -> bool {
        // These nearly always lead down.
        let homeward = self.untried & self.homeward;
        let slide = std::hint::select_unpredictable(homeward != 0, homeward, self.untried).trailing_zeros();
        let Some(&step) = Move::ALL.get(slide as usize / MAX_CELLS) else { return false };
        self.untried ^= 1 << slide;
        let (id, from) = (self.table.id(), slide as u8 % MAX_CELLS as u8);
        let (to, mut cells) = (from.wrapping_add_signed(id.shape.offset(step) as i8), self.cells);
        cells[usize::from(self.labels[usize::from(from)])] = to;
        self.trial = Trial { from, to, entry: self.request(&cells[..id.tiles()], from.into()) };
        true
    }

    /// Steps to the neighbour last asked for, if it lies downhill.
    #[inline(always)]
    fn judge(&mut self) {
        let (lower, Trial { from, to, .. }) = (self.value.wrapping_sub(1), self.trial);
        if decode(self.value, self.stored_bit()) == lower {
            (self.value, self.steps) = (lower, self.steps + 1);
            self.set ^= 1 << from | 1 << to;
            self.homeward &= !slides([1 << from; 4]);
            self.place(self.labels[usize::from(from) % MAX_CELLS].into(), to);
            self.arrive(from.into());
        }
    }
}

#[inline(always)]
fn slides([up, left, right, down]: [u32; 4]) -> Slides {
    Slides::from(up) | Slides::from(left) << 32 | Slides::from(right) << 64 | Slides::from(down) << 96
}

/// Takes every walk to the goal.
///
/// # Errors
/// If a table has no way down, or one longer than its largest value.
#[inline(always)]
pub(crate) fn walk_together(walks: &mut [Walk]) -> Result<()> {
    for walk in walks.iter_mut() {
        walk.value |= walk.stored_bit() << 1;
    }
    let mut first_round = true;
    while walks.iter().any(|walk| !walk.done) {
        for walk in walks.iter_mut() {
            if !walk.done && !first_round {
                walk.judge();
            }
            if !walk.done && (usize::from(walk.steps) + 1 >= walk.table.file.histogram.len() || !walk.try_next()) {
                return Err(damaged(&walk.table.file.path, "its values do not lead down to the goal"));
            }
        }
        first_round = false;
    }
    Ok(())
}
