//! The beams that suit a problem, run on every idle core. Their solutions go into the monitor's bounds.
//!
//! The learned beam counts single-tile or multi-tile moves to one arrangement. Under any other cost or goal, its
//! solutions are still solutions, so it runs beside a greedy beam in the problem's own graph.

use std::{
    slice,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use taquin_beam::Metric;

use super::{
    learned::{Effort, LearnedBeam},
    networks::Networks,
    reduction::reduce,
};
use crate::{
    Move, Problem,
    search::{
        algorithms::{Hook, greedy_beam},
        progress::Monitor,
        space::{
            Reached, Space,
            variant::{Graph, VariantSpace},
        },
    },
    sys::Cores,
};

const DEFAULT_BYTES: u64 = 500_000_000;
/// What is left of that for the beams, beside the program itself and what it has freed.
const SHARE_FOR_BEAMS: f64 = 0.8;
/// Up to this many cells, a problem with a greedy beam has no learned one.
const GREEDY_ALONE_CELLS: usize = 16;
const GREEDY_WIDTHS: [usize; 6] = [64, 256, 1024, 4096, 16_384, 65_536];
const GREEDY_BYTES: usize = 200 << 20;

/// Runs a greedy beam of some width.
pub type GreedyBeam<'a> = &'a dyn Fn(usize, Effort);

pub struct Beams<'a> {
    pub problem: &'a Problem,
    pub networks: &'a Networks,
    /// The standard puzzle has none.
    pub greedy: Option<GreedyBeam<'a>>,
    pub monitor: &'a Monitor<'a>,
    pub cores: &'a Cores,
}

impl Beams<'_> {
    /// Offers the solution that takes milliseconds.
    pub fn reduce(&self) {
        self.monitor.offer(reduce(self.problem.position()));
    }

    /// Runs one *attempt* on each idle core, numbered from `first`. Odd attempts search from the goal's end, and all
    /// but the first two add noise to the score.
    pub fn run(&self, effort: Effort, first: usize) {
        let rules = self.problem.rules();
        let is_learned = rules.has_one_goal() && rules.has_even_weights() && rules.shape.cells() > GREEDY_ALONE_CELLS;
        self.monitor.without_delay(|| {
            let Some(greedy) = self.greedy.filter(|_| !is_learned) else {
                return self.run_learned(effort, first, true);
            };
            if rules.shape.cells() > GREEDY_ALONE_CELLS {
                let halfway = effort.deadline.map(|deadline| (self.monitor.elapsed() + deadline) / 2);
                self.run_learned(Effort { deadline: halfway, ..effort }, first, false);
            }
            for &width in effort.width.as_ref().map_or(&GREEDY_WIDTHS[..], slice::from_ref) {
                if effort.deadline.is_none_or(|deadline| self.monitor.elapsed() < deadline) && self.is_wanted() {
                    greedy(width, effort);
                }
            }
        });
    }

    /// Whether the search still wants a better solution.
    pub fn is_wanted(&self) -> bool {
        self.monitor.limit().is_none() && !self.monitor.is_settled()
    }

    /// If the beam's metric `is_the_cost`, it leaves out whatever cannot beat the best solution.
    fn run_learned(&self, effort: Effort, first: usize, is_the_cost: bool) {
        let Beams { problem, networks, monitor, cores, .. } = *self;
        let metric = if problem.rules().is_multi_tile { Metric::MultiTile } else { Metric::SingleTile };
        let best = monitor.bounds().best().map(|best| problem.turns(best).count());
        let longest = best.filter(|_| is_the_cost).map_or(usize::MAX, |best| best.saturating_sub(1));
        let bytes = (monitor.limits.memory.unwrap_or(DEFAULT_BYTES) as f64 * SHARE_FOR_BEAMS) as usize / cores.total;
        let attempts = AtomicUsize::new(first);
        cores.on_each_idle(|| {
            let attempt = attempts.fetch_add(1, Relaxed);
            let noise_seed = (attempt >= 2).then_some(attempt as u64);
            let beam = LearnedBeam { networks, monitor, effort, metric, longest, bytes, noise_seed };
            let solution = if attempt.is_multiple_of(2) {
                beam.solve(problem.position())
            } else {
                beam.solve(&problem.position().reversed()).map(|moves| Move::undoing(&moves))
            };
            if let Some(moves) = solution {
                monitor.offer(moves);
            }
        });
    }
}

/// Runs the greedy beam in a problem's own graph. If it loses its way, the reduction does the rest.
pub fn greedy_beam_in<const CELLS: usize>(graph: &Graph<CELLS>, width: usize, effort: Effort, monitor: &Monitor) {
    let search = || {
        let problem = graph.problem;
        let mut space = VariantSpace::new(graph);
        let mut hook = Hook::new(monitor, 2 * GREEDY_BYTES as u64);
        hook.counter.pause_at = effort.deadline;

        let longest = monitor.bounds().best().unwrap_or_default().len();
        let width = width.min(GREEDY_BYTES / (CELLS + 16) / (2 * longest + 16));
        let start = Reached::root(space.node(problem.tiles()).ok()?);
        let nearest = greedy_beam(&mut space, start, width, &mut hook)?;
        let rest = problem.restarted_at(&problem.board().after(&nearest).ok()?).ok()?;
        Some([nearest, reduce(rest.position())].concat())
    };
    if let Some(moves) = search() {
        monitor.offer(moves);
    }
}
