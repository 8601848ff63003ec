//! Keeps a small tree from one iteration to the next, as Fringe Search does (Björnsson and others, 2005).
//!
//! A node within one bound is within every higher bound, so the next iteration need not make it again. It starts from
//! the *fringe*: all the moves of kept nodes that have no node yet, because they were pruned or never tried. Every path
//! leaves the kept tree by such a move, so the iteration still follows every path. Having the whole fringe at the start
//! also fills the pipeline at once, and lets the most promising node of the whole tree go first.

use std::{iter, mem};

use itertools::Itertools;

use super::{
    frontier::{CAPACITY, Frontier},
    node::{Child, PackedNode},
};
use crate::{
    Move,
    search::progress::NodeCounter,
    sys::{One, prefetch},
};

/// How many nodes ahead a sweep over the kept tree asks for them.
const SWEEP_LEAD: usize = 32;

/// How the nodes in a workspace's first slots hang together. The root is in slot 0, and a parent is before its children.
pub struct Fringe {
    /// By slot: the [`Child`] that the node grew from, which names its parent and its move.
    links: Box<[u32; CAPACITY]>,
    /// By slot: the set of moves that have a node. It is all zeros between sweeps.
    made: Box<[u8; CAPACITY]>,
    kept: usize,
    /// Whether an iteration was too large to keep. Later ones are larger still.
    pub is_outgrown: bool,
}

impl Default for Fringe {
    fn default() -> Self {
        Fringe { links: bytemuck::zeroed_box(), made: bytemuck::zeroed_box(), kept: 0, is_outgrown: false }
    }
}

impl Fringe {
    pub fn clear(&mut self) {
        (self.kept, self.is_outgrown) = (0, false);
    }

    #[inline(always)]
    pub fn link(&mut self, slot: u16, child: Child<One>) {
        self.links[usize::from(slot)] = child.0.0;
    }

    /// Keeps the tree of a search that found no solution, if it is still whole.
    pub fn keep(&mut self, frontier: &Frontier) {
        (self.kept, self.is_outgrown) = frontier.whole_tree().map_or((0, true), |nodes| (nodes, false));
    }

    /// The moves from the root to a node of a tree that is still whole.
    pub fn path_to(&self, slot: u16) -> Vec<Move> {
        let link = |slot: u32| (slot != 0).then(|| Child(One(self.links[slot as usize])));
        let links = iter::successors(link(slot.into()), |child| link(child.parent().0));
        let mut path = links.map(|child| Move::ALL[child.step().0 as usize]).collect_vec();
        path.reverse();
        path
    }

    /// Starts an iteration from the kept tree, or from the root alone if none is kept for a bound this low or lower.
    ///
    /// Kept nodes are counted as if they were made again, so that an iteration has the same size in every kernel.
    /// Returns false if the counter does not allow that.
    #[inline(always)]
    pub fn reopen<const LINES: usize>(
        &mut self,
        root: PackedNode<LINES>,
        nodes: &mut [PackedNode<LINES>],
        frontier: &mut Frontier,
        counter: &mut NodeCounter,
    ) -> bool {
        if self.kept == 0 || root.budget().left().0 < nodes[0].budget().left().0 {
            (nodes[0], self.kept) = (root, 1);
        }
        if !counter.allows(self.kept as u64 - 1) {
            return false;
        }
        // Every field of every budget rises by as much as the root's. None overflows, since none is above the root's.
        let raise = root.budget().0.0 - nodes[0].budget().0.0;
        let kept = mem::take(&mut self.kept);
        frontier.skip_slots(kept as u16);
        for &link in &self.links[1..kept] {
            let child = Child(One(link));
            self.made[child.parent().0 as usize] |= 1 << child.step().0;
        }
        for slot in (0..kept).rev() {
            prefetch(nodes.as_ptr().wrapping_add(slot).wrapping_sub(SWEEP_LEAD));
            let has_moves = nodes[slot].reopen(raise, mem::take(&mut self.made[slot]));
            frontier.push_if(has_moves, slot as u16, frontier.bucket(nodes[slot].budget()).0);
            counter.expanded += u64::from(!has_moves);
        }
        true
    }
}
