//! One row of cells, and where it leaves a cell empty.

use std::{mem, ops::Range};

use taquin_core::{Error, Remedy, Result, invalid, words};

use super::{
    cells::{Cell, DELIMITERS},
    value::Value,
};

/// Cells that stand side by side.
#[derive(Clone)]
pub struct Row<'a> {
    pub cells: &'a [Cell],
    /// The whole line, and the part of it that is this row.
    pub(super) line: &'a str,
    pub(super) span: Range<usize>,
}

impl Row<'_> {
    pub fn written(&self, cell: &Cell) -> &str {
        &self.line[cell.text.clone()]
    }

    /// The values, or an error for the first cell that can be no part of a board.
    pub fn values(&self) -> Result<Vec<Value>> {
        let value = |cell: &Cell| match cell.value {
            Value::Open | Value::Packed | Value::Figure | Value::Word => Err(self.not_a_tile(cell)),
            value => Ok(value),
        };
        self.cells.iter().map(value).collect()
    }

    pub fn not_a_tile(&self, cell: &Cell) -> Error {
        let noun = if cell.value == Value::Packed && self.cells.len() < 4 { "board" } else { "tile" };
        let fault = invalid!("`{}` is not a {noun}", words::excerpt(self.written(cell)));
        fault.with_remedy((cell.value == Value::Open).then_some(Remedy::GiveOpenGoal))
    }

    /// The row's text inside any frame, where that starts, and the delimiter of its fields.
    fn inside_frame(&self) -> (&str, usize, Option<char>) {
        let text = &self.line[self.span.clone()];
        let framed = text.trim_start().strip_prefix('|');
        let start = self.span.end - framed.unwrap_or(text).len();
        let inside = framed.map_or(text, |framed| framed.trim_end().strip_suffix('|').unwrap_or(framed));
        (inside, start, DELIMITERS.into_iter().find(|&delimiter| inside.contains(delimiter)))
    }

    pub fn is_delimited(&self) -> bool {
        self.inside_frame().2.is_some()
    }

    /// The columns of each cell and of the whole row. They count fields, or characters if there are no fields.
    fn columns(&self) -> (Vec<Range<usize>>, usize) {
        let (text, start, delimiter) = self.inside_frame();
        let (mut counted, mut fields) = (start, 0);
        let columns = self.cells.iter().map(|cell| {
            let Some(delimiter) = delimiter else { return cell.text.start - start..cell.text.end - start };
            fields += self.line[mem::replace(&mut counted, cell.text.start)..counted].matches(delimiter).count();
            fields..fields + 1
        });
        (columns.collect(), delimiter.map_or(text.len(), |delimiter| text.matches(delimiter).count() + 1))
    }

    /// The cell before which a field is empty, if just one field between cells is.
    pub fn inner_gap(&self) -> Option<usize> {
        let columns = self.is_delimited().then(|| self.columns().0)?;
        let mut gaps = (1..columns.len()).filter(|&at| columns[at].start > columns[at - 1].end);
        gaps.next().filter(|&at| columns[at].start == columns[at - 1].end + 1 && gaps.next().is_none())
    }

    /// The place of an empty field before the first cell or after the last, if only one end has one.
    pub fn end_gap(&self) -> Option<usize> {
        let (columns, extent) = self.is_delimited().then(|| self.columns())?;
        match (columns.first()?.start > 0, columns.last()?.end < extent) {
            (true, false) => Some(0),
            (false, true) => Some(columns.len()),
            _ => None,
        }
    }

    /// Where this row leaves a cell empty, if its cells line up with those of a `full` row that has one more.
    pub fn gap_under(&self, full: &Row) -> Option<usize> {
        let (columns, extent) = self.columns();
        let (above, _) = full.columns();
        // Values of one digit and of two can line up by accident, so there must be room for a cell and its space.
        let has_room = |&gap: &usize| match columns.get(gap) {
            None => extent >= above[gap].end,
            Some(next) => self.is_delimited() || next.start >= gap.checked_sub(1).map_or(2, |at| columns[at].end + 3),
        };
        let lines_up = |&gap: &usize| {
            let others = above.iter().enumerate().filter(|&(at, _)| at != gap);
            others.zip(&columns).all(|((_, above), cell)| above.start == cell.start || above.end == cell.end)
        };
        (0..above.len()).filter(|_| columns.len() + 1 == above.len()).filter(has_room).find(lines_up)
    }
}
