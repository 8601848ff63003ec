//! When beams and the ceiling search run between the iterations of a small board's proof, and for how long.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use super::{beams::Beams, ceiling::CeilingSearch, learned::Effort};
use crate::search::{LARGE_ITERATION, Sides, UpperBounds};

/// A beam gets one node of width, at each depth, for this many nodes of the next iteration.
const NODES_FOR_A_BEAM_NODE: u64 = 200;
/// The same when the answer need only be good enough, which a beam's solution is more likely to show than a proof.
const NODES_WHEN_GOOD_ENOUGH: u64 = 2;
/// From this many nodes, an iteration also earns the ceiling search one node for this many of its own.
const CEILING_ITERATION: u64 = 50_000_000;
const NODES_FOR_A_CEILING_NODE: u64 = 25;
const NARROWEST: usize = 200;
const WIDEST: usize = 1 << 18;
/// Where there is a ceiling search, beams only give it a length to beat, and the time for wider ones goes to it.
const WIDEST_BEFORE_A_CEILING: usize = 1 << 16;
const CELLS_OF_THE_15_PUZZLE: usize = 16;
/// The share of a time limit after which the proof pauses for the last beams.
const LAST_BEAMS_START: f64 = 0.33;
/// The share of a time limit by which those must end.
const LAST_BEAMS_END: f64 = 0.95;

pub(crate) struct BeamTurns<'a> {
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
        let halfway = || (monitor.elapsed() + end) / 2;
        // A narrow beam tells the wide ones how deep they must go.
        self.beam(NARROWEST, Some(end), None);
        if self.beams.cores.total() == 1 && self.beams.is_wanted() {
            self.beams.run(Effort { deadline: Some(halfway()), ..Effort::default() }, 1);
        }
        if self.beams.is_wanted() {
            self.beams.run(Effort { deadline: Some(end), ..Effort::default() }, 0);
        }
        // If the widest beams leave time, the ceiling search and the proof share it.
        CeilingSearch { give_up_at: Some(halfway()), ..self.ceiling_search() }.run();
    }

    fn ceiling_search(&self) -> CeilingSearch<'a> {
        let Beams { monitor, cores, .. } = self.beams;
        CeilingSearch { sides: self.sides, monitor, cores, most_nodes: u64::MAX, give_up_at: None, abandon: None }
    }

    fn beam(&self, width: usize, deadline: Option<Duration>, abandon: Option<&AtomicBool>) {
        let monitor = self.beams.monitor;
        if monitor.bounds(|bounds| bounds.best().is_none()) {
            self.beams.reduce();
        }
        self.beams.run(Effort { width: Some(width), deadline, abandon }, self.sides.in_use(monitor));
        if !abandon.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            monitor.with(|progress| progress.beam_width = progress.beam_width.max(width));
        }
    }
}

impl UpperBounds for BeamTurns<'_> {
    fn take_turn(&mut self, bound: u64) -> bool {
        if self.last_beams_at.take_if(|due| self.beams.monitor.elapsed() >= *due).is_some() {
            self.last_beams();
            return true;
        }
        // A large iteration earns a beam in proportion, which runs if it is well above the last one's width.
        let (predicted, last_width) = self.beams.monitor.with(|progress| (progress.predicted, progress.beam_width));
        let depth = bound / self.sides.tree(0).stride().unwrap_or(1);
        let (nodes_each, least) = if self.beams.monitor.limits.within.is_some() {
            (NODES_WHEN_GOOD_ENOUGH, LARGE_ITERATION / 100)
        } else {
            (NODES_FOR_A_BEAM_NODE, LARGE_ITERATION)
        };
        let has_ceiling = self.sides.tree(0).has_ceiling() && self.beams.monitor.limits.within.is_none();
        // With tables, the last iteration of a 15-puzzle ends too early to repay a beam.
        if has_ceiling && self.beams.problem.tiles().len() <= CELLS_OF_THE_15_PUZZLE {
            return false;
        }
        let widest = if has_ceiling { WIDEST_BEFORE_A_CEILING } else { WIDEST };
        let width = (predicted / nodes_each / (depth + 1)).clamp(NARROWEST as u64, widest as u64) as usize;
        let is_earned = self.is_on && predicted >= least && width >= 2 * last_width;
        if is_earned {
            self.beam(width, self.last_beams_at, None);
        }
        is_earned
    }

    fn precede(&mut self, sides: &Sides, nodes: u64) {
        if self.is_on && nodes >= CEILING_ITERATION {
            let most_nodes = nodes / NODES_FOR_A_CEILING_NODE;
            CeilingSearch { sides, most_nodes, give_up_at: self.last_beams_at, ..self.ceiling_search() }.run();
        }
    }

    fn meanwhile(&mut self, is_over: &AtomicBool) {
        let mut width = self.beams.monitor.with(|progress| progress.beam_width);
        while self.is_on && width < WIDEST && !is_over.load(Ordering::Relaxed) {
            width = (4 * width).clamp(NARROWEST, WIDEST);
            self.beam(width, None, Some(is_over));
        }
        if self.is_on {
            CeilingSearch { abandon: Some(is_over), ..self.ceiling_search() }.run();
        }
    }

    fn next_turn(&self) -> Option<Duration> {
        self.last_beams_at
    }
}
