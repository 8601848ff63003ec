//! What a comparison comes to, for each entrant.

use std::time::Duration;

use super::Comparison;
use super::statistics::{mean, median, ratio_with_interval};
use crate::Outcome;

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
