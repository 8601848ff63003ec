//! One machine's share of an iteration.

use super::{Schedule, trial::Trial};
use crate::{
    Move,
    search::{
        Sides,
        progress::{Iteration, Monitor, Progress, TreeId, UnitLedger},
        tree::Conclusion,
    },
};

/// Enough that shares come out about even.
const UNITS_IN_A_SHARE: usize = 64;
/// The sides are compared on iterations of up to this many nodes.
const PROBE_NODES: u64 = 300_000;

/// What one share of an iteration came to. A bound is refuted only when every share is `exhausted`, and all
/// have the same `fingerprint`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Share {
    /// A solution within the bound, if this share holds one.
    pub moves: Option<Vec<Move>>,
    /// Whether the whole share was searched and holds no solution.
    pub exhausted: bool,
    /// Stands for the board, the goal, the cost, the heuristic, the bound and the way in which the iteration was split.
    pub fingerprint: u32,
    /// The children made.
    pub generated: u64,
    /// The nodes whose children were made.
    pub expanded: u64,
    /// The part of `generated` that a GPU made.
    pub generated_on_gpu: u64,
}

/// Searches every unit whose number is `share` modulo `shares`.
pub fn search_share(sides: &Sides, bound: u64, share: usize, shares: usize, monitor: &Monitor) -> Share {
    let side = cheaper_side(sides, bound, monitor);
    // Every share repeats the probes, so they are not counted.
    *monitor.progress() = Progress::default();
    let tree = sides[side];
    let wanted = shares.saturating_mul(UNITS_IN_A_SHARE);
    let units = tree.split(bound, wanted, &mut monitor.counter());
    let fingerprint = units.as_ref().map_or(0, |units| units.fingerprint() ^ side as u32);
    let conclusion = units.map_or(Conclusion::Stopped, |mut units| {
        units.keep_share(share, shares);
        monitor.progress().units =
            Some(UnitLedger::new(TreeId { side, bound }, wanted, fingerprint, units.least_excess));
        let nodes = Trial::up_to(tree, bound).map_or(0, |trial| trial.forecast(bound) / shares as u64);
        // The units are those of the usual views, so machines that have different tables still agree on them.
        let choice = tree.choose_views(bound, nodes, &mut monitor.counter());
        let chosen = choice.as_ref().and_then(|choice| tree.under(choice));
        let tree = chosen.as_deref().unwrap_or(tree);
        Schedule::new(tree, &units, bound, monitor, None).run(tree.on_gpu().filter(|gpu| gpu.takes(bound, nodes)), None)
    });
    let Progress { generated, expanded, generated_on_gpu, .. } = *monitor.progress();
    let exhausted = matches!(conclusion, Conclusion::Exhausted(_));
    let moves = if let Conclusion::Solved(moves) = conclusion { Some(Sides::forwards(side, moves)) } else { None };
    Share { moves, exhausted, fingerprint, generated, expanded, generated_on_gpu }
}

/// Runs the small iterations below `bound`, and gives the side that was cheaper on the last of them.
fn cheaper_side(sides: &Sides, bound: u64, monitor: &Monitor) -> usize {
    let mut side = 0;
    for probe in (sides[0].estimate()..bound).step_by(2).take_while(|_| sides.len() == 2) {
        let mut counter = monitor.counter();
        counter.budget = PROBE_NODES;
        let is_refuted = matches!(sides[side].search(&[], probe, &mut counter), Conclusion::Exhausted(_));
        side ^= usize::from(
            sides.challenge(side, Iteration { bound: probe, generated: counter.generated }, monitor).is_some(),
        );
        if !is_refuted {
            break;
        }
    }
    side
}
