//! Judges one claim.

use anyhow::Result;
use serde::Serialize;
use taquin::{Move, Parity, Solver, Status};

use super::claims::{Body, Claim, Solution};
use crate::{
    exit::Exit,
    input::{Job, Task},
    words,
};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Finding {
    Optimal,
    /// It reaches the goal in more moves than are needed.
    Longer,
    /// It reaches the goal, and a limit left the optimum unknown.
    Valid,
    Unsolvable,
    Illegal,
    MissesGoal,
    /// It says something false of solvability, its length or its optimality.
    FalseClaim,
    Missing,
    Invalid,
}

#[derive(Serialize)]
pub struct Verdict {
    pub index: u64,
    name: Option<String>,
    verdict: Finding,
    length: Option<usize>,
    optimal_length: Option<u32>,
    /// From 1.
    illegal_move: Option<usize>,
    pub message: String,
}

/// A way to misread the convention: the other's direction, and rows for columns in the cells or the letters.
#[derive(Clone, Copy, Default)]
struct Reading {
    opposite: bool,
    swapped_cells: bool,
    swapped_letters: bool,
}

enum Replay {
    Reaches,
    Misses,
    Illegal(usize, String),
}

fn replay(task: &Task, solution: &Solution, reading: Reading) -> Replay {
    let mut board = task.board.clone();
    for (at, &step) in solution.moves.iter().enumerate() {
        let step =
            if reading.swapped_letters { [Move::Left, Move::Up, Move::Down, Move::Right][step as usize] } else { step };
        let step = if reading.opposite { step.opposite() } else { step };
        let letter = if solution.is_of_tiles { step.opposite() } else { step }.letter();
        let (blank_row, blank_col) = board.shape().locate(board.blank());
        let slid = board.slide(step).map(|_| board.shape().locate(board.blank()));
        match solution.cells.get(at).map(|&(row, col)| if reading.swapped_cells { (col, row) } else { (row, col) }) {
            Some((row, col)) if slid != Some((row, col)) => {
                return Replay::Illegal(
                    at + 1,
                    format!("`{row} {col} {letter}` does not move a tile into the blank at {blank_row} {blank_col}"),
                );
            }
            None if slid.is_none() => {
                return Replay::Illegal(at + 1, format!("{letter} would take the blank off the board"));
            }
            _ => {}
        }
    }
    if board == task.goal { Replay::Reaches } else { Replay::Misses }
}

/// The misreading under which a failed solution works.
fn hint(task: &Task, solution: &Solution) -> Option<String> {
    let readings = (1..8).map(|bits| Reading {
        opposite: bits & 1 != 0,
        swapped_cells: bits & 2 != 0,
        swapped_letters: bits & 4 != 0,
    });
    let reading = readings.into_iter().find(|&reading| matches!(replay(task, solution, reading), Replay::Reaches))?;
    let direction = match (solution.is_of_tiles, solution.cells.is_empty()) {
        (false, _) => "the letters give the tile's direction and not the blank's (--moves tile)",
        (true, true) => "the letters give the blank's direction and not the tile's (--moves blank)",
        (true, false) => "the letters give the blank's direction and not the tile's",
    };
    let mistakes = [
        (reading.opposite, direction),
        (reading.swapped_cells || reading.swapped_letters, "rows and columns are swapped"),
    ];
    let mistakes: Vec<&str> = mistakes.into_iter().filter_map(|(made, mistake)| made.then_some(mistake)).collect();
    Some(format!("; it would reach the goal if {}", mistakes.join(" and ")))
}

impl Verdict {
    pub fn reach(claim: Option<&Claim>, job: Job, solver: &Solver) -> Result<Verdict> {
        let (index, name, place) = (job.index, job.name.clone(), job.place());
        let mut verdict = Verdict {
            index,
            name,
            verdict: Finding::Invalid,
            length: None,
            optimal_length: None,
            illegal_move: None,
            message: String::new(),
        };
        (verdict.verdict, verdict.message) = match (&job.task, claim) {
            (Err(fault), _) => (Finding::Invalid, format!("{place}: {}", fault.cause)),
            (_, Some(Claim { place, body: Err(cause) })) => (Finding::Invalid, format!("{place}: {cause}")),
            (Ok(task), claim) => {
                let parity = Parity::between(&task.board, &task.goal)?;
                match (claim.and_then(|claim| claim.body.as_ref().ok()), parity.is_solvable()) {
                    (Some(Body::Solution(solution)), _) => verdict.judge(task, solution, parity, solver)?,
                    (Some(Body::Unsolvable), false) => (Finding::Unsolvable, "rightly called unsolvable".into()),
                    (Some(Body::Unsolvable), true) => {
                        (Finding::FalseClaim, format!("called unsolvable, but it is solvable: {parity}"))
                    }
                    (Some(Body::Unsolved), false) => {
                        (Finding::FalseClaim, format!("not called unsolvable, but it is: {parity}"))
                    }
                    _ => (Finding::Missing, "no solution is given".into()),
                }
            }
        };
        Ok(verdict)
    }

    fn judge(
        &mut self,
        task: &Task,
        solution: &Solution,
        parity: Parity,
        solver: &Solver,
    ) -> Result<(Finding, String)> {
        let length = solution.moves.len();
        let moves = words::count(length, "move");
        let why = || {
            if parity.is_solvable() {
                hint(task, solution).unwrap_or_default()
            } else {
                "; the board is unsolvable".into()
            }
        };
        self.length = Some(length);
        match replay(task, solution, Reading::default()) {
            Replay::Illegal(number, cause) => {
                self.illegal_move = Some(number);
                return Ok((Finding::Illegal, format!("move {number} is illegal: {cause}{}", why())));
            }
            Replay::Misses => {
                return Ok((
                    Finding::MissesGoal,
                    format!("legal, but does not reach the goal in its {moves}{}", why()),
                ));
            }
            Replay::Reaches => {}
        }
        if let Some(stated) = solution.stated_length.filter(|&stated| stated != length) {
            return Ok((Finding::FalseClaim, format!("reaches the goal in {moves}, but says {stated}")));
        }
        let outcome = solver.search(&task.board).goal(&task.goal).solve()?;
        let (lower, upper) =
            (outcome.lower_bound() as usize, outcome.length().map_or(length, |best| length.min(best as usize)));
        self.optimal_length = (outcome.status() == Status::Optimal || lower == length).then_some(lower as u32);
        let (finding, comparison) = match self.optimal_length {
            Some(_) if lower == length => (Finding::Optimal, "which is optimal".into()),
            Some(_) => (Finding::Longer, format!("{} above the optimal {lower}", length - lower)),
            None if upper < length => {
                (Finding::Longer, format!("{} to {} above optimal", length - upper, length - lower))
            }
            None => (Finding::Valid, format!("at most {} above optimal", length - lower)),
        };
        let message = format!("legal, reaches the goal in {moves}, {comparison}");
        Ok(match finding {
            Finding::Longer if solution.is_called_optimal => {
                (Finding::FalseClaim, format!("{message}, though it is called optimal"))
            }
            _ => (finding, message),
        })
    }

    pub fn exit(&self, require_optimal: bool) -> Exit {
        match self.verdict {
            Finding::Longer if require_optimal => Exit::Failure,
            Finding::Optimal | Finding::Longer | Finding::Valid => Exit::Limited.when(self.optimal_length.is_none()),
            Finding::Unsolvable => Exit::Success,
            Finding::Invalid => Exit::BadInput,
            Finding::Illegal | Finding::MissesGoal | Finding::FalseClaim | Finding::Missing => Exit::Failure,
        }
    }
}
