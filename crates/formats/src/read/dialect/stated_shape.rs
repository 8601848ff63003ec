//! What a file says of its boards' shape, which may be only one side.

use std::fmt;

use itertools::Itertools;
use taquin_core::Shape;

pub const ROWS: &[&str] = &["rows", "height", "nrows"];
pub const COLS: &[&str] = &["cols", "columns", "width", "ncols"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatedShape {
    pub rows: Option<usize>,
    pub cols: Option<usize>,
}

impl From<Shape> for StatedShape {
    fn from(shape: Shape) -> Self {
        StatedShape { rows: Some(shape.rows()), cols: Some(shape.cols()) }
    }
}

impl StatedShape {
    /// The shape that a title names, as `Easy 3x4 boards`, `rows: 2` and `2 rows, 8 columns` do. A title that names
    /// several says nothing.
    pub fn in_words(text: &str) -> Option<StatedShape> {
        let text = text.to_lowercase().replace(" x ", "x").replace(" × ", "x").replace('×', "x");
        let words = text.split(|mark: char| !mark.is_alphanumeric()).filter(|it| !it.is_empty()).collect_vec();
        let mut shapes = words.iter().filter(|word| word.contains('x')).filter_map(|word| word.parse::<Shape>().ok());
        if let Some(shape) = shapes.next() {
            return shapes.all(|other| other == shape).then_some(shape.into());
        }
        let number_comes_first = words.first()?.parse::<usize>().is_ok();
        let side = |keys: &[&str]| {
            let pairs = words.iter().tuple_windows().map(|(a, b)| if number_comes_first { (b, a) } else { (a, b) });
            pairs.filter(|(key, _)| keys.contains(key)).find_map(|(_, number)| number.parse().ok())
        };
        let stated = StatedShape { rows: side(ROWS), cols: side(COLS) };
        // In a longer text, such as "the first 10 rows of the log", a side is not that of a board.
        (!stated.is_empty() && words.len() <= 2 * stated.rows.iter().chain(&stated.cols).count()).then_some(stated)
    }

    pub fn is_empty(self) -> bool {
        self == StatedShape::default()
    }

    /// The shape, if both sides are stated.
    pub fn whole(self) -> Option<Shape> {
        Shape::new(self.rows?, self.cols?).ok()
    }

    /// The shape with this many cells that agrees with the statement.
    pub fn fit(self, cells: usize) -> Option<Shape> {
        let rows = self.rows.or_else(|| cells.checked_div(self.cols?))?;
        Shape::new(rows, cells.checked_div(rows)?).ok().filter(|&shape| shape.cells() == cells && self.allows(shape))
    }

    pub fn allows(self, shape: Shape) -> bool {
        self.rows.is_none_or(|rows| rows == shape.rows()) && self.cols.is_none_or(|cols| cols == shape.cols())
    }

    /// This statement, with the other's side where it has none.
    pub fn or(self, other: StatedShape) -> StatedShape {
        StatedShape { rows: self.rows.or(other.rows), cols: self.cols.or(other.cols) }
    }
}

impl fmt::Display for StatedShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.rows, self.cols) {
            (Some(rows), Some(cols)) => write!(f, "{rows}x{cols}"),
            (Some(rows), None) => write!(f, "{rows} rows high"),
            (None, Some(cols)) => write!(f, "{cols} columns wide"),
            (None, None) => f.write_str("of any shape"),
        }
    }
}
