//! `taquin share`: one machine's part of a proof.

use anyhow::{Context as _, Result};
use clap::Args;
use serde_json::json;

use crate::{
    HeuristicSpec, MovesOf, TechniqueOptions,
    cli::{context::Context, options::HEURISTIC_HELP, terminal::Exit},
};

/// Search one share of an iteration's work units, for scripts that spread a board over machines
///
/// It prints one JSON object, whose status is `solved`, `exhausted` or `stopped`. The bound is refuted only when
/// every share is exhausted and all have the same fingerprint.
#[derive(Args)]
#[command(after_help = "Example:\n  taquin share --board '7 2 4/5 0 6/8 3 1' --bound 20 --share 0 --shares 4")]
pub struct ShareArgs {
    /// The board
    #[arg(long, allow_hyphen_values = true)]
    board: String,
    /// The most moves that a solution may have
    #[arg(long, value_name = "MOVES")]
    bound: u32,
    /// Which share to search, from 0
    #[arg(long, value_name = "I")]
    share: usize,
    /// How many shares there are
    #[arg(long, value_name = "N")]
    shares: usize,
    #[arg(long, default_value = "default", help = HEURISTIC_HELP)]
    pub heuristic: HeuristicSpec,
    #[command(flatten)]
    techniques: TechniqueOptions,
}

pub fn run(args: &ShareArgs, context: &Context) -> Result<Exit> {
    let board = context.parser.board(&args.board).context("--board")?;
    let mut output = context.open_output("json")?;
    let solver = args.techniques.apply(context.solver().heuristic(args.heuristic.clone())).build();
    context.catch_interrupts();
    let share = solver.search(&board).share(args.bound, args.share, args.shares)?;
    let status = if share.moves.is_some() {
        "solved"
    } else if share.exhausted {
        "exhausted"
    } else {
        "stopped"
    };
    let record = json!({
        "bound": args.bound,
        "share": args.share,
        "shares": args.shares,
        "fingerprint": share.fingerprint,
        "status": status,
        "moves": share.moves.map(|moves| MovesOf::Blank.letters(&moves)),
        "generated": share.generated,
        "expanded": share.expanded,
        "generated_on_gpu": share.generated_on_gpu,
    });
    output.send(format!("{record}\n"))?;
    Ok(Exit::Success)
}
