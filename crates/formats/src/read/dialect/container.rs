//! Whether a line is a whole board or a row of a grid.

use itertools::Itertools;
use taquin_core::Shape;

use super::{line_form::LineForm, rules::ReadingRules};
use crate::read::tokens::{Line, has_written_blank, resembles_board};

/// A line with this many values is taken for a board, unless the lines around it say otherwise.
const WIDE: usize = 8;

/// What holds a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Line,
    Grid,
}

impl Container {
    /// The container that a line can only belong to, by its look or by the size that the user gave.
    pub fn forced(line: &Line, rules: ReadingRules) -> Option<Container> {
        let width = line.width();
        // A word among the values of a long line must not make the line short.
        let is_long = width > Shape::MAX_SIDE + 1 || width < 4 && line.cells.len() > WIDE;
        if !line.is_one_row() || is_long || LineForm::of_packed(line).is_some() {
            return Some(Container::Line);
        }
        match rules.required {
            _ if width < 4 => Some(Container::Grid),
            Some(shape) if width >= shape.cells() => Some(Container::Line),
            Some(shape) if width <= shape.rows().max(shape.cols()) + 1 => Some(Container::Grid),
            Some(_) => Some(Container::Line),
            None => None,
        }
    }

    /// What one line looks like, if it looks like either.
    pub fn vote_of(line: &Line, rules: ReadingRules) -> Option<Container> {
        let values = line.values().collect_vec();
        let width = values.len();
        let has_blank = has_written_blank(line.values());
        if rules.has_twins {
            return Some(if has_blank { Container::Line } else { Container::Grid });
        }
        // `1 2 3 4` is the top of many grids, so it does not count as a 2x2 whose blank is 4.
        let may_be_board = has_blank
            || width >= WIDE
            || rules.stated.fit(width).is_some()
            || rules.stated.whole().is_some_and(|it| it.cells() < width);
        if may_be_board && (rules.tiles(&values).is_ok() || !LineForm::fitting(line, rules).is_empty()) {
            return Some(Container::Line);
        }
        let largest = values.iter().filter_map(|value| value.number()).max()?;

        let has_tiles_of_larger_board =
            if width < WIDE { largest > width as u64 } else { !resembles_board(&line.text) };
        (has_tiles_of_larger_board && largest <= 256 && values.iter().all_unique()).then_some(Container::Grid)
    }

    /// The container of most of these lines, which are about `width` wide. One row of a grid can be a small board by
    /// accident, and a grid may have only two rows, so boards need more than two votes in three.
    pub fn of_most<'a>(lines: impl Iterator<Item = &'a Line>, width: usize, rules: ReadingRules) -> Container {
        let votes = lines.filter_map(|line| Container::vote_of(line, rules)).collect_vec();
        let rows = votes.iter().filter(|&&vote| vote == Container::Grid).count();
        let is_grid = if votes.is_empty() { width < WIDE } else { 3 * rows >= votes.len() };
        if is_grid { Container::Grid } else { Container::Line }
    }
}
