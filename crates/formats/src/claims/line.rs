//! What one line says, as far as the line alone can show.

use std::sync::LazyLock;

use regex_lite::Regex;
use taquin_core::{
    MovesOf,
    judge::{Solution, Steps},
};

use super::moves;

pub enum Said {
    Moves(Solution),
    Unsolvable,
    /// The search ended with no answer.
    GaveUp,
    Length(usize),
    /// An empty line, a comment, a status or a setting such as `nodes: 321`.
    Remark,
    Prose,
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constant")
}

/// Markdown, LaTeX, and a comment at the end.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\[a-zA-Z]+|\\.|[*`$]|\s(#|//).*"));
/// A bullet, or the number of a step or a board.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*([->•]\s+)?(([a-z]{4,}[ #]*|q|\()?\d+(\)|:|\.\s))?"));
/// `12 moves`, `Solved in 12 moves`, `(12 steps)` or `cost_of_path: 12`.
static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ,?\s*\(? \b (?: (?:solved\s)? (?:in\s)? (\d+) \s (?:multi-tile\s|single\s)? (?:moves?|steps?) \b \)?
        | ^ (?:number.of.|path.|solution.)? (?:length|cost|moves|steps) (?:.of.path|.needed)? \s*[:=]\s* (\d+) $ )",
    )
});
/// A whole sentence that says so, with no reason or the right one.
static UNSOLVABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?:\d+\s)? \{? (?: (?:the|this|given|puzzle|board|state|it|there|is|has|status|result|solution|answer) :? \s )*
        (?: -1 | (?:un|in|not\s|isn't\s)sol(?:ve?able|uble) (?:\spuzzle|\sboard)? | impossible (?:\sto\ssolve)?
          | not\spossible | can(?:not|'t)\sbe\ssolved | solvable\s*[:=]\s*(?:no|false)
          | no\s(?:feasible\s|valid\s)? (?:solution|path)s? (?:\sexists?|\sis\spossible|\spossible)? )
        (?: \W .* (?:parit|inversion|not\ssolvable) .* )? [.!}]* $",
    )
});
static GAVE_UP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)not solved|limit\b|interrupt|time[d ]*out|gave up|give up|out of|^invalid:|^no \w+ (was )?found")
});

/// Words that may stand before a solution, or alone as a status. Any other title, as in `Name: Lulu`, is a remark.
const TITLE_WORDS: &str = "moves move moved path solution answer actions steps sequence result output final my the \
    of to goal blank tile tiles optimal shortest bounded solved solvable success found ok done";

impl Said {
    pub fn of(line: &str, moves_of: MovesOf) -> Said {
        if line.starts_with('#') {
            return Said::Remark;
        }
        let line = without_decoration(line);
        if UNSOLVABLE.is_match(&line) {
            return Said::Unsolvable;
        }
        let (length, rest) = split_length(&line);
        let (title, value) = rest.split_once([':', '=']).unwrap_or(("", &rest));
        let moves_of = title.strip_prefix("moves of the ").and_then(|it| it.parse().ok()).unwrap_or(moves_of);
        let solution = is_title(title).then(|| moves::solution(value, moves_of).ok()).flatten();
        match (solution, length) {
            (Some(solution), _) => Said::Moves(Solution { stated_length: length, ..solution }),
            (None, Some(0)) if is_title(&rest) => Said::Moves(Steps::Tiles(Vec::new()).into()),
            (None, Some(length)) if is_title(&rest) => Said::Length(length),
            _ if is_title(&rest) && !rest.contains(char::is_numeric) => Said::Remark,
            _ if GAVE_UP.is_match(&line) && !value.trim().starts_with(char::is_numeric) => Said::GaveUp,
            _ if (1..=3).contains(&title.split_whitespace().count()) && !is_title(title) => Said::Remark,
            _ => Said::Prose,
        }
    }

    /// Whether this alone would answer a board.
    pub fn is_answer(&self) -> bool {
        matches!(self, Said::Moves(_) | Said::Unsolvable | Said::GaveUp)
    }

    pub fn solution(&self) -> Option<&Solution> {
        if let Said::Moves(solution) = self { Some(solution) } else { None }
    }

    pub fn is_one_move(&self) -> bool {
        self.solution().is_some_and(|solution| solution.steps.count() == 1)
    }

    /// Whether this gives directions. Numbers alone may as well be a length, or a row of a board.
    pub fn has_directions(&self) -> bool {
        self.solution().is_some_and(|solution| !matches!(solution.steps, Steps::Tiles(_)))
    }
}

pub fn without_decoration(line: &str) -> String {
    let line = line.trim().replace("\\uparrow", "↑").replace("\\downarrow", "↓").replace("\\leftarrow", "←");
    let line = line.replace("\\rightarrow", "→");
    LABEL.replace(&MARKUP.replace_all(&line, ""), "").trim().to_owned()
}

/// The length that the line states, and the rest of it.
fn split_length(line: &str) -> (Option<usize>, String) {
    let Some(found) = LENGTH.captures(line) else { return (None, line.to_owned()) };
    let number = found.get(1).or(found.get(2)).and_then(|number| number.as_str().parse().ok());
    (number, line.replacen(&found[0], "", 1))
}

fn is_title(text: &str) -> bool {
    let mut words = text.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| TITLE_WORDS.split_whitespace().any(|known| known.eq_ignore_ascii_case(word)))
}
