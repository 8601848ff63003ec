//! Estimates a batch of children, with all their table reads in flight at once.

use super::graph::{Graph, Node, Reads};
use crate::{
    heuristic::variant::{Lookup, MOST_ADDENDS, Sum},
    puzzle::Units,
    sys::prefetch,
};

impl<'a, const CELLS: usize> Graph<'a, CELLS> {
    /// Estimates the nodes from `first` on, and drops those that cannot be solved within `bound`. It reads one table of
    /// each node at a time, so that a node which one table prunes costs no read in the others.
    #[inline(always)]
    pub(super) fn estimate(&self, nodes: &mut Vec<Node<CELLS>>, first: usize, bound: Units, reads: &mut Reads<'a>) {
        let heuristic = self.heuristic;
        let rules = self.rules;
        let fresh = &mut nodes[first..];
        let views = heuristic.wholes.len() + heuristic.sums.len();
        for node in &mut *fresh {
            let is_goal = node.distance == 0 && rules.is_goal(&node.tiles[..rules.shape.cells()]);
            node.h = if is_goal { 0 } else { heuristic.least_cost(node.distance) };
            if let Some(custom) = heuristic.custom.as_ref().filter(|_| !is_goal) {
                node.h = node.h.max(custom.estimate(&node.tiles));
            }
            node.guess = if views == 0 { node.h as f32 } else { 0.0 };
        }
        reads.clear();
        reads.extend((0..fresh.len()).map(|at| (at, &0)));
        keep_within(fresh, reads, bound, |_, _| 0);
        for sum in &heuristic.sums {
            self.add_up(sum, fresh, bound, reads);
        }
        for whole in &heuristic.wholes {
            self.read_whole(whole, fresh, bound, reads);
        }
        let share = 1.0 / views.max(1) as f32;
        for (kept, &(at, _)) in reads.iter().enumerate() {
            fresh[kept] = fresh[at];
            fresh[kept].guess *= share;
        }
        nodes.truncate(first + reads.len());
    }

    #[inline(always)]
    fn add_up(&self, Sum { addends, addend_of }: &Sum, nodes: &mut [Node<CELLS>], bound: Units, reads: &mut Reads<'a>) {
        let lookups = &self.heuristic.addends;
        // An addend changes only when a tile that it sees moves.
        let changed = |node: &Node<CELLS>| addend_of[usize::from(node.moved)].map(usize::from);
        for (at, entry) in reads.iter_mut() {
            if let Some(addend) = changed(&nodes[*at]) {
                *entry = lookups[addend].entry(&nodes[*at].cells, 0);
            }
        }
        prefetch_all(reads);
        keep_within(
            nodes,
            reads,
            bound,
            #[inline(always)]
            |node, entry| {
                if let Some(addend) = changed(node) {
                    node.excesses[addend % MOST_ADDENDS] = entry;
                }
                let excess = |addend: usize| lookups[addend].units(node.excesses[addend % MOST_ADDENDS]);
                addends.clone().map(excess).fold(node.distance, Units::saturating_add)
            },
        );
    }

    #[inline(always)]
    fn read_whole(&self, lookup: &'a Lookup, nodes: &mut [Node<CELLS>], bound: Units, reads: &mut Reads<'a>) {
        let is_multi_tile = self.rules.is_multi_tile;
        for (at, entry) in reads.iter_mut() {
            *entry = lookup.entry(&nodes[*at].cells, if is_multi_tile { nodes[*at].next_axis() } else { 0 });
        }
        prefetch_all(reads);
        // A table of runs leaves the next run out, and every board but a goal needs that.
        keep_within(nodes, reads, bound, |node, entry| lookup.units(entry) + Units::from(is_multi_tile && node.h > 0));
    }
}

/// Gives each listed node one view's value, and keeps in the list those that are still within the bound.
#[inline(always)]
fn keep_within<const CELLS: usize>(
    nodes: &mut [Node<CELLS>],
    reads: &mut Reads,
    bound: Units,
    value_of: impl Fn(&mut Node<CELLS>, u8) -> Units,
) {
    let mut kept = 0;
    for nth in 0..reads.len() {
        let (at, entry) = reads[nth];
        let node = &mut nodes[at];
        let value = value_of(node, *entry);
        (node.h, node.guess) = (node.h.max(value), node.guess + value as f32);
        reads[kept].0 = at;
        kept += usize::from(node.is_within(bound));
    }
    reads.truncate(kept);
}

/// Back to back, the processor overlaps more of these than it would among the arithmetic.
#[inline(always)]
fn prefetch_all(reads: &Reads) {
    for &(_, entry) in reads.iter() {
        prefetch(entry);
    }
}
