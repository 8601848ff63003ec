//! Lists the cheapest solutions by way of the boards, and not of the paths.
//!
//! Where one tile costs thousands of times what others do, a bound leaves room for countless idle moves of the light
//! ones, and no tree search ends. So this first finds the cheapest way to each board that is within the bound. A
//! cheapest solution reaches each of its boards at just that cost.

use hashbrown::HashSet;

use super::{graph::Node, space::VariantSpace};
use crate::{
    Move,
    puzzle::Units,
    search::{
        progress::NodeCounter,
        space::{Closed, Open, Reached, Space},
        tree::Conclusion,
    },
};

const MOST_BYTES: u64 = 300_000_000;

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
        let root = Reached::root(root);
        let mut open = Open::new(root, 0);
        let mut closed = Closed::new(self, &root);
        let mut children = Vec::new();
        while let Some((parent, _)) = open.pop() {
            if closed.beats(self, &parent) || self.is_goal(&parent.node) {
                continue;
            }
            counter.expanded += 1;
            if !counter.allows(self.expand(&[parent], 0, bound, &mut children).ok()?) {
                return Some(Conclusion::Stopped);
            }
            for child in children.drain(..) {
                if closed.add_if_cheaper(self, &child).ok()? {
                    open.push(child, child.g + child.node.h);
                }
            }
            if closed.bytes() + open.bytes() > MOST_BYTES {
                return None;
            }
        }

        // A node is on the stack twice: to be entered, and then, with the count of solutions before it, to be left.
        let mut stack = vec![(root, None)];
        let mut path = Vec::new();
        let mut solutions = 0_u64;
        let mut dead_ends = HashSet::new();
        while let Some((reached, solutions_before)) = stack.pop() {
            let key = self.key(&reached.node);
            if let Some(before) = solutions_before {
                path.pop();
                // A board that led to no solution is never entered again.
                if before == solutions {
                    dead_ends.insert(key);
                }
            } else if closed.g(self, &reached.node) == Some(reached.g) && !dead_ends.contains(&key) {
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
