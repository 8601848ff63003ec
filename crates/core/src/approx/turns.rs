//! When beams and the ceiling search run between the iterations of a small board's proof, and for how long.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use super::{beam::Beam, ceiling::CeilingSearch, reduce};
use crate::{
    Move, Position, Technique,
    search::{LARGE_ITERATION, Sides, Techniques, UpperBounds, progress::Monitor},
    sys::Cores,
};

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
const WIDEST_BEFORE_A_CEILING: usize = 1 << 13;
const REDUCED_FIRST_ABOVE_CELLS: usize = 16;
/// The share of a time limit after which the proof pauses for the last beams.
const LAST_BEAMS_START: f64 = 0.33;
/// The share of a time limit by which those must end.
const LAST_BEAMS_END: f64 = 0.95;

/// Runs a beam from one side, and gives a solution from the start.
pub(crate) type RunBeam<'a> = &'a dyn Fn(&Beam, usize) -> Option<Vec<Move>>;

pub(crate) struct BeamTurns<'a> {
    sides: &'a Sides<'a>,
    run_beam: RunBeam<'a>,
    start: &'a Position,
    monitor: &'a Monitor<'a>,
    cores: &'a Cores,
    is_on: bool,
    last_beams_at: Option<Duration>,
    /// The last beam's time for each node of width.
    pace: Option<Duration>,
}

impl<'a> BeamTurns<'a> {
    pub fn new(
        (sides, run_beam): (&'a Sides<'a>, RunBeam<'a>),
        start: &'a Position,
        techniques: Techniques,
        monitor: &'a Monitor<'a>,
        cores: &'a Cores,
    ) -> Self {
        let is_on = techniques.has(Technique::Beam);
        let cells = start.shape().cells();
        let limit = monitor.limits.time;
        let last_beams_at = limit.filter(|_| is_on).map(|limit| limit.mul_f64(LAST_BEAMS_START));
        let turns = BeamTurns { sides, run_beam, start, monitor, cores, is_on, last_beams_at, pace: None };
        // On a large board the reduction takes milliseconds, which must come out of the time limit.
        if limit.is_some() && cells > REDUCED_FIRST_ABOVE_CELLS {
            turns.offer(reduce(start));
        }
        turns
    }

    /// Returns the length of the best solution so far.
    fn offer(&self, moves: Vec<Move>) -> usize {
        self.monitor.with(|progress| {
            progress.bounds.offer(moves);
            progress.bounds.best().map_or(0, <[_]>::len)
        })
    }

    /// The proof will not end in time, it seems, so each side gets the widest beam that fits. Two such beams find
    /// shorter solutions than one of twice the width.
    fn last_beams(&mut self) {
        let end = self.monitor.limits.time.unwrap_or_default().mul_f64(LAST_BEAMS_END);
        let first = self.sides.in_use(self.monitor);
        let count = self.sides.count();
        if self.pace.is_none() {
            self.beam(first, NARROWEST, Some(end), None);
        }
        for turn in 0..count {
            let now = self.monitor.elapsed();
            if now >= end || self.monitor.limit().is_some() || self.monitor.is_settled() {
                return;
            }
            let time = (end - now) / (count - turn) as u32;
            let fitting = self.pace.map_or(0, |pace| time.div_duration_f64(pace) as usize);
            // Too wide is harmless, since a beam narrows when it falls behind.
            self.beam(
                (first + turn) % count,
                fitting.saturating_mul(2).clamp(NARROWEST, WIDEST),
                Some(now + time),
                None,
            );
        }
        // If the widest beams leave time, the ceiling search and the proof share it.
        let now = self.monitor.elapsed();
        CeilingSearch { give_up_at: Some(now + end.saturating_sub(now) / 2), ..self.ceiling_search() }.run();
    }

    fn ceiling_search(&self) -> CeilingSearch<'a> {
        let BeamTurns { sides, monitor, cores, .. } = *self;
        CeilingSearch { sides, monitor, cores, most_nodes: u64::MAX, give_up_at: None, abandon: None }
    }

    fn beam(&mut self, side: usize, width: usize, give_up_at: Option<Duration>, abandon: Option<&AtomicBool>) {
        let started = self.monitor.elapsed();
        let known = self.monitor.with(|progress| progress.bounds.best().map(<[_]>::len));
        let longest = known.unwrap_or_else(|| self.offer(reduce(self.start))).saturating_sub(2) as u32;
        let beam = Beam { width, longest, give_up_at, abandon, monitor: self.monitor, cores: self.cores };
        if let Some(moves) = (self.run_beam)(&beam, side) {
            self.offer(moves);
        }
        if abandon.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return;
        }
        self.pace = Some(((self.monitor.elapsed() - started) / width as u32).max(Duration::from_nanos(1)));
        self.monitor.with(|progress| progress.beam_width = progress.beam_width.max(width));
    }
}

impl UpperBounds for BeamTurns<'_> {
    fn take_turn(&mut self, bound: u64) -> bool {
        if self.last_beams_at.take_if(|due| self.monitor.elapsed() >= *due).is_some() {
            self.last_beams();
            return true;
        }
        // A large iteration earns a beam in proportion, which runs if it is well above the last one's width.
        let (predicted, last_width) = self.monitor.with(|progress| (progress.predicted, progress.beam_width));
        let depth = bound / self.sides.tree(0).stride().unwrap_or(1);
        let (nodes_each, least) = if self.monitor.limits.within.is_some() {
            (NODES_WHEN_GOOD_ENOUGH, LARGE_ITERATION / 100)
        } else {
            (NODES_FOR_A_BEAM_NODE, LARGE_ITERATION)
        };
        let has_ceiling = self.sides.tree(0).has_ceiling() && self.monitor.limits.within.is_none();
        let widest = if has_ceiling { WIDEST_BEFORE_A_CEILING } else { WIDEST };
        let width = (predicted / nodes_each / (depth + 1)).clamp(NARROWEST as u64, widest as u64) as usize;
        let is_earned = self.is_on && predicted >= least && width >= 2 * last_width;
        if is_earned {
            self.beam(self.sides.in_use(self.monitor), width, self.last_beams_at, None);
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
        let first = self.sides.in_use(self.monitor);
        let count = self.sides.count();
        let mut width = self.monitor.with(|progress| progress.beam_width);
        while self.is_on && width < WIDEST {
            width = (4 * width).clamp(NARROWEST, WIDEST);
            for side in (first..first + count).map(|side| side % count) {
                if is_over.load(Ordering::Relaxed) {
                    return;
                }
                self.beam(side, width, None, Some(is_over));
            }
        }
        if self.is_on {
            CeilingSearch { abandon: Some(is_over), ..self.ceiling_search() }.run();
        }
    }

    fn next_turn(&self) -> Option<Duration> {
        self.last_beams_at
    }
}
