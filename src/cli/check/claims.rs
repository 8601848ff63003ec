//! Reads what someone claims of each board: move strings, JSON Lines or a report.

use std::collections::BTreeMap;

use clap::ValueEnum;
use serde_json::Value;
use taquin::Move;

use crate::args::MovesOf;

const MOST_MOVES: usize = 1_000_000;

pub struct Claim {
    /// `file:line`
    pub place: String,
    pub body: Result<Body, String>,
}

pub enum Body {
    Unsolvable,
    Unsolved,
    Solution(Solution),
}

#[derive(Default)]
pub struct Solution {
    /// As moves of the blank.
    pub moves: Vec<Move>,
    /// In a report: the row and column of each tile before it moves.
    pub cells: Vec<(usize, usize)>,
    pub stated_length: Option<usize>,
    pub is_called_optimal: bool,
    pub is_of_tiles: bool,
}

/// Letters or words, each perhaps with a count after it, or else each with its count before it.
pub fn parse_moves(text: &str) -> Result<Vec<Move>, String> {
    let words = [("right", "R"), ("left", "L"), ("down", "D"), ("up", "U")];
    let text = words.iter().fold(text.to_lowercase(), |text, (word, letter)| text.replace(word, letter));
    let text = text.replace(|mark: char| mark.is_whitespace() || ",;.->[]\"'".contains(mark), "");
    let counts: Vec<&str> = text.split(|mark| Move::from_letter(mark).is_some()).collect();
    let counts_lead = !counts[0].is_empty();
    let mut moves = Vec::new();
    if let Some(mark) = text.chars().find(|&mark| !mark.is_ascii_digit() && Move::from_letter(mark).is_none()) {
        return Err(format!("`{}` is not a move; the moves are U, D, L and R", mark.escape_debug()));
    }
    if counts_lead && counts.last() != Some(&"") {
        return Err("a count has no move".into());
    }
    for (step, count) in text.chars().filter_map(Move::from_letter).zip(&counts[usize::from(!counts_lead)..]) {
        let count = if count.is_empty() { Some(1) } else { count.parse().ok() };
        let count = count
            .filter(|&count| count <= MOST_MOVES - moves.len())
            .ok_or("there are more than a million moves, which is the limit")?;
        moves.extend(std::iter::repeat_n(step, count));
    }
    Ok(moves)
}

fn solution(text: &str, moves_of: MovesOf) -> Result<Solution, String> {
    let moves = parse_moves(text)?.into_iter().map(|step| moves_of.turned(step)).collect();
    Ok(Solution { moves, is_of_tiles: moves_of == MovesOf::Tile, ..Solution::default() })
}

/// By the index of the board.
pub fn read(text: &str, source: &str, moves_of: MovesOf) -> BTreeMap<u64, Claim> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..).zip(text.lines()).map(|(number, line): (u64, _)| (number, line.trim()));
    let (mut claims, mut report) = (BTreeMap::new(), None);
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        let place = format!("{source}:{number}");
        let next = claims.last_key_value().map_or(1, |(&index, _)| u64::saturating_add(index, 1));
        if let Some((index, body)) = report_heading(line) {
            let body = if claims.contains_key(&index) { Err(format!("board {index} is reported twice")) } else { body };
            report = Some(index);
            claims.insert(index, Claim { place, body });
        } else if let Some(claim) = report.and_then(|index| claims.get_mut(&index)) {
            match (&mut claim.body, report_move(line)) {
                (Ok(Body::Solution(solution)), Some((cell, step))) => {
                    solution.cells.push(cell);
                    solution.moves.push(step.opposite());
                }
                (Err(_), _) => {}
                _ => {
                    *claim = Claim {
                        place,
                        body: Err("a move is a row, a column and a direction, under a solved board".into()),
                    }
                }
            }
        } else {
            let body = match line.to_lowercase().as_str() {
                _ if line.starts_with('{') => json_record(line, moves_of),
                "unsolvable" | "not solvable" => Ok(Body::Unsolvable),
                _ => solution(line, moves_of).map(Body::Solution),
            };
            claims.insert(next, Claim { place, body });
        }
    }
    claims
}

fn json_record(line: &str, moves_of: MovesOf) -> Result<Body, String> {
    let record: Value = serde_json::from_str(line).map_err(|_| "this is not a line of JSON")?;
    let moves_of = record["moves_of"].as_str().map_or(Ok(moves_of), |name| MovesOf::from_str(name, true))?;
    let letters = match &record["moves"] {
        Value::Null if record["status"] == "unsolvable" => return Ok(Body::Unsolvable),
        Value::Null => return Ok(Body::Unsolved),
        moves => crate::words::csv_field(moves),
    };
    let stated_length = record["length"].as_u64().map(|length| length as usize);
    Ok(Body::Solution(Solution {
        stated_length,
        is_called_optimal: record["status"] == "optimal",
        ..solution(&letters, moves_of)?
    }))
}

fn report_heading(line: &str) -> Option<(u64, Result<Body, String>)> {
    let line = line.to_lowercase();
    let parts: Vec<&str> = line.trim_end_matches(':').split(',').map(str::trim).collect();
    let index = parts[0].parse().ok().filter(|&index| index > 0)?;
    let body = match parts[1..] {
        ["not solvable" | "unsolvable"] => Ok(Body::Unsolvable),
        ["solvable", "not solved", ..] | ["invalid", ..] => Ok(Body::Unsolved),
        ["solvable", "solved", length] => match length.parse() {
            Ok(length) => {
                Ok(Body::Solution(Solution { stated_length: Some(length), is_of_tiles: true, ..Solution::default() }))
            }
            Err(_) => Err(format!("`{length}` is no number of moves")),
        },
        ["solvable", ..] => {
            Err("`solvable` is followed by `solved` and the number of moves, or by `not solved`".into())
        }
        _ => return None,
    };
    Some((index, body))
}

fn report_move(line: &str) -> Option<((usize, usize), Move)> {
    let [row, col, direction] = line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let [step] = parse_moves(direction).ok()?[..] else { return None };
    Some(((row.parse().ok()?, col.parse().ok()?), step))
}
