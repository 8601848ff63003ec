//! Dynamic Potential Search (Gilon, Felner and Stern, 2016): the node with the greatest potential, (limit - g) / h.
//!
//! A potential is at least 1 just if f is within the limit, so only such nodes are ranked.

use super::{Figures, Queue, Selector};

#[derive(Default)]
pub struct Dps {
    limit: f64,
    /// By the inverse of the potential, under that limit.
    ranked: Queue,
}

impl Dps {
    fn rank(&mut self, place: usize, node: &Figures) {
        if node.is_open && node.f() <= self.limit {
            let inverse = if node.h == 0.0 { 0.0 } else { node.h / (self.limit - node.g) };
            self.ranked.push(place, inverse, node.h);
        }
    }
}

impl Selector for Dps {
    fn add(&mut self, node: usize, nodes: &[Figures]) {
        self.rank(node, &nodes[node]);
    }

    fn select(&mut self, nodes: &[Figures], limit: f64) -> Option<usize> {
        if limit > self.limit {
            *self = Dps { limit, ranked: Queue::default() };
            for (place, node) in nodes.iter().enumerate() {
                self.rank(place, node);
            }
        }
        self.ranked.first(nodes)
    }
}
