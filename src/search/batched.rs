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
    lookups::{Batch, Head, Lookups, MAX_PARENTS, Node, PATH_MOVES},
    meter::Meter,
    tree::Scalar,
    units::Units,
};
use crate::{Move, heuristic::Additive, sys::with_cpu};

/// Parents in a batch. More hide more latency, and waste more nodes on the way to a solution.
const PARENTS: usize = 16;

/// Working memory that searches borrow and return.
#[derive(Default)]
pub(crate) struct Arenas(Mutex<Vec<Box<dyn Any + Send>>>);

struct Arena<N> {
    /// By slot. It grows as slots come into use.
    nodes: Vec<N>,
    links: Links,
}

impl Arenas {
    fn lend<N: Send + 'static, R>(&self, work: impl FnOnce(&mut Arena<N>) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop().and_then(|arena| arena.downcast().ok());
        let mut arena = spare.unwrap_or_else(|| Box::new(Arena { nodes: Vec::new(), links: Links::default() }));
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
    Solved(Head),
    Exhausted,
    Stopped,
    /// The nodes or the frontier cannot hold this search.
    TooLarge,
}

impl<const CELLS: usize, const SLOTS: usize> Batched<'_, CELLS, SLOTS> {
    #[inline(always)]
    fn rounds(&self, root: Node<CELLS, SLOTS>, arena: &mut Arena<Node<CELLS, SLOTS>>, meter: &mut Meter) -> End {
        let (lookups, automaton) = (&self.lookups, &self.scalar.automaton);
        let mut frontier = Frontier::new(&mut arena.links, self.scalar.setting.techniques.has(Technique::Ordering), &root.head);
        arena.nodes.resize(CAPACITY, Node::EMPTY);
        let nodes = &mut arena.nodes[..CAPACITY];
        let (mut asked, mut asked_again) = (Batch::of_children(), Batch::of_children());
        let (mut moves, mut survivors) = (Batch::new((0, Move::Up)), Batch::new(0));
        // Those of the two batches in flight. A slot is free once its children are made.
        let mut parents = [Batch::new(0), Batch::new(0)];
        frontier.reserve(1);
        let slot = frontier.take_slot();
        nodes[usize::from(slot)] = root;
        frontier.push(slot, &root.head);
        for round in 0_usize.. {
            if !frontier.reserve(4 * PARENTS) {
                return End::TooLarge;
            }
            for child in Lookups::<CELLS, SLOTS>::stage_three(&mut asked_again, &mut survivors) {
                let (slot, parent) = (frontier.take_slot(), nodes[usize::from(child.parent)]);
                nodes[usize::from(slot)] = parent;
                let head = Lookups::grow(&mut nodes[usize::from(slot)], parent.head, child, root.head.left, automaton);
                if head.is_solved() {
                    return End::Solved(head);
                }
                frontier.push(slot, &head);
            }
            let parents = &mut parents[round % 2];
            parents.items().iter().for_each(|&slot| frontier.release(slot));
            parents.clear();

            lookups.stage_two(nodes, &mut asked, &mut survivors, &mut asked_again);

            moves.clear();
            for slot in std::iter::from_fn(|| frontier.pop()).take(PARENTS) {
                parents.push_if(slot, true);
                Lookups::<CELLS, SLOTS>::spread(slot, &nodes[usize::from(slot)].head, &mut moves);
            }
            if parents.items().is_empty() && asked_again.items().is_empty() {
                break;
            }
            if !meter.allows(moves.items().len() as u64) {
                return End::Stopped;
            }
            meter.expanded += parents.items().len() as u64;
            lookups.stage_one(nodes, &moves, &mut asked);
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
        // A node remembers only its first moves, so the rest of a solution is found again below those.
        loop {
            let left = bound.saturating_sub(path.len() as u32);
            let Some(root) = self.lookups.node(&scalar.follow(&path), left, &scalar.automaton) else {
                return scalar.search(&path, bound, meter);
            };
            if root.head.is_solved() {
                return Verdict::Solved(path);
            }
            let run = |arena: &mut _| with_cpu!(scalar.setting.level, _cpu => self.rounds(root, arena, meter));
            match scalar.setting.arenas.lend(run) {
                End::Solved(head) => {
                    let known = PATH_MOVES.min((root.head.left - head.left).into());
                    path.extend((0..known).map(|at| Move::ALL[(head.path >> (2 * at)) as usize % 4]));
                }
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
        let (mut asked, mut asked_again) = (Batch::of_children(), Batch::of_children());
        let (mut moves, mut survivors) = (Batch::new((0, Move::Up)), Batch::new(0));
        let (mut batches, mut generated) = ((0..).zip(parents), 0);
        with_cpu!(self.scalar.setting.level, _cpu => loop {
            for child in Lookups::<CELLS, SLOTS>::stage_three(&mut asked_again, &mut survivors) {
                let parent = &parents[usize::from(child.parent)];
                let mut node = *parent;
                let head = Lookups::grow(&mut node, parent.head, child, parent.head.left, automaton);
                let hash = offspring.hasher.hash_one(bytemuck::cast_slice::<_, u8>(&node.patterns[..SLOTS / 2]));
                offspring.add(node, (child.parent, child.step), head.guess(), hash, head.is_solved());
            }
            self.lookups.stage_two(parents, &mut asked, &mut survivors, &mut asked_again);
            moves.clear();
            for (at, parent) in batches.by_ref().take(MAX_PARENTS) {
                Lookups::<CELLS, SLOTS>::spread(at, &parent.head, &mut moves);
            }
            if moves.items().is_empty() && asked_again.items().is_empty() {
                break generated;
            }
            generated += moves.items().len() as u64;
            self.lookups.stage_one(parents, &moves, &mut asked);
        })
    }
}
