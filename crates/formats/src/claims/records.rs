//! Solutions as records with named fields: JSON Lines or CSV, as `solve` writes them.

use serde_json::Value;
use taquin_core::{
    MovesOf, Result, bail,
    batch::Task,
    judge::{Body, Solution},
};

use super::{answer, cut::Piece, source::Source, ties::fingerprint};
use crate::{BoardParser, stored_record::RecordFormat};

/// In each list an earlier name is preferred, since beside a `solution`, `moves` is their count.
const MOVES: [&str; 5] = ["solution", "answer", "path", "actions", "moves"];
const KEY: [&str; 5] = ["index", "id", "no", "number", "name"];

pub struct Records {
    format: RecordFormat,
    first_line: u64,
}

impl Records {
    /// The records that start at this line, if it is a header or a JSON object.
    pub fn starting_at(text: &str, line: u64) -> Option<Records> {
        if text.starts_with('{') && text.contains("\":") {
            return Some(Records { format: RecordFormat::Jsonl, first_line: line });
        }
        let delimiter = *b"\t;,".iter().find(|&mark| text.as_bytes().contains(mark))?;
        let format = RecordFormat::csv(&text.to_lowercase(), delimiter);
        let RecordFormat::Csv { titles, .. } = &format else { return None };
        let is_header = titles.iter().any(|title| MOVES.contains(&title.as_str()))
            && titles.iter().all(|title| title.split(' ').count() <= 3);
        is_header.then_some(Records { format, first_line: line + 1 })
    }

    /// Whether the records hold their boards too.
    pub fn has_boards(&self) -> bool {
        match &self.format {
            RecordFormat::Jsonl => true,
            RecordFormat::Csv { titles, .. } => titles.iter().any(|title| title == "board"),
        }
    }

    pub fn pieces(&self, source: &mut Source) -> Result<Vec<Piece>> {
        let mut pieces = Vec::<Piece>::new();
        let mut is_in_quotes = false;
        for (span, line) in source.lines()?.filter(|(span, _)| span.line >= self.first_line) {
            match pieces.last_mut() {
                Some(piece) if is_in_quotes => piece.span.bytes.end = span.bytes.end,
                _ if line.trim_matches([',', ';']).is_empty() || line.starts_with("# ") => continue,
                _ => pieces.push(Piece::without_key(span)),
            }
            is_in_quotes ^= self.format.is_csv() && line.matches('"').count() % 2 == 1;
        }
        if let Some(last) = pieces.last().filter(|_| is_in_quotes) {
            bail!("a quote on line {} is never closed", last.span.line);
        }
        for piece in &mut pieces {
            let record = source.text(&piece.span).and_then(|text| self.format.parse(&text)).unwrap_or_default();
            piece.key = KEY.iter().map(|name| record.text(name)).find(|key| !key.is_empty()).map(Into::into);
            let board = record.text("board");
            let tiles = board.split(' ').map(|tile| tile.parse().ok()).collect::<Option<Vec<u8>>>();
            let tiles = tiles.filter(|tiles| tiles.contains(&0));
            piece.board = tiles
                .or_else(|| Some(BoardParser::default().board(&board).ok()?.tiles().to_vec()))
                .map(|it| fingerprint(&it));
        }
        Ok(pieces)
    }

    pub fn claim(&self, text: &str, task: &Task, moves_of: MovesOf) -> Result<Body> {
        let record = self.format.parse(text)?;
        let field = |name: &str| Some(record.text(name)).filter(|text| !text.is_empty());
        let moves_of = field("moves_of").map_or(Ok(moves_of), |text| text.parse())?;
        let stated_length = field("length").and_then(|text| text.trim_end_matches(".0").parse().ok());
        let status = field("status").unwrap_or_default();
        let body = match MOVES.iter().map(|name| &record.0[name]).find(|value| !value.is_null()) {
            Some(Value::String(text)) => answer::read(text, task, moves_of)?,
            Some(list) => answer::read(&list.to_string(), task, moves_of)?,
            None if status.is_empty() && MOVES.iter().all(|name| !record.has(name)) => {
                bail!("this record has no `moves`");
            }
            None => Body::Nothing,
        };
        Ok(match body {
            Body::Nothing if status == "unsolvable" => Body::Unsolvable,
            Body::Nothing if !task.problem.is_solvable() => {
                bail!("this record has no moves, and does not say `unsolvable`");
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
