//! When beams run between the iterations of a small board's proof, and for how long.

use std::time::Duration;

use super::{Beams, Effort};
use crate::search::{LARGE_ITERATION, Sides, UpperBounds};

/// A beam gets one node of width, at each depth, for this many nodes of the next iteration.
const NODES_FOR_A_BEAM_NODE: u64 = 200;
/// The same for the batched kernel, whose nodes are several times as quick.
const BATCHED_NODES_FOR_A_BEAM_NODE: u64 = 600;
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
}

impl<'a> BeamTurns<'a> {
    pub fn new(sides: &'a Sides<'a>, beams: Beams<'a>, is_on: bool) -> Self {
        let limit = beams.monitor.limits.time;
        // On a large board the reduction takes milliseconds, which must come out of the time limit.
        if limit.is_some() && beams.problem.tiles().len() > CELLS_OF_THE_15_PUZZLE {
            beams.reduce();
        }
        let last_beams_at = limit.filter(|_| is_on).map(|limit| limit.mul_f64(LAST_BEAMS_START));
        BeamTurns { sides, beams, is_on, last_beams_at }
    }

    /// The proof will not end in time, it seems, so each end gets the widest beam that fits. Two such beams find
    /// shorter solutions than one of twice the width.
    fn last_beams(&self) {
        let monitor = self.beams.monitor;
        let end = monitor.limits.time.unwrap_or_default().mul_f64(LAST_BEAMS_END);
        // A narrow beam tells the wide ones how deep they must go.
        self.beam(NARROWEST, Some(end));
        if self.beams.cores.total() == 1 && self.beams.is_wanted() {
            self.beams.run(Effort { width: None, deadline: Some((monitor.elapsed() + end) / 2) }, 1);
        }
        if self.beams.is_wanted() {
            self.beams.run(Effort { width: None, deadline: Some(end) }, 0);
        }
    }

    fn beam(&self, width: usize, deadline: Option<Duration>) {
        let monitor = self.beams.monitor;
        if monitor.best().is_none() {
            self.beams.reduce();
        }
        self.beams.run(Effort { width: Some(width), deadline }, self.sides.in_use(monitor));
        monitor.with(|progress| progress.beam_width = progress.beam_width.max(width));
    }

    /// The width of the beam that an iteration of this many nodes earns, if it earns one.
    fn earned_width(&self, bound: u64, nodes: u64) -> Option<usize> {
        let tree = self.sides.tree(0);
        let (nodes_each, least) = if self.beams.monitor.limits.within.is_some() {
            (NODES_WHEN_GOOD_ENOUGH, LARGE_ITERATION / 100)
        } else if !tree.is_batched() {
            (NODES_FOR_A_BEAM_NODE, LARGE_ITERATION)
        } else if self.beams.problem.tiles().len() > CELLS_OF_THE_15_PUZZLE {
            (BATCHED_NODES_FOR_A_BEAM_NODE, LARGE_ITERATION)
        } else {
            // With tables, the last iteration of a 15-puzzle ends too early to repay a beam.
            return None;
        };
        let depth = bound / tree.stride().unwrap_or(1);
        (nodes >= least).then(|| (nodes / nodes_each / (depth + 1)).clamp(NARROWEST as u64, WIDEST as u64) as usize)
    }
}

impl UpperBounds for BeamTurns<'_> {
    fn take_turn(&mut self, bound: u64, nodes: u64) -> bool {
        let monitor = self.beams.monitor;
        if self.last_beams_at.take_if(|due| monitor.elapsed() >= *due).is_some() {
            self.last_beams();
            return true;
        }
        let last_width = monitor.with(|progress| progress.beam_width);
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
