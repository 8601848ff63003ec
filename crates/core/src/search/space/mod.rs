//! The graphs that algorithms move in. The textbook algorithms are written against [`Space`].

mod closed;
mod open;
mod packing;
mod standard;
pub(crate) mod variant;

use std::iter;

use bytemuck::Pod;

use crate::{Move, Result, puzzle::Units};

pub(crate) use closed::{Closed, OutOfMemory};
pub(crate) use open::Open;
pub(crate) use packing::Nibbles;
pub(crate) use standard::{Afresh, StandardSpace, TableValues};

/// What is played as one: a single move, or a whole run in the multi-tile metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub step: Move,
    /// How many cells the blank goes. It is 0 at a root.
    pub run: u8,
}

impl Turn {
    pub const NONE: Turn = Turn { step: Move::Up, run: 0 };

    pub fn moves(self) -> iter::RepeatN<Move> {
        iter::repeat_n(self.step, self.run.into())
    }
}

/// A node, and the end of the way that reached it.
#[derive(Clone, Copy)]
pub struct Reached<N> {
    pub node: N,
    /// What the way from the root costs.
    pub g: Units,
    pub turn: Turn,
}

/// A node of this space, as a search holds it.
pub type NodeOf<S> = Reached<<S as Space>::Node>;

impl<N> Reached<N> {
    pub fn root(node: N) -> Self {
        Reached { node, g: 0, turn: Turn::NONE }
    }
}

/// A cost as a table of boards stores it. A cost that does not fit is stored as the largest that does.
pub trait StoredG: Pod + Into<Units> + TryFrom<Units> {
    const MAX: Self;
}

impl StoredG for u16 {
    const MAX: u16 = u16::MAX;
}

impl StoredG for u64 {
    const MAX: u64 = u64::MAX;
}

/// The boards of one problem, the turns between them, and a heuristic that leads to one end.
///
/// Boards go in and out as the tile in each cell, numbered as the problem's rules number them.
pub trait Space {
    /// A board, with whatever the heuristic carries from a parent to its children.
    type Node: Copy + 'static;
    /// Equal for two nodes just if the problem cannot tell their boards apart.
    type Key: Pod + Eq;
    type StoredG: StoredG;
    /// Whether A* looks a board up in the closed list only when it takes it from the open one. Half of its children are
    /// never taken, so where few are duplicates, that saves half of the table and most of the waiting for it.
    const CLOSES_LATE: bool = false;

    fn node(&mut self, tiles: &[u8]) -> Result<Self::Node>;

    fn tiles(&self, node: &Self::Node) -> Vec<u8>;

    /// A lower bound on the cost from this node to the goal.
    fn h(&self, node: &Self::Node) -> Units;

    /// A guess at what is left to spend, which need not be a bound.
    fn guess(&self, node: &Self::Node) -> f32 {
        self.h(node) as f32
    }

    /// An estimate of the moves from this node to the goal, whatever they cost.
    fn moves_to_go(&self, node: &Self::Node) -> u64 {
        self.h(node)
    }

    fn is_goal(&self, node: &Self::Node) -> bool;

    fn key(&self, node: &Self::Node) -> Self::Key;

    /// The key of the board from which `turn` leads to this one.
    fn key_before(&self, key: Self::Key, turn: Turn) -> Self::Key;

    /// Appends the children of a batch of parents whose g + h is up to `ceiling`, and returns how many children it
    /// made, kept or not. A batch lets the reads of tables overlap.
    ///
    /// Children come in the order up, left, right, down, and shorter runs first. None undoes its parent's turn, or
    /// starts with one of the `banned` moves, which are a set for [`Move::each_in`].
    fn expand(
        &mut self,
        parents: &[NodeOf<Self>],
        banned: u32,
        ceiling: Units,
        children: &mut Vec<NodeOf<Self>>,
    ) -> Result<u64>;
}
