//! Breadth-first search. Every turn must cost the same.
//!
//! A board is tested for the goal when it is made. So when the first node of one depth is expanded, all the boards of
//! that depth have been tested, and a solution needs at least one more turn.

use std::collections::VecDeque;

use super::shared::{expand, traced};
use crate::{
    Limit, Result,
    puzzle::Units,
    search::{
        progress::Monitor,
        space::{Closed, Reached, Recorded, Space},
    },
};

/// The root must be no goal.
pub(crate) fn breadth_first<S: Space>(
    space: &mut S,
    root: S::Node,
    memory: u64,
    monitor: &Monitor,
) -> Result<Option<Limit>> {
    let (mut closed, mut queue) = (Closed::new(space, &Reached::root(root)), VecDeque::from([root]));
    let (mut counter, mut children, mut depth) = (monitor.counter(), Vec::new(), None);
    while let Some(node) = queue.pop_front() {
        let (g, turn) = closed.way(&space.key(&node)).expect("a queued node has been seen");
        if depth.replace(g) != Some(g) {
            monitor.bounds(|bounds| bounds.raise(g + 1));
            if monitor.is_settled() {
                break;
            }
        }
        let parent = Reached { node, g, turn };
        let frontier = queue.iter().map(|node| (*node, closed.way(&space.key(node)).map_or(0, |way| way.0) as f64));
        monitor.trace(|| traced(space, (&parent, g as f64), frontier, queue.len()));
        if !expand(space, &parent, (0, Units::MAX), &mut children, &mut counter)? {
            break;
        }
        for child in children.drain(..) {
            let key = space.key(&child.node);
            match closed.record(key, &child, false) {
                Recorded::Kept => queue.push_back(child.node),
                Recorded::Dropped => {}
                Recorded::OutOfMemory => return Ok(Some(Limit::Memory)),
            }
            counter.stored = closed.len() as u64;
            if space.is_goal(&child.node) {
                monitor.bounds(|bounds| bounds.offer(closed.path_to(space, key)));
                return Ok(None);
            }
        }
        if closed.bytes() + (queue.capacity() * size_of::<S::Node>()) as u64 > memory {
            return Ok(Some(Limit::Memory));
        }
    }
    Ok(None)
}
