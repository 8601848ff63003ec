//! What the words above a board say of it: its name, its label, its shape and its goal.

use std::mem;

use taquin_core::{Goal, Remedy, Result, Shape, bail, invalid};

use crate::read::{
    dialect::{Label, ReadingRules, StatedShape, speaks_of_positions},
    record::{LATE_GOAL, Labelled, ReadError, Record},
    tokens::Line,
};

/// A goal that a title such as `Goal: snail` names for all the boards below it.
struct NamedGoal {
    line: u64,
    goal: Result<Goal>,
    is_used: bool,
}

/// The titles since the last board.
#[derive(Default)]
pub struct Titles {
    name: Option<String>,
    label: Option<Label>,
    shape: StatedShape,
    label_line: u64,
    /// Whether a goal must follow the label.
    announces_goal: bool,
    pub is_below_start: bool,
    /// Whether any title of the file so far says that the values are the tiles' positions.
    speaks_of_positions: bool,
    named_goal: Option<NamedGoal>,
    /// Whether a board has gone by with no named goal above it.
    has_had_board_without_goal: bool,
}

impl Titles {
    /// Returns the error of a goal that this title shows to be unused or lost.
    pub fn add(&mut self, line: u64, words: String) -> Option<Labelled> {
        let goal_name = words.split_once([':', '=']).filter(|(key, _)| Label::of(key) == Some(Label::Goal));
        if let Some((_, name)) = goal_name.filter(|(_, name)| !name.is_empty() && StatedShape::in_words(name).is_none())
        {
            let unknown = || {
                invalid!(
                    "line {line} names the goal `{}`, and the goals are {}",
                    name.trim().escape_debug(),
                    Goal::NAMES
                )
            };
            let unused = self.finish();
            self.named_goal = Some(NamedGoal { line, goal: Goal::named(name).ok_or_else(unknown), is_used: false });
            return unused.map(Labelled::fault);
        }
        self.shape = StatedShape::in_words(&words).unwrap_or_default().or(self.shape);
        let mut lost_goal = None;
        if let Some(label) = Label::of(&words) {
            lost_goal = if label == Label::Start { self.lost_goal() } else { None };
            let is_final = self.is_below_start && words.to_lowercase().starts_with("final");
            (self.label, self.label_line, self.announces_goal) = (Some(label), line, label == Label::Goal || is_final);
        }
        self.speaks_of_positions |= speaks_of_positions(&words);
        if words.parse::<Shape>().is_err() {
            self.name = Some(words);
        }
        lost_goal
    }

    /// The fault of a title such as `Goal:` that no board follows.
    pub fn lost_goal(&mut self) -> Option<Labelled> {
        let item = Err(ReadError::new(self.label_line, "the goal that this line announces is missing"));
        mem::take(&mut self.announces_goal).then_some(Labelled { item, label: Some(Label::Goal), named_goal: None })
    }

    /// Takes account of a shape in the name on the board's own line, which overrules one in a title.
    pub fn add_name(&mut self, line: &Line, rules: ReadingRules) -> Result<()> {
        let Some((name, shape)) = line.name.as_ref().and_then(|it| Some((it, StatedShape::in_words(it)?))) else {
            return Ok(());
        };
        self.shape = shape;
        // Some games write `3x2:4,5,1,2,0,3`, with the width first.
        let is_game_id = name.parse::<Shape>().is_ok()
            && line.text.trim().split_once(':').is_some_and(|(_, rest)| !rest.contains(' '));
        if is_game_id && shape.rows != shape.cols && rules.required.is_none() && line.is_one_row() {
            return Err(invalid!("`{name}` may be rows by columns, or width by height").with_remedy(Remedy::GiveSize));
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
    pub fn apply(&mut self, record: Record, rules: ReadingRules) -> Result<Record> {
        let shape = record.board.shape();
        // A grid shows its own rows, so it may stand under a size that has the width first.
        if !self.shape.allows(shape) && self.shape.whole() != Some(shape.transposed()) {
            bail!("this board is {shape}, but is said to be {}", self.shape);
        }
        if let Some(NamedGoal { goal: Err(fault), .. }) = &self.named_goal {
            return Err(fault.clone());
        }
        let may_be_positions = self.speaks_of_positions && !rules.by_positions && !rules.by_rows;
        Ok(Record { name: record.name.or(self.name.take()), may_be_positions, ..record })
    }

    /// The named goal for the board at hand.
    pub fn named_goal(&mut self) -> Option<Goal> {
        self.has_had_board_without_goal |= self.named_goal.is_none();
        let named = self.named_goal.as_mut()?;
        named.is_used = true;
        named.goal.clone().ok()
    }

    pub fn clear(&mut self) {
        (self.name, self.label, self.shape, self.announces_goal) = Default::default();
    }

    /// The error of a named goal that no board follows, since it was then meant for those above.
    pub fn finish(&mut self) -> Option<ReadError> {
        let unused = self.named_goal.take().filter(|named| !named.is_used && self.has_had_board_without_goal)?;
        Some(ReadError::new(unused.line, LATE_GOAL))
    }
}
