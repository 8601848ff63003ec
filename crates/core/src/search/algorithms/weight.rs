//! A weight on the heuristic, which trades a solution's cost for speed (Pohl, 1970).

use crate::{
    puzzle::Units,
    search::space::{NodeOf, Space},
};

/// The W of f = g + W h. It is 1 for a proof.
#[derive(Clone, Copy, PartialEq)]
pub struct Weight(pub f64);

impl Weight {
    pub const ONE: Weight = Weight(1.0);

    #[inline(always)]
    pub(super) fn f<S: Space>(self, space: &S, node: &NodeOf<S>) -> Units {
        let h = space.h(&node.node);
        node.g.saturating_add(if self == Weight::ONE { h } else { (self.0 * h as f64) as Units })
    }

    /// The lower bound that follows if every solution has a node whose f is at least this. No node of a cheapest
    /// solution has an f above W times that solution's cost.
    pub(super) fn lower_bound(self, f: Units) -> Units {
        // The margin keeps an error of rounding from lifting a whole number to the next.
        if self == Weight::ONE { f } else { (f as f64 / self.0 * (1.0 - 1e-14)).ceil() as Units }
    }
}
