//! The reader's front: its options, and its stages joined up.

use std::io::Read;

use super::{
    decode::Encoding,
    dialect::{LineLayout, Rules},
    record::{ReadError, Record},
    records::{Conforming, Pairing, Structured, TextRecords},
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
    pub(super) boards: Conforming<R>,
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
        let boards = Conforming::new(TextRecords::new(Structured::new(input, encoding)));
        BoardReader { boards, pairing: Pairing::default(), moves_of: MovesOf::Blank }
    }

    fn with_rules(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        let text = &mut self.boards.source;
        change(&mut text.rules);
        text.entries.source.follow(text.rules);
        self
    }

    /// Every board has this shape. Only a board on one line that is not square needs it said.
    #[must_use]
    pub fn size(self, shape: Shape) -> Self {
        self.with_rules(|rules| rules.required = Some(shape))
    }

    /// Boards may [repeat and skip numbers](crate::Board::with_twins). The blank must then be written as one, and a line
    /// may have no number before its board or after it.
    #[must_use]
    pub fn twins(self) -> Self {
        self.with_rules(|rules| rules.has_twins = true)
    }

    /// Boards come as start, goal, start, goal. Boards that are labelled as starts and goals do not need it said.
    #[must_use]
    pub fn in_pairs(self) -> Self {
        self.with_rules(|rules| rules.in_pairs = true)
    }

    /// Whose direction the letters of a `known_solution` field give, unless its record says.
    #[must_use]
    pub fn moves_of(self, moves_of: MovesOf) -> Self {
        Self { moves_of, ..self }
    }

    /// Says how the values are written. Call it again for each layout that applies.
    #[must_use]
    pub fn layout(self, layout: LineLayout) -> Self {
        self.with_rules(|rules| match layout {
            LineLayout::Columns => rules.by_columns = true,
            LineLayout::Positions => rules.by_positions = true,
            LineLayout::Numbered | LineLayout::Lengths => rules.is_numbered = Some(layout == LineLayout::Numbered),
        })
    }

    /// The first line whose bytes did not decode. It is given once, as soon as the reader has met it.
    pub(super) fn take_undecoded_line(&mut self) -> Option<u64> {
        self.boards.source.entries.source.scanner.take_undecoded_line()
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.pairing.next(&mut self.boards)
    }
}
