//! IDA* as Korf (1985) describes it, one node at a time. With a heuristic of zero it is iterative deepening.
//!
//! An iteration follows every path until its f is past the bound. If it finds no solution, each solution was cut off at
//! some node, so the least f that was cut off gives a lower bound, and is the next bound to try.
//!
//! This file runs `iddfs`, and `ida` with a weight or a trace. Otherwise `--algorithm ida`, with `--plain` too, is the
//! fast search: `deepening.rs` has its loop over bounds, and `kernels/depth_first.rs` its plain iteration.

use super::{Hook, Searched, Weight, hook::sort_siblings};
use crate::{
    puzzle::Units,
    search::{
        space::{NodeOf, Space},
        tree::{Automaton, automaton},
    },
};

/// The `automaton` says which moves may follow a path. If the search `is_ordered`, children are tried from the least f up.
pub fn ida<S: Space>(
    space: &mut S,
    start: NodeOf<S>,
    weight: Weight,
    automaton: &Automaton,
    is_ordered: bool,
    hook: &mut Hook,
) -> Searched {
    let mut bound = weight.f(space, &start);
    let mut children = Vec::new();
    loop {
        hook.prove(weight.lower_bound(bound))?;
        hook.start_iteration(bound);
        let mut next_bound = Units::MAX;
        // A stack of nodes, each with its depth and its state in the automaton.
        let mut open = vec![(start, 0, automaton::START)];
        let mut path = Vec::new();

        while let Some((node, depth, state)) = open.pop() {
            path.truncate(depth);
            path.push(node.turn);
            if space.is_goal(&node.node) {
                hook.offer(path.iter().flat_map(|turn| turn.moves()).collect());
                return Ok(());
            }
            // Any other board needs one more move, so at the bound it is tested and not expanded.
            if node.g >= bound {
                next_bound = next_bound.min(node.g + 1);
                continue;
            }
            let waiting = open.iter().rev().map(|(it, ..)| (it.node, weight.f(space, it) as f64));
            hook.trace(space, &node, weight.f(space, &node) as f64, || (waiting, open.len()));
            hook.expand_all(space, &[node], Automaton::banned(state), &mut children)?;
            if is_ordered {
                sort_siblings(&mut children, |child| weight.f(space, child));
            }
            for child in children.drain(..).rev() {
                let f = weight.f(space, &child);
                if f > bound {
                    next_bound = next_bound.min(f);
                } else {
                    open.push((child, depth + 1, automaton.after(state, child.turn.step)));
                }
            }
            hook.holds(open.len() + path.len(), 0)?;
        }
        bound = next_bound;
    }
}
