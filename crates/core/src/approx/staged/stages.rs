//! Takes one position through all its stages, with beams as wide as the time allows.

use std::time::Duration;

use super::{
    beam::{self, SEEN_FOR_A_NODE},
    score::{Score, Weights},
    windows::WindowTables,
};
use crate::{
    Move, Position, Result,
    approx::reduction::{Reduction, Unfinished},
    search::progress::Monitor,
};

/// How many cells a beam of at least each width can be trusted to finish whole, with no line in hand.
const WHOLE_CELLS: [(usize, usize); 4] = [(3000, 81), (600, 64), (200, 49), (0, 36)];
const NARROWEST: usize = 12;
/// The pace that is supposed until one has been measured, and how many nodes that guess counts for.
const FIRST_PACE: (f64, f64) = (3e-7, 5e3);

/// Chooses widths that will finish a solution just by a deadline.
struct Pacer<'a> {
    monitor: &'a Monitor<'a>,
    deadline: Duration,
    last_look: Duration,
    /// Recent seconds and nodes. Older ones fade, because nodes get cheaper as the board shrinks.
    pace: (f64, f64),
    width: usize,
}

impl Pacer<'_> {
    /// The width for the next depth, given the tiles of the best board so far.
    fn width(&mut self, homes: &[u8], position: &Position) -> usize {
        let now = self.monitor.elapsed();
        let shape = position.shape();
        self.pace = (0.97 * self.pace.0 + (now - self.last_look).as_secs_f64(), 0.97 * self.pace.1 + self.width as f64);
        self.last_look = now;
        let distance: u32 = homes.iter().enumerate().map(|(cell, &home)| shape.distance(cell, home.into())).sum();
        // Solutions come to about this many moves.
        let depths = 1.45 * f64::from(distance) + 8.0 * f64::from(distance).cbrt();
        let nodes = self.deadline.saturating_sub(now).as_secs_f64() * self.pace.1 / self.pace.0;
        ((nodes / depths.max(1.0)) as usize).max(NARROWEST)
    }
}

/// What a run through the stages is given.
pub(super) struct Stages<'a> {
    pub tables: &'a WindowTables,
    /// For a whole board, and for a line.
    pub weights: [Weights; 2],
    pub deadline: Duration,
    pub bytes: usize,
    pub monitor: &'a Monitor<'a>,
}

impl Stages<'_> {
    /// A solution of a solvable position. Whatever a beam leaves undone, for want of time or of a way, the reduction does.
    pub fn solve(&self, start: &Position) -> Result<Vec<Move>> {
        let mut work = Reduction::new(start);
        let mut counter = self.monitor.counter();
        let monitor = self.monitor;
        let pace = (FIRST_PACE.0 * FIRST_PACE.1, FIRST_PACE.1);
        let mut pacer = Pacer { monitor, deadline: self.deadline, last_look: monitor.elapsed(), pace, width: 0 };
        let mut may_finish_whole = true;
        while let Some(Unfinished { position, line, .. }) =
            work.unfinished().filter(|_| counter.may_go_on() && !monitor.is_settled())
        {
            let cells = position.shape().cells();
            let first_width = pacer.width(position.homes(), &position);
            let is_whole =
                may_finish_whole && WHOLE_CELLS.iter().any(|&(width, most)| first_width >= width && cells <= most);
            let line = if is_whole { &[] } else { &line[..] };
            let score = Score::new(&position, line, self.weights[usize::from(!is_whole)], self.tables)?;
            // A node has two boards, up to three children twice over, its place among those seen, and an origin at each depth.
            let bytes_each = 2 * 4 * cells + 200 + 8 * SEEN_FOR_A_NODE + 4 * (100 + 8 * cells.min(81));
            let widest = (self.bytes / bytes_each).min(4 * first_width).max(1);
            pacer.last_look = monitor.elapsed();
            let mut width = |generated: u64, homes: &[u8]| {
                counter.expanded += pacer.width as u64;
                pacer.width = pacer.width.min(generated as usize);
                pacer.width = pacer.width(homes, &position).min(widest);
                if counter.allows(generated) { pacer.width } else { 0 }
            };
            let stage = beam::search(&position, line, &score, widest, &mut width);
            work.play(stage.moves);
            if is_whole && stage.is_done {
                break;
            }
            // After a whole board has been lost, a line comes off before another try.
            may_finish_whole = !is_whole;
            if !is_whole {
                work.finish_line();
            }
        }
        Ok(work.finish())
    }
}
