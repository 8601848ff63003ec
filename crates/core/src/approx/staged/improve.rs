//! Keeps every idle core looking for a shorter solution, until a deadline.
//!
//! Each core runs a beam of its own. The first two start from the two ends. Later ones vary the score's weights, and most
//! of them solve a stretch of the best solution again, which goes on paying after beams have grown as wide as memory allows.

use std::time::Duration;

use parking_lot::Mutex;
use rand_pcg::{Pcg64, rand_core::Rng};

use super::{
    score::{Score, Weights},
    stages::Stages,
    windows::WindowTables,
};
use crate::{Move, Position, Result, approx::reduction::Reduction, search::progress::Monitor, sys::Cores};

const DEFAULT_BYTES: u64 = 500_000_000;
/// What is left of that for the beams, beside the program itself and what it has freed.
const SHARE_FOR_BEAMS: f64 = 0.8;
/// Each weight varies by up to this share.
const VARIATION: f32 = 0.25;
const SHORTEST_STRETCH: usize = 40;
/// A beam is not worth setting up for less.
const LEAST_TIME: Duration = Duration::from_millis(4);

pub(crate) struct Improver<'a> {
    start: &'a Position,
    tables: &'a WindowTables,
    monitor: &'a Monitor<'a>,
    cores: &'a Cores,
    random: Mutex<Pcg64>,
}

impl WindowTables {
    /// Builds the tables that a position's own stages need, so that a time limit need not pay for them.
    pub fn prepare(&self, position: &Position) -> Result<()> {
        Score::new(position, &[], Weights::WHOLE, self).map(drop)
    }
}

impl<'a> Improver<'a> {
    pub fn new(start: &'a Position, tables: &'a WindowTables, monitor: &'a Monitor<'a>, cores: &'a Cores) -> Self {
        Improver {
            start,
            tables,
            monitor,
            cores,
            random: Mutex::new(Pcg64::new(monitor.with(|progress| progress.generated).into(), 0)),
        }
    }

    pub fn improve_until(&self, deadline: Duration) {
        let monitor = self.monitor;
        let beams = Mutex::new(0..);
        let bytes =
            (monitor.limits.memory.unwrap_or(DEFAULT_BYTES) as f64 * SHARE_FOR_BEAMS) as usize / self.cores.total();
        self.cores.drain(|| {
            let number: usize = beams.lock().next().unwrap_or_default();
            let is_too_late = number > 0 && monitor.elapsed() + LEAST_TIME > deadline;
            if is_too_late || monitor.limit().is_some() || monitor.is_settled() {
                return false;
            }
            let varied = |weights: Weights| {
                if number < 2 { weights } else { weights.varied(|| 1.0 + VARIATION * (2.0 * self.fraction() - 1.0)) }
            };
            let stages = Stages {
                tables: self.tables,
                weights: [Weights::WHOLE, Weights::LINE].map(varied),
                deadline,
                bytes,
                monitor,
            };
            let best = monitor
                .with(|progress| progress.bounds.best().map(<[_]>::to_vec))
                .filter(|best| best.len() > SHORTEST_STRETCH);
            let moves = match best.filter(|_| number >= self.cores.total() && number % 4 != 3) {
                Some(best) => self.with_stretch_solved_again(&best, &stages),
                None if number.is_multiple_of(2) || self.cores.total() == 1 && self.fraction() < 0.5 => {
                    stages.solve(self.start)
                }
                None => stages.solve(&self.start.reversed()).map(|moves| Move::undoing(&moves)),
            };
            // Only memory for a window's table can fail, and then the solution so far stands.
            moves.map(|moves| monitor.bounds(|bounds| bounds.offer(moves))).is_ok()
        });
    }

    fn fraction(&self) -> f32 {
        (self.random.lock().next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn with_stretch_solved_again(&self, best: &[Move], stages: &Stages) -> Result<Vec<Move>> {
        let length = SHORTEST_STRETCH + (self.fraction().powi(2) * (best.len() - SHORTEST_STRETCH) as f32) as usize;
        let first = (self.fraction() * (best.len() - length + 1) as f32) as usize;
        // The stretch's own problem: from where it starts to where it ends, which is its moves undone from a solved board.
        let shape = self.start.shape();
        let mut end = self.start.clone();
        for &step in best[..first + length].iter() {
            end.step(step);
        }
        let mut stretch =
            Position::from_homes(shape, end.blank(), &(0..=u8::MAX).take(shape.cells()).collect::<Vec<_>>());
        for step in Move::undoing(&best[first..first + length]) {
            stretch.step(step);
        }

        let now = self.monitor.elapsed();
        let share = length as f64 / best.len() as f64;
        let time = stages.deadline.saturating_sub(now);
        let stages = Stages { deadline: now + time.min(now.mul_f64(share / 8.0)), ..*stages };
        let mut joined = Reduction::new(self.start);
        joined.play([&best[..first], &stages.solve(&stretch)?, &best[first + length..]].concat());
        Ok(joined.into_moves())
    }
}
