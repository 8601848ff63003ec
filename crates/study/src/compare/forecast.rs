//! Forecast nodes beside measured ones.

use taquin_core::{Board, Result, Solver};

use super::statistics::mean_with_margin;
use crate::Predictor;

/// Bounds are forecast from this many nodes up, for this many bounds.
const FEWEST_NODES: f64 = 10.0;
const BOUNDS: usize = 20;
/// A bound is measured only if this many nodes should cover enough starts.
const NODES_FOR_A_BOUND: f64 = 1e7;
const STARTS: (usize, usize) = (1000, 20_000);

#[derive(Debug)]
pub struct Forecast {
    pub predictor: Predictor,
    pub points: Vec<Point>,
}

/// The mean nodes of one whole iteration.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Point {
    /// The iteration's bound.
    pub bound: u32,
    /// What the formula gives.
    pub predicted: f64,
    /// The mean, half the width of its 95% confidence interval, and the random starts behind it.
    pub measured: Option<(f64, f64, usize)>,
}

impl Forecast {
    pub fn new(solver: &Solver, goal: &Board, samples: usize, seed: u64, measures: bool) -> Result<Forecast> {
        let predictor = Predictor::sample(solver, goal, samples, seed)?;
        let highest = 2 * predictor.distribution().len() as u32 + BOUNDS as u32;
        let bounds = (0..highest).map(|bound| (bound, predictor.mean_generated(bound)));
        let point = |(bound, predicted): (u32, f64)| -> Result<Point> {
            let starts = ((NODES_FOR_A_BOUND / predicted) as usize).min(STARTS.1);
            let measure = || predictor.measure_each(solver, bound, starts.min(samples), seed);
            let counts = (starts >= STARTS.0 && measures).then(measure).transpose()?;
            let measured = counts.map(|counts| {
                let (mean, margin) = mean_with_margin(&counts);
                (mean, margin.unwrap_or(0.0), counts.len())
            });
            Ok(Point { bound, predicted, measured })
        };
        let points =
            bounds.skip_while(|&(_, nodes)| nodes < FEWEST_NODES).take(BOUNDS).map(point).collect::<Result<_>>()?;
        Ok(Forecast { predictor, points })
    }
}
