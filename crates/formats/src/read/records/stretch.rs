//! Gathers the lines that stand directly under one another as rows: those of one grid, or of several run together.

use std::io::Read;

use itertools::Itertools;

use super::{
    headings::numbers_of,
    lookahead::{Entry, Lookahead},
};
use crate::read::{
    dialect::{Container, ReadingRules},
    tokens::{Line, Value, unpack},
};

pub struct Stretch {
    pub rows: Vec<Line>,
    /// The width of most rows. It is 1 for boards that have a line for each value.
    pub width: usize,
    /// Whether the line below the last row is known to be no row.
    pub has_ended: bool,
    pub is_packed: bool,
    pub rules: ReadingRules,
}

impl Stretch {
    /// A stretch that starts at the front of `entries`, with no rows yet.
    pub fn new(entries: &mut Lookahead<impl Read>, rules: ReadingRules) -> Stretch {
        let packed_width = packed_width(entries, rules);
        let width = packed_width.unwrap_or_else(|| usual_width(entries, rules));
        Stretch { rows: Vec::new(), width, has_ended: false, is_packed: packed_width.is_some(), rules }
    }

    /// Takes rows until there are `count`, or the stretch ends, or no more have arrived and it may not `wait`.
    pub fn extend(&mut self, entries: &mut Lookahead<impl Read>, count: usize, wait: bool) {
        while !self.has_ended && self.rows.len() < count {
            let at = self.rows.len();
            entries.fill(at + 1, wait);
            if !wait && entries.get(at).is_none() {
                return;
            }
            let row = if self.is_packed { self.packed_row(entries, at) } else { self.row(entries, at) };
            self.has_ended = row.is_none();
            self.rows.extend(row);
        }
    }

    /// The line at `at`, if it is a row. One that has lost or gained a value still is, and spoils its grid.
    fn row(&self, entries: &mut Lookahead<impl Read>, at: usize) -> Option<Line> {
        let line = entries.line(at).filter(|line| line.is_one_row() && line.values().all(|it| it != Value::Packed))?;
        let (line, width) = (line.clone(), line.width());
        // No row has a number twice, so `3 3` is a size. With twins, only its width can show that.
        let is_size = matches!(numbers_of(&line).as_deref(), Some([rows, cols]) if rows == cols)
            && !(self.rules.has_twins && self.width == 2);
        if width == self.width || is_size || self.width == 1 {
            return Some(line).filter(|_| width == self.width && !is_size);
        }
        let is_near = [width, line.cells.len()].iter().any(|width| width.abs_diff(self.width) <= 1);
        let is_board = width > self.width && Container::vote_of(&line, self.rules) == Some(Container::Line);
        entries.fill(at + 2, false);
        let starts_other_grid = at > 0 && entries.line(at + 1).is_some_and(|next| next.width() == width);
        Some(line).filter(|_| (is_near || (3..self.width).contains(&width)) && !is_board && !starts_other_grid)
    }

    fn packed_row(&self, entries: &Lookahead<impl Read>, at: usize) -> Option<Line> {
        let (number, text) = text_at(entries, at)?;
        let row = [text, text.trim_end(), text.trim()].into_iter().find(|row| row.len() == self.width);
        let row = row.unwrap_or(text.trim());
        let is_size = matches!(row.as_bytes(), [rows, b' ', cols] if rows == cols);
        Line::unpacked(number, row).filter(|_| row.len().abs_diff(self.width) <= 1 && !is_size)
    }
}

fn text_at(entries: &Lookahead<impl Read>, at: usize) -> Option<(u64, &str)> {
    match entries.get(at)? {
        Entry::Title(number, words) => Some((*number, words)),
        Entry::Values(line) => Some((line.number, &line.text)),
        _ => None,
    }
}

/// The width of the rows, if the first two lines are rows with a character for each cell, as `4.6` and `1 8` are.
pub fn packed_width(entries: &mut Lookahead<impl Read>, rules: ReadingRules) -> Option<usize> {
    let values = |text: &str| (text.len() <= 5).then(|| unpack(&text.replace(' ', "_"))).flatten();
    let first = text_at(entries, 0)?.1.trim().to_owned();
    let mut cells = values(&first).filter(|cells| cells.len() >= 2)?;
    entries.fill(2, true);
    let second = text_at(entries, 1)?.1.trim();
    cells.extend(values(second).filter(|cells| cells.len() >= 2)?);
    let width = [&*first, second].iter().filter(|row| !row.contains(' ')).map(|row| row.len()).max()?;

    let may_repeat = rules.has_twins && !first.contains(' ');
    Some(width).filter(|&width| {
        width >= 3 && first.len().max(second.len()) == width && (cells.iter().all_unique() || may_repeat)
    })
}

/// The commonest width among the first lines, as far as they could be rows of one grid. In a tie it is the larger.
fn usual_width(entries: &mut Lookahead<impl Read>, rules: ReadingRules) -> usize {
    let top = entries.line(0).map_or(0, Line::width);
    let mut widths = vec![top];
    while widths.len() < rules.required.map_or(4, |shape| shape.rows().min(shape.cols()).min(4)) {
        entries.fill(widths.len() + 1, true);
        let is_board =
            |line: &Line| line.width() > top.max(3) && Container::vote_of(line, rules) == Some(Container::Line);
        match entries.line(widths.len()) {
            Some(line) if line.is_one_row() && line.width() <= top + 2 && !is_board(line) => widths.push(line.width()),
            _ => break,
        }
    }
    let votes = |width: &usize| (widths.iter().filter(|&other| other == width).count(), *width);
    widths.iter().copied().max_by_key(votes).unwrap_or(top).max(1)
}
