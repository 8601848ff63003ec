//! Depth-first search over batches: a few nodes of one depth are expanded together, and their children come next.

use std::{iter, ops::Range};

use itertools::Itertools;

use super::graph::{Graph, Node};
use crate::{Move, puzzle::Units, search::progress::NodeCounter};

/// Past this many bytes of nodes, the search takes one at a time. Only very light tiles lead so deep.
const CROWDED_BYTES: usize = 32 << 20;

/// The children of one batch, which lie together in the list of nodes.
struct Depth {
    start: usize,
    unexpanded: Range<usize>,
}

impl<const CELLS: usize> Graph<'_, CELLS> {
    /// Shows `visit` each solution that starts with `prefix` and is within the bound. It gives the bound to go on with,
    /// or `None` to end the search. Returns whether the search ran to its end.
    ///
    /// With a `batch` of 1 and no ordering, solutions come in the order of their moves.
    pub(super) fn descend(
        &self,
        prefix: &[Move],
        mut bound: Units,
        batch: usize,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move], &NodeCounter) -> Option<Units>,
    ) -> bool {
        let mut nodes = vec![self.follow(prefix)];
        let mut reads = Vec::new();
        let mut depths = vec![Depth { start: 0, unexpanded: 0..1 }];
        while let Some(Depth { start, unexpanded }) = depths.last_mut() {
            if unexpanded.start == unexpanded.end {
                nodes.truncate(*start);
                depths.pop();
                continue;
            }
            let is_crowded = nodes.len() * size_of::<Node<CELLS>>() > CROWDED_BYTES;
            let parents = unexpanded.start..unexpanded.end.min(unexpanded.start + if is_crowded { 1 } else { batch });
            unexpanded.start = parents.end;
            for at in parents.clone() {
                if nodes[at].h == 0 && nodes[at].g <= bound {
                    let Some(next) = visit(&[prefix, &path_to(&nodes, at)].concat(), counter) else { return false };
                    // Going on from a goal only adds to the cost.
                    (bound, nodes[at].h) = (next, Units::MAX);
                }
            }
            let start = nodes.len();
            let generated = self.expand(&mut nodes, parents.clone(), bound, &mut reads);
            if !counter.allows(generated) {
                return false;
            }
            counter.expanded += parents.len() as u64;
            if self.is_ordered && nodes.len() - start > batch {
                nodes[start..]
                    .select_nth_unstable_by(batch, |a, b| (a.g as f32 + a.guess).total_cmp(&(b.g as f32 + b.guess)));
            }
            depths.push(Depth { start, unexpanded: start..nodes.len() });
        }
        true
    }
}

/// The moves from the first node to this one.
pub fn path_to<const CELLS: usize>(nodes: &[Node<CELLS>], at: usize) -> Vec<Move> {
    let places = iter::successors(Some(at), |&at| Some(nodes[at].parent as usize)).take_while(|&at| at != 0);
    let mut moves = places.flat_map(|at| nodes[at].turn.moves()).collect_vec();
    moves.reverse();
    moves
}
