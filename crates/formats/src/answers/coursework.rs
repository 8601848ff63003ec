//! The `report` and `steps` formats, which course assignments lay down.

use taquin_core::{MovesOf, Status, batch::Answer, judge::MOST_REPORTED_MOVES};

use super::AnswerWriter;

/// A move is the row and column of the tile before it moves, then the tile's direction.
pub fn report(answer: &Answer, writer: &AnswerWriter) -> String {
    let index = answer.job.index;
    let (mut board, moves) = match (&answer.job.task, answer.outcome.moves()) {
        (Err(fault), _) => return format!("{index}, invalid, {}\n", writer.worded(fault)),
        _ if answer.outcome.status() == Status::Unsolvable => return format!("{index}, not solvable\n"),
        (Ok(task), Some(moves)) if moves.len() <= MOST_REPORTED_MOVES => (task.board().clone(), moves),
        _ => return format!("{index}, solvable, not solved, {MOST_REPORTED_MOVES}\n"),
    };
    let mut text = format!("{index}, solvable, solved, {}:\n", moves.len());
    for &step in moves {
        board.slide(step);
        let (row, col) = board.shape().locate(board.blank());
        text += &format!("{row} {col} {}\n", step.opposite().letter());
    }
    text
}

pub fn steps(answer: &Answer, writer: &AnswerWriter) -> String {
    let outcome = &answer.outcome;
    let moves_of = writer.moves_of;
    let task = match &answer.job.task {
        Ok(task) => task,
        Err(fault) => return format!("Invalid: {}\n", writer.worded(fault)),
    };
    let effort = format!("Expanded {} nodes, generated {} states.", outcome.expanded(), outcome.generated());
    let Some(moves) = outcome.moves() else {
        return match writer.shortfall(outcome) {
            None => format!("No solution: the puzzle is not solvable, as {}.\n", task.problem.solvability()),
            Some(shortfall) => format!("No solution found: {shortfall}.\n{effort}\n"),
        };
    };
    let mut board = task.board().clone();
    let mut text = format!(
        "Solution:\nStart\n{board:#}\n{}\n",
        if moves_of == MovesOf::Blank { "Swap the blank" } else { "Slide the tile" }
    );
    for &step in moves {
        board.slide(step);
        text += &format!("{}\n{board:#}\n", moves_of.turned(step));
    }
    let bound = format!("the lower bound is {}", outcome.in_words(outcome.cost_lower_bound()));
    if let Some(shortfall) = writer.shortfall(outcome).or((outcome.status() == Status::Bounded).then_some(bound)) {
        text += &format!("Not proved shortest: {shortfall}.\n");
    }
    format!("{text}Done! {effort}\n")
}
