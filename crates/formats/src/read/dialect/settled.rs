//! All that the first records of a file have settled.

use std::fmt;

use taquin_core::Shape;

use super::{Container, Custom, LineForm};

/// How a file writes its boards. Each part is settled once, by the first records that can show it.
#[derive(Default)]
pub struct Dialect {
    /// By width: whether the file's lines of that many values are boards or rows.
    pub containers: [Option<Container>; Shape::MAX_SIDE + 2],
    pub line_form: Option<LineForm>,
    pub custom: Option<Custom>,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Custom { shape, blank, has_goal }) = self.custom else { return f.write_str("no boards") };
        write!(f, "boards have {} rows of {}, and the blank is {blank}", shape.rows(), shape.cols())?;
        if let Some(form) = self.line_form.filter(|&form| form != LineForm::default()) {
            write!(f, "; lines have {}", form.describe("a board"))?;
        }
        if has_goal { f.write_str("; each record has its goal") } else { Ok(()) }
    }
}
