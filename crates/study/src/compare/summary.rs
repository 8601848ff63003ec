//! What a comparison comes to, for each entrant.

use std::time::Duration;

use itertools::Itertools;

use super::{
    Comparison, Figures,
    statistics::{mean, mean_with_margin, median},
};

/// How one entrant did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The boards that it finished.
    pub solved: usize,
    /// Its heuristic's mean value, over all the solvable boards.
    pub mean_estimate: f64,
    /// What it spent on the boards that every entrant finished, if there are any.
    pub effort: Option<Effort>,
}

/// What one entrant spent on the boards that every entrant finished.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effort {
    /// The mean of the nodes generated.
    pub mean_nodes: f64,
    /// The median of the nodes generated.
    pub median_nodes: f64,
    /// The geometric mean of the nodes generated.
    pub geometric_mean_nodes: f64,
    /// The mean of the nodes expanded.
    pub mean_expanded: f64,
    /// The most nodes that it held at once on any board, if it counts them.
    pub peak_stored: Option<u64>,
    /// The mean cost of its solutions.
    pub mean_cost: f64,
    /// The mean of each solution's cost over the optimum, on the boards where that is known.
    pub cost_over_optimum: Option<f64>,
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
        let (centre, margin) = mean_with_margin(&pairs.map(|(own, baseline)| (own / baseline).ln()).collect_vec());
        Ratio { mean: centre.exp(), interval: margin.map(|margin| ((centre - margin).exp(), (centre + margin).exp())) }
    }
}

impl Figures {
    /// A solved board takes no nodes, and counts as one so that it has a logarithm.
    #[doc(hidden)]
    pub fn nodes(&self) -> f64 {
        self.generated.max(1) as f64
    }
}

impl Comparison {
    /// The statistics of each entrant, in order.
    pub fn summaries(&self) -> Vec<Summary> {
        let summary = |at: usize| Summary {
            solved: self.runs_of(at).filter(|run| run.cost.is_some()).count(),
            mean_estimate: mean(&self.runs_of(at).map(|run| run.estimate).collect_vec()),
            effort: self.common().next().map(|_| self.effort(at)),
        };
        (0..self.entrants.len()).map(summary).collect()
    }

    fn effort(&self, at: usize) -> Effort {
        let each = |figure: fn(&Figures) -> f64| self.common().map(|(runs, _)| figure(&runs[at])).collect_vec();
        let ratio = |figure: fn(&Figures) -> f64| {
            Ratio::of_pairs(self.common().map(|(runs, _)| (figure(&runs[at]), figure(&runs[0]))))
        };
        let over_optimum =
            |(runs, optimum): (&[Figures], Option<f64>)| Some(runs[at].cost? / optimum.filter(|&it| it > 0.0)?);
        let generated = each(|run| run.generated as f64);
        let excesses = self.common().filter_map(over_optimum).collect_vec();
        Effort {
            mean_nodes: mean(&generated),
            median_nodes: median(&generated),
            geometric_mean_nodes: mean(&each(|run| run.nodes().ln())).exp(),
            mean_expanded: mean(&each(|run| run.expanded as f64)),
            peak_stored: self.common().map(|(runs, _)| runs[at].peak_stored).max().filter(|&nodes| nodes > 0),
            mean_cost: mean(&each(|run| run.cost.unwrap_or_default())),
            cost_over_optimum: (!excesses.is_empty()).then(|| mean(&excesses)),
            node_ratio: ratio(Figures::nodes),
            time_ratio: ratio(|run| run.seconds.max(1e-9)),
            time: Duration::try_from_secs_f64(each(|run| run.seconds).iter().sum()).unwrap_or_default(),
        }
    }
}
