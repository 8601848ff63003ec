//! IDA* as Korf (1985) describes it, one node at a time. With a heuristic of zero it is iterative deepening.
//!
//! It serves the weighted search and the trace. `deepening.rs` runs the same iterations on the fast kernels.
//!
//! An iteration follows every path until its f is past the bound. If it finds no solution, each solution was cut off at
//! some node, so the least f that was cut off gives a lower bound, and is the next bound to try.

use super::shared::{Weight, expand, traced};
use crate::{
    Iteration, Result, Technique,
    puzzle::Units,
    search::{
        Techniques,
        progress::Monitor,
        space::{Reached, Space},
        tree::{Automaton, automaton},
    },
};

/// Of the `techniques`, it uses ordering. The `automaton` says which moves may follow a path.
pub(crate) fn ida<S: Space>(
    space: &mut S,
    root: S::Node,
    weight: Weight,
    (techniques, automaton): (Techniques, &Automaton),
    monitor: &Monitor,
) -> Result<()> {
    let (root, mut children) = (Reached::root(root), Vec::new());
    let mut bound = weight.f(space, &root);
    loop {
        monitor.bounds(|bounds| bounds.raise(weight.lower_bound(bound)));
        if monitor.is_settled() {
            return Ok(());
        }
        monitor.with(|progress| progress.iterations.push(Iteration { bound, generated: 0 }));
        let (mut counter, mut least_cut_off) = (monitor.iteration_counter(None), Units::MAX);
        // Each node that waits, with its depth and its state in the automaton, and the turns to the node at hand.
        let (mut stack, mut path) = (vec![(root, 0, automaton::START)], Vec::new());
        while let Some((parent, depth, state)) = stack.pop() {
            path.truncate(depth);
            path.push(parent.turn);
            if space.is_goal(&parent.node) {
                monitor.bounds(|bounds| bounds.offer(path.iter().flat_map(|turn| turn.moves()).collect()));
                return Ok(());
            }
            let frontier = stack.iter().rev().map(|(it, ..)| (it.node, weight.f(space, it) as f64));
            monitor.trace(|| traced(space, (&parent, weight.f(space, &parent) as f64), frontier, stack.len()));
            if !expand(space, &parent, (Automaton::banned(state), Units::MAX), &mut children, &mut counter)? {
                return Ok(());
            }
            if techniques.has(Technique::Ordering) {
                children.sort_by_key(|child| weight.f(space, child));
            }
            for child in children.drain(..).rev() {
                match weight.f(space, &child) {
                    f if f > bound => least_cut_off = least_cut_off.min(f),
                    _ => stack.push((child, depth + 1, automaton.after(state, child.turn.step))),
                }
            }
            counter.stored = counter.stored.max((stack.len() + path.len()) as u64);
        }
        bound = least_cut_off;
    }
}
