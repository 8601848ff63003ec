//! Cuts a stretch of rows into grids.

use std::{io::Read, ops::Range};

use itertools::Itertools;
use taquin_core::{Remedy, Shape, invalid};

use super::{
    headings::{Headings, numbers_of},
    lookahead::Lookahead,
    stretch::Stretch,
};
use crate::read::{
    dialect::ReadingRules,
    record::{Item, ReadError, Record},
    tokens::{Line, Row, Value},
};

/// Grids that run together are checked against one another in stretches of this many rows.
const MOST_ROWS: usize = 4096;

/// What the lines at the front of the input are.
pub enum Rows {
    /// The first line is no row of a grid.
    Alone,
    /// The first line titles the columns of the grid below, as `0,1,2,3` does.
    Header,
    /// Each grid or fault, with how many lines it takes.
    Grids(Vec<(Item, usize)>),
}

/// `open_stretch` is the first line of the stretch, if some of its grids have been given already.
pub fn read_rows(
    entries: &mut Lookahead<impl Read>,
    rules: ReadingRules,
    headings: &Headings,
    open_stretch: &mut Option<u64>,
) -> Rows {
    let given_from = open_stretch.take();
    let mut stretch = Stretch::new(entries, rules);
    let enough = if stretch.width == 1 { 2 * Shape::MAX_CELLS } else { 2 * Shape::MAX_SIDE + 2 };
    let first_rows = stretch.known_height().unwrap_or(enough);
    stretch.extend(entries, first_rows, true);
    if stretch.rows.first().and_then(numbers_of).is_some() && !stretch.is_grid(0..first_rows) {
        stretch.extend(entries, first_rows + 1, true);
    }
    stretch.extend(entries, enough, false);
    if stretch.rows.len() < 2 || stretch.is_heading(0, headings) {
        return Rows::Alone;
    }
    if stretch.has_header() {
        return Rows::Header;
    }
    // Where each grid has a heading, the next one ends this stretch.
    let is_next_heading = |&at: &usize| {
        let is_alike = numbers_of(&stretch.rows[at]).is_some_and(|numbers| Some(numbers.len()) == headings.style());
        is_alike && stretch.width > 1 && stretch.is_grid(0..at) && stretch.is_heading(at, headings)
    };
    if let Some(end) = (2..stretch.rows.len()).find(is_next_heading) {
        stretch.rows.truncate(end);
        stretch.has_ended = true;
    }
    let height = stretch.height(0);
    // A lost row shows only in the count at the end. Block for input only while a grid is incomplete.
    while !stretch.has_ended && stretch.rows.len() < MOST_ROWS / height * height {
        let count = stretch.rows.len();
        stretch.extend(entries, count + 1, !count.is_multiple_of(height));
        if stretch.rows.len() == count {
            break;
        }
    }
    *open_stretch = given_from.or(Some(stretch.rows[0].number)).filter(|_| !stretch.has_ended);
    match stretch.twins_fault().map_or_else(|| stretch.grids(height, given_from), Err) {
        Ok(grids) => Rows::Grids(grids),
        Err(fault) => Rows::Grids(vec![(Err(fault), stretch.rows.len())]),
    }
}

impl Stretch {
    /// The height that the user has given, or that the file has stated for twins, whose values cannot show it.
    fn known_height(&self) -> Option<usize> {
        let shape =
            self.rules.required.or(self.rules.stated.whole().filter(|_| self.rules.has_twins || self.width == 1))?;
        let written = if self.rules.by_columns { shape.transposed() } else { shape };
        if self.width == 1 {
            Some(shape.cells())
        } else {
            Some(written.rows()).filter(|_| written.cols() == self.width)
        }
    }

    /// The rows of one grid, judged from row `start` on. Each grid has the same tiles, so their count gives its size,
    /// and one slip does not change the nearest size.
    fn height(&self, start: usize) -> usize {
        let values = self.rows[start..].iter().flat_map(Line::values);
        let tiles = values.filter(|value| !value.is_blank()).unique().count();
        self.known_height().unwrap_or(match self.width {
            _ if self.rules.has_twins => self.rows.len() - start,
            1 => (tiles + 2).isqrt().clamp(2, Shape::MAX_SIDE).pow(2),
            width => ((tiles + width.div_ceil(2)) / width).clamp(2, Shape::MAX_SIDE),
        })
    }

    fn read(&self, rows: Range<usize>) -> Item {
        let lines = &self.rows[rows];
        // Words after a full row are a remark. After a short one, or among values, a word is a slip.
        let has_remark = |line: &Line| {
            line.width() == self.width && line.cells.iter().skip(self.width).all(|it| it.value == Value::Word)
        };
        let rows = lines
            .iter()
            .map(|line| if has_remark(line) { line.row(0..self.width) } else { line.whole_row() })
            .collect_vec();
        let (reading, layout) = match self.rules.shape_of(rows.len()) {
            Some(shape) if self.width == 1 => {
                let values: Result<Vec<_>, _> = rows.iter().map(Row::values).collect();
                (
                    values.and_then(|values| self.rules.board(shape, &values.concat())).map_err(|fault| (0, fault)),
                    "a column of values",
                )
            }
            _ => (self.rules.grid(&rows), "a grid"),
        };
        let reading = reading.map_err(|(row, fault)| ReadError::on_line(lines[row].number, &fault))?;
        Ok(Record { name: lines[0].name.clone(), ..Record::new(reading, lines[0].number, layout) })
    }

    fn is_grid(&self, rows: Range<usize>) -> bool {
        rows.end <= self.rows.len() && self.read(rows).is_ok()
    }

    /// Whether the one or two numbers in row `at` are a heading, and no row that has a gap or has lost a value.
    fn is_heading(&self, at: usize, headings: &Headings) -> bool {
        let Some(numbers) = numbers_of(&self.rows[at]).filter(|_| !self.is_packed) else { return false };
        if self.width == 1 {
            let count = self.rows.len();
            let height = self.height(0);
            return count < 4
                || matches!(count % height, 1 | 2) && self.is_grid(count % height..count % height + height);
        }
        let heights = 2..=Shape::MAX_SIDE;
        let has_grid = |start: usize, height: usize| self.is_grid(start..start + height);
        if self.width == 2 && numbers.len() == 2 && !self.rules.has_twins && (at > 0 || !headings.has_pair_waiting()) {
            // A size that stands above other grids of the file is a size, even above a damaged grid.
            let rows = if at > 0 { at } else { self.height(1) };
            let comes_again = self.rows.get(at + rows + 1).and_then(numbers_of).as_ref() == Some(&numbers);
            let is_usual = headings.repeats(&numbers) || comes_again && !has_grid(at + rows, rows);
            if is_usual && numbers == [rows as u64, 2] {
                return true;
            }
        }
        let is_top_row = heights.clone().any(|height| has_grid(at, height));
        heights.filter(|&height| has_grid(at + 1, height)).any(|height| {
            let cells = (height * self.width) as u64;
            let sides = [height as u64, self.width as u64];
            let next = self.rows.get(at + 1 + height);
            let is_whole_below = next.is_none_or(|next| numbers_of(next).as_ref() == Some(&numbers));
            match numbers[..] {
                // With twins, any rows with one blank are a grid, so a row of two may always be the top of one.
                [_, _] if self.rules.has_twins && self.width == 2 => self.rules.required.is_some() && next.is_none(),
                [_, _] if at == 0 && headings.has_pair_waiting() => false,
                [first, second] if sides == [first, second] || sides == [second, first] => {
                    !is_top_row || is_whole_below || headings.style() == Some(2)
                }
                [_, _] => self.width > 2 && !is_top_row,
                // Above a grid of 4 cells, a 4 or a 5 may be what is left of a third row.
                _ => !is_top_row && (!(cells..=cells + 1).contains(&numbers[0]) || headings.expects(numbers[0])),
            }
        })
    }

    /// Whether the first row counts the columns, and whole grids follow it.
    fn has_header(&self) -> bool {
        let rank = |value: Value| if let Value::Letter(letter) = value { Some(letter as u64) } else { value.number() };
        let ranks = self.rows[0].values().map(rank).collect_vec();
        let starts_a_count = matches!(self.rows[0].cells[0].value, Value::Number(0 | 1) | Value::Letter('a' | 'A'));
        let counts_up = starts_a_count
            && ranks.len() == self.width
            && ranks.windows(2).all(|pair| pair[0].map(|it| it + 1) == pair[1]);
        counts_up && self.width > 1 && !self.rules.has_twins && {
            let height = self.height(1);
            let has_grids_below = self.rows.len() % height == 1 && self.is_grid(1..1 + height);
            height > 2 && self.has_ended && has_grids_below && !self.is_grid(0..height)
        }
    }

    /// With twins and no size, only an empty line can show where a grid starts or ends.
    fn twins_fault(&self) -> Option<ReadError> {
        let blanks = self.rows.iter().flat_map(Line::values).filter(|value| value.is_blank()).count();
        let below = self.rows.len() as u64 - 1;
        let cause = match numbers_of(&self.rows[0]).as_deref() {
            _ if !self.rules.has_twins || self.known_height().is_some() => return None,
            _ if blanks > 1 => invalid!("these rows have {blanks} blanks, so they may be several grids"),
            Some(&[first, second]) if [[below, 2], [2, below]].contains(&[first, second]) => {
                invalid!("this line may be a size, or the first row of the grid")
            }
            _ => return None,
        };
        Some(ReadError::on_line(self.rows[0].number, &cause.with_remedy(Remedy::GiveSize)))
    }

    /// Each grid with its count of rows. After a lost or doubled row, the end of one grid and the start of the next can
    /// make a board that nobody wrote, so no grid of such a stretch counts.
    fn grids(&self, height: usize, given_from: Option<u64>) -> Result<Vec<(Item, usize)>, ReadError> {
        let count = self.rows.len();
        if count.is_multiple_of(height) {
            let grids = (0..count).step_by(height).map(|top| (self.read(top..top + height), height)).collect_vec();
            if grids.windows(2).all(|pair| pair[0].0.is_ok() || pair[1].0.is_ok()) {
                return Ok(grids);
            }
        }

        let last = self.rows[count - 1].number;
        let has_only_tiles = self.rows.iter().flat_map(Line::values).all(|value| value != Value::Open);
        let is_one_grid = count < 2 * height - 1 || !has_only_tiles;
        let cause = match (given_from, self.read(0..count)) {
            (Some(first), _) => format!("a row is lost or doubled, so the answers from line {first} on are void"),
            (_, Err(fault)) if is_one_grid && self.known_height().is_none() && self.width > 1 => return Err(fault),
            _ if is_one_grid => format!("this grid has {count} rows where a board has {height}"),
            _ => format!(
                "the rows from here to line {last} make no whole grids of {height} rows; part the grids by empty lines to \
                 find the one that is damaged"
            ),
        };
        Err(ReadError::new(self.rows[0].number, cause))
    }
}
