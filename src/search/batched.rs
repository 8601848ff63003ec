//! One iteration of IDA* over zero-aware tables, with dozens of table reads in flight.
//!
//! A round finishes one batch of children, moves a second on and starts a third, so each batch's entries arrive
//! while another is worked on. An iteration that finds nothing makes the same nodes as the depth-first search.

use std::{
    any::Any,
    hash::BuildHasher,
    sync::{Mutex, PoisonError},
};

use super::{
    Technique, Tree, Verdict,
    automaton::Automaton,
    beam::{Beam, Breeder, Offspring},
    frontier::{CAPACITY, Frontier, Links},
    lookups::{Lookups, MAX_PARENTS, Pipeline},
    meter::Meter,
    node::{Node, Trail},
    tree::Scalar,
    units::Units,
};
use crate::{Move, heuristic::Additive, sys::with_cpu};

/// Parents in a batch when the best go first. More hide more latency, and waste more nodes on the way to a solution.
const BEST_PARENTS: usize = 14;

/// Working memory that searches borrow and return.
#[derive(Default)]
pub(crate) struct Arenas(Mutex<Vec<Box<dyn Any + Send>>>);

struct Arena<N> {
    /// These two are by slot.
    nodes: Vec<N>,
    trails: Vec<Trail>,
    links: Links,
}

impl Arenas {
    fn lend<N: Send + 'static, R>(&self, work: impl FnOnce(&mut Arena<N>) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop().and_then(|arena| arena.downcast().ok());
        let mut arena =
            spare.unwrap_or_else(|| Box::new(Arena { nodes: Vec::new(), trails: Vec::new(), links: Links::default() }));
        let result = work(&mut arena);
        idle().push(arena);
        result
    }
}

pub(super) struct Batched<'a, const CELLS: usize, const SLOTS: usize> {
    pub scalar: Scalar<'a, Additive>,
    pub lookups: Lookups<'a, CELLS, SLOTS>,
}

enum End {
    /// The moves, and whether they are all that the solution has.
    Solved(Trail, bool),
    Exhausted,
    Stopped,
    /// The nodes or the frontier cannot hold this search.
    TooLarge,
}

impl<const CELLS: usize, const SLOTS: usize> Batched<'_, CELLS, SLOTS> {
    #[inline(always)]
    fn rounds(
        &self,
        root: Node<CELLS, SLOTS>,
        ordered: bool,
        arena: &mut Arena<Node<CELLS, SLOTS>>,
        meter: &mut Meter,
    ) -> End {
        let (lookups, automaton) = (&self.lookups, &self.scalar.automaton);
        let mut frontier = Frontier::new(&mut arena.links, ordered, &root.head);
        arena.nodes.resize(CAPACITY, Node::EMPTY);
        arena.trails.resize(CAPACITY, Trail::EMPTY);
        let (nodes, trails) = (&mut arena.nodes[..CAPACITY], &mut arena.trails[..CAPACITY]);
        let mut pipeline = Pipeline::new();
        // Those of the two batches in flight, and how many. A slot is free once its children are made.
        let mut parents = [([0; MAX_PARENTS], 0); 2];
        let batch = if ordered { BEST_PARENTS } else { MAX_PARENTS };
        frontier.reserve(1);
        let slot = frontier.take_slot();
        (nodes[usize::from(slot)], trails[usize::from(slot)]) = (root, Trail::EMPTY);
        frontier.push(slot, &root.head);
        for round in 0_usize.. {
            if !frontier.reserve(4 * MAX_PARENTS) {
                return End::TooLarge;
            }
            for nth in 0..pipeline.stage_three() {
                let (slot, parent) = (usize::from(frontier.take_slot()), usize::from(pipeline.survivor(nth).parent()));
                let parent_head = nodes[parent].head;
                nodes.copy_within(parent..=parent, slot);
                let head = lookups.grow(&mut nodes[slot], &parent_head, &pipeline, nth, automaton);
                trails[slot] = trails[parent].then(pipeline.survivor(nth).step());
                if head.is_solved() {
                    return End::Solved(
                        trails[slot],
                        trails[slot].moves().count() == usize::from(root.head.left - head.left),
                    );
                }
                frontier.push(slot as u16, &head);
            }
            lookups.stage_two(nodes, &mut pipeline);

            let (slots, count) = &mut parents[round % 2];
            slots[..*count].iter().for_each(|&slot| frontier.release(slot));
            *count = 0;
            let children = pipeline.admit(
                slots[..batch].iter_mut().map_while(|slot| {
                    *slot = frontier.pop()?;
                    *count += 1;
                    Some((*slot, &nodes[usize::from(*slot)].head))
                }),
                automaton,
            );
            if *count == 0 && pipeline.is_empty() {
                break;
            }
            if !meter.allows(children as u64) {
                return End::Stopped;
            }
            meter.expanded += *count as u64;
            lookups.stage_one(nodes, &mut pipeline);
        }
        End::Exhausted
    }
}

impl<const CELLS: usize, const SLOTS: usize> Tree for Batched<'_, CELLS, SLOTS> {
    fn estimate(&self) -> u32 {
        self.scalar.estimate()
    }

    fn guess(&self) -> u32 {
        self.scalar.guess()
    }

    fn search(&self, prefix: &[Move], bound: u32, meter: &mut Meter) -> Verdict {
        let (scalar, mut path) = (&self.scalar, prefix.to_vec());
        // Work units are ordered among themselves. Within one, depth-first is quicker, since it stays in the cache.
        let ordered = scalar.setting.techniques.has(Technique::Ordering) && prefix.is_empty();
        // A node remembers only its first moves, so the rest of a solution is found again below those.
        loop {
            let left = bound.saturating_sub(path.len() as u32);
            let Some(root) = self.lookups.node(&scalar.follow(&path), left, &scalar.automaton) else {
                return scalar.search(&path, bound, meter);
            };
            if root.head.is_solved() {
                return Verdict::Solved(path);
            }
            let run = |arena: &mut _| with_cpu!(scalar.setting.level, _cpu => self.rounds(root, ordered, arena, meter));
            match scalar.setting.arenas.lend(run) {
                End::Solved(trail, true) => return Verdict::Solved(path.into_iter().chain(trail.moves()).collect()),
                End::Solved(trail, false) => path.extend(trail.moves()),
                End::Exhausted => return Verdict::Exhausted(2 - left.abs_diff(root.head.left.into())),
                End::Stopped => return Verdict::Stopped,
                End::TooLarge => return scalar.search(&path, bound, meter),
            }
        }
    }

    fn each_solution(&self, length: u32, meter: &mut Meter, visit: &mut dyn FnMut(&[Move]) -> bool) -> Verdict {
        self.scalar.each_solution(length, meter, visit)
    }

    fn split(&self, bound: u32, wanted: usize, meter: &mut Meter) -> Option<Units> {
        self.scalar.split(bound, wanted, meter)
    }

    fn beam(&self, beam: &Beam) -> Option<Vec<Move>> {
        beam.run(self)
    }
}

impl<const CELLS: usize, const SLOTS: usize> Breeder for Batched<'_, CELLS, SLOTS> {
    type Node = Node<CELLS, SLOTS>;

    fn root(&self, longest: u32, automaton: &Automaton) -> Option<Self::Node> {
        // Slack is held in a byte.
        self.lookups.node(&self.scalar.root, longest.min(self.estimate() + 400), automaton)
    }

    fn shape(&self) -> crate::Shape {
        self.scalar.root.position.shape()
    }

    fn breed(
        &self,
        parents: &[Self::Node],
        _: u32,
        automaton: &Automaton,
        offspring: &mut Offspring<Self::Node>,
    ) -> u64 {
        let (mut pipeline, mut waiting, mut generated) = (Pipeline::new(), (0..).zip(parents), 0);
        with_cpu!(self.scalar.setting.level, _cpu => loop {
            for nth in 0..pipeline.stage_three() {
                let child = pipeline.survivor(nth);
                let parent = &parents[usize::from(child.parent())];
                let mut node = *parent;
                let head = self.lookups.grow(&mut node, &parent.head, &pipeline, nth, automaton);
                let hash = offspring.hasher.hash_one(bytemuck::cast_slice::<_, u8>(&node.patterns[..SLOTS / 2]));
                offspring.add(node, (child.parent(), child.step()), head.guess(), hash, head.is_solved());
            }
            self.lookups.stage_two(parents, &mut pipeline);
            generated += pipeline.admit(waiting.by_ref().take(MAX_PARENTS).map(|(at, it)| (at, &it.head)), automaton) as u64;
            if pipeline.is_empty() {
                break generated;
            }
            self.lookups.stage_one(parents, &mut pipeline);
        })
    }
}
