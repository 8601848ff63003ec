//! What the words round a solution say.

use crate::judge::Body;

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
const NOT_LENGTH: [&str; 5] = ["node", "time", "max", "state", "second"];

/// The claim of a line which says that there is no solution, or that none was found in time.
pub(super) fn no_solution(line: &str) -> Option<Body> {
    let line = line.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    if says(&GAVE_UP) {
        return Some(Body::Unsolved);
    }
    (says(&NO_SOLUTION) || NO_SOLUTION_ALONE.contains(&line.trim_end_matches(['.', '!']))).then_some(Body::Unsolvable)
}

/// The length that a line of words and one number states, as `cost_of_path: 12` and `Solved in 12 moves` do.
pub(super) fn stated_length(line: &str) -> Option<usize> {
    let line = line.to_lowercase();
    let mut numbers = line.split(|mark: char| !mark.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let (number, None) = (numbers.next()?, numbers.next()) else { return None };
    let says = |words: &[&str]| words.iter().any(|word| line.contains(word));
    (says(&LENGTH) && !says(&NOT_LENGTH)).then(|| number.parse().ok()).flatten()
}
