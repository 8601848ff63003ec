//! Bidirectional search: one A* from the start and one from the goal, which look for each other's boards.
//!
//! Until a cheapest solution is found, each side has one of its nodes open at its true g, and the forward one comes
//! first along it. The two rules below each turn that into a lower bound, and the search ends when a solution meets it.

use std::collections::BTreeMap;

use super::{Hook, Searched};
use crate::{
    Move, Result,
    puzzle::Units,
    search::space::{Closed, Open, Reached, Space},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Meeting {
    /// MM (Holte, Felner, Sharon and Sturtevant, 2016) ranks by max(f, 2g), and expands the side with the lower rank.
    /// One of the two open nodes lies in its own half of the solution, so the lower rank is a lower bound.
    /// So is the least f of either side, and the sum of their least g with a move between them.
    InTheMiddle,
    /// BAE* (Sadhukhan, 2013; Alcázar, Riddle and Barley, 2020) ranks by f plus the error g - h of the opposite
    /// heuristic, and the sides take turns. With consistent heuristics, the mean of their lowest ranks is a lower bound.
    WithError,
}

impl Meeting {
    /// `h` is towards the end that this side looks for, and `h_back` towards the one that it started from.
    fn of(self, g: Units, h: Units, h_back: Units) -> Units {
        match self {
            Meeting::InTheMiddle => (g + h).max(2 * g),
            Meeting::WithError => g + h + g.saturating_sub(h_back),
        }
    }

    fn lower_bound(self, forward: Units, backward: Units) -> Units {
        match self {
            Meeting::InTheMiddle => forward.min(backward),
            Meeting::WithError => forward.saturating_add(backward).div_ceil(2),
        }
    }
}

/// How often each number occurs.
#[derive(Default)]
struct Counts(BTreeMap<Units, u32>);

impl Counts {
    fn add(&mut self, number: Units) {
        *self.0.entry(number).or_default() += 1;
    }

    fn remove(&mut self, number: Units) {
        match self.0.get_mut(&number) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.0.remove(&number),
        }
    }

    fn least(&self) -> Units {
        self.0.keys().next().copied().unwrap_or(0)
    }
}

/// One of the two searches.
struct Side<S: Space> {
    space: S,
    /// Each board as this side's space has it, and as the other's does.
    open: Open<[S::Node; 2]>,
    closed: Closed<S>,
    /// The f and the g of the open nodes, which only MM counts.
    open_f: Counts,
    open_g: Counts,
}

impl<S: Space> Side<S> {
    fn new(space: S, root: [S::Node; 2], meeting: Meeting) -> Self {
        let open = Open::new(Reached::root(root), meeting.of(0, space.h(&root[0]), 0));
        Side {
            open,
            closed: Closed::new(&space, &Reached::root(root[0])),
            space,
            open_f: Counts::default(),
            open_g: Counts::default(),
        }
    }
}

/// The `forward` space leads to the `goal`, and the `backward` one to the `start`. The two boards must differ.
pub fn bidirectional<S: Space>(
    mut forward: S,
    mut backward: S,
    start: &[u8],
    goal: &[u8],
    meeting: Meeting,
    hook: &mut Hook,
) -> Searched {
    let roots = |own: &mut S, other: &mut S, tiles| -> Result<_> { Ok([own.node(tiles)?, other.node(tiles)?]) };
    let start = roots(&mut forward, &mut backward, start)?;
    let goal = roots(&mut backward, &mut forward, goal)?;
    let mut forward = Side::new(forward, start, meeting);
    let mut backward = Side::new(backward, goal, meeting);
    let mut children = Vec::new();
    let mut twins = Vec::new();
    let mut best = hook.best_cost();
    let mut is_backward = true;

    while let Some((lowest_forward, lowest_backward)) = forward.open.lowest().zip(backward.open.lowest()) {
        let least_f = forward.open_f.least().max(backward.open_f.least());
        let least_g = forward.open_g.least() + backward.open_g.least() + 1;
        hook.prove(meeting.lower_bound(lowest_forward, lowest_backward).max(least_f).max(least_g).min(best))?;
        is_backward = if meeting == Meeting::WithError { !is_backward } else { lowest_backward < lowest_forward };
        let (own, other) = if is_backward { (&mut backward, &mut forward) } else { (&mut forward, &mut backward) };

        let (Reached { node: [node, twin], g, turn }, lowest) = own.open.pop().expect("it has a lowest priority");
        let node = Reached { node, g, turn };
        let f = g + own.space.h(&node.node);
        own.open_f.remove(f);
        own.open_g.remove(g);
        if own.closed.beats(&own.space, &node) || f >= best {
            continue;
        }
        hook.is_backward = is_backward;
        let waiting = own.open.iter().map(|(it, priority)| (it.node[0], priority as f64));
        hook.trace(&own.space, &node, lowest as f64, || (waiting, own.open.len()));
        hook.expand(&mut own.space, &node, &mut children)?;
        other.space.expand(&[Reached { node: twin, ..node }], 0, Units::MAX, &mut twins)?;

        let best_before = best;
        for (child, twin) in children.drain(..).zip(twins.drain(..)) {
            if !own.closed.add_if_cheaper(&own.space, &child)? {
                continue;
            }
            let both = Reached { node: [child.node, twin.node], g: child.g, turn: child.turn };
            let h = own.space.h(&child.node);
            own.open.push(both, meeting.of(child.g, h, other.space.h(&twin.node)));
            if meeting == Meeting::InTheMiddle {
                own.open_f.add(child.g + h);
                own.open_g.add(child.g);
            }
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
