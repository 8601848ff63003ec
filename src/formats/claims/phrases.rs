//! What the words round a solution say.

use crate::{MovesOf, judge::Body};

const NO_SOLUTION: [&str; 12] = [
    "unsolvable",
    "unsolveable",
    "insolvable",
    "insoluble",
    "not solvable",
    "n't solvable",
    "no solution",
    "no path",
    "impossible",
    "not possible",
    "not be solved",
    "n't be solved",
];
const NO_SOLUTION_ALONE: [&str; 5] = ["-1", "none", "null", "no", "false"];
const GAVE_UP: [&str; 6] = ["not solved", "limit", "interrupted", "timeout", "timed out", "gave up"];
const LENGTH: [&str; 5] = ["length", "cost", "moves", "steps", "path"];
const NOT_LENGTH: [&str; 7] = ["node", "time", "max", "state", "second", "bound", "single"];
const STATUS: &str = "solved solvable success successful successfully found solution optimal shortest ok done yes true \
    puzzle board the a is was this goal reached finished complete path result status";
const TITLES_OF_MOVES: [&str; 7] = ["move", "path", "solution", "answer", "action", "step", "sequence"];

/// The claim of a line which says that there is no solution, or that none was found in time.
pub(super) fn no_solution(line: &str) -> Option<Body> {
    let line = line.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    // `Time limit: 30` is a setting, and claims nothing.
    let is_setting = line.rsplit_once([':', '=']).is_some_and(|(_, value)| value.trim().starts_with(char::is_numeric));
    if says(&GAVE_UP) && !is_setting {
        return Some(Body::Unsolved);
    }
    let value = line.split_once([':', '=']).filter(|(title, _)| titles_moves(title) || title.contains("solvable"));
    let alone = value.map_or(&*line, |(_, value)| value).trim().trim_end_matches(['.', '!']);
    (says(&NO_SOLUTION) || NO_SOLUTION_ALONE.contains(&alone)).then_some(Body::Unsolvable)
}

/// The length that a line of words and one number states, as `cost_of_path: 12` and `Solved in 12 moves` do.
pub(super) fn stated_length(line: &str) -> Option<usize> {
    let line = line.to_lowercase();
    let mut numbers = line.split(|mark: char| !mark.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let (number, None) = (numbers.next()?, numbers.next()) else { return None };
    let says = |words: &[&str]| words.iter().any(|word| line.contains(word));
    (says(&LENGTH) && !says(&NOT_LENGTH)).then(|| number.parse().ok()).flatten()
}

/// Whether the words only say that all went well, as `SOLVED` and `Solution found!` do.
pub(super) fn is_status(text: &str) -> bool {
    let mut words = text.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| STATUS.split(' ').any(|status| status.eq_ignore_ascii_case(word)))
}

/// Whether what follows this title is meant as a solution.
pub(super) fn titles_moves(title: &str) -> bool {
    let title = title.to_lowercase();
    TITLES_OF_MOVES.iter().any(|word| title.contains(word)) && !NOT_LENGTH.iter().any(|word| title.contains(word))
}

/// Whether the moves after this title are something other than the solution.
pub(super) fn titles_other_moves(title: &str) -> bool {
    ["first move", "scramble", "order"].iter().any(|words| title.to_lowercase().contains(words))
}

/// The convention that a title such as `moves of the tile` names.
pub(super) fn moves_of(title: &str) -> Option<MovesOf> {
    title.strip_prefix("moves of the ")?.parse().ok()
}
