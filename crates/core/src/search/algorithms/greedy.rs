//! Greedy best-first search and depth-first search. Both expand a board once at most, and stop at their first solution.
//!
//! They prove nothing beyond the heuristic's value for the start.

use super::{Hook, Searched};
use crate::{
    puzzle::Units,
    search::space::{Closed, Open, Reached, Space},
};

/// Which open node is expanded next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Greed {
    /// The one with the least h: greedy best-first search.
    Nearest,
    /// The one with the largest g: depth-first search.
    Deepest,
}

pub(crate) fn greedy<S: Space>(space: &mut S, start: Reached<S::Node>, greed: Greed, hook: &mut Hook) -> Searched {
    // Among equal priorities, the open list puts the largest g first.
    let priority = |space: &S, node: &S::Node| if greed == Greed::Nearest { space.h(node) } else { 0 };
    let mut open = Open::new(start, priority(space, &start.node));
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();
    hook.prove(space.h(&start.node))?;

    while let Some((node, _)) = open.pop() {
        if space.is_goal(&node.node) {
            hook.offer(closed.path_to(space, &node.node));
            return Ok(());
        }
        let shown = |node: &S::Node| match greed {
            Greed::Nearest => space.h(node) as f64,
            Greed::Deepest => closed.g(space, node).unwrap_or(Units::MAX) as f64,
        };
        hook.trace(space, &node, shown(&node.node), || (open.iter().map(|(it, _)| (it, shown(&it))), open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.drain(..) {
            if closed.add_if_new(space, &child)? {
                open.push(child, priority(space, &child.node));
            }
        }
        hook.holds(closed.len(), closed.bytes() + open.bytes())?;
    }
    Ok(())
}
