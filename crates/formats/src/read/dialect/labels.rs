//! The words that say whether a board is a start or a goal.

use std::iter;

/// What a name or a title says of the board that it stands with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The label says "start" and no more, as `Initial state:` does.
    Start,
    /// The label says "goal" and no more, as `(setq goal` does.
    Goal,
    /// The label mentions a start among other words.
    MaybeStart,
    /// The label could be a puzzle's name too, as `final` and `near goal` could. It is a goal only below a start.
    MaybeGoal,
}

const STARTS: &[&str] = &["start", "starting", "initial", "init", "source", "from", "begin"];
const GOALS: &[&str] = &["goal", "target"];
const ENDS: &[&str] = &["final", "end", "ending", "to", "finish", "destination", "desired", "solved"];

/// Words that leave a label's meaning as it is: nouns for a board, a prompt's words and those of declarations.
const FILLERS: &str = "state board position positions configuration config puzzle grid matrix node tile tiles layout \
    arrangement array list the a of for each is enter your please int const let var val static public private auto \
    std vector np new setq setf defvar defparameter define def self";

/// The words of a text in lower case, so that `goalState`, `GOAL_STATE` and `Goal state 2` give the same two.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, mark) in iter::once(' ').chain(text.chars()).zip(text.chars()) {
        spaced.extend((before.is_lowercase() && mark.is_uppercase()).then_some(' '));
        spaced.extend(mark.to_lowercase());
    }
    spaced.split(|mark: char| !mark.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

impl Label {
    pub fn of(text: &str) -> Option<Label> {
        let mut words = words(text);
        words.retain(|word| !FILLERS.split_whitespace().any(|filler| filler == word));
        let count = |list: &[&str]| words.iter().filter(|word| list.contains(&word.as_str())).count();
        match (count(STARTS), count(GOALS), count(ENDS)) {
            (0, 0, 0) => None,
            (starts, 0, 0) => Some(if starts == words.len() { Label::Start } else { Label::MaybeStart }),
            (0, 1.., ends) if count(GOALS) + ends == words.len() && !words.contains(&"to".into()) => Some(Label::Goal),
            (0, ..) => Some(Label::MaybeGoal),
            _ => None,
        }
    }

    pub fn is_start(self) -> bool {
        matches!(self, Label::Start | Label::MaybeStart)
    }
}

/// Whether a title says that the values below give each tile's cell, as `positions for each tile` does.
pub fn speaks_of_positions(text: &str) -> bool {
    let words = words(text);
    let has = |word: &str| words.iter().any(|it| it == word);
    (has("position") || has("positions")) && has("each") && has("tile")
}
