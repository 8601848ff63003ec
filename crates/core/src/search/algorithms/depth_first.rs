//! Depth-first search in which no board enters the open list twice. It proves nothing, and stops at its first solution.

use super::{Hook, Searched};
use crate::{
    GoalTest,
    search::space::{Closed, NodeOf, Open, Space},
};

pub fn depth_first<S: Space>(space: &mut S, start: NodeOf<S>, test: GoalTest, hook: &mut Hook) -> Searched {
    // Among equal priorities, the open list puts the largest g first.
    let mut open = Open::new(start, 0);
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();
    hook.prove(space.h(&start.node))?;

    while let Some((node, _)) = open.pop() {
        hook.stop_at_goal(space, &node.node, &closed)?;
        hook.trace(space, &node, node.g as f64, || (open.iter().map(|(it, _)| (it.node, it.g as f64)), open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.drain(..) {
            if closed.add_if_new(space, &child)? {
                open.push(child, 0);
            }
            if test == GoalTest::Made {
                hook.stop_at_goal(space, &child.node, &closed)?;
            }
        }
        hook.holds(closed.len(), closed.bytes() + open.bytes())?;
    }
    Ok(())
}
