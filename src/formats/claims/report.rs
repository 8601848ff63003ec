//! The report of the course assignment: a heading such as `1, solvable, solved, 2:`, then a line for each move.

use super::{Written, source::Source};
use crate::{
    Error, Move, MovesOf, Result,
    judge::{Body, Solution, Steps},
};

pub(super) fn is_heading(line: &str) -> bool {
    // `3, unsolvable` alone may as well be a row among numbered moves.
    heading(line).is_some() && !line.ends_with("unsolvable")
}

/// The next board's claim. Lines above the first heading are a title.
pub(super) fn next(source: &mut Source) -> Option<Written> {
    let (line, (number, body)) =
        std::iter::from_fn(|| source.next()).find_map(|(line, text)| Some((line, heading(&text)?)))?;
    let mut claim = Written { key: Some(number.to_string()), ..Written::new(line, body) };
    while source.peek().is_some_and(|(_, text)| heading(text).is_none()) {
        let (line, text) = source.next()?;
        match (&mut claim.body, cell_and_move(&text)) {
            (Ok(Body::Solution(Solution { steps: Steps::Cells(cells), .. })), Some(step)) => cells.push(step),
            (Ok(_), _) if !text.is_empty() => {
                claim.line = line;
                claim.body = Err(Error::invalid("a move is a row, a column and a direction, under a solved board"));
            }
            _ => {}
        }
    }
    Some(claim)
}

/// A board's number, and what is said of it. The word `solvable` may be left out.
fn heading(line: &str) -> Option<(u64, Result<Body>)> {
    let line = line.to_lowercase();
    let parts: Vec<&str> = line.trim_end_matches(':').split(',').map(str::trim).collect();
    let (number, said) = (parts[0].parse().ok()?, &parts[1..]);
    let body = match said.strip_prefix(&["solvable"]).unwrap_or(said) {
        ["not solvable" | "unsolvable", ..] => Ok(Body::Unsolvable),
        ["not solved" | "invalid", ..] => Ok(Body::Unsolved),
        ["solved", length] => match length.parse() {
            Ok(length) => {
                Ok(Body::Solution(Solution { stated_length: Some(length), ..Steps::Cells(Vec::new()).into() }))
            }
            Err(_) => Err(Error::invalid(format!("`{length}` is no number of moves"))),
        },
        _ if matches!(said, ["solvable" | "solved", ..]) => {
            Err(Error::invalid("a solvable board is `solved`, with the number of moves, or `not solved`"))
        }
        _ => return None,
    };
    Some((number, body))
}

fn cell_and_move(line: &str) -> Option<((usize, usize), Move)> {
    let words: Vec<&str> = line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect();
    let [row, col, direction] = words[..] else { return None };
    let [step] = MovesOf::Tile.parse(direction).ok()?[..] else { return None };
    Some(((row.parse().ok()?, col.parse().ok()?), step))
}
