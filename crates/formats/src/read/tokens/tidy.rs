//! Takes from a line what is no part of a board, and puts its punctuation into one form.

use crate::read::tokens::is_digit;

pub const FAILED_CELLS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];

/// The line's text and its comment.
pub fn split_comment(raw: &str) -> (&str, &str) {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    // A mark is part of a name if the board comes after it, as in `Puzzle #1: ...` and `#1: ...`.
    let is_in_name = |at: usize| {
        let (before, after) = (&raw[..at], &raw[at + 1..]);
        let is_numbering = after.starts_with(is_digit) && after.trim_start_matches(is_digit).starts_with([':', ')']);
        let has_word = before.contains(|mark: char| mark.is_alphabetic() && !"xXN".contains(mark));
        (has_word || is_numbering) && digits(before) < 4 && digits(after) >= 4
    };
    // A spreadsheet writes `#N/A` or `#REF!` in a cell whose formula failed.
    let is_failed_cell = |at: usize| FAILED_CELLS.iter().any(|failure| raw[at..].starts_with(failure));
    let marks = raw.match_indices(['#', '%', '/']).filter(|&(at, mark)| mark != "/" || raw[at..].starts_with("//"));
    let start =
        marks.map(|(at, _)| at).enumerate().find(|&(count, at)| count > 3 || !is_in_name(at) && !is_failed_cell(at));
    raw.split_at(start.map_or(raw.len(), |(_, at)| at))
}

/// The text in plain punctuation, without the wrappers that a program may have printed.
pub fn tidied(text: &str) -> String {
    let plain = |mark: char| match mark {
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '│' | '┃' | '║' | '&' => '|',
        '，' => ',',
        '=' => ':',
        '０'..='９' => char::from(b'0' + (mark as u32 - '０' as u32) as u8),
        '"' | '\'' | '“' | '”' | '\\' | '→' | '\u{feff}' | '\u{200b}' | '\u{1a}' => ' ',
        _ if mark.is_whitespace() && mark != '\t' => ' ',
        _ => mark,
    };
    without_numpy_types(text).chars().map(plain).collect::<String>().replace("->", " /")
}

/// `np.int64(7)` is `7`.
fn without_numpy_types(text: &str) -> String {
    fn bare(part: &str) -> Option<[&str; 2]> {
        let (kind, rest) = part.split_once('(')?;
        let (number, rest) = rest.split_once(')')?;
        kind.contains("int").then_some([number, rest])
    }
    let mut parts = text.split("np.");
    parts.next().into_iter().chain(parts.flat_map(|part| bare(part).unwrap_or(["np.", part]))).collect()
}
