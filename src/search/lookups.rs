//! One board's tables, laid out for vectors of children.

use super::{
    automaton::Automaton,
    node::{Budget, Child, Node, Parents, SLIDES, Trail},
    tree::{Scalar, Spot},
};
use crate::{
    Move,
    heuristic::{Additive, AdditiveState, Views},
    pdb::{MAX_TILES, Numbering, PackedBatch, PackedPattern},
    sys::{Cpu, Lanes, One, PICKABLE, Vector},
};

const MAX_SLOTS: usize = 16;

pub(super) struct Lookups<'a, const LINES: usize> {
    views: &'a Views,
    numbering: Numbering<'a>,
    /// By slot.
    tables: [&'a [u32]; MAX_SLOTS],
    /// By move: what it adds to the blank's cell.
    offsets: [u32; PICKABLE],
    /// By slot, then by slide: the same move in that slot's table.
    table_slides: Vec<u32>,
}

/// The slot that a view uses, from a cell's owners.
#[inline(always)]
pub(super) fn slot_in<L: Lanes>(view: L, owners: L) -> L {
    owners >> (view << 2) & 15
}

impl<'a, const LINES: usize> Lookups<'a, LINES> {
    const DIRECT: bool = LINES == 1;

    /// Unless the tables do not suit nodes of this size. A single view is laid out twice.
    pub fn new(tree: &Scalar<'a, Additive>) -> Option<Self> {
        let (shape, numbering) = (tree.root.position.shape(), tree.estimator.packed.as_ref()?.numbering());
        let views = tree.estimator.views(&tree.root.position);
        let slots = views.slots.len() * 2 / views.count;
        if shape.cells() > Node::<LINES>::CELLS || slots > Node::<LINES>::SLOTS || Self::DIRECT && !numbering.is_direct
        {
            return None;
        }
        let (mut tables, mut offsets) = ([&[][..]; MAX_SLOTS], [0; PICKABLE]);
        offsets[..4].copy_from_slice(&Move::ALL.map(|step| shape.offset(step) as u32));
        let mut table_slides = vec![0; slots * SLIDES];
        for (at, slot) in views.slots.iter().cycle().take(slots).enumerate() {
            tables[at] = slot.table.words();
            for (slide, packed) in table_slides[at * SLIDES..][..4 * shape.cells()].iter_mut().enumerate() {
                let (to, from) = (slide / 4, (slide as u32 / 4).wrapping_add(offsets[slide % 4]));
                *packed = slot.table.packed_slide(slot.table_cell(from as usize), slot.table_cell(to));
            }
        }
        Some(Lookups { views, numbering, tables, offsets, table_slides })
    }

    /// The node for a spot that has `left` moves to spend, unless its slack is negative or too large to hold.
    pub fn node(&self, spot: &Spot<AdditiveState>, left: u32, automaton: &Automaton) -> Option<Node<LINES>> {
        let (views, position, mut node) = (self.views, &spot.position, Node::EMPTY);
        let slack = |view: usize| u8::try_from(left.checked_sub(spot.state.sums[view].into())? / 2).ok().map(u32::from);
        let budget = (u32::from(spot.state.sums[0]) + 2 * slack(0)?) | slack(0)? << 16 | slack(1)? << 24;
        let (blank, moves) = (position.blank() as u32, automaton.moves(spot.pruning, position.blank()));
        let seed = Child::seed(One(blank), Budget(One(budget)), One(moves), One(spot.pruning >> 4));
        node.set_head(seed.0.0, budget, Trail::EMPTY);
        let slots = views.slots.iter().zip(spot.state.values).cycle().take(views.slots.len() * 2 / views.count);
        for (at, (slot, value)) in (0..).zip(slots) {
            node.set_pattern(at, PackedPattern::new(slot.cells(position, &mut [0; MAX_TILES]), value));
        }
        for (cell, home) in position.tiles() {
            let first = views.slot_of[0][home];
            let second = if views.count == 2 { views.slot_of[1][home] } else { first + views.slots.len() as u8 };
            node.set_owners(cell as u32, first | second << 4);
        }
        Some(node)
    }

    /// The cell of the tile that moves.
    #[inline(always)]
    pub fn source<L: Lanes>(&self, child: Child<L>) -> L {
        child.blank() + child.step().pick(&self.offsets)
    }

    /// Readies each child's look-up in its view.
    #[inline(always)]
    pub fn load<L: Lanes>(
        &self,
        batch: &mut PackedBatch,
        vector: Vector<L>,
        child: Child<L>,
        owners: L,
        parents: Parents<L, LINES>,
    ) {
        let slot = slot_in(child.view(), owners);
        batch.load(
            vector,
            slot,
            parents.pattern(slot),
            (slot * SLIDES as u32 + child.slide()).gather(&self.table_slides),
        );
    }

    #[inline(always)]
    pub fn request(&self, cpu: impl Cpu, batch: &mut PackedBatch<'a>, count: usize) {
        batch.request(cpu, count, (&self.numbering, Self::DIRECT || self.numbering.is_direct), &self.tables);
    }
}
