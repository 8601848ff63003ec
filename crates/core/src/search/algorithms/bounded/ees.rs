//! Explicit Estimation Search (Thayer and Ruml, 2011). It corrects h and d by their mean errors along a node's path, and
//! prefers the node that then seems nearest among those that seem cheap enough, and next the one that seems cheapest.
//!
//! Either is taken only if its corrected f is within the limit. A correction is never negative, so its f is too.

use super::{Figures, Queue, Selector, Weight};

/// A path that comes no nearer has an error of 1 a move, which would put the goal out of all reach.
const LARGEST_ERROR: f64 = 0.999;

#[derive(Default)]
pub struct Ees {
    weight: f64,
    /// By corrected f: all the open nodes, and those that are not in the focal list.
    open: Queue,
    waiting: Queue,
    /// By corrected d.
    focal: Queue,
}

/// A node's corrected f and d. The errors of a path's moves add up to what f, and the depth plus d, have grown by.
fn corrected(root: &Figures, node: &Figures) -> (f64, f64) {
    let moves = f64::from(node.depth.max(1));
    let error_of_d = ((f64::from(node.depth) + node.d - root.d) / moves).clamp(0.0, LARGEST_ERROR);
    let error_of_h = ((node.f() - root.f()) / moves).max(0.0);
    let d = node.d / (1.0 - error_of_d);
    (node.f() + d * error_of_h, d)
}

impl Ees {
    pub fn new(weight: Weight) -> Ees {
        Ees { weight: weight.0, ..Ees::default() }
    }
}

impl Selector for Ees {
    fn add(&mut self, node: usize, nodes: &[Figures]) {
        let (f, d) = corrected(&nodes[0], &nodes[node]);
        self.open.push(node, f, d);
        self.waiting.push(node, f, d);
    }

    fn select(&mut self, nodes: &[Figures], limit: f64) -> Option<usize> {
        let f = |node: &Figures| corrected(&nodes[0], node).0;
        let d = |node: &Figures| corrected(&nodes[0], node).1;
        let cheapest = self.open.first(nodes)?;
        // The cheapest may get cheaper or dearer, so nodes leave the focal list as well as join it.
        let edge = self.weight * f(&nodes[cheapest]);
        while let Some(node) = self.waiting.pop_if(nodes, |node| f(node) <= edge) {
            self.focal.push(node, d(&nodes[node]), f(&nodes[node]));
        }
        while let Some(node) = self.focal.pop_if(nodes, |node| f(node) > edge) {
            self.waiting.push(node, f(&nodes[node]), d(&nodes[node]));
        }
        let nearest = self.focal.first(nodes)?;
        [nearest, cheapest].into_iter().find(|&node| f(&nodes[node]) <= limit)
    }
}
