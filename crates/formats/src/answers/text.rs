//! The `text` format.

use taquin_core::{
    Cost, Notation, Remedy, Status,
    batch::{Answer, Job},
    words,
};

use super::AnswerWriter;

/// `board 3 (name)`
pub fn title(job: &Job) -> String {
    format!("board {}{}", job.index, job.name_in_brackets())
}

impl AnswerWriter {
    /// An answer in the `text` format, whatever the output's. It is not counted.
    #[doc(hidden)]
    pub fn describe(&self, answer: &Answer) -> String {
        let Answer { job, outcome, .. } = answer;
        let title = title(job);
        let task = match &job.task {
            Ok(task) => task,
            Err(error) => return format!("{title}\n  invalid: {}: {}\n", job.place(), self.worded(error)),
        };
        let problem = &task.problem;
        let goal = problem.goal().by_name();
        let mut lines = vec![format!("{title}: {}", task.board()), format!("goal: {goal}")];
        let mut length = problem.in_words(outcome.cost().unwrap_or_default());
        if *problem.cost() != Cost::SingleTile {
            length += &format!(", in {}", words::count(outcome.length().unwrap_or(0), "single move"));
        }
        let best = if problem.cost().is_weighted() { "cheapest" } else { "shortest" };
        lines.push(match outcome.status() {
            Status::Optimal => format!("optimal: {length}"),
            Status::Unsolvable => format!("unsolvable: {}", problem.solvability()),
            Status::Bounded => format!("bounded: {length}, not proved {best}"),
            _ => "limit: no solution yet".into(),
        });
        lines.extend(self.shortfall(outcome));
        if outcome.status() == Status::Bounded && outcome.limit().is_none() {
            lines.push(format!("lower bound: {}", words::decimal(outcome.cost_lower_bound())));
        }
        let line = |moves: &[_]| match self.notation {
            Some(Notation::Tiles) => format!("tiles moved: {}", self.in_notation(task, moves)),
            _ => format!("moves of the {}: {}", self.moves_of.name(), self.in_notation(task, moves)),
        };
        match (&answer.solutions, outcome.moves()) {
            (Some(solutions), _) if outcome.status() == Status::Optimal => {
                let count = words::count(solutions.count, "optimal solution");
                lines.push(match (solutions.is_complete, outcome.limit()) {
                    (true, _) => count,
                    (false, None) => format!("the first {count}; {}", (self.wording)(&Remedy::ListMore)),
                    (false, Some(_)) => format!("at least {count}"),
                });
                lines.extend(solutions.listed.iter().map(|moves| line(moves)));
            }
            (_, Some(moves @ [_, ..])) => lines.push(line(moves)),
            _ => {}
        }
        if let Some(moves @ [_, ..]) = answer.first_moves.as_deref() {
            lines.push(format!("optimal first moves: {}", self.moves_of.letters(moves)));
        }
        if !outcome.partitions().is_empty() {
            lines.push(format!("partitions: {}", outcome.partitions().join(" and ")));
        }
        lines.join("\n  ") + "\n"
    }
}
