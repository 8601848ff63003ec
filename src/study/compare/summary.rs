//! The statistics of a comparison.

use std::time::Duration;

use super::Comparison;
use crate::Outcome;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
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

/// The mean, and half the width of its 95% confidence interval if there are two values or more.
pub(super) fn mean_with_margin(values: &[f64]) -> (f64, Option<f64>) {
    let (centre, count) = (mean(values), values.len());
    let variance = || values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (count - 1) as f64;
    (centre, (count > 1).then(|| t_quantile(count - 1) * (variance() / count as f64).sqrt()))
}

/// The geometric mean of ratios, given their logarithms, and its 95% confidence interval.
fn ratio_with_interval(logs: &[f64]) -> (f64, Option<(f64, f64)>) {
    let (centre, margin) = mean_with_margin(logs);
    (centre.exp(), margin.map(|margin| ((centre - margin).exp(), (centre + margin).exp())))
}

/// How one entrant did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The boards that it proved.
    pub solved: usize,
    /// Its heuristic's mean value, over all the solvable boards.
    pub mean_estimate: f64,
    /// What it spent on the boards that every entrant proved, if there are any.
    pub effort: Option<Effort>,
}

/// What one entrant spent on the boards that every entrant proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effort {
    /// The mean of the nodes generated.
    pub mean_nodes: f64,
    /// Their median.
    pub median_nodes: f64,
    /// Their geometric mean.
    pub geometric_mean_nodes: f64,
    /// Its nodes over the first entrant's.
    pub node_ratio: Ratio,
    /// Its time over the first entrant's.
    pub time_ratio: Ratio,
    /// Its time for all those boards.
    pub time: Duration,
}

/// The geometric mean of a ratio that is taken board by board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ratio {
    /// The geometric mean.
    pub mean: f64,
    /// Its 95% confidence interval, if there are two boards or more.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    /// The ratio of each pair's first figure to its second. No figure may be 0.
    pub(crate) fn of_pairs(pairs: impl Iterator<Item = (f64, f64)>) -> Ratio {
        let (mean, interval) =
            ratio_with_interval(&pairs.map(|(own, baseline)| (own / baseline).ln()).collect::<Vec<_>>());
        Ratio { mean, interval }
    }
}

/// A solved board takes no nodes, and counts as one so that it has a logarithm.
fn nodes(outcome: &Outcome) -> f64 {
    outcome.generated().max(1) as f64
}

fn seconds(outcome: &Outcome) -> f64 {
    outcome.elapsed().as_secs_f64().max(1e-9)
}

impl Effort {
    fn new(own: &[&Outcome], baseline: &[&Outcome]) -> Effort {
        let generated: Vec<f64> = own.iter().map(|outcome| outcome.generated() as f64).collect();
        let ratio = |of: fn(&Outcome) -> f64| {
            Ratio::of_pairs(own.iter().zip(baseline).map(|(own, first)| (of(own), of(first))))
        };
        Effort {
            mean_nodes: mean(&generated),
            median_nodes: median(&generated),
            geometric_mean_nodes: Ratio::of_pairs(own.iter().map(|outcome| (nodes(outcome), 1.0))).mean,
            node_ratio: ratio(nodes),
            time_ratio: ratio(seconds),
            time: own.iter().map(|outcome| outcome.elapsed()).sum(),
        }
    }
}

impl Comparison<'_> {
    /// The statistics of each entrant, in order.
    pub fn summaries(&self) -> Vec<Summary> {
        let common = self.common();
        let summary = |at: usize| Summary {
            solved: self.runs_of(at).filter_map(|run| run.finished()).count(),
            mean_estimate: mean(&self.runs_of(at).map(|run| run.estimate).collect::<Vec<_>>()),
            effort: (!common[at].is_empty()).then(|| Effort::new(&common[at], &common[0])),
        };
        (0..self.entrants.len()).map(summary).collect()
    }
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
