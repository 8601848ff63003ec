//! All that the first records of a file have settled.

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

impl Dialect {
    pub fn in_words(&self) -> String {
        let Some(Custom { shape, blank, has_goal }) = self.custom else { return "no boards".into() };
        let mut text = format!("boards have {} rows of {}, and the blank is {blank}", shape.rows(), shape.cols());
        if let Some(form) = self.line_form.filter(|&form| form != LineForm::default()) {
            text += &format!("; lines have {}", form.describe("a board"));
        }
        if has_goal { text + "; each record has its goal" } else { text }
    }
}
