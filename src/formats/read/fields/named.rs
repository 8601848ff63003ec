//! What the name of a field means, and the record that some fields make.

use crate::{
    Error, Goal, Result, Shape,
    formats::read::{
        labels::Label,
        partial::partial_goal,
        record::{Extras, Record},
        rules::Rules,
        stated_shape::{COLS, ROWS, StatedShape},
        text::board_in_field,
        value::resembles_board,
    },
};

/// In each list, an earlier name is preferred.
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
const SIZE: &[&str] = &["size", "shape"];
const OTHERS: &[&str] = &["status", "g", "metric", "movesof", "knownsolution"];

/// A field that has a value.
#[derive(Clone)]
pub(super) struct Field {
    pub title: String,
    /// The title in lower case, without its punctuation.
    key: String,
    pub text: String,
}

pub(super) fn key_of(title: &str) -> String {
    title.chars().filter(char::is_ascii_alphanumeric).map(|mark| mark.to_ascii_lowercase()).collect()
}

/// How surely a title is that of a board: 0 is surest.
pub(super) fn board_rank(title: &str) -> Option<usize> {
    let key = key_of(title);
    BOARD.iter().position(|it| *it == key).or((Label::of(title) == Some(Label::Start)).then_some(BOARD.len()))
}

/// Whether a field with this title says something of the boards near it.
pub(super) fn is_known(title: &str) -> bool {
    let key = key_of(title);
    [BOARD, GOAL, NAME, LENGTH, SIZE, ROWS, COLS, OTHERS].concat().contains(&key.as_str()) || Label::of(title).is_some()
}

impl Field {
    pub fn new(title: &str, text: String) -> Field {
        Field { title: title.to_owned(), key: key_of(title), text }
    }

    /// Whether this is a goal. A title such as `goal_reached` makes one only of what is meant as a board.
    pub fn is_goal(&self) -> bool {
        let may_be = self.key == "g" || Label::of(&self.title).is_some_and(|label| !label.is_start());
        GOAL.contains(&self.key.as_str())
            || may_be && (resembles_board(&self.text) || Goal::named(&self.text).is_some())
    }

    pub fn is_shape(&self) -> bool {
        [SIZE, ROWS, COLS].concat().contains(&self.key.as_str())
    }
}

fn find<'a>(fields: &'a [Field], keys: &[&str]) -> Option<&'a Field> {
    keys.iter().find_map(|key| fields.iter().find(|field| field.key == *key))
}

/// A goal's name, a board with open cells, or a board that takes all the values.
pub(in crate::formats::read) fn goal_in_field(text: &str, rules: Rules) -> Result<Goal> {
    if text.contains('?') {
        return partial_goal(text, rules).map(Goal::Partial);
    }
    Goal::named(text).map_or_else(|| board_in_field(text, rules).map(Goal::Board), Ok).map_err(|cause| {
        let message =
            format!("a goal is blank-last, blank-first, snail, rows, columns, fringes, checkerboard or a board, and as a board: {}", cause.message());
        Error::invalid(message).with_remedy(cause.remedy().cloned())
    })
}

/// The goals and the shape in force, which an outer object lends to those inside it.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub goals: Vec<Field>,
    pub shape: StatedShape,
}

impl Scope {
    /// The scope inside an object with these fields. What they state overrules what is lent.
    pub fn within(&self, fields: &[Field]) -> Result<Scope> {
        let goals: Vec<Field> = fields.iter().filter(|field| field.is_goal()).cloned().collect();
        let shape = stated_shape(fields)?;
        Ok(Scope {
            goals: if goals.is_empty() { self.goals.clone() } else { goals },
            shape: if shape.is_empty() { self.shape } else { shape },
        })
    }

    /// The record of the board in `text`, beside which stand `fields`.
    pub fn record(&self, text: &str, fields: &[Field], rules: Rules, line: u64, layout: String) -> Result<Record> {
        let board = board_in_field(
            text,
            Rules { required: self.shape.whole().or(rules.required), stated: self.shape, ..rules },
        )?;
        let shape = board.shape();
        if !self.shape.allows(shape) {
            return Err(Error::invalid(format!("this board is {shape}, but is said to be {}", self.shape)));
        }
        // A size that is one number may be a side, or a count of cells or of tiles.
        if let Some(size) = find(fields, SIZE).and_then(whole_number).filter(|_| self.shape.is_empty())
            && ![shape.rows(), shape.cols(), shape.cells(), shape.cells() - 1].contains(&size)
        {
            return Err(Error::invalid(format!("this board is {shape}, but its size is said to be {size}")));
        }
        let goal =
            |field: &Field| goal_in_field(&field.text, Rules { required: Some(shape), ..rules })?.spelt_out_for(&board);
        let mut goals = self.goals.iter().map(goal).collect::<Result<Vec<_>>>()?;
        goals.dedup();
        if goals.len() > 1 {
            return Err(Error::invalid("this record has two goals"));
        }
        let is_optimal = find(fields, &["status"]).is_none_or(|status| status.text == "optimal");
        let text_of = |keys: &[&str]| find(fields, keys).map(|field| field.text.clone());
        // In others' files `metric` may name a heuristic or a statistic, so there only `mtm` is taken for a cost.
        let moves_of = text_of(&["movesof"]);
        let metric = text_of(&["metric"]).map(|name| name.to_ascii_lowercase());
        let metric = metric.filter(|name| moves_of.is_some() || name == "mtm");
        let length = find(fields, if metric.is_some() { &["cost"] } else { LENGTH }).filter(|_| is_optimal);
        let extras = Some(Box::new(Extras { moves_of, metric, known_solution: text_of(&["knownsolution"]) }));
        let record = Record {
            name: text_of(NAME),
            length: length.and_then(|it| whole_number(it)?.try_into().ok()),
            extras,
            ..Record::new(board, line, layout)
        };
        Ok(record.with_goal(goals.pop()))
    }
}

fn whole_number(field: &Field) -> Option<usize> {
    field.text.trim().trim_end_matches(".0").parse().ok()
}

fn stated_shape(fields: &[Field]) -> Result<StatedShape> {
    let side = |field: &Field| {
        let side = whole_number(field).filter(|side| (2..=Shape::MAX_SIDE).contains(side));
        side.ok_or_else(|| Error::invalid(format!("`{}` must be a number from 2 to 16", field.title)))
    };
    let sides = StatedShape {
        rows: find(fields, ROWS).map(side).transpose()?,
        cols: find(fields, COLS).map(side).transpose()?,
    };
    let numbers = |field: &Field| -> Vec<usize> {
        field
            .text
            .replace(".0", "")
            .split(|mark: char| !mark.is_ascii_digit())
            .filter_map(|it| it.parse().ok())
            .take(3)
            .collect()
    };
    let Some(size) = find(fields, SIZE) else { return Ok(sides) };
    let [first, second] = numbers(size)[..] else { return Ok(sides) };
    let shape = Shape::new(first, second)?;
    // A size may name its sides, as `{"width": 8, "height": 2}` does.
    let named = StatedShape::in_words(&size.text).and_then(StatedShape::whole).unwrap_or(shape);
    if sides.whole() == Some(named.transposed()) {
        return Ok(sides);
    }
    if !sides.allows(named) {
        return Err(Error::invalid(format!("this record is said to be both {named} and {sides}")));
    }
    Ok(named.into())
}
