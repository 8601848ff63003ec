//! Gives each start its goal, by their labels or by their order.
//!
//! A file keeps one order. If a goal comes before any board, each goal serves the boards below it. Otherwise each
//! serves the one board above it.

use std::{io::Read, mem};

use super::conformity::Conforming;
use crate::read::{
    dialect::Label,
    record::{Item, LATE_GOAL, Labelled, ReadError, Record, line_of},
};

#[derive(Default)]
enum Order {
    /// Nothing has been read.
    #[default]
    Unknown,
    /// Boards have gone by with no goal.
    NoGoals,
    /// Each start is followed by its goal.
    GoalAfter,
    /// This goal serves the boards below it.
    GoalBefore { goal: Box<Item>, is_used: bool },
}

#[derive(Default)]
pub struct Pairing {
    /// Whether each start and its goal share a line, so that one bad line is a whole pair.
    share_lines: bool,
    order: Order,
}

const NO_GOAL: &str = "this start has no goal after it";
const NO_START: &str = "this goal has no start";

impl Pairing {
    pub fn next(&mut self, boards: &mut Conforming<impl Read>) -> Option<Item> {
        loop {
            let Some(next) = boards.next() else {
                return unused_goal(mem::take(&mut self.order));
            };
            if next.label != Some(Label::Goal) {
                return Some(self.with_goal(next, boards));
            }
            let item = next.item;
            let line = line_of(&item);
            let next_order = Order::GoalBefore { goal: Box::new(item), is_used: false };
            match self.order {
                Order::GoalAfter => return Some(Err(ReadError::new(line, NO_START))),
                // The boards above have been answered for another goal, which the user must be told.
                Order::NoGoals => {
                    self.order = next_order;
                    return Some(Err(ReadError::new(line, LATE_GOAL)));
                }
                _ => {
                    if let Some(fault) = unused_goal(mem::replace(&mut self.order, next_order)) {
                        return Some(fault);
                    }
                }
            }
        }
    }

    fn with_goal(&mut self, next: Labelled, boards: &mut Conforming<impl Read>) -> Item {
        let Labelled { item: start, label, named_goal } = next;
        let in_pairs = boards.source.rules.in_pairs;
        if start.as_ref().is_ok_and(|record| record.goal.is_some()) {
            return start;
        }
        if let Order::GoalBefore { goal, is_used } = &mut self.order {
            *is_used = true;
            let spoilt = |fault: ReadError| ReadError { cause: format!("in the goal: {}", fault.cause), ..fault };
            return join(start?, (**goal).clone().map_err(spoilt)?);
        }
        // A program that pipes a board in may be waiting for its answer, so wait only where a goal is due.
        let is_due = in_pairs || label == Some(Label::Start) || matches!(self.order, Order::GoalAfter);
        let line = line_of(&start);
        let ahead = boards.peek(0, is_due).map(|next| (next.label, line_of(&next.item)));
        if in_pairs && let Some((_, next_line)) = ahead {
            let is_next_a_pair = boards.peek(1, false).is_some_and(|after| line_of(&after.item) == next_line);
            self.share_lines |= next_line == line || is_next_a_pair;
            if self.share_lines && next_line != line {
                return Err(ReadError::new(start?.line, NO_GOAL));
            }
        }
        let goal_follows = match ahead.and_then(|(label, _)| label) {
            Some(Label::Goal) => label.is_some() || !matches!(self.order, Order::NoGoals),
            Some(Label::MaybeGoal) if label.is_some_and(Label::is_start) => true,
            Some(Label::Start) => false,
            _ => in_pairs,
        };
        if goal_follows {
            self.order = Order::GoalAfter;
            // A bad start still takes its goal with it, or every later pair would be out of step.
            let goal = boards.next();
            let start = start?;
            let goal = goal.ok_or(ReadError::new(start.line, NO_GOAL))?.item?;
            return join(start, goal);
        }
        if in_pairs || matches!(self.order, Order::GoalAfter) {
            return Err(ReadError::new(start?.line, NO_GOAL));
        }
        if start.is_ok() {
            self.order = Order::NoGoals;
        }
        start.map(|start| {
            let goal = named_goal.and_then(|goal| goal.spelt_out_for(&start.board).ok());
            Record { goal, ..start }
        })
    }
}

fn unused_goal(order: Order) -> Option<Item> {
    let Order::GoalBefore { goal, is_used: false } = order else { return None };
    Some(goal.and_then(|goal| Err(ReadError::new(goal.line, NO_START))))
}

fn join(start: Record, goal: Record) -> Item {
    let shape = start.board.shape();
    let goal_shape = goal.board.shape();
    if shape != goal_shape {
        return Err(ReadError::new(goal.line, format!("this goal is {goal_shape}, and its start is {shape}")));
    }
    let layout = format!("{}, with the goal on line {}", start.layout, goal.line).into();
    Ok(Record { goal: Some(goal.board.into()), length: start.length.or(goal.length), layout, ..start })
}
