//! `taquin show`

use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::Args;

use crate::{
    MovesOf,
    cli::{
        context::Context,
        options::{InputArgs, PictureArgs},
        terminal::Exit,
    },
    formats::{describe_task, svg::Picture},
};

/// A picture needs some solution, and the proof for a large board could take years.
const TIME_FOR_A_SOLUTION: Duration = Duration::from_secs(3);

/// Draw boards, say how they were read, and say whether they are solvable
#[derive(Args)]
#[command(after_help = "Examples:
  taquin show --pairs 7 2 4 5 -1 6 8 3 1 -1 1 2 3 4 5 6 7 8
  taquin show --board '1 2 3/4 0 6/7 5 8' --svg board.svg")]
pub struct ShowArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pictures: PictureArgs,
    /// The moves that an animation or a strip shows [default: the shortest that is found in 3 s]
    #[arg(long, value_name = "MOVES", requires = "svg")]
    solution: Option<String>,
    /// Whose direction the letters of --solution give
    #[arg(long, default_value = "blank")]
    moves: MovesOf,
}

pub fn run(args: &ShowArgs, context: &Context) -> Result<Exit> {
    let jobs = args.input.jobs(args.moves, context)?;
    let mut output = context.open_output("text")?;
    let given = args.solution.as_deref().map(|text| args.moves.parse(text)).transpose().context("--solution")?;
    let solver = context.solver().build();
    let mut exit = None;
    for job in jobs {
        exit = exit.max(Some(context.remark_on(&job)));
        let Ok(task) = &job.task else { continue };
        output.send(format!("{}{}", if job.index > 1 { "\n" } else { "" }, describe_task(&job, task)))?;
        let needs_solution = given.is_none() && args.pictures.picture.is_some_and(|it| it != Picture::Board);
        let solved =
            needs_solution.then(|| task.search(&solver).time_limit(TIME_FOR_A_SOLUTION).solve()).transpose()?;
        if solved.as_ref().is_some_and(|outcome| outcome.limit().is_some()) {
            let remedy = "`taquin solve --svg` searches for longer";
            context.say(format!("note: {}: the picture's solution is not proved shortest; {remedy}", job.place()));
        }
        let moves = given.as_deref().or(solved.as_ref().and_then(|outcome| outcome.moves()));
        args.pictures.write(job.index, &task.problem, moves, context)?;
    }
    exit.ok_or_else(|| args.input.no_boards())
}
