//! Breadth-first search. Every turn must cost the same.
//!
//! When the first node of one depth is taken, all the boards of smaller depths have been tested for the goal, so no
//! solution is shorter. If boards are tested when they are made, so have those of that depth.

use std::collections::VecDeque;

use super::{Hook, Searched};
use crate::{
    GoalTest,
    search::space::{Closed, NodeOf, Space},
};

/// The start must be no goal.
pub fn breadth_first<S: Space>(space: &mut S, start: NodeOf<S>, test: GoalTest, hook: &mut Hook) -> Searched {
    // The closed list has each board's g and last turn, so the open list holds just the boards.
    let mut open = VecDeque::from([start.node]);
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();

    while let Some(node) = open.pop_front() {
        let node = closed.reached(space, node).expect("an open board has been recorded");
        hook.prove(if test == GoalTest::Made { node.g + 1 } else { node.g })?;
        hook.stop_at_goal(space, &node.node, &closed)?;
        let with_g = |node: &S::Node| (*node, closed.g(space, node).unwrap_or(0) as f64);
        hook.trace(space, &node, node.g as f64, || (open.iter().map(with_g), open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.drain(..) {
            if closed.add_if_new(space, &child)? {
                open.push_back(child.node);
            }
            if test == GoalTest::Made {
                hook.holds(closed.len(), 0)?;
                hook.stop_at_goal(space, &child.node, &closed)?;
            }
        }
        hook.holds(closed.len(), closed.bytes() + (open.capacity() * size_of::<S::Node>()) as u64)?;
    }
    Ok(())
}
