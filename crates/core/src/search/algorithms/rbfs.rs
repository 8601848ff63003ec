//! Recursive best-first search (Korf, 1993): A*'s order of first expansions, in memory that grows only with the depth.
//!
//! It keeps one path, and the children of each node on it. A child's *value* is the lowest f on the frontier below it,
//! as far as that has been explored. The search goes down into the best child until every frontier node there is worse
//! than the best value elsewhere. Then it forgets that subtree, and keeps its value.
//!
//! Every solution crosses the frontier, and the node being expanded has the lowest value on it. So that value gives a
//! lower bound. The recursion has a stack of its own, since a path may be thousands of moves long.

use super::shared::{Weight, expand, traced};
use crate::{
    Result,
    puzzle::Units,
    search::{
        progress::Monitor,
        space::{Reached, Space},
    },
};

/// The children of one node on the path.
struct Call<N> {
    /// Each with its value, the best first.
    children: Vec<(Reached<N>, Units)>,
    /// The best value outside this node's subtree.
    limit: Units,
}

pub(crate) fn rbfs<S: Space>(space: &mut S, root: S::Node, weight: Weight, monitor: &Monitor) -> Result<()> {
    let (root, mut counter, mut children) = (Reached::root(root), monitor.counter(), Vec::new());
    let mut calls = vec![Call { children: vec![(root, weight.f(space, &root))], limit: Units::MAX }];
    let (mut highest_value, mut stored) = (None, 1);
    while let Some(call) = calls.last() {
        let best = call.children.first().copied();
        let Some((parent, value)) = best.filter(|&(_, value)| value <= call.limit && value < Units::MAX) else {
            stored -= call.children.len();
            calls.pop();
            // The node whose children these were gets their best value, and goes behind the siblings that are no worse.
            let Some(Call { children: siblings, .. }) = calls.last_mut() else { break };
            siblings[0].1 = best.map_or(Units::MAX, |(_, value)| value);
            let place = siblings[1..].partition_point(|sibling| sibling.1 <= siblings[0].1);
            siblings[..=place].rotate_left(1);
            continue;
        };
        let limit = call.children.get(1).map_or(call.limit, |second| second.1.min(call.limit));
        if highest_value < Some(value) {
            highest_value = Some(value);
            monitor.bounds(|bounds| bounds.raise(weight.lower_bound(value)));
            if monitor.is_settled() {
                break;
            }
        }
        if space.is_goal(&parent.node) {
            monitor.bounds(|bounds| bounds.offer(calls.iter().flat_map(|it| it.children[0].0.turn.moves()).collect()));
            break;
        }
        monitor.trace(|| {
            let mut waiting: Vec<_> = calls.iter().rev().flat_map(|call| &call.children[1..]).collect();
            waiting.sort_by_key(|(_, value)| *value);
            traced(
                space,
                (&parent, value as f64),
                waiting.iter().map(|(it, value)| (it.node, *value as f64)),
                waiting.len(),
            )
        });
        if !expand(space, &parent, (0, Units::MAX), &mut children, &mut counter)? {
            break;
        }
        // A value above the node's own f shows that it has been explored before, and then its children inherit that.
        let inherited = if weight.f(space, &parent) < value { value } else { 0 };
        let mut valued: Vec<_> = children.drain(..).map(|it| (it, weight.f(space, &it).max(inherited))).collect();
        valued.sort_by_key(|&(_, value)| value);
        stored += valued.len();
        counter.stored = counter.stored.max(stored as u64);
        calls.push(Call { children: valued, limit });
    }
    Ok(())
}
