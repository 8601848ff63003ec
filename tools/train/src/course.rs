//! What each network is trained on.

use std::ops::RangeInclusive;

use rand_pcg::Pcg64;
use taquin_beam::{Metric, Weights};

use crate::puzzle::{Puzzle, below};

/// Some boards, and the width of the beam that solves them.
pub struct Lesson {
    pub boards: usize,
    pub width: usize,
    /// Three boards in four are squares with one of these sides.
    sides: &'static [usize],
    /// The rest are any rectangle with this many cells.
    cells: RangeInclusive<usize>,
}

/// The lessons of one network. Narrow beams come first, since they teach more in a second.
pub struct Course {
    pub weights: Weights,
    pub metric: Metric,
    pub lessons: &'static [Lesson],
}

pub const COURSES: [Course; 4] = [
    Course {
        weights: Weights::Small,
        metric: Metric::SingleTile,
        lessons: &[
            Lesson { boards: 30_000, width: 60, sides: &[5], cells: 17..=30 },
            Lesson { boards: 30_000, width: 200, sides: &[5], cells: 17..=30 },
            Lesson { boards: 20_000, width: 600, sides: &[5], cells: 17..=30 },
        ],
    },
    Course {
        weights: Weights::Medium,
        metric: Metric::SingleTile,
        lessons: &[
            Lesson { boards: 30_000, width: 60, sides: &[6, 7], cells: 31..=81 },
            Lesson { boards: 25_000, width: 200, sides: &[6, 6, 7, 7, 7, 8], cells: 31..=64 },
            Lesson { boards: 10_000, width: 500, sides: &[6, 6, 7, 7, 7, 8], cells: 31..=64 },
            Lesson { boards: 10_000, width: 500, sides: &[6, 6, 7, 7, 7, 8], cells: 31..=64 },
        ],
    },
    Course {
        weights: Weights::Large,
        metric: Metric::SingleTile,
        lessons: &[
            Lesson { boards: 8_000, width: 60, sides: &[6, 7, 8, 9], cells: 36..=100 },
            Lesson { boards: 3_000, width: 100, sides: &[9, 10, 11, 12], cells: 82..=144 },
            Lesson { boards: 1_500, width: 200, sides: &[9, 10, 10, 11, 12, 13, 14, 15, 16, 16], cells: 82..=256 },
            Lesson { boards: 1_500, width: 200, sides: &[9, 10, 10, 11, 12, 13, 14, 15, 16, 16], cells: 82..=256 },
        ],
    },
    Course {
        weights: Weights::MultiTile,
        metric: Metric::MultiTile,
        lessons: &[
            Lesson { boards: 6_000, width: 60, sides: &[5, 5, 5, 6, 6, 7, 8, 10], cells: 17..=256 },
            Lesson { boards: 15_000, width: 150, sides: &[5, 5, 5, 5, 6, 6, 7, 8], cells: 17..=100 },
        ],
    },
];

impl Lesson {
    /// Half of the boards are uniformly random, and half are walks of any length. A quarter have the blank's home
    /// anywhere, as a search from the goal's end does, and the rest have it in a corner.
    pub fn draw(&self, random: &mut Pcg64) -> Puzzle {
        let (rows, cols) = self.draw_shape(random);
        let cells = rows * cols;
        let blank_home = if below(4, random) == 0 { below(cells, random) } else { cells - 1 };
        let mut puzzle = Puzzle::solved(rows, cols, blank_home);
        let is_uniform = below(2, random) == 0;
        while puzzle.distance() == 0 {
            if is_uniform {
                puzzle.shuffle(random);
            } else {
                puzzle.walk(below(cells * cells, random), random);
            }
        }
        puzzle
    }

    fn draw_shape(&self, random: &mut Pcg64) -> (usize, usize) {
        if below(4, random) > 0 {
            let side = self.sides[below(self.sides.len(), random)];
            return (side, side);
        }
        loop {
            let (rows, cols) = (2 + below(15, random), 2 + below(15, random));
            if self.cells.contains(&(rows * cols)) {
                return (rows, cols);
            }
        }
    }
}
