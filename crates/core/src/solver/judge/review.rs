//! Goes over a solution move by move, as a teacher would.

use std::time::Duration;

use crate::{Board, Move, Problem, Result, Solver, Status};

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

/// Reviews legal moves on a solvable board. `time` is shared among the boards along them.
///
/// The review works from the last board back, so that each search starts with the solution of the board after it.
pub(super) fn review(
    solver: &Solver,
    problem: &Problem,
    moves: &[Move],
    time: Option<Duration>,
) -> Result<Vec<ReviewedMove>> {
    let turns: Vec<&[Move]> = problem.turns(moves).collect();
    let solve = |board: &Board, known: Option<&[Move]>| {
        let search = solver.search(board).towards(problem.goal()).cost(problem.cost());
        search.starting_from(known).time_limit(time.map(|time| time / (turns.len() as u32 + 1))).solve()
    };
    let mut board = problem.board().after(moves)?;
    let mut after = solve(&board, None)?;
    let mut reviewed = Vec::new();
    for &turn in turns.iter().rev() {
        let undone: Vec<u8> = turn.iter().filter_map(|step| board.slide(step.opposite())).collect();
        let here = problem.restarted_at(&board)?;
        let played = [turn, after.moves().unwrap_or_default()].concat();
        let before = solve(&board, Some(&played))?;
        // A cheaper solution that starts with the same move only shows that the last search was cut short.
        let is_better =
            |best: &&[Move]| here.units_of(best) < here.units_of(&played) && here.turns(best).next() != Some(turn);
        let cheaper = before.moves().filter(is_better);
        reviewed.push(ReviewedMove {
            step: turn[0],
            tile: undone[0],
            distance: after.cost().unwrap_or_default(),
            is_proved: after.status() == Status::Optimal,
            is_wasted: cheaper.is_some(),
            better: cheaper.and_then(|best| best.first().copied()),
        });
        after = before;
    }
    reviewed.reverse();
    Ok(reviewed)
}
