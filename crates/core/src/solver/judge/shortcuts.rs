//! Finds the stretches of a long solution that can be made shorter, by solving each again with the learned beam.

use std::{ops::Range, time::Duration};

use itertools::Itertools;

use crate::{
    Board, Goal, Limits, Move, Problem, Result, Solver,
    approx::{Beams, Effort},
    puzzle::Units,
    search::progress::Monitor,
    sys::Instant,
};

/// Stretches of these many turns are tried, each overlapping the last by half.
const SPANS: [usize; 3] = [16, 40, 100];
const WIDTH: usize = 150;

/// A stretch of a solution, and a cheaper way between the same two boards.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shortcut {
    /// The stretch's places in the review, from 0.
    pub moves: Range<usize>,
    /// The blank's moves that can stand in for it.
    pub replacement: Vec<Move>,
    /// How much less they cost.
    pub saving: f64,
}

/// Shortcuts that do not overlap, in order, which together save the most of those found within `time`. `boards` has the
/// board before each turn, and the last one.
pub fn shortcuts(
    solver: &Solver,
    problem: &Problem,
    turns: &[&[Move]],
    boards: &[Board],
    time: Option<Duration>,
) -> Result<Vec<Shortcut>> {
    let started = Instant::now();
    let stretches = SPANS
        .into_iter()
        .flat_map(|span| (0..turns.len()).step_by(span / 2).map(move |first| first..turns.len().min(first + span)));
    let mut found = Vec::new();
    for stretch in stretches.take_while(|_| time.is_none_or(|time| started.elapsed() < time)) {
        let between = Problem::new(&boards[stretch.start], &Goal::Board(boards[stretch.end].clone()), problem.cost())?;
        found.extend(shortcut(solver, &between, turns, stretch));
    }
    Ok(best_apart(found))
}

fn shortcut(solver: &Solver, between: &Problem, turns: &[&[Move]], mut stretch: Range<usize>) -> Option<Shortcut> {
    let played = turns[stretch.clone()].concat();
    let monitor = Monitor::of(between, Limits::default(), &solver.store.cancel);
    monitor.offer(played.clone());
    let beams = Beams {
        problem: between,
        networks: &solver.networks,
        greedy: None,
        monitor: &monitor,
        cores: &solver.shared.cores,
    };
    let _busy = solver.shared.cores.occupy();
    beams.run(Effort { width: Some(WIDTH), deadline: None }, 0);
    let best = monitor.bounds().best()?.to_vec();
    let saving: Units = between.units_of(&played).checked_sub(between.units_of(&best)).filter(|&units| units > 0)?;

    // The turns that both ways share at their ends are no part of the shortcut.
    let mut other: &[&[Move]] = &between.turns(&best).collect_vec();
    while other.first().is_some_and(|turn| *turn == turns[stretch.start]) {
        (other, stretch.start) = (&other[1..], stretch.start + 1);
    }
    while other.last().is_some_and(|turn| *turn == turns[stretch.end - 1]) && stretch.len() > 1 {
        (other, stretch.end) = (&other[..other.len() - 1], stretch.end - 1);
    }
    Some(Shortcut { moves: stretch, replacement: other.concat(), saving: between.unit().cost(saving as f64) })
}

/// Weighted interval scheduling. Of two choices that save as much, it keeps the one that ends first.
fn best_apart(mut found: Vec<Shortcut>) -> Vec<Shortcut> {
    found.sort_by_cached_key(|shortcut| (shortcut.moves.end, shortcut.moves.len()));
    let before = |shortcut: &Shortcut| found.partition_point(|other| other.moves.end <= shortcut.moves.start);
    // By a count of shortcuts: the most that so many of the first can save.
    let mut most = vec![0.0_f64];
    for (count, shortcut) in found.iter().enumerate() {
        most.push(most[count].max(most[before(shortcut)] + shortcut.saving));
    }
    let (mut chosen, mut count) = (Vec::new(), found.len());
    while count > 0 {
        if most[count] > most[count - 1] {
            chosen.push(found[count - 1].clone());
            count = before(&found[count - 1]);
        } else {
            count -= 1;
        }
    }
    chosen.reverse();
    chosen
}
