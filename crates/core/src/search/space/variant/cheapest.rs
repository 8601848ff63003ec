//! Lists the cheapest solutions by way of the boards, and not of the paths.
//!
//! Where one tile costs thousands of times what others do, a bound leaves room for countless idle moves of the light
//! ones, and no tree search ends. So this first finds the cheapest way to each board that is within the bound. A
//! cheapest solution reaches each of its boards at just that cost.

use std::{cmp::Reverse, collections::BinaryHeap};

use hashbrown::HashMap;

use super::{graph::Node, space::VariantSpace};
use crate::{
    Move,
    puzzle::Units,
    search::{
        progress::NodeCounter,
        space::{Reached, Space},
        tree::Conclusion,
    },
};

const MOST_BYTES: usize = 300_000_000;

impl<const CELLS: usize> VariantSpace<'_, CELLS> {
    /// Shows `visit` each cheapest solution, if that costs up to `bound`, in the order of their moves until it returns
    /// false. Every turn must be one move. There is no conclusion if the boards do not fit in memory.
    pub(super) fn each_cheapest(
        &mut self,
        root: Node<CELLS>,
        bound: Units,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Option<Conclusion> {
        let (mut nodes, mut children) = (vec![Reached::root(root)], Vec::new());
        let (mut least, mut open): (HashMap<_, Units>, _) =
            (HashMap::from([(self.key(&root), 0)]), BinaryHeap::from([Reverse((0, 0))]));
        while let Some(Reverse((_, at))) = open.pop() {
            let parent = nodes[at];
            if least[&self.key(&parent.node)] < parent.g || self.is_goal(&parent.node) {
                continue;
            }
            counter.expanded += 1;
            if !counter.allows(self.expand(&[parent], 0, bound, &mut children).ok()?) {
                return Some(Conclusion::Stopped);
            }
            for child in children.drain(..) {
                let known = least.entry(self.key(&child.node)).or_insert(Units::MAX);
                if child.g < *known {
                    *known = child.g;
                    open.push(Reverse((child.g + child.node.h, nodes.len())));
                    nodes.push(child);
                }
            }
            if size_of_val(&nodes[..]) > MOST_BYTES {
                return None;
            }
        }

        // A node is on the stack twice: to be entered, and then, with the count of solutions before it, to be left.
        let (mut stack, mut path, mut solutions) = (vec![(nodes[0], None)], Vec::new(), 0_u64);
        while let Some((reached, solutions_before)) = stack.pop() {
            let key = self.key(&reached.node);
            if let Some(before) = solutions_before {
                path.pop();
                // A board that led to no solution is never entered again.
                if before == solutions {
                    least.remove(&key);
                }
            } else if least.get(&key) == Some(&reached.g) {
                path.extend(reached.turn.moves());
                stack.push((reached, Some(solutions)));
                if self.is_goal(&reached.node) {
                    solutions += 1;
                    if !visit(&path) {
                        return Some(Conclusion::Stopped);
                    }
                } else if !counter.allows(self.expand(&[reached], 0, bound, &mut children).ok()?) {
                    return Some(Conclusion::Stopped);
                }
                stack.extend(children.drain(..).rev().map(|child| (child, None)));
            }
        }
        Some(Conclusion::Exhausted(1))
    }
}
