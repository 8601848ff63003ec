//! A row for each board and heuristic, as CSV or JSON Lines.

use anyhow::Result;
use serde_json::json;
use taquin::Outcome;

use super::{Format, Run, entrant::Entrant, provenance::Provenance};
use crate::{
    input::Job,
    output::Output,
    words::{csv_field, csv_line},
};

pub struct RowWriter<'a> {
    output: Output,
    format: Format,
    needs_header: bool,
    provenance: &'a Provenance,
}

/// The nodes of the iterations that ran to their end.
fn before_last_iteration(outcome: &Outcome) -> u64 {
    outcome.iterations().iter().filter(|it| it.bound < outcome.lower_bound()).map(|it| it.generated).sum()
}

impl<'a> RowWriter<'a> {
    pub fn new(output: Output, format: Format, provenance: &'a Provenance) -> Self {
        RowWriter { output, format, needs_header: format == Format::Csv, provenance }
    }

    /// A board that is invalid or unsolvable has no run.
    pub fn write(&mut self, job: &Job, entrant: &Entrant, run: Option<&Run>) -> Result<()> {
        let (task, outcome) = (job.task.as_ref().ok(), run.and_then(|run| run.outcome.as_ref()));
        let iterations = outcome.map_or(&[][..], Outcome::iterations);
        let forecast = entrant.forecast.as_ref().zip(task).map(|(forecast, task)| {
            iterations
                .iter()
                .map(|it| forecast.predictor.generated(task.board.blank(), it.bound).round())
                .collect::<Vec<_>>()
        });
        let without_search = if task.is_none() {
            "invalid"
        } else if run.is_none() {
            "unsolvable"
        } else {
            "estimated"
        };
        let row = json!({
            "index": job.index,
            "name": job.name,
            "rows": task.map(|task| task.board.shape().rows()),
            "cols": task.map(|task| task.board.shape().cols()),
            "board": task.map(|task| task.board.tiles()),
            "goal": task.map(|task| task.goal.tiles()),
            "heuristic": entrant.label,
            "status": outcome.map_or(without_search, |outcome| outcome.status().name()),
            "initial_h": run.map(|run| run.estimate),
            "length": outcome.and_then(Outcome::length),
            "lower_bound": outcome.map(Outcome::lower_bound),
            "generated": outcome.map(Outcome::generated),
            "expanded": outcome.map(Outcome::expanded),
            "generated_before_last": outcome.map(before_last_iteration),
            "iteration_bounds": iterations.iter().map(|it| it.bound).collect::<Vec<_>>(),
            "iteration_generated": iterations.iter().map(|it| it.generated).collect::<Vec<_>>(),
            "iteration_predicted": forecast,
            "seconds": outcome.map(|outcome| outcome.elapsed().as_micros() as f64 / 1e6),
            "version": self.provenance.version,
            "seed": self.provenance.seed,
            "options": self.provenance.options,
            "cpu": self.provenance.cpu,
            "tables": entrant.checksums(),
        });
        let fields = || row.as_object().into_iter().flatten();
        if std::mem::take(&mut self.needs_header) {
            self.output.write(&csv_line(fields().map(|(name, _)| name.clone())))?;
        }
        self.output.write(&match self.format {
            Format::Csv => csv_line(fields().map(|(_, value)| csv_field(value))),
            Format::Jsonl => format!("{row}\n"),
        })
    }

    pub fn flush(&mut self) -> Result<()> {
        self.output.flush()
    }
}
