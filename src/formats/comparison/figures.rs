//! A comparison's statistics and forecasts, rounded and set out in rows.

use super::table::Table;
use crate::{
    study::{Comparison, Effort, Entrant, Point, Ratio, Summary},
    words,
};

/// To three significant figures, or all those before the point.
fn rounded(value: f64) -> String {
    match value {
        _ if value >= 100.0 || value == 0.0 => words::grouped(value.round() as u64),
        _ => format!("{value:.*}", (2.0 - value.log10().floor()) as usize),
    }
}

fn ratio_text(ratio: Ratio, is_baseline: bool) -> String {
    match ratio.interval.filter(|_| !is_baseline) {
        Some((low, high)) => format!("{} ({} to {})", rounded(ratio.mean), rounded(low), rounded(high)),
        None => rounded(ratio.mean),
    }
}

pub(super) fn summary(comparison: &Comparison) -> Table {
    let (common, boards) = (comparison.common()[0].len(), comparison.boards.len());
    let row = |(at, (entrant, summary)): (usize, (&Entrant, Summary))| {
        let effort = |effort: Effort| {
            let seconds = effort.time.as_secs_f64();
            [
                rounded(effort.mean_nodes),
                rounded(effort.median_nodes),
                rounded(effort.geometric_mean_nodes),
                ratio_text(effort.node_ratio, at == 0),
                format!("{:.1}M", effort.mean_nodes * common as f64 / seconds / 1e6),
                format!("{seconds:.3}"),
            ]
        };
        let mut row = vec![
            entrant.label.clone(),
            format!("{}/{boards}", summary.solved),
            format!("{:.3}", summary.mean_estimate),
        ];
        row.extend(summary.effort.map_or(["-"; 6].map(String::from), effort));
        let bytes = entrant.tables.iter().map(|table| table.bytes()).sum();
        row.push(if bytes == 0 { "-".into() } else { words::bytes(bytes) });
        row.extend([entrant.build_time, entrant.load_time].map(|time| format!("{:.2}", time.as_secs_f64())));
        row
    };
    let heads = [
        "heuristic",
        "solved",
        "mean h",
        "mean nodes",
        "median",
        "geo. mean",
        "ratio (95% CI)",
        "nodes/s",
        "search s",
        "tables",
        "build s",
        "load s",
    ];
    let caption = format!(
        "Nodes and search time are over the {} of {} that every heuristic finished, and mean h is over all. The ratio is \
         the geometric mean of each board's nodes over those of {}.",
        words::grouped(common as u64),
        words::count(boards, "board"),
        comparison.entrants[0].label,
    );
    let rows = comparison.entrants.iter().zip(comparison.summaries()).enumerate().map(row);
    Table { heads: heads.map(String::from).into(), rows: rows.collect(), caption }
}

pub(super) fn forecasts<'a>(comparison: &'a Comparison) -> impl Iterator<Item = Table> + 'a {
    comparison.entrants.iter().filter_map(|entrant| {
        let row = |point: &Point| {
            let measured = point.measured.map(|(mean, starts)| {
                let ratio = if mean > 0.0 { rounded(point.predicted / mean) } else { "-".into() };
                [rounded(mean), ratio, words::grouped(starts as u64)]
            });
            [point.bound.to_string(), rounded(point.predicted)].into_iter().chain(measured.unwrap_or(["-"; 3].map(String::from))).collect()
        };
        Some(Table {
            heads: ["bound", "predicted", "measured", "ratio", "starts"].map(String::from).into(),
            rows: entrant.forecast.as_ref()?.points.iter().map(row).collect(),
            caption: format!(
                "{}: mean nodes in a whole textbook iteration from a random start, not stopping at solutions. A few starts \
                 near the goal make much of that mean, so samples scatter, and searches that stop at a solution make far fewer.",
                entrant.label
            ),
        })
    })
}
