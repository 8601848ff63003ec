//! What a beam makes small. The weights were fitted to seeded random boards, and docs/large-boards.md says how.

use super::windows::{Window, WindowTables};
use crate::{Position, Result, Shape};

/// Scores are whole numbers, with this many to a move.
const RESOLUTION: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// Beside a tile's Manhattan distance: its squared straight-line distance, so that far tiles come first, and its
    /// distance along the farther axis, which counts against it since a tile travels faster on a diagonal.
    square: f32,
    farther_axis: f32,
    /// The share by which a tile counts more for each edge that its home is on, and a corner's tile for being away.
    edge: f32,
    corner: f32,
    /// More Manhattan distance, for the tiles of the line in hand.
    line: f32,
    /// For the excess of each 2x2 window, and of the four cells at each end of every row and column.
    square_window: f32,
    line_window: f32,
}

impl Weights {
    pub const WHOLE: Weights = Weights {
        square: 0.6,
        farther_axis: -0.2,
        edge: 0.3,
        corner: 1.0,
        line: 0.0,
        square_window: 1.0,
        line_window: 0.65,
    };
    pub const LINE: Weights = Weights {
        square: 0.55,
        farther_axis: -0.25,
        edge: 0.1,
        corner: 0.85,
        line: 3.8,
        square_window: 1.0,
        line_window: 0.75,
    };

    /// Each weight times a factor of its own, so that another beam goes another way.
    pub fn varied(self, mut factor: impl FnMut() -> f32) -> Weights {
        let Weights { square, farther_axis, edge, corner, line, square_window, line_window } = self;
        let [square, farther_axis, edge, corner, line, square_window, line_window] =
            [square, farther_axis, edge, corner, line, square_window, line_window].map(|weight| weight * factor());
        Weights { square, farther_axis, edge, corner, line, square_window, line_window }
    }
}

/// A window, as one of its tiles sees it.
struct Membership {
    window: usize,
    weight: i32,
    /// What a cell counts for in the table's index: for this tile, and for each of the others with its home.
    stride: u32,
    others: [(u8, u32); 3],
}

pub(super) struct Score {
    /// By home, then by cell.
    alone: Vec<[i32; Shape::MAX_CELLS]>,
    windows: Vec<Window>,
    /// By home.
    memberships: Vec<Vec<Membership>>,
}

impl Score {
    /// The score for this position's goal, with the tiles of `line` in hand.
    pub fn new(position: &Position, line: &[usize], weights: Weights, tables: &WindowTables) -> Result<Score> {
        let shape = position.shape();
        let whole = |score: f32| (score * RESOLUTION).round() as i32;
        let places: Vec<(usize, usize)> = (0..shape.cells()).map(|cell| shape.locate(cell)).collect();
        let alone = |(home, &(row, col)): (usize, &(usize, usize))| {
            let edges = f32::from(
                u8::from(row == 0 || row + 1 == shape.rows()) + u8::from(col == 0 || col + 1 == shape.cols()),
            );
            let in_hand = if line.contains(&home) { weights.line } else { 0.0 };
            let corner = if edges == 2.0 { weights.corner } else { 0.0 };
            let mut scores = [0; Shape::MAX_CELLS];
            for (score, &(other_row, other_col)) in scores.iter_mut().zip(&places) {
                let down = row.abs_diff(other_row) as f32;
                let across = col.abs_diff(other_col) as f32;
                let usual = down
                    + across
                    + weights.square * (down * down + across * across)
                    + weights.farther_axis * down.max(across);
                *score = whole((1.0 + weights.edge * edges) * usual + in_hand * (down + across) + corner);
            }
            scores[home] = 0;
            scores
        };
        let mut score = Score {
            alone: places.iter().enumerate().map(alone).collect(),
            windows: Vec::new(),
            memberships: places.iter().map(|_| Vec::new()).collect(),
        };
        for (height, width) in [(2, 2), (1, 4), (4, 1)] {
            for &(row, col) in
                places.iter().filter(|(row, col)| row + height <= shape.rows() && col + width <= shape.cols())
            {
                let is_at_an_end = if height == 1 {
                    col == 0 || col + width == shape.cols()
                } else {
                    row == 0 || row + height == shape.rows()
                };
                if height == width || is_at_an_end {
                    let window = tables.window(shape, position.blank_home(), row..row + height, col..col + width)?;
                    score.add(window, whole(if height == width { weights.square_window } else { weights.line_window }));
                }
            }
        }
        Ok(score)
    }

    fn add(&mut self, window: Window, weight: i32) {
        let members: Vec<(u8, u32)> =
            (0..).zip(&window.homes).map(|(label, &home)| (home, (window.box_cells as u32).pow(label))).collect();
        for &(home, stride) in &members {
            let mut rest = members.iter().copied().filter(|&(other, _)| other != home);
            let others = std::array::from_fn(|_| rest.next().unwrap_or((0, 0)));
            self.memberships[usize::from(home)].push(Membership { window: self.windows.len(), weight, stride, others });
        }
        self.windows.push(window);
    }

    /// What the score gains when the tile with this home slides. `cells` has every tile's cell, by home.
    #[inline(always)]
    pub fn change(&self, cells: &[u8], home: u8, from: u8, to: u8) -> i32 {
        let (alone, from, to) = (&self.alone[usize::from(home)], usize::from(from), usize::from(to));
        let mut change = alone[to] - alone[from];
        for Membership { window, weight, stride, others } in &self.memberships[usize::from(home)] {
            let Window { box_cell, excesses, .. } = &self.windows[*window];
            let digit =
                |&(other, stride): &(u8, u32)| u32::from(box_cell[usize::from(cells[usize::from(other)])]) * stride;
            let rest = digit(&others[0]) + digit(&others[1]) + digit(&others[2]);
            let excess = |cell: usize| i32::from(excesses[(rest + u32::from(box_cell[cell]) * stride) as usize]);
            change += weight * (excess(to) - excess(from));
        }
        change
    }
}
