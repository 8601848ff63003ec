//! `taquin show`

use anyhow::Result;
use clap::Args;
use taquin::{Board, Goal, Parity};

use crate::{
    args::MovesOf,
    check::parse_moves,
    context::Context,
    exit::{Exit, bad_input},
    input::{InputArgs, Job, Task},
    output::Output,
    pictures::{Picture, PictureArgs},
    words,
};

/// Draw boards, and say whether they are solvable
#[derive(Args)]
#[command(after_help = "Examples:
  taquin show --pairs 7 2 4 5 -1 6 8 3 1 -1 1 2 3 4 5 6 7 8
  taquin show --board '1 2 3/4 0 6/7 5 8' --svg board.svg")]
pub struct ShowArgs {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pictures: PictureArgs,
    /// The moves that an animation or a strip shows [default: a shortest solution]
    #[arg(long, value_name = "MOVES", requires = "svg")]
    solution: Option<String>,
    /// Whose direction the letters of --solution give
    #[arg(long, default_value = "blank")]
    moves: MovesOf,
}

/// A framed grid, which `solve` reads back.
pub fn framed(board: &Board) -> String {
    let (cols, width) = (board.shape().cols(), (board.tiles().len() - 1).to_string().len());
    let rule = format!("{}+\n", format!("+{}", "-".repeat(width + 2)).repeat(cols));
    let cell = |&tile: &u8| if tile == 0 { format!("| {:width$} ", "") } else { format!("| {tile:width$} ") };
    board
        .tiles()
        .chunks(cols)
        .fold(rule.clone(), |text, row| text + &row.iter().map(cell).collect::<String>() + "|\n" + &rule)
}

fn describe(job: &Job, task: &Task) -> Result<String> {
    let parity = Parity::between(&task.board, &task.goal)?;
    let name = job.name.as_ref().map_or(String::new(), |name| format!(" ({})", words::on_one_line(name)));
    let (title, goal) = match Goal::of(&task.goal) {
        goal if task.has_own_goal || matches!(goal, Goal::Board(_)) => {
            ("Start", format!("Goal\n{}", framed(&task.goal)))
        }
        _ => ("Board", String::new()),
    };
    let target = if goal.is_empty() { format!(" for {}", Goal::of(&task.goal)) } else { String::new() };
    let verdict = if parity.is_solvable() { "solvable" } else { "unsolvable" };
    let gap = if job.index > 1 { "\n" } else { "" };
    Ok(format!("{gap}{title} {}{name}\n{}{goal}# {verdict}{target}: {parity}\n", job.index, framed(&task.board)))
}

pub fn run(args: &ShowArgs, context: &Context) -> Result<Exit> {
    let (jobs, inputs) = (args.input.jobs(context)?, args.input.paths());
    let mut output = Output::open(context.output.as_deref(), &inputs)?;
    let given = args
        .solution
        .as_deref()
        .map(parse_moves)
        .transpose()
        .map_err(|cause| bad_input(format!("--solution: {cause}")))?;
    let given: Option<Vec<_>> = given.map(|moves| moves.into_iter().map(|step| args.moves.turned(step)).collect());
    let (solver, mut exit) = (context.solver().build(), None);
    for job in jobs {
        let exit = exit.get_or_insert(Exit::Success);
        match &job.task {
            Ok(task) => {
                output.send(&describe(&job, task)?)?;
                let solved = match args.pictures.picture {
                    Some(Picture::Animation | Picture::Strip) if given.is_none() => {
                        Some(solver.search(&task.board).goal(&task.goal).solve()?)
                    }
                    _ => None,
                };
                let moves = given.as_deref().or(solved.as_ref().and_then(|outcome| outcome.moves()));
                args.pictures.write(job.index, [&task.board, &task.goal], moves, &inputs)?;
            }
            Err(fault) => {
                context.console.say(&format!("error: {}: {}", job.place(), fault.cause));
                *exit = fault.exit.max(*exit);
            }
        }
    }
    exit.ok_or_else(|| args.input.no_boards())
}
