//! One iteration of IDA* over zero-aware tables, with dozens of table reads in flight.
//!
//! A round finishes one batch of children, moves a second on and starts a third, so each batch's entries arrive
//! while another is worked on. An iteration that finds nothing makes the same nodes as the depth-first search.

use std::{
    any::Any,
    sync::{Mutex, PoisonError},
};

use super::{
    Technique, Tree, Verdict,
    automaton::Automaton,
    beam::{Beam, Breeder, Offspring},
    frontier::{CAPACITY, Frontier, Popped, Stacks},
    lookups::Lookups,
    meter::Meter,
    node::{Budget, Node, Trail},
    pipeline::{MAX_PARENTS, Pipeline},
    tree::Scalar,
    units::Units,
};
use crate::{
    Move,
    heuristic::Additive,
    sys::{BATCH, Column, Cpu, One, Vectors, with_cpu},
};

/// Parents in a batch when the best go first. More hide more latency, and waste more nodes on the way to a solution.
const BEST_PARENTS: usize = 14;

/// Working memory that searches borrow and return.
#[derive(Default)]
pub(crate) struct Arenas(Mutex<Vec<Box<dyn Any + Send>>>);

struct Arena<N> {
    /// By slot.
    nodes: Vec<N>,
    stacks: Stacks,
}

impl Arenas {
    fn lend<N: Send + 'static, R>(&self, work: impl FnOnce(&mut Arena<N>) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop().and_then(|arena| arena.downcast().ok());
        let mut arena = spare.unwrap_or_else(|| Box::new(Arena { nodes: Vec::new(), stacks: Stacks::default() }));
        let result = work(&mut arena);
        idle().push(arena);
        result
    }
}

pub(super) struct Batched<'a, const LINES: usize> {
    pub scalar: Scalar<'a, Additive>,
    pub lookups: Lookups<'a, LINES>,
}

enum End {
    /// The first moves, and how many there are in all.
    Solved(Trail, u32),
    Exhausted,
    Stopped,
    /// The nodes or the frontier cannot hold this search.
    TooLarge,
}

impl<const LINES: usize> Batched<'_, LINES> {
    #[inline(always)]
    fn rounds(
        &self,
        cpu: impl Cpu,
        root: Node<LINES>,
        ordered: bool,
        arena: &mut Arena<Node<LINES>>,
        meter: &mut Meter,
    ) -> End {
        let left = budget(&root).left().0;
        let mut frontier = Frontier::new(&mut arena.stacks, ordered, left);
        arena.nodes.resize(CAPACITY, Node::EMPTY);
        let nodes = &mut arena.nodes[..CAPACITY];
        let (mut pipeline, mut buckets) = (Pipeline::new(&self.lookups, &self.scalar.automaton), Column::ZEROS);
        // Those of the two batches in flight. A slot is free once its children are made.
        let mut parents = [Popped::NONE; 2];
        let batch = if ordered { BEST_PARENTS } else { MAX_PARENTS };
        frontier.reserve(1);
        let slot = frontier.take_slot();
        nodes[usize::from(slot)] = root;
        frontier.push(slot, 0);
        for round in 0_usize.. {
            if !frontier.reserve(BATCH) {
                return End::TooLarge;
            }
            let (lanes, survivors) = pipeline.stage_three(cpu);
            for vector in Vectors::new(cpu, lanes) {
                buckets.store(vector.start, frontier.bucket(Budget(pipeline.budgets.load(vector))));
            }
            for nth in 0..survivors.min(BATCH) {
                let (slot, (lane, child)) = (frontier.take_slot(), pipeline.survivor(nth));
                nodes[usize::from(slot)] = nodes[child.parent().0 as usize];
                let node = &mut nodes[usize::from(slot)];
                pipeline.grow(node, (lane, child));
                if Budget(One(pipeline.budgets.get(lane))).estimate().0 == 0 {
                    return End::Solved(node.trail(), left - budget(node).left().0);
                }
                frontier.push(slot, buckets.get(lane));
            }
            pipeline.stage_two(cpu, nodes);

            let popped = &mut parents[round % 2];
            frontier.exchange(popped, batch);
            let children = pipeline.admit(nodes, popped.slots().iter().copied());
            if popped.slots().is_empty() && pipeline.is_empty() {
                break;
            }
            if !meter.allows(children as u64) {
                return End::Stopped;
            }
            meter.expanded += popped.slots().len() as u64;
            pipeline.stage_one(cpu, nodes);
        }
        End::Exhausted
    }
}

#[inline(always)]
fn budget<const LINES: usize>(node: &Node<LINES>) -> Budget<One> {
    Budget(One(node.budget()))
}

impl<const LINES: usize> Tree for Batched<'_, LINES> {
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
            if budget(&root).estimate().0 == 0 {
                return Verdict::Solved(path);
            }
            let run =
                |arena: &mut _| with_cpu!(scalar.setting.level, cpu => self.rounds(cpu, root, ordered, arena, meter));
            match scalar.setting.arenas.lend(run) {
                End::Solved(trail, length) => {
                    path.extend(trail.moves());
                    if trail.moves().count() == length as usize {
                        return Verdict::Solved(path);
                    }
                }
                End::Exhausted => return Verdict::Exhausted(2 - (left - budget(&root).left().0)),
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

impl<const LINES: usize> Breeder for Batched<'_, LINES> {
    type Node = Node<LINES>;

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
        let (mut pipeline, mut waiting, mut generated) =
            (Pipeline::new(&self.lookups, automaton), 0..parents.len() as u16, 0);
        with_cpu!(self.scalar.setting.level, cpu => loop {
            for nth in 0..pipeline.stage_three(cpu).1 {
                let (lane, child) = pipeline.survivor(nth);
                let mut node = parents[child.parent().0 as usize];
                pipeline.grow(&mut node, (lane, child));
                let origin = (child.parent().0 as u16, Move::ALL[child.step().0 as usize]);
                let hash = offspring.hash(node.identity());
                offspring.add(node, origin, budget(&node).guess().0, hash, budget(&node).estimate().0 == 0);
            }
            pipeline.stage_two(cpu, parents);
            generated += pipeline.admit(parents, waiting.by_ref().take(MAX_PARENTS)) as u64;
            if pipeline.is_empty() && waiting.is_empty() {
                break generated;
            }
            pipeline.stage_one(cpu, parents);
        })
    }
}
