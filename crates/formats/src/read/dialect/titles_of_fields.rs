//! What the title of a column or the key of a JSON field means. In each list, an earlier name is preferred.

use super::{
    labels::Label,
    stated_shape::{COLS, ROWS},
};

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
pub const GOAL: &[&str] = &["goal", "goalstate", "target", "end", "final"];
pub const NAME: &[&str] = &["name", "id", "no", "number", "instance", "label", "title"];
pub const LENGTH: &[&str] = &["length", "optimal", "optimallength", "optimum", "cost", "distance", "dist", "depth"];
pub const SIZE: &[&str] = &["size", "shape"];
const OTHERS: &[&str] = &["status", "g", "metric", "movesof", "knownsolution"];

/// A title in lower case, without its punctuation.
pub fn key_of(title: &str) -> String {
    title.chars().filter(char::is_ascii_alphanumeric).map(|mark| mark.to_ascii_lowercase()).collect()
}

/// How surely a title is that of a board: 0 is surest.
pub fn board_rank(title: &str) -> Option<usize> {
    let key = key_of(title);
    let is_start = || Label::of(title) == Some(Label::Start);
    BOARD.iter().position(|it| *it == key).or_else(|| is_start().then_some(BOARD.len()))
}

/// Whether a field with this title says something of the boards near it.
pub fn is_known(title: &str) -> bool {
    let key = key_of(title);
    let lists = [BOARD, GOAL, NAME, LENGTH, SIZE, ROWS, COLS, OTHERS];
    lists.iter().any(|list| list.contains(&key.as_str())) || Label::of(title).is_some()
}
