//! Bidirectional search: one A* from the start and one from the goal, which look for each other's boards.
//!
//! Until a cheapest solution is found, each side has one of its nodes open at its true g, and the forward one comes
//! first along it. The two rules below each turn that into a lower bound, and the search ends when a solution meets it.

use super::{Hook, Searched};
use crate::{
    Move, Result,
    puzzle::Units,
    search::space::{Closed, Open, Reached, Space},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    /// MM (Holte, Felner, Sharon and Sturtevant, 2016) ranks by max(f, 2g), and expands the side with the lower rank.
    /// One of the two open nodes lies in its own half of the solution, so the lower rank is a lower bound.
    MeetInTheMiddle,
    /// BAE* (Sadhukhan, 2013; Alcázar, Riddle and Barley, 2020) ranks by f plus the error g - h of the opposite
    /// heuristic, and the sides take turns. With consistent heuristics, the mean of their lowest ranks is a lower bound.
    WithError,
}

impl Priority {
    /// `h` is towards the end that this side looks for, and `h_back` towards the one that it started from.
    fn of(self, g: Units, h: Units, h_back: Units) -> Units {
        match self {
            Priority::MeetInTheMiddle => (g + h).max(2 * g),
            Priority::WithError => g + h + g.saturating_sub(h_back),
        }
    }

    fn lower_bound(self, forward: Units, backward: Units) -> Units {
        match self {
            Priority::MeetInTheMiddle => forward.min(backward),
            Priority::WithError => forward.saturating_add(backward).div_ceil(2),
        }
    }
}

/// One of the two searches.
struct Side<S: Space> {
    space: S,
    /// Each board as this side's space has it, and as the other's does.
    open: Open<[S::Node; 2]>,
    closed: Closed<S>,
}

impl<S: Space> Side<S> {
    fn new(space: S, root: [S::Node; 2], priority: Priority) -> Self {
        let open = Open::new(Reached::root(root), priority.of(0, space.h(&root[0]), 0));
        Side { open, closed: Closed::new(&space, &Reached::root(root[0])), space }
    }
}

/// The `forward` space leads to the `goal`, and the `backward` one to the `start`. The two boards must differ.
pub(crate) fn bidirectional<S: Space>(
    mut forward: S,
    mut backward: S,
    start: &[u8],
    goal: &[u8],
    priority: Priority,
    hook: &mut Hook,
) -> Searched {
    let roots = |own: &mut S, other: &mut S, tiles| -> Result<_> { Ok([own.node(tiles)?, other.node(tiles)?]) };
    let start = roots(&mut forward, &mut backward, start)?;
    let goal = roots(&mut backward, &mut forward, goal)?;
    let mut forward = Side::new(forward, start, priority);
    let mut backward = Side::new(backward, goal, priority);
    let mut children = Vec::new();
    let mut twins = Vec::new();
    let mut best = hook.best_cost();
    let mut is_backward = true;

    while let Some((lowest_forward, lowest_backward)) = forward.open.lowest().zip(backward.open.lowest()) {
        hook.prove(priority.lower_bound(lowest_forward, lowest_backward).min(best))?;
        is_backward = if priority == Priority::WithError { !is_backward } else { lowest_backward < lowest_forward };
        let (own, other) = if is_backward { (&mut backward, &mut forward) } else { (&mut forward, &mut backward) };

        let (Reached { node: [node, twin], g, turn }, lowest) = own.open.pop().expect("it has a lowest priority");
        let node = Reached { node, g, turn };
        if own.closed.beats(&own.space, &node) || g + own.space.h(&node.node) >= best {
            continue;
        }
        hook.is_backward = is_backward;
        let waiting = own.open.iter().map(|([node, _], priority)| (node, priority));
        hook.trace(&own.space, &node, lowest as f64, || (waiting, own.open.len()));
        hook.expand(&mut own.space, &node, &mut children)?;
        other.space.expand(&[Reached { node: twin, ..node }], 0, Units::MAX, &mut twins)?;

        let best_before = best;
        for (child, twin) in children.drain(..).zip(twins.drain(..)) {
            if !own.closed.add_if_cheaper(&own.space, &child)? {
                continue;
            }
            let both = Reached { node: [child.node, twin.node], g: child.g, turn: child.turn };
            own.open.push(both, priority.of(child.g, own.space.h(&child.node), other.space.h(&twin.node)));
            if other.closed.g(&other.space, &twin.node).is_some_and(|rest| child.g + rest < best) {
                let rest = Move::undoing(&other.closed.path_to(&other.space, &twin.node));
                let moves = [own.closed.path_to(&own.space, &child.node), rest].concat();
                hook.offer(if is_backward { Move::undoing(&moves) } else { moves });
                best = hook.best_cost();
            }
        }
        let bytes = own.closed.bytes() + own.open.bytes() + other.closed.bytes() + other.open.bytes();
        hook.holds(own.closed.len() + other.closed.len(), bytes)?;
        if best < best_before {
            hook.stop_if_settled()?;
        }
    }
    // A side with nothing open has been through every board that could beat the best solution.
    if best < Units::MAX { hook.prove(best) } else { Ok(()) }
}
