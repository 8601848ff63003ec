//! The fields of a row, of which there is one for each board and heuristic.

use itertools::Itertools;
use serde_json::{Value, json};
use taquin_core::{Board, Limit, Outcome, batch::Task};
use taquin_study::Row;

use super::provenance::Provenance;
use crate::values::{json_goal, json_number, metric_name};

/// The nodes of the iterations that ran to their end.
fn before_last_iteration(outcome: &Outcome) -> u64 {
    outcome.iterations().iter().filter(|it| it.bound < outcome.bounds_in_units().0).map(|it| it.generated).sum()
}

pub fn fields(row: &Row, provenance: &Provenance) -> Value {
    let Row { job, entrant, .. } = row;
    let run = row.run.as_ref();
    let task = job.task.as_ref().ok();
    let board = task.map(Task::board);
    let outcome = run.and_then(|run| run.outcome.as_ref());
    let iterations = outcome.map_or(&[][..], Outcome::iterations);
    let forecast = entrant.forecast.as_ref().zip(task).map(|(forecast, task)| {
        iterations
            .iter()
            .map(|it| forecast.predictor.generated(task.board().blank(), it.bound as u32).round())
            .collect_vec()
    });
    let without_search = if task.is_none() {
        "invalid"
    } else if run.is_none() {
        "unsolvable"
    } else {
        "estimated"
    };
    json!({
        "index": job.index,
        "name": job.name,
        "rows": board.map(|board| board.shape().rows()),
        "cols": board.map(|board| board.shape().cols()),
        "board": board.map(Board::tiles),
        "goal": task.map(|task| json_goal(task.problem.goal())),
        "heuristic": entrant.label,
        "status": outcome.map_or(without_search, |outcome| outcome.status().name()),
        "initial_h": run.map(|run| json_number(run.estimate)),
        "length": outcome.and_then(Outcome::length),
        "lower_bound": outcome.map(|outcome| json_number(outcome.cost_lower_bound())),
        "generated": outcome.map(Outcome::generated),
        "expanded": outcome.map(Outcome::expanded),
        "generated_before_last": outcome.map(before_last_iteration),
        "iteration_bounds": iterations.iter().map(|it| it.bound).collect_vec(),
        "iteration_generated": iterations.iter().map(|it| it.generated).collect_vec(),
        "iteration_predicted": forecast,
        "seconds": outcome.map(|outcome| outcome.elapsed().as_micros() as f64 / 1e6),
        "version": provenance.version,
        "seed": provenance.seed,
        "options": provenance.options,
        "cpu": provenance.cpu,
        "tables": entrant.checksums(),
        "cost": outcome.and_then(Outcome::cost).map(json_number),
        "metric": task.and_then(|task| metric_name(task.problem.cost())),
        "peak_stored": outcome.and_then(Outcome::peak_stored),
        "stopped_by": outcome.and_then(Outcome::limit).map(Limit::name),
        "claimed_length": task.and_then(|task| task.claimed_length),
        "table_bytes": entrant.table_bytes,
    })
}
