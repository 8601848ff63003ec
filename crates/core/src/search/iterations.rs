//! Runs one iteration after another, and decides how: from which side, whole or in work units, and on which device.
//!
//! These choices change only the cost of an iteration, never its conclusion.

use std::{ops::Range, sync::atomic::AtomicBool, time::Duration};

use super::{
    Sides, Technique, Techniques,
    progress::{Iteration, Monitor, TreeId, UnitLedger},
    tree::{Choice, Conclusion, WideTree, WorkUnits},
    units::Schedule,
};
use crate::{Move, sys::Cores};

/// While iterations are this small, both sides run them.
const SMALL_ITERATION: u64 = 500;
/// After an iteration of one of these sizes, the other side runs the last but two again.
const PROBED_ITERATIONS: Range<u64> = 20_000..200_000_000;
/// From this many nodes, an iteration is split into units.
pub(crate) const LARGE_ITERATION: u64 = 2_000_000;
const NODES_IN_A_UNIT: u64 = 100_000;
/// Larger, so that cutting an iteration up and sending the units costs little beside the GPU's search of them.
const NODES_IN_A_GPU_UNIT: u64 = 10_000_000;
/// About how many nodes a discrete GPU makes while all the cores make one.
const NODES_OF_A_GPU_FOR_ONE: u64 = 30;
/// Under chosen views, larger: splitting goes by the usual views, whose tree is many times the size.
const NODES_IN_A_UNIT_WITH_VIEWS: u64 = 4_000_000;
const FEWEST_UNITS: u64 = 128;
const MOST_UNITS: u64 = 1 << 19;
/// How much an iteration is taken to grow, until two have shown their own growth.
const USUAL_GROWTH: f64 = 6.0;

/// Bounds that leap aim at this much growth: less repeats more work, and more overshoots the optimum further.
const LEAPING_GROWTH: f64 = 5.0;

/// A source of good solutions, which takes turns with the iterations. It has no part in the proof.
pub(crate) trait UpperBounds {
    /// Looks for a better solution, if one is due before the iteration for `bound`. Returns whether it looked.
    fn take_turn(&mut self, bound: u64) -> bool;

    /// Looks once more just before an iteration of about this many nodes, in the trees that it will use.
    fn precede(&mut self, _sides: &Sides, _nodes: u64) {}

    /// The time at which an iteration should pause, to give it a turn.
    fn next_turn(&self) -> Option<Duration>;

    /// Looks for better solutions while a GPU runs an iteration, until `is_over` is raised at the latest.
    fn meanwhile(&mut self, is_over: &AtomicBool);
}

pub(crate) struct Iterations<'a> {
    sides: &'a Sides<'a>,
    techniques: Techniques,
    monitor: &'a Monitor<'a>,
    cores: &'a Cores,
    /// The refuted iterations, with their nodes scaled to the side in use.
    history: Vec<Iteration>,
    /// The units of the iteration under way.
    units: Option<WorkUnits>,
    /// The views for the iteration under way, or for the last one, on each side where they were chosen from a catalogue.
    choices: [Option<Choice>; 2],
}

impl<'a> Iterations<'a> {
    pub fn new(sides: &'a Sides<'a>, techniques: Techniques, monitor: &'a Monitor<'a>, cores: &'a Cores) -> Self {
        monitor.with(|progress| {
            progress.estimate = sides.tree(0).estimate();
            if progress.iterations.is_empty() {
                progress.side = sides.likelier();
            }
        });
        Iterations { sides, techniques, monitor, cores, history: Vec::new(), units: None, choices: [None, None] }
    }

    /// The heuristic's value, at whichever end it is higher.
    pub fn highest_estimate(&self) -> u64 {
        (0..self.sides.count()).map(|side| self.sides.tree(side).estimate()).max().unwrap_or(0)
    }

    /// Whether bounds leap ahead of the lower bound.
    pub fn leaps(&self) -> bool {
        self.sides.tree(0).stride().is_some()
    }

    /// The bound to search next, which is never below the lower bound. The bounds must not have met.
    pub fn next_bound(&self) -> u64 {
        self.monitor.with(|progress| {
            let Some(stride) = self.sides.tree(0).stride() else { return progress.bounds.lower() };
            let leap = match progress.iterations[..] {
                [.., unfinished] if unfinished.bound >= progress.bounds.lower() => return unfinished.bound,
                // Nodes grow about exponentially with the bound, so the last leap's growth tells the rate.
                [.., before, last] => {
                    let growth = (last.generated as f64 / before.generated.max(1) as f64).max(1.01);
                    (last.bound.saturating_sub(before.bound) as f64
                        * (LEAPING_GROWTH.ln() / growth.ln()).clamp(0.5, 2.0)) as u64
                }
                [_] => stride,
                [] => 1,
            };
            progress.bounds.lower().saturating_add(leap.max(1)).min(progress.bounds.upper().unwrap_or(u64::MAX)) - 1
        })
    }

    /// The GPU, if it is to work on the iteration for `bound`.
    fn gpu_for(&self, bound: u64) -> Option<&'a dyn WideTree> {
        let gpu = self.sides.tree(self.sides.in_use(self.monitor)).on_gpu()?;
        gpu.takes(bound, self.monitor.with(|progress| progress.predicted)).then_some(gpu)
    }

    /// Whether a GPU will do most of that iteration: it has made most of the nodes so far, or the user says so.
    pub fn gpu_leads(&self, bound: u64) -> bool {
        let has_led = || self.monitor.with(|progress| progress.generated_on_gpu > progress.generated / 2);
        self.gpu_for(bound).is_some_and(|gpu| gpu.works_alone() || has_led())
    }

    /// Runs the iteration for `bound`, or goes on with it. A solution leads from the start.
    pub fn run(&mut self, bound: u64, upper_bounds: &mut dyn UpperBounds) -> Conclusion {
        let predicted = self.monitor.with(|progress| {
            if progress.iterations.last().is_none_or(|last| last.bound != bound) {
                progress.iterations.push(Iteration { bound, generated: 0 });
                progress.units = None;
            }
            progress.predicted
        });
        if predicted >= LARGE_ITERATION && self.units.is_none() {
            self.choose_views(bound, predicted);
        }
        let side = self.sides.in_use(self.monitor);
        let conclusion = if predicted < LARGE_ITERATION && self.gpu_for(bound).is_none() {
            self.run_whole(side, bound, upper_bounds.next_turn())
        } else {
            self.run_in_units(side, bound, upper_bounds)
        };
        match conclusion {
            Conclusion::Solved(moves) => Conclusion::Solved(Sides::forwards(side, moves)),
            unsolved => unsolved,
        }
    }

    /// Takes the side whose best views make the fewest nodes. An iteration that has been started keeps its side.
    fn choose_views(&mut self, bound: u64, predicted: u64) {
        let (sides, monitor) = (self.sides, self.monitor);
        let in_use = sides.in_use(monitor);
        let is_started = monitor.with(|progress| progress.units.is_some());
        // A GPU that leads would have made the nodes long before the cores had built any table.
        let pace = if self.gpu_leads(bound) { NODES_OF_A_GPU_FOR_ONE } else { 1 };
        self.choices = [None, None];
        // Once views have been chosen, the forecast is for those, and the usual tree may be many times as large.
        let has_chosen = monitor.with(|progress| !progress.partitions.is_empty());
        if !has_chosen && !sides.tree(in_use).has_catalogue(predicted / pace) {
            return;
        }
        self.choices = sides.choose_views(bound, is_started.then_some(in_use), pace, monitor, self.cores);
        let each = self.choices.iter().enumerate().filter_map(|(side, choice)| Some((choice.as_ref()?.nodes, side)));
        if let Some((nodes, side)) = each.min() {
            self.rescale_history(nodes, predicted);
            monitor.with(|progress| {
                (progress.side, progress.predicted) = (side, nodes.max(LARGE_ITERATION));
                progress.partitions = self.choices[side].iter().flat_map(|choice| choice.drawings.clone()).collect();
            });
        }
    }

    fn has_choice(&self) -> bool {
        self.choices.iter().any(Option::is_some)
    }

    /// The search goes on in a tree that has `now` nodes where the last had `before`.
    fn rescale_history(&mut self, now: u64, before: u64) {
        let ratio = now as f64 / before.max(1) as f64;
        for it in self.history.iter_mut() {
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
        let conclusion = self.sides.tree(side).search(&[], bound, &mut counter);
        if conclusion == Conclusion::Stopped {
            self.monitor.with(|progress| progress.predicted = progress.predicted.max(2 * counter.generated));
        }
        conclusion
    }

    fn run_in_units(&mut self, side: usize, bound: u64, upper_bounds: &mut dyn UpperBounds) -> Conclusion {
        let gpu_leads = self.gpu_leads(bound);
        let pause_at = upper_bounds.next_turn().filter(|_| !gpu_leads);
        let is_new = self.units.is_none();
        let Some(units) = self.units.take().or_else(|| self.split(side, bound, pause_at)) else {
            return Conclusion::Stopped;
        };
        // The units are those of the usual views, so a ledger holds whichever views are chosen, now or after a resume.
        let chosen =
            [0, 1].map(|side| self.choices[side].as_ref().and_then(|choice| self.sides.tree(side).under(choice)));
        let sides = Sides(
            chosen.iter().zip(&self.sides.0).map(|(chosen, &usual)| chosen.as_deref().unwrap_or(usual)).collect(),
        );
        if is_new && !gpu_leads {
            upper_bounds.precede(&sides, self.monitor.with(|progress| progress.predicted));
        }
        let tree = sides.tree(side);
        let gpu = tree.on_gpu().filter(|_| self.gpu_for(bound).is_some());
        let cores = Some(self.cores).filter(|_| self.techniques.has(Technique::WorkStealing));
        let schedule = Schedule::new(tree, &units, bound, self.monitor, pause_at);
        let conclusion = schedule.run(gpu, cores, |has_gpu_ended| {
            if gpu_leads {
                upper_bounds.meanwhile(has_gpu_ended);
            }
        });
        drop(chosen);
        if let Conclusion::Solved(moves) = &conclusion {
            self.discount(&units, moves);
        }
        self.units = Some(units);
        conclusion
    }

    /// Cuts the iteration into units. A checkpoint's ledger is kept only if it is for these very units.
    fn split(&self, side: usize, bound: u64, pause_at: Option<Duration>) -> Option<WorkUnits> {
        let (ledger, predicted) = self.monitor.with(|progress| (progress.units.clone(), progress.predicted));
        let nodes_in_a_unit = match (self.gpu_leads(bound), self.has_choice()) {
            (true, _) => NODES_IN_A_GPU_UNIT,
            (_, true) => NODES_IN_A_UNIT_WITH_VIEWS,
            _ => NODES_IN_A_UNIT,
        };
        let usual = (predicted / nodes_in_a_unit).clamp(FEWEST_UNITS, MOST_UNITS) as usize;
        let wanted = ledger.as_ref().map_or(usual, |ledger| ledger.wanted);
        let units = self.sides.tree(side).split(bound, wanted, &mut self.monitor.iteration_counter(pause_at))?;
        let tree = TreeId { side, bound };
        let fingerprint = units.fingerprint();
        let mut ledger = match ledger.filter(|ledger| ledger.fingerprint == fingerprint) {
            Some(ledger) if ledger.tree == Some(tree) => ledger,
            Some(ledger) if ledger.tree.is_none() && self.is_only_tree_for(&ledger, tree, pause_at)? => ledger,
            _ => UnitLedger::new(tree, wanted, fingerprint, units.least_excess),
        };
        ledger.tree = Some(tree);
        self.monitor.with(|progress| progress.units = Some(ledger));
        Some(units)
    }

    /// Whether a ledger that does not name its tree can only be this one's. Its checkpoint's side may be 1 although a
    /// solver with one side kept it, so side 1 counts only if side 0 has other units. `None` if the search must stop.
    fn is_only_tree_for(&self, ledger: &UnitLedger, tree: TreeId, pause_at: Option<Duration>) -> Option<bool> {
        if tree.side == 0 {
            return Some(self.monitor.with(|progress| progress.side == 0));
        }
        let forward =
            self.sides.tree(0).split(tree.bound, ledger.wanted, &mut self.monitor.iteration_counter(pause_at))?;
        Some(forward.fingerprint() != ledger.fingerprint)
    }

    /// The textbook search is split only so that it can be resumed, which must not show in its counts.
    fn discount(&self, units: &WorkUnits, solution: &[Move]) {
        if !self.techniques.has(Technique::Ordering) {
            let (generated, expanded) = units.made_after(solution);
            self.monitor.with(|progress| {
                progress.generated -= generated;
                progress.expanded -= expanded;
                if let Some(last) = progress.iterations.last_mut() {
                    last.generated -= generated;
                }
            });
        }
    }

    /// After an iteration is refuted, forecasts the next one and chooses its side.
    pub fn plan_next(&mut self) {
        self.units = None;
        self.history.extend(self.monitor.with(|progress| {
            progress.units = None;
            progress.iterations.last().copied()
        }));
        self.reconsider_side();
        let (last, growth) = match self.history[..] {
            [.., last] if self.leaps() => (last.generated, LEAPING_GROWTH),
            [.., before, last] => (last.generated, last.generated as f64 / before.generated.max(1) as f64),
            [last] => (last.generated, USUAL_GROWTH),
            [] => return,
        };
        self.monitor.with(|progress| progress.predicted = (last as f64 * growth.clamp(1.5, 12.0)) as u64);
    }

    fn reconsider_side(&mut self) {
        let known = match self.history[..] {
            _ if self.has_choice() || self.monitor.bounds(|bounds| bounds.is_optimal()) => return,
            [.., last] if last.generated < SMALL_ITERATION => last,
            [.., earlier, _, last] if PROBED_ITERATIONS.contains(&last.generated) => earlier,
            _ => return,
        };
        let side = self.sides.in_use(self.monitor);
        if let Some(generated) = self.sides.challenge(side, known, self.monitor) {
            self.rescale_history(generated, known.generated);
            self.monitor.with(|progress| progress.side = 1 - side);
        }
    }
}
