//! Goes over a solution move by move, as a teacher would.

use std::time::Duration;

use itertools::Itertools;

use super::shortcuts::{Shortcut, shortcuts};
use crate::{Move, Outcome, Problem, Result, Solver, Status, puzzle::ROUNDING};

/// One move of a solution, and what it did to the distance from the goal. In the multi-tile metric it is a whole run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The blank's move.
    pub step: Move,
    /// The last tile that slid.
    pub tile: u8,
    /// The cost of the best solution known after this move.
    pub distance: f64,
    /// Whether that solution is proved optimal.
    pub is_proved: bool,
    /// Whether a cheaper solution is known from the board before than any that starts with this move.
    pub is_wasted: bool,
    /// The first move of that cheaper solution. There is none if the board before was the goal.
    pub better: Option<Move>,
}

/// The best solution known from one of the boards along the reviewed moves.
#[derive(Clone, Copy)]
struct Known {
    cost: f64,
    is_proved: bool,
    /// How many turns it shares with the reviewed moves, and its next move after those, unless it ends there.
    follows: usize,
    departure: Option<Move>,
}

/// Reviews legal moves on a solvable board, whose `optimum` may have been searched for already. `time` is shared among
/// the boards along them. Where that is too little for proofs, it also gives the stretches that can be shortened.
pub fn review(
    solver: &Solver,
    problem: &Problem,
    moves: &[Move],
    optimum: Option<&Outcome>,
    time: Option<Duration>,
) -> Result<(Vec<ReviewedMove>, Vec<Shortcut>)> {
    let turns = problem.turns(moves).collect_vec();
    let mut boards = vec![problem.board().clone()];
    let mut costs = Vec::new();
    for (at, turn) in turns.iter().enumerate() {
        costs.push(problem.restarted_at(&boards[at])?.cost_of(turn));
        boards.push(boards[at].after(turn)?);
    }
    let known_of = |outcome: &Outcome, at: usize| {
        let best = outcome.moves().unwrap_or_default();
        let follows = problem.turns(best).zip(&turns[at..]).take_while(|(own, turn)| own == *turn).count();
        Known {
            cost: outcome.cost().unwrap_or_default(),
            is_proved: outcome.status() == Status::Optimal,
            follows,
            departure: problem.turns(best).nth(follows).map(|turn| turn[0]),
        }
    };

    // From the last board back, so that each search starts with the solution of the board after it.
    let mut known = Vec::new();
    let mut rest: Option<Vec<Move>> = None;
    for (at, board) in boards.iter().enumerate().rev() {
        let played = rest.map(|rest| [turns[at], &rest].concat());
        let search = solver.search(board).towards(problem.goal()).cost(problem.cost()).starting_from(played.as_deref());
        let outcome = search.time_limit(time.map(|time| time / boards.len() as u32)).solve()?;
        known.push(known_of(&outcome, at));
        rest = Some(outcome.moves().unwrap_or_default().to_vec());
    }
    known.reverse();
    if let Some(optimum) = optimum.filter(|optimum| optimum.cost().is_some_and(|cost| cost < known[0].cost)) {
        known[0] = known_of(optimum, 0);
    }
    let is_proved = known.iter().all(|known| known.is_proved);
    let shortcuts = if is_proved { Vec::new() } else { shortcuts(solver, problem, &turns, &boards, time)? };
    tighten(&mut known, &costs, &turns, &shortcuts);

    let reviewed = turns.iter().enumerate().map(|(at, turn)| {
        let (before, after) = (known[at], known[at + 1]);
        let is_wasted = before.cost < costs[at] + after.cost - ROUNDING && before.follows == 0;
        ReviewedMove {
            step: turn[0],
            tile: boards[at].tiles()[boards[at + 1].blank()],
            distance: after.cost,
            is_proved: after.is_proved,
            is_wasted,
            better: before.departure.filter(|_| is_wasted),
        }
    });
    Ok((reviewed.collect(), shortcuts))
}

/// Lets each board have what is known from the others, so that no bound is beaten by an earlier one.
fn tighten(known: &mut [Known], costs: &[f64], turns: &[&[Move]], shortcuts: &[Shortcut]) {
    let offer = |known: &mut Known, cost: f64, departure: Option<Move>, follows: usize| {
        if cost < known.cost - ROUNDING {
            *known = Known { cost, departure, follows, ..*known };
        }
    };
    for at in (0..costs.len()).rev() {
        let after = known[at + 1];
        offer(&mut known[at], costs[at] + after.cost, after.departure, after.follows + 1);
        if let Some(Shortcut { moves, replacement, saving }) = shortcuts.iter().find(|it| it.moves.start == at) {
            let beyond = known[moves.end];
            let onward = if beyond.follows > 0 { Some(turns[moves.end][0]) } else { beyond.departure };
            let cost = costs[moves.clone()].iter().sum::<f64>() - saving + beyond.cost;
            offer(&mut known[at], cost, replacement.first().copied().or(onward), 0);
        }
    }
    for at in 0..costs.len() {
        let before = known[at];
        match before.follows.checked_sub(1) {
            Some(follows) => offer(&mut known[at + 1], before.cost - costs[at], before.departure, follows),
            None => offer(&mut known[at + 1], before.cost + costs[at], Some(turns[at][0].opposite()), 0),
        }
    }
}
