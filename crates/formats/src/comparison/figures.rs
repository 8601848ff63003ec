//! A comparison's statistics and forecasts, rounded and set out in rows.

use itertools::{Itertools, chain};
use taquin_core::{Technique, words};
use taquin_study::{Comparison, Effort, Listing, Point, Ratio, Summary};

use super::table::Table;

/// To three significant figures, or all those before the point.
fn rounded(value: f64) -> String {
    match value {
        _ if value >= 100.0 || value == 0.0 => words::grouped(value.round() as u64),
        _ if !value.is_finite() || value < 0.0 => "-".into(),
        _ => format!("{value:.*}", (2.0 - value.log10().floor()) as usize),
    }
}

fn ratio_text(ratio: Ratio, is_baseline: bool) -> String {
    match ratio.interval.filter(|_| !is_baseline) {
        Some((low, high)) => format!("{} ({} to {})", rounded(ratio.mean), rounded(low), rounded(high)),
        None => rounded(ratio.mean),
    }
}

/// The summary's columns after the first: the name by which each is chosen, and its head.
pub const COLUMNS: [(&str, &str); 16] = [
    ("solved", "solved"),
    ("h", "mean h"),
    ("cost", "mean cost"),
    ("over-optimum", "over optimum"),
    ("expanded", "mean expanded"),
    ("stored", "peak stored"),
    ("mean", "mean nodes"),
    ("median", "median"),
    ("geomean", "geo. mean"),
    ("node-ratio", "node ratio (95% CI)"),
    ("time-ratio", "time ratio (95% CI)"),
    ("rate", "nodes/s"),
    ("search", "search s"),
    ("tables", "tables"),
    ("build", "build s"),
    ("load", "load s"),
];

/// The field that a column needs and that stored rows may lack, if there is one.
fn optional_field_behind(column: &str) -> &str {
    match column {
        "h" => "initial_h",
        "time-ratio" | "rate" | "search" => "seconds",
        other => other,
    }
}

/// A sentence on the techniques that only one of two entrants runs with, since those change nodes as a heuristic does.
fn differences(entrant: &Listing, baseline: &Listing) -> Option<String> {
    let [own, usual] = [entrant.techniques.as_ref()?, baseline.techniques.as_ref()?];
    let only_in = |word: &str, one: &[Technique], other: &[Technique]| {
        let names = one.iter().filter(|it| !other.contains(it)).map(|it| it.name()).join(", ");
        (!names.is_empty()).then(|| format!("{word} {names}"))
    };
    let parts = chain(only_in("without", usual, own), only_in("with", own, usual)).join(" and ");
    (!parts.is_empty()).then(|| format!(" Unlike the baseline, {} runs {parts}.", entrant.label))
}

/// `chosen` has places in [`COLUMNS`]. Without it there are all that have something to show.
pub fn summary(comparison: &Comparison, chosen: Option<&[usize]>) -> Table {
    let common = comparison.common().count();
    let boards = comparison.boards_in_all;
    let or_dash = |text: Option<String>| text.unwrap_or("-".into());
    let row = |(at, (entrant, summary)): (usize, (&Listing, Summary))| {
        let effort = |effort: Effort| {
            let seconds = effort.time.as_secs_f64();
            [
                format!("{:.2}", effort.mean_cost),
                or_dash(effort.cost_over_optimum.map(|ratio| format!("{ratio:.3}"))),
                rounded(effort.mean_expanded),
                or_dash(effort.peak_stored.map(words::grouped)),
                rounded(effort.mean_nodes),
                rounded(effort.median_nodes),
                rounded(effort.geometric_mean_nodes),
                ratio_text(effort.node_ratio, at == 0),
                ratio_text(effort.time_ratio, at == 0),
                format!("{:.1}M", effort.mean_nodes * common as f64 / seconds.max(1e-9) / 1e6),
                format!("{seconds:.3}"),
            ]
        };
        let mut row = vec![
            entrant.label.clone(),
            format!("{}/{boards}", summary.solved),
            format!("{:.3}", summary.mean_estimate),
        ];
        row.extend(summary.effort.map_or(["-"; 11].map(String::from), effort));
        row.push(or_dash((entrant.table_bytes > 0).then(|| words::bytes(entrant.table_bytes))));
        row.extend(
            [0, 1].map(|part| or_dash(entrant.preparation.map(|times| format!("{:.2}", times[part].as_secs_f64())))),
        );
        for (cell, (name, _)) in row[1..].iter_mut().zip(COLUMNS) {
            if comparison.lacking.contains(&optional_field_behind(name)) {
                *cell = "-".into();
            }
        }
        row
    };
    let rows = comparison.entrants.iter().zip(comparison.summaries()).enumerate().map(row).collect_vec();
    let has_searches = comparison.runs().any(|run| run.is_searched);
    let is_usual =
        |&at: &usize| rows.iter().any(|row| row[at + 1] != "-") && (has_searches || COLUMNS[at].0 != "solved");
    let usual = (0..COLUMNS.len()).filter(is_usual).collect_vec();
    let shown = chosen.unwrap_or(&usual);
    let done = comparison.optima.len();
    let mut caption = String::new();
    if done < boards {
        caption = format!(
            "This comparison was interrupted after {} of {}. ",
            words::grouped(done as u64),
            words::count(boards, "board")
        );
    }
    caption += &match has_searches {
        true => format!(
            "Costs, nodes and search time are over the {} of {} that every entrant finished, and mean h is over all. A \
             ratio is the geometric mean of each board's figure over that of {}.",
            words::grouped(common as u64),
            words::count(done, "board"),
            comparison.entrants[0].label
        ),
        false => format!("Mean h is over {}, none of which was searched.", words::count(done, "board")),
    };
    caption.extend(comparison.entrants.iter().filter_map(|entrant| differences(entrant, &comparison.entrants[0])));
    let cells = |row: &Vec<String>| chain([&row[0]], shown.iter().map(|&at| &row[at + 1])).cloned().collect();
    let heads = chain(["heuristic"], shown.iter().map(|&at| COLUMNS[at].1)).map(String::from).collect();
    Table { heads, rows: rows.iter().map(cells).collect(), caption }
}

pub fn forecasts(comparison: &Comparison) -> impl Iterator<Item = Table> {
    comparison.entrants.iter().filter(|entrant| !entrant.forecast.is_empty()).map(|entrant| {
        let row = |point: &Point| {
            let measured = point.measured.map(|(mean, margin, starts)| {
                let ratio = if mean > 0.0 { rounded(point.predicted / mean) } else { "-".into() };
                [format!("{} ({} to {})", rounded(mean), rounded((mean - margin).max(0.0)), rounded(mean + margin)), ratio, words::grouped(starts as u64)]
            });
            chain([point.bound.to_string(), rounded(point.predicted)], measured.unwrap_or(["-"; 3].map(String::from))).collect()
        };
        let warning = " Warning: this heuristic may be inconsistent, and then the formula is too high.";
        Table {
            heads: ["bound", "predicted", "measured (95% CI)", "ratio", "starts"].map(String::from).into(),
            rows: entrant.forecast.iter().map(row).collect(),
            caption: format!(
                "{}: mean nodes in a whole textbook iteration from a random start, not stopping at solutions. A few starts \
                 near the goal make much of that mean, so even the intervals are rough. It says nothing of a single board, and searches that \
                 stop at a solution make far fewer.{}", 
                entrant.label,
                if entrant.is_consistent { "" } else { warning }
            ),
        }
    })
}
