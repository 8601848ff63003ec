//! One board's tables, laid out for vectors of children.

use std::array;

use super::{
    further::FurtherView,
    node::{Budget, Child, PackedNode, Parents, Trail},
};
use crate::{
    Move, Position,
    heuristic::additive::{Additive, AdditiveState, LookupBatch, Numbering, PackedPattern, Pattern, SlideMaps},
    pdb::MAX_TILES,
    search::tree::{Automaton, Node},
    sys::{Cpu, Lanes, One, PICKABLE, Vector},
};

const MAX_PATTERNS: usize = 16;

/// By pattern.
pub type Tables<'a> = [&'a [u32]; MAX_PATTERNS];

pub struct Lookups<'a, const LINES: usize> {
    /// The views after the first two.
    pub(super) further: Vec<FurtherView<'a>>,
    /// The first view's, then the second's. The rest is filler.
    patterns: [&'a Pattern; MAX_PATTERNS],
    /// How many the first view has, and both.
    counts: (usize, usize),
    pub(super) numbering: Numbering<'a>,
    /// By move: what it adds to the blank's cell.
    offsets: [u32; PICKABLE],
    slides: SlideMaps,
}

/// The pattern that a view uses, from a cell's owners.
#[inline(always)]
pub fn pattern_in<L: Lanes>(view: L, owners: L) -> L {
    owners >> (view << 2) & 15
}

impl<'a, const LINES: usize> Lookups<'a, LINES> {
    const DIRECT: bool = LINES == 1;

    /// The stages for further views slow the kernel's loop even when they are idle, so the 15-puzzle's usual kernel has none.
    pub const TAKES_FURTHER_VIEWS: bool = LINES > 1;

    /// Lays the tables out, or gives `None` if they do not suit nodes of this size. A single view is laid out twice.
    pub fn new(additive: &'a Additive, position: &Position) -> Option<Self> {
        let shape = position.shape();
        let numbering = additive.flat_index.as_ref()?.numbering();
        let views = additive.views(position);
        let pair = &views.patterns[..views.patterns.partition_point(|pattern| pattern.view < 2)];
        let count = pair.len() * 2 / views.count.min(2);
        if shape.cells() > PackedNode::<LINES>::CELLS
            || count > PackedNode::<LINES>::PATTERN_COUNT
            || Self::DIRECT && !numbering.is_direct
            || views.count > 2 && !Self::TAKES_FURTHER_VIEWS
        {
            return None;
        }
        let laid_out: [_; MAX_PATTERNS] = array::from_fn(|at| &pair[at.min(count - 1) % pair.len()]);
        let in_first_view = views.patterns.iter().filter(|pattern| pattern.view == 0).count();
        let mut offsets = [0; PICKABLE];
        offsets[..4].copy_from_slice(&Move::ALL.map(|step| shape.offset(step) as u32));
        let slides = SlideMaps::new(shape, laid_out[..count].iter().copied());
        let further = (2..views.count).map(|view| FurtherView::new(views, view, shape)).collect::<Option<_>>()?;
        Some(Lookups { further, patterns: laid_out, counts: (in_first_view, count), numbering, offsets, slides })
    }

    /// The tables are fetched afresh for each piece of work, since a long search may move them to huge pages.
    pub(super) fn tables(&self) -> Tables<'a> {
        let mut tables = [&[][..]; MAX_PATTERNS];
        for (words, pattern) in tables[..self.counts.1].iter_mut().zip(self.patterns) {
            *words = pattern.table.words();
        }
        tables
    }

    /// Packs a node that has `left` moves to spend, or gives `None` if its slack is negative or too large to hold.
    pub(super) fn pack(
        &self,
        start: &Node<AdditiveState>,
        left: u32,
        automaton: &Automaton,
    ) -> Option<PackedNode<LINES>> {
        let (first, all) = self.counts;
        // A single view is laid out twice, and has its values once.
        let known = if self.patterns[first].view == 0 { first } else { all };
        let Node { position, state, pruning } = start;
        let mut node = PackedNode::EMPTY;
        let mut sums = [0; 2];
        let mut owners = [0; 32];
        for (at, pattern) in self.patterns[..all].iter().enumerate() {
            let value = state.values[at % known];
            let view = usize::from(at >= first);
            sums[view] += u32::from(value);
            node.set_pattern(at as u32, PackedPattern::new(pattern.cells(position, &mut [0; MAX_TILES]), value));
            for &home in &pattern.placement.homes {
                owners[usize::from(home) % 32] |= (at as u8) << (4 * view);
            }
        }
        for (cell, home) in position.tiles() {
            node.set_owners(cell as u32, owners[home]);
        }
        let slack = |view: usize| u8::try_from(left.checked_sub(sums[view])? / 2).ok().map(u32::from);
        let budget = (sums[0] + 2 * slack(0)?) | slack(0)? << 16 | slack(1)? << 24;
        let blank = position.blank() as u32;
        let moves = automaton.moves(*pruning, position.blank());
        let seed = Child::seed(One(blank), Budget(One(budget)), One(moves), One(pruning >> 4));
        node.set_head(seed.0.0, budget, Trail::EMPTY);
        Some(node)
    }

    /// The cell of the tile that moves.
    #[inline(always)]
    pub(super) fn source<L: Lanes>(&self, child: Child<L>) -> L {
        child.blank() + child.step().pick(&self.offsets)
    }

    /// Readies each child's look-up in its view.
    #[inline(always)]
    pub(super) fn load<L: Lanes>(
        &self,
        batch: &mut LookupBatch,
        vector: Vector<L>,
        child: Child<L>,
        owners: L,
        parents: Parents<L, LINES>,
    ) {
        let pattern = pattern_in(child.view(), owners);
        // The mask changes nothing, and lets the compiler pick from fewer entries.
        let masked = pattern & (PackedNode::<LINES>::PATTERN_COUNT as u32 - 1);
        let slide = self.slides.in_table(masked, self.source(child), child.blank());
        batch.load(vector, pattern, parents.pattern(pattern), slide);
    }

    #[inline(always)]
    pub(super) fn is_direct(&self) -> bool {
        Self::DIRECT || self.numbering.is_direct
    }

    #[inline(always)]
    pub(super) fn request(&self, cpu: impl Cpu, batch: &mut LookupBatch<'a>, count: usize, tables: &Tables<'a>) {
        batch.request(cpu, count, &self.numbering, self.is_direct(), tables);
    }
}
