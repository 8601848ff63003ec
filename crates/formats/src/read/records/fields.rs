//! Boards and goals in fields, and the record that some fields make.

use itertools::Itertools;
use taquin_core::{Cost, Goal, Remedy, Result, Shape, bail, ensure, invalid};

use super::{missing::not_a_board, partial::partial_goal};
use crate::read::{
    dialect::{COLS, GOAL, LENGTH, Label, NAME, ROWS, Reading, ReadingRules, SIZE, StatedShape, boards_in, key_of},
    record::{Extras, Record},
    tokens::{Parsed, is_digit, resembles_board},
};

/// A field that has a value.
#[derive(Clone)]
pub struct Field {
    pub title: String,
    /// The title in lower case, without its punctuation.
    key: String,
    pub text: String,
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

    /// Whether this names a cost. In others' files `metric` may name a heuristic, and `cost` is usually a number.
    pub fn is_metric(&self) -> bool {
        let names_a_cost = self.text.starts_with(char::is_alphabetic) && self.text.parse::<Cost>().is_ok();
        ["metric", "cost"].contains(&self.key.as_str()) && names_a_cost
    }

    pub fn is_shape(&self) -> bool {
        [SIZE, ROWS, COLS].iter().any(|keys| keys.contains(&self.key.as_str()))
    }
}

fn find<'a>(fields: &'a [Field], keys: &[&str]) -> Option<&'a Field> {
    keys.iter().find_map(|key| fields.iter().find(|field| field.key == *key))
}

/// The board in a field, which must take all the field's values.
pub fn board_in_field(text: &str, rules: ReadingRules) -> Result<Reading> {
    // Inside brackets a line's end means nothing. Elsewhere it ends a row, unless each line has one value.
    let is_one_row = text.contains(['[', '(', '{']) || text.lines().all(|row| matches!(row.trim().len(), 0..=2));
    let mut rows = text.split(['\n', '\r']).filter(|row| !row.trim().is_empty()).collect_vec();
    if !is_one_row && rows.len() > 1 {
        rows.retain(|&row| !matches!(Parsed::new(0, row.to_owned()), Parsed::Remark(_)));
    }
    let Parsed::Values(line) = Parsed::new(0, rows.join(if is_one_row { " " } else { "/" })) else {
        return Err(not_a_board(text));
    };
    // A name such as `array` says nothing. One with a number in it may be a size that would go unheeded.
    if line.name.as_ref().is_some_and(|name| name.contains(char::is_numeric)) {
        return Err(not_a_board(text));
    }
    let mut boards = line.read_allowing_end_gap(|line| boards_in(line, 0..line.cells.len(), rules))?;
    ensure!(boards.len() == 1, "there is more than one board");
    let reading = boards.remove(0);
    rules.check_shape("board", reading.board.shape())?;
    Ok(reading)
}

/// A goal's name, a board with open cells, or a board that takes all the values.
pub fn goal_in_field(text: &str, rules: ReadingRules) -> Result<Goal> {
    if text.contains('?') {
        return partial_goal(text, rules).map(Goal::Partial);
    }
    let board = || board_in_field(text, rules).map(|reading| Goal::Board(reading.board));
    Goal::named(text)
        .map_or_else(board, Ok)
        .map_err(|cause| cause.at(format!("a goal is {} or a board, and as a board", Goal::NAMES)))
}

/// The goals, the shape and the metric in force, which an outer object lends to those inside it.
#[derive(Clone, Default)]
pub struct Scope {
    pub goals: Vec<Field>,
    pub shape: StatedShape,
    pub metric: Option<String>,
}

impl Scope {
    /// The scope inside an object with these fields. What they state overrules what is lent.
    pub fn within(&self, fields: &[Field]) -> Result<Scope> {
        let goals = fields.iter().filter(|field| field.is_goal()).cloned().collect_vec();
        let shape = stated_shape(fields)?;
        Ok(Scope {
            goals: if goals.is_empty() { self.goals.clone() } else { goals },
            shape: if shape.is_empty() { self.shape } else { shape },
            metric: fields.iter().find(|field| field.is_metric()).map(|it| it.text.clone()).or(self.metric.clone()),
        })
    }

    /// The record of the board in `start`, beside which stand the other `fields`.
    pub fn record(
        &self,
        start: &Field,
        fields: &[Field],
        rules: ReadingRules,
        line: u64,
        layout: String,
    ) -> Result<Record> {
        let stated = ReadingRules { required: self.shape.whole().or(rules.required), stated: self.shape, ..rules };
        let reading = board_in_field(&start.text, stated)?;
        let board = &reading.board;
        let shape = board.shape();
        ensure!(self.shape.allows(shape), "this board is {shape}, but is said to be {}", self.shape);
        // A size that is one number may be a side, or a count of cells or of tiles.
        if let Some(size) = find(fields, SIZE).and_then(whole_number).filter(|_| self.shape.is_empty())
            && ![shape.rows(), shape.cols(), shape.cells(), shape.cells() - 1].contains(&size)
        {
            bail!("this board is {shape}, but its size is said to be {size}");
        }
        let rules = ReadingRules { required: Some(shape), ..rules };
        // A second board that is passed over may be the goal that the user meant.
        let is_board = |field: &&Field| {
            let is_other = field.title != start.title && self.goals.is_empty() && resembles_board(&field.text);
            is_other && (rules.in_pairs || board_in_field(&field.text, rules).is_ok())
        };
        let second = fields.iter().find(is_board);
        if let Some(second) = second.filter(|_| !rules.in_pairs) {
            return Err(
                invalid!("`{}` and `{}` both hold boards", start.title, second.title).with_remedy(Remedy::ReadInPairs)
            );
        }
        let goal = |field: &Field| goal_in_field(&field.text, rules)?.spelt_out_for(board);
        let mut goals: Vec<Goal> = self.goals.iter().chain(second).map(goal).try_collect()?;
        goals.dedup();
        ensure!(goals.len() <= 1, "this record has two goals");
        let is_optimal = find(fields, &["status"]).is_none_or(|status| status.text == "optimal");
        let text_of = |keys: &[&str]| find(fields, keys).map(|field| field.text.clone());
        // An answer that is read again may have a list of weights for its metric.
        let moves_of = text_of(&["movesof"]);
        let metric = self.metric.clone().or(text_of(&["metric"]).filter(|_| moves_of.is_some()));
        let counts_moves = metric.as_ref().is_none_or(|name| name.eq_ignore_ascii_case("stm"));
        let length = find(fields, if counts_moves { LENGTH } else { &["cost"] }).filter(|_| is_optimal);
        let extras = Some(Box::new(Extras { moves_of, metric, known_solution: text_of(&["knownsolution"]) }));
        Ok(Record {
            goal: goals.pop(),
            name: name_in(fields).map(str::to_owned),
            length: length.and_then(|it| whole_number(it)?.try_into().ok()),
            extras,
            is_shape_stated: self.shape.rows.is_some(),
            ..Record::new(reading, line, layout)
        })
    }
}

pub fn name_in(fields: &[Field]) -> Option<&str> {
    find(fields, NAME).map(|field| field.text.as_str())
}

fn whole_number(field: &Field) -> Option<usize> {
    field.text.trim().trim_end_matches(".0").parse().ok()
}

fn stated_shape(fields: &[Field]) -> Result<StatedShape> {
    let side = |keys| {
        let Some(field) = find(fields, keys) else { return Ok(None) };
        match whole_number(field) {
            side @ Some(2..=Shape::MAX_SIDE) => Ok(side),
            _ => Err(invalid!("`{}` must be a number from 2 to 16", field.title)),
        }
    };
    let sides = StatedShape { rows: side(ROWS)?, cols: side(COLS)? };
    let Some(size) = find(fields, SIZE) else { return Ok(sides) };
    let text = size.text.replace(".0", "");
    let numbers = text.split(|mark| !is_digit(mark)).filter_map(|it| it.parse().ok());
    let Some((first, second)) = numbers.collect_tuple() else { return Ok(sides) };
    let shape = Shape::new(first, second)?;
    // A size may name its sides, as `{"width": 8, "height": 2}` does.
    let named = StatedShape::in_words(&size.text).and_then(StatedShape::whole).unwrap_or(shape);
    if sides.whole() == Some(named.transposed()) {
        return Ok(sides);
    }
    ensure!(sides.allows(named), "this record is said to be both {named} and {sides}");
    Ok(named.into())
}
