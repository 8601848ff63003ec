//! Cuts a tidied line into rows, and each row into values and words.

use std::ops::Range;

use crate::formats::read::value::{Value, is_packed};

const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

pub(super) struct Token {
    /// None for a word.
    pub value: Option<Value>,
    /// Its field in a delimited line, or else its characters: what lines up from row to row.
    pub columns: Range<usize>,
    /// Its place in the line.
    pub text: Range<usize>,
}

/// The tokens of each row, and whether any of them is packed. A packed word counts as a number that is no tile.
pub(super) fn tokenise(text: &str) -> (Vec<Vec<Token>>, bool) {
    let mut rows: Vec<Vec<Token>> = split_rows(text).into_iter().map(|row| tokens(text, row)).collect();
    let (are_all_packed, mut has_packed) = (is_packed_rows(text), false);
    for token in rows.iter_mut().flatten().filter(|token| are_all_packed || is_packed(&text[token.text.clone()])) {
        token.value.get_or_insert(Value::Number(u64::MAX));
        has_packed = true;
    }
    (rows, has_packed)
}

/// Whether the line is one packed row, such as `4.6`, or all of them, such as `712 b56 834`.
fn is_packed_rows(text: &str) -> bool {
    let marks: Vec<char> =
        text.chars().filter(|mark| !mark.is_ascii_digit() && !" /".contains(*mark)).take(2).collect();
    let words: Vec<&str> = text.split([' ', '/']).filter(|word| !word.is_empty()).take(5).collect();
    let is_square = words.len() == 3 && words.iter().all(|word| word.len() == 3);
    text.trim().chars().all(|mark| mark.is_ascii_digit() || "._*".contains(mark))
        || is_square && matches!(marks[..], [mark] if "bBxX._*-".contains(mark))
}

fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// Rows end at slashes and closing brackets, or at a delimiter whose fields each hold several values.
fn split_rows(text: &str) -> Vec<Range<usize>> {
    const ROW_ENDS: [char; 4] = ['/', ']', ')', '}'];
    let has_content = |row: &&str| row.contains(char::is_alphanumeric);
    let values = |field: &str| {
        field.split(|mark: char| !mark.is_alphanumeric() && !"_.*".contains(mark)).filter(|it| !it.is_empty()).count()
    };
    let first_opening = text.find('(').unwrap_or(text.len());
    let is_numbering = |at: usize| text[at..].starts_with(')') && at < first_opening;
    let mut ends: Vec<usize> = text.match_indices(ROW_ENDS).map(|(at, _)| at).filter(|&at| !is_numbering(at)).collect();
    if ends.is_empty() || text.split(ROW_ENDS).filter(|row| values(row) >= 2).count() < 2 {
        let parts_rows = |&delimiter: &char| {
            let counts: Vec<usize> = text.split(delimiter).filter(has_content).map(values).collect();
            counts.iter().filter(|&&count| count >= 2).count() >= 2
                && counts[1..counts.len() - 1].iter().all(|&count| count >= 2)
        };
        let delimiter = DELIMITERS.into_iter().filter(|&it| text.contains(it)).find(parts_rows);
        ends = delimiter.map_or(Vec::new(), |it| text.match_indices(it).map(|(at, _)| at).collect());
    }
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    let rows = starts.zip(ends.iter().copied().chain([text.len()])).map(|(start, end)| &text[start..end]);
    // What comes before a row's opening bracket only parts it from the last row.
    let opened =
        rows.map(|row| row.find(['[', '(', '{']).filter(|&at| !has_content(&&row[..at])).map_or(row, |at| &row[at..]));
    opened.filter(has_content).map(|row| range_in(text, row)).collect()
}

fn tokens(text: &str, row: Range<usize>) -> Vec<Token> {
    let row = &text[row];
    let delimiter = DELIMITERS.into_iter().find(|&it| row.contains(it));
    let framed = row.trim().strip_prefix('|').map(|inside| inside.trim_end_matches('|'));
    let row = framed.unwrap_or(row);
    let mut tokens = Vec::new();
    for (number, field) in row.split(|mark| Some(mark) == delimiter).enumerate() {
        let before = tokens.len();
        let words = field.split(|mark: char| " \t,;|/[](){}<>".contains(mark)).filter(|word| !word.is_empty());
        for word in words.flat_map(|word| parts(word, word.len() == row.trim().len())) {
            let columns = if delimiter.is_some() { number..number + 1 } else { range_in(row, word) };
            let value = if word.ends_with(':') { None } else { Value::parse(word) };
            tokens.push(Token { value, columns, text: range_in(text, word) });
        }
        if tokens.len() == before {
            tokens.push(Token { value: Some(Value::Empty), columns: number..number + 1, text: range_in(text, field) });
        }
    }
    tokens
}

/// `name:7` is two words, and `1-2-3-4` is four values. `1-_-2` is three, if it has its row to itself.
fn parts(word: &str, is_alone: bool) -> impl Iterator<Item = &str> {
    let joins_values = |&mark: &char| {
        let is_value = |part: &str| matches!(part.len(), 1 | 2) && Value::parse(part).is_some();
        word.len() >= 7 && word.split(mark).filter(|part| part.parse::<u8>().is_ok()).count() >= 4
            || is_alone && mark == '-' && word.matches(mark).count() >= 2 && word.split(mark).all(is_value)
    };
    let joiner = ['-', '.', ':', '_'].into_iter().find(joins_values);
    let is_named = joiner.is_none() && word.bytes().filter(|&mark| mark == b':').count() == 1;
    let halves = word.split_inclusive(move |mark| is_named && mark == ':');
    halves.flat_map(move |half| half.split(move |mark| Some(mark) == joiner)).filter(|part| !part.is_empty())
}
