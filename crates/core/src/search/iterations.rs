//! Runs one iteration after another, and decides how: from which side, whole or in work units, and on which device.
//!
//! These choices change only the cost of an iteration, never its conclusion.

use std::{ops::Range, sync::atomic::Ordering::Relaxed, time::Duration};

use super::{
    Sides, Technique, Techniques,
    progress::{Iteration, Monitor, TreeId, UnitLedger},
    tree::{Choice, Conclusion, WorkUnits},
    units::Schedule,
};
use crate::{
    Move,
    search::{
        kernels::GpuTree,
        progress::{Limits, Progress},
    },
    sys::Cores,
};

/// While iterations are this small, both sides run them.
const SMALL_ITERATION: u64 = 500;
/// After an iteration of one of these sizes, the other side runs the last but two again.
const PROBED_ITERATIONS: Range<u64> = 20_000..200_000_000;
/// From this many nodes, an iteration is split into units.
pub const LARGE_ITERATION: u64 = 2_000_000;
const NODES_IN_A_UNIT: u64 = 100_000;
/// Under chosen views, larger, so that a unit pays for the sample by which it chooses its own.
const NODES_IN_A_UNIT_WITH_VIEWS: u64 = 16_000_000;
const FEWEST_UNITS: u64 = 128;
const MOST_UNITS: u64 = 1 << 19;
/// How much an iteration is taken to grow, until two have shown their own growth.
const USUAL_GROWTH: f64 = 6.0;

/// Bounds that leap aim at this much growth: less repeats more work, and more overshoots the optimum further.
const LEAPING_GROWTH: f64 = 5.0;
/// The last refutation comes next once it is this near. The iterations before that cost under a hundredth as much, and
/// leave a search that is stopped with a bound worth having.
const MOST_MOVES_SKIPPED: u64 = 6;

/// A source of good solutions, which takes turns with the iterations. It has no part in the proof.
pub trait UpperBounds {
    /// Looks for a better solution, if one is due before the iteration for `bound`, which will take as long as the cores
    /// take over this many `nodes`. Returns whether it looked.
    fn take_turn(&mut self, bound: u64, nodes: u64) -> bool;

    /// The time at which an iteration should pause, to give it a turn.
    fn next_turn(&self) -> Option<Duration>;
}

pub struct Iterations<'a> {
    sides: &'a Sides<'a>,
    techniques: Techniques,
    monitor: &'a Monitor<'a>,
    cores: &'a Cores,
    /// The refuted iterations, with their nodes scaled to the side in use.
    history: Vec<Iteration>,
    /// The units of the iteration under way.
    units: Option<WorkUnits>,
    /// The views for the iteration under way, or for the last one, if they were chosen from a catalogue.
    choice: Option<Choice>,
}

impl<'a> Iterations<'a> {
    pub fn new(sides: &'a Sides<'a>, techniques: Techniques, monitor: &'a Monitor<'a>, cores: &'a Cores) -> Self {
        let mut progress = monitor.progress();
        progress.estimate = sides[0].estimate();
        if progress.iterations.is_empty() {
            progress.side = sides.likelier();
        }
        Iterations { sides, techniques, monitor, cores, history: Vec::new(), units: None, choice: None }
    }

    /// The heuristic's value, at whichever end it is higher.
    pub fn highest_estimate(&self) -> u64 {
        self.sides.iter().map(|tree| tree.estimate()).max().unwrap_or(0)
    }

    /// Whether bounds leap ahead of the lower bound.
    pub fn leaps(&self) -> bool {
        self.sides[0].stride().is_some()
    }

    /// The bound to search next, which is never below the lower bound. The bounds must not have met.
    pub fn next_bound(&self) -> u64 {
        let progress = &mut self.monitor.progress();
        match self.sides[0].stride() {
            Some(stride) => next_leap(progress, stride),
            None => self.next_refutation(progress),
        }
    }

    /// The lower bound, or else two below the best solution. Refuting that is the whole proof, so unless a limit may need
    /// the bounds between, they are skipped.
    fn next_refutation(&self, progress: &mut Progress) -> u64 {
        let lower = progress.bounds.lower();
        let upper = progress.bounds.upper().unwrap_or(u64::MAX);
        let under_way = progress.iterations.last().filter(|_| progress.units.is_some());
        if let Some(iteration) = under_way.filter(|iteration| (lower..upper).contains(&iteration.bound)) {
            return iteration.bound;
        }
        let Limits { time, nodes, within, .. } = self.monitor.limits;
        let may_skip = (time, nodes, within) == (None, None, None)
            && self.techniques.has(Technique::Beam)
            && self.sides[0].is_batched()
            && progress.predicted >= LARGE_ITERATION;
        let last = upper.saturating_sub(2).max(lower);
        match self.forecast(last) {
            Some(nodes) if may_skip && last - lower <= MOST_MOVES_SKIPPED => {
                progress.predicted = nodes.max(LARGE_ITERATION);
                last
            }
            _ => lower,
        }
    }

    /// About how many nodes the iteration for a higher bound has, if any has been refuted. Bounds must not leap.
    fn forecast(&self, bound: u64) -> Option<u64> {
        let (last, growth) = self.growth()?;
        let steps = bound.saturating_sub(last.bound).min(100) as i32 / 2;
        Some((last.generated as f64 * growth * growth.min(USUAL_GROWTH).powi(steps - 1)) as u64)
    }

    /// The last iteration that was refuted, and how many times as large the next is likely to be.
    fn growth(&self) -> Option<(Iteration, f64)> {
        match self.history[..] {
            [.., last] if self.leaps() => Some((last, LEAPING_GROWTH)),
            [.., before, last] => {
                Some((last, (last.generated as f64 / before.generated.max(1) as f64).clamp(1.5, 12.0)))
            }
            [last] => Some((last, USUAL_GROWTH)),
            [] => None,
        }
    }

    fn predicted(&self) -> u64 {
        self.monitor.progress().predicted
    }

    /// The GPU, if it is to work on the iteration for `bound`.
    fn gpu_for(&self, bound: u64) -> Option<&'a GpuTree<'a>> {
        let gpu = self.sides[self.sides.in_use(self.monitor)].on_gpu()?;
        gpu.takes(bound, self.predicted()).then_some(gpu)
    }

    /// How many times as fast as on the cores alone that iteration will run.
    fn pace(&self, bound: u64) -> u64 {
        self.gpu_for(bound).map_or(1, |gpu| gpu.device.pace.load(Relaxed))
    }

    /// The nodes that the cores would make in the time that the iteration for `bound` is expected to take.
    pub fn effort(&self, bound: u64) -> u64 {
        self.predicted() / self.pace(bound)
    }

    /// Runs the iteration for `bound`, or goes on with it. A solution leads from the start.
    pub fn run(&mut self, bound: u64, pause_at: Option<Duration>) -> Conclusion {
        let mut progress = self.monitor.progress();
        if progress.iterations.last().is_none_or(|last| last.bound != bound) {
            progress.iterations.push(Iteration { bound, generated: 0 });
            progress.units = None;
            self.units = None;
        }
        let predicted = progress.predicted;
        drop(progress);

        if predicted >= LARGE_ITERATION && self.units.is_none() {
            self.choose_views(bound, predicted);
        }
        let side = self.sides.in_use(self.monitor);
        let conclusion = if predicted < LARGE_ITERATION && self.gpu_for(bound).is_none() {
            self.run_whole(side, bound, pause_at)
        } else {
            self.run_in_units(side, bound, pause_at)
        };
        match conclusion {
            Conclusion::Solved(moves) => Conclusion::Solved(Sides::forwards(side, moves)),
            unsolved => unsolved,
        }
    }

    /// Takes the side whose best views make the fewest nodes. An iteration that has been started keeps its side.
    fn choose_views(&mut self, bound: u64, predicted: u64) {
        let Iterations { sides, monitor, .. } = *self;
        let in_use = sides.in_use(monitor);
        let is_started = monitor.progress().units.is_some();
        // A quick GPU would have made the nodes long before the cores had built any table.
        let pace = self.pace(bound);
        self.choice = None;
        // Once views have been chosen, the forecast is for those, and the usual tree may be many times as large.
        let has_chosen = !monitor.progress().partitions.is_empty();
        if !has_chosen && !sides[in_use].has_catalogue(predicted / pace) {
            return;
        }
        if let Some((side, choice)) = sides.choose_views(bound, is_started.then_some(in_use), pace, monitor, self.cores)
        {
            self.rescale_history(choice.nodes, predicted);
            let mut progress = monitor.progress();
            progress.side = side;
            progress.predicted = choice.nodes.max(LARGE_ITERATION);
            progress.partitions = choice.drawings.clone();
            self.choice = Some(choice);
        }
    }

    /// The search goes on in a tree that has `now` nodes where the last had `before`.
    fn rescale_history(&mut self, now: u64, before: u64) {
        let ratio = now as f64 / before.max(1) as f64;
        for it in &mut self.history {
            it.generated = (it.generated as f64 * ratio) as u64;
        }
    }

    fn run_whole(&self, side: usize, bound: u64, pause_at: Option<Duration>) -> Conclusion {
        let mut counter = self.monitor.iteration_counter(pause_at);
        // A forecast can be far too low, and then the iteration starts again in units. That would spoil the textbook's
        // counts, so the textbook search never does it.
        if self.techniques.has(Technique::Beam) || self.techniques.has(Technique::WorkStealing) {
            counter.budget = 4 * LARGE_ITERATION;
        }
        let conclusion = self.sides[side].search(&[], bound, &mut counter);
        if conclusion == Conclusion::Stopped {
            let mut progress = self.monitor.progress();
            progress.predicted = progress.predicted.max(2 * counter.generated);
        }
        conclusion
    }

    fn run_in_units(&mut self, side: usize, bound: u64, pause_at: Option<Duration>) -> Conclusion {
        let Some(units) = self.units.take().or_else(|| self.split(side, bound, pause_at)) else {
            return Conclusion::Stopped;
        };
        // The units are those of the usual views, so a ledger holds whichever views are chosen, now or after a resume.
        let usual = self.sides[side];
        let chosen = self.choice.as_ref().and_then(|choice| usual.under(choice));
        let tree = chosen.as_deref().unwrap_or(usual);
        let gpu = tree.on_gpu().filter(|_| self.gpu_for(bound).is_some());
        let cores = Some(self.cores).filter(|_| self.techniques.has(Technique::WorkStealing));
        let conclusion = Schedule::new(tree, &units, bound, self.monitor, pause_at).run(gpu, cores);
        drop(chosen);
        if let Conclusion::Solved(moves) = &conclusion {
            self.discount(&units, moves);
        }
        self.units = Some(units);
        conclusion
    }

    /// Cuts the iteration into units. A checkpoint's ledger is kept only if it is for these very units.
    fn split(&self, side: usize, bound: u64, pause_at: Option<Duration>) -> Option<WorkUnits> {
        let ledger = self.monitor.progress().units.clone();
        let nodes_in_a_unit = if self.choice.is_some() { NODES_IN_A_UNIT_WITH_VIEWS } else { NODES_IN_A_UNIT };
        // Cutting an iteration up must cost little beside the search of its units, however quick a GPU makes that.
        let nodes_in_a_unit = nodes_in_a_unit.max(NODES_IN_A_UNIT * self.pace(bound));
        let usual = (self.predicted() / nodes_in_a_unit).clamp(FEWEST_UNITS, MOST_UNITS) as usize;
        let wanted = ledger.as_ref().map_or(usual, |ledger| ledger.wanted);
        let units = self.sides[side].split(bound, wanted, &mut self.monitor.iteration_counter(pause_at))?;
        let tree = TreeId { side, bound };
        let fingerprint = units.fingerprint();
        let mut ledger = match ledger.filter(|ledger| ledger.fingerprint == fingerprint) {
            Some(ledger) if ledger.tree == Some(tree) => ledger,
            Some(ledger) if ledger.tree.is_none() && self.is_only_tree_for(&ledger, tree, pause_at)? => ledger,
            _ => UnitLedger::new(tree, wanted, fingerprint, units.least_excess),
        };
        ledger.tree = Some(tree);
        self.monitor.progress().units = Some(ledger);
        Some(units)
    }

    /// Whether a ledger that does not name its tree can only be this one's. Its checkpoint's side may be 1 although a
    /// solver with one side kept it, so side 1 counts only if side 0 has other units. `None` if the search must stop.
    fn is_only_tree_for(&self, ledger: &UnitLedger, tree: TreeId, pause_at: Option<Duration>) -> Option<bool> {
        if tree.side == 0 {
            return Some(self.monitor.progress().side == 0);
        }
        let forward = self.sides[0].split(tree.bound, ledger.wanted, &mut self.monitor.iteration_counter(pause_at))?;
        Some(forward.fingerprint() != ledger.fingerprint)
    }

    /// The textbook search is split only so that it can be resumed, which must not show in its counts.
    fn discount(&self, units: &WorkUnits, solution: &[Move]) {
        if !self.techniques.has(Technique::Ordering) {
            let (generated, expanded) = units.made_after(solution);
            let mut progress = self.monitor.progress();
            progress.generated -= generated;
            progress.expanded -= expanded;
            if let Some(last) = progress.iterations.last_mut() {
                last.generated -= generated;
            }
        }
    }

    /// After an iteration is refuted, forecasts the next one and chooses its side.
    pub fn plan_next(&mut self) {
        self.units = None;
        self.monitor.progress().units = None;
        self.history.extend(self.monitor.progress().iterations.last());
        self.reconsider_side();
        if let Some((last, growth)) = self.growth() {
            self.monitor.progress().predicted = (last.generated as f64 * growth) as u64;
        }
    }

    fn reconsider_side(&mut self) {
        let known = match self.history[..] {
            _ if self.choice.is_some() || self.monitor.bounds().is_optimal() => return,
            [.., last] if last.generated < SMALL_ITERATION => last,
            [.., earlier, _, last] if PROBED_ITERATIONS.contains(&last.generated) => earlier,
            _ => return,
        };
        let side = self.sides.in_use(self.monitor);
        if let Some(generated) = self.sides.challenge(side, known, self.monitor) {
            self.rescale_history(generated, known.generated);
            self.monitor.progress().side = 1 - side;
        }
    }
}

/// The next bound, where costs are so fine that bounds leap over many of them.
fn next_leap(progress: &Progress, stride: u64) -> u64 {
    let leap = match progress.iterations[..] {
        [.., unfinished] if unfinished.bound >= progress.bounds.lower() => return unfinished.bound,
        // Nodes grow about exponentially with the bound, so the last leap's growth tells the rate.
        [.., before, last] => {
            let growth = (last.generated as f64 / before.generated.max(1) as f64).max(1.01);
            let scale = (LEAPING_GROWTH.ln() / growth.ln()).clamp(0.5, 2.0);
            (last.bound.saturating_sub(before.bound) as f64 * scale) as u64
        }
        [_] => stride,
        [] => 1,
    };
    progress.bounds.lower().saturating_add(leap.max(1)).min(progress.bounds.upper().unwrap_or(u64::MAX)) - 1
}
