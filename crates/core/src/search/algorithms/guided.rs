//! Batched weighted A* (Agostinelli and others, 2019), for a heuristic that is asked about many boards at once.
//!
//! Such a heuristic may overestimate, so the search proves nothing beyond its own space's value for the start.

use super::{Hook, Searched, Stop};
use crate::{
    Result,
    puzzle::Units,
    search::space::{Closed, Open, Reached, Space},
};

/// Gives a priority to each board of a batch, from its tiles and its g.
pub(crate) type Priorities<'a> = &'a mut dyn FnMut(&[(Vec<u8>, Units)]) -> Result<Vec<Units>>;

pub(crate) fn batched_a_star<S: Space>(
    space: &mut S,
    start: Reached<S::Node>,
    batch: usize,
    priorities: Priorities,
    hook: &mut Hook,
) -> Searched {
    let mut open = Open::new(start, 0);
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();
    let mut fresh = Vec::new();
    hook.start_at(space.h(&start.node));

    while open.len() > 0 {
        let unbeaten = std::iter::from_fn(|| open.pop()).filter(|(node, _)| !closed.beats(space, node));
        for (node, _) in unbeaten.take(batch).collect::<Vec<_>>() {
            hook.stop_at_goal(space, &node.node, &closed)?;
            hook.expand(space, &node, &mut children)?;
        }
        for child in children.drain(..) {
            if closed.add_if_cheaper(space, &child)? {
                fresh.push(child);
            }
        }
        hook.holds(closed.len(), closed.bytes() + open.bytes())?;
        if fresh.is_empty() {
            continue;
        }
        let asked: Vec<_> = fresh.iter().map(|child| (space.tiles(&child.node), child.g)).collect();
        for (child, priority) in fresh.drain(..).zip(priorities(&asked)?) {
            // A goal comes before all others.
            open.push(child, if space.is_goal(&child.node) { 0 } else { priority.saturating_add(1) });
        }
        // The heuristic may take far longer than the nodes between two looks at the clock.
        if !hook.counter.may_go_on() {
            return Err(Stop::Over);
        }
    }
    Ok(())
}
