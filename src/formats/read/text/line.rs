//! Tells a line of values from a title, and parts the values from their name.

use std::ops::Range;

use super::{
    tidy::{split_comment, tidied},
    tokens::{Token, tokenise},
};
use crate::formats::read::value::Value;

#[derive(Clone, Debug)]
pub(in crate::formats::read) struct Cell {
    pub value: Value,
    /// Its field in a delimited line, or else its characters: what lines up from row to row.
    pub columns: Range<usize>,
    /// As written, for a name or for unpacking.
    pub text: Range<usize>,
}

/// A line that holds values.
#[derive(Clone, Debug, Default)]
pub(in crate::formats::read) struct Data {
    pub line: u64,
    pub text: String,
    /// The words before the values, or else after them.
    pub name: Option<String>,
    /// The first word after a value.
    pub stray: Option<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub(in crate::formats::read) enum Line {
    Empty,
    /// A comment or a rule of a frame, with the comment's text.
    Remark(String),
    Words(String),
    Data(Data),
}

impl Line {
    pub fn parse(line: u64, raw: &str) -> Line {
        let (uncommented, comment) = split_comment(raw);
        let text = tidied(uncommented);
        if !text.contains(char::is_alphanumeric) {
            let is_empty = uncommented.chars().all(|mark| mark.is_whitespace() || ",;/\"\u{feff}".contains(mark));
            return if is_empty && comment.is_empty() { Line::Empty } else { Line::Remark(comment.to_owned()) };
        }

        let (rows, has_packed) = tokenise(&text);
        let tokens: Vec<&Token> = rows.iter().flatten().filter(|token| token.value != Some(Value::Empty)).collect();
        if !has_packed && is_title(&text, &tokens, raw.contains('=')) {
            return Line::Words(
                raw.trim_matches(|mark: char| mark.is_whitespace() || ",;:\"".contains(mark)).to_owned(),
            );
        }
        Line::Data(Data::from_tokens(line, text, rows))
    }
}

/// A title has more words than numbers, or is a word and a number or two, as `Board 7` is. A row with a slip in it,
/// such as `l 2 3` or `1 2 3 ? ? ?`, is none.
fn is_title(text: &str, tokens: &[&Token], is_assignment: bool) -> bool {
    let is_number = |token: &&&Token| matches!(token.value, Some(Value::Number(_)));
    let is_word = |token: &&&Token| {
        token.value.is_none() && {
            let word = &text[token.text.clone()];
            word.contains(char::is_alphabetic) && (word.chars().count() > 1 || !word.is_ascii() || is_assignment)
        }
    };
    let (numbers, words) = (tokens.iter().filter(is_number).count(), tokens.iter().filter(is_word).count());
    let has_run_of_numbers = tokens.windows(4).any(|run| run.iter().filter(is_number).count() == 4);
    let starts_with_word =
        tokens.first().is_some_and(|it| it.value.is_none() && text[it.text.clone()].chars().count() > 2);
    let is_lone_mark = numbers == 0 && (tokens.len() == 1 || tokens.iter().any(|token| token.value.is_none()));
    is_lone_mark || words > 0 && numbers <= words.min(8) && !has_run_of_numbers || starts_with_word && numbers <= 2
}

impl Data {
    fn from_tokens(line: u64, text: String, rows: Vec<Vec<Token>>) -> Data {
        let written = |token: &Token| &text[token.text.clone()];
        let tokens: Vec<&Token> = rows.iter().flatten().filter(|token| token.value != Some(Value::Empty)).collect();
        // A number with a colon after it is a word, and so is everything before it.
        let after_label = tokens.iter().take(4).rposition(|token| written(token).ends_with(':')).map_or(0, |at| at + 1);
        let first = (after_label..tokens.len()).find(|&at| tokens[at].value.is_some()).unwrap_or(after_label);
        let end = (first..tokens.len()).find(|&at| tokens[at].value.is_none()).unwrap_or(tokens.len());
        let span = |tokens: &[&Token]| Some(tokens.first()?.text.start..tokens.last()?.text.end);
        let (before, after) = (span(&tokens[..first]), span(&tokens[end..]));
        let stray = after.as_ref().map(|_| written(tokens[end]).to_owned());
        let kept = before.as_ref().map_or(0, |it| it.end)..after.as_ref().map_or(usize::MAX, |it| it.start);
        // A word after the values is a name or a solution, which figures may follow. A mark or a letter among rows or
        // values is a slip of the pen.
        let is_word =
            |word: &String| word.matches(char::is_alphabetic).count() > 2 || word.chars().all(|it| "UDLR".contains(it));
        let is_slip = stray.as_ref().is_some_and(|word| !is_word(word));
        let values_after = tokens[end..].iter().filter(|token| token.value.is_some()).count();
        let has_more_values = values_after > 3 || is_slip && (values_after > 0 || rows.len() > 2);
        let name = before.or(after.filter(|_| !has_more_values)).map(|it| text[it].trim_end_matches(':').to_owned());
        let cell = |token: Token| Some(Cell { value: token.value?, columns: token.columns, text: token.text });
        let cells = |row: Vec<Token>| {
            row.into_iter().filter(|it| kept.contains(&it.text.start)).filter_map(cell).collect::<Vec<_>>()
        };
        let rows = rows.into_iter().map(cells).filter(|row| !row.is_empty()).collect();
        // Values after a word would be lost, so such a line is no board.
        Data { line, name, stray, rows: if has_more_values { Vec::new() } else { rows }, text }
    }

    /// Every cell that is not empty.
    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten().filter(|cell| cell.value != Value::Empty)
    }

    pub fn values(&self) -> Vec<Value> {
        self.filled().map(|cell| cell.value).collect()
    }

    pub fn width(&self) -> usize {
        self.filled().count()
    }

    pub fn written(&self, cell: &Cell) -> &str {
        &self.text[cell.text.clone()]
    }
}
