//! Breadth-first search outward from the goal, over one bit set for each cohort.
//!
//! Every move flips the colour of the occupied cells, so cohorts fall into two halves that take turns.
//! A pass writes one half and reads only the other, and needs no atomics. Nor is a frontier kept:
//! whatever is unreached and beside anything reached lies at the next depth.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::rotation::{BitLayout, Block, Rotation};
use crate::{
    Result,
    pdb::index::{
        Cohorts, MAX_TILES, TableId,
        order::{FACTORIALS, place},
    },
    sys::{Level, Zeroed, with_cpu},
};

/// Small enough to balance threads, and large enough to keep neighbours in one core's cache.
const BLOCKS_IN_A_TASK: usize = 1 << 14;

/// A neighbour in the other half, with the places between which the moving tile goes.
#[derive(Clone, Copy)]
struct Edge {
    member: u32,
    from: u8,
    to: u8,
}

impl Edge {
    fn rotation(self) -> usize {
        usize::from(self.from) * MAX_TILES + usize::from(self.to)
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    reached: u32,
    /// Whether this half's last pass added any.
    grew: bool,
}

struct Half {
    edges: Vec<Edge>,
    /// By member, with one more at the end.
    first_edges: Vec<usize>,
    tallies: Vec<Tally>,
    reached: Zeroed<Block>,
}

pub struct Retrograde {
    pub layout: BitLayout,
    /// By cohort: its half, and which member of that half it is. The goal is in half 0.
    pub members: Vec<(usize, usize)>,
    /// The entries at each depth so far.
    pub histogram: Vec<u64>,
    halves: [Half; 2],
    rotations: Vec<Option<Rotation>>,
    level: Level,
}

impl Retrograde {
    /// A search that has reached the goal alone.
    pub fn new(id: TableId, cohorts: &Cohorts, level: Level) -> Result<Retrograde> {
        let grid = cohorts.grid;
        let layout = BitLayout::new(id.tiles());
        let list = cohorts.list();
        let mut by_half = [Vec::new(), Vec::new()];
        let goal_colour = grid.colour(id.cells);
        let assign = |&(set, region): &(u32, u32)| {
            let half = grid.colour(set) ^ goal_colour;
            by_half[half].push((set, region));
            (half, by_half[half].len() - 1)
        };
        let members: Vec<(usize, usize)> = list.iter().map(assign).collect();
        let link = |cohorts_of_half: &[(u32, u32)]| -> Result<Half> {
            let mut edges = Vec::new();
            let mut first_edges = vec![0];
            for &(set, region) in cohorts_of_half {
                edges.extend(grid.slides(set, region).map(|(from, to)| {
                    let moved = set ^ 1 << from ^ 1 << to;
                    let member = members[cohorts.cohort(moved, from)].1 as u32;
                    Edge { member, from: place(set, from) as u8, to: place(moved, to) as u8 }
                }));
                first_edges.push(edges.len());
            }
            let reached = Zeroed::new(cohorts_of_half.len() * layout.blocks())?;
            Ok(Half { edges, first_edges, tallies: vec![Tally::default(); cohorts_of_half.len()], reached })
        };
        let (even, odd) = rayon::join(|| link(&by_half[0]), || link(&by_half[1]));
        let mut halves = [even?, odd?];

        let mut needed = [false; MAX_TILES * MAX_TILES];
        for edge in halves.iter().flat_map(|half| &half.edges) {
            needed[edge.rotation()] = edge.from != edge.to;
        }
        let compile = |at: usize| needed[at].then(|| Rotation::new(layout, at / MAX_TILES, at % MAX_TILES));
        let rotations = (0..needed.len()).into_par_iter().map(compile).collect();

        let goal = members[cohorts.cohort(id.cells, id.blank)].1;
        halves[0].reached[goal * layout.blocks()].0[0] = 1;
        halves[0].tallies[goal] = Tally { reached: 1, grew: true };
        Ok(Retrograde { layout, members, histogram: vec![1], halves, rotations, level })
    }

    pub fn depth(&self) -> usize {
        self.histogram.len() - 1
    }

    /// An empty bit set as large as one half.
    pub fn blank_half(&self, half: usize) -> Result<Zeroed<Block>> {
        Zeroed::new(self.halves[half].reached.len())
    }

    /// A cohort's reached entries, if the last pass added to them.
    pub fn just_grown(&self, cohort: usize) -> Option<&[Block]> {
        let (half, member) = self.members[cohort];
        let grown = half == self.depth() % 2 && self.halves[half].tallies[member].grew;
        grown.then(|| &self.halves[half].reached[member * self.layout.blocks()..][..self.layout.blocks()])
    }

    /// From 0 to 1, roughly in step with time. Cohorts are first touched, then filled, then finished.
    pub fn progress(&self) -> f64 {
        let orders = FACTORIALS[self.layout.tiles];
        let share = |tally: &Tally| {
            let ends = u32::from(tally.reached > 0) + u32::from(tally.reached == orders);
            0.2 * f64::from(ends) + 0.6 * f64::from(tally.reached) / f64::from(orders)
        };
        self.halves.iter().flat_map(|half| &half.tallies).map(share).sum::<f64>() / self.members.len() as f64
    }

    /// Reaches the next depth, and also sets its entries in `marks`. Returns false if it has none.
    pub fn advance(&mut self, marks: Option<&mut [Block]>) -> bool {
        let [even, odd] = &mut self.halves;
        let (written, read) = if self.histogram.len().is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let pass = Pass {
            edges: &written.edges,
            first_edges: &written.first_edges,
            read,
            rotations: &self.rotations,
            layout: self.layout,
        };
        let task_members = BLOCKS_IN_A_TASK.div_ceil(self.layout.blocks());
        let task_blocks = task_members * self.layout.blocks();
        let mut marks = marks.map(|marks| marks.chunks_mut(task_blocks));
        let tasks: Vec<_> = (written.tallies.chunks_mut(task_members).zip(written.reached.chunks_mut(task_blocks)))
            .map(|(tallies, reached)| (tallies, reached, marks.as_mut().and_then(Iterator::next)))
            .collect();
        let level = self.level;
        let added = (tasks.into_par_iter().enumerate())
            .map(|(task, (tallies, reached, marks))| {
                with_cpu!(level, _cpu => pass.pull(task * task_members, tallies, reached, marks))
            })
            .sum();
        if added > 0 {
            self.histogram.push(added);
        }
        added > 0
    }
}

struct Pass<'a> {
    edges: &'a [Edge],
    first_edges: &'a [usize],
    read: &'a Half,
    rotations: &'a [Option<Rotation>],
    layout: BitLayout,
}

impl Pass<'_> {
    /// Lets a run of cohorts take in what their neighbours have reached, and counts what is new.
    #[inline(always)]
    fn pull(
        &self,
        first_member: usize,
        tallies: &mut [Tally],
        reached: &mut [Block],
        mut marks: Option<&mut [Block]>,
    ) -> u64 {
        let blocks = self.layout.blocks();
        let mut beside = vec![Block::zeroed(); blocks];
        let mut total = 0;
        for (at, tally) in tallies.iter_mut().enumerate() {
            tally.grew = false;
            if tally.reached == FACTORIALS[self.layout.tiles] || !self.gather(first_member + at, &mut beside) {
                continue;
            }
            let own = at * blocks..(at + 1) * blocks;
            let added = keep_new(&mut beside, &mut reached[own.clone()]);
            if let Some(marks) = marks.as_deref_mut().filter(|_| added > 0) {
                merge(&beside, &mut marks[own]);
            }
            beside.fill(Block::zeroed());
            *tally = Tally { reached: tally.reached + added, grew: added > 0 };
            total += u64::from(added);
        }
        total
    }

    /// Merges into `beside` the neighbours that grew last pass, and tells whether there were any.
    #[inline(always)]
    fn gather(&self, member: usize, beside: &mut [Block]) -> bool {
        let mut any = false;
        for edge in &self.edges[self.first_edges[member]..self.first_edges[member + 1]] {
            if self.read.tallies[edge.member as usize].grew {
                let source = &self.read.reached[edge.member as usize * beside.len()..][..beside.len()];
                match &self.rotations[edge.rotation()] {
                    Some(rotation) => rotation.merge(source, beside),
                    None => merge(source, beside),
                }
                any = true;
            }
        }
        any
    }
}

#[inline(always)]
fn merge(source: &[Block], target: &mut [Block]) {
    let (source, target): (&[u64], &mut [u64]) = (cast_slice(source), cast_slice_mut(target));
    for (from, into) in source.iter().zip(target) {
        *into |= from;
    }
}

/// Cuts `found` down to what is not yet `reached`, adds that, and counts it.
#[inline(always)]
fn keep_new(found: &mut [Block], reached: &mut [Block]) -> u32 {
    let (found, reached): (&mut [u64], &mut [u64]) = (cast_slice_mut(found), cast_slice_mut(reached));
    let mut added = 0;
    for (found, reached) in found.iter_mut().zip(reached) {
        *found &= !*reached;
        *reached |= *found;
        added += u64::from(found.count_ones());
    }
    added as u32
}
