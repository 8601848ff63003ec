//! What one line of a file of moves holds, as far as the line alone can show.

use super::{moves, phrases};
use crate::{
    Error, MovesOf, Result,
    judge::{Body, Steps},
};

pub(super) struct Entry {
    pub line: u64,
    /// A number or a name that stands first.
    pub label: Option<Label>,
    pub kind: Kind,
    /// The text of a claim, without its label.
    pub text: String,
}

pub(super) struct Label {
    pub text: String,
    /// Whether a word or a mark sets it apart, as in `Board 3` and `3:`. A bare number may be a length instead.
    pub is_marked: bool,
}

pub(super) enum Kind {
    Empty,
    /// A status, a figure such as `nodes: 321`, or a label alone. It claims nothing about the solution.
    Remark,
    /// Words that are no moves: a remark, or an answer that cannot be read.
    Prose,
    /// A number alone, which is a length, a board's number or a tile, as the file's other lines show.
    Number(u64),
    Length(usize),
    Claim(Result<Body>),
}

/// The words that go before a board's number.
const BOARD_WORDS: [&str; 9] = ["board", "puzzle", "case", "test", "problem", "instance", "solution", "step", "move"];

/// Splits `Board 3: RRD`, `3) RRD` or `3 RRD` into the number, whether it is marked, and the rest.
fn numbered(line: &str) -> Option<(Label, &str)> {
    let (word, rest) = line.split_at(line.find(|mark: char| !mark.is_alphabetic())?);
    let rest = rest.trim_start_matches([' ', '#', '_']);
    let (number, rest) = rest.split_at(rest.find(|mark: char| !mark.is_ascii_digit()).unwrap_or(rest.len()));
    let number = number.parse::<u64>().ok()?.to_string();
    // `board 3 (name):` is how `solve` heads an answer.
    let rest =
        rest.strip_prefix(" (").filter(|_| !word.is_empty()).and_then(|it| it.split_once(')')).map_or(rest, |it| it.1);
    let after_mark = rest
        .trim_start()
        .strip_prefix([':', ')', '='])
        .or(rest.strip_prefix('.').filter(|it| !it.starts_with(char::is_numeric)));
    let is_move_word = ["step", "move"].iter().any(|it| it.eq_ignore_ascii_case(word));
    match after_mark {
        _ if !word.is_empty() && !BOARD_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)) => None,
        Some(rest) => Some((Label { text: number, is_marked: true }, rest.trim())),
        // In `Move 7 Left`, `5 8` and `2 R 3 D`, the first number is part of the moves.
        None if is_move_word || rest.starts_with(char::is_alphabetic) => None,
        None if !word.is_empty() => Some((Label { text: number, is_marked: true }, rest.trim())),
        None => {
            let rest = rest.trim_start_matches([' ', '\t', ',', ';']);
            let first_number = rest.find(|mark: char| mark.is_ascii_digit());
            let has_counts_after = first_number.is_none_or(|at| rest[..at].ends_with(char::is_alphabetic));
            Some((Label { text: number, is_marked: false }, rest)).filter(|_| !rest.is_empty() && has_counts_after)
        }
    }
}

impl Entry {
    /// `is_name` tells whether some board has this name.
    pub fn new(line: u64, text: &str, moves_of: MovesOf, is_name: impl Fn(&str) -> bool) -> Entry {
        let named = || {
            let (name, rest) = text.split_once([':', ',', '\t']).or(text.split_once(' ')).unwrap_or((text, ""));
            let is_name = is_name(name.trim())
                && name.contains(char::is_alphabetic)
                && (!rest.is_empty() || moves_of.parse(name).is_err());
            is_name.then(|| (Label { text: name.trim().into(), is_marked: true }, rest.trim()))
        };
        let is_length =
            phrases::stated_length(text).is_some() && text.starts_with(char::is_numeric) && !text.contains(':');
        let (label, rest) = named().or(numbered(text).filter(|_| !is_length)).unzip();
        let (kind, text) = kind_of(rest.unwrap_or(text), label.is_some(), moves_of);
        Entry { line, label, kind, text: text.to_owned() }
    }

    /// How many moves it has, if it is a solution.
    pub fn moves(&self) -> Option<usize> {
        if let Kind::Claim(Ok(Body::Solution(solution))) = &self.kind { Some(solution.steps.len()) } else { None }
    }

    pub fn has_letters(&self) -> bool {
        matches!(&self.kind, Kind::Claim(Ok(Body::Solution(it))) if !matches!(it.steps, Steps::Tiles(_)))
    }

    pub fn unreadable(&self) -> Error {
        Error::invalid(format!("`{}` is no solution", self.text.chars().take(40).collect::<String>().escape_debug()))
    }
}

fn kind_of(text: &str, has_label: bool, moves_of: MovesOf) -> (Kind, &str) {
    let (title, value) =
        text.rsplit_once([':', '=']).map_or((None, text), |(title, value)| (Some(title), value.trim()));
    let moves_of = title.and_then(phrases::moves_of).unwrap_or(moves_of);
    let solution = || moves::solution(value, moves_of).map(Body::Solution);
    let kind = match (title, phrases::no_solution(text)) {
        _ if text.is_empty() => {
            if has_label {
                Kind::Remark
            } else {
                Kind::Empty
            }
        }
        (_, Some(body)) => Kind::Claim(Ok(body)),
        (None, _) if !has_label && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            Kind::Number(text.parse().unwrap_or(u64::MAX))
        }
        (None, _) if text == "0" => Kind::Length(0),
        _ if value.is_empty()
            || !value.contains(|mark: char| mark.is_alphanumeric() || "[(←↑→↓".contains(mark)) && value.len() > 2 =>
        {
            Kind::Remark
        }
        (Some(title), _) if phrases::titles_other_moves(title) => Kind::Remark,
        _ => match (solution(), phrases::stated_length(text)) {
            (Ok(Body::Solution(it)), Some(length)) if matches!(it.steps, Steps::Tiles(_)) && !value.contains('[') => {
                Kind::Length(length)
            }
            (Ok(_), _) if title.is_some() && is_figure(value) && !title.is_some_and(|it| it.contains("tiles")) => {
                Kind::Remark
            }
            (Ok(body), _) => Kind::Claim(Ok(body)),
            (Err(_), Some(length)) => Kind::Length(length),
            (Err(_), _) if phrases::is_status(value) => Kind::Remark,
            (Err(fault), _) if title.map_or(has_label || moves::resembles_moves(value), phrases::titles_moves) => {
                Kind::Claim(Err(fault))
            }
            _ if title.is_some() => Kind::Remark,
            _ => Kind::Prose,
        },
    };
    (kind, value)
}

/// One number, such as `321`, `0.25` or `1,200`.
fn is_figure(value: &str) -> bool {
    value.parse::<f64>().is_ok()
        || value.split(',').skip(1).all(|group| group.len() == 3) && value.replace(',', "").parse::<u64>().is_ok()
}
