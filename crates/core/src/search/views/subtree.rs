//! The tree below one node of an iteration, with the value of every pattern of a catalogue at that node.

use crate::{
    Move, Position,
    heuristic::additive::{Catalogue, Reads},
    search::tree::{Automaton, automaton},
};

#[derive(Clone)]
pub(crate) struct Subtree<'a> {
    pub catalogue: &'a Catalogue,
    pub automaton: &'a Automaton,
    pub position: Position,
    pub values: Vec<u8>,
    pub pruning: automaton::State,
    pub moves_left: u8,
}

impl<'a> Subtree<'a> {
    /// A whole iteration, unless its bound is too high for a byte or a table is damaged.
    pub fn whole(catalogue: &'a Catalogue, root: &Position, automaton: &'a Automaton, bound: u64) -> Option<Self> {
        let (values, moves_left) = (catalogue.values(root).ok()?, bound.try_into().ok()?);
        Some(Subtree { catalogue, automaton, position: root.clone(), values, pruning: automaton::START, moves_left })
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        Move::each_in(self.automaton.moves(self.pruning, self.position.blank()))
    }

    /// There must be a move left.
    pub fn after(&self, step: Move) -> Self {
        let mut child = Subtree {
            pruning: self.automaton.after(self.pruning, step),
            moves_left: self.moves_left - 1,
            ..self.clone()
        };
        let home = child.position.step(step).home();
        let mut reads = Reads::default();
        self.catalogue.request(&child.position, home, 0, &mut reads);
        reads.settle(&mut child.values, 0);
        child
    }

    /// The largest sum of any partition.
    pub fn estimate(&self) -> u32 {
        let sum = |patterns: &Vec<usize>| patterns.iter().map(|&number| u32::from(self.values[number])).sum();
        self.catalogue.partitions.iter().map(sum).max().unwrap_or(0)
    }
}
