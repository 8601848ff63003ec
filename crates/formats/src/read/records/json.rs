//! The records in one JSON object. They are read one at a time from its text, which is never built into a tree.

use std::{iter, mem, ops::Range};

use itertools::Itertools;
use serde::de::IgnoredAny;
use taquin_core::Result;

use super::fields::{Field, Scope, board_in_field, name_in};
use crate::read::{
    dialect::{ReadingRules, board_rank, is_known},
    record::{Item, ReadError, Record},
    tokens::resembles_board,
};

/// No board takes more text than this, however it is indented.
const MAX_FIELD_BYTES: usize = 64 << 10;
/// More fields with a known name than this are repeats.
const MAX_KNOWN_FIELDS: usize = 64;

/// An object or a list whose members have not all been read.
struct Open {
    /// The text of those members.
    rest: Range<usize>,
    kind: Kind,
    scope: Scope,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Object,
    /// A list in which some member is a board or a record, so that every member must be.
    Records,
    OtherList,
}

pub struct JsonRecords {
    text: String,
    rules: ReadingRules,
    first_line: u64,
    /// A place in the text and its line, from which to count on.
    counted: (usize, u64),
    open: Vec<Open>,
    has_started: bool,
    has_given_any: bool,
}

/// The first value in `rest`, which is the inside of valid JSON. An object's keys count as values.
fn next_value(text: &str, rest: &mut Range<usize>) -> Option<Range<usize>> {
    let start = rest.end - text[rest.clone()].trim_start_matches([' ', '\t', '\n', ',', ':']).len();
    let mut values = serde_json::Deserializer::from_str(&text[start..rest.end]).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    rest.start = start + values.byte_offset();
    Some(start..rest.start)
}

fn inside(value: &Range<usize>) -> Range<usize> {
    value.start + 1..value.end - 1
}

fn members(value: &str) -> impl Iterator<Item = &str> {
    let mut rest = inside(&(0..value.len()));
    iter::from_fn(move || next_value(value, &mut rest).map(|member| &value[member]))
}

/// A string's content, or the JSON of any other value.
fn plain(value: &str) -> String {
    serde_json::from_str(value).unwrap_or_else(|_| value.to_owned())
}

/// The fields of an object that have a value, and a known name or the look of a board.
fn known_fields(object: &str) -> Vec<Field> {
    let mut members = members(object);
    let pairs = iter::from_fn(|| Some((plain(members.next()?), members.next()?)));
    let may_be_board = |value: &str| value.len() <= MAX_FIELD_BYTES && !value.contains('{') && resembles_board(value);
    let known =
        pairs.filter(|(key, value)| !["null", "\"\""].contains(value) && (is_known(key) || may_be_board(value)));
    known.take(MAX_KNOWN_FIELDS).map(|(key, value)| Field::new(&key, plain(value))).collect()
}

/// What an object says of boards, if it holds none itself, as one named `config` may. It speaks for its parent.
fn settings_in(value: &str) -> Option<Vec<Field>> {
    let mut members = (value.starts_with('{') && value.len() <= MAX_FIELD_BYTES).then(|| members(value))?;
    let mut settings = Vec::new();
    while let Some((key, value)) = members.next().zip(members.next()) {
        let field = Field::new(&plain(key), plain(value));
        if value != "null" && (field.is_goal() || field.is_metric()) {
            settings.push(field);
        } else if value.starts_with('{') {
            settings.extend(settings_in(value)?);
        } else if value.contains('{') || value.matches(char::is_numeric).count() >= 4 && !is_figure(value) {
            return None;
        }
    }
    Some(settings)
}

/// Whether a value with several digits is surely no board and no list of boards.
fn is_figure(value: &str) -> bool {
    !value.starts_with('[') && !resembles_board(&plain(value))
}

/// The field that holds an object's own board.
fn board_field(fields: &[Field]) -> Option<&Field> {
    let boards = fields.iter().filter(|field| !field.text.starts_with('{') && board_rank(&field.title).is_some());
    boards.min_by_key(|field| (!resembles_board(&field.text), board_rank(&field.title)))
}

/// The JSON for what Python prints of a dictionary.
fn from_python(text: &str) -> String {
    let outside = |part: &str| {
        part.replace('(', "[")
            .replace(')', "]")
            .replace("None", "null")
            .replace("True", "true")
            .replace("False", "false")
    };
    let mut parts =
        text.split('\'').enumerate().map(|(at, part)| if at % 2 == 0 { outside(part) } else { part.to_owned() });
    parts.join("\"")
}

impl JsonRecords {
    pub fn new(text: String, line: u64, rules: ReadingRules) -> Result<Self, ReadError> {
        let is_python = text[1..].trim_start().starts_with('\'');
        let text = if is_python { from_python(&text) } else { text };
        if let Err(error) = serde_json::from_str::<IgnoredAny>(&text) {
            let cause = format!("this is not JSON: {}", error.to_string().split(" at line").next().unwrap_or_default());
            let below = if error.is_eof() { 0 } else { error.line().saturating_sub(1) };
            return Err(ReadError::new(line + below.min(text.trim_end().matches('\n').count()) as u64, cause));
        }

        Ok(JsonRecords {
            text,
            rules,
            first_line: line,
            counted: (0, line),
            open: Vec::new(),
            has_started: false,
            has_given_any: false,
        })
    }

    pub fn may_have_more(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn next(&mut self) -> Option<Item> {
        let mut item = None;
        if !mem::replace(&mut self.has_started, true) {
            item = self.visit(0..self.text.len(), None, Kind::Object, &Scope::default());
        }
        while item.is_none()
            && let Some(mut open) = self.open.pop()
        {
            let key = (open.kind == Kind::Object).then(|| next_value(&self.text, &mut open.rest)).flatten();
            let Some(value) = next_value(&self.text, &mut open.rest) else { continue };
            let key = key.map(|key| plain(&self.text[key]));
            let kind = open.kind;
            let scope = open.scope.clone();
            self.open.push(open);
            item = self.visit(value, key, kind, &scope);
        }
        let is_first = !mem::replace(&mut self.has_given_any, true);
        item.or_else(|| is_first.then(|| Err(ReadError::new(self.first_line, NO_BOARD))))
    }

    /// The record that a member is, or nothing if it is none or its own members are to be visited.
    fn visit(&mut self, value: Range<usize>, key: Option<String>, parent: Kind, scope: &Scope) -> Option<Item> {
        self.counted =
            (value.start, self.counted.1 + self.text[self.counted.0..value.start].matches('\n').count() as u64);
        let text = &self.text[value.clone()];
        let line = self.counted.1;
        let rules = self.rules;
        let located = |record: Result<Record>| Some(record.map_err(|error| ReadError::on_line(line, &error)));
        // The object's goal and shape are no records. They are already in the scope of its other members.
        if key
            .as_ref()
            .filter(|key| is_known(key))
            .map(|key| Field::new(key, plain(text)))
            .is_some_and(|it| it.is_goal() || it.is_shape())
        {
            return None;
        }
        if text.starts_with('{') {
            let mut fields = known_fields(text);
            fields.extend(members(text).filter_map(settings_in).flatten());
            let scope = match scope.within(&fields) {
                Ok(scope) => scope,
                Err(error) => return located(Err(error)),
            };
            if let Some(board) = board_field(&fields) {
                if fields.iter().any(|it| it.title == board.title && it.text != board.text) {
                    return Some(Err(ReadError::new(line, format!("this record has `{}` twice", board.title))));
                }
                let layout = format!("the JSON field `{}`", board.title);
                let item = located(scope.record(board, &fields, rules, line, layout))?;
                return Some(item.map_err(|fault| fault.named(name_in(&fields))));
            }
            if parent == Kind::Records && !members(text).any(|member| member.starts_with(['{', '['])) {
                return Some(Err(ReadError::new(line, NO_BOARD)));
            }
            self.open.push(Open { rest: inside(&value), kind: Kind::Object, scope });
            return None;
        }
        let is_board = |value: &str| is_meant_as_board(value, ReadingRules { stated: scope.shape, ..rules });
        if parent == Kind::Records || is_board(text) {
            let record = scope.record(&Field::new("", plain(text)), &[], rules, line, "a JSON list or string".into());
            return located(record.map(|record| Record { name: key, ..record }));
        }
        if text.starts_with('[') {
            let is_record =
                |it: &str| if it.starts_with('{') { board_field(&known_fields(it)).is_some() } else { is_board(it) };
            let kind = if members(text).any(is_record) { Kind::Records } else { Kind::OtherList };
            self.open.push(Open { rest: inside(&value), kind, scope: scope.clone() });
        }
        None
    }
}

const NO_BOARD: &str = "this record has no `board`";

/// Whether a value is one board, or a faulty one. A list of one board is a list.
fn is_meant_as_board(value: &str, rules: ReadingRules) -> bool {
    let is_list_of_one = || value.starts_with('[') && members(value).count() == 1;
    let may_be = (8..=MAX_FIELD_BYTES).contains(&value.len()) && !value.contains('{') && !is_list_of_one();
    may_be && (resembles_board(&plain(value)) || board_in_field(&plain(value), rules).is_ok())
}
