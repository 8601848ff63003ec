//! What most boards of a file have in common, in whatever container.

use std::collections::BTreeMap;

use super::rules::BlankSpelling;
use crate::{Error, Result, Shape};

/// The spelling of a file's blanks and its usual shape. They catch damage that leaves a whole set of tiles: a 4x4 that
/// has lost its last row, with the blank in it, can pass for a 3x4 whose blank is 12.
#[derive(Clone, Copy)]
pub struct Custom {
    blank: BlankSpelling,
    /// The shape of two boards or more, and of all others but one in twenty.
    shape: Option<Shape>,
}

impl Custom {
    /// The custom of these boards. In a tie the larger board counts, since it is not the one that lost a row.
    pub fn of_most(boards: &[(Shape, BlankSpelling)]) -> Option<Custom> {
        let (mut blanks, mut shapes) = (BTreeMap::new(), BTreeMap::new());
        for &(shape, blank) in boards {
            let (votes, cells) = blanks.entry(blank).or_insert((0, 0));
            (*votes, *cells) = (*votes + 1, shape.cells().max(*cells));
            *shapes.entry(shape).or_insert(0) += 1;
        }
        let (blank, _) = blanks.into_iter().max_by_key(|&(_, votes)| votes)?;
        let is_usual = |count: usize| count >= 2 && count + (boards.len() / 20).max(1) >= boards.len();
        Some(Custom { blank, shape: shapes.into_iter().find(|&(_, count)| is_usual(count)).map(|(shape, _)| shape) })
    }

    /// Refuses a board that breaks with the custom as a damaged one would.
    pub fn check(self, shape: Shape, blank: BlankSpelling, is_shape_stated: bool) -> Result<()> {
        let cause = match (blank, self.shape) {
            (BlankSpelling::Largest, _) if blank != self.blank => {
                format!("this {shape} board has no blank, and the others do not write theirs as the largest number")
            }
            _ if blank != self.blank && blank != BlankSpelling::Mark => {
                "this board does not write its blank as the others do, so a value may be lost or wrong".into()
            }
            (_, Some(usual)) if !is_shape_stated && shape.cols() == usual.cols() && shape.rows() < usual.rows() => {
                format!(
                    "this board has {} rows where the others have {}; if none is lost, write `{shape}` above it",
                    shape.rows(),
                    usual.rows()
                )
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(cause))
    }
}
