//! What the words above a board say of it: its name, its label, its shape and its goal.

use super::line::Data;
use crate::{
    Goal, Remedy, Shape,
    formats::read::{
        labels::{Label, speaks_of_positions},
        record::{Item, ReadError, Record},
        rules::{LineLayout, Rules},
        stated_shape::StatedShape,
    },
};

/// The titles since the last board.
#[derive(Default)]
pub(super) struct Titles {
    name: Option<String>,
    label: Option<Label>,
    shape: StatedShape,
    speaks_of_positions: bool,
    /// This one holds for the rest of the file.
    pub named_goal: Option<Goal>,
}

impl Titles {
    pub fn add(&mut self, words: String) {
        let named_goal = words.split_once([':', '=']).filter(|(key, _)| Label::of(key) == Some(Label::Goal));
        if let Some(goal) = named_goal.and_then(|(_, name)| Goal::named(name)) {
            self.named_goal = Some(goal);
            return;
        }
        self.shape = StatedShape::in_words(&words).unwrap_or_default().or(self.shape);
        self.label = Label::of(&words).or(self.label);
        self.speaks_of_positions |= speaks_of_positions(&words);
        if words.parse::<Shape>().is_err() {
            self.name = Some(words);
        }
    }

    /// Takes account of a shape in the name on the board's own line, which overrules one in a title.
    pub fn add_name(&mut self, data: &Data, rules: Rules) -> Result<(), ReadError> {
        let Some((name, shape)) = data.name.as_ref().and_then(|it| Some((it, StatedShape::in_words(it)?))) else {
            return Ok(());
        };
        self.shape = shape;
        // Some games write `3x2:4,5,1,2,0,3`, with the width first.
        let is_game_id = name.parse::<Shape>().is_ok()
            && data.text.trim().split_once(':').is_some_and(|(_, rest)| !rest.contains(' '));
        if is_game_id && shape.rows != shape.cols && rules.required.is_none() && data.rows.len() == 1 {
            let cause = format!("`{name}` may be rows by columns, or width by height");
            return Err(ReadError::new(data.line, cause).with_remedy(Remedy::GiveSize));
        }
        Ok(())
    }

    /// A name belongs to the lines right below it. A plain label and a shape hold until the next board.
    pub fn pass_empty_line(&mut self) {
        self.name = None;
        self.label.take_if(|label| matches!(label, Label::MaybeStart | Label::MaybeGoal));
    }

    pub fn shape(&self) -> Option<StatedShape> {
        Some(self.shape).filter(|shape| !shape.is_empty())
    }

    /// The label of a board whose first line bears `own_name`.
    pub fn label(&self, own_name: Option<&str>) -> Option<Label> {
        own_name.and_then(Label::of).or(self.label)
    }

    /// The record with its title for a name, unless the titles contradict it.
    pub fn apply(&mut self, record: Record, rules: Rules) -> Item {
        let shape = record.board.shape();
        // A grid shows its own rows, so it may stand under a size that has the width first.
        if !self.shape.allows(shape) && self.shape.whole() != Some(shape.transposed()) {
            return Err(ReadError::new(
                record.line,
                format!("this board is {shape}, but is said to be {}", self.shape),
            ));
        }
        if self.speaks_of_positions && !rules.by_positions {
            let fault = ReadError::new(record.line, "the title says that these values are the tiles' positions");
            return Err(fault.with_remedy(Remedy::ReadInLayout(LineLayout::Positions.name())));
        }
        Ok(Record { name: record.name.or(self.name.take()), ..record })
    }

    pub fn clear(&mut self) {
        *self = Titles { named_goal: self.named_goal.take(), ..Titles::default() };
    }
}
