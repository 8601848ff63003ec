//! Boards and goals from the text that programs write. Files, as people write them, are for `formats::BoardReader`.

use std::str::FromStr;

use itertools::Itertools;

use super::{Board, Goal, PartialBoard, Shape};
use crate::{Error, Result, bail, ensure, invalid};

/// The shape that a text draws, and its cells, with `None` for `?`.
fn grid(text: &str) -> Result<(Shape, Vec<Option<u8>>)> {
    let rows = text.split(['/', ';', ']', '\n']).map(|row| row.replace([',', '['], " "));
    let mut rows: Vec<Vec<String>> = rows.map(|row| row.split_whitespace().map(String::from).collect()).collect();
    rows.retain(|row| !row.is_empty());
    for row in rows.iter_mut().filter(|row| row.len() == 1) {
        *row = row[0].chars().map(String::from).collect();
    }
    let cell = |word: &String| match word.as_str() {
        "?" => Ok(None),
        "_" => Ok(Some(0)),
        _ => word.parse().map(Some).map_err(|_| invalid!("`{word}` is not a tile")),
    };
    let cells = rows.iter().flatten().map(cell).try_collect()?;
    let shape = match &rows[..] {
        [] => bail!("there is no board"),
        [only] => Shape::new(only.len().isqrt(), only.len().isqrt())?,
        [first, ..] if rows.iter().map(Vec::len).all_equal() => Shape::new(rows.len(), first.len())?,
        _ => bail!("the rows differ in length"),
    };
    Ok((shape, cells))
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        let (shape, cells) = grid(text)?;
        let tiles: Option<Vec<u8>> = cells.into_iter().collect();
        Board::new(shape, tiles.ok_or_else(|| invalid!("only a goal may have `?`"))?)
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        if let Some(goal) = Goal::named(text) {
            return Ok(goal);
        }
        ensure!(!text.contains(char::is_alphabetic), "`{text}` is not a board, or one of {}", Goal::NAMES);
        if !text.contains('?') {
            return text.parse().map(Goal::Board);
        }
        let (shape, cells) = grid(text)?;
        PartialBoard::new(shape, cells).map(Goal::Partial)
    }
}
