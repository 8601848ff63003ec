//! Costs and goals as JSON values, which CSV fields are made from too.

use serde_json::Value;
use taquin_core::{Cost, Goal};

/// A whole number is written with no point.
#[doc(hidden)]
pub fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// A board is a list of its tiles, and any other goal is its text.
pub fn json_goal(goal: &Goal) -> Value {
    if let Goal::Board(board) = goal { board.tiles().into() } else { goal.to_string().into() }
}

/// Single-tile moves are the default, and have no name in the output.
pub fn metric_name(cost: &Cost) -> Option<String> {
    (*cost != Cost::SingleTile).then(|| cost.to_string())
}
