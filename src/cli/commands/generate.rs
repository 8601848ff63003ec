//! `taquin generate`

use anyhow::Result;
use clap::Args;
use taquin::study::BoardGenerator;

use crate::{
    context::{Context, random_seed},
    terminal::Exit,
};

const LONGEST_WALK: i64 = 10_000_000;

/// Make solvable boards, one a line; a seed gives the same ones on every platform
#[derive(Args)]
#[command(after_help = "Examples:\n  taquin generate --count 100 --seed 1\n  taquin generate --size 3x3 --length 20")]
pub struct GenerateArgs {
    /// How many boards
    #[arg(long, short = 'n', default_value_t = 1)]
    count: u64,
    /// The seed [default: a random one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// End a random walk of this many moves, instead of drawing evenly from all solvable boards
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u32).range(..=LONGEST_WALK))]
    walk: Option<u32>,
    /// Make boards whose shortest solution has exactly this many moves
    #[arg(long, value_name = "MOVES", conflicts_with = "walk")]
    length: Option<u32>,
}

pub fn run(args: &GenerateArgs, context: &Context) -> Result<Exit> {
    let goal = context.goal.board(context.shape(None))?;
    let mut output = context.open_output("text", &[])?;
    let seed = args.seed.unwrap_or_else(random_seed);
    if args.seed.is_none() {
        context.console.say(&format!("note: --seed {seed} makes these boards again"));
    }
    let (mut generator, solver) = (BoardGenerator::new(&goal, seed), context.solver().build());
    context.catch_interrupts();
    output.write("")?;
    for _ in (0..args.count).take_while(|_| !context.is_cancelled()) {
        let board = match (args.walk, args.length) {
            (Some(moves), _) => generator.walk(moves),
            (_, Some(length)) => output.flush().and_then(|()| Ok(generator.of_length(length, &solver)?))?,
            _ => generator.uniform(),
        };
        // Other programs read a plain line, and only a square's shape goes without saying.
        let is_plain = board.shape().rows() == board.shape().cols() && board.shape().rows() > 2;
        output.write(&format!("{board}\n").replace('/', if is_plain { " " } else { "/" }))?;
    }
    output.flush()?;
    context.finish(Exit::Success)
}
