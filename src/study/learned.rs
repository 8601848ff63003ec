//! For heuristics that are learned, and so may overestimate: how far off they are, and a search that they can guide.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use hashbrown::HashMap;
use serde::Serialize;

use crate::{Board, Error, Limit, Move, Outcome, Problem, Result, Solver, search::progress::Watch};

/// A guided search keeps every board, at about this many bytes beside its tiles.
const BYTES_FOR_A_BOARD: u64 = 200;
const DEFAULT_MEMORY: u64 = 2_000_000_000;

/// How a heuristic's values compare with true distances.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// How many boards were scored.
    pub boards: u64,
    /// How many of them got a value above their distance.
    pub overestimates: u64,
    /// The most by which one did.
    pub worst_overestimate: f64,
    /// The mean of value less distance.
    pub mean_error: f64,
    /// The mean size of that.
    pub mean_absolute_error: f64,
}

impl Accuracy {
    /// Of pairs of a value and a true distance.
    pub fn of(pairs: &[(f64, f64)]) -> Accuracy {
        let errors = || pairs.iter().map(|(value, distance)| value - distance);
        let count = pairs.len().max(1) as f64;
        Accuracy {
            boards: pairs.len() as u64,
            overestimates: errors().filter(|&error| error > 0.0).count() as u64,
            worst_overestimate: errors().fold(0.0, f64::max),
            mean_error: errors().sum::<f64>() / count,
            mean_absolute_error: errors().map(f64::abs).sum::<f64>() / count,
        }
    }

    /// The same for each distance, rounded down.
    pub fn by_depth(pairs: &[(f64, f64)]) -> BTreeMap<u32, Accuracy> {
        let mut groups: BTreeMap<u32, Vec<(f64, f64)>> = BTreeMap::new();
        pairs.iter().for_each(|&pair| groups.entry(pair.1 as u32).or_default().push(pair));
        groups.into_iter().map(|(depth, pairs)| (depth, Accuracy::of(&pairs))).collect()
    }
}

/// A function from a batch of boards to a value for each.
pub type Guide<'a> = &'a mut dyn FnMut(&[Board]) -> Result<Vec<f64>>;

/// Batched weighted A*: expands the `batch` boards of least g + `weight` h together, and asks the guide about all their
/// new children at once. It uses the solver's limits and nothing else of it.
///
/// The guide may overestimate, so the outcome has no lower bound and is never optimal, unless the board is solved already.
///
/// # Errors
/// Those of the guide, or if it gives too few values or one that is no number.
pub fn guided_search(
    solver: &Solver,
    problem: &Problem,
    (weight, batch): (f64, usize),
    guide: Guide,
) -> Result<Outcome> {
    let mut outcome = Outcome { unsolvable: !problem.is_solvable(), ..Outcome::default() };
    if outcome.unsolvable {
        return Ok(outcome);
    }
    outcome.progress.price_by(problem.clone().into());
    let watch = Watch::new(outcome, solver.engine.settings.limits, [Some(&solver.engine.store.cancel), None], None);
    if let Some(moves) = explore(problem, (weight, batch.max(1)), guide, &watch)? {
        watch.with(|progress| progress.offer(moves));
    }
    Ok(watch.finish())
}

/// The cheapest known way to a board: its cost, and its last turn's direction and length.
type Ways = HashMap<Board, (f64, Move, usize)>;

fn explore(problem: &Problem, (weight, batch): (f64, usize), guide: Guide, watch: &Watch) -> Result<Option<Vec<Move>>> {
    let start = problem.board();
    let most_boards =
        watch.limits.memory.unwrap_or(DEFAULT_MEMORY) / (BYTES_FOR_A_BOARD + 2 * start.tiles().len() as u64);
    let (mut ways, mut meter) = (Ways::from([(start.clone(), (0.0, Move::Up, 0))]), watch.meter());
    // Each is known by its place in `queued`. The bits of floats that are not negative sort as the floats do.
    let (mut queued, mut open) = (vec![(start.clone(), 0.0)], BinaryHeap::from([Reverse((0_u64, 0))]));
    if problem.is_goal(start) {
        return Ok(Some(Vec::new()));
    }
    while !open.is_empty() {
        let mut children = Vec::new();
        for Reverse((_, at)) in std::iter::from_fn(|| open.pop()).take(batch) {
            let (parent, spent) = &queued[at];
            meter.expanded += 1;
            for step in Move::ALL.into_iter().filter(|_| *spent <= ways[parent].0).collect::<Vec<_>>() {
                let mut child = parent.clone();
                for run in 1..=if problem.rules.is_multi_tile { usize::MAX } else { 1 } {
                    let Some(tile) = child.slide(step) else { break };
                    let cost = spent + problem.cost().weight(tile);
                    if !meter.allows(1) {
                        return Ok(None);
                    }
                    if ways.get(&child).is_none_or(|known| cost < known.0) {
                        ways.insert(child.clone(), (cost, step, run));
                        children.push(child.clone());
                    }
                }
            }
        }
        if let Some(goal) =
            children.iter().filter(|child| problem.is_goal(child)).min_by(|a, b| ways[*a].0.total_cmp(&ways[*b].0))
        {
            return moves_to(goal, &ways).map(Some);
        }
        if ways.len() as u64 > most_boards {
            watch.stop(Limit::Memory);
        }
        if !meter.may_go_on() {
            break;
        }
        let values = if children.is_empty() { Vec::new() } else { guide(&children)? };
        if values.len() != children.len() || values.iter().any(|value| value.is_nan()) {
            return Err(Error::invalid(format!(
                "the heuristic must give a number for each of the {} boards",
                children.len()
            )));
        }
        for (child, value) in children.into_iter().zip(values) {
            let spent = ways[&child].0;
            open.push(Reverse(((spent + weight * value).max(0.0).abs().to_bits(), queued.len())));
            queued.push((child, spent));
        }
    }
    Ok(None)
}

fn moves_to(goal: &Board, ways: &Ways) -> Result<Vec<Move>> {
    let (mut board, mut back) = (goal.clone(), Vec::new());
    while let (_, step, run @ 1..) = ways[&board] {
        back.extend(vec![step.opposite(); run]);
        board = board.after(&back[back.len() - run..])?;
    }
    Ok(Move::undoing(&back))
}
