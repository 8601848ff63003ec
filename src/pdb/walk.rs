//! Finds the value of a zero-aware entry by walking downhill to the goal and counting the steps.
//!
//! Each step waits for memory, so the walks of one board take turns and their waits overlap.

use super::{MAX_TILES, Table, decode, file, grid::cells_in, order::locate};
use crate::{Move, Result, sys::prefetch};

pub(crate) struct Walk<'a> {
    table: &'a Table,
    /// By label.
    cells: [u8; MAX_TILES],

    homes: [u8; MAX_TILES],
    /// Right in its low two bits, which is all that tells up from down.
    value: u8,
    steps: u8,
    /// The slides left to try, as `label * 4 + direction`: bits 0 to 35 in each. Those that bring a tile
    /// nearer home come first, since they nearly always lead down.
    untried: [u64; 2],
    trial: Trial<'a>,
    done: bool,
}

/// A neighbour whose entry is on its way from memory.
#[derive(Clone, Copy)]
struct Trial<'a> {
    label: usize,
    to: u8,
    entry: (&'a u8, u32),
}

impl<'a> Walk<'a> {
    /// Starts from the cell of each label, and of the blank.
    #[inline(always)]
    pub fn new(table: &'a Table, start: &[u8], blank: usize) -> Walk<'a> {
        let (id, grid) = (table.id(), table.cohorts.grid);
        let (mut cells, mut homes) = ([0; MAX_TILES], [0; MAX_TILES]);
        cells[..start.len()].copy_from_slice(start);
        homes.iter_mut().zip(cells_in(id.cells)).for_each(|(home, cell)| *home = cell as u8);
        let (set, rank) = locate(start);
        let entry = table.address(set, blank, rank);
        prefetch(entry.0);
        let value = (grid.colour(set) ^ grid.colour(id.cells)) as u8;
        let trial = Trial { label: 0, to: 0, entry };
        let mut walk = Walk { table, cells, homes, value, steps: 0, untried: [0; 2], trial, done: false };
        walk.arrive(blank);
        walk
    }

    pub fn value(&self) -> u8 {
        self.steps
    }

    #[inline(always)]
    fn stored_bit(&self) -> u8 {
        self.trial.entry.0 >> self.trial.entry.1 & 1
    }

    /// Lists the slides from where the walk now stands.
    #[inline(always)]
    fn arrive(&mut self, blank: usize) {
        let (id, grid) = (self.table.id(), self.table.cohorts.grid);
        let cells = &self.cells[..id.tiles()];
        let region = grid.region(cells.iter().fold(0, |set, &cell| set | 1 << cell), blank);
        self.done = self.cells == self.homes && region >> id.blank & 1 == 1;
        let can_go = Move::ALL.map(|step| grid.shifted(region, step.opposite()));
        let (mut legal, mut nearer) = (0, 0);
        for (label, (&cell, &home)) in cells.iter().zip(&self.homes).enumerate() {
            let open = (0..4).fold(0, |open, step| open | (can_go[step] >> cell & 1) << step);
            legal |= u64::from(open) << (4 * label);
            nearer |= u64::from(grid.steps_towards(cell, home)) << (4 * label);
        }
        self.untried = [legal & nearer, legal & !nearer];
    }

    /// Asks for the next neighbour's entry. Returns false if none is left.
    #[inline(always)]
    fn try_next(&mut self) -> bool {
        let untried = &mut self.untried[usize::from(self.untried[0] == 0)];
        if *untried == 0 {
            return false;
        }
        let slide = untried.trailing_zeros() as usize;
        *untried &= *untried - 1;
        let (label, id) = (slide / 4, self.table.id());
        let from = self.cells[label];
        let to = from.wrapping_add_signed(id.shape.offset(Move::ALL[slide % 4]) as i8);
        self.cells[label] = to;
        let (set, rank) = locate(&self.cells[..id.tiles()]);
        self.cells[label] = from;
        self.trial = Trial { label, to, entry: self.table.address(set, from.into(), rank) };
        prefetch(self.trial.entry.0);
        true
    }

    /// Steps to the neighbour last asked for, if it lies downhill.
    #[inline(always)]
    fn judge(&mut self) {
        let lower = self.value.wrapping_sub(1);
        if decode(self.value, self.stored_bit()) == lower {
            let from = std::mem::replace(&mut self.cells[self.trial.label], self.trial.to);
            (self.value, self.steps) = (lower, self.steps + 1);
            self.arrive(from.into());
        }
    }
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
            if !walk.done && (usize::from(walk.steps) + 1 >= walk.table.histogram().len() || !walk.try_next()) {
                return Err(file::damaged(walk.table.path(), "its values do not lead down to the goal"));
            }
        }
        first_round = false;
    }
    Ok(())
}
