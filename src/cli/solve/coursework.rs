//! The `report` and `steps` formats, which course assignments lay down.

use std::fmt::Write;

use taquin::{Parity, Status};

use super::answer::Answer;
use crate::{args::MovesOf, words};

const MOST_REPORTED_MOVES: usize = 1000;

/// A move is the row and column of the tile before it moves, then the tile's direction.
pub fn report(answer: &Answer) -> String {
    let index = answer.job.index;
    let (mut board, moves) = match (&answer.job.task, answer.outcome.moves()) {
        (Err(fault), _) => return format!("{index}, invalid, {}\n", words::on_one_line(&fault.cause)),
        _ if answer.outcome.status() == Status::Unsolvable => return format!("{index}, not solvable\n"),
        (Ok(task), Some(moves)) if moves.len() <= MOST_REPORTED_MOVES => (task.board.clone(), moves),
        _ => return format!("{index}, solvable, not solved, {MOST_REPORTED_MOVES}\n"),
    };
    let mut text = format!("{index}, solvable, solved, {}:\n", moves.len());
    for &step in moves {
        board.slide(step);
        let (row, col) = board.shape().locate(board.blank());
        let _ = writeln!(text, "{row} {col} {}", step.opposite().letter());
    }
    text
}

pub fn steps(answer: &Answer, moves_of: MovesOf) -> String {
    let outcome = &answer.outcome;
    let task = match &answer.job.task {
        Ok(task) => task,
        Err(fault) => return format!("Invalid: {}\n", words::on_one_line(&fault.cause)),
    };
    let effort = format!("Expanded {} nodes, generated {} states.", outcome.expanded(), outcome.generated());
    let Some(moves) = outcome.moves() else {
        return match (answer.shortfall(), Parity::between(&task.board, &task.goal)) {
            (None, Ok(parity)) => format!("No solution: the puzzle is not solvable, as {parity}.\n"),
            (shortfall, _) => format!("No solution found: {}.\n{effort}\n", shortfall.unwrap_or_default()),
        };
    };
    let mut board = task.board.clone();
    let mut text = format!(
        "Solution:\nStart\n{board:#}\n{}\n",
        if moves_of == MovesOf::Blank { "Swap the blank" } else { "Slide the tile" }
    );
    for &step in moves {
        board.slide(step);
        let _ = writeln!(text, "{}\n{board:#}", moves_of.turned(step));
    }
    let caveat = answer.shortfall().map_or(String::new(), |shortfall| format!("Not proved shortest: {shortfall}.\n"));
    format!("{text}{caveat}Done! {effort}\n")
}
