//! The `text` format.

use super::style::Style;
use crate::{
    Goal, Remedy, Status,
    batch::{Answer, Job},
    words,
};

/// `board 3 (name)`
pub(super) fn title(job: &Job) -> String {
    let name = job.name.as_ref().map_or(String::new(), |name| format!(" ({})", words::on_one_line(name)));
    format!("board {}{name}", job.index)
}

pub(super) fn block(answer: &Answer, style: &Style) -> String {
    let (job, outcome, title) = (&answer.job, &answer.outcome, title(&answer.job));
    let task = match &job.task {
        Ok(task) => task,
        Err(error) => return format!("{title}\n  invalid: {}: {}\n", job.place(), style.worded(error)),
    };
    let mut lines = vec![format!("{title}: {}", task.board), format!("goal: {}", Goal::of(&task.goal))];
    let length = words::count(outcome.length().unwrap_or(0), "move");
    lines.push(match outcome.status() {
        Status::Optimal => format!("optimal: {length}"),
        Status::Unsolvable => format!("unsolvable: {}", task.solvability()),
        Status::Bounded => format!("bounded: {length}, not proved shortest"),
        Status::Limit => "limit: no solution yet".into(),
    });
    lines.extend(style.shortfall(outcome));
    let whose = style.moves_of.name();
    match (&answer.solutions, outcome.moves()) {
        (Some(solutions), _) if outcome.status() == Status::Optimal => {
            let count = words::count(solutions.count, "optimal solution");
            lines.push(match (solutions.is_complete, outcome.limit()) {
                (true, _) => count,
                (false, None) => format!("the first {count}; {}", (style.wording)(&Remedy::ListMore)),
                (false, Some(_)) => format!("at least {count}"),
            });
            lines.extend(
                solutions.listed.iter().map(|moves| format!("moves of the {whose}: {}", style.moves_of.letters(moves))),
            );
        }
        (_, Some(moves @ [_, ..])) => lines.push(format!("moves of the {whose}: {}", style.moves_of.letters(moves))),
        _ => {}
    }
    lines.join("\n  ") + "\n"
}
