//! Orders over the open nodes. A node is in several at once, and each drops it once it is seen to be closed.

use std::{cmp::Reverse, collections::BinaryHeap};

/// What a selector knows of a node.
pub struct Figures {
    pub g: f64,
    pub h: f64,
    /// An estimate of the moves to go, whatever they cost.
    pub d: f64,
    pub depth: u32,
    pub is_open: bool,
}

impl Figures {
    pub fn f(&self) -> f64 {
        self.g + self.h
    }
}

/// The least key first, then the least tie-breaker, then the newest node. Neither number may be negative, so that their
/// bits sort as they do.
#[derive(Default)]
pub struct Queue(BinaryHeap<(Reverse<[u64; 2]>, usize)>);

impl Queue {
    pub const BYTES_FOR_A_NODE: usize = 24;

    pub fn push(&mut self, node: usize, key: f64, tie_breaker: f64) {
        self.0.push((Reverse([key.to_bits(), tie_breaker.to_bits()]), node));
    }

    pub fn first(&mut self, nodes: &[Figures]) -> Option<usize> {
        while !nodes[self.0.peek()?.1].is_open {
            self.0.pop();
        }
        self.0.peek().map(|&(_, node)| node)
    }

    pub fn pop_if(&mut self, nodes: &[Figures], is_wanted: impl Fn(&Figures) -> bool) -> Option<usize> {
        let first = self.first(nodes).filter(|&first| is_wanted(&nodes[first]))?;
        self.0.pop();
        Some(first)
    }
}
