//! What each of the report's plots shows.

use std::collections::BTreeMap;

use itertools::Itertools;
use taquin_core::{Result, error};
use taquin_study::{Comparison, Effort};

use super::chart::{
    self,
    Axis::{self, Linear, Log},
    Look, Series,
};

/// With more entrants than this, their dots would hide each other, so they are summed up in lines.
const MOST_CLOUDS: usize = 2;
const NODES: Axis = Log("nodes generated (geometric mean)");

pub struct Plot {
    /// For its file.
    pub name: &'static str,
    pub title: &'static str,
    pub svg: String,
}

type Point = (f64, f64);
/// A plot's name, title, axes and series.
type Planned = (&'static str, &'static str, [Axis; 2], Vec<Series>);

/// The legend's entries, each with its entrants: one, or all the weights of a sweep.
pub fn legend(comparison: &Comparison) -> Vec<(&str, Vec<usize>)> {
    let mut entries: Vec<(&str, Vec<usize>)> = Vec::new();
    for (at, entrant) in comparison.entrants.iter().enumerate() {
        let swept = entrant.place_in_sweep().map(|(name, _)| name);
        match entries.iter_mut().find(|(name, _)| Some(*name) == swept) {
            Some((_, entrants)) => entrants.push(at),
            None => entries.push((swept.unwrap_or(&entrant.label), vec![at])),
        }
    }
    entries
}

/// Each plot that has something to show.
pub fn all(comparison: &Comparison) -> Result<Vec<Plot>> {
    let mut planned = of_summaries(comparison);
    // The entrants of a sweep share a look, so only a line through them can tell them apart.
    if legend(comparison).len() == comparison.entrants.len() {
        planned.extend(of_runs(comparison));
    }
    planned.retain(|(.., series)| series.iter().any(|series| !series.points.is_empty()));
    let plots = planned
        .into_iter()
        .map(|(name, title, axes, series)| chart::draw(axes, &series).map(|svg| Plot { name, title, svg }));
    plots.try_collect().map_err(|cause| error!(Io, "cannot draw a plot: {cause}"))
}

/// The plots that have a point for each entrant.
fn of_summaries(comparison: &Comparison) -> Vec<Planned> {
    let efforts = comparison.summaries().into_iter().map(|summary| summary.effort).collect_vec();
    let series = |point: &dyn Fn(usize, &Effort) -> Option<Point>| {
        let line = |(entry, (_, entrants)): (usize, (&str, Vec<usize>))| Series {
            look: Look(entry),
            is_line: entrants.len() > 1,
            points: entrants.into_iter().filter_map(|at| point(at, efforts[at].as_ref()?)).collect(),
        };
        legend(comparison).into_iter().enumerate().map(line).collect_vec()
    };
    let weight = |at: usize| comparison.entrants[at].place_in_sweep().map(|(_, weight)| weight);
    let bytes = |at: usize| Some(comparison.entrants[at].table_bytes as f64).filter(|&bytes| bytes > 0.0);
    let costs = || efforts.iter().flatten().map(|effort| effort.mean_cost);
    let are_costs_far_apart = costs().fold(0.0, f64::max) > 10.0 * costs().fold(f64::MAX, f64::min);
    let cost = if are_costs_far_apart { Log } else { Linear }("mean cost of the solution");
    vec![
        (
            "cost-by-effort",
            "Cost against effort",
            [NODES, cost],
            series(&|_, it| Some((it.geometric_mean_nodes, it.mean_cost))),
        ),
        (
            "effort-by-weight",
            "Effort against weight",
            [Linear("weight"), NODES],
            series(&|at, it| Some((weight(at)?, it.geometric_mean_nodes))),
        ),
        (
            "cost-by-weight",
            "Cost against weight",
            [Linear("weight"), cost],
            series(&|at, it| Some((weight(at)?, it.mean_cost))),
        ),
        (
            "nodes-by-memory",
            "Nodes against memory",
            [Log("bytes of tables"), NODES],
            series(&|at, it| Some((bytes(at)?, it.geometric_mean_nodes))),
        ),
    ]
}

/// A line through the geometric means of the points that `group` puts together.
fn trend(points: Vec<Point>, group: fn(f64) -> i64) -> Vec<Point> {
    let mut groups: BTreeMap<i64, (f64, f64, f64)> = BTreeMap::new();
    for (x, y) in points {
        let sums = groups.entry(group(x)).or_default();
        *sums = (sums.0 + x, sums.1 + y.ln(), sums.2 + 1.0);
    }
    groups.into_values().map(|(x, log, count)| (x / count, (log / count).exp())).collect()
}

/// For each value that occurs, how many are at most that.
fn cumulative(values: impl Iterator<Item = f64>) -> Vec<Point> {
    let values = values.sorted_by(f64::total_cmp).collect_vec();
    let at_most = |run: &[f64]| (run[0], values.partition_point(|&value| value <= run[0]) as f64);
    values.chunk_by(f64::eq).map(at_most).collect()
}

/// The plots that go board by board.
fn of_runs(comparison: &Comparison) -> Vec<Planned> {
    let line = |at: usize, points| Series { look: Look(at), is_line: true, points };
    let dots = |at: usize, points| Series { is_line: false, ..line(at, points) };
    let cloud = |at: usize, points, group| {
        if comparison.entrants.len() <= MOST_CLOUDS { dots(at, points) } else { line(at, trend(points, group)) }
    };
    let entrants = || 0..comparison.entrants.len();
    let entrants_with = |field: &'static str| entrants().filter(move |_| !comparison.lacking.contains(&field));
    let runs = |entrant: usize| comparison.runs_of(entrant);

    let solved = entrants_with("seconds")
        .map(|at| line(at, cumulative(runs(at).filter(|run| run.cost.is_some()).map(|run| run.seconds.max(1e-6)))));
    let estimates = entrants_with("initial_h").map(|at| line(at, cumulative(runs(at).map(|run| run.estimate.floor()))));
    let by_length = entrants().map(|at| {
        // An entrant that is not optimal is set against the board's optimum too, where that is known.
        let points = runs(at)
            .zip(&comparison.optima)
            .filter_map(|(run, optimum)| Some((optimum.unwrap_or(run.cost?), run.nodes())));
        cloud(at, points.collect(), |cost| (12.0 * cost.max(1.0).log2()) as i64)
    });
    let paired = |at: usize| comparison.common().map(|(runs, _)| (runs[0].nodes(), runs[at].nodes())).collect();
    let by_board = entrants().filter(|_| comparison.entrants.len() > 1).map(|at| match at {
        0 => line(
            0,
            trend(paired(0), |nodes| nodes.log2() as i64).into_iter().map(|(nodes, _)| (nodes, nodes)).collect(),
        ),
        _ => cloud(at, paired(at), |nodes| nodes.log2() as i64),
    });
    let forecasts = entrants().flat_map(|at| {
        let points = comparison.entrants[at].forecast.iter();
        let measured = points.clone().filter_map(|point| Some((point.bound.into(), point.measured?.0.max(1.0))));
        [
            line(at, points.map(|point| (point.bound.into(), point.predicted.max(1.0))).collect()),
            dots(at, measured.collect()),
        ]
    });
    vec![
        (
            "solved",
            "Boards solved against time",
            [Log("seconds for one board"), Linear("boards solved within that")],
            solved.collect(),
        ),
        (
            "nodes-by-length",
            "Nodes against length",
            [Linear("optimal cost, or else that of the solution"), Log("nodes generated")],
            by_length.collect(),
        ),
        (
            "board-by-board",
            "Board by board: below the line beats the baseline",
            [Log("nodes of the baseline"), Log("nodes generated")],
            by_board.collect(),
        ),
        (
            "estimates",
            "Distribution of h",
            [Linear("initial h"), Linear("boards with at most that")],
            estimates.collect(),
        ),
        (
            "forecast",
            "Predicted (lines) and measured (dots)",
            [Linear("bound"), Log("mean nodes in the iteration")],
            forecasts.collect(),
        ),
    ]
}
