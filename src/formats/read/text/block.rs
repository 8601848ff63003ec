//! A run of lines that may be a grid, and where in it the first board ends.

use super::{
    grid::{assemble, assemble_packed, rows_of},
    line::Data,
    line_fault::not_a_tile,
    lookahead::Lookahead,
    one_line::readings,
    scanner::Pieces,
};
use crate::{
    Board, Shape,
    formats::read::{
        labels::Label,
        record::{Item, ReadError, Record},
        rules::{Rules, SMALLEST_ALONE},
        value::{Value, has_written_blank},
    },
};

pub(super) struct Block {
    lines: Vec<Data>,
    rules: Rules,
    /// That of the grid before.
    usual: Option<Shape>,
}

/// A row of a grid has no value twice.
pub(super) fn may_be_row(data: &Data) -> bool {
    let values = data.values();
    values.len() <= Shape::MAX_SIDE && values.iter().enumerate().all(|(at, value)| !values[..at].contains(value))
}

impl Block {
    /// `top` and the lines that could go on from it, with enough more to show where the next grid starts.
    pub fn gather(
        top: &Data,
        entries: &mut Lookahead<impl Pieces>,
        wait: bool,
        rules: Rules,
        usual: Option<Shape>,
    ) -> Block {
        let width = top.width();
        let most = match (width, rules.required) {
            _ if top.rows.len() != 1 || width > rules.required.map_or(Shape::MAX_SIDE, Shape::cols) => 0,
            (1, Some(shape)) if top.filled().all(|cell| cell.text.len() != shape.cols()) => shape.cells(),
            (1, None) => Shape::MAX_CELLS,
            (_, Some(shape)) => shape.rows(),
            _ => 2 * Shape::MAX_SIDE,
        };
        let mut lines: Vec<Data> = Vec::new();
        while lines.len() + 1 < most
            && let Some(next) = entries.peek_data(lines.len(), wait)
        {
            let repeats = next.filled().filter(|cell| top.filled().any(|other| other.value == cell.value)).count();
            let is_alike = if rules.has_twins {
                [top, next].iter().all(|data| has_written_blank(&data.values()))
            } else {
                repeats > next.width() / 2
            };
            let is_next_board = next.width() >= SMALLEST_ALONE && is_alike && lines.is_empty();
            // A short row of the wrong width still belongs to the grid, as its fault.
            let is_row = next.width().abs_diff(width) <= 1 || next.width() < SMALLEST_ALONE && width > 2;
            let is_packed_board = next.width() <= 3 && !readings(next, rules).is_empty();
            let is_labelled = next.stray.is_none() && next.name.as_deref().and_then(Label::of).is_some();
            if next.rows.len() != 1 || is_labelled || !is_row || is_next_board || is_packed_board {
                break;
            }
            lines.push(next.clone());
        }
        if !lines.is_empty() {
            lines.insert(0, top.clone());
        }
        Block { lines, rules, usual }
    }

    fn record(&self, board: Board) -> Record {
        let top = &self.lines[0];
        let layout = if self.lines[..2].iter().all(|data| data.width() == 1) { "a column of values" } else { "a grid" };
        Record { name: top.name.clone(), ..Record::new(board, top.line, layout) }
    }

    /// The valid grid at the top, and how many lines it takes.
    pub fn valid_grid(&self) -> Option<(Item, usize)> {
        // The top of a broken grid can be a smaller board by accident.
        let is_whole = |(board, height): &(Board, usize)| {
            let shape = board.shape();
            let is_expected =
                shape.rows() == shape.cols() || [self.usual, self.rules.stated.whole()].contains(&Some(shape));
            is_expected
                || self.lines.get(*height).is_none_or(|next| next.width() + 1 < shape.cols())
                || self.longest_from(*height).is_some()
        };
        let top = self.lines.first()?;
        // One value makes a row only beside an empty cell.
        let is_row = top.width() > 1 || top.rows[0].len() > 1;
        let grid = is_row.then(|| self.longest_from(0).filter(is_whole)).flatten();
        let (board, height) = grid.or_else(|| (top.width() == 1).then(|| self.column()).flatten())?;
        Some((Ok(self.record(board)), height))
    }

    /// The broken grid at the top, unless the first line is something by itself.
    pub fn broken_grid(&self) -> Option<(Item, usize)> {
        let [top, second, ..] = &self.lines[..] else { return None };
        let is_heading =
            top.width() == 1 || top.width() == 2 && (second.width() != 2 || self.longest_from(1).is_some());
        if is_heading || [top, second].iter().all(|data| data.width() >= 4 && self.rules.tiles(&data.values()).is_ok())
        {
            return None;
        }
        let known = [self.rules.required, self.rules.stated.whole(), self.usual]
            .into_iter()
            .flatten()
            .find(|it| it.cols() == top.width());
        let next_grid =
            (1..self.lines.len()).find(|&start| self.longest_from(start).is_some_and(|(_, height)| height >= start));
        let ends = [next_grid, known.map(Shape::rows), Some(Shape::MAX_SIDE + 1), Some(self.lines.len())];
        let height = ends.into_iter().flatten().min().filter(|&height| height > 1)?;
        let located = |(row, fault): (usize, String)| ReadError::new(self.lines[row].line, fault);
        Some((
            assemble_lines(&self.lines[..height], self.rules).map(|board| self.record(board)).map_err(located),
            height,
        ))
    }

    fn longest_from(&self, start: usize) -> Option<(Board, usize)> {
        let lines = &self.lines[start..];
        // The largest value fixes the count of cells to within two, which rules most heights out.
        let may_fit = |height: &usize| {
            let largest = lines[..*height].iter().flat_map(Data::filled).filter_map(|cell| cell.value.number()).max();
            let cells = (height * lines[0].width().max(lines[1].width())) as u64;
            match self.rules.required.or(self.rules.stated.whole()) {
                // With twins only a size, or the end of the lines, can show where a grid ends.
                shape if self.rules.has_twins => *height == shape.map_or(lines.len(), Shape::rows),
                _ => largest.is_some_and(|largest| largest <= cells.max(0xb) && largest + 2 >= cells),
            }
        };
        let heights = (2..=Shape::MAX_SIDE.min(lines.len())).rev();
        heights.filter(may_fit).find_map(|height| Some((assemble_lines(&lines[..height], self.rules).ok()?, height)))
    }

    /// Lines of one word each: packed rows, or one value to a line.
    fn column(&self) -> Option<(Board, usize)> {
        let lone = self.lines.iter().take_while(|data| data.width() == 1);
        let (words, values): (Vec<&str>, Vec<Value>) =
            lone.flat_map(|data| data.filled().map(|cell| (data.written(cell), cell.value))).unzip();
        (2..=words.len()).rev().find_map(|count| {
            let packed = (count <= Shape::MAX_SIDE)
                .then(|| assemble_packed(words[..count].iter().copied(), self.rules))
                .flatten();
            Some((packed.or_else(|| self.rules.board(self.rules.shape_of(count)?, &values[..count]).ok())?, count))
        })
    }
}

fn assemble_lines(lines: &[Data], rules: Rules) -> Result<Board, (usize, String)> {
    let assembled = assemble(&lines.iter().flat_map(rows_of).collect::<Vec<_>>(), rules);
    assembled.map_err(|(row, fault)| (row, lines[row].stray.as_deref().map_or(fault, not_a_tile)))
}
