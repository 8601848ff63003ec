//! Boards drawn in frames, in a form that the reader reads back.

use itertools::Itertools;
use taquin_core::{
    Board, Goal,
    batch::{Job, Task},
    words,
};

/// `None` is an open cell.
fn framed(cols: usize, cells: &[Option<u8>]) -> String {
    let width = cells.iter().flatten().max().map_or(1, |highest| highest.to_string().len());
    let rule = format!("{}+\n", format!("+{}", "-".repeat(width + 2)).repeat(cols));
    let word = |cell: &Option<u8>| match cell {
        None => "?".into(),
        Some(0) => String::new(),
        Some(tile) => tile.to_string(),
    };
    let row = |row: &[Option<u8>]| row.iter().map(|cell| format!("| {:>width$} ", word(cell))).join("") + "|\n" + &rule;
    rule.clone() + &cells.chunks(cols).map(row).join("")
}

/// Draws a job's task, says how it was read, and tells whether it is solvable.
#[doc(hidden)]
pub fn describe_task(job: &Job, task: &Task) -> String {
    let name = job.name_in_brackets();
    let framed_board =
        |board: &Board| framed(board.shape().cols(), &board.tiles().iter().copied().map(Some).collect_vec());
    let (title, goal, target) = match task.problem.goal() {
        Goal::Board(goal) if task.has_own_goal || matches!(Goal::of(goal), Goal::Board(_)) => {
            ("Start", format!("Goal\n{}", framed_board(goal)), String::new())
        }
        Goal::Board(goal) => ("Board", String::new(), format!(" for {}", Goal::of(goal))),
        Goal::Partial(goal) => ("Start", format!("Goal\n{}", framed(goal.shape().cols(), goal.tiles())), String::new()),
        goal => ("Board", String::new(), format!(" for {goal}")),
    };
    let dialect = job.dialect.as_ref().map_or(String::new(), |dialect| format!("# {dialect}\n"));
    let verdict = if task.problem.is_solvable() { "solvable" } else { "unsolvable" };
    format!(
        "{dialect}{title} {}{name}\n{}{goal}# read from line {} as {}\n# {verdict}{target}: {}\n",
        job.index,
        framed_board(task.board()),
        job.line,
        words::on_one_line(&task.layout),
        task.problem.solvability(),
    )
}
