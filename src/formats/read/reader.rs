//! The reader's front: its options, and its stages joined up.

use std::io::Read;

use super::{
    encoding::Encoding,
    fields::Structured,
    pairing::Pairing,
    record::{ReadError, Record},
    rules::{LineLayout, Rules},
    text::{Scanner, TextBoards},
};
use crate::{MovesOf, Shape};

/// Reads boards from text, CSV or JSON, as they arrive and in memory that does not grow with the input.
///
/// Every line that holds numbers ends up in a [`Record`] or a [`ReadError`], in the order of the input.
///
/// ```
/// use taquin::formats::BoardReader;
///
/// let text = "easy\n1 2 3\n4 _ 5\n7 8 6\n\n724506831\n";
/// let records = BoardReader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(records[0].name.as_deref(), Some("easy"));
/// assert_eq!(records[1].board.to_string(), "7 2 4/5 0 6/8 3 1");
/// # Ok::<(), taquin::formats::ReadError>(())
/// ```
pub struct BoardReader<R> {
    boards: TextBoards<Structured<R>>,
    pairing: Pairing,
    pub(super) moves_of: MovesOf,
}

impl<R: Read> BoardReader<R> {
    /// A reader of `input`, which it buffers itself. The text is UTF-8, unless a byte-order mark says otherwise.
    pub fn new(input: R) -> Self {
        Self::with_encoding(input, Encoding::default())
    }

    /// A reader of text in this encoding.
    pub fn with_encoding(input: R, encoding: Encoding) -> Self {
        let pieces = Structured::new(Scanner::new(input, encoding));
        BoardReader {
            boards: TextBoards::new(pieces, Rules::default()),
            pairing: Pairing::default(),
            moves_of: MovesOf::Blank,
        }
    }

    /// Every board has this shape. Only a board on one line that is not square needs it said.
    #[must_use]
    pub fn size(mut self, shape: Shape) -> Self {
        self.boards.change_rules(|rules| rules.required = Some(shape));
        self
    }

    /// Boards may [repeat and skip numbers](crate::Board::with_twins). The blank must then be written as one, and a line
    /// may have no number before its board or after it.
    #[must_use]
    pub fn twins(mut self) -> Self {
        self.boards.change_rules(|rules| rules.has_twins = true);
        self
    }

    /// Boards come as start, goal, start, goal. Boards that are labelled as starts and goals do not need it said.
    #[must_use]
    pub fn in_pairs(mut self) -> Self {
        (self.pairing.in_pairs, self.boards.in_pairs, self.boards.pieces().in_pairs) = (true, true, true);
        self
    }

    /// Whose direction the letters of a `known_solution` field give, unless its record says.
    #[must_use]
    pub fn moves_of(self, moves_of: MovesOf) -> Self {
        Self { moves_of, ..self }
    }

    /// Says how the values are written. Call it again for each layout that applies.
    #[must_use]
    pub fn layout(mut self, layout: LineLayout) -> Self {
        match layout {
            LineLayout::Columns => self.boards.change_rules(|rules| rules.by_columns = true),
            LineLayout::Positions => self.boards.change_rules(|rules| rules.by_positions = true),
            LineLayout::Numbered | LineLayout::Lengths => self.boards.settle_layout(layout),
        }
        self
    }

    /// The first line whose bytes did not decode. It is given once, as soon as the reader has met it.
    pub(super) fn take_undecoded_line(&mut self) -> Option<u64> {
        self.boards.pieces().take_undecoded_line()
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.pairing.next(&mut self.boards)
    }
}
