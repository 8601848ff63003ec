//! The ways in which one line can be a board, perhaps with a number before it and a length after.

use std::ops::RangeInclusive;

use super::{
    grid::{assemble, assemble_packed, filled, rows_of},
    line::Data,
};
use crate::{
    Board, Shape,
    formats::read::{
        record::Record,
        rules::{LineLayout, Rules},
        value::{Value, has_written_blank, unpack},
    },
};

/// A length, and such figures as nodes and seconds.
const MAX_TRAILING: usize = 4;

/// One way to read a line. Nearly always it holds one record.
pub(super) struct Reading {
    pub layout: LineLayout,
    pub records: Vec<Record>,
    /// Whether its spare values could be tiles of a larger board that has lost a few.
    pub may_be_cut_down: bool,
    has_written_blank: bool,
}

impl Reading {
    /// Of all its boards together.
    pub fn cells(&self) -> usize {
        self.records.iter().map(|record| record.board.shape().cells()).sum()
    }
}

/// Every way to read the line, of which there is at most one for each layout.
pub(super) fn readings(data: &Data, rules: Rules) -> Vec<Reading> {
    let mut readings = Vec::from_iter(read(data, LineLayout::Lengths, rules));
    if readings.first().is_none_or(|reading| reading.cells() < data.width()) {
        readings.extend(read(data, LineLayout::Numbered, rules));
    }
    if readings.iter().any(|reading| reading.has_written_blank) {
        readings.retain(|reading| reading.has_written_blank);
    }
    readings
}

fn read(data: &Data, layout: LineLayout, rules: Rules) -> Option<Reading> {
    let lead = usize::from(layout == LineLayout::Numbered);
    let first = data.rows.first()?.first()?;
    let number = (lead == 1).then(|| data.written(first).trim_end_matches('.'));
    if lead == 1 && !matches!(first.value, Value::Number(_) | Value::Letter(_)) {
        return None;
    }
    let found = in_rows(data, lead, rules).or_else(|| packed(data, lead, rules)).or_else(|| flat(data, lead, rules))?;
    let Found { boards, used, mut trailing, form } = found;
    trailing.retain(|&value| value != Value::Empty);
    if rules.has_twins && (lead > 0 || !trailing.is_empty() || boards.len() > 1) {
        return None;
    }
    if rules.is_field && (lead > 0 || !trailing.is_empty() || data.stray.is_some()) {
        return None;
    }
    let name = match (&data.name, number) {
        (Some(words), Some(number)) if data.stray.is_none() => Some(format!("{words} {number}")),
        (words, number) => number.map(str::to_owned).or(words.clone()),
    };
    let length = trailing.first().and_then(|value| u32::try_from(value.number()?).ok());
    let (shape, spare) = (boards[0].shape(), [&[first.value][..lead], &trailing].concat());
    let are_within = |tiles: RangeInclusive<usize>| {
        spare.iter().all(|it| it.number().is_none_or(|it| tiles.contains(&(it as usize))))
    };
    let may_be_cut_down = match form {
        FLAT => trailing.len() >= 2 && are_within(shape.cells()..=(shape.cells().isqrt() + 1).pow(2)),
        // Among only two rows, no majority says how long a row is.
        IN_ROWS => data.rows.len() == 2 && spare.len() > usize::from(lead == 1 && is_numbered_as_in_a_list(data)),
        _ => false,
    };
    let before = if lead == 1 { "a number, then " } else { "" };
    let after = ["", ", then its length", ", then its length and other figures"][trailing.len().min(2)];
    let layout_in_words = format!("{before}{form}{after}");
    let record = |board| Record { name: name.clone(), length, ..Record::new(board, data.line, &layout_in_words) };
    Some(Reading {
        layout,
        records: boards.into_iter().map(record).collect(),
        may_be_cut_down,
        has_written_blank: has_written_blank(&used),
    })
}

/// Whether a mark sets the first number apart, as in `1.` and `1)`.
fn is_numbered_as_in_a_list(data: &Data) -> bool {
    let rest = data.text.trim_start().trim_start_matches(|mark: char| mark.is_ascii_digit());
    rest.starts_with(['.', ')']) || rest.trim_start().starts_with(['[', '(', '{'])
}

const IN_ROWS: &str = "rows on one line";
const FLAT: &str = "values on one line";

struct Found {
    boards: Vec<Board>,
    /// The values that the boards took.
    used: Vec<Value>,
    /// The values after them.
    trailing: Vec<Value>,
    /// How the boards were written, in words.
    form: &'static str,
}

/// Rows that give their own shape, for one board or several.
fn in_rows(data: &Data, lead: usize, rules: Rules) -> Option<Found> {
    let mut rows: Vec<_> = rows_of(data).collect();
    // A number before rows of one length, or alone before rows of two, is more likely one of their values.
    let widths: Vec<usize> = rows.iter().map(|(row, _)| filled(row).len()).collect();
    if lead == 1
        && widths.len() > 2
        && (widths[0] == widths[1] || widths[..2] == [1, 2] && !is_numbered_as_in_a_list(data))
    {
        return None;
    }
    rows[0].0 = &rows[0].0[lead..];
    rows.retain(|(row, _)| !filled(row).is_empty());
    let mut trailing = Vec::new();
    // A value in a row of its own is a length, unless it may be a row of two that has lost one.
    let may_be_length = rows.len() >= 3 && (filled(rows[0].0).len() > 2 || data.text.contains([']', ')', '}']));
    if let Some((lone, _)) = rows.pop_if(|(row, _)| may_be_length && filled(row).len() == 1) {
        trailing.push(filled(lone)[0].value);
    }
    let (last, others) = rows.split_last_mut()?;
    let width = others.iter().map(|(row, _)| filled(row).len()).max()?;
    if let Some(extra) = last.0.get(width..).filter(|extra| extra.len() <= MAX_TRAILING && filled(last.0).len() > width)
    {
        trailing.splice(0..0, filled(extra).iter().map(|cell| cell.value));
        last.0 = &last.0[..width];
    }
    let split = |height: usize| rows.chunks(height).map(|rows| assemble(rows, rules).ok()).collect::<Option<Vec<_>>>();
    let boards =
        (2..=rows.len().min(Shape::MAX_SIDE)).rev().filter(|&it| rows.len().is_multiple_of(it)).find_map(split)?;
    let used = rows.iter().flat_map(|(row, _)| *row).map(|cell| cell.value).collect();
    Some(Found { boards, used, trailing, form: IN_ROWS })
}

/// Words with a character for each cell: whole boards, or the rows of one.
fn packed(data: &Data, lead: usize, rules: Rules) -> Option<Found> {
    let cells: Vec<_> = data.filled().skip(lead).take(Shape::MAX_SIDE + 1).collect();
    let mut words = cells.iter().map(|cell| data.written(cell));
    words.clone().next().filter(|word| word.len() >= 2)?;
    let whole = |word: &str| {
        let values = unpack(word)?;
        rules.board(rules.sure_shape_of(values.len())?, &values).ok()
    };
    let boards: Vec<Board> = words.clone().map_while(whole).collect();
    let trailing: Vec<Value> = cells[boards.len()..].iter().map(|cell| cell.value).collect();
    let found =
        |boards, trailing| Found { boards, used: vec![Value::Blank], trailing, form: "a character for each cell" };
    if boards.is_empty() {
        let is_rows = lead == 0 && (data.rows.len() > 1 || words.clone().all(|word| word.len() >= 3));
        return Some(found(vec![assemble_packed(&mut words, rules).filter(|_| is_rows)?], Vec::new()));
    }
    (trailing.len() <= MAX_TRAILING && words.skip(boards.len()).all(|word| word.len() < 8))
        .then(|| found(boards, trailing))
}

/// Values whose count gives the shape, for one board or several.
fn flat(data: &Data, lead: usize, rules: Rules) -> Option<Found> {
    let mut values: Vec<Value> = data.rows.iter().flatten().skip(lead).map(|cell| cell.value).collect();
    if values.iter().any(|&value| value != Value::Empty && has_written_blank(&[value])) {
        values.retain(|&value| value != Value::Empty);
    }
    let count = values.len();
    let filled_count = values.iter().rposition(|&value| value != Value::Empty).map_or(0, |last| last + 1);
    let first_row = data.rows[0].len() - lead;
    let attempt = |(cells, boards): (usize, usize)| {
        // Rows that are not whole boards have had their say about the shape.
        let shape =
            rules.sure_shape_of(cells).filter(|_| data.rows.len() == 1 || first_row >= cells || first_row == 0)?;
        let (used, trailing) = values.split_at_checked(cells * boards)?;
        let boards = used.chunks(cells).map(|values| rules.board(shape, values).ok()).collect::<Option<_>>()?;
        Some(Found { boards, used: used.to_vec(), trailing: trailing.to_vec(), form: FLAT })
    };
    let one = (filled_count.saturating_sub(MAX_TRAILING)..=count.min(Shape::MAX_CELLS)).rev().map(|cells| (cells, 1));
    let several = (4..=(count / 2).min(Shape::MAX_CELLS))
        .rev()
        .filter(|cells| count % cells <= 1)
        .map(|cells| (cells, count / cells));
    one.chain(several).find_map(attempt)
}

/// A whole set of tiles on one line, whose count makes some rectangle but settles none.
pub(super) fn lacks_a_size(data: &Data, rules: Rules) -> bool {
    let values = data.values();
    let is_rectangle = || {
        (2..=Shape::MAX_SIDE)
            .any(|rows| values.len().is_multiple_of(rows) && Shape::new(rows, values.len() / rows).is_ok())
    };
    data.rows.len() == 1
        && rules.required.is_none()
        && rules.shape_of(values.len()).is_none()
        && is_rectangle()
        && rules.tiles(&values).is_ok()
}
