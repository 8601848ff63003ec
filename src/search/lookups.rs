//! Makes the children of many nodes in three stages, so that no stage waits for memory or branches on a value.
//!
//! Stage one asks for each child's entry in the view that is likelier to prune it. Stage two reads those, and
//! asks for the other view's entry of the survivors. Stage three reads these.

use bytemuck::{Pod, Zeroable};

use super::{
    automaton::Automaton,
    tree::{Scalar, Spot},
};
use crate::{
    Move,
    heuristic::{Additive, AdditiveState, Views},
    pdb::{Entry, MAX_TILES, PackedIndex, PackedPattern, PackedTable},
};

/// The most parents in one batch.
pub(super) const MAX_PARENTS: usize = 32;
const MAX_CHILDREN: usize = 4 * MAX_PARENTS;
/// How many moves a node remembers.
pub(super) const PATH_MOVES: u32 = 32;

/// What a node is, apart from where its tiles are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    /// The first moves below the search's root, two bits each, with the first lowest.
    pub path: u64,
    /// The automaton's state, without its moves.
    pruning: u16,
    /// The moves that the bound leaves.
    pub left: u16,
    /// By view: half of what `left` exceeds the view's sum by. A rising entry costs one.
    pub slack: [u8; 2],
    blank: u8,
    moves: u8,
}

/// For boards of up to `CELLS` cells, and up to `SLOTS` patterns in both views together.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Node<const CELLS: usize, const SLOTS: usize> {
    pub head: Head,
    /// By cell: its tile's slot in each view, four bits each.
    owners: [u8; CELLS],
    pub patterns: [PackedPattern; SLOTS],
}

impl<const CELLS: usize, const SLOTS: usize> Node<CELLS, SLOTS> {
    pub const EMPTY: Self =
        Node { head: bytemuck::zeroed(), owners: [0; CELLS], patterns: [bytemuck::zeroed(); SLOTS] };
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

/// A child on its way through the stages. Its pairs are in the order of looking up.
#[derive(Clone, Copy)]
pub(super) struct Child<'a> {
    entry: Entry<'a>,
    patterns: [PackedPattern; 2],
    slots: [u8; 2],
    slack: [u8; 2],
    first_view: u8,
    from: u8,
    to: u8,
    pub step: Move,
    pub parent: u16,
}

/// A list whose `push_if` does not branch.
pub(super) struct Batch<T> {
    items: [T; MAX_CHILDREN],
    len: usize,
}

impl<T: Copy> Batch<T> {
    pub fn new(filler: T) -> Self {
        Batch { items: [filler; MAX_CHILDREN], len: 0 }
    }

    #[inline(always)]
    pub fn push_if(&mut self, item: T, keep: bool) {
        self.items[self.len % MAX_CHILDREN] = item;
        self.len += usize::from(keep);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl Batch<Child<'_>> {
    pub fn of_children() -> Self {
        let (entry, patterns, step) = (Entry::NONE, [PackedPattern::default(); 2], Move::Up);
        Batch::new(Child {
            entry,
            patterns,
            slots: [0; 2],
            slack: [0; 2],
            first_view: 0,
            from: 0,
            to: 0,
            step,
            parent: 0,
        })
    }
}

pub(super) struct Lookups<'a, const CELLS: usize, const SLOTS: usize> {
    views: &'a Views,
    index: &'a PackedIndex,
    tables: [PackedTable<'a>; SLOTS],
    /// By slot, then by the board's cell.
    table_cells: [[u8; CELLS]; SLOTS],
    offsets: [u8; 4],
}

impl<'a, const CELLS: usize, const SLOTS: usize> Lookups<'a, CELLS, SLOTS> {
    const DIRECT: bool = CELLS <= 16;

    /// Unless the tables do not suit nodes of this size. A single view is laid out twice.
    pub fn new(tree: &Scalar<'a, Additive>) -> Option<Self> {
        let (position, index) = (&tree.root.position, tree.estimator.packed.as_ref()?);
        let views = tree.estimator.views(position);
        let fits = position.shape().cells() <= CELLS && views.slots.len() * 2 / views.count <= SLOTS;
        let slot = |at: usize| &views.slots[at % views.slots.len()];
        (fits && (index.is_direct() || !Self::DIRECT)).then(|| Lookups {
            views,
            index,
            tables: std::array::from_fn(|at| PackedTable::new(&slot(at).table)),
            table_cells: std::array::from_fn(|at| std::array::from_fn(|cell| slot(at).placement.table_cell[cell])),
            offsets: Move::ALL.map(|step| position.shape().offset(step) as u8),
        })
    }

    /// The node for a spot that has `left` moves to spend, unless its slack is negative or too large to hold.
    #[inline(always)]
    pub fn node(&self, spot: &Spot<AdditiveState>, left: u32, automaton: &Automaton) -> Option<Node<CELLS, SLOTS>> {
        let (views, position, mut node) = (self.views, &spot.position, Node::EMPTY);
        let slack = |view: usize| u8::try_from(left.checked_sub(spot.state.sums[view].into())? / 2).ok();
        node.head = Head {
            path: 0,
            pruning: (spot.pruning >> 4) as u16,
            left: (left - left.checked_sub(spot.state.sums[0].into())? % 2) as u16,
            slack: [slack(0)?, slack(1)?],
            blank: position.blank() as u8,
            moves: automaton.moves(spot.pruning, position.blank()) as u8,
        };
        let slots = views.slots.iter().zip(spot.state.values).cycle().take(views.slots.len() * 2 / views.count);
        for (pattern, (slot, value)) in node.patterns.iter_mut().zip(slots) {
            *pattern = PackedPattern::new(slot.cells(position, &mut [0; MAX_TILES]), value);
        }
        for (cell, home) in position.tiles() {
            let first = views.slot_of[0][home];
            let second = if views.count == 2 { views.slot_of[1][home] } else { first + views.slots.len() as u8 };
            node.owners[cell] = first | second << 4;
        }
        Some(node)
    }

    #[inline(always)]
    fn request(&self, parent: &Node<CELLS, SLOTS>, slot: u8, from: u8, to: u8) -> (PackedPattern, Entry<'a>) {
        let slot = usize::from(slot) % SLOTS;
        let [from, to] = [from, to].map(|cell| u32::from(self.table_cells[slot][usize::from(cell) % CELLS]));
        let pattern = parent.patterns[slot].moved(from, to);
        (pattern, self.index.request(Self::DIRECT, &self.tables[slot], pattern, from))
    }

    /// Lists a parent's moves.
    #[inline(always)]
    pub fn spread(parent: u16, head: &Head, moves: &mut Batch<(u16, Move)>) {
        for step in Move::ALL {
            moves.push_if((parent, step), head.moves >> step as u8 & 1 == 1);
        }
    }

    #[inline(always)]
    pub fn stage_one(&self, nodes: &[Node<CELLS, SLOTS>], moves: &Batch<(u16, Move)>, asked: &mut Batch<Child<'a>>) {
        asked.len = moves.len;
        for (child, &(parent, step)) in asked.items.iter_mut().zip(moves.items()) {
            let node = &nodes[usize::from(parent)];
            let (to, slack) = (node.head.blank, node.head.slack);
            let from = to.wrapping_add(self.offsets[step as usize]);
            let first_view = u8::from(slack[1] < slack[0]);
            let owners = node.owners[usize::from(from) % CELLS].rotate_left(4 * u32::from(first_view));
            let (pattern, entry) = self.request(node, owners & 15, from, to);
            let (slots, slack) = ([owners & 15, owners >> 4], [slack[0].min(slack[1]), slack[0].max(slack[1])]);
            *child = Child { entry, patterns: [pattern; 2], slots, slack, first_view, from, to, step, parent };
        }
    }

    /// Reads the entries of look-up `NTH`, and lists the children that stay within the bound.
    #[inline(always)]
    fn settle<const NTH: usize>(asked: &mut Batch<Child<'a>>, survivors: &mut Batch<u8>) {
        survivors.clear();
        for (at, child) in asked.items[..asked.len].iter_mut().enumerate() {
            let (slack, pruned) = child.slack[NTH].overflowing_sub(child.patterns[NTH].settle(child.entry));
            child.slack[NTH] = slack;
            survivors.push_if(at as u8, !pruned);
        }
    }

    #[inline(always)]
    pub fn stage_two(
        &self,
        nodes: &[Node<CELLS, SLOTS>],
        asked: &mut Batch<Child<'a>>,
        survivors: &mut Batch<u8>,
        asked_again: &mut Batch<Child<'a>>,
    ) {
        Self::settle::<0>(asked, survivors);
        asked_again.len = survivors.len;
        for (child, &at) in asked_again.items.iter_mut().zip(survivors.items()) {
            let first = &asked.items[usize::from(at) % MAX_CHILDREN];
            let (pattern, entry) =
                self.request(&nodes[usize::from(first.parent)], first.slots[1], first.from, first.to);
            *child = Child { entry, patterns: [first.patterns[0], pattern], ..*first };
        }
    }

    /// The children that both views keep.
    #[inline(always)]
    pub fn stage_three<'b>(
        asked_again: &'b mut Batch<Child<'a>>,
        survivors: &'b mut Batch<u8>,
    ) -> impl Iterator<Item = &'b Child<'a>> {
        Self::settle::<1>(asked_again, survivors);
        survivors.items().iter().map(|&at| &asked_again.items[usize::from(at) % MAX_CHILDREN])
    }

    /// Turns a copy of the parent into the child. `root_left` is the `left` of the search's root.
    #[inline(always)]
    pub fn grow(
        node: &mut Node<CELLS, SLOTS>,
        parent: Head,
        child: &Child,
        root_left: u16,
        automaton: &Automaton,
    ) -> Head {
        let pruning = automaton.after(u32::from(parent.pruning) << 4, child.step);
        let depth = u32::from(root_left - parent.left);
        let head = Head {
            path: parent.path | (child.step as u64).checked_shl(2 * depth).unwrap_or(0),
            pruning: (pruning >> 4) as u16,
            left: parent.left - 1,
            slack: u16::from_le_bytes(child.slack).rotate_left(8 * u32::from(child.first_view)).to_le_bytes(),
            blank: child.from,
            moves: automaton.moves(pruning, child.from.into()) as u8,
        };
        node.head = head;
        node.owners[usize::from(child.to) % CELLS] =
            (child.slots[0] | child.slots[1] << 4).rotate_left(4 * u32::from(child.first_view));
        node.patterns[usize::from(child.slots[0]) % SLOTS] = child.patterns[0];
        node.patterns[usize::from(child.slots[1]) % SLOTS] = child.patterns[1];
        head
    }
}
