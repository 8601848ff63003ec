//! Lines rows up into a board, and finds a blank that is written as a gap.

use super::line::{Cell, Data};
use crate::{
    Board, Shape,
    formats::read::{
        rules::Rules,
        value::{Value, has_written_blank, unpack},
    },
};

pub(super) fn filled(row: &[Cell]) -> Vec<&Cell> {
    row.iter().filter(|cell| cell.value != Value::Empty).collect()
}

/// One row of a grid, and whether a space or a delimiter follows its last value.
pub(super) type Row<'a> = (&'a [Cell], bool);

pub(super) fn rows_of(data: &Data) -> impl Iterator<Item = Row<'_>> {
    let is_padded = data.text.ends_with("  ");
    data.rows.iter().map(move |row| (&row[..], is_padded || row.last().is_some_and(|cell| cell.value == Value::Empty)))
}

/// The board that these rows make, or the index of the row at fault and why.
pub(super) fn assemble(rows: &[Row], rules: Rules) -> Result<Board, (usize, String)> {
    if rows.len() > Shape::MAX_CELLS {
        return Err((0, format!("these {} rows make no board", rows.len())));
    }
    let cells: Vec<Vec<&Cell>> = rows.iter().map(|(row, _)| filled(row)).collect();
    let votes = |row: &&Vec<&Cell>| (cells.iter().filter(|other| other.len() == row.len()).count(), row.len());
    let model = cells.iter().max_by_key(votes).ok_or((0, String::new()))?;
    let mut values = Vec::new();
    for (at, row) in cells.iter().enumerate() {
        let mut row_values: Vec<Value> = row.iter().map(|cell| cell.value).collect();
        if row.len() != model.len() {
            let wrong_width =
                || (at, format!("this row has {} values where the others have {}", row.len(), model.len()));
            let has_blank = cells.iter().flatten().any(|cell| has_written_blank(&[cell.value]));
            row_values.insert(gap(rows[at], model).filter(|_| !has_blank).ok_or_else(wrong_width)?, Value::Empty);
        }
        values.extend(row_values);
    }
    let shape = Shape::new(rows.len(), model.len()).map_err(|error| (0, error.to_string()))?;
    rules.board_in_lines(shape, &values).map_err(|fault| (0, fault))
}

/// Where a row leaves a cell empty, if its other cells line up with a full row.
fn gap((cells, is_padded): Row, model: &[&Cell]) -> Option<usize> {
    let row = filled(cells);
    // Values of one digit and of two can line up by accident, so there must be room for the cell.
    let has_room = |&gap: &usize| {
        let (from, to) =
            (gap.checked_sub(1).map_or(0, |at| row[at].columns.end + 1), row.get(gap).map(|it| it.columns.start));
        row.len() < cells.len() || to.is_none_or(|to| to >= from + 2)
    };
    let lines_up = |gap: &usize| {
        let under = model.iter().enumerate().filter(|(at, _)| at != gap).map(|(_, cell)| &cell.columns);
        under.zip(&row).all(|(above, cell)| above.start == cell.columns.start || above.end == cell.columns.end)
    };
    (0..row.len() + usize::from(is_padded)).filter(|_| row.len() + 1 == model.len()).filter(has_room).find(lines_up)
}

/// The board that words such as `123`, `456` and `780` make, a character to a cell.
pub(super) fn assemble_packed<'a>(words: impl Iterator<Item = &'a str>, rules: Rules) -> Option<Board> {
    let rows: Vec<Vec<Value>> = words.map(unpack).collect::<Option<_>>()?;
    let shape =
        Shape::new(rows.len(), rows.first()?.len()).ok().filter(|it| rows.iter().all(|row| row.len() == it.cols()))?;
    let values = rows.concat();
    // Numbers such as 12 and 34 are not taken for rows unless one of them shows a blank.
    rules
        .board_in_lines(shape, &values)
        .ok()
        .filter(|_| has_written_blank(&values) || values.contains(&Value::Letter(0xb)))
}
