//! Any problem's graph as a [`Space`].

use std::mem;

use super::graph::{Graph, Node, Reads};
use crate::{
    Result,
    puzzle::Units,
    search::space::{NodeOf, Reached, Space, Turn},
};

/// Up to this many distinct boards, remembering them pays.
const FEW_BOARDS: f64 = 1e12;

pub struct VariantSpace<'a, const CELLS: usize> {
    graph: Graph<'a, CELLS>,
    /// By tile: the first that has its class and weight. Boards that differ only within these *kinds* are the same.
    kinds: Vec<u8>,
    /// Room for a batch.
    nodes: Vec<Node<CELLS>>,
    reads: Reads<'a>,
}

impl<'a, const CELLS: usize> VariantSpace<'a, CELLS> {
    pub fn new(graph: &Graph<'a, CELLS>) -> Self {
        let rules = graph.rules;
        let traits = |tile: usize| (rules.classes[tile], rules.weights[tile]);
        let kind = |tile: usize| (0..tile).find(|&other| traits(other) == traits(tile)).unwrap_or(tile) as u8;
        let kinds = (0..rules.shape.cells()).map(kind).collect();
        VariantSpace { graph: graph.with_every_path(), kinds, nodes: Vec::new(), reads: Vec::new() }
    }

    /// Whether A* is likely to be quicker than IDA*. Where many tiles are alike, countless paths lead to each board,
    /// and only a search that remembers boards gets anywhere.
    pub fn suits_a_star(&self) -> bool {
        let mut counts = [0.0; CELLS];
        let mut boards = 1.0;
        for (placed, &kind) in (1..).zip(&self.kinds) {
            counts[usize::from(kind)] += 1.0;
            boards *= f64::from(placed) / counts[usize::from(kind)];
        }
        let is_mostly_alike = counts.iter().any(|&count| 2.0 * count > self.kinds.len() as f64);
        (boards <= FEW_BOARDS || is_mostly_alike) && !self.graph.heuristic.is_sharp(self.graph.rules)
    }
}

impl<const CELLS: usize> Space for VariantSpace<'_, CELLS> {
    type Node = Node<CELLS>;
    type Key = [u8; CELLS];
    type StoredG = u64;

    fn node(&mut self, tiles: &[u8]) -> Result<Node<CELLS>> {
        Ok(self.graph.root_at(tiles))
    }

    fn tiles(&self, node: &Node<CELLS>) -> Vec<u8> {
        node.tiles[..self.kinds.len()].into()
    }

    fn h(&self, node: &Node<CELLS>) -> Units {
        node.h
    }

    fn guess(&self, node: &Node<CELLS>) -> f32 {
        node.guess
    }

    fn moves_to_go(&self, node: &Node<CELLS>) -> u64 {
        let Graph { rules, heuristic, .. } = &self.graph;
        if rules.has_even_weights() {
            return node.h;
        }
        let steps = |tile: usize| heuristic.distance(tile as u8, node.cells[tile]) / rules.weights[tile];
        (1..self.kinds.len()).map(steps).sum()
    }

    fn is_goal(&self, node: &Node<CELLS>) -> bool {
        node.h == 0
    }

    fn key(&self, node: &Node<CELLS>) -> [u8; CELLS] {
        node.tiles.map(|tile| self.kinds[usize::from(tile)])
    }

    fn key_before(&self, mut key: [u8; CELLS], turn: Turn) -> [u8; CELLS] {
        let mut blank = key.iter().position(|&kind| kind == 0).expect("every board has a blank");
        for step in turn.moves() {
            let back = blank.wrapping_add_signed(-self.graph.rules.shape.offset(step));
            key.swap(mem::replace(&mut blank, back), back);
        }
        key
    }

    fn expand(
        &mut self,
        parents: &[NodeOf<Self>],
        banned: u32,
        ceiling: Units,
        children: &mut Vec<NodeOf<Self>>,
    ) -> Result<u64> {
        self.nodes.clear();
        self.nodes.extend(parents.iter().map(|parent| parent.node.without_moves(banned)));
        let generated = self.graph.expand(&mut self.nodes, 0..parents.len(), ceiling, &mut self.reads);
        let reached = |&node: &Node<CELLS>| Reached { node, g: node.g, turn: node.turn };
        children.extend(self.nodes[parents.len()..].iter().map(reached));
        Ok(generated)
    }
}
