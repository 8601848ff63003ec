//! `taquin tune`

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use taquin_core::words;

use crate::{
    cli::{context::Context, options::seconds, terminal::Exit},
    study::{Tuned, Tuning},
};

/// Search for the partition that makes the fewest nodes, and write it as a partition file
///
/// Candidates' tables stay in memory, and only the winner's are stored. Ctrl-C writes the best so far.
#[derive(Args)]
#[command(after_help = "Example:\n  taquin tune --size 3x4 --memory 0.1 --time-limit 2 --output mine.txt")]
pub struct TuneArgs {
    /// The most that the partition's tables for every goal may take
    #[arg(long, value_name = "MB", default_value = "100", value_parser = bytes)]
    memory: u64,
    /// About how long to search
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// The seed of the boards that partitions are measured on
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn bytes(megabytes: &str) -> Result<u64, &'static str> {
    megabytes
        .parse()
        .ok()
        .filter(|it| (0.0..1e9).contains(it))
        .map(|it: f64| (it * 1e6) as u64)
        .ok_or("give a number of megabytes, such as 100")
}

pub fn run(args: &TuneArgs, context: &Context) -> Result<Exit> {
    let shape = context.shape(None);
    let mut output = context.open_output("text")?;
    context.catch_interrupts();
    let show = |share: f64, best: &Tuned| {
        context.console.status(format!(
            "{:.0}%: {} measured, and the best is {}",
            100.0 * share,
            words::count(best.tried, "partition"),
            best.heuristic
        ));
    };
    let tuned = Tuning::new(shape, args.memory, args.time_limit).seed(args.seed).run(&context.solver().build(), &show);
    context.console.clear_status();
    let tuned = tuned?;

    let mut summary = format!(
        "The best of {} for {shape}. Its tables take {}.",
        words::count(tuned.tried, "partition"),
        words::bytes(tuned.bytes)
    );
    if let Some((ratio, boards)) = tuned.against_default {
        let interval =
            ratio.interval.map_or(String::new(), |(low, high)| format!(" (95% interval {low:.2} to {high:.2})"));
        summary += &format!(
            "\nOn {boards} new boards it makes {:.2} times the nodes of the default for this budget{interval}.",
            ratio.mean
        );
    }
    output.send(format!("# {}\n{}", summary.replace('\n', "\n# "), tuned.drawing))?;
    if context.output.is_some() {
        context.say(&summary);
    }
    let solver = context.solver().heuristic(tuned.heuristic).build();
    if !context.is_cancelled() && solver.pdb_dir().is_some() {
        solver.build_tables(shape, false)?;
    }
    Ok(Exit::Success)
}
