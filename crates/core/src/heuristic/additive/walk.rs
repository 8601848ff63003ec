//! Finds the value of a zero-aware entry by walking downhill to the goal and counting the steps.
//!
//! Each step waits for memory, so the walks of one board take turns and their waits overlap.

use super::{Numbering, PACKED_TILES, PackedPattern};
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

/// Walks ask for their entries in groups of this many, and one group's arrive while the next is worked on.
const GROUP: usize = 4;

pub struct Walk<'a> {
    table: &'a PatternTable,
    /// A search keeps this in the cache, and not the table's own index.
    index: Option<&'a Numbering<'a>>,
    /// These two are by label.
    cells: [u8; MAX_TILES],
    homes: [u8; MAX_TILES],
    /// By cell.
    labels: [u8; MAX_CELLS],
    /// The order is kept up to date only for a pattern that can be packed.
    pattern: PackedPattern<One>,
    /// The slides that would bring a tile nearer home, legal or not.
    homeward: Slides,
    /// Right in its low two bits, which is all that tells up from down.
    value: u8,
    pub steps: u8,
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
    pattern: PackedPattern<One>,
    rank: u32,
    entry: (&'a u8, u32),
}

impl<'a> Walk<'a> {
    /// Starts from the cell of each label, and of the blank.
    #[inline(always)]
    pub fn new(table: &'a PatternTable, index: Option<&'a Numbering<'a>>, start: &[u8], blank: usize) -> Walk<'a> {
        let id = table.id;
        let grid = &table.cohorts.grid;
        let (set, rank) = locate(start);
        let order = if start.len() <= PACKED_TILES { PackedPattern::new(start, 0).order } else { 0 };
        let pattern = PackedPattern { set: One(set), order: One(order) };
        let mut walk = Walk {
            table,
            index,
            cells: [0; MAX_TILES],
            homes: [0; MAX_TILES],
            labels: [0; MAX_CELLS],
            pattern,
            homeward: 0,
            value: (grid.colour(set) ^ grid.colour(id.cells)) as u8,
            steps: 0,
            untried: 0,
            trial: Trial { from: blank as u8, to: 0, pattern, rank, entry: (&0, 0) },
            done: false,
        };
        for (label, (&cell, home)) in start.iter().zip(cells_in(id.cells)).enumerate() {
            walk.homes[label] = home as u8;
            walk.place(label, cell);
        }
        walk.request();
        walk.arrive(blank);
        walk
    }

    /// Starts to fetch the trial's entry. The blank is where its tile came from.
    #[inline(always)]
    fn request(&mut self) {
        let set = self.trial.pattern.set;
        let blank = self.trial.from;
        let cohort = match self.index {
            Some(index) => {
                let record = index.record(index.is_direct, index.place(index.is_direct, set));
                index.cohort(record, One(blank.into())).0 as usize
            }
            None => self.table.cohorts.cohort(set.0, blank.into()),
        };
        self.trial.entry = self.table.address(cohort, self.trial.rank);
        prefetch(self.trial.entry.0);
    }

    #[inline(always)]
    fn stored_bit(&self) -> u8 {
        self.trial.entry.0 >> self.trial.entry.1 & 1
    }

    #[inline(always)]
    fn place(&mut self, label: usize, cell: u8) {
        (self.cells[label], self.labels[usize::from(cell) % MAX_CELLS]) = (cell, label as u8);
        let is_homeward = self.table.cohorts.grid.steps_towards(cell, self.homes[label]);
        self.homeward |= slides(|step| u32::from(is_homeward[step as usize]) << cell);
    }

    /// Lists the slides from where the walk now stands.
    #[inline(always)]
    fn arrive(&mut self, blank: usize) {
        let grid = &self.table.cohorts.grid;
        let set = self.pattern.set.0;
        let region = grid.region(set, blank);
        self.done = self.homeward == 0 && region >> self.table.id.blank & 1 == 1;
        self.untried = slides(|step| grid.shifted(region, step.opposite()) & set);
    }

    /// Chooses the next neighbour to try. Returns false if none is left.
    #[inline(always)]
    fn try_next(&mut self) -> bool {
        // These nearly always lead down.
        let homeward = self.untried & self.homeward;
        let slide = std::hint::select_unpredictable(homeward != 0, homeward, self.untried).trailing_zeros();
        let Some(&step) = Move::ALL.get(slide as usize / MAX_CELLS) else { return false };
        self.untried ^= 1 << slide;
        let id = self.table.id;
        let from = slide as u8 % MAX_CELLS as u8;
        let to = from.wrapping_add_signed(id.shape.offset(step) as i8);
        let pattern = self.pattern.moved(One(from.into()), One(to.into()));
        let rank = if id.tiles() <= PACKED_TILES {
            pattern.rank().0
        } else {
            let mut cells = self.cells;
            cells[usize::from(self.labels[usize::from(from)])] = to;
            locate(&cells[..id.tiles()]).1
        };
        self.trial = Trial { from, to, pattern, rank, ..self.trial };
        true
    }

    /// Steps to the neighbour last asked for, if it lies downhill.
    #[inline(always)]
    fn judge(&mut self) {
        let (lower, Trial { from, to, pattern, .. }) = (self.value.wrapping_sub(1), self.trial);
        if decode(self.value, self.stored_bit()) == lower {
            (self.value, self.steps, self.pattern) = (lower, self.steps + 1, pattern);
            self.homeward &= !slides(|_| 1 << from);
            self.place(self.labels[usize::from(from) % MAX_CELLS].into(), to);
            self.arrive(from.into());
        }
    }
}

/// The slides in each direction of the tiles in the cells that `cells` gives.
#[inline(always)]
fn slides(cells: impl Fn(Move) -> u32) -> Slides {
    let part = |step: Move| Slides::from(cells(step)) << (MAX_CELLS * step as usize);
    part(Move::Up) | part(Move::Left) | part(Move::Right) | part(Move::Down)
}

/// Takes every walk to the goal.
///
/// # Errors
/// If a table has no way down, or one longer than its largest value.
#[inline(always)]
pub fn walk_together(walks: &mut [Walk]) -> Result<()> {
    for walk in walks.iter_mut() {
        walk.value |= walk.stored_bit() << 1;
    }
    let mut first_round = true;
    while walks.iter().any(|walk| !walk.done) {
        for group in walks.chunks_mut(GROUP) {
            for walk in group.iter_mut() {
                if !walk.done && !first_round {
                    walk.judge();
                }
                if !walk.done && (usize::from(walk.steps) + 1 >= walk.table.file.histogram.len() || !walk.try_next()) {
                    return Err(damaged(&walk.table.file.path, "its values do not lead down to the goal"));
                }
            }
            for walk in group {
                walk.request();
            }
        }
        first_round = false;
    }
    Ok(())
}
