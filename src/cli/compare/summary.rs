//! The statistics of a comparison.

use taquin::Outcome;

use super::{Results, table::Table};
use crate::words;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The 97.5th percentile of Student's t. Past the table, a series is within 0.2%.
fn t_quantile(freedom: usize) -> f64 {
    let (small, freedom) = ([12.706, 4.303, 3.182, 2.776, 2.571].get(freedom - 1), freedom as f64);
    small.copied().unwrap_or(1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3))
}

/// The geometric mean of ratios, given their logarithms, and its 95% confidence interval.
fn ratio_with_interval(logs: &[f64]) -> (f64, Option<(f64, f64)>) {
    let (centre, count) = (mean(logs), logs.len());
    let half_width = || {
        let variance = logs.iter().map(|log| (log - centre).powi(2)).sum::<f64>() / (count - 1) as f64;
        t_quantile(count - 1) * (variance / count as f64).sqrt()
    };
    (centre.exp(), (count > 1).then(half_width).map(|half| ((centre - half).exp(), (centre + half).exp())))
}

/// To three significant figures, or all those before the point.
pub fn rounded(value: f64) -> String {
    match value {
        _ if value >= 100.0 || value == 0.0 => words::grouped(value.round() as u64),
        _ => format!("{value:.*}", (2.0 - value.log10().floor()) as usize),
    }
}

impl Results<'_> {
    /// By entrant, the outcomes of the boards that every entrant finished.
    pub fn common(&self) -> Vec<Vec<&Outcome>> {
        let finished = self
            .boards
            .iter()
            .filter_map(|(_, runs)| runs.iter().map(|run| run.finished()).collect::<Option<Vec<_>>>());
        let by_board: Vec<Vec<&Outcome>> = finished.collect();
        (0..self.entrants.len()).map(|entrant| by_board.iter().map(|outcomes| outcomes[entrant]).collect()).collect()
    }
}

pub fn table(results: &Results) -> Table {
    let (common, boards) = (results.common(), results.boards.len());
    // A solved board takes no nodes, and has no logarithm.
    let logs = |entrant: usize| common[entrant].iter().map(|outcome| (outcome.generated().max(1) as f64).ln());
    let rows = results.entrants.iter().enumerate().map(|(at, entrant)| {
        let runs = || results.boards.iter().map(move |(_, runs)| &runs[at]);
        let nodes: Vec<f64> = common[at].iter().map(|outcome| outcome.generated() as f64).collect();
        let seconds: f64 = common[at].iter().map(|outcome| outcome.elapsed().as_secs_f64()).sum();
        let searched = (!nodes.is_empty()).then(|| {
            let (ratio, interval) =
                ratio_with_interval(&logs(at).zip(logs(0)).map(|(own, baseline)| own - baseline).collect::<Vec<_>>());
            let interval = interval
                .filter(|_| at > 0)
                .map_or(String::new(), |(low, high)| format!(" ({} to {})", rounded(low), rounded(high)));
            let [mean, median, geometric] =
                [mean(&nodes), median(&nodes), mean(&logs(at).collect::<Vec<_>>()).exp()].map(rounded);
            [
                mean,
                median,
                geometric,
                rounded(ratio) + &interval,
                format!("{:.1}M", nodes.iter().sum::<f64>() / seconds / 1e6),
                format!("{seconds:.3}"),
            ]
        });
        let mut row = vec![
            entrant.label.clone(),
            format!("{}/{boards}", runs().filter_map(|run| run.finished()).count()),
            format!("{:.3}", mean(&runs().map(|run| run.estimate.into()).collect::<Vec<_>>())),
        ];
        row.extend(searched.unwrap_or_else(|| std::array::from_fn(|_| "-".into())));
        row.push(if entrant.tables.is_empty() {
            "-".into()
        } else {
            words::bytes(entrant.tables.iter().map(|table| table.bytes()).sum())
        });
        row.extend([entrant.build_time, entrant.load_time].map(|time| format!("{:.2}", time.as_secs_f64())));
        row
    });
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
        words::grouped(common[0].len() as u64),
        words::count(boards, "board"),
        results.entrants[0].label,
    );
    Table { heads: heads.map(String::from).into(), rows: rows.collect(), caption }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students_on_the_logarithms() {
        // The logarithms have mean 4.5 and standard error 0.866, and t for 7 degrees of freedom is 2.365.
        let (ratio, interval) = ratio_with_interval(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        let (low, high) = interval.unwrap();
        for (found, expected) in [(ratio, 4.5), (low, 2.452), (high, 6.548)] {
            assert!((found.ln() - expected).abs() < 0.005, "{} is not {expected}", found.ln());
        }
        assert_eq!(median(&[9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
