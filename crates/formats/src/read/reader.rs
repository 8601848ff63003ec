//! The reader's front: its options, and its stages joined up.

use std::{io::Read, iter};

use taquin_core::{Goal, MovesOf, Shape};

use super::{
    decode::Encoding,
    dialect::{LineLayout, ReadingRules},
    hint::both_readings,
    pipe::EarlyRecords,
    record::{Item, ReadError, Record},
    records::{Conforming, Pairing, Structured, TextRecords},
};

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
#[must_use]
pub struct BoardReader<R> {
    pub(super) boards: Conforming<R>,
    pairing: Pairing,
    pub(super) moves_of: MovesOf,
    /// The goal of boards that have none of their own.
    pub(super) goal: Goal,
    /// There are none once the start of the input has been read again.
    early: Option<EarlyRecords>,
}

impl<R: Read> BoardReader<R> {
    /// A reader of `input`, which it buffers itself. The text is UTF-8, unless a byte-order mark says otherwise.
    pub fn new(input: R) -> Self {
        Self::with_encoding(input, Encoding::default())
    }

    /// A reader of text in this encoding.
    pub fn with_encoding(input: R, encoding: Encoding) -> Self {
        let boards = Conforming::new(TextRecords::new(Structured::new(input, encoding)));

        BoardReader {
            boards,
            pairing: Pairing::default(),
            moves_of: MovesOf::Blank,
            goal: Goal::BlankLast,
            early: Some(EarlyRecords::default()),
        }
    }

    pub(super) fn with_rules(mut self, change: impl FnOnce(&mut ReadingRules)) -> Self {
        let text = &mut self.boards.source;
        change(&mut text.rules);
        text.entries.source.follow(text.rules);
        self
    }

    /// Every board has this shape. Only a board on one line that is not square needs it said.
    pub fn size(self, shape: Shape) -> Self {
        self.with_rules(|rules| rules.required = Some(shape))
    }

    /// Boards may [repeat and skip numbers](taquin_core::Board::with_twins). The blank must then be written as one, and a line
    /// may have no number before its board or after it.
    pub fn twins(self) -> Self {
        self.with_rules(|rules| rules.has_twins = true)
    }

    /// This value is the blank. The other tiles keep their order, and are numbered from 1.
    pub fn blank(self, value: u16) -> Self {
        self.with_rules(|rules| rules.blank = Some(value))
    }

    /// Boards come as start, goal, start, goal. Boards that are labelled as starts and goals do not need it said.
    pub fn in_pairs(self) -> Self {
        self.with_rules(|rules| rules.in_pairs = true)
    }

    /// Whose direction the letters of a `known_solution` field give, unless its record says.
    pub fn moves_of(self, moves_of: MovesOf) -> Self {
        Self { moves_of, ..self }
    }

    /// Says how the values are written. Call it again for each layout that applies.
    pub fn layout(self, layout: LineLayout) -> Self {
        self.with_rules(|rules| rules.add_layout(layout))
    }

    /// The first line whose bytes did not decode. It is given once, as soon as the reader has met it.
    pub(super) fn take_undecoded_line(&mut self) -> Option<u64> {
        self.boards.source.entries.source.scanner.input.undecoded_line.take()
    }

    fn next_record(&mut self) -> Option<Item> {
        Some(self.pairing.next(&mut self.boards)?.and_then(|record| match record.may_be_positions {
            true => Err(both_readings(&record, &self.goal)),
            false => Ok(record),
        }))
    }

    /// Reads the start of a pipe again, once it has all arrived, and calls void what was given too early.
    fn void_answers(&mut self, has_ended: bool) -> Option<ReadError> {
        let input = &mut self.boards.source.entries.source.scanner.input;
        let is_all = has_ended && !input.is_past_start();
        let early = self.early.take_if(|_| has_ended || input.is_past_start())?;
        let start = input.take_start_if_it_paused()?;
        let mut again = BoardReader::new(&start[..]).with_rules(|rules| *rules = self.boards.source.rules.as_given());
        again.goal = self.goal.clone();
        early.void(iter::from_fn(|| again.next_record()), is_all)
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(void) = self.void_answers(false) {
            return Some(Err(void));
        }
        let Some(item) = self.next_record() else { return self.void_answers(true).map(Err) };
        if let Some(early) = &mut self.early {
            early.add(&item);
        }
        Some(item)
    }
}
