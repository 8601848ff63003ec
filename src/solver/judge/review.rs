//! Goes over a solution move by move, as a teacher would.

use std::time::Duration;

use crate::{Move, Result, Solver, batch::Task};

/// One move of a solution, and what it did to the distance from the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The blank's move.
    pub step: Move,
    /// The tile that slid.
    pub tile: u8,
    /// The length of the best solution known after this move.
    pub distance: u32,
    /// Whether that solution is proved shortest.
    pub is_proved: bool,
    /// Whether a shorter solution is known from the board before than any that starts with this move.
    pub is_wasted: bool,
    /// The first move of that shorter solution. There is none if the board before was the goal.
    pub better: Option<Move>,
}

/// Reviews legal moves on a solvable board. `time` is shared among the boards along them.
///
/// It works from the last board back, so that each search starts with the solution of the board after it.
pub(super) fn review(
    solver: &Solver,
    task: &Task,
    moves: &[Move],
    time: Option<Duration>,
) -> Result<Vec<ReviewedMove>> {
    let solve = |task: &Task, known: Option<&[Move]>| {
        let search = known.into_iter().fold(task.search(solver), |search, known| search.known_solution(known));
        time.into_iter().fold(search, |search, time| search.time_limit(time / (moves.len() as u32 + 1))).solve()
    };
    let mut here = Task { board: task.board.after(moves)?, ..task.clone() };
    let (mut after, mut reviewed) = (solve(&here, None)?, Vec::new());
    for &step in moves.iter().rev() {
        let tile = here.board.slide(step.opposite()).unwrap_or_default();
        let played = [&[step], after.moves().unwrap_or_default()].concat();
        let before = solve(&here, Some(&played))?;
        // A shorter solution that starts with the same move only shows that the last search was cut short.
        let shorter = before.moves().filter(|best| best.len() < played.len() && best.first() != Some(&step));
        let (is_wasted, better) = (shorter.is_some(), shorter.and_then(|best| best.first().copied()));
        let distance = played.len() as u32 - 1;
        reviewed.push(ReviewedMove {
            step,
            tile,
            distance,
            is_proved: distance == after.lower_bound(),
            is_wasted,
            better,
        });
        after = before;
    }
    reviewed.reverse();
    Ok(reviewed)
}
