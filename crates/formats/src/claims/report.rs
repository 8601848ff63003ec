//! The report of the course assignment: a heading such as `1, solvable, solved, 2:`, then a line for each move.

use itertools::Itertools;
use taquin_core::{
    Error, Move, MovesOf, Result, invalid,
    judge::{Body, Solution, Steps},
};

use super::{cut::Piece, source::Source};

pub fn is_heading(line: &str) -> bool {
    // `3, unsolvable` alone may as well be a row among numbered moves.
    heading(line).is_some() && !line.ends_with("unsolvable")
}

/// A piece for each heading. Lines above the first are a title.
pub fn pieces(source: &mut Source) -> Result<Vec<Piece>> {
    let mut pieces = Vec::<Piece>::new();
    for (span, line) in source.lines()? {
        match (heading(&line), pieces.last_mut()) {
            (Some((number, _)), _) => pieces.push(Piece { span, key: Some(number.to_string().into()), board: None }),
            (None, Some(piece)) => piece.span.bytes.end = span.bytes.end,
            (None, None) => {}
        }
    }
    Ok(pieces)
}

/// The claim of a piece. A fault comes with the place of its line in the piece, from 0.
pub fn claim(text: &str) -> Result<Body, (u64, Error)> {
    let mut lines =
        (0..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let said = lines.next().and_then(|(_, line)| heading(line)).map_or(Ok(Body::Nothing), |(_, said)| said);
    let mut body = said.map_err(|fault| (0, fault))?;
    for (at, line) in lines {
        match (&mut body, cell_and_move(line)) {
            (Body::Solution(Solution { steps: Steps::Cells(cells), .. }), Some(step)) => cells.push(step),
            _ => return Err((at, invalid!("a move is a row, a column and a direction, under a solved board"))),
        }
    }
    Ok(body)
}

/// A board's number, and what is said of it. The word `solvable` may be left out.
fn heading(line: &str) -> Option<(u64, Result<Body>)> {
    let line = line.to_lowercase();
    let parts = line.trim_end_matches(':').split(',').map(str::trim).collect_vec();
    let number = parts[0].parse().ok()?;
    let said = &parts[1..];
    let body = match said.strip_prefix(&["solvable"]).unwrap_or(said) {
        ["not solvable" | "unsolvable", ..] => Ok(Body::Unsolvable),
        ["not solved" | "invalid", ..] => Ok(Body::Unsolved),
        ["solved", length] => length
            .parse()
            .map_err(|_| invalid!("`{length}` is no number of moves"))
            .map(|length| Body::Solution(Solution { stated_length: Some(length), ..Steps::Cells(Vec::new()).into() })),
        _ if matches!(said, ["solvable" | "solved", ..]) => {
            Err(invalid!("a solvable board is `solved`, with the number of moves, or `not solved`"))
        }
        _ => return None,
    };
    Some((number, body))
}

fn cell_and_move(line: &str) -> Option<((usize, usize), Move)> {
    let (row, col, direction) = line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect_tuple()?;
    let [step] = MovesOf::Tile.parse(direction).ok()?[..] else { return None };
    Some(((row.parse().ok()?, col.parse().ok()?), step))
}
