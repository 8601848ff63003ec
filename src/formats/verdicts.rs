//! A judge's verdicts, as text and as JSON Lines.

use serde_json::{Value, json};

use super::values::json_number;
use crate::{
    MovesOf,
    judge::{ReviewedMove, Verdict},
    words,
};

/// One line, and then a line for each move of the review if there is one.
pub fn verdict_text(verdict: &Verdict, moves_of: MovesOf) -> String {
    let letter = |step| moves_of.turned(step).letter();
    let line = |(number, reviewed): (usize, &ReviewedMove)| {
        let left =
            format!("{}{} left", if reviewed.is_proved { "" } else { "at most " }, words::decimal(reviewed.distance));
        let remark = match (reviewed.is_wasted, reviewed.better) {
            (false, _) => String::new(),
            (true, Some(better)) => format!(", wasted: {} was better", letter(better)),
            (true, None) => ", wasted: the board was solved".into(),
        };
        format!("{number:>5}. {} (tile {}): {left}{remark}\n", letter(reviewed.step), reviewed.tile)
    };
    let review: String = (1..).zip(verdict.review.iter().flatten()).map(line).collect();
    format!("board {}: {}\n{review}", verdict.index, words::on_one_line(&verdict.message))
}

/// The record that a line of JSON Lines holds.
pub fn verdict_json(verdict: &Verdict, moves_of: MovesOf) -> Value {
    let letter = |step| moves_of.turned(step).letter();
    let mut record = json!({
        "index": verdict.index,
        "name": verdict.name,
        "verdict": verdict.finding.name(),
        "length": verdict.length,
        "optimal_length": verdict.optimal_length,
        "illegal_move": verdict.illegal_move,
        "message": verdict.message,
        "cost": verdict.cost.map(json_number),
        "optimal_cost": verdict.optimal_cost.map(json_number),
    });
    if let Some(review) = &verdict.review {
        let entry = |it: &ReviewedMove| {
            json!({
                "move": letter(it.step),
                "tile": it.tile,
                "distance": json_number(it.distance),
                "proved": it.is_proved,
                "wasted": it.is_wasted,
                "better": it.better.map(letter),
            })
        };
        record["review"] = review.iter().map(entry).collect();
    }
    record
}
