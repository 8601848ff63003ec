//! The IDA* driver. Iterations raise the lower bound, beams lower the upper one, and the search ends when they meet.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use super::{
    Iteration, Technique, Techniques, Tree, Verdict, Watch,
    beam::{self, Beam},
    meter::Meter,
    reduce,
    units::{UnitLedger, Units},
};
use crate::{Move, Position, sys::Cores};

/// While iterations are this small, both sides run them.
const SMALL_ITERATION: u64 = 500;
/// Among iterations of these sizes, the other side runs the last but two again.
const PROBED_ITERATIONS: std::ops::Range<u64> = 20_000..200_000_000;
/// From this many nodes, an iteration is split into units and earns a beam.
const LARGE_ITERATION: u64 = 2_000_000;
const NODES_IN_A_UNIT: u64 = 100_000;
const UNITS: (u64, u64) = (128, 1 << 19);
/// Before two iterations have shown their own.
const USUAL_GROWTH: f64 = 6.0;
/// A beam gets one node of width, at each depth, for this many nodes of the next iteration.
const NODES_FOR_A_BEAM_NODE: u64 = 200;
const NARROWEST_BEAM: usize = 200;
const WIDEST_BEAM: usize = 1 << 18;
const REDUCED_FIRST_ABOVE_CELLS: usize = 16;
/// The shares of a time limit at which the proof pauses for beams, and at which it goes on.
const LAST_BEAMS: (f64, f64) = (0.33, 0.95);

pub(crate) struct Ida<'a> {
    /// From the start, and perhaps from the goal.
    sides: &'a [Box<dyn Tree + 'a>],
    start: &'a Position,
    techniques: Techniques,
    watch: &'a Watch<'a>,
    cores: &'a Cores,
    /// Finished iterations, scaled to the side in use.
    costs: Vec<Iteration>,
    pause_at: Option<Duration>,
    /// Those of the iteration under way.
    units: Option<Units>,
    /// The last beam's time for each node of width.
    beam_pace: Option<Duration>,
}

impl<'a> Ida<'a> {
    pub fn new(
        sides: &'a [Box<dyn Tree + 'a>],
        start: &'a Position,
        techniques: Techniques,
        watch: &'a Watch<'a>,
        cores: &'a Cores,
    ) -> Self {
        let has_beam = techniques.has(Technique::Beam) && start.shape().cells() <= beam::MAX_CELLS;
        let pause_at = watch.limits.time.filter(|_| has_beam).map(|limit| limit.mul_f64(LAST_BEAMS.0));
        Ida { sides, start, techniques, watch, cores, costs: Vec::new(), pause_at, units: None, beam_pace: None }
    }

    /// Searches until the bounds meet or the watch says stop.
    pub fn run(mut self) {
        self.begin();
        while let Some((bound, predicted)) =
            self.watch.with(|it| (!it.is_proved()).then_some((it.lower_bound, it.predicted)))
        {
            if self.watch.limit().is_some() {
                return;
            }
            if self.pause_at.is_some_and(|pause| self.watch.elapsed() >= pause) {
                self.last_beams();
                continue;
            }
            if predicted >= LARGE_ITERATION
                && self.earned_beam(predicted / NODES_FOR_A_BEAM_NODE / u64::from(bound + 1))
            {
                continue;
            }
            self.watch.with(|progress| {
                if progress.iterations.last().is_none_or(|last| last.bound != bound) {
                    progress.iterations.push(Iteration { bound, generated: 0 });
                }
            });
            let verdict = if predicted < LARGE_ITERATION { self.search_whole(bound) } else { self.search_units(bound) };
            match verdict {
                Verdict::Solved(moves) => self.offer(self.side(), moves),
                Verdict::Exhausted(excess) => self.refuted(bound, excess),
                Verdict::Stopped => {}
            }
        }
    }

    fn begin(&self) {
        // On a large board the reduction takes milliseconds, which must come out of the time limit.
        if self.watch.limits.time.is_some() && self.start.shape().cells() > REDUCED_FIRST_ABOVE_CELLS {
            self.offer(0, reduce(self.start));
        }
        let highest = self.sides.iter().map(|side| side.estimate()).max().unwrap_or(0);
        self.watch.with(|progress| {
            progress.estimate = self.sides[0].estimate();
            progress.lower_bound = progress.lower_bound.max(self.rounded(highest));
            if progress.iterations.is_empty() {
                progress.side = usize::from(self.sides.get(1).is_some_and(|back| back.guess() > self.sides[0].guess()));
            }
        });
    }

    fn rounded(&self, bound: u32) -> u32 {
        bound + (bound + self.start.blank_distance()) % 2 * u32::from(self.techniques.has(Technique::Parity))
    }

    fn side(&self) -> usize {
        self.watch.with(|progress| progress.side % self.sides.len())
    }

    fn offer(&self, side: usize, moves: Vec<Move>) {
        self.watch.with(|progress| progress.offer(if side == 0 { moves } else { Move::undoing(&moves) }));
    }

    fn meter(&self) -> Meter<'a> {
        let mut meter = self.watch.meter();
        (meter.in_iteration, meter.pause_at) = (true, self.pause_at);
        meter
    }

    fn search_whole(&self, bound: u32) -> Verdict {
        let mut meter = self.meter();
        // A forecast can be far too low. Starting again would spoil the textbook's counts, though.
        if self.techniques.has(Technique::Beam) || self.techniques.has(Technique::WorkStealing) {
            meter.budget = 4 * LARGE_ITERATION;
        }
        let verdict = self.sides[self.side()].search(&[], bound, &mut meter);
        if verdict == Verdict::Stopped {
            self.watch.with(|progress| progress.predicted = progress.predicted.max(2 * meter.generated));
        }
        verdict
    }

    /// The units of this iteration, with the ledger of those done unless it is for other units.
    fn split(&self, bound: u32) -> Option<Units> {
        let (ledger, predicted) = self.watch.with(|progress| (progress.units.clone(), progress.predicted));
        let wanted =
            ledger.as_ref().map_or((predicted / NODES_IN_A_UNIT).clamp(UNITS.0, UNITS.1) as usize, |it| it.wanted);
        let units = self.sides[self.side()].split(bound, wanted, &mut self.meter())?;
        let (fingerprint, least_excess) = (units.fingerprint(), units.least_excess);
        let fresh = UnitLedger { wanted, fingerprint, next: 0, unfinished: Vec::new(), least_excess };
        let ledger = ledger.filter(|ledger| ledger.fingerprint == fingerprint).unwrap_or(fresh);
        self.watch.with(|progress| progress.units = Some(ledger));
        Some(units)
    }

    fn search_units(&mut self, bound: u32) -> Verdict {
        let Some(units) = self.units.take().or_else(|| self.split(bound)) else { return Verdict::Stopped };
        let ledger =
            |work: &mut dyn FnMut(&mut UnitLedger) -> Option<usize>| self.watch.with(|it| work(it.units.as_mut()?));
        let left_over =
            Mutex::new(self.watch.with(|it| it.units.as_ref().map_or(Vec::new(), |it| it.unfinished.clone())));
        let (tree, solution, solved) = (&self.sides[self.side()], Mutex::new(None), AtomicBool::new(false));
        let task = || {
            let mut take_next = |ledger: &mut UnitLedger| {
                let unit = Some(ledger.next).filter(|&unit| unit < units.len())?;
                ledger.unfinished.push(unit);
                ledger.next += 1;
                Some(unit)
            };
            let unit = left_over.lock().unwrap_or_else(PoisonError::into_inner).pop();
            let Some(unit) = unit.or_else(|| ledger(&mut take_next)) else { return false };
            let mut meter = self.meter();
            meter.abandon = Some(&solved);
            match tree.search(&units.prefix(unit), bound, &mut meter) {
                Verdict::Exhausted(excess) => {
                    ledger(&mut |ledger| {
                        ledger.unfinished.retain(|&other| other != unit);
                        ledger.least_excess = ledger.least_excess.min(excess);
                        None
                    });
                    return true;
                }
                Verdict::Solved(moves) => {
                    *solution.lock().unwrap_or_else(PoisonError::into_inner) = Some(moves);
                    solved.store(true, Ordering::Relaxed);
                }
                Verdict::Stopped => {}
            }
            false
        };
        if self.techniques.has(Technique::WorkStealing) {
            self.cores.drain(task)
        } else {
            while task() {}
        }
        if let Some(moves) = solution.into_inner().unwrap_or_else(PoisonError::into_inner) {
            self.discount(&units, &moves);
            return Verdict::Solved(moves);
        }
        let finished = |ledger: &&UnitLedger| ledger.next >= units.len() && ledger.unfinished.is_empty();
        let excess = self.watch.with(|it| it.units.as_ref().filter(finished).map(|ledger| ledger.least_excess));
        self.units = Some(units);
        excess.map_or(Verdict::Stopped, Verdict::Exhausted)
    }

    /// The textbook search is split only so that it can be resumed, which must not show in its counts.
    fn discount(&self, units: &Units, solution: &[Move]) {
        if !self.techniques.has(Technique::Ordering) {
            let (generated, expanded) = units.made_after(solution);
            self.watch.with(|progress| {
                progress.generated -= generated;
                progress.expanded -= expanded;
                progress.iterations.last_mut().into_iter().for_each(|last| last.generated -= generated);
            });
        }
    }

    fn refuted(&mut self, bound: u32, excess: u32) {
        self.units = None;
        let cost = self.watch.with(|progress| {
            progress.lower_bound = self.rounded(bound + excess.min(2));
            progress.units = None;
            progress.iterations.last().copied()
        });
        self.costs.extend(cost);
        self.forecast();
        self.compare_sides();
    }

    fn forecast(&self) {
        let (last, growth) = match self.costs[..] {
            [.., before, last] => (last.generated, last.generated as f64 / before.generated.max(1) as f64),
            [last] => (last.generated, USUAL_GROWTH),
            [] => return,
        };
        self.watch.with(|progress| progress.predicted = (last as f64 * growth.clamp(1.5, 12.0)) as u64);
    }

    /// Turns to the other side if it refutes a known bound in fewer nodes.
    fn compare_sides(&mut self) {
        let known = match self.costs[..] {
            _ if self.sides.len() == 1 || self.watch.with(|progress| progress.is_proved()) => return,
            [.., last] if last.generated < SMALL_ITERATION => last,
            [.., earlier, _, last] if PROBED_ITERATIONS.contains(&last.generated) => earlier,
            _ => return,
        };
        let (other, mut meter) = (1 - self.side(), self.watch.meter());
        meter.budget = known.generated.saturating_sub(1);
        if let Verdict::Exhausted(_) = self.sides[other].search(&[], known.bound, &mut meter) {
            let ratio = meter.generated as f64 / known.generated.max(1) as f64;
            self.costs.iter_mut().for_each(|cost| cost.generated = (cost.generated as f64 * ratio) as u64);
            self.watch.with(|progress| progress.side = other);
            self.forecast();
        }
    }

    /// Runs a beam of this width if that is well above the last one's, and tells whether it did.
    fn earned_beam(&mut self, width: u64) -> bool {
        let width = width.clamp(NARROWEST_BEAM as u64, WIDEST_BEAM as u64) as usize;
        let earned = self.techniques.has(Technique::Beam) && width >= 2 * self.watch.with(|it| it.beam_width);
        if earned {
            self.beam(self.side(), width, self.pause_at);
        }
        earned
    }

    /// The proof will not end in time, it seems, so each side gets the widest beam that fits. Two such beams find
    /// shorter solutions than one of twice the width.
    fn last_beams(&mut self) {
        self.pause_at = None;
        let end = self.watch.limits.time.unwrap_or_default().mul_f64(LAST_BEAMS.1);
        if self.beam_pace.is_none() {
            self.beam(self.side(), NARROWEST_BEAM, Some(end));
        }
        let sides = self.sides.len();
        for turn in 0..sides {
            let now = self.watch.elapsed();
            if now >= end || self.watch.limit().is_some() || self.watch.with(|progress| progress.is_proved()) {
                return;
            }
            let time = (end - now) / (sides - turn) as u32;
            let fitting = self.beam_pace.map_or(0, |pace| time.div_duration_f64(pace) as usize);
            // Too wide is harmless, since a beam narrows when it falls behind.
            let width = fitting.saturating_mul(2).clamp(NARROWEST_BEAM, WIDEST_BEAM);
            self.beam((self.side() + turn) % sides, width, Some(now + time));
        }
    }

    fn beam(&mut self, side: usize, width: usize, give_up_at: Option<Duration>) {
        let started = self.watch.elapsed();
        let known = self.watch.with(|progress| progress.best.as_ref().map(Vec::len));
        let length = known.unwrap_or_else(|| {
            let moves = reduce(self.start);
            let length = moves.len();
            self.offer(0, moves);
            length
        });
        let beam =
            Beam { width, longest: length.saturating_sub(2) as u32, give_up_at, watch: self.watch, cores: self.cores };
        if let Some(mut moves) = self.sides[side].beam(&beam) {
            // A beam that lost its way leaves the rest to the reduction.
            let mut end = if side == 0 { self.start.clone() } else { self.start.reversed() };
            moves.iter().for_each(|&step| _ = end.step(step));
            moves.extend(reduce(&end));
            self.offer(side, moves);
        }
        self.beam_pace = Some(((self.watch.elapsed() - started) / width as u32).max(Duration::from_nanos(1)));
        self.watch.with(|progress| progress.beam_width = progress.beam_width.max(width));
    }
}
