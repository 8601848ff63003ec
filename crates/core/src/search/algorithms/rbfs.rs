//! Recursive best-first search (Korf, 1993): A*'s order of first expansions, in memory that grows only with the depth.
//!
//! It keeps one path, and the children of each node on it. A child's *value* is the lowest f on the frontier below it,
//! as far as that has been explored. The search goes down into the best child until every frontier node there is worse
//! than the best value elsewhere. Then it forgets that subtree, and keeps its value.
//!
//! Every solution crosses the frontier, and the node being expanded has the lowest value on it. So that value gives a
//! lower bound. The recursion has a stack of its own, since a path may be thousands of moves long.

use itertools::Itertools;

use super::{Hook, Searched, Weight, hook::sort_siblings};
use crate::{
    puzzle::Units,
    search::space::{NodeOf, Reached, Space},
};

/// One call of the recursion: the children of one node on the path.
struct Call<N> {
    /// Each with its value, the best first.
    children: Vec<(Reached<N>, Units)>,
    /// The best value outside this node's subtree.
    limit: Units,
}

impl<N> Call<N> {
    fn value(&self, rank: usize) -> Units {
        self.children.get(rank).map_or(Units::MAX, |&(_, value)| value)
    }

    /// Gives the best child the value that came back from below it, and puts it behind the siblings that are no worse.
    fn back_up(&mut self, value: Units) {
        self.children[0].1 = value;
        let place = self.children[1..].partition_point(|&(_, other)| other <= value);
        self.children[..=place].rotate_left(1);
    }
}

pub fn rbfs<S: Space>(space: &mut S, start: NodeOf<S>, weight: Weight, hook: &mut Hook) -> Searched {
    let mut calls = vec![Call { children: vec![(start, weight.f(space, &start))], limit: Units::MAX }];
    let mut children = Vec::new();
    let mut stored = 1;

    while let Some(call) = calls.last() {
        let value = call.value(0);
        if value > call.limit || value == Units::MAX {
            stored -= call.children.len();
            calls.pop();
            if let Some(caller) = calls.last_mut() {
                caller.back_up(value);
            }
            continue;
        }
        let node = call.children[0].0;
        let limit = call.limit.min(call.value(1));
        hook.prove(weight.lower_bound(value))?;
        if space.is_goal(&node.node) {
            hook.offer(calls.iter().flat_map(|call| call.children[0].0.turn.moves()).collect());
            return Ok(());
        }
        hook.trace(space, &node, value as f64, || waiting(&calls));
        hook.expand(space, &node, &mut children)?;
        // A value above the node's own f shows that it has been explored before, and then its children inherit that.
        let inherited = if weight.f(space, &node) < value { value } else { 0 };
        let mut valued = children.drain(..).map(|it| (it, weight.f(space, &it).max(inherited))).collect_vec();
        sort_siblings(&mut valued, |&(_, value)| value);
        stored += valued.len();
        hook.holds(stored, 0)?;
        calls.push(Call { children: valued, limit });
    }
    Ok(())
}

/// The nodes beside the path with their values, best first, and their number.
fn waiting<N: Copy>(calls: &[Call<N>]) -> (impl Iterator<Item = (N, f64)>, usize) {
    let siblings = calls.iter().rev().flat_map(|call| &call.children[1..]).sorted_by_cached_key(|(_, value)| *value);
    let count = siblings.len();
    (siblings.map(|(sibling, value)| (sibling.node, *value as f64)), count)
}
