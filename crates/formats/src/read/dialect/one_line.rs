//! The boards that some cells of one line make.

use std::ops::Range;

use itertools::Itertools;
use taquin_core::{Remedy, Result, Shape, invalid};

use super::rules::{Reading, ReadingRules};
use crate::read::tokens::{Line, Row, Value, unpack};

/// The boards that these cells make, every cell taken. There is nearly always one.
pub fn boards_in(line: &Line, cells: Range<usize>, rules: ReadingRules) -> Result<Vec<Reading>> {
    let whole = line.row(cells.clone());
    if whole.cells.first().is_some_and(|cell| cell.value == Value::Packed) {
        let packed = |cell| {
            let values = unpack(whole.written(cell)).filter(|_| cell.value == Value::Packed);
            flat(&values.ok_or_else(|| whole.not_a_tile(cell))?, rules)
        };
        return whole.cells.iter().map(packed).collect();
    }
    let rows = if line.is_one_row() { Vec::new() } else { line.rows(cells).collect() };
    let values = whole.values()?;
    let one = match rows.len() {
        0 | 1 => flat(&values, rules),
        _ => rules.grid(&rows).map_err(|(_, fault)| fault),
    };
    one.map(|one| vec![one]).or_else(|fault| several(&values, &rows, rules).ok_or(fault))
}

/// Boards side by side. Each has every value once, so the count of different values is the size of one.
fn several(values: &[Value], rows: &[Row], rules: ReadingRules) -> Option<Vec<Reading>> {
    let cells = values.iter().filter(|value| !value.is_blank()).unique().count() + 1;
    let count = Some(values.len() / cells).filter(|&count| count > 1 && !rules.has_twins)?;
    if rows.len() <= count {
        return values.chunks(values.len() / count).map(|values| flat(values, rules).ok()).collect();
    }
    let height = Some(rows.len() / count).filter(|_| rows.len().is_multiple_of(count))?;
    rows.chunks(height).map(|rows| rules.grid(rows).ok()).collect()
}

/// The board of values whose rows are not marked.
fn flat(values: &[Value], rules: ReadingRules) -> Result<Reading> {
    let count = values.len();
    if let Some(shape) = rules.shape_of(count) {
        return rules.board(shape, values);
    }
    let is_rectangle =
        (2..=Shape::MAX_SIDE).any(|rows| count.is_multiple_of(rows) && Shape::new(rows, count / rows).is_ok());
    let nearest_square = [count + 1, count.saturating_sub(1)].into_iter().find_map(Shape::square);
    let miscount = |shape: Shape| {
        let culprit = rules.lost_or_doubled(values, shape.cells());
        invalid!("there are {count} values, and a {shape} board has {}{culprit}", shape.cells())
    };
    Err(match (rules.known_shape(), rules.tiles(values)) {
        (Some(shape), _) => miscount(shape),
        _ if count < 4 => invalid!("these numbers belong to no board, and are no size or count"),
        (_, Ok(_)) if is_rectangle => {
            let culprit = nearest_square.map(|shape| rules.lost_or_doubled(values, shape.cells())).unwrap_or_default();
            invalid!("{count} values on one line make no square{}", culprit.replacen(": ", ", unless ", 1))
                .with_remedy(Remedy::GiveSize)
        }
        (_, Ok(_)) => invalid!("{count} cells make no board: those run from 2x2 to 16x16"),
        (_, Err(fault)) => {
            nearest_square.map_or(invalid!("these {count} values make no board: {}", fault.message()), miscount)
        }
    })
}
