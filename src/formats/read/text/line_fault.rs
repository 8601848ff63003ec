//! Says why a line is no board.

use super::{
    grid::{assemble, rows_of},
    line::Data,
};
use crate::{
    Remedy,
    formats::read::{
        record::ReadError,
        rules::{LineLayout, Rules, SMALLEST_ALONE},
        value::unpack,
    },
};

/// How a line held its board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LineForm {
    pub layout: LineLayout,
    pub cells: usize,
    /// The count of the line's values, the board's among them.
    pub width: usize,
}

fn shown(word: &str) -> String {
    word.chars().take(40).collect::<String>().escape_debug().to_string()
}

pub(super) fn not_a_tile(word: &str) -> String {
    format!("`{}` is not a tile", shown(word))
}

/// `above` is the form of the last line that held a board.
pub(super) fn line_fault(data: &Data, rules: Rules, above: Option<LineForm>) -> ReadError {
    let fault = |cause: String| ReadError::new(data.line, cause);
    let mut values = data.values();
    let long_word = data.filled().map(|cell| data.written(cell)).find(|word| word.len() >= 8);
    if let Some(word) = long_word.filter(|_| values.len() <= 3) {
        let Some(unpacked) = unpack(word) else { return fault(format!("`{}` is not a board", shown(word))) };
        values = unpacked;
    } else if let Some(word) = data.stray.as_ref().filter(|_| rules.is_field || rules.shape_of(values.len()).is_none())
    {
        return fault(not_a_tile(word));
    } else if data.rows.len() > 1 {
        let cause = assemble(&rows_of(data).collect::<Vec<_>>(), rules).err();
        return fault(cause.map_or("this is no board".into(), |(_, cause)| cause));
    }
    let count = values.len();
    let (lead, cells) = match above {
        Some(above) if above.width == count => (usize::from(above.layout == LineLayout::Numbered), above.cells),
        Some(above) if above.width.abs_diff(count) <= 2 || (SMALLEST_ALONE..above.width).contains(&count) => {
            return fault(format!("this line has {count} values where those above have {}", above.width));
        }
        _ => (0, count),
    };
    let tiles = rules.tiles(&values[lead.min(count)..(lead + cells).min(count)]);
    let place = if rules.is_field { "field" } else { "line" };
    match (tiles, rules.required.or(rules.stated.whole())) {
        (Err(cause), _) if rules.shape_of(cells).is_some() => fault(cause),
        (_, Some(shape)) => {
            fault(format!("this {place} has {count} values, and a {shape} board has {}", shape.cells()))
        }
        (Ok(_), None) if count > 3 => {
            fault(format!("{count} cells on one line make no square")).with_remedy(Remedy::GiveSize)
        }
        (Err(cause), None) if count >= SMALLEST_ALONE => fault(format!("these {count} values make no board: {cause}")),
        _ => fault("these numbers belong to no board, and are no size or count".into()),
    }
}
