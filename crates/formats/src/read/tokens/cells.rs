//! Cuts a line into cells, and finds where its rows end.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::value::{Value, unpack};

/// The marks that part fields, from the strongest on: `1,2;3,0` has two rows.
pub const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];
pub const OPENINGS: [char; 3] = ['[', '(', '{'];
pub const ROW_ENDS: [char; 4] = ['/', ']', ')', '}'];

/// A value or a word, and where it stands in its line.
#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    pub text: Range<usize>,
}

impl Cell {
    pub fn is_number(&self) -> bool {
        matches!(self.value, Value::Number(_))
    }

    pub fn is_letter(&self) -> bool {
        matches!(self.value, Value::Letter(_))
    }
}

/// The text between a cell and the one before it.
pub fn before<'a>(text: &'a str, cells: &[Cell], at: usize) -> &'a str {
    &text[at.checked_sub(1).map_or(0, |previous| cells[previous].text.end)..cells[at].text.start]
}

pub fn cut(text: &str) -> Vec<Cell> {
    let mut cells = Vec::with_capacity((text.len() / 2 + 1).min(32));
    let mut start = 0;
    for word in text.as_bytes().split(|byte| b" \t,;|/:()<>[]{}".contains(byte)) {
        let mut at = start;
        let word = &text[start..start + word.len()];
        start += word.len() + 1;
        let joiner = joiner(word, word.len() == text.trim().len());
        for part in word.split(|mark| Some(mark) == joiner) {
            cells.extend((!part.is_empty()).then(|| Cell { value: Value::parse(part), text: at..at + part.len() }));
            at += part.len() + 1;
        }
    }
    cells
}

/// The mark that joins values into one word, as in `1-2-3-0`. `1-_-2` is three values if it has its line to itself.
fn joiner(word: &str, is_alone: bool) -> Option<char> {
    let is_value = |part: &str| matches!(part.len(), 1 | 2) && Value::parse(part) != Value::Word;
    let joins = |&mark: &char| {
        word.split(mark).filter(|part| part.parse::<u8>().is_ok()).count() >= 4
            || is_alone && mark == '-' && word.matches(mark).count() >= 2 && word.split(mark).all(is_value)
    };
    ['-', '.', '_'].into_iter().filter(|_| word.len() >= 5).find(joins)
}

/// The cells that start a row after the first, and the delimiter that ends rows, if no slash or bracket does.
pub fn row_starts(text: &str, cells: &[Cell]) -> (Vec<usize>, Option<char>) {
    let split_at = |marks: &[char]| {
        let starts = (1..cells.len()).filter(|&at| before(text, cells, at).contains(marks)).collect_vec();
        let values = |row: Range<usize>| cells[row].iter().filter(|cell| cell.value != Value::Word).count();
        let widths = ranges(&starts, cells.len()).map(values).collect_vec();
        (starts, widths)
    };
    let has_rows = |widths: &[usize]| widths.iter().filter(|&&width| width >= 2).count() >= 2;
    if text.contains(ROW_ENDS) {
        // In `2 1/3`, one row has lost a value or left a gap. In `[1,2,3,0] 4`, the 4 is no row.
        let (starts, widths) = split_at(&ROW_ENDS);
        if has_rows(&widths) || matches!(widths[..], [1, 2] | [2, 1]) {
            return (starts, None);
        }
    }
    for delimiter in DELIMITERS.into_iter().filter(|&delimiter| text.contains(delimiter)) {
        let (starts, widths) = split_at(&[delimiter]);
        if has_rows(&widths) && widths[1..widths.len() - 1].iter().all(|&width| width >= 2) {
            return (starts, Some(delimiter));
        }
    }
    (Vec::new(), None)
}

/// The cells of each row.
pub fn ranges(starts: &[usize], cells: usize) -> impl Iterator<Item = Range<usize>> {
    chain!([0], starts.iter().copied(), [cells]).tuple_windows().map(|(start, end)| start..end)
}

/// A cell for each character of `word`, which starts at `start` in its line. A space is a gap.
pub fn unpacked(word: &str, start: usize) -> Option<Vec<Cell>> {
    let values = unpack(&word.replace(' ', "_")).filter(|values| values.len() == word.len())?;
    Some((start..).zip(values).map(|(at, value)| Cell { value, text: at..at + 1 }).collect())
}

/// The cells and the starts of the rows, if the words are packed rows, as in `123/406/758` and `712 b56 834`.
pub fn packed_rows(text: &str, words: &[Cell]) -> Option<(Vec<Cell>, Vec<usize>)> {
    let width = words.first()?.text.len();
    if !(2..=5).contains(&words.len()) || !(2..=5).contains(&width) || words.iter().any(|it| it.text.len() != width) {
        return None;
    }
    if before(text, words, 1).contains(':') {
        return None;
    }
    let rows: Option<Vec<_>> = words.iter().map(|word| unpacked(&text[word.text.clone()], word.text.start)).collect();
    let cells = rows?.concat();
    // Without slashes, `10 23` is a row of a larger grid. No row of so few values has numbers of three digits.
    let has_blank = cells.iter().any(|cell| cell.value.is_blank() || cell.is_letter());
    let is_packed = width > 2 && has_blank || (1..words.len()).all(|at| before(text, words, at).contains('/'));
    is_packed.then(|| (cells, (1..words.len()).map(|row| row * width).collect()))
}

/// Makes one word of each list that follows a board in commas and is no board itself, such as the solution in
/// `1,2,3,4,0,6,7,5,8  2  5,8`.
pub fn join_later_lists(text: &str, cells: &mut Vec<Cell>) {
    let has_comma_between = |one: &Cell, next: &Cell| text[one.text.end..next.text.start].contains(',');
    let mut joined = Vec::new();
    let mut board_cells = None;
    for list in cells.chunk_by(has_comma_between) {
        let has_repeats = || !list.iter().map(|it| it.value).all_unique();
        if list.len() > 1 && board_cells.is_some_and(|cells| has_repeats() || list.len() + 1 < cells) {
            joined.push(Cell { value: Value::Word, text: list[0].text.start..list[list.len() - 1].text.end });
        } else {
            board_cells = board_cells.or(Some(list.len()).filter(|&cells| cells >= 9));
            joined.extend_from_slice(list);
        }
    }
    *cells = joined;
}
