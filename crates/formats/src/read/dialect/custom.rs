//! What the boards of a file have in common, in whatever container.

use itertools::Itertools;
use taquin_core::{Result, Shape, ensure};

use super::rules::BlankSpelling;

/// What one record shows of its file's custom.
#[derive(Clone, Copy)]
pub struct Custom {
    pub shape: Shape,
    pub blank: BlankSpelling,
    /// Whether the record has a field for its goal.
    pub has_goal: bool,
}

/// Damage turns a board into a smaller rectangle, and never into another square of 3x3 or more.
fn is_large_square(shape: Shape) -> bool {
    shape.rows() == shape.cols() && shape.rows() >= 3
}

impl Custom {
    /// The custom of most of these records. In a tie the likelier board counts, since it is not the damaged one.
    pub fn of_most(records: &[Custom]) -> Option<Custom> {
        let by_blank = records.iter().into_group_map_by(|record| record.blank).into_iter();
        let (blank, _) = by_blank
            .max_by_key(|(blank, voters)| (voters.len(), voters.iter().map(|it| it.shape.cells()).max(), *blank))?;
        let by_shape = records.iter().counts_by(|record| record.shape).into_iter();
        let (shape, _) =
            by_shape.max_by_key(|&(shape, votes)| (votes, is_large_square(shape), shape.cells(), shape))?;
        Some(Custom { shape, blank, has_goal: records.iter().any(|record| record.has_goal) })
    }

    /// Refuses a record that breaks with the custom, as a damaged one would: a 4x4 that has lost its last row can be a
    /// whole 3x4.
    pub fn check(self, record: Custom, is_shape_stated: bool) -> Result<()> {
        let Custom { shape, blank, has_goal } = record;
        let may_differ = is_shape_stated || is_large_square(shape) && is_large_square(self.shape);
        if blank != self.blank {
            ensure!(
                blank != BlankSpelling::Largest,
                "this {shape} board has no blank, and the others do not write theirs as the largest number"
            );
            ensure!(
                blank == BlankSpelling::Mark,
                "this board does not write its blank as the others do, so a value may be lost or wrong"
            );
        }
        ensure!(
            shape == self.shape || may_differ,
            "this board is {shape} where others are {}; if that is meant, write `{shape}` above it",
            self.shape
        );
        ensure!(has_goal || !self.has_goal, "this record has no goal, and others have theirs");
        Ok(())
    }
}
