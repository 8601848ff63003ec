//! `taquin verify`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use taquin_core::{ensure, words};

use super::inspect::table_paths;
use crate::{
    ErrorKind, HeuristicSpec,
    cli::{context::Context, terminal::Exit},
    study::check_heuristic,
};

/// Prove tables right, or test a heuristic for admissibility and consistency
#[derive(Args)]
#[command(after_help = "Examples:\n  taquin verify\n  taquin verify --heuristic linear-conflict --size 3x3")]
pub struct VerifyArgs {
    /// Tables to prove, by path or by name in the table folder [default: all there, or all of --size]
    #[arg(value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    /// Test this heuristic instead: on every board up to 10 cells, and by sample beyond
    #[arg(long, conflicts_with = "tables")]
    pub heuristic: Option<HeuristicSpec>,
    /// How many boards to solve for the sample
    #[arg(long, default_value_t = 1000, requires = "heuristic")]
    samples: usize,
    /// The sample's seed
    #[arg(long, default_value_t = 1, requires = "heuristic")]
    seed: u64,
}

pub fn run(args: &VerifyArgs, context: &Context) -> Result<Exit> {
    context.catch_interrupts();
    match &args.heuristic {
        Some(heuristic) => test_heuristic(heuristic, args, context),
        None => prove_tables(&args.tables, context),
    }
}

fn prove_tables(named: &[PathBuf], context: &Context) -> Result<Exit> {
    let solver = context.solver().build();
    let mut paths = table_paths(named, solver.pdb_dir())?;
    if let Some(size) = context.size.filter(|_| named.is_empty()) {
        let upright = format!("{}x{}-", size.rows().max(size.cols()), size.rows().min(size.cols()));
        paths.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&upright)));
    }
    ensure!(!paths.is_empty(), "there are no tables to verify; `taquin build-pdb` makes some");
    let mut output = context.open_output("text")?;
    let mut exit = Exit::Success;
    for path in &paths {
        context.console.begin("verifying");
        let result = solver.open_table(path).and_then(|table| {
            table.verify(solver.threads(), &context.cancel, |share| context.console.advance(share))?;
            Ok(table.name())
        });
        let time = context.console.end();
        match result {
            Ok(name) => output.send(format!("{name}: every entry is right ({})\n", words::duration(time)))?,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error.into()),
            Err(error) => exit = exit.max(Exit::report(&error.into())),
        }
    }
    Ok(exit)
}

/// An inconsistent heuristic is no fault: classic tables are so by nature, and the searches allow for it.
fn test_heuristic(heuristic: &HeuristicSpec, args: &VerifyArgs, context: &Context) -> Result<Exit> {
    let shape = context.shape(Some(heuristic));
    let mut output = context.open_output("text")?;
    let check =
        check_heuristic(&context.solver().heuristic(heuristic.clone()).build(), shape, args.samples, args.seed)?;
    let extent = if check.is_exhaustive { "all" } else { "a sample of" };
    output.write(format!(
        "{heuristic} on {extent} {} of {shape}, for the goal {}\n",
        words::count(check.boards, "board"),
        context.goal
    ))?;
    let findings = [
        ("admissible", &check.overestimate),
        ("consistent", &check.inconsistency),
        ("the same when updated move by move", &check.wrong_update),
    ];
    for (property, counterexample) in findings {
        let passed = if check.is_exhaustive { "yes" } else { "no counterexample" };
        output.send(format!(
            "{property}: {}\n",
            counterexample.as_ref().map_or(passed.into(), |it| format!("no: {it}"))
        ))?;
    }
    Ok(Exit::Failure.when(check.overestimate.is_some() || check.wrong_update.is_some()))
}
