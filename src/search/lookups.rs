//! Makes the children of many nodes in three stages, so that no stage waits for memory or branches on a value.
//!
//! Stage one asks for each child's entry in the view that is likelier to prune it. Stage two reads those, and
//! asks for the other view's entry of the survivors. Stage three reads these.

use super::{
    automaton::Automaton,
    node::{Head, Node},
    tree::{Scalar, Spot},
};
use crate::{
    Move,
    heuristic::{Additive, AdditiveState, Views},
    pdb::{BATCH, MAX_TILES, PackedBatch, PackedIndex, PackedPattern, PackedTable},
};

/// The most parents in one batch. A node has up to three children, a root four, and four are always written.
pub(super) const MAX_PARENTS: usize = (BATCH - 2) / 3;

/// A child on its way through the stages.
///
/// | bits | hold |
/// |---|---|
/// | 0-1 | the move |
/// | 2-6 | the parent's blank |
/// | 7 | the view being looked up |
/// | 8, 9 | whether the first view, and the second, has no slack |
/// | 10 | whether the first look-up rose |
/// | 16-31 | the parent's number |
#[derive(Clone, Copy)]
pub(super) struct Child(u32);

/// The values of [`Child::slide`].
const SLIDES: usize = 128;

impl Child {
    const VIEW: u32 = 7;
    const TIGHT: u32 = 8;
    const ROSE: u32 = 10;

    #[inline(always)]
    pub fn step(self) -> Move {
        Move::ALL[self.0 as usize % 4]
    }

    #[inline(always)]
    pub fn parent(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// The blank and the move together.
    #[inline(always)]
    fn slide(self) -> usize {
        self.0 as usize % SLIDES
    }

    #[inline(always)]
    fn bit(self, place: u32) -> u32 {
        self.0 >> place & 1
    }
}

/// By set of moves: those moves, in front.
static MOVE_LISTS: [[u32; 4]; 16] = {
    let (mut lists, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        let (set, step) = (at / 4, at % 4);
        if set >> step & 1 == 1 {
            lists[set][(set % (1 << step)).count_ones() as usize] = step as u32;
        }
        at += 1;
    }
    lists
};

/// Quicker than counting bits, where the processor has no instruction for that.
static MOVE_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The children that are waiting for one look-up.
struct Stage<'a> {
    batch: PackedBatch<'a>,
    children: [Child; BATCH],
    slots: [u8; BATCH],
    count: usize,
}

/// The two batches in flight.
pub(super) struct Pipeline<'a> {
    stages: [Stage<'a>; 2],
    /// By lane of the second stage: what the first look-up gave, and for which slot.
    first_patterns: [PackedPattern; BATCH],
    first_slots: [u8; BATCH],
    survivors: [u8; BATCH],
}

impl Pipeline<'_> {
    #[inline(always)]
    pub fn new() -> Self {
        let stage = || Stage { batch: PackedBatch::new(), children: [Child(0); BATCH], slots: [0; BATCH], count: 0 };
        let (first_patterns, zeros) = ([PackedPattern::default(); BATCH], [0; BATCH]);
        Pipeline { stages: [stage(), stage()], first_patterns, first_slots: zeros, survivors: zeros }
    }

    /// Lists the children of up to [`MAX_PARENTS`] nodes for stage one, and counts them.
    #[inline(always)]
    pub fn admit<'h>(&mut self, parents: impl Iterator<Item = (u16, &'h Head)>, automaton: &Automaton) -> usize {
        let mut count = 0;
        for (parent, head) in parents {
            automaton.prefetch(u32::from(head.pruning) << 4);
            let [first, second] = head.slack;
            let tight = u32::from(first.min(second) == 0) | u32::from(first | second == 0) << 1;
            let shared = u32::from(head.blank) << 2 | u32::from(second < first) << Child::VIEW | tight << Child::TIGHT;
            let children =
                MOVE_LISTS[usize::from(head.moves % 16)].map(|step| Child(step | shared | u32::from(parent) << 16));
            self.stages[0].children[count..count + 4].copy_from_slice(&children);
            count += usize::from(MOVE_COUNTS[usize::from(head.moves % 16)]);
        }
        self.stages[0].count = count;
        count
    }

    pub fn is_empty(&self) -> bool {
        self.stages.iter().all(|stage| stage.count == 0)
    }

    /// Reads the entries of a stage, lists the lanes that stay within the bound, and counts them.
    #[inline(always)]
    fn settle(&mut self, nth: usize) -> usize {
        let (stage, mut count) = (&mut self.stages[nth], 0);
        stage.batch.settle(stage.count);
        for lane in 0..stage.count.min(BATCH) {
            self.survivors[count % BATCH] = lane as u8;
            count += (stage.batch.rise(lane) & stage.children[lane].0 >> (Child::TIGHT + nth as u32) ^ 1) as usize;
        }
        count.min(BATCH)
    }

    /// Returns how many children both views keep, for [`Self::survivor`] and [`Lookups::grow`].
    #[inline(always)]
    pub fn stage_three(&mut self) -> usize {
        self.settle(1)
    }

    #[inline(always)]
    pub fn survivor(&self, nth: usize) -> Child {
        self.stages[1].children[usize::from(self.survivors[nth % BATCH]) % BATCH]
    }
}

pub(super) struct Lookups<'a, const CELLS: usize, const SLOTS: usize> {
    views: &'a Views,
    index: &'a PackedIndex,
    tables: [PackedTable<'a>; SLOTS],
    /// By slide: the cell of the tile that moves.
    sources: [u8; SLIDES],
    /// By slot, then by slide: the table's cells that the tile leaves and enters.
    table_slides: [[[u8; 2]; SLIDES]; SLOTS],
}

impl<'a, const CELLS: usize, const SLOTS: usize> Lookups<'a, CELLS, SLOTS> {
    const DIRECT: bool = CELLS <= 16;

    /// Unless the tables do not suit nodes of this size. A single view is laid out twice.
    pub fn new(tree: &Scalar<'a, Additive>) -> Option<Self> {
        let (shape, index) = (tree.root.position.shape(), tree.estimator.packed.as_ref()?);
        let views = tree.estimator.views(&tree.root.position);
        if shape.cells() > CELLS || views.slots.len() * 2 / views.count > SLOTS || Self::DIRECT && !index.is_direct() {
            return None;
        }
        let slot = |at: usize| &views.slots[at % views.slots.len()];
        let offsets = Move::ALL.map(|step| shape.offset(step));
        let sources: [u8; SLIDES] =
            std::array::from_fn(|slide| ((slide / 4).wrapping_add_signed(offsets[slide % 4]) % CELLS) as u8);
        let mut table_slides = [[[0; 2]; SLIDES]; SLOTS];
        for (at, slides) in table_slides.iter_mut().enumerate() {
            let table_cell = &slot(at).placement.table_cell;
            (0..4 * CELLS).for_each(|slide| {
                slides[slide] = [table_cell[usize::from(sources[slide]) % CELLS], table_cell[slide / 4]]
            });
        }
        Some(Lookups {
            views,
            index,
            tables: std::array::from_fn(|at| PackedTable::new(&slot(at).table)),
            sources,
            table_slides,
        })
    }

    /// The node for a spot that has `left` moves to spend, unless its slack is negative or too large to hold.
    pub fn node(&self, spot: &Spot<AdditiveState>, left: u32, automaton: &Automaton) -> Option<Node<CELLS, SLOTS>> {
        let (views, position, mut node) = (self.views, &spot.position, Node::EMPTY);
        let slack = |view: usize| u8::try_from(left.checked_sub(spot.state.sums[view].into())? / 2).ok();
        node.head = Head {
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
    fn load(&self, nodes: &[Node<CELLS, SLOTS>], child: Child, stage: &mut Stage, lane: usize) {
        let parent = &nodes[usize::from(child.parent())];
        let owners = usize::from(parent.owners[usize::from(self.sources[child.slide()]) % CELLS]);
        let slot = (owners >> (4 * child.bit(Child::VIEW))) % SLOTS;
        stage.slots[lane % BATCH] = slot as u8;
        stage.batch.load(lane, parent.patterns[slot], self.table_slides[slot][child.slide()]);
    }

    #[inline(always)]
    fn request(&self, stage: &mut Stage<'a>) {
        stage.batch.request(stage.count, self.index, Self::DIRECT, |lane| {
            &self.tables[usize::from(stage.slots[lane]) % SLOTS]
        });
    }

    #[inline(always)]
    pub fn stage_one(&self, nodes: &[Node<CELLS, SLOTS>], pipeline: &mut Pipeline<'a>) {
        let stage = &mut pipeline.stages[0];
        for lane in 0..stage.count.min(BATCH) {
            self.load(nodes, stage.children[lane], stage, lane);
        }
        self.request(stage);
    }

    #[inline(always)]
    pub fn stage_two(&self, nodes: &[Node<CELLS, SLOTS>], pipeline: &mut Pipeline<'a>) {
        let count = pipeline.settle(0);
        let [first, second] = &mut pipeline.stages;
        for lane in 0..count {
            let from = usize::from(pipeline.survivors[lane]) % BATCH;
            let child = Child(first.children[from].0 ^ 1 << Child::VIEW | first.batch.rise(from) << Child::ROSE);
            (pipeline.first_patterns[lane], pipeline.first_slots[lane]) =
                (first.batch.pattern(from), first.slots[from]);
            second.children[lane] = child;
            self.load(nodes, child, second, lane);
        }
        second.count = count;
        self.request(second);
    }

    /// Turns a copy of its parent, whose head is `parent`, into the `nth` survivor of stage three.
    #[inline(always)]
    pub fn grow(
        &self,
        node: &mut Node<CELLS, SLOTS>,
        parent: &Head,
        pipeline: &Pipeline,
        nth: usize,
        automaton: &Automaton,
    ) -> Head {
        let (stage, lane) = (&pipeline.stages[1], usize::from(pipeline.survivors[nth % BATCH]) % BATCH);
        let (child, slots) = (stage.children[lane], [pipeline.first_slots[lane], stage.slots[lane]]);
        let (blank, pruning) =
            (self.sources[child.slide()], automaton.after(u32::from(parent.pruning) << 4, child.step()));
        let rises =
            ((stage.batch.rise(lane) | child.bit(Child::ROSE) << 8) as u16).rotate_left(8 * child.bit(Child::VIEW));
        let head = Head {
            pruning: (pruning >> 4) as u16,
            left: parent.left - 1,
            slack: (u16::from_le_bytes(parent.slack) - rises).to_le_bytes(),
            blank,
            moves: automaton.moves(pruning, blank.into()) as u8,
        };
        node.head = head;
        node.owners[usize::from(parent.blank) % CELLS] =
            (slots[1] | slots[0] << 4).rotate_left(4 * child.bit(Child::VIEW));
        node.patterns[usize::from(slots[0]) % SLOTS] = pipeline.first_patterns[lane];
        node.patterns[usize::from(slots[1]) % SLOTS] = stage.batch.pattern(lane);
        head
    }
}
