//! Forecast nodes beside measured ones.

use super::{Results, summary::rounded, table::Table};

/// With fewer boards behind it, a measured mean is mostly noise.
const FEWEST_BOARDS: usize = 5;
/// With nothing measured, how far past the highest estimate the forecast runs.
const BOUNDS_AHEAD: u32 = 6;

pub struct Point {
    pub bound: u32,
    pub boards: usize,
    pub predicted: f64,
    pub measured: Option<f64>,
}

/// For each bound, means over the boards known to need more moves than that, of the same parity. A board whose
/// estimate is above the bound counts with no nodes, as it does in the formula.
pub fn points(results: &Results, entrant: usize) -> Vec<Point> {
    let Some(predictor) = &results.entrants[entrant].predictor else { return Vec::new() };
    let runs: Vec<_> = results.boards.iter().map(|(task, runs)| (task, &runs[entrant])).collect();
    let mean_estimate = runs.iter().map(|(_, run)| run.estimate as usize).sum::<usize>() / runs.len().max(1);
    let last = runs
        .iter()
        .map(|(_, run)| run.outcome.as_ref().map_or(run.estimate + BOUNDS_AHEAD, |it| it.lower_bound()))
        .max();
    let point = |bound: u32| {
        let counted = runs.iter().filter(|(task, run)| {
            let has_parity =
                (task.board.shape().distance(task.board.blank(), task.goal.blank()) + bound).is_multiple_of(2);
            has_parity && run.outcome.as_ref().is_none_or(|outcome| outcome.lower_bound() > bound)
        });
        let (mut boards, mut predicted, mut measured) = (0, 0.0, None);
        let by_blank: Vec<f64> =
            (0..runs[0].0.board.shape().cells()).map(|blank| predictor.generated(blank, bound)).collect();
        for (task, run) in counted {
            boards += 1;
            predicted += by_blank[task.board.blank()];
            if let Some(outcome) = &run.outcome {
                *measured.get_or_insert(0.0) +=
                    outcome.iterations().iter().find(|it| it.bound == bound).map_or(0.0, |it| it.generated as f64);
            }
        }
        let each = |total: f64| total / boards as f64;
        (boards >= FEWEST_BOARDS.min(runs.len())).then(|| Point {
            bound,
            boards,
            predicted: each(predicted),
            measured: measured.map(each),
        })
    };
    last.into_iter().flat_map(|last| mean_estimate as u32..=last).filter_map(point).collect()
}

pub fn tables<'a>(results: &'a Results) -> impl Iterator<Item = Table> + 'a {
    results.entrants.iter().enumerate().filter(|(_, entrant)| entrant.predictor.is_some()).map(|(at, entrant)| {
        let row = |point: Point| {
            let ratio = point.measured.filter(|&measured| measured > 0.0).map(|measured| point.predicted / measured);
            let figures = [Some(point.predicted), point.measured, ratio].map(|figure| figure.map_or("-".into(), rounded));
            [point.bound.to_string(), point.boards.to_string()].into_iter().chain(figures).collect()
        };
        Table {
            heads: ["bound", "boards", "predicted", "measured", "ratio"].map(String::from).into(),
            rows: points(results, at).into_iter().map(row).collect(),
            caption: format!(
                "{}: mean nodes in a whole iteration, over the boards that need more moves than the bound. The forecast \
                 is for --plain on all boards, so it runs high where only hard boards are left.",
                entrant.label
            ),
        }
    })
}
