//! The views after the first two. A child that those two keep gets its slot, and then passes through one more stage for each
//! further view before it joins the frontier. Each stage reads only for the survivors of the last, and takes a round.

use std::{array, mem};

use bytemuck::{Pod, Zeroable, cast_slice};

use super::{Lookups, frontier::Frontier, node::Child};
use crate::{
    Shape,
    heuristic::additive::{AdditiveState, LookupBatch, PackedPattern, Pattern, SlideMaps, Views},
    pdb::MAX_TILES,
    search::tree::Node,
    sys::{BATCH, Column, Cpu, Lanes, One, Vectors},
};

const MOST_CELLS: usize = 28;
const MOST_PATTERNS: usize = 4;
/// Where the slack is among the words of a [`ViewLine`], and where the patterns start.
const SLACK: u32 = 7;
const PATTERNS: u32 = 8;

/// What a node has for one further view: a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ViewLine {
    /// By cell: the pattern that holds its tile.
    owners: [u8; MOST_CELLS],
    /// As in a [`Budget`](super::node::Budget).
    slack: i32,
    /// Each is a set and an order.
    patterns: [[u32; 2]; MOST_PATTERNS],
}

impl ViewLine {
    #[inline(always)]
    fn set_owner(&mut self, cell: u32, pattern: u32) {
        // The lowest cell goes in the low byte of its word.
        let place = if cfg!(target_endian = "big") { cell ^ 3 } else { cell };
        self.owners[place as usize] = pattern as u8;
    }
}

pub struct FurtherView<'a> {
    patterns: &'a [Pattern],
    /// The number of its first pattern among those of all views.
    first: usize,
    slides: SlideMaps,
}

impl<'a> FurtherView<'a> {
    /// Gives `None` if a line cannot hold the view.
    pub fn new(views: &'a Views, view: usize, shape: Shape) -> Option<Self> {
        let [first, end] = [view, view + 1].map(|view| views.patterns.partition_point(|pattern| pattern.view < view));
        let patterns = &views.patterns[first..end];
        (patterns.len() <= MOST_PATTERNS && shape.cells() <= MOST_CELLS).then(|| FurtherView {
            patterns,
            first,
            slides: SlideMaps::new(shape, patterns.iter()),
        })
    }

    /// The line of a node that has `left` moves to spend, unless this view prunes it.
    pub fn pack(&self, Node { position, state, .. }: &Node<AdditiveState>, left: u32) -> Option<ViewLine> {
        let slack = left.checked_sub(state.sums[self.patterns[0].view].into())? / 2;
        let mut line = ViewLine { slack: slack as i32, ..Zeroable::zeroed() };
        for (at, pattern) in self.patterns.iter().enumerate() {
            let packed =
                PackedPattern::new(pattern.cells(position, &mut [0; MAX_TILES]), state.values[self.first + at]);
            line.patterns[at] = [packed.set, packed.order];
            for &home in &pattern.placement.homes {
                line.set_owner(position.cell_of(home).into(), at as u32);
            }
        }
        Some(line)
    }
}

/// Children that have slots, each with its own in place of its parent's.
struct Waiting {
    children: Column,
    count: usize,
}

/// One view's look-ups in flight.
struct Stage<'a> {
    batch: LookupBatch<'a>,
    /// By lane: the pattern that changes, and the parent's slack.
    patterns: Column,
    slacks: Column,
    tables: [&'a [u32]; MOST_PATTERNS],
}

pub struct FurtherStages<'a, const LINES: usize> {
    lookups: &'a Lookups<'a, LINES>,
    /// By slot, then by view.
    lines: &'a mut [ViewLine],
    stages: Vec<Stage<'a>>,
    /// For each stage, and then for the frontier.
    waiting: Vec<Waiting>,
    scratch: [Column; 4],
}

impl<'a, const LINES: usize> FurtherStages<'a, LINES> {
    /// Gives `None` if there are no further views. The `root` has the first slot.
    pub fn new(lookups: &'a Lookups<'a, LINES>, lines: &'a mut [ViewLine], root: &[ViewLine]) -> Option<Self> {
        root.first()?;
        lines[..root.len()].copy_from_slice(root);
        let stage = |view: &FurtherView<'a>| {
            let tables = array::from_fn(|at| view.patterns[at % view.patterns.len()].table.words());
            Stage { batch: LookupBatch::EMPTY, patterns: Column::ZEROS, slacks: Column::ZEROS, tables }
        };
        let waiting = (0..=root.len()).map(|_| Waiting { children: Column::ZEROS, count: 0 }).collect();
        Some(FurtherStages {
            lookups,
            lines,
            stages: lookups.further.iter().map(stage).collect(),
            waiting,
            scratch: [Column::ZEROS; _],
        })
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.iter().all(|waiting| waiting.count == 0)
    }

    /// Gives a new node its parent's lines, and lists it for the first stage.
    #[inline(always)]
    pub fn admit(&mut self, child: Child<One>, slot: u16) {
        let views = self.stages.len();
        for view in 0..views {
            self.lines[usize::from(slot) * views + view] = self.lines[child.parent().0 as usize * views + view];
        }
        let first = &mut self.waiting[0];
        first.children.0[first.count % BATCH] = child.of(One(slot.into())).0;
        first.count += 1;
    }

    /// Ends every stage, and frees the slots of the nodes that it prunes. Returns the slots that have passed the last.
    #[inline(always)]
    pub fn settle<'s, C: Cpu>(
        &'s mut self,
        cpu: C,
        frontier: &mut Frontier,
    ) -> impl Iterator<Item = u16> + use<'s, C, LINES> {
        let views = self.stages.len();

        for (view, stage) in self.stages.iter_mut().enumerate().rev() {
            let [own, next] = self.waiting.get_disjoint_mut([view, view + 1]).expect("a list follows each stage");
            let count = mem::take(&mut own.count);
            let [sets, orders, slacks, pruned] = &mut self.scratch;
            let (mut kept, mut dropped) = (0, 0);
            stage.batch.read(count);
            for vector in Vectors::new(cpu, count) {
                let (pattern, rise) = stage.batch.settle(vector);
                let children = own.children.load(vector);
                let slack = stage.slacks.load(vector) - rise;
                let keep = (slack >> 31 ^ 1) & vector.in_use();
                let drop = slack >> 31 & vector.in_use();
                sets.store(vector.start, pattern.set);
                orders.store(vector.start, pattern.order);
                slacks.store(vector.start, slack);
                next.children.store(kept, children.compress(keep));
                pruned.store(dropped, Child(children).parent().compress(drop));
                kept += keep.count();
                dropped += drop.count();
            }
            next.count = kept;
            frontier.free(&pruned.0[..dropped]);
            for lane in 0..count.min(BATCH) {
                let child = Child(One(own.children.get(lane)));
                let pattern = stage.patterns.get(lane) % MOST_PATTERNS as u32;
                let line = &mut self.lines[child.parent().0 as usize * views + view];
                line.patterns[pattern as usize] = [sets.get(lane), orders.get(lane)];
                line.slack = slacks.get(lane) as i32;
                line.set_owner(child.blank().0, pattern);
            }
        }
        let passed = &mut self.waiting[views];
        passed.children.0[..mem::take(&mut passed.count)].iter().map(|&child| Child(One(child)).parent().0 as u16)
    }

    /// Starts every stage on the nodes that wait for it.
    #[inline(always)]
    pub fn request(&mut self, cpu: impl Cpu) {
        let lookups = self.lookups;
        let words: &[u32] = cast_slice(self.lines);
        let views = self.stages.len() as u32;
        for (view, (stage, waiting)) in self.stages.iter_mut().zip(&self.waiting).enumerate() {
            for vector in Vectors::new(cpu, waiting.count) {
                let child = Child(waiting.children.load(vector));
                let source = lookups.source(child);
                let line = (child.parent() * views + view as u32) << 4;
                let owners = (line + (source >> 2)).gather(words);
                stage.slacks.store(vector.start, (line + SLACK).gather(words));
                stage.patterns.store(vector.start, owners >> ((source & 3) << 3) & 3);
            }
            for vector in Vectors::new(cpu, waiting.count) {
                let child = Child(waiting.children.load(vector));
                let pattern = stage.patterns.load(vector);
                let line = (child.parent() * views + view as u32) << 4;
                let (set, order) = (line + PATTERNS + (pattern << 1)).gather_pair(words);
                let slide = lookups.further[view].slides.in_table(pattern, lookups.source(child), child.blank());
                stage.batch.load(vector, pattern, PackedPattern { set, order }, slide);
            }
            stage.batch.request(cpu, waiting.count, &lookups.numbering, lookups.is_direct(), &stage.tables);
        }
    }
}
