//! The `text` format.

use taquin::{Goal, Parity, Status};

use super::{Style, answer::Answer};
use crate::words;

pub fn block(answer: &Answer, style: Style) -> String {
    let (job, outcome) = (&answer.job, &answer.outcome);
    let name = job.name.as_ref().map_or(String::new(), |name| format!(" ({})", words::on_one_line(name)));
    let task = match &job.task {
        Ok(task) => task,
        Err(fault) => {
            return format!(
                "board {}{name}\n  invalid: {}: {}\n",
                job.index,
                job.place(),
                words::on_one_line(&fault.cause)
            );
        }
    };
    let mut lines =
        vec![format!("board {}{name}: {}", job.index, task.board), format!("goal: {}", Goal::of(&task.goal))];
    let length = words::count(outcome.length().unwrap_or(0), "move");
    lines.push(match outcome.status() {
        Status::Optimal => format!("optimal: {length}"),
        Status::Unsolvable => {
            Parity::between(&task.board, &task.goal).map_or(String::new(), |why| format!("unsolvable: {why}"))
        }
        Status::Bounded => format!("bounded: {length}, not proved shortest"),
        _ => "limit: no solution yet".into(),
    });
    lines.extend(answer.shortfall());
    let whose = style.moves_of.name();
    match (&answer.solutions, outcome.moves()) {
        (Some(solutions), _) if outcome.status() == Status::Optimal => {
            let count = words::count(solutions.count, "optimal solution");
            lines.push(match (solutions.is_complete, outcome.limit()) {
                (true, _) => count,
                (false, None) => format!("the first {count}; --max-solutions lists more, and --count counts them"),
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
