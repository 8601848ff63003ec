//! Boards drawn in frames, in a form that the reader reads back.

use crate::{
    Board, Goal,
    batch::{Job, Task},
    words,
};

fn framed(board: &Board) -> String {
    let (cols, width) = (board.shape().cols(), (board.tiles().len() - 1).to_string().len());
    let rule = format!("{}+\n", format!("+{}", "-".repeat(width + 2)).repeat(cols));
    let cell = |&tile: &u8| if tile == 0 { format!("| {:width$} ", "") } else { format!("| {tile:width$} ") };
    let row = |row: &[u8]| row.iter().map(cell).collect::<String>() + "|\n" + &rule;
    rule.clone() + &board.tiles().chunks(cols).map(row).collect::<String>()
}

/// Draws a job's task, says how it was read, and tells whether it is solvable.
pub fn describe_task(job: &Job, task: &Task) -> String {
    let name = job.name.as_ref().map_or(String::new(), |name| format!(" ({})", words::on_one_line(name)));
    let (title, goal, target) = match Goal::of(&task.goal) {
        goal if task.has_own_goal || matches!(goal, Goal::Board(_)) => {
            ("Start", format!("Goal\n{}", framed(&task.goal)), String::new())
        }
        goal => ("Board", String::new(), format!(" for {goal}")),
    };
    let verdict = if task.is_solvable() { "solvable" } else { "unsolvable" };
    format!(
        "{title} {}{name}\n{}{goal}# read from line {} as {}\n# {verdict}{target}: {}\n",
        job.index,
        framed(&task.board),
        job.line,
        words::on_one_line(&task.layout),
        task.solvability(),
    )
}
