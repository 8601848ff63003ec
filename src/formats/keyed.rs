//! Records whose fields have names: JSON objects, and CSV rows under a header.

use serde_json::{Map, Value};

use super::{BoardReader, ReadError, Record, record::Item};
use crate::{Board, Goal, Shape};

const BOARD: &[&str] = &[
    "board",
    "tiles",
    "start",
    "startstate",
    "initial",
    "initialstate",
    "state",
    "puzzle",
    "grid",
    "position",
    "scramble",
];
const GOAL: &[&str] = &["goal", "goalstate", "target", "end", "final"];
const NAME: &[&str] = &["name", "id", "no", "number", "instance", "label", "title"];
const LENGTH: &[&str] = &["length", "optimal", "optimallength", "optimum", "cost", "distance", "dist", "depth"];

type Fields = Map<String, Value>;

fn simplified(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|mark| mark.to_ascii_lowercase()).collect()
}

/// The first of `keys` that has a value.
fn field<'a>(fields: &'a Fields, keys: &[&str]) -> Option<&'a Value> {
    let has_value = |value: &&Value| !value.is_null() && value.as_str() != Some("");
    keys.iter()
        .find_map(|key| fields.iter().find(|(name, _)| simplified(name) == *key).map(|it| it.1).filter(has_value))
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn shape(fields: &Fields) -> Result<Option<Shape>, String> {
    let size = match (field(fields, &["rows", "height"]), field(fields, &["cols", "columns", "width"])) {
        (Some(rows), Some(cols)) => Some(format!("{}x{}", text(rows), text(cols)).replace(".0", "")),
        // A bare number could be a side or a count of tiles, and a square needs neither.
        _ => field(fields, &["size", "shape"])
            .map(|size| text(size).replace(',', "x").replace(['[', ']'], ""))
            .filter(|it| it.contains('x')),
    };
    size.map(|size| size.parse().map_err(|error: crate::Error| error.to_string())).transpose()
}

fn record(fields: &Fields, board: &Value, size: Option<Shape>, line: u64) -> Result<Record, String> {
    let board = match shape(fields)?.or(size) {
        Some(shape) => Board::parse_as(&text(board), shape),
        None => text(board).parse(),
    };
    let board = board.map_err(|error| error.to_string())?;
    let goal = field(fields, GOAL).map(|goal| Goal::parse_as(&text(goal), board.shape())?.board(board.shape()));
    let is_optimal = field(fields, &["status"]).is_none_or(|status| status == "optimal");
    Ok(Record {
        goal: goal.transpose().map_err(|error| error.to_string())?,
        name: field(fields, NAME).map(text),
        length: field(fields, LENGTH)
            .filter(|_| is_optimal)
            .and_then(|length| text(length).trim_end_matches(".0").parse().ok()),
        ..Record::new(board, line)
    })
}

pub(super) fn read_object(json: &str, size: Option<Shape>, line: u64) -> Vec<Item> {
    let mut items = Vec::new();
    match serde_json::from_str(json) {
        Ok(fields) => gather(&fields, size, line, &mut items),
        Err(error) => {
            let cause = error.to_string();
            let cause = format!("this is not JSON: {}", cause.split(" at line").next().unwrap_or_default());
            let offset = if error.is_eof() { 0 } else { error.line().saturating_sub(1) as u64 };
            return vec![Err(ReadError::new(line + offset.min(json.trim_end().matches('\n').count() as u64), cause))];
        }
    }
    if items.is_empty() {
        items.push(Err(ReadError::new(line, "this record has no `board`")));
    }
    items
}

/// An object with no board of its own may hold records or lists of boards, and lends them its goal and size.
fn gather(fields: &Fields, size: Option<Shape>, line: u64, items: &mut Vec<Item>) {
    let located = |cause| ReadError::new(line, cause);
    if let Some(board) = field(fields, BOARD).filter(|board| !board.is_object()) {
        return items.push(record(fields, board, size, line).map_err(located));
    }
    let is_lent =
        |key: &str| GOAL.iter().chain(&["rows", "cols", "size", "shape"]).any(|lent| *lent == simplified(key));
    let lent: Fields =
        fields.iter().filter(|(key, _)| is_lent(key)).map(|(key, value)| (key.clone(), value.clone())).collect();
    for (key, value) in fields.iter().filter(|(key, _)| !is_lent(key)) {
        let is_one_board = value.is_array()
            && matches!(BoardReader::new(text(value).as_bytes()).take(2).collect::<Vec<_>>()[..], [Ok(_)]);
        let members = value.as_array().filter(|_| !is_one_board).map_or(std::slice::from_ref(value), Vec::as_slice);
        for member in members {
            match member {
                Value::Object(inner) => {
                    gather(&lent.clone().into_iter().chain(inner.clone()).collect(), size, line, items)
                }
                _ if member.is_array() || member.is_string() && value.is_array() => {
                    let named = |record| Record { name: is_one_board.then(|| key.clone()), ..record };
                    items.push(record(&lent, member, size, line).map(named).map_err(located));
                }
                _ => {}
            }
        }
    }
}

/// A CSV header that says where the board is: in one column, or in a run such as `t1`, `t2`, ...
pub(super) struct Header {
    delimiter: u8,
    /// By column. Those of a run share a key.
    keys: Vec<String>,
    /// The columns, with each run in the order of its numbers.
    order: Vec<usize>,
}

fn split(text: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.has_headers(false).delimiter(delimiter).buffer_capacity(256).from_reader(text.as_bytes());
    reader.records().next().and_then(Result::ok).iter().flatten().map(|field| field.trim().to_owned()).collect()
}

impl Header {
    pub fn parse(text: &str) -> Option<Header> {
        let delimiter = *b"\t;,".iter().find(|&&mark| text.as_bytes().contains(&mark))?;
        let names: Vec<String> = split(text, delimiter).iter().map(|name| simplified(name)).collect();
        let stems: Vec<&str> =
            names.iter().map(|name| name.trim_end_matches(|mark: char| mark.is_ascii_digit())).collect();
        let is_run = |stem: &&str| !stem.is_empty() && stems.iter().filter(|other| *other == stem).count() >= 4;
        let is_goal = |stem: &str| stem == "g" || GOAL.iter().any(|key| stem.starts_with(key));
        let key = |(name, stem): (&String, &&str)| match is_run(stem) {
            true if is_goal(stem) => "goal".to_owned(),
            true => "board".to_owned(),
            false => name.clone(),
        };
        let keys: Vec<String> = names.iter().zip(&stems).take(1024).map(key).collect();
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by_key(|&at| names[at][stems[at].len()..].parse::<u64>().ok());
        // A run of a few columns heads a grid.
        let columns = keys.iter().filter(|key| BOARD.contains(&key.as_str())).count();
        (matches!(columns, 1..4 | 6 | 8..) && keys.iter().all(|key| key.len() < 40)).then_some(Header {
            delimiter,
            keys,
            order,
        })
    }

    /// The row's record, unless its columns are not the header's.
    pub fn read(&self, row: &str, size: Option<Shape>, line: u64) -> Option<Item> {
        let values = split(row, self.delimiter);
        if values.len() != self.keys.len() || values.iter().all(String::is_empty) {
            return None;
        }
        let mut fields = Fields::new();
        for (key, value) in self.order.iter().map(|&at| (&self.keys[at], &values[at])) {
            let joined = fields.get(key).map_or(value.clone(), |earlier| format!("{},{value}", text(earlier)));
            fields.insert(key.clone(), joined.into());
        }
        let Some(board) = field(&fields, BOARD) else {
            return Some(Err(ReadError::new(line, "this row has no board")));
        };
        // A header may come round again where files were joined.
        text(board).contains(|mark: char| mark.is_ascii_digit()).then_some(())?;
        Header::parse(row)
            .is_none()
            .then(|| record(&fields, board, size, line).map_err(|cause| ReadError::new(line, cause)))
    }
}
