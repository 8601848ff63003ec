//! `taquin build-pdb`

use std::time::Instant;

use anyhow::Result;
use clap::Args;
use taquin_core::{bail, invalid, words};

use crate::{
    HeuristicSpec,
    cli::{context::Context, terminal::Exit},
};

/// Build the tables that `solve` uses
///
/// The standard puzzle's serve every goal. With --metric, --cost, --twins or a goal that several boards meet, they
/// serve that problem.
#[derive(Args)]
#[command(after_help = "Examples:\n  taquin build-pdb\n  taquin build-pdb --size 5x5 --dry-run")]
pub struct BuildPdbArgs {
    /// A name such as 7-8, 6-6-3 or 5-5-5, a file drawn like the board, or tile lists such as 1,2,3/4,5,6;
    /// classic:PARTITION for classic tables [default: the best for the size]
    #[arg(long)]
    pub partition: Option<HeuristicSpec>,
    /// Print the disk and memory needed, and build nothing
    #[arg(long)]
    dry_run: bool,
    /// Build valid tables again
    #[arg(long)]
    force: bool,
}

pub fn run(args: &BuildPdbArgs, context: &Context) -> Result<Exit> {
    let started = Instant::now();
    context.catch_interrupts();
    let shape = context.shape(args.partition.as_ref());
    let solver = context.solver().heuristic(args.partition.clone().unwrap_or_default()).build();
    let folder =
        solver.pdb_dir().ok_or_else(|| invalid!("this user has no cache folder; name one with --pdb-dir"))?.display();
    let mut output = context.open_output("text")?;
    let plan = solver.plan_tables(shape, args.force)?;
    if plan.tables.is_empty() {
        if let Some(name) = &args.partition {
            bail!("{name} is no partition, and needs no tables");
        }
        output.send(format!("{shape} is too large for tables; solve does without them\n"))?;
        return Ok(Exit::Success);
    }
    let (fate, state) = if args.dry_run { ("would", "to build") } else { ("will", "built") };
    for fault in plan.tables.iter().filter_map(|table| table.fault.as_ref()) {
        let cause = fault.split(';').next().unwrap_or_default();
        context.say(format!("warning: {cause}; it {fate} be built again"));
    }
    if !args.dry_run && plan.tables.iter().any(|table| table.build) {
        solver.build_tables(shape, args.force)?;
    }
    for table in &plan.tables {
        let state = if table.build { state } else { "valid" };
        output.write(format!("{:<30} {:>9}  {state}\n", table.name, words::bytes(table.bytes)))?;
    }
    let [disk, memory, total] =
        [plan.disk_bytes, plan.memory_bytes, plan.tables.iter().map(|it| it.bytes).sum()].map(words::bytes);
    output.send(match args.dry_run {
        true => format!("the build needs {disk} of disk in {folder}, and {memory} of memory\n"),
        false => format!("{total} in {folder}, ready after {}\n", words::duration(started.elapsed())),
    })?;
    Ok(Exit::Success)
}
