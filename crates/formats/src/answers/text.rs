//! The `text` format.

use taquin_core::{
    Cost, Goal, Notation, Remedy, Status,
    batch::{Answer, Job},
    words,
};

use super::style::Style;

/// `board 3 (name)`
pub(super) fn title(job: &Job) -> String {
    let name = job.name.as_ref().map_or(String::new(), |name| format!(" ({})", words::on_one_line(name)));
    format!("board {}{name}", job.index)
}

pub(super) fn block(answer: &Answer, style: &Style) -> String {
    let job = &answer.job;
    let outcome = &answer.outcome;
    let title = title(&answer.job);
    let task = match &job.task {
        Ok(task) => task,
        Err(error) => return format!("{title}\n  invalid: {}: {}\n", job.place(), style.worded(error)),
    };
    let goal = if let Goal::Board(board) = task.problem.goal() { Goal::of(board) } else { task.problem.goal().clone() };
    let mut lines = vec![format!("{title}: {}", task.board()), format!("goal: {goal}")];
    let mut length = task.problem.in_words(outcome.cost().unwrap_or_default());
    if *task.problem.cost() != Cost::SingleTile {
        length += &format!(", in {}", words::count(outcome.length().unwrap_or(0), "single move"));
    }
    let best = if task.problem.cost().is_weighted() { "cheapest" } else { "shortest" };
    lines.push(match outcome.status() {
        Status::Optimal => format!("optimal: {length}"),
        Status::Unsolvable => format!("unsolvable: {}", task.problem.solvability()),
        Status::Bounded => format!("bounded: {length}, not proved {best}"),
        _ => "limit: no solution yet".into(),
    });
    lines.extend(style.shortfall(outcome));
    if outcome.status() == Status::Bounded && outcome.limit().is_none() {
        lines.push(format!("lower bound: {}", words::decimal(outcome.cost_lower_bound())));
    }
    let line = |moves: &[_]| match style.notation {
        Some(Notation::Tiles) => format!("tiles moved: {}", style.written(task, moves)),
        _ => format!("moves of the {}: {}", style.moves_of.name(), style.written(task, moves)),
    };
    match (&answer.solutions, outcome.moves()) {
        (Some(solutions), _) if outcome.status() == Status::Optimal => {
            let count = words::count(solutions.count, "optimal solution");
            lines.push(match (solutions.is_complete, outcome.limit()) {
                (true, _) => count,
                (false, None) => format!("the first {count}; {}", (style.wording)(&Remedy::ListMore)),
                (false, Some(_)) => format!("at least {count}"),
            });
            lines.extend(solutions.listed.iter().map(|moves| line(moves)));
        }
        (_, Some(moves @ [_, ..])) => lines.push(line(moves)),
        _ => {}
    }
    lines.extend(
        answer
            .first_moves
            .iter()
            .filter(|moves| !moves.is_empty())
            .map(|moves| format!("optimal first moves: {}", style.moves_of.letters(moves))),
    );
    if !outcome.partitions().is_empty() {
        lines.push(format!("partitions: {}", outcome.partitions().join(" and ")));
    }
    lines.join("\n  ") + "\n"
}
