//! What the user and the file have said about how values make a board.

use derive_more::Display;
use itertools::Itertools;
use taquin_core::{Board, Error, Result, Shape, bail, choice, ensure, invalid, name_tiles, tile_set_fault, words};

use super::stated_shape::StatedShape;
use crate::read::tokens::{Row, Value, has_written_blank};

/// A shorter line is taken for a row of a grid, unless a size says otherwise.
pub const SMALLEST_ALONE: usize = 9;

choice! {
    /// A way of writing boards that the values alone cannot show.
    #[non_exhaustive]
    pub enum LineLayout {
        /// A number comes before each board. This needs saying only where every line of a file reads both ways.
        Numbered,
        /// A length may come after each board.
        Lengths,
        /// The values run cell by cell, whatever a title says.
        Rows,
        /// The values run down the columns.
        Columns,
        /// The values give each tile's cell, from the blank on, and not each cell's tile.
        Positions,
    }
}

/// The tiles row by row, given them column by column.
pub fn from_columns<T: Copy>(shape: Shape, tiles: &[T]) -> Vec<T> {
    (0..shape.cells()).map(|cell| shape.locate(cell)).map(|(row, col)| tiles[col * shape.rows() + row]).collect()
}

/// The values with 0 for `blank`, and the others in their order from 1.
fn renumbered(values: &[Value], blank: u64) -> Result<Vec<Value>> {
    ensure!(values.iter().any(|value| value.number() == Some(blank)), "there is no {blank}, which is to be the blank");
    let counts_from_zero = u64::from(values.contains(&Value::Number(0)));
    let renumber = |value: &Value| match value.number() {
        Some(number) if number == blank => Value::Number(0),
        Some(number) => Value::Number(number.saturating_add(counts_from_zero) - u64::from(number > blank)),
        None => *value,
    };
    Ok(values.iter().map(renumber).collect())
}

/// How a board writes its blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
pub enum BlankSpelling {
    /// As the number of cells, such as 16.
    #[display("the largest number")]
    Largest,
    /// As `-1`, with tiles that count from 0.
    #[display("-1, with tiles from 0")]
    BelowZero,
    /// As the board's one letter, `b` or `e`.
    #[display("a letter")]
    Letter,
    /// As an empty cell.
    #[display("an empty cell")]
    Gap,
    /// As 0, `-1` or a mark. Damage to a board cannot bring this spelling about, as it can the others.
    #[display("0 or a mark")]
    Mark,
}

impl BlankSpelling {
    fn of(values: &[Value]) -> BlankSpelling {
        let mut letters = values.iter().filter(|value| matches!(value, Value::Letter(_)));
        match values.iter().find(|value| value.is_blank()) {
            Some(Value::Gap) => Self::Gap,
            Some(_) if values.contains(&Value::MinusOne) && values.contains(&Value::Number(0)) => Self::BelowZero,
            Some(_) => Self::Mark,
            None => match (letters.next(), letters.next()) {
                (Some(Value::Letter('b' | 'B' | 'e' | 'E')), None) => Self::Letter,
                _ => Self::Largest,
            },
        }
    }
}

/// A board, and how its blank was written.
pub struct Reading {
    pub board: Board,
    pub blank: BlankSpelling,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadingRules {
    /// The shape that every board must have.
    pub required: Option<Shape>,
    /// What the file last said of the shape.
    pub stated: StatedShape,
    /// Whether a number comes before each board on its line, if the user has said.
    pub is_numbered: Option<bool>,
    /// The value that the user has named as the blank.
    pub blank: Option<u16>,
    /// Whether the user has said that the values run cell by cell.
    pub by_rows: bool,
    pub by_columns: bool,
    pub by_positions: bool,
    /// Numbers may repeat and skip. Any values with one blank are then a board, so nothing may be left to guess.
    pub has_twins: bool,
    /// Boards with no label come as start, goal, start, goal.
    pub in_pairs: bool,
}

impl ReadingRules {
    pub fn add_layout(&mut self, layout: LineLayout) {
        use LineLayout::*;
        match layout {
            Rows => self.by_rows = true,
            Columns => self.by_columns = true,
            Positions => self.by_positions = true,
            Numbered | Lengths => self.is_numbered = Some(layout == Numbered),
        }
    }

    /// The user's rules, without what the file has stated.
    pub fn as_given(self) -> ReadingRules {
        ReadingRules { stated: StatedShape::default(), ..self }
    }

    /// The shape that the user or the file has given.
    pub fn known_shape(self) -> Option<Shape> {
        self.required.or(self.stated.whole())
    }

    /// Refuses a board or a goal that has not the required shape.
    pub fn check_shape(self, noun: &str, shape: Shape) -> Result<()> {
        let size = self.required.unwrap_or(shape);
        ensure!(shape == size, "this {noun} is {shape}, not {size}");
        Ok(())
    }

    /// The shape of a board with this many cells whose rows are not marked.
    pub fn shape_of(self, cells: usize) -> Option<Shape> {
        // Under `2x5`, nine values are a board that has lost one, and no 3x3.
        let is_one_off = self.stated.whole().is_some_and(|stated| stated.cells().abs_diff(cells) == 1);
        match self.required {
            Some(shape) => Some(shape).filter(|shape| shape.cells() == cells),
            None => self.stated.fit(cells).or(Shape::square(cells).filter(|_| !is_one_off)),
        }
    }

    /// The tiles in the order written, with 0 for the blank, or why the values are no whole set.
    pub fn tiles(self, values: &[Value]) -> Result<(Vec<u8>, BlankSpelling)> {
        if let Some(blank) = self.blank {
            return ReadingRules { blank: None, ..self }.tiles(&renumbered(values, blank.into())?);
        }
        let blank = BlankSpelling::of(values);
        let cells = values.len() as u64;
        let is_odd_letter = |value: &&Value| {
            matches!(value, Value::Letter(_)) && value.number().is_none_or(|number| number > cells && !self.has_twins)
        };
        if let Some(Value::Letter(letter)) =
            values.iter().find(is_odd_letter).filter(|_| blank != BlankSpelling::Letter)
        {
            bail!("`{letter}` is not a tile: tiles are numbers, not letters");
        }
        ensure!(values.len() <= Shape::MAX_CELLS, "{cells} cells are more than the largest board, 16x16, has");
        let raised = u64::from(blank == BlankSpelling::BelowZero && !self.has_twins);
        let tile = |value: &Value| match (blank, value, value.number()) {
            (BlankSpelling::Letter, Value::Letter(_), _) => 0,
            (BlankSpelling::Largest, _, Some(number)) if number == cells && !self.has_twins => 0,
            (.., number) => number.map_or(0, |number| number.saturating_add(raised)),
        };
        if !self.has_twins
            && let Some(fault) = tile_set_fault(values.iter().map(tile), raised)
        {
            return Err(fault);
        }
        let byte = |tile| u8::try_from(tile).map_err(|_| invalid!("tile {tile} is above 255, which is the limit"));
        Ok((values.iter().map(tile).map(byte).try_collect()?, blank))
    }

    /// The board that a run of values makes.
    pub fn board(self, shape: Shape, values: &[Value]) -> Result<Reading> {
        let (mut tiles, blank) = self.tiles(values)?;
        if self.by_positions && self.has_twins {
            bail!("positions cannot say which tiles are twins");
        }
        if self.by_rows && (self.by_columns || self.by_positions) || self.by_positions && self.blank.is_some() {
            bail!("the layouts that are given contradict each other, or the blank");
        }
        if self.by_positions {
            let first_cell = u64::from(!values.contains(&Value::Number(0)));
            let no_cell = || invalid!("a position is the number of a cell, and a mark for the blank is none");
            for (tile, value) in values.iter().enumerate() {
                let cell = value.number().and_then(|cell| tiles.get_mut((cell - first_cell) as usize));
                *cell.ok_or_else(no_cell)? = tile as u8;
            }
        }
        if self.by_columns {
            tiles = from_columns(shape, &tiles);
        }
        Ok(Reading {
            board: Board::with_twins(shape, tiles)?,
            blank: if self.by_positions { BlankSpelling::Mark } else { blank },
        })
    }

    /// The board that these rows make, or the index of the row at fault and why.
    pub fn grid(self, rows: &[Row]) -> Result<Reading, (usize, Error)> {
        let located = |(at, row): (usize, &Row)| row.values().map_err(|fault| (at, fault));
        let mut values: Vec<Vec<Value>> = rows.iter().enumerate().map(located).try_collect()?;
        let as_wide = |row: &Row| rows.iter().take(64).filter(|other| other.cells.len() == row.cells.len()).count();
        let model = rows.iter().max_by_key(|row| (as_wide(row), row.cells.len())).expect("a grid has a row");
        let width = model.cells.len();
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.cells.len() != width) {
            let gap = row.gap_under(model).filter(|_| !has_written_blank(values.concat()));
            let Some(gap) = gap else {
                let count = words::count(row.cells.len(), "value");
                let culprit = self.lost_or_doubled(&values.concat(), rows.len() * width);
                return Err((at, invalid!("row {} has {count} where the others have {width}{culprit}", at + 1)));
            };
            values[at].insert(gap, Value::Gap);
        }
        // By columns, each written row is a column of the board.
        let shape = if self.by_columns { Shape::new(width, rows.len()) } else { Shape::new(rows.len(), width) };
        shape.and_then(|shape| self.board(shape, &values.concat())).map_err(|fault| (0, fault))
    }

    /// The end of a sentence that names what `values` lack of a board with this many cells, or have too often.
    pub fn lost_or_doubled(self, values: &[Value], cells: usize) -> String {
        let counts = values.iter().filter_map(|value| value.number()).counts();
        let tiles_where = |is_odd: fn(Option<&usize>) -> bool| {
            (1..cells).filter(|&tile| is_odd(counts.get(&(tile as u64)))).collect_vec()
        };
        let lost = tiles_where(|count| count.is_none());
        let doubled = tiles_where(|count| count > Some(&1));
        match (lost.len(), doubled.len(), values.iter().filter(|value| value.is_blank()).count()) {
            _ if self.has_twins => String::new(),
            (0, 0, 0) if values.len() < cells => ": the blank is missing".into(),
            (0, 0, 2) => ": there are 2 blanks".into(),
            (1, 0, _) => format!(": {} is missing", name_tiles(&lost)),
            (2.., 0, _) => format!(": {} are missing", name_tiles(&lost)),
            (0, 1, _) => format!(": {} is there twice", name_tiles(&doubled)),
            _ => String::new(),
        }
    }
}
