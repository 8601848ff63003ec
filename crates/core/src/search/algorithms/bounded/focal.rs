//! Focal search, or A*ε (Pearl and Kim, 1982): of the nodes whose f is within the limit, the fewest moves to go.

use super::{Figures, Queue, Selector};

#[derive(Default)]
pub struct Focal {
    /// By f. The limit never falls, so a node that has left for the focal list never comes back.
    waiting: Queue,
    focal: Queue,
}

impl Selector for Focal {
    fn add(&mut self, node: usize, nodes: &[Figures]) {
        self.waiting.push(node, nodes[node].f(), 0.0);
    }

    fn select(&mut self, nodes: &[Figures], limit: f64) -> Option<usize> {
        while let Some(node) = self.waiting.pop_if(nodes, |node| node.f() <= limit) {
            self.focal.push(node, nodes[node].d, nodes[node].f());
        }
        self.focal.first(nodes)
    }
}
