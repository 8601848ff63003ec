//! What the command adds to the library's options of a search.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::Args;
use taquin_core::error;

use crate::{
    MovesOf, SolverBuilder,
    cli::{context::Context, terminal::worded},
    formats::Trace,
};

pub const HEURISTIC_HELP: &str = "zero, misplaced, euclidean, manhattan, linear-conflict, walking-distance, a partition \
    (a name such as 7-8, a file, or tile lists such as 1,2,3/4,5,6), classic:PARTITION, div:K:PARTITION, \
    mod:K:PARTITION, classes:PARTITION, or max(H,H,...)";

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    const CENTURY: f64 = 3.2e9;
    let seconds = text.parse().ok().filter(|seconds| (0.0..CENTURY).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 30 or 0.5")
}

#[derive(Args)]
pub struct TraceArgs {
    /// Write each expansion here: rows for .jsonl and .csv, a Graphviz tree for .dot, or else a table with the frontier
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// End the trace when it has taken this much [default: 20]
    #[arg(long, value_name = "MB", requires = "trace")]
    trace_limit: Option<f64>,
}

impl TraceArgs {
    /// The builder with the trace attached, if one is asked for, and that trace.
    pub fn open(&self, builder: SolverBuilder, moves_of: MovesOf, context: &Context) -> Result<(SolverBuilder, Trace)> {
        let Some(path) = &self.trace else { return Ok((builder, Trace::default())) };
        let mut output = context.open_beside_output(path)?;
        let sink = move |text: &str, is_last: bool| {
            let written = if is_last || output.file().is_none() { output.send(text) } else { output.write(text) };
            written.map_err(|cause| error!(Io, "{cause:#}"))
        };
        let console = context.console.clone();
        let note = move |note| console.say(format!("note: {}", worded(&note)));
        let trace = Trace::new(path, moves_of, self.trace_limit, Box::new(sink))?;
        Ok((trace.attach(builder, note), trace))
    }
}
