//! What several algorithms need: a weight on the heuristic, and the one way to expand a node.

use crate::{
    Result,
    puzzle::Units,
    search::{
        progress::{FRONTIER_SHOWN, Monitor, NodeCounter, Traced},
        space::{Reached, Space},
    },
};

/// The W of f = g + W h. It is 1 for a proof.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Weight(pub f64);

impl Weight {
    pub const ONE: Weight = Weight(1.0);

    #[inline(always)]
    pub(super) fn f<S: Space>(self, space: &S, reached: &Reached<S::Node>) -> Units {
        let estimate = space.h(&reached.node);
        reached.g.saturating_add(if self == Weight::ONE { estimate } else { (self.0 * estimate as f64) as Units })
    }

    /// The lower bound that follows if every solution has a node whose f is at least this. No node of a cheapest
    /// solution has an f above W times that solution's cost.
    pub(super) fn lower_bound(self, f: Units) -> Units {
        // The margin keeps an error of rounding from lifting a whole number to the next.
        if self == Weight::ONE { f } else { (f as f64 / self.0 * (1.0 - 1e-14)).ceil() as Units }
    }
}

/// Makes a node's children, and counts them. Returns false if a limit has ended the search.
#[inline(always)]
pub(super) fn expand<S: Space>(
    space: &mut S,
    parent: &Reached<S::Node>,
    (banned, ceiling): (u32, Units),
    children: &mut Vec<Reached<S::Node>>,
    counter: &mut NodeCounter,
) -> Result<bool> {
    counter.expanded += 1;
    Ok(counter.allows(space.expand(std::slice::from_ref(parent), banned, ceiling, children)?))
}

/// A node that is about to be expanded, with its rank, for the trace. `frontier` has the other nodes that wait.
#[cold]
pub(super) fn traced<S: Space>(
    space: &S,
    (reached, rank): (&Reached<S::Node>, f64),
    frontier: impl Iterator<Item = (S::Node, f64)>,
    frontier_size: usize,
) -> Traced {
    Traced {
        tiles: space.tiles(&reached.node),
        moves: reached.turn.moves().collect(),
        g: reached.g,
        estimate: space.h(&reached.node),
        rank,
        is_backward: false,
        frontier: frontier.take(FRONTIER_SHOWN).map(|(node, rank)| (space.tiles(&node), rank)).collect(),
        frontier_size,
    }
}

/// Takes a heuristic's value for the start as a lower bound.
pub(crate) fn accept_estimate(estimate: Units, monitor: &Monitor) {
    monitor.with(|progress| {
        progress.estimate = estimate;
        progress.bounds.raise(estimate);
    });
}
