//! Breadth-first search. Every turn must cost the same.
//!
//! A board is tested for the goal when it is made. So when the first node of one depth is expanded, all the boards of
//! that depth have been tested, and a solution needs at least one more turn.

use std::collections::VecDeque;

use super::{Hook, Searched};
use crate::search::space::{Closed, Reached, Space};

/// The start must be no goal.
pub(crate) fn breadth_first<S: Space>(space: &mut S, start: Reached<S::Node>, hook: &mut Hook) -> Searched {
    // The closed list has each board's g and last turn, so the open list holds just the boards.
    let mut open = VecDeque::from([start.node]);
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();

    while let Some(node) = open.pop_front() {
        let node = closed.reached(space, node).expect("an open board has been recorded");
        hook.prove(node.g + 1)?;
        let with_g = |node: &S::Node| (*node, closed.g(space, node).unwrap_or(0) as f64);
        hook.trace(space, &node, node.g as f64, || (open.iter().map(with_g), open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.drain(..) {
            if closed.add_if_new(space, &child)? {
                open.push_back(child.node);
            }
            if space.is_goal(&child.node) {
                hook.offer(closed.path_to(space, &child.node));
                return hook.holds(closed.len(), 0);
            }
        }
        hook.holds(closed.len(), closed.bytes() + (open.capacity() * size_of::<S::Node>()) as u64)?;
    }
    Ok(())
}
