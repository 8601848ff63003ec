//! The report of the course assignment: a heading such as `1, solvable, solved, 2:`, then a line for each move.

use std::collections::BTreeMap;

use crate::{
    Error, Move, MovesOf, Result,
    judge::{Body, Solution, Steps},
};

/// The line and the claim for each board, by its index from 1, or `None` if the first line heads no report.
pub(super) fn read<'a>(mut lines: impl Iterator<Item = (u64, &'a str)>) -> Option<BTreeMap<u64, (u64, Result<Body>)>> {
    let (first_line, text) = lines.next()?;
    let (mut board, body) = heading(text)?;
    let mut claims = BTreeMap::from([(board, (first_line, body))]);
    for (line, text) in lines {
        if let Some((number, body)) = heading(text) {
            let twice = Error::invalid(format!("board {number} is reported twice"));
            claims.insert(number, (line, if claims.contains_key(&number) { Err(twice) } else { body }));
            board = number;
        } else if let Some(claim) = claims.get_mut(&board) {
            match (&mut claim.1, cell_and_move(text)) {
                (Ok(Body::Solution(Solution { steps: Steps::Cells(cells), .. })), Some(step)) => cells.push(step),
                (Err(_), _) => {}
                _ => {
                    *claim =
                        (line, Err(Error::invalid("a move is a row, a column and a direction, under a solved board")))
                }
            }
        }
    }
    let counts_from_zero = claims.contains_key(&0);
    Some(claims.into_iter().map(|(number, claim)| (number.saturating_add(counts_from_zero.into()), claim)).collect())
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
            Ok(length) => Ok(Body::Solution(Solution {
                steps: Steps::Cells(Vec::new()),
                stated_length: Some(length),
                is_called_optimal: false,
            })),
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
