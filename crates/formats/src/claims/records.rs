//! Solutions as records with named fields: JSON Lines or CSV, as `solve` writes them.

use serde_json::Value;
use taquin_core::{
    Error, MovesOf, Result,
    batch::Task,
    judge::{Body, Solution},
};

use super::{answer, cut::Piece, source::Source, ties::fingerprint};
use crate::{
    BoardParser,
    spreadsheet::{csv_field, csv_fields},
};

/// In each list an earlier name is preferred, since beside a `solution`, `moves` is their count.
const MOVES: [&str; 5] = ["solution", "answer", "path", "actions", "moves"];
const KEY: [&str; 5] = ["index", "id", "no", "number", "name"];

pub(super) struct Records {
    /// The delimiter and the titles, unless the file is JSON Lines.
    header: Option<(u8, Vec<String>)>,
    first_line: u64,
}

impl Records {
    /// The records that start at this line, if it is a header or a JSON object.
    pub fn starting_at(text: &str, line: u64) -> Option<Records> {
        if text.starts_with('{') && text.contains("\":") {
            return Some(Records { header: None, first_line: line });
        }
        let delimiter = *b"\t;,".iter().find(|&mark| text.as_bytes().contains(mark))?;
        let titles: Vec<String> =
            csv_fields(&text.to_lowercase(), delimiter).iter().map(|it| it.trim().into()).collect();
        let is_header = titles.iter().any(|title| MOVES.contains(&title.as_str()))
            && titles.iter().all(|title| title.split(' ').count() <= 3);
        is_header.then_some(Records { header: Some((delimiter, titles)), first_line: line + 1 })
    }

    /// Whether the records hold their boards too.
    pub fn has_boards(&self) -> bool {
        self.header.as_ref().is_none_or(|(_, titles)| titles.iter().any(|title| title == "board"))
    }

    pub fn pieces(&self, source: &mut Source) -> Result<Vec<Piece>> {
        let mut pieces = Vec::<Piece>::new();
        let mut is_in_quotes = false;
        for (span, line) in source.lines()?.filter(|(span, _)| span.line >= self.first_line) {
            match pieces.last_mut() {
                Some(piece) if is_in_quotes => piece.span.bytes.end = span.bytes.end,
                _ if line.trim_matches([',', ';']).is_empty() || line.starts_with("# ") => continue,
                _ => pieces.push(Piece { span, ..Piece::default() }),
            }
            is_in_quotes ^= self.header.is_some() && line.matches('"').count() % 2 == 1;
        }
        if let Some(last) = pieces.last().filter(|_| is_in_quotes) {
            return Err(Error::invalid(format!("a quote on line {} is never closed", last.span.line)));
        }
        for piece in &mut pieces {
            let record = source.text(&piece.span).and_then(|text| self.fields(&text)).unwrap_or_default();
            piece.key = KEY.iter().map(|name| csv_field(&record[name])).find(|key| !key.is_empty()).map(Into::into);
            let board = csv_field(&record["board"]);
            let tiles = board.split(' ').map(|tile| tile.parse().ok()).collect::<Option<Vec<u8>>>();
            let tiles = tiles.filter(|tiles| tiles.contains(&0));
            piece.board = tiles
                .or_else(|| Some(BoardParser::default().board(&board).ok()?.tiles().to_vec()))
                .map(|it| fingerprint(&it));
        }
        Ok(pieces)
    }

    fn fields(&self, text: &str) -> Result<Value> {
        let Some((delimiter, titles)) = &self.header else {
            return serde_json::from_str(text).map_err(|_| Error::invalid("this is not a line of JSON"));
        };
        let fields = csv_fields(text, *delimiter);
        if fields.iter().skip(titles.len()).any(|field| !field.trim().is_empty()) {
            let cause = format!("this row has {} columns, and the header has {}", fields.len(), titles.len());
            return Err(Error::invalid(cause));
        }
        Ok(titles.iter().cloned().zip(fields.iter().map(|field| field.trim())).collect())
    }

    pub fn claim(&self, text: &str, task: &Task, moves_of: MovesOf) -> Result<Body> {
        let record = self.fields(text)?;
        let field = |name: &str| Some(csv_field(&record[name])).filter(|text| !text.is_empty());
        let moves_of = field("moves_of").map_or(Ok(moves_of), |text| text.parse())?;
        let stated_length = field("length").and_then(|text| text.trim_end_matches(".0").parse().ok());
        let status = field("status").unwrap_or_default();
        let body = match MOVES.iter().map(|name| &record[name]).find(|value| !value.is_null()) {
            Some(Value::String(text)) => answer::read(text, task, moves_of)?,
            Some(list) => answer::read(&list.to_string(), task, moves_of)?,
            None if status.is_empty() && MOVES.iter().all(|name| record.get(name).is_none()) => {
                return Err(Error::invalid("this record has no `moves`"));
            }
            None => Body::Nothing,
        };
        Ok(match body {
            Body::Nothing if status == "unsolvable" => Body::Unsolvable,
            Body::Nothing if !task.problem.is_solvable() => {
                return Err(Error::invalid("this record has no moves, and does not say `unsolvable`"));
            }
            Body::Solution(solution) => Body::Solution(Solution {
                stated_length: stated_length.or(solution.stated_length),
                is_called_optimal: status == "optimal",
                ..solution
            }),
            body => body,
        })
    }
}
