//! A* (Hart, Nilsson and Raphael, 1968). With a heuristic of zero it is uniform-cost search.
//!
//! A board is opened again when a cheaper way to it turns up. So some node of a cheapest solution is always open at its
//! true g, whether or not the heuristic is consistent, and the lowest f is a lower bound.

use super::{Hook, Searched, Weight};
use crate::{
    puzzle::Units,
    search::space::{Closed, NodeOf, Open, Space},
};

pub fn a_star<S: Space>(space: &mut S, start: NodeOf<S>, weight: Weight, hook: &mut Hook) -> Searched {
    let mut open = Open::new(start, weight.f(space, &start));
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();
    hook.start_at(space.h(&start.node));

    while let Some((node, f)) = open.pop() {
        closed.prefetch(space, open.first());
        if !closed.close(space, &node)? {
            continue;
        }
        hook.prove_or_beat_the_best(weight.lower_bound(f))?;
        hook.stop_at_goal(space, &node.node, &closed)?;
        let waiting = open.iter().filter(|(it, _)| closed.may_open(space, &it.node));
        hook.trace(space, &node, f as f64, || (waiting.map(|(it, f)| (it.node, f as f64)), open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.iter().filter(|child| !S::CLOSES_LATE || weight.f(space, child) <= f) {
            closed.prefetch(space, Some(&child.node));
        }
        for child in children.drain(..) {
            if closed.admit(space, &child)? {
                open.push(child, weight.f(space, &child));
            }
        }
        hook.holds(closed.len() + if S::CLOSES_LATE { open.len() } else { 0 }, closed.bytes() + open.bytes())?;
    }
    // Every board that could beat the best solution has been expanded.
    if hook.best_cost() < Units::MAX { hook.prove(hook.best_cost()) } else { Ok(()) }
}
