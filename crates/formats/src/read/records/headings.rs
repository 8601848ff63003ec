//! One or two numbers on a line of their own: a size, a count or a board's number. Each must turn out to be one.

use std::mem;

use taquin_core::{Result, Shape, bail};

use crate::read::{
    record::ReadError,
    tokens::{Line, Value},
};

const STRAY: &str = "this number belongs to no board, and is no size or count";

/// The numbers on a line that could be a heading. `-1`, which ends some files, counts as 0.
pub fn numbers_of(line: &Line) -> Option<Vec<u64>> {
    let number = |value: Value| match value {
        Value::Number(number) => Some(number),
        Value::MinusOne if line.cells.len() == 1 => Some(0),
        _ => None,
    };
    let is_short = matches!(line.width(), 1 | 2) && line.is_one_row() && line.cells.len() <= line.width() + 3;
    is_short.then(|| line.values().map(number).collect()).flatten()
}

#[derive(Default)]
pub struct Headings {
    /// The line and the numbers of each heading since the last board.
    waiting: Vec<(u64, Vec<u64>)>,
    /// The heading just above the last board.
    last: Option<Vec<u64>>,
    has_repeated: bool,
    /// A number above the first board that is no size: its line and value.
    count: Option<(u64, u64)>,
    /// The number that stood above the last board, unless that was its size.
    numbering: Option<u64>,
    boards: u64,
}

impl Headings {
    /// Returns the error of an older heading, if more are waiting than one board can have.
    pub fn add(&mut self, line: u64, numbers: Vec<u64>) -> Option<ReadError> {
        self.waiting.push((line, numbers));
        (self.waiting.len() > 3).then(|| ReadError::new(self.waiting.remove(0).0, STRAY))
    }

    /// How many numbers the latest heading had, if it stands above this board or the one before.
    pub fn style(&self) -> Option<usize> {
        self.waiting.last().map(|(_, numbers)| numbers).or(self.last.as_ref()).map(Vec::len)
    }

    /// Whether these numbers stood above each of the last two boards.
    pub fn repeats(&self, numbers: &[u64]) -> bool {
        (self.has_repeated || self.waiting.iter().any(|(_, waiting)| waiting == numbers))
            && self.last.as_deref() == Some(numbers)
    }

    pub fn has_pair_waiting(&self) -> bool {
        self.waiting.iter().any(|(_, numbers)| numbers.len() == 2)
    }

    /// Whether this number goes on with the numbering.
    pub fn expects(&self, number: u64) -> bool {
        self.numbering.is_some_and(|last| last.checked_add(1) == Some(number))
    }

    /// Whether a heading gives this shape. It fails if one gives another, as above a grid that has lost a row.
    pub fn states(&self, shape: Shape) -> Result<bool> {
        let rows = shape.rows() as u64;
        let cols = shape.cols() as u64;
        let mut is_stated = false;
        for (line, numbers) in &self.waiting {
            match numbers[..] {
                [first, second] if [[rows, cols], [cols, rows]].contains(&[first, second]) => is_stated = true,
                // The other number of such a pair is a count.
                [first, second]
                    if rows == cols && rows > 2 && first != second && first != 1 && numbers.contains(&rows) => {}
                [first, second] => bail!("this board is {shape}, but line {line} gives its size as {first}x{second}"),
                [side] if side == cols && rows + 1 == cols && !self.expects(side) => {
                    bail!("this board is {shape}, but line {line} gives its size as {side}x{side}")
                }
                _ => {}
            }
        }
        Ok(is_stated)
    }

    /// Takes account of a board, or of a bad one if there is no shape. Returns the number that names it, and the
    /// headings that mean nothing.
    pub fn settle(&mut self, shape: Option<Shape>) -> (Option<u64>, Vec<ReadError>) {
        let mut name = None;
        let mut errors = Vec::new();
        let numbering = self.numbering.take();
        let sides = shape.map(|shape| [shape.rows() as u64, shape.cols() as u64]);
        let is_size = |number: u64| {
            sides.is_none_or(|[rows, cols]| {
                [rows, cols] == [number; 2] || matches!((rows * cols).checked_sub(number), Some(0 | 1))
            })
        };
        let heading = self.waiting.last().map(|(_, numbers)| numbers.clone());
        self.has_repeated = mem::replace(&mut self.last, heading) == self.last;
        for (line, numbers) in mem::take(&mut self.waiting) {
            let (number, is_size) = match (&numbers[..], sides) {
                (&[first, second], Some([rows, cols])) if rows == cols && first != second => {
                    (first + second - rows, false)
                }
                (&[number], _) => (number, is_size(number)),
                _ => continue,
            };
            let follows_on = numbering.is_some_and(|last| last.checked_add(1) == Some(number));
            if name.is_none() && (follows_on || numbering.is_some() && !is_size) {
                (name, self.numbering) = (Some(number), Some(number));
                // What stood above the first board was its number after all.
                self.count.take_if(|&mut (_, count)| self.boards == 1 && Some(count) == numbering);
            } else if self.boards == 0 && (number <= 1 || !is_size && self.count.is_none()) {
                self.count.get_or_insert((line, number));
                (name, self.numbering) = (Some(number).filter(|&number| number <= 1), Some(number));
            } else if !is_size {
                errors.push(ReadError::new(line, STRAY));
            }
        }
        self.boards += 1;
        (name, errors)
    }

    /// What is wrong at the end of the input. Zeros there are an end marker.
    pub fn finish(&mut self, in_pairs: bool) -> Vec<ReadError> {
        let boards = self.boards;
        self.waiting.pop_if(|(_, numbers)| boards > 0 && numbers.iter().all(|&number| number == 0));
        let is_right = |count: u64| count == boards || in_pairs && count == boards / 2 || count.max(boards) <= 1;
        let miscount = self.count.take().filter(|&(_, count)| !is_right(count)).map(|(line, count)| {
            ReadError::new(line, format!("{count} is no size, nor the count of the {boards} boards below"))
        });
        self.waiting.drain(..).map(|(line, _)| ReadError::new(line, STRAY)).chain(miscount).collect()
    }
}
