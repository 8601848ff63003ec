//! Reads what someone claims of each board. A file is one of four kinds, which are tried in this order: JSON Lines, a
//! report, a sequence of boards, and lines of moves.

mod boards;
mod lines;
mod phrases;
mod report;

use std::collections::BTreeMap;

use serde_json::Value;

use super::spreadsheet::csv_field;
use crate::{
    Error, MovesOf, Result,
    batch::Job,
    judge::{Body, Claim, Solution, Steps},
};

/// Reads the claims about these jobs, and gives them by a job's index.
///
/// The text may hold JSON Lines as `solve` writes them, a report, the boards after each move, or moves as letters,
/// words or the numbers of the tiles. docs/coursework.md shows each. A claim that cannot be read is still there, and
/// is judged invalid.
pub fn read_claims(text: &str, source: &str, moves_of: MovesOf, jobs: &[Job]) -> BTreeMap<u64, Claim> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<(u64, &str)> =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.starts_with('#')).collect();
    let filled = || lines.iter().copied().filter(|(_, line)| !line.is_empty());
    let in_order = |bodies: Vec<(u64, Result<Body>)>| (1..).zip(bodies).collect();
    let by_index: BTreeMap<u64, (u64, Result<Body>)> =
        if filled().next().is_some_and(|(_, line)| line.starts_with('{') && line.contains(':')) {
            in_order(filled().map(|(number, line)| (number, json_record(line, moves_of))).collect())
        } else {
            report::read(filled()).unwrap_or_else(|| {
                in_order(boards::read(&text, &lines, jobs).unwrap_or_else(|| lines::read(&lines, moves_of, jobs.len())))
            })
        };
    by_index
        .into_iter()
        .map(|(index, (line, body))| (index, Claim { place: format!("{source}:{line}"), body }))
        .collect()
}

fn json_record(line: &str, moves_of: MovesOf) -> Result<Body> {
    let record: Value = serde_json::from_str(line).map_err(|_| Error::invalid("this is not a line of JSON"))?;
    let moves_of = record["moves_of"].as_str().map_or(Ok(moves_of), str::parse)?;
    let steps: Steps = match &record["moves"] {
        Value::Null if record["status"] == "unsolvable" => return Ok(Body::Unsolvable),
        Value::Null => return Ok(Body::Unsolved),
        moves => lines::steps(&csv_field(moves), moves_of)?,
    };
    let stated_length = record["length"].as_u64().map(|length| length as usize);
    Ok(Body::Solution(Solution { steps, stated_length, is_called_optimal: record["status"] == "optimal" }))
}
