//! Manhattan distance plus linear conflicts (Hansson, Mayer and Yung, 1992).
//!
//! Of the tiles that are in their home line, those that never leave it keep their order. So all but a
//! longest rising run must step aside and back, at two moves each.

use std::array;

use super::{Estimator, TileDistance};
use crate::{Position, Result, Shape, Slide};

pub struct LinearConflict {
    manhattan: TileDistance,
    shape: Shape,
    /// The row and the column of each cell.
    lines: [[u8; 2]; Shape::MAX_CELLS],
}

/// Patience sorting, with the tops of the piles as a bit set.
#[derive(Default)]
struct RisingRun {
    tops: u32,
    stepping_aside: u32,
}

impl RisingRun {
    #[inline(always)]
    fn add(&mut self, place: u8) {
        let above = self.tops & u32::MAX << place;
        self.tops = self.tops ^ above & above.wrapping_neg() | 1 << place;
        self.stepping_aside += u32::from(above != 0);
    }
}

impl LinearConflict {
    pub fn new(shape: Shape) -> Self {
        let lines = array::from_fn(|cell| shape.locate(cell)).map(|(row, col)| [row as u8, col as u8]);
        LinearConflict { manhattan: TileDistance::manhattan(shape), shape, lines }
    }

    /// The extra moves in a row (axis 0) or a column (axis 1), whose tiles `home_at` gives.
    #[inline(always)]
    fn extra(&self, axis: usize, line: u8, blank_home: usize, home_at: impl Fn(u8) -> u8) -> u32 {
        let rows = self.shape.rows();
        let cols = self.shape.cols();
        let line_number = usize::from(line);
        let (first, stride, count) = if axis == 0 { (line_number * cols, 1, cols) } else { (line_number, cols, rows) };
        let mut run = RisingRun::default();
        for at in 0..count {
            let home = usize::from(home_at((first + at * stride) as u8));
            if self.lines[home][axis] == line && home != blank_home {
                run.add(self.lines[home][1 - axis]);
            }
        }
        2 * run.stepping_aside
    }
}

impl Estimator for LinearConflict {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        let lines = (0..self.shape.rows()).map(|row| (0, row)).chain((0..self.shape.cols()).map(|col| (1, col)));
        let extra = |(axis, line)| self.extra(axis, line as u8, position.blank_home(), |cell| position.home_at(cell));
        Ok(self.manhattan.start(position)? + lines.map(extra).sum::<u32>())
    }

    #[inline(always)]
    fn slide(&self, before: &u32, after: &Position, slide: Slide) -> u32 {
        let value = self.manhattan.slide(before, after, slide);
        let from = self.lines[slide.from()];
        let to = self.lines[slide.to()];
        // Only the tile's own home line, entered or left, can change.
        let axis = usize::from(from[0] == to[0]);
        let line = self.lines[slide.home()][axis];
        if line != from[axis] && line != to[axis] {
            return value;
        }
        let swapped =
            |cell: u8| if cell == slide.from || cell == slide.to { cell ^ slide.from ^ slide.to } else { cell };
        value + self.extra(axis, line, after.blank_home(), |cell| after.home_at(cell))
            - self.extra(axis, line, after.blank_home(), |cell| after.home_at(swapped(cell)))
    }

    #[inline(always)]
    fn value(&self, state: &u32) -> u32 {
        *state
    }
}
