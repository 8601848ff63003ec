//! Tells a title from a record whose board is missing, since both are lines of words.

use taquin_core::{Error, MovesOf, invalid, words};

use crate::read::{
    dialect::{Label, board_rank, is_known},
    tokens::{FAILED_CELLS, is_digit},
};

/// What people and programs write where a value is missing.
const PLACEHOLDERS: [&str; 11] =
    ["todo", "tbd", "n/a", "na", "nan", "null", "none", "missing", "unknown", "error", "?"];

pub fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().chain(&FAILED_CELLS).any(|word| word.eq_ignore_ascii_case(text.trim()))
}

/// How a line names its board.
#[derive(Clone, Default)]
pub struct Naming {
    /// The mark between the name and the board.
    pub mark: Option<char>,
    /// The name, if it is a number.
    pub number: Option<u64>,
    /// The name, if it is set apart from the values.
    pub name: Option<String>,
}

/// A name without its number, if it is one of a series such as `case 1`, `case 2`, ...
fn series_of(name: &str) -> Option<&str> {
    Some(name.trim_end_matches(is_digit)).filter(|stem| stem.len() < name.len())
}

fn tells_of_a_solution(words: &str) -> bool {
    MovesOf::Blank.parse(words).is_ok() || words.to_lowercase().contains("solv")
}

pub fn not_a_board(text: &str) -> Error {
    invalid!("`{}` is not a board", words::excerpt(text))
}

/// The fault of a line that goes on with the series of names `above`, and has no board after its name.
pub fn breaks_series(words: &str, above: &Naming) -> Option<Error> {
    let (name, rest) = words.split_once(above.mark?).unwrap_or((words, ""));
    let fault = || if rest.is_empty() { invalid!("this row has no board") } else { not_a_board(rest.trim()) };
    let name_above = above.name.as_deref().filter(|&it| it != name)?;
    (series_of(name)? == series_of(name_above)?).then(fault)
}

/// Whether a file's first words are the header of a table with one column.
pub fn heads_one_column(words: &str) -> bool {
    board_rank(words).is_some() && Label::of(words).is_none()
}

/// The fault of words that stand in that column, unless they number a board, remark on one or end the file.
pub fn breaks_column(words: &str) -> Option<Error> {
    let is_keyword = !words.contains(' ') && is_known(words);
    let is_title = is_keyword || words.contains(|mark: char| mark.is_numeric() || mark == ':');
    (!is_title && !tells_of_a_solution(words)).then(|| not_a_board(words))
}

/// The fault of a line of words that is no title, but a record whose board is missing. It shows that by a placeholder,
/// or by being named as the line `above` is.
pub fn stands_for_a_board(words: &str, above: &Naming) -> Option<Error> {
    let is_next =
        |(number, _): &(&str, &str)| number.parse::<u64>().is_ok_and(|it| it.checked_sub(1) == above.number && it > 0);
    let after_number = words.split_once([' ', ',', ';', '\t', '.', ')']).filter(is_next);
    let after_name = above.mark.and_then(|mark| words.split_once(mark)).or(after_number);
    // `Output: 4` and `Moves: RRD` tell of the board above, and `Goal: snail` of those below.
    let is_remark = |&(key, rest): &(&str, &str)| {
        rest.contains(char::is_numeric) || tells_of_a_solution(rest) || Label::of(key).is_some()
    };
    let field = after_name.filter(|it| !is_remark(it)).map(|(_, rest)| rest);
    let mut fields = words.split([',', ';', ':', '\t']);
    let numbered = words.trim_start_matches(|mark: char| mark.is_ascii_digit() || ".)".contains(mark));
    // In a header, `error` is a title.
    let placeholder = fields.clone().skip(1).chain([numbered]).find(|field| is_placeholder(field));
    let placeholder = placeholder.filter(|_| !fields.clone().any(|field| board_rank(field).is_some()));
    let field = placeholder.or(field).or(fields.next().filter(|first| first.starts_with('#')))?;
    Some(not_a_board(field.trim()))
}

/// Whether a line that was taken for words has only what a packed board has, as `4d0e f12` has. It is then no name.
pub fn is_part_of_a_board(words: &str) -> bool {
    let is_cell = |mark: char| mark.is_ascii_hexdigit() || "Ool_.*".contains(mark);
    let cells: String = words.chars().filter(|mark| !" ,/".contains(*mark)).collect();
    cells.len() >= 4 && cells.chars().all(is_cell) && 3 * cells.matches(char::is_numeric).count() >= cells.len()
}
