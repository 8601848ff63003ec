//! Tells a line of values from a title, and parts the values from their name.

use std::ops::Range;

use Value::*;
use taquin_core::Result;

use super::{
    cells::{self, Cell, OPENINGS, ROW_ENDS, before},
    row::Row,
    tidy::{split_comment, tidied},
    value::{Value, has_written_blank},
};

/// What a line of text is.
pub enum Parsed {
    Empty,
    /// A comment or a rule of a frame, with the comment's text.
    Remark(String),
    Title(String),
    Values(Line),
}

/// A line that holds values.
#[derive(Default, Clone, Debug)]
pub struct Line {
    /// Its place in the file, from 1.
    pub number: u64,
    pub text: String,
    /// What stands before the values, if that is words or is set apart as in `3:` and `3)`.
    pub name: Option<String>,
    /// Everything after the name, words included.
    pub cells: Vec<Cell>,
    name_end: usize,
    row_starts: Vec<usize>,
    /// The delimiter that ends rows, if no slash or bracket does.
    row_delimiter: Option<char>,
}

impl Parsed {
    pub fn new(number: u64, raw: String) -> Parsed {
        // Most lines of most files are bare numbers, which need none of the care below.
        if raw.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') && !raw.trim_start().is_empty() {
            return Parsed::Values(Line::new(number, cells::cut(&raw), 0, raw));
        }
        let (uncommented, comment) = split_comment(&raw);
        let text = tidied(uncommented);
        if !text.contains(|mark: char| mark.is_alphanumeric() || mark == '?') {
            let is_empty = uncommented.chars().all(|mark| mark.is_whitespace() || ",;/\"\u{feff}\u{1a}".contains(mark));
            return if is_empty && comment.is_empty() { Parsed::Empty } else { Parsed::Remark(comment.to_owned()) };
        }
        let cells = cells::cut(&text);
        let name_cells = if cells::packed_rows(&text, &cells).is_some() { 0 } else { name_cells(&text, &cells) };
        if is_title(&text, &cells) && cells::packed_rows(&text, &cells[name_cells..]).is_none() {
            let words = uncommented.trim_matches(|mark: char| mark.is_whitespace() || ",;:\"".contains(mark));
            return Parsed::Title(words.to_owned());
        }
        Parsed::Values(Line::new(number, cells, name_cells, text))
    }
}

/// A title has as many words as numbers, or is a word and a few numbers, as `Board 7` and `Run 2024 12 29` are. A row
/// with a slip in it, such as `l 2 3` or `1 oops 3`, is none.
fn is_title(text: &str, cells: &[Cell]) -> bool {
    let written = |cell: &Cell| &text[cell.text.clone()];
    let is_word = |cell: &&Cell| match cell.value {
        Word => written(cell).contains(char::is_alphabetic),
        Letter(_) | Blank => text[cell.text.end..].trim_start().starts_with(':'),
        _ => false,
    };
    let numbers = cells.iter().filter(|cell| cell.is_number()).count();
    let words = cells.iter().filter(is_word).count();
    let has_board = cells.iter().any(|cell| cell.value == Packed && looks_packed(written(cell)))
        || cells.windows(4).any(|run| run.iter().all(Cell::is_number));
    let figures = cells.iter().filter(|cell| cell.value == Figure).count();
    let has_large_number = cells.iter().any(|cell| cell.value.number() > Some(256));
    match cells {
        _ if has_board => false,
        // `n/a` is one word, and not a blank above a hex digit.
        [_, _] | [_, _, _] if text.trim_end().to_ascii_lowercase().ends_with("n/a") => true,
        // A short mix of digits and marks may be a packed row.
        [only] if only.value == Word => is_word(&only) || only.text.len() > 5,
        [only] => matches!(only.value, Letter(_) | Open) || only.value == Blank && only.text.len() > 3,
        [first, ..] if first.value == Word && first.text.len() > 2 && (numbers <= 2 || has_large_number) => true,
        _ => words > 0 && numbers <= (words + figures).min(8),
    }
}

/// Whether a long number is more like a packed board than like a date or a seed.
fn looks_packed(word: &str) -> bool {
    let repeats = word.char_indices().take(32).filter(|&(at, mark)| word[..at].contains(mark)).count();
    matches!(word.len(), 9 | 16) || repeats <= 2 || word.starts_with("0x")
}

/// How many of the first cells make up a name.
fn name_cells(text: &str, cells: &[Cell]) -> usize {
    let Some(first) = cells.first() else { return 0 };
    let is_word = |cell: &Cell| cell.value == Word;
    // A name has two numbers at the most.
    let mut starts =
        (1..cells.len().min(32)).take_while(|&at| cells[..at].iter().filter(|cell| cell.is_number()).count() <= 2);
    let are_joined_by_colons = text.matches(':').count() >= 3 && !is_word(first);
    let after_colon =
        starts.clone().filter(|&at| before(text, cells, at).contains(':') && !are_joined_by_colons).last();
    let starts_board = |&at: &usize| {
        let values = cells[at..].iter().take_while(|cell| !is_word(cell)).count();
        is_word(&cells[at - 1]) && (values >= 9 || cells[at].value == Packed)
    };
    let leading_words = cells.iter().take_while(|cell| is_word(cell)).count();
    let after_words = starts.find(starts_board).unwrap_or(leading_words % cells.len());
    let is_set_apart = cells.len() > 2 && !before(text, cells, 0).contains(OPENINGS) && {
        let ends_in_dot = |cell: &Cell| cell.text.len() > 1 && text[cell.text.clone()].ends_with('.');
        before(text, cells, 1).contains([')', '[', '(', '{']) || ends_in_dot(first) && !ends_in_dot(&cells[1])
    };
    let is_lone_letter = first.is_letter()
        && !cells[1..].iter().any(Cell::is_letter)
        && (cells.len() > 9 && has_written_blank(cells.iter().map(|cell| cell.value))
            || cells.get(1).is_some_and(|next| next.value == Packed));
    after_words.max(after_colon.unwrap_or(0)).max(usize::from(is_set_apart || is_lone_letter))
}

impl Line {
    fn new(number: u64, mut cells: Vec<Cell>, name_cells: usize, text: String) -> Line {
        let name = name_cells.checked_sub(1).map(|last| cells[0].text.start..cells[last].text.end);
        let name_end = name.as_ref().map_or(0, |name| name.end);
        let name = name.map(|name| text[name].trim_end_matches('.').to_owned());
        cells.drain(..name_cells);
        if let Some((cells, row_starts)) = cells::packed_rows(&text, &cells) {
            return Line { number, text, name, cells, name_end, row_starts, row_delimiter: None };
        }
        // Single letters after numbers are moves, and no hex digits.
        let moves = cells.iter().rev().take_while(|cell| matches!(cell.value, Letter('U' | 'D' | 'L' | 'R'))).count();
        let first_move = cells.len() - moves;
        if moves > 0 && first_move >= 9 && !cells[..first_move].iter().any(Cell::is_letter) {
            for cell in &mut cells[first_move..] {
                cell.value = Word;
            }
        }
        let has_marks = text.bytes().any(|byte| byte != b' ' && !byte.is_ascii_digit());
        if has_marks && text.contains(',') && text.contains([' ', '\t']) && text.matches(ROW_ENDS).count() < 2 {
            cells::join_later_lists(&text, &mut cells);
        }
        let (row_starts, row_delimiter) = if has_marks { cells::row_starts(&text, &cells) } else { (Vec::new(), None) };
        let line = Line { number, text, name, cells, name_end, row_starts, row_delimiter };
        let may_have_gap = has_marks && line.is_one_row() && !has_written_blank(line.values());
        match may_have_gap.then(|| line.whole_row().inner_gap()).flatten() {
            Some(gap) => line.with_gap(gap),
            None => line,
        }
    }

    /// The line that a packed row such as `4.6` is, with a cell for each character.
    pub fn unpacked(number: u64, text: &str) -> Option<Line> {
        let cells = cells::unpacked(text, 0)?;
        Some(Line { number, text: text.into(), cells, ..Line::default() })
    }

    /// The same line with an empty cell before the one at `place`.
    fn with_gap(mut self, place: usize) -> Line {
        let at = place.checked_sub(1).map_or_else(|| self.cells[0].text.start, |before| self.cells[before].text.end);
        self.cells.insert(place, Cell { value: Gap, text: at..at });
        self
    }

    /// What `read` makes of this line, or else of the line with its empty first or last field for the blank.
    pub fn read_allowing_end_gap<T>(&self, read: impl Fn(&Line) -> Result<T>) -> Result<T> {
        read(self).or_else(|fault| {
            let gap = self.whole_row().end_gap().filter(|_| !has_written_blank(self.values()));
            gap.and_then(|gap| read(&self.clone().with_gap(gap)).ok()).ok_or(fault)
        })
    }

    pub fn whole_row(&self) -> Row<'_> {
        self.row(0..self.cells.len())
    }

    pub fn is_one_row(&self) -> bool {
        self.row_starts.is_empty()
    }

    /// The values up to the first word.
    pub fn values(&self) -> impl Iterator<Item = Value> + Clone {
        self.cells.iter().map(|cell| cell.value).take_while(|&value| value != Word)
    }

    /// How many values come before the first word.
    pub fn width(&self) -> usize {
        self.values().count()
    }

    /// The mark between the name and the values, such as a colon or a comma.
    pub fn mark_after_name(&self) -> Option<char> {
        self.text[self.name_end..].chars().next().filter(|mark| self.name.is_some() && ":,;\t".contains(*mark))
    }

    /// These cells as one row.
    pub fn row(&self, cells: Range<usize>) -> Row<'_> {
        let cells = &self.cells[cells];
        let first = cells.first().map_or(0, |it| it.text.start);
        let last = cells.last().map_or(0, |it| it.text.end);
        let is_edge =
            |mark: char| OPENINGS.contains(&mark) || ROW_ENDS.contains(&mark) || Some(mark) == self.row_delimiter;
        let after_name = (self.name_end + usize::from(self.mark_after_name().is_some())).min(first);
        let start = self.text[..first].rfind(is_edge).map_or(0, |at| at + 1).max(after_name);
        let end = self.text[last..].find(is_edge).map_or(self.text.len(), |at| last + at);
        Row { cells, line: &self.text, span: start..end }
    }

    /// These cells, in the rows that the line puts them in.
    pub fn rows(&self, cells: Range<usize>) -> impl Iterator<Item = Row<'_>> {
        let rows = cells::ranges(&self.row_starts, self.cells.len());
        let parts = rows.map(move |row| row.start.max(cells.start)..row.end.min(cells.end));
        parts.filter(|part| !part.is_empty()).map(|part| self.row(part))
    }
}
