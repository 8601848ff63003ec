//! Greedy best-first search: the least h first, and of those the newest, whatever its g. No board is expanded twice.
//!
//! It proves nothing beyond the heuristic's value for the start, and stops at its first solution.

use super::{Hook, Searched};
use crate::{
    GoalTest,
    search::space::{Closed, NodeOf, Open, Reached, Space},
};

pub fn greedy<S: Space>(space: &mut S, start: NodeOf<S>, test: GoalTest, hook: &mut Hook) -> Searched {
    // The open list breaks ties by g, so each node goes in wrapped as a root, whose g is 0.
    let mut open = Open::new(Reached::root(start), space.h(&start.node));
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();
    hook.prove(space.h(&start.node))?;

    while let Some((Reached { node, .. }, h)) = open.pop() {
        if node.g > 0 && !closed.add_if_new(space, &node)? {
            continue;
        }
        hook.stop_at_goal(space, &node.node, &closed)?;
        hook.trace(space, &node, h as f64, || (open.iter().map(|(it, h)| (it.node.node, h as f64)), open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.drain(..) {
            if test == GoalTest::Made && space.is_goal(&child.node) {
                closed.add_if_new(space, &child)?;
                return hook.stop_at_goal(space, &child.node, &closed);
            }
            if closed.g(space, &child.node).is_none() {
                open.push(Reached::root(child), space.h(&child.node));
            }
        }
        hook.holds(closed.len() + open.len(), closed.bytes() + open.bytes())?;
    }
    Ok(())
}
