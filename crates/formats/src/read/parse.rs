//! Boards and goals from strings.

use std::{io::Read, iter};

use itertools::Itertools;
use taquin_core::{Board, Goal, Result, Shape, invalid};

use super::{
    Encoding, LineLayout,
    dialect::ReadingRules,
    reader::BoardReader,
    record::Item,
    records::{board_in_field, goal_in_field},
    tokens::Value,
};

/// Parses one board or goal, in any layout that [`BoardReader`] takes.
///
/// ```
/// let parser = taquin::formats::BoardParser::new(Some("2x3".parse()?), true);
/// assert_eq!(parser.board("1 1 2 2 0 5")?.to_string(), "1 1 2/2 0 5");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct BoardParser(ReadingRules);

impl BoardParser {
    /// A parser of boards that have this size, if one is given, and that may have [twins](Board::with_twins).
    pub fn new(size: Option<Shape>, has_twins: bool) -> Self {
        BoardParser(ReadingRules { required: size, has_twins, ..ReadingRules::default() })
    }

    /// The same parser, for which this value, if one is given, [is the blank](BoardReader::blank).
    pub fn blank(self, blank: Option<u16>) -> Self {
        BoardParser(ReadingRules { blank, ..self.0 })
    }

    /// Tells a reader the same.
    pub fn apply<R: Read>(self, reader: BoardReader<R>) -> BoardReader<R> {
        reader.with_rules(|rules| {
            rules.required = self.0.required.or(rules.required);
            rules.has_twins |= self.0.has_twins;
            rules.blank = self.0.blank.or(rules.blank);
        })
    }

    /// A reader of many such boards.
    pub fn reader<R: Read>(self, input: R, encoding: Encoding) -> BoardReader<R> {
        BoardReader::with_encoding(input, encoding).with_rules(|rules| *rules = self.0)
    }

    /// Parses a board.
    ///
    /// # Errors
    /// Unless `text` is one such board.
    pub fn board(self, text: &str) -> Result<Board> {
        only_board(self.reader(text.as_bytes(), Encoding::default()))
    }

    /// Parses a goal.
    ///
    /// # Errors
    /// Unless `text` names a goal, or is one such board with or without open cells.
    pub fn goal(self, text: &str) -> Result<Goal> {
        goal_in_field(text, self.0)
    }
}

#[doc(hidden)]
impl BoardParser {
    /// The same parser, for files that have these layouts and perhaps a goal after each start.
    pub fn laid_out(mut self, layouts: &[LineLayout], in_pairs: bool) -> Self {
        self.0.in_pairs = in_pairs;
        for &layout in layouts {
            self.0.add_layout(layout);
        }
        self
    }

    /// Parses a board that must take every value, so that none can pass for a number before it or a length after it.
    pub fn whole_board(self, text: &str) -> Result<Board> {
        Ok(board_in_field(text, self.0)?.board)
    }

    /// The board of these bytes, whose blank is 0 or the number of cells.
    pub fn board_of_tiles(self, shape: Shape, tiles: &[u8]) -> Result<Board> {
        self.0.check_shape("board", shape)?;
        Ok(self.0.board(shape, &tiles.iter().map(|&tile| Value::Number(tile.into())).collect_vec())?.board)
    }

    /// Parses a file that holds one goal, which may have titles, comments and a size as any board in a file may.
    pub fn goal_in_file(self, text: &str) -> Result<Goal> {
        let is_row = |line: &&str| !line.trim_start().starts_with('#') && !line.trim_end().ends_with(':');
        let bare = text.lines().filter(is_row).join("\n");
        if bare.contains('?') || Goal::named(&bare).is_some() {
            return self.goal(&bare);
        }
        let mut boards = self.reader(text.as_bytes(), Encoding::default()).boards;
        only_board(iter::from_fn(|| boards.next().map(|labelled| labelled.item))).map(Goal::Board)
    }
}

fn only_board(mut items: impl Iterator<Item = Item>) -> Result<Board> {
    match (items.next(), items.next()) {
        (Some(Err(error)), _) | (_, Some(Err(error))) => Err(error.into_error()),
        (Some(Ok(record)), None) => Ok(record.board),
        (Some(_), Some(_)) => Err(invalid!("there is more than one board")),
        (None, _) => Err(invalid!("there is no board")),
    }
}
