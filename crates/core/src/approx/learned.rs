//! One run of the learned beam: as wide as time and memory allow, and helped on by the reduction if it loses its way.

use std::time::Duration;

use taquin_beam::{Beam, Layout, Metric, Run, Score, Step, Weights};

use super::{networks::Networks, reduction::Reduction};
use crate::{Move, Position, search::progress::Monitor};

/// The depths that a beam may go on for without coming nearer to the goal.
const PATIENCE: usize = 80;
/// Narrower beams lose their way so often that they save no time.
const NARROWEST: usize = 24;
/// The seconds for each board of the width that are supposed until they have been measured, and the boards that this
/// guess counts for.
const FIRST_PACE: f64 = 3e-7;
const BOARDS_IN_THE_FIRST_PACE: f64 = 5e3;
/// How much of its measurements a pace keeps from one depth to the next.
const PACE_KEPT: f64 = 0.95;

/// How hard beams may try.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Without one, a beam is as wide as the deadline and the memory allow.
    pub width: Option<usize>,
    /// A beam narrows so as to finish by then.
    pub deadline: Option<Duration>,
}

pub struct LearnedBeam<'a> {
    pub networks: &'a Networks,
    pub monitor: &'a Monitor<'a>,
    pub effort: Effort,
    pub metric: Metric,
    /// Solutions with more moves of that metric are of no use.
    pub longest: usize,
    pub bytes: usize,
    /// Makes beams of one board go different ways.
    pub noise_seed: Option<u64>,
}

/// Where a beam has got to: the goal, or else the nearest board that it saw.
struct Ending {
    path: Vec<Run>,
    /// Whether it went round in circles. Otherwise it reached the goal, or the search had to stop.
    is_lost: bool,
}

impl LearnedBeam<'_> {
    /// A solution of a solvable position, unless the beam could not keep within `longest`.
    pub fn solve(&self, start: &Position) -> Option<Vec<Move>> {
        let mut reduction = Reduction::new(start);
        while let Some(position) = reduction.unsolved() {
            let Ending { path, is_lost } = self.descend(position)?;
            reduction.play(path.iter().flat_map(|run| vec![Move::ALL[run.direction]; run.length]).collect());
            if !is_lost {
                break;
            }
            reduction.shrink();
        }
        Some(reduction.finish())
    }

    fn descend(&self, position: &Position) -> Option<Ending> {
        let shape = position.shape();
        let network = self.monitor.off_the_clock(|| self.networks.get(Weights::suiting(self.metric, shape.cells())))?;
        let layout = Layout::new(shape.rows(), shape.cols(), position.blank_home(), false);
        let mut score = Score::new(&layout, &network);
        if let Some(seed) = self.noise_seed {
            score.perturb(seed);
        }
        let distance = position.manhattan_distance();
        let depths = self.depths_left(0, distance);
        let fitting = self.bytes / Beam::bytes_for_a_board(&score, self.metric, depths + PATIENCE);
        let widest = self.effort.width.unwrap_or(usize::MAX).min(fitting).max(1);
        let mut pace = Pace::new(self.monitor, self.effort.deadline);
        let widest = widest.min(pace.width(depths).saturating_mul(3));
        let mut beam = Beam::new(&score, self.metric, position.homes(), widest.min(pace.width(depths)));

        let mut counter = self.monitor.counter();

        // The least distance so far, with the depth and the index of the board that has it.
        let (mut least, mut nearest) = (distance, (0, 0));
        loop {
            let (parents, generated) = (beam.width(), beam.generated());
            let step = beam.advance(pace.width(self.depths_left(beam.depth(), least)).min(widest), self.longest);
            pace.count(parents);
            counter.expanded += parents as u64;
            let may_go_on = counter.allows(beam.generated() - generated) && !self.monitor.is_settled();
            let (distance, index) = beam.nearest();
            if distance < least {
                (least, nearest) = (distance, (beam.depth(), index));
            }
            let ending = |is_lost| Some(Ending { path: beam.path(nearest.0, nearest.1), is_lost });
            if step == Step::Solved || !may_go_on {
                return ending(false);
            }
            let fewest_left = if self.metric == Metric::SingleTile { distance } else { 0 };
            if step == Step::DeadEnd && beam.depth() + fewest_left + 2 > self.longest {
                return None;
            }
            if step == Step::DeadEnd || beam.depth() > nearest.0 + PATIENCE {
                return ending(true);
            }
        }
    }

    /// A little more than the moves that a beam usually needs, from a board at this Manhattan distance.
    fn depths_left(&self, depth: usize, distance: usize) -> usize {
        (distance * 8 / 5 + 25).min(self.longest.saturating_sub(depth)).max(1)
    }
}

/// Measures a beam's speed, to choose the widths that finish just by a deadline.
struct Pace<'a> {
    monitor: &'a Monitor<'a>,
    deadline: Option<Duration>,
    last_look: Duration,
    /// Recent seconds, and the boards expanded in them.
    seconds: f64,
    boards: f64,
}

impl<'a> Pace<'a> {
    fn new(monitor: &'a Monitor<'a>, deadline: Option<Duration>) -> Self {
        let boards = BOARDS_IN_THE_FIRST_PACE;
        Pace { monitor, deadline, last_look: monitor.elapsed(), seconds: FIRST_PACE * boards, boards }
    }

    fn count(&mut self, boards: usize) {
        let now = self.monitor.elapsed();
        self.seconds = PACE_KEPT * self.seconds + now.saturating_sub(self.last_look).as_secs_f64();
        self.boards = PACE_KEPT * self.boards + boards as f64;
        self.last_look = now;
    }

    fn width(&self, depths_left: usize) -> usize {
        let Some(deadline) = self.deadline else { return usize::MAX };
        let boards = deadline.saturating_sub(self.last_look).as_secs_f64() * self.boards / self.seconds;
        (boards as usize / depths_left).max(NARROWEST)
    }
}
