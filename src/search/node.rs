//! A node of the batched search: one cache line on 4x4.

use bytemuck::{Pod, Zeroable};

use crate::{Move, pdb::PackedPattern};

/// What a node is, apart from where its tiles are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    /// The automaton's state, without its moves.
    pub pruning: u16,
    /// The moves that the bound leaves.
    pub left: u16,
    /// By view: half of what `left` exceeds the view's sum by. A rising entry costs one.
    pub slack: [u8; 2],
    pub blank: u8,
    /// The moves to try, as a set.
    pub moves: u8,
}

impl Head {
    #[inline(always)]
    pub fn is_solved(&self) -> bool {
        self.left == 2 * u16::from(self.slack[0])
    }

    /// Lower for a node that is likelier to lead to a solution soon: one near its end, with slack to spare.
    #[inline(always)]
    pub fn doubt(&self) -> i32 {
        i32::from(self.left) - 4 * (i32::from(self.slack[0]) + i32::from(self.slack[1]))
    }

    /// The sum of both views.
    #[inline(always)]
    pub fn guess(&self) -> u32 {
        2 * (u32::from(self.left) - u32::from(self.slack[0]) - u32::from(self.slack[1]))
    }
}

/// For boards of up to `CELLS` cells, and up to `SLOTS` patterns in both views together.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<const CELLS: usize, const SLOTS: usize> {
    pub head: Head,
    /// By cell: its tile's slot in each view, four bits each.
    pub owners: [u8; CELLS],
    pub patterns: [PackedPattern; SLOTS],
}

impl<const CELLS: usize, const SLOTS: usize> Node<CELLS, SLOTS> {
    pub const EMPTY: Self =
        Node { head: bytemuck::zeroed(), owners: [0; CELLS], patterns: [bytemuck::zeroed(); SLOTS] };
}

/// The first 63 moves below the search's root: two bits each with the last lowest, under a leading 1.
#[derive(Clone, Copy)]
pub(super) struct Trail(u128);

impl Trail {
    pub const EMPTY: Trail = Trail(1);

    #[inline(always)]
    pub fn then(self, step: Move) -> Trail {
        Trail(std::hint::select_unpredictable(self.0 >> 126 == 0, self.0 << 2 | step as u128, self.0))
    }

    pub fn moves(self) -> impl Iterator<Item = Move> {
        (0..self.0.ilog2() / 2).rev().map(move |at| Move::ALL[(self.0 >> (2 * at)) as usize % 4])
    }
}
