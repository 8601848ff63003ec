//! The batched kernel as a [`Tree`]. What it cannot hold, it leaves to the general kernel.

use super::{
    Lookups,
    node::{Budget, PackedNode},
    pipeline::{MAX_PARENTS, Pipeline},
    rounds::{End, Rounds},
};
use crate::{
    Move, Technique,
    heuristic::additive::Additive,
    search::{
        kernels::{general::GeneralTree, gpu::GpuTree},
        progress::Meter,
        tree::{Automaton, Candidate, Children, Conclusion, Expander, Layer, Tree, Units, WideTree, layer},
    },
    sys::{One, with_cpu},
};

pub(crate) struct Batched<'a, const LINES: usize> {
    pub general: GeneralTree<'a, Additive>,
    pub lookups: Lookups<'a, LINES>,
    pub on_gpu: Option<GpuTree<'a>>,
}

#[inline(always)]
fn budget<const LINES: usize>(node: &PackedNode<LINES>) -> Budget<One> {
    Budget(One(node.budget()))
}

impl<const LINES: usize> Tree for Batched<'_, LINES> {
    fn estimate(&self) -> u32 {
        self.general.estimate()
    }

    fn guess(&self) -> u32 {
        self.general.guess()
    }

    fn search(&self, prefix: &[Move], bound: u32, meter: &mut Meter) -> Conclusion {
        let (general, mut path) = (&self.general, prefix.to_vec());
        // Work units are ordered among themselves. Within one, depth-first is quicker, since it stays in the cache.
        let ordered = general.options.techniques.has(Technique::Ordering) && prefix.is_empty();
        // A node remembers only its first moves, so the rest of a solution is found again below those.
        loop {
            let left = bound.saturating_sub(path.len() as u32);
            let Some(root) = self.lookups.pack(&general.follow(&path), left, &general.automaton) else {
                return general.search(&path, bound, meter);
            };
            if budget(&root).estimate().0 == 0 {
                return Conclusion::Solved(path);
            }
            let rounds = Rounds { lookups: &self.lookups, automaton: &general.automaton };
            let frontier = (ordered, general.options.workspaces.capacity);
            let run = |workspace: &mut _| with_cpu!(general.options.level, cpu => rounds.run(cpu, root, frontier, workspace, meter));
            match general.options.workspaces.lend(run) {
                End::Solved(trail, length) => {
                    path.extend(trail.moves());
                    if trail.moves().count() == length as usize {
                        return Conclusion::Solved(path);
                    }
                }
                // A packed node's budget is rounded down to the parity of its estimate. Every move changes the sum
                // of depth and estimate by 0 or 2, so each pruned node went just 2 past that budget.
                End::Exhausted => return Conclusion::Exhausted(2 - (left - budget(&root).left().0)),
                End::Stopped => return Conclusion::Stopped,
                End::TooLarge => return general.search(&path, bound, meter),
            }
        }
    }

    fn each_solution(&self, length: u32, meter: &mut Meter, visit: &mut dyn FnMut(&[Move]) -> bool) -> Conclusion {
        self.general.each_solution(length, meter, visit)
    }

    fn split(&self, bound: u32, wanted: usize, meter: &mut Meter) -> Option<Units> {
        self.general.split(bound, wanted, meter)
    }

    fn on_gpu(&self) -> Option<&dyn WideTree> {
        self.on_gpu.as_ref().map(|tree| tree as _)
    }

    fn first_layer(&self, longest: u32) -> Option<Box<dyn Layer + '_>> {
        let automaton = Automaton::new(self.general.root.position.shape(), false);
        // Slack is held in a byte.
        let root = self.lookups.pack(&self.general.root, longest.min(self.estimate() + 400), &automaton)?;
        Some(layer(BatchedExpander { tree: self, automaton }, root))
    }
}

struct BatchedExpander<'a, const LINES: usize> {
    tree: &'a Batched<'a, LINES>,
    automaton: Automaton,
}

impl<const LINES: usize> Expander for BatchedExpander<'_, LINES> {
    type Node = PackedNode<LINES>;

    fn expand(&self, parents: &[Self::Node], _: u32, children: &mut Children<Self::Node>) -> u64 {
        let mut pipeline = Pipeline::new(&self.tree.lookups, &self.automaton);
        let (mut waiting, mut generated) = (0..parents.len() as u16, 0);
        with_cpu!(self.tree.general.options.level, cpu => loop {
            for nth in 0..pipeline.stage_three(cpu).1 {
                let (lane, child) = pipeline.survivor(nth);
                let mut node = parents[child.parent().0 as usize];
                pipeline.grow(&mut node, (lane, child));
                let (parent, step) = (child.parent().0 as u16, Move::ALL[child.step().0 as usize]);
                let (hash, guess) = (children.hash(node.identity()), budget(&node).guess().0);
                children.add(node, Candidate { hash, guess, parent, step }, budget(&node).estimate().0 == 0);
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
