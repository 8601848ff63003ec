//! The ways in which one line can be a board, perhaps with a number before it and a length after.

use super::{
    Record,
    grid::{self, assemble, assemble_packed, filled, has_written_blank, rows_of},
    line::{Data, Value, unpack},
};
use crate::{Board, Shape};

/// A length, and such figures as nodes and seconds.
const MAX_TRAILING: usize = 4;
/// A shorter line is taken for a row of a grid, unless a size says otherwise.
pub(super) const SMALLEST_ALONE: usize = 9;

/// What a line holds beside its board. It needs saying only where every line of a file reads both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineLayout {
    /// A number, then the board.
    Numbered,
    /// The board, then perhaps its length.
    Lengths,
}

/// One way to read a line. Nearly always it holds one record.
pub(super) struct Reading {
    pub layout: LineLayout,
    pub records: Vec<Record>,
    has_written_blank: bool,
}

impl Reading {
    /// Of all its boards together.
    pub fn cells(&self) -> usize {
        self.records.iter().map(|record| record.board.shape().cells()).sum()
    }
}

/// What is known of shapes: one that every board must have, and one that a size line gave.
#[derive(Clone, Copy, Default)]
pub(super) struct Sizes {
    pub required: Option<Shape>,
    pub declared: Option<Shape>,
}

impl Sizes {
    pub fn shape_of(self, cells: usize) -> Option<Shape> {
        let fits = |shape: &Shape| shape.cells() == cells;
        match self.required {
            Some(shape) => Some(shape).filter(fits),
            None => self.declared.filter(fits).or(Shape::square(cells)),
        }
    }

    /// As `shape_of`, for a board that shares its line or might be a row.
    fn sure_shape_of(self, cells: usize) -> Option<Shape> {
        self.shape_of(cells).filter(|&it| cells >= SMALLEST_ALONE || [self.required, self.declared].contains(&Some(it)))
    }
}

/// Every way to read the line, of which there is at most one for each layout.
pub(super) fn readings(data: &Data, sizes: Sizes) -> Vec<Reading> {
    let mut readings: Vec<Reading> = [LineLayout::Lengths, LineLayout::Numbered]
        .into_iter()
        .filter_map(|layout| read(data, layout, sizes))
        .collect();
    if readings.first().is_some_and(|reading| reading.cells() >= data.width()) {
        readings.truncate(1);
    }
    if readings.iter().any(|reading| reading.has_written_blank) {
        readings.retain(|reading| reading.has_written_blank);
    }
    readings
}

fn read(data: &Data, layout: LineLayout, sizes: Sizes) -> Option<Reading> {
    let lead = usize::from(layout == LineLayout::Numbered);
    let first = data.rows.first()?.first()?;
    let number = (lead == 1).then(|| data.written(first).trim_end_matches('.'));
    if lead == 1 && !matches!(first.value, Value::Number(_) | Value::Letter(_)) {
        return None;
    }
    let (boards, used, trailing) =
        in_rows(data, lead).or_else(|| packed(data, lead, sizes)).or_else(|| flat(data, lead, sizes))?;
    let name = match (&data.name, number) {
        (Some(words), Some(number)) if data.stray.is_none() => Some(format!("{words} {number}")),
        (words, number) => number.map(str::to_owned).or(words.clone()),
    };
    let length = trailing.first().and_then(|value| u32::try_from(value.number()?).ok());
    let record = |board| Record { name: name.clone(), length, ..Record::new(board, data.line) };
    Some(Reading {
        layout,
        records: boards.into_iter().map(record).collect(),
        has_written_blank: has_written_blank(&used),
    })
}

/// The boards, the values that they used, and those after them.
type Found = (Vec<Board>, Vec<Value>, Vec<Value>);

/// Rows that give their own shape, for one board or several.
fn in_rows(data: &Data, lead: usize) -> Option<Found> {
    let mut rows: Vec<_> = rows_of(data).collect();
    rows[0].0 = &rows[0].0[lead..];
    rows.retain(|(row, _)| !filled(row).is_empty());
    let mut trailing = Vec::new();
    if let Some((lone, _)) = rows.pop_if(|(row, _)| filled(row).len() == 1).filter(|_| rows.len() >= 2) {
        trailing.push(filled(lone)[0].value);
    }
    let (last, others) = rows.split_last_mut()?;
    let width = others.iter().map(|(row, _)| filled(row).len()).max()?;
    if let Some(extra) = last.0.get(width..).filter(|extra| extra.len() <= MAX_TRAILING && filled(last.0).len() > width)
    {
        trailing.splice(0..0, filled(extra).iter().map(|cell| cell.value));
        last.0 = &last.0[..width];
    }
    let split = |height: usize| rows.chunks(height).map(|rows| assemble(rows).ok()).collect::<Option<Vec<_>>>();
    let boards =
        (2..=rows.len().min(Shape::MAX_SIDE)).rev().filter(|&it| rows.len().is_multiple_of(it)).find_map(split)?;
    Some((boards, rows.iter().flat_map(|(row, _)| *row).map(|cell| cell.value).collect(), trailing))
}

fn packed(data: &Data, lead: usize, sizes: Sizes) -> Option<Found> {
    let cells: Vec<_> = data.filled().skip(lead).take(Shape::MAX_SIDE + 1).collect();
    let mut words = cells.iter().map(|cell| data.written(cell));
    words.clone().next().filter(|word| word.len() >= 2)?;
    let whole = |word: &str| {
        let values = unpack(word)?;
        grid::board(sizes.sure_shape_of(values.len())?, &values).ok()
    };
    let boards: Vec<Board> = words.clone().map_while(whole).collect();
    let trailing: Vec<Value> = cells[boards.len()..].iter().map(|cell| cell.value).collect();
    if boards.is_empty() {
        let is_rows = lead == 0 && (data.rows.len() > 1 || words.clone().all(|word| word.len() >= 3));
        return Some((vec![assemble_packed(&mut words).filter(|_| is_rows)?], vec![Value::Blank], Vec::new()));
    }
    (trailing.len() <= MAX_TRAILING && words.skip(boards.len()).all(|word| word.len() < 8))
        .then(|| (boards, vec![Value::Blank], trailing))
}

fn flat(data: &Data, lead: usize, sizes: Sizes) -> Option<Found> {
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
            sizes.sure_shape_of(cells).filter(|_| data.rows.len() == 1 || first_row >= cells || first_row == 0)?;
        let (used, trailing) = values.split_at_checked(cells * boards)?;
        let boards = used.chunks(cells).map(|values| grid::board(shape, values).ok()).collect::<Option<_>>()?;
        Some((boards, used.to_vec(), trailing.to_vec()))
    };
    let one = (filled_count.saturating_sub(MAX_TRAILING)..=count.min(Shape::MAX_CELLS)).rev().map(|cells| (cells, 1));
    let several = (4..=(count / 2).min(Shape::MAX_CELLS))
        .rev()
        .filter(|cells| count % cells <= 1)
        .map(|cells| (cells, count / cells));
    one.chain(several).find_map(attempt)
}

/// A whole set of tiles on one line, whose count makes some rectangle but settles none.
pub(super) fn lacks_a_size(data: &Data, sizes: Sizes) -> bool {
    let values = data.values();
    let is_rectangle = || {
        (2..=Shape::MAX_SIDE)
            .any(|rows| values.len().is_multiple_of(rows) && Shape::new(rows, values.len() / rows).is_ok())
    };
    data.rows.len() == 1
        && sizes.required.is_none()
        && sizes.shape_of(values.len()).is_none()
        && is_rectangle()
        && grid::tiles(&values).is_ok()
}

fn shown(word: &str) -> String {
    word.chars().take(40).collect::<String>().escape_debug().to_string()
}

pub(super) fn not_a_tile(word: &str) -> String {
    format!("`{}` is not a tile", shown(word))
}

/// Why a line is no board. `usual` is the layout, the cells and the values of the lines above.
pub(super) fn fault(data: &Data, sizes: Sizes, usual: Option<(LineLayout, usize, usize)>) -> String {
    let mut values = data.values();
    let long_word = data.filled().map(|cell| data.written(cell)).find(|word| word.len() >= 8);
    if let Some(word) = long_word.filter(|_| values.len() <= 3) {
        let Some(unpacked) = unpack(word) else { return format!("`{}` is not a board", shown(word)) };
        values = unpacked;
    } else if let Some(word) = data.stray.as_ref().filter(|_| sizes.shape_of(values.len()).is_none()) {
        return not_a_tile(word);
    } else if data.rows.len() > 1 {
        return assemble(&rows_of(data).collect::<Vec<_>>())
            .err()
            .map_or("this is no board".into(), |(_, fault)| fault);
    }
    let count = values.len();
    let (lead, cells) = match usual {
        Some((layout, cells, width)) if width == count => (usize::from(layout == LineLayout::Numbered), cells),
        Some((.., width)) if width.abs_diff(count) <= 2 => {
            return format!("this line has {count} values where those above have {width}");
        }
        _ => (0, count),
    };
    let set = grid::tiles(&values[lead.min(count)..(lead + cells).min(count)]);
    match (set, sizes.required) {
        (Err(fault), _) if sizes.shape_of(cells).is_some() => fault,
        (_, Some(shape)) => format!("this line has {count} values, and a {shape} board has {}", shape.cells()),
        (Ok(_), None) if count > 3 => {
            format!("{count} cells on one line make no square; give the shape with --size ROWSxCOLS")
        }
        (Err(fault), None) if count >= SMALLEST_ALONE => format!("these {count} values make no board: {fault}"),
        _ => "these numbers belong to no board, and are no size or count".into(),
    }
}
