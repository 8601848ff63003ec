//! The formula of Korf, Reid and Edelkamp (2001), which forecasts IDA*'s nodes from a heuristic's distribution.

use std::iter;

use itertools::Itertools;
use rayon::prelude::*;
use taquin_core::{Board, Move, Position, Result, Solver, in_pool};

use super::{BoardGenerator, sphere::layers};
use crate::compare::mean;

/// Forecasts the textbook search's iterations without running them.
///
/// A node at depth `i` is expanded if its estimate is at most `bound - i`. The formula takes the chance of that
/// from random boards with the blank in the same cell, and the number of such nodes from the board's shape. It
/// gives the mean over all starts at one bound, for a consistent heuristic. One start's own count can be far off.
#[derive(Clone, Debug)]
pub struct Predictor {
    goal: Board,
    /// By the blank's cell, then by estimate: the share of boards with at most that.
    shares: Vec<Vec<f64>>,
    histogram: Vec<f64>,
}

/// Low estimates matter most and are the rarest, so they are sampled in stages: each keeps the lowest share of its
/// boards and lets them wander among boards that are as low.
const KEPT_IN_A_STAGE: f64 = 0.25;
const MOST_STAGES: usize = 40;
const SHUFFLES_IN_A_STAGE: usize = 6;

/// Every solvable board, if there are no more than `wanted`.
fn every_board(goal: &Board, wanted: usize) -> Option<Vec<Board>> {
    let count = (3..=goal.shape().cells()).try_fold(1_usize, usize::checked_mul)?;
    (count <= wanted).then(|| layers(goal).flatten().collect())
}

impl Predictor {
    /// Samples the solver's heuristic on this many seeded boards, and on a share of that again for each stage of
    /// its rare low values. If the shape has no more boards than that it takes them all, and the forecast is exact.
    ///
    /// # Errors
    /// As [`Solver::prepare`], or if the solver is cancelled.
    pub fn sample(solver: &Solver, goal: &Board, boards: usize, seed: u64) -> Result<Predictor> {
        let heuristic = solver.estimates(goal)?;
        let estimate = |board: &Board| {
            solver.check_cancelled()?;
            heuristic.of(&Position::new(board, goal)?)
        };
        let mut generator = BoardGenerator::new(goal, seed);
        in_pool(solver.threads(), || {
            let all = every_board(goal, boards);
            let stages = if all.is_some() { 1 } else { MOST_STAGES };
            let sample: Vec<Board> = all.unwrap_or_else(|| (0..boards.max(1)).map(|_| generator.uniform()).collect());
            let mut sample: Vec<(u32, Board)> =
                sample.into_par_iter().map(|it| Ok((estimate(&it)?, it))).collect::<Result<_>>()?;
            let top = sample.iter().map(|it| it.0).max().unwrap_or(0) as usize;
            let mut mass = vec![vec![0.0; top + 1]; goal.shape().cells()];
            let mut weight = 1.0;
            for stage in 1..=stages {
                sample.sort_by_key(|it| it.0);
                let each = weight / sample.len() as f64;
                let highest = sample[sample.len() - 1].0;
                let ceiling = sample[(sample.len() as f64 * KEPT_IN_A_STAGE) as usize].0.min(highest.saturating_sub(1));
                let kept =
                    if stage == stages || highest == 0 { 0 } else { sample.partition_point(|it| it.0 <= ceiling) };
                for (value, board) in sample.drain(kept..) {
                    mass[board.blank()][value as usize] += each;
                }
                if kept == 0 {
                    break;
                }
                weight = each * kept as f64;
                let count = (boards / 8).max(1);
                let wander = |at: usize| {
                    let mut generator = BoardGenerator::new(goal, seed ^ ((stage as u64) << 32 | at as u64));
                    (0..SHUFFLES_IN_A_STAGE).try_fold(sample[at * kept / count].clone(), |now, _| {
                        let next = generator.nudge(&now.1);
                        Ok(Some((estimate(&next)?, next)).filter(|it| it.0 <= ceiling).unwrap_or(now))
                    })
                };
                sample = (0..count).into_par_iter().map(wander).collect::<Result<_>>()?;
            }
            let histogram = (0..=top).map(|value| mass.iter().map(|cell| cell[value]).sum()).collect();
            Ok(Predictor {
                goal: goal.clone(),
                shares: mass.iter().map(|cell| cumulative_shares(cell)).collect(),
                histogram,
            })
        })
    }

    /// The share of all boards that has each estimate, from 0 up.
    pub fn distribution(&self) -> &[f64] {
        &self.histogram
    }

    /// [`generated`](Self::generated) on average, over the starts whose solutions have the parity of `bound`.
    pub fn mean_generated(&self, bound: u32) -> f64 {
        let blanks = (0..self.goal.shape().cells()).filter(|&cell| self.suits(cell, bound));
        mean(&blanks.map(|blank| self.generated(blank, bound)).collect_vec())
    }

    fn suits(&self, blank: usize, bound: u32) -> bool {
        self.goal.shape().distance(blank, self.goal.blank()) % 2 == bound % 2
    }

    /// Measures what [`mean_generated`](Self::mean_generated) forecasts, on this many seeded starts, or on all if there
    /// are no more. An iteration goes on after a solution, and the solver's limits do not apply. Unlike the formula it
    /// leaves out the nodes below the goal, which are few.
    ///
    /// # Errors
    /// As [`Solver::prepare`], or if the solver is cancelled.
    pub fn measure(&self, solver: &Solver, bound: u32, starts: usize, seed: u64) -> Result<f64> {
        Ok(mean(&self.measure_each(solver, bound, starts, seed)?))
    }

    pub(super) fn measure_each(&self, solver: &Solver, bound: u32, starts: usize, seed: u64) -> Result<Vec<f64>> {
        let mut generator = BoardGenerator::new(&self.goal, seed);
        let suits = |board: &Board| self.suits(board.blank(), bound);
        let boards: Vec<Board> = match every_board(&self.goal, starts) {
            Some(all) => all.into_iter().filter(suits).collect(),
            None => iter::repeat_with(|| generator.uniform()).filter(suits).take(starts.max(1)).collect(),
        };
        let goal = self.goal.clone().into();
        let count = |board| Ok(solver.search(board).towards(&goal).whole_iteration(bound)? as f64);
        in_pool(solver.threads(), || boards.par_iter().map(count).collect())
    }

    /// The children that the textbook search makes in a whole iteration for `bound`, from a start with the blank
    /// in this cell.
    pub fn generated(&self, blank: usize, bound: u32) -> f64 {
        let shape = self.goal.shape();
        // By cell, then by the move that led there: the nodes of one depth. The root's move is the fifth.
        let mut nodes = vec![[0.0; 5]; shape.cells()];
        nodes[blank % shape.cells()][4] = 1.0;
        let mut total = 0.0;
        for left in (0..=bound as usize).rev() {
            let mut next = vec![[0.0; 5]; shape.cells()];
            for (cell, counts) in nodes.iter().enumerate() {
                for (step, to) in Move::ALL.into_iter().filter_map(|step| Some((step, shape.neighbour(cell, step)?))) {
                    let parents = counts.iter().sum::<f64>() - counts[step.opposite() as usize];
                    next[to][step as usize] = parents;
                    total += parents * self.shares[cell].get(left).unwrap_or(&1.0);
                }
            }
            nodes = next;
        }
        total
    }
}

fn cumulative_shares(mass: &[f64]) -> Vec<f64> {
    let total = mass.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let running = mass.iter().scan(0.0, |sum, part| {
        *sum += part;
        Some(*sum / total)
    });
    running.collect()
}
