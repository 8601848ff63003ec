//! Numbers on lines of their own: sizes, counts and numbering. Each must turn out to be one of those.

use crate::{Shape, formats::read::record::ReadError};

const STRAY: &str = "this number belongs to no board, and is no size or count";

#[derive(Default)]
pub(super) struct Headings {
    /// The line and the numbers of each since the last board.
    waiting: Vec<(u64, Vec<u64>)>,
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

    /// Takes account of a board, or of a bad one if there is no shape. Returns the number that names it, and the
    /// headings that mean nothing.
    pub fn settle(&mut self, shape: Option<Shape>) -> (Option<u64>, Vec<ReadError>) {
        let (mut name, mut errors, numbering) = (None, Vec::new(), self.numbering.take());
        let sides = shape.map(|shape| [shape.rows() as u64, shape.cols() as u64]);
        let is_size = |n: u64| {
            sides.is_none_or(|[rows, cols]| n == rows && n == cols || n == rows * cols || n + 1 == rows * cols)
        };
        let waiting = std::mem::take(&mut self.waiting);
        let has_others = waiting.len() > 1;
        for (line, numbers) in waiting {
            if sides.is_some_and(|[rows, cols]| numbers == [rows, cols] || numbers == [cols, rows]) {
                continue;
            }
            // A pair that is no shape is a count and a size, so beside another heading it is more likely a broken grid.
            if numbers.len() == 2 && has_others && sides.is_some() {
                errors.push(ReadError::new(line, STRAY));
                continue;
            }
            // If either of a pair could be the size, the second is.
            let not_the_size =
                matches!(numbers[..], [_, second] if sides.is_some() && is_size(second)).then(|| numbers[0]);
            let is_size = |number: u64| is_size(number) && Some(number) != not_the_size;
            for &number in &numbers {
                let follows_on = numbering.is_some_and(|last| last.checked_add(1) == Some(number));
                if name.is_none() && (follows_on || numbering.is_some() && !is_size(number)) {
                    (name, self.numbering) = (Some(number), Some(number));
                    self.count.take_if(|&mut (_, count)| self.boards == 1 && Some(count) == numbering);
                } else if self.boards == 0 && (number <= 1 || !is_size(number)) && (self.count.is_none() || number <= 1)
                {
                    self.count.get_or_insert((line, number));
                    (name, self.numbering) = (Some(number).filter(|&number| number <= 1), Some(number));
                } else if !is_size(number) {
                    errors.push(ReadError::new(line, STRAY));
                    break;
                }
            }
        }
        self.boards += 1;
        (name, errors)
    }

    /// What is wrong at the end of the input.
    pub fn finish(&mut self, in_pairs: bool) -> Vec<ReadError> {
        let boards = self.boards;
        let miscount = self
            .count
            .take()
            .filter(|&(_, count)| count != boards && !(in_pairs && count == boards / 2) && count.max(boards) > 1);
        let miscount = miscount.map(|(line, count)| {
            ReadError::new(line, format!("{count} is no size, nor the count of the {boards} boards below"))
        });
        self.waiting.drain(..).map(|(line, _)| ReadError::new(line, STRAY)).chain(miscount).collect()
    }
}
