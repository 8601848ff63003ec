//! What the user and the file have said about how values make a board.

use super::{
    stated_shape::StatedShape,
    value::{Value, has_written_blank},
};
use crate::{Board, Shape, puzzle::tile_set_fault};

/// A shorter line is taken for a row of a grid, unless a size says otherwise.
pub(super) const SMALLEST_ALONE: usize = 9;

/// A way of writing boards that the values alone cannot show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineLayout {
    /// A number comes before each board. This needs saying only where every line of a file reads both ways.
    Numbered,
    /// A length may come after each board.
    Lengths,
    /// The values run down the columns.
    Columns,
    /// The values give each tile's cell, from the blank on, and not each cell's tile.
    Positions,
}

impl LineLayout {
    /// Every layout.
    pub const ALL: &[LineLayout] = &[Self::Numbered, Self::Lengths, Self::Columns, Self::Positions];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Numbered => "numbered",
            Self::Lengths => "lengths",
            Self::Columns => "columns",
            Self::Positions => "positions",
        }
    }
}

/// The tiles row by row, given them column by column.
pub(super) fn from_columns<T: Copy>(shape: Shape, tiles: &[T]) -> Vec<T> {
    (0..shape.cells()).map(|cell| shape.locate(cell)).map(|(row, col)| tiles[col * shape.rows() + row]).collect()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    /// The shape that every board must have.
    pub required: Option<Shape>,
    /// What the file last said of the shape.
    pub stated: StatedShape,
    pub by_columns: bool,
    pub by_positions: bool,
    /// Numbers may repeat and skip. Any values with one blank are then a board, so nothing may be left to guess.
    pub has_twins: bool,
    /// The text is one field, so its board must take every value: there is no number before it or length after it.
    pub is_field: bool,
}

impl Rules {
    /// The shape of a board with this many cells whose rows are not marked.
    pub fn shape_of(self, cells: usize) -> Option<Shape> {
        match self.required {
            Some(shape) => Some(shape).filter(|shape| shape.cells() == cells),
            None => self.stated.fit(cells).or(Shape::square(cells)),
        }
    }

    /// As `shape_of`, for values that share their line or might be a row: a tiny board needs its size said.
    pub fn sure_shape_of(self, cells: usize) -> Option<Shape> {
        let is_said = self.required.is_some() || self.stated.fit(cells).is_some();
        self.shape_of(cells).filter(|_| cells >= SMALLEST_ALONE || is_said)
    }

    /// The tiles in the order written, with 0 for the blank, or why the values are no whole set.
    pub fn tiles(self, values: &[Value]) -> Result<Vec<u8>, String> {
        if self.has_twins {
            return twin_tiles(values);
        }
        let cells = values.len() as u64;
        let from_zero = values.contains(&Value::Number(0)) && values.contains(&Value::MinusOne);
        // Where no blank is written, the count of cells stands in for it, or else a lone `b`.
        let letters = values.iter().filter(|it| matches!(it, Value::Letter(_))).count();
        let stand_ins = [Value::Number(cells), Value::Letter(cells)].into_iter();
        let mut stand_ins = stand_ins.chain((letters == 1).then_some(Value::Letter(0xb)));
        let stand_in = stand_ins.find(|it| !has_written_blank(values) && values.contains(it));
        let tile = |&value: &Value| {
            value.number().filter(|_| Some(value) != stand_in).map_or(0, |it| it.saturating_add(from_zero.into()))
        };
        match tile_set_fault(values.iter().map(tile), from_zero.into()) {
            None if values.len() <= Shape::MAX_CELLS => Ok(values.iter().map(|value| tile(value) as u8).collect()),
            None => Err(format!("{cells} cells are more than the largest board, 16x16, has")),
            Some(fault) => Err(fault),
        }
    }

    /// The board that a run of values makes.
    pub fn board(self, shape: Shape, values: &[Value]) -> Result<Board, String> {
        let mut tiles = self.tiles(values)?;
        if self.by_positions && self.has_twins {
            return Err("positions cannot say which tiles are twins".into());
        }
        if self.by_positions {
            let first_cell = u64::from(!values.contains(&Value::Number(0)));
            for (tile, value) in values.iter().enumerate() {
                let cell = value.number().and_then(|cell| tiles.get_mut((cell - first_cell) as usize));
                *cell.ok_or("a position is the number of a cell, and a mark for the blank is none")? = tile as u8;
            }
        }
        if self.by_columns {
            tiles = from_columns(shape, &tiles);
        }
        Board::with_twins(shape, tiles).map_err(|error| error.to_string())
    }

    /// The board whose values were written in lines of one length. By columns, each such line is a column.
    pub fn board_in_lines(self, written: Shape, values: &[Value]) -> Result<Board, String> {
        self.board(if self.by_columns { written.transposed() } else { written }, values)
    }
}

fn twin_tiles(values: &[Value]) -> Result<Vec<u8>, String> {
    let tile = |value: &Value| {
        value.number().map_or(Ok(0), |number| {
            u8::try_from(number).map_err(|_| format!("tile {number} is above 255, which is the limit"))
        })
    };
    let tiles: Vec<u8> = values.iter().map(tile).collect::<Result<_, _>>()?;
    match tiles.iter().filter(|&&tile| tile == 0).count() {
        0 => Err("there is no blank".into()),
        1 => Ok(tiles),
        blanks => Err(format!("there are {blanks} blanks")),
    }
}
