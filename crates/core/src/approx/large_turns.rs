//! How a large board's time is shared between the proof and the beams.
//!
//! Turns grow with the time spent so far, so that the answer is good whenever the search is stopped. While the bounds
//! are far apart no proof is in reach, and the beams get nearly all of the time.

use std::{mem, time::Duration};

use super::{beams::Beams, learned::Effort};
use crate::{Shape, search::UpperBounds};

/// Up to this many cells a random board can be proved, so the proof comes first.
const LARGEST_SMALL_BOARD: usize = 25;
/// The first turn comes after this long, or after this share of a time limit if that is sooner.
const FIRST_TURN: (Duration, f64) = (Duration::from_millis(100), 0.03);
/// The share of a time limit by which the last turn must end.
const LAST_TURN_END: f64 = 0.97;
/// A proof is in reach if the bounds are this many moves apart. Every two moves multiply its nodes by about six.
const MOVES_IN_REACH: f64 = 10.0;
/// Beams run again in a turn if they leave this share of it, as they do when memory limits their width.
const SHARE_WORTH_A_RUN: f64 = 0.2;

pub fn is_large(shape: Shape) -> bool {
    shape.cells() > LARGEST_SMALL_BOARD
}

pub struct LargeTurns<'a> {
    beams: Beams<'a>,
    due: Option<Duration>,
    has_had_a_turn: bool,
    first_attempt: usize,
}

impl<'a> LargeTurns<'a> {
    pub fn new(beams: Beams<'a>) -> Self {
        let limits = beams.monitor.limits;
        if limits.time.is_some() || limits.within.is_some() {
            beams.reduce();
        }
        let due = limits.time.map_or(FIRST_TURN.0, |limit| limit.mul_f64(FIRST_TURN.1).min(FIRST_TURN.0));
        LargeTurns { beams, due: Some(due), has_had_a_turn: false, first_attempt: 0 }
    }

    fn is_proof_in_reach(&self) -> bool {
        let bounds = self.beams.monitor.bounds();
        let moves = bounds.best().map_or(0, <[_]>::len) as f64;
        bounds.is_within(Some(moves / (moves - MOVES_IN_REACH).max(1.0)))
    }

    fn search_until(&mut self, end: Duration) {
        let monitor = self.beams.monitor;
        let last_start = end - end.saturating_sub(monitor.elapsed()).mul_f64(SHARE_WORTH_A_RUN);
        let effort = Effort { width: None, deadline: Some(end) };
        self.beams.run(effort, self.first_attempt);
        while monitor.elapsed() < last_start && self.beams.is_wanted() {
            self.first_attempt += self.beams.cores.total;
            self.beams.run(effort, self.first_attempt);
        }
    }
}

impl UpperBounds for LargeTurns<'_> {
    fn take_turn(&mut self, _: u64, _: u64) -> bool {
        let now = self.beams.monitor.elapsed();
        let last_end = self.beams.monitor.limits.time.map(|limit| limit.mul_f64(LAST_TURN_END));
        if self.due.is_none_or(|due| now < due) {
            return false;
        }
        let is_hopeless = mem::replace(&mut self.has_had_a_turn, true) && !self.is_proof_in_reach();
        let time = if is_hopeless { 8 * now } else { now };
        // One long beam does better than two short ones, so a turn takes in what would be left after it.
        let end = last_end
            .filter(|&last_end| now + if is_hopeless { 5 * time } else { time } > last_end)
            .unwrap_or(now + time);
        self.search_until(end);
        let next = self.beams.monitor.elapsed().mul_f64(if self.is_proof_in_reach() { 5.0 } else { 1.05 });
        self.due = Some(next).filter(|&next| Some(end) != last_end && last_end.is_none_or(|last_end| next < last_end));
        true
    }

    fn next_turn(&self) -> Option<Duration> {
        self.due
    }
}
