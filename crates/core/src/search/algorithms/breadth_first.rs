//! Breadth-first search. Every turn must cost the same.
//!
//! A board is tested for the goal when it is made. So when the first node of one depth is expanded, all the boards of
//! that depth have been tested, and a solution needs at least one more turn.

use std::collections::VecDeque;

use super::{
    seen::{Recorded, Seen},
    shared::{expand, traced},
};
use crate::{
    Limit, Result,
    puzzle::Units,
    search::{
        progress::Watch,
        space::{Reached, Space},
    },
};

/// The root must be no goal.
pub(crate) fn breadth_first<S: Space>(
    space: &mut S,
    root: S::Node,
    memory: u64,
    watch: &Watch,
) -> Result<Option<Limit>> {
    let (mut seen, mut queue) = (Seen::new(space, &Reached::root(root)), VecDeque::from([root]));
    let (mut meter, mut children, mut depth) = (watch.meter(), Vec::new(), None);
    while let Some(node) = queue.pop_front() {
        let (spent, turn) = seen.way(&space.key(&node)).expect("a queued node has been seen");
        if depth.replace(spent) != Some(spent) {
            watch.bounds(|bounds| bounds.raise(spent + 1));
            if watch.is_settled() {
                break;
            }
        }
        let parent = Reached { node, spent, turn };
        let frontier = queue.iter().map(|node| (*node, seen.way(&space.key(node)).map_or(0, |way| way.0) as f64));
        watch.trace(|| traced(space, (&parent, spent as f64), frontier, queue.len()));
        if !expand(space, &parent, (0, Units::MAX), &mut children, &mut meter)? {
            break;
        }
        for child in children.drain(..) {
            let key = space.key(&child.node);
            match seen.record(key, &child, false) {
                Recorded::Kept => queue.push_back(child.node),
                Recorded::Dropped => {}
                Recorded::OutOfMemory => return Ok(Some(Limit::Memory)),
            }
            meter.stored = seen.len() as u64;
            if space.is_goal(&child.node) {
                watch.bounds(|bounds| bounds.offer(seen.path_to(space, key)));
                return Ok(None);
            }
        }
        if seen.bytes() + (queue.capacity() * size_of::<S::Node>()) as u64 > memory {
            return Ok(Some(Limit::Memory));
        }
    }
    Ok(None)
}
