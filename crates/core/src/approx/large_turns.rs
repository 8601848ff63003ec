//! How a large board's time is shared between the proof and the staged beams.
//!
//! Turns grow with the time spent so far, so that the answer is good whenever the search is stopped. While the bounds
//! are far apart no proof is in reach, and the beams get nearly all of the time.

use std::{sync::atomic::AtomicBool, time::Duration};

use super::{
    beam::Beam,
    reduction::reduce,
    staged::{Improver, WindowTables},
    turns::RunBeam,
};
use crate::{
    Problem, Shape,
    search::{UpperBounds, progress::Monitor},
    sys::Cores,
};

/// Up to this many cells, a beam over the proof's own tables is about as short, and leaves the proof more time.
const LARGEST_SMALL_BOARD: usize = 25;
/// The first turn comes after this long, or after this share of a time limit if that is sooner.
const FIRST_TURN: (Duration, f64) = (Duration::from_millis(100), 0.03);
/// The share of a time limit by which the last turn must end.
const LAST_TURN_END: f64 = 0.97;
/// A proof is in reach if the upper bound is within this many times the lower.
const IN_REACH: f64 = 1.15;

pub(crate) fn is_large(shape: Shape) -> bool {
    shape.cells() > LARGEST_SMALL_BOARD
}

pub(crate) struct LargeTurns<'a> {
    improver: Improver<'a>,
    /// The staged beams count single moves to one arrangement. Any other problem's own beam gets half of each turn.
    own_beam: Option<RunBeam<'a>>,
    monitor: &'a Monitor<'a>,
    cores: &'a Cores,
    due: Option<Duration>,
    has_had_a_turn: bool,
}

impl<'a> LargeTurns<'a> {
    pub fn new(
        problem: &'a Problem,
        run_beam: RunBeam<'a>,
        tables: &'a WindowTables,
        monitor: &'a Monitor<'a>,
        cores: &'a Cores,
    ) -> Self {
        if monitor.limits.time.is_some() || monitor.limits.within.is_some() {
            let moves = reduce(problem.position());
            monitor.bounds(|bounds| bounds.offer(moves));
        }
        let due = monitor.limits.time.map_or(FIRST_TURN.0, |limit| limit.mul_f64(FIRST_TURN.1).min(FIRST_TURN.0));
        let improver = Improver::new(problem.position(), tables, monitor, cores);
        let own_beam = (!problem.is_standard()).then_some(run_beam);
        LargeTurns { improver, own_beam, monitor, cores, due: Some(due), has_had_a_turn: false }
    }

    fn is_proof_in_reach(&self) -> bool {
        self.monitor.bounds(|bounds| bounds.is_within(Some(IN_REACH)))
    }

    fn search_until(&self, end: Duration) {
        let monitor = self.monitor;
        self.improver.improve_until(if self.own_beam.is_some() { (monitor.elapsed() + end) / 2 } else { end });
        let Some(run_beam) = self.own_beam else { return };
        for width in
            (3..9).map(|power| 1 << (2 * power)).take_while(|_| monitor.elapsed() < end && !monitor.is_settled())
        {
            let longest = monitor.with(|progress| progress.bounds.best().map_or(0, <[_]>::len)) as u32;
            let beam = Beam { width, longest, give_up_at: Some(end), abandon: None, monitor, cores: self.cores };
            if let Some(moves) = run_beam(&beam, 0) {
                monitor.bounds(|bounds| bounds.offer(moves));
            }
        }
    }
}

impl UpperBounds for LargeTurns<'_> {
    fn take_turn(&mut self, _: u64) -> bool {
        let now = self.monitor.elapsed();
        let last_end = self.monitor.limits.time.map(|limit| limit.mul_f64(LAST_TURN_END));
        if self.due.is_none_or(|due| now < due) {
            return false;
        }
        let is_hopeless = std::mem::replace(&mut self.has_had_a_turn, true) && !self.is_proof_in_reach();
        let time = if is_hopeless { 8 * now } else { now };
        // One long beam does better than two short ones, so a turn takes in what would be left after it.
        let end = last_end
            .filter(|&last_end| now + if is_hopeless { 5 * time } else { time } > last_end)
            .unwrap_or(now + time);
        self.search_until(end);
        let next = self.monitor.elapsed().mul_f64(if self.is_proof_in_reach() { 5.0 } else { 1.05 });
        self.due = Some(next).filter(|&next| Some(end) != last_end && last_end.is_none_or(|last_end| next < last_end));
        true
    }

    fn next_turn(&self) -> Option<Duration> {
        self.due
    }

    fn meanwhile(&mut self, _: &AtomicBool) {
        self.take_turn(0);
    }
}
