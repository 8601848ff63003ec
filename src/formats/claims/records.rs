//! Solutions as records with named fields: JSON Lines or CSV, as `solve` writes them.

use serde_json::Value;

use super::{Written, moves, phrases, source::Source};
use crate::{
    Error, MovesOf, Result,
    formats::spreadsheet::{csv_field, unguarded},
    judge::{Body, Solution, Steps},
};

/// In each list an earlier name is preferred, since beside a `solution`, `moves` is their count.
const MOVES: [&str; 5] = ["solution", "answer", "path", "actions", "moves"];
const KEY: [&str; 5] = ["index", "id", "no", "number", "name"];

pub(super) struct Records {
    /// The delimiter and the titles, unless the file is JSON Lines.
    header: Option<(u8, Vec<String>)>,
    moves_of: MovesOf,
    /// Whether the records hold their boards too.
    pub has_boards: bool,
}

fn fields(text: &str, delimiter: u8) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).delimiter(delimiter).buffer_capacity(256).from_reader(text.as_bytes());
    let row = reader.records().next().and_then(Result::ok).unwrap_or_default();
    row.iter().map(|field| unguarded(field.trim()).to_owned()).collect()
}

impl Records {
    /// Takes the header, if the first line is one, or is a JSON object.
    pub fn settle(source: &mut Source, moves_of: MovesOf) -> Option<Records> {
        let first = source.filled().next()?;
        if first.starts_with('{') && first.contains(':') {
            return Some(Records { header: None, moves_of, has_boards: true });
        }
        let delimiter = *b"\t;,".iter().find(|&mark| first.as_bytes().contains(mark))?;
        let titles = fields(&first.to_lowercase(), delimiter);
        let has = |name: &str| titles.iter().any(|title| title == name);
        let has_boards = has("board");
        (MOVES.into_iter().any(has) && source.next_filled().is_some()).then_some(Records {
            header: Some((delimiter, titles)),
            moves_of,
            has_boards,
        })
    }

    pub fn next(&self, source: &mut Source) -> Option<Written> {
        let (line, mut text) = source.next_filled()?;
        let record: Result<Value> = match &self.header {
            None => serde_json::from_str(&text).map_err(|_| Error::invalid("this is not a line of JSON")),
            Some((delimiter, titles)) => {
                // A quoted field may go on past the line.
                let mut quotes = text.matches('"').count();
                while quotes % 2 == 1
                    && let Some((_, more)) = source.next()
                {
                    quotes += more.matches('"').count();
                    text = text + "\n" + &more;
                }
                let fields = fields(&text, *delimiter);
                let too_many = Error::invalid(format!(
                    "this row has {} columns, and the header has {}",
                    fields.len(),
                    titles.len()
                ));
                let is_too_long = fields.iter().skip(titles.len()).any(|field| !field.is_empty());
                if is_too_long { Err(too_many) } else { Ok(titles.iter().cloned().zip(fields).collect()) }
            }
        };
        let field =
            |name: &str| record.as_ref().ok().map(|record| csv_field(&record[name])).filter(|text| !text.is_empty());
        let board = field("board").and_then(|text| text.split(' ').map(|tile| tile.parse().ok()).collect());
        let body = record.as_ref().map_err(Error::clone).and_then(|record| self.body(record));
        Some(Written { line, key: KEY.into_iter().find_map(field), board, body })
    }

    fn body(&self, record: &Value) -> Result<Body> {
        let field = |name: &str| Some(csv_field(&record[name])).filter(|text| !text.is_empty());
        let moves_of = field("moves_of").map_or(Ok(self.moves_of), |text| text.parse())?;
        let stated_length = field("length").and_then(|text| text.trim_end_matches(".0").parse().ok());
        let written = MOVES.into_iter().map(|name| &record[name]).find(|value| !value.is_null());
        let status = field("status").unwrap_or_default();
        let solution: Solution = match written.map(csv_field) {
            Some(text) if !text.is_empty() => match phrases::no_solution(&text) {
                Some(body) => return Ok(body),
                None => moves::solution(&text, moves_of)?,
            },
            _ if status == "unsolvable" => return Ok(Body::Unsolvable),
            _ if stated_length == Some(0) => Steps::Tiles(Vec::new()).into(),
            _ if !status.is_empty() => return Ok(Body::Unsolved),
            Some(_) => return Ok(Body::Nothing),
            None if MOVES.into_iter().any(|name| record.get(name).is_some()) => return Ok(Body::Unsolved),
            None => return Err(Error::invalid("this record has no `moves`")),
        };
        Ok(Body::Solution(Solution { stated_length, is_called_optimal: status == "optimal", ..solution }))
    }
}
