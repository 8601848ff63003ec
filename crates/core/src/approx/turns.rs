//! When beams run between the iterations of a small board's proof, and for how long.

use std::time::Duration;

use super::{Beams, Effort};
use crate::search::{LARGE_ITERATION, Sides, UpperBounds};

/// A beam gets one node of width, at each depth, for this many nodes of the next iteration.
const NODES_FOR_A_BEAM_NODE: u64 = 200;
/// The same for the batched kernel, whose nodes are several times as quick, and are forecast before views are chosen.
const BATCHED_NODES_FOR_A_BEAM_NODE: u64 = 2000;
/// Beams that are narrower than this in all often miss the optimum, which a far larger iteration then has to find.
const RELIABLE_WIDTH: u64 = 1 << 16;
/// So up to that width, they get one node of width for this many of the batched kernel's.
const NODES_FOR_AN_UNRELIABLE_BEAM_NODE: u64 = 50;
/// The same when the answer need only be good enough, which a beam's solution is more likely to show than a proof.
const NODES_WHEN_GOOD_ENOUGH: u64 = 2;
const NARROWEST: usize = 200;
const WIDEST: usize = 1 << 18;
/// A shorter solution makes the next iteration smaller, so a beam is at most this many times as wide as the last.
const MOST_WIDENING: usize = 8;
const CELLS_OF_THE_15_PUZZLE: usize = 16;
/// The share of a time limit after which the proof pauses for the last beams.
const LAST_BEAMS_START: f64 = 0.33;
/// The share of a time limit by which those must end.
const LAST_BEAMS_END: f64 = 0.95;

pub struct BeamTurns<'a> {
    sides: &'a Sides<'a>,
    beams: Beams<'a>,
    is_on: bool,
    last_beams_at: Option<Duration>,
    /// Beams take the two ends in turn, since what one end misses the other often finds.
    beams_run: usize,
}

impl<'a> BeamTurns<'a> {
    pub fn new(sides: &'a Sides<'a>, beams: Beams<'a>, is_on: bool) -> Self {
        let limit = beams.monitor.limits.time;
        // On a large board the reduction takes milliseconds, which must come out of the time limit.
        if limit.is_some() && beams.problem.tiles().len() > CELLS_OF_THE_15_PUZZLE {
            beams.reduce();
        }
        let last_beams_at = limit.filter(|_| is_on).map(|limit| limit.mul_f64(LAST_BEAMS_START));
        BeamTurns { sides, beams, is_on, last_beams_at, beams_run: 0 }
    }

    /// The proof will not end in time, it seems, so each end gets the widest beam that fits. Two such beams find
    /// shorter solutions than one of twice the width.
    fn last_beams(&mut self) {
        let monitor = self.beams.monitor;
        let end = monitor.limits.time.unwrap_or_default().mul_f64(LAST_BEAMS_END);
        // A narrow beam tells the wide ones how deep they must go.
        self.beam(NARROWEST, Some(end));
        if self.beams.cores.total == 1 && self.beams.is_wanted() {
            self.beams.run(Effort { width: None, deadline: Some((monitor.elapsed() + end) / 2) }, 1);
        }
        if self.beams.is_wanted() {
            self.beams.run(Effort { width: None, deadline: Some(end) }, 0);
        }
    }

    fn beam(&mut self, width: usize, deadline: Option<Duration>) {
        let monitor = self.beams.monitor;
        if monitor.bounds().best().is_none() {
            self.beams.reduce();
        }
        let end = (self.sides.in_use(monitor) + self.beams_run) % 2;
        self.beams.run(Effort { width: Some(width), deadline }, end);
        self.beams_run += 1;
        let mut progress = monitor.progress();
        progress.beam_width = progress.beam_width.max(width);
    }

    /// The width of the beam that an iteration of this many nodes earns, if it earns one.
    fn earned_width(&self, bound: u64, nodes: u64) -> Option<usize> {
        let tree = self.sides[0];
        let depth = bound / tree.stride().unwrap_or(1);
        let width_at = |nodes_each: u64| nodes / nodes_each / (depth + 1);
        let (width, least) = if self.beams.monitor.limits.within.is_some() {
            (width_at(NODES_WHEN_GOOD_ENOUGH), LARGE_ITERATION / 100)
        } else if !tree.is_batched() {
            (width_at(NODES_FOR_A_BEAM_NODE), LARGE_ITERATION)
        } else if self.beams.problem.tiles().len() > CELLS_OF_THE_15_PUZZLE {
            let narrow = width_at(NODES_FOR_AN_UNRELIABLE_BEAM_NODE).min(RELIABLE_WIDTH);
            let beams = 1 + self.beams.cores.idle() as u64;
            (width_at(BATCHED_NODES_FOR_A_BEAM_NODE).max(narrow / beams), LARGE_ITERATION)
        } else {
            // With tables, the last iteration of a 15-puzzle ends too early to repay a beam.
            return None;
        };
        (nodes >= least).then(|| width.clamp(NARROWEST as u64, WIDEST as u64) as usize)
    }
}

impl UpperBounds for BeamTurns<'_> {
    fn take_turn(&mut self, bound: u64, nodes: u64) -> bool {
        let monitor = self.beams.monitor;
        if self.last_beams_at.take_if(|due| monitor.elapsed() >= *due).is_some() {
            self.last_beams();
            return true;
        }
        let last_width = monitor.progress().beam_width;
        match self.earned_width(bound, nodes) {
            Some(width) if self.is_on && width >= 2 * last_width => {
                self.beam(width.min(MOST_WIDENING * last_width.max(NARROWEST)), self.last_beams_at);
                true
            }
            _ => false,
        }
    }

    fn next_turn(&self) -> Option<Duration> {
        self.last_beams_at
    }
}
