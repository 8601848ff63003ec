//! Forecast nodes beside measured ones.

use anyhow::Result;
use taquin::{Board, Solver, study::Predictor};

use super::{CompareArgs, Results, summary::rounded, table::Table};
use crate::words;

/// Bounds are forecast from this many nodes up, for this many bounds.
const FEWEST_NODES: f64 = 10.0;
const BOUNDS: usize = 20;
/// A bound is measured only if this many nodes should cover enough starts.
const NODES_FOR_A_BOUND: f64 = 1e7;
const STARTS: (usize, usize) = (1000, 20_000);

pub struct Forecast {
    pub predictor: Predictor,
    pub points: Vec<Point>,
}

pub struct Point {
    pub bound: u32,
    pub predicted: f64,
    /// The mean, and the random starts behind it.
    pub measured: Option<(f64, usize)>,
}

impl Forecast {
    pub fn new(solver: &Solver, goal: &Board, args: &CompareArgs) -> Result<Forecast> {
        let predictor = Predictor::sample(solver, goal, args.samples as usize, args.seed)?;
        let highest = 2 * predictor.distribution().len() as u32 + BOUNDS as u32;
        let bounds = (0..highest).map(|bound| (bound, predictor.mean_generated(bound)));
        let point = |(bound, predicted): (u32, f64)| -> Result<Point> {
            let starts = ((NODES_FOR_A_BOUND / predicted) as usize).min(STARTS.1);
            let measure = || predictor.measure(solver, bound, starts.min(args.samples as usize), args.seed);
            let mean = (starts >= STARTS.0 && !args.no_solve).then(measure).transpose()?;
            Ok(Point { bound, predicted, measured: mean.map(|mean| (mean, starts.min(args.samples as usize))) })
        };
        let points =
            bounds.skip_while(|&(_, nodes)| nodes < FEWEST_NODES).take(BOUNDS).map(point).collect::<Result<_>>()?;
        Ok(Forecast { predictor, points })
    }
}

pub fn tables<'a>(results: &'a Results) -> impl Iterator<Item = Table> + 'a {
    results.entrants.iter().filter_map(|entrant| {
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
