//! The batched kernel as a [`Tree`]. What it cannot hold, it leaves to the general kernel.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::{
    Lookups,
    chosen_views::ChosenViews,
    frontier::Policy,
    node::{PackedNode, Trail},
    pipeline::{MAX_PARENTS, Pipeline},
    rounds::{End, Rounds},
    workspace::Loan,
};
use crate::{
    Move, Technique,
    heuristic::additive::{Additive, Catalogue, Values},
    search::{
        kernels::{general::GeneralTree, gpu::GpuTree},
        progress::Meter,
        tree::{Automaton, Candidate, Children, Conclusion, Expander, Layer, Tree, Units, WideTree, layer},
    },
    sys::{Level, with_cpu},
};

pub(crate) struct Batched<'a, const LINES: usize> {
    general: GeneralTree<'a, Additive>,
    lookups: Lookups<'a, LINES>,
    on_gpu: Option<GpuTree<'a>>,
    /// The workspace that holds the last iteration's tree.
    kept: Mutex<Option<Loan<'a>>>,
    /// Once the work units are worth one: a catalogue, and the root's values in it.
    catalogue: RwLock<Option<(Arc<Catalogue>, Box<Values>)>>,
}

impl<'a, const LINES: usize> Batched<'a, LINES> {
    pub fn new(general: GeneralTree<'a, Additive>, lookups: Lookups<'a, LINES>, on_gpu: Option<GpuTree<'a>>) -> Self {
        Batched { general, lookups, on_gpu, kept: Mutex::default(), catalogue: RwLock::default() }
    }

    /// There is no end if there is no catalogue.
    fn search_with_catalogue(&self, prefix: &[Move], bound: u32, meter: &mut Meter) -> Option<End> {
        let (GeneralTree { root, automaton, options, .. }, before) = (&self.general, meter.generated);
        let known = self.catalogue.read();
        let (catalogue, values) = known.as_ref()?;
        let search = ChosenViews::new(catalogue, &root.position, automaton, (options.level, options.workspaces))?;
        let end = search.search(**values, prefix, bound, meter);
        catalogue.huge_pages.count(meter.generated - before);
        Some(end)
    }

    /// Searches below a packed node. [`Policy::Keeping`] is only for the tree's own root.
    fn run(&self, root: PackedNode<LINES>, policy: Policy, meter: &mut Meter) -> End {
        let (options, keeps) = (self.general.options, policy == Policy::Keeping);
        let kept = keeps.then(|| self.kept.lock().take()).flatten();
        let Some(mut loan) = kept.or_else(|| options.workspaces.lend::<LINES>()) else { return End::TooLarge };
        let rounds = Rounds { lookups: &self.lookups, automaton: &self.general.automaton };
        let (frontier, before) = ((policy, options.workspaces.capacity), meter.generated);
        let end = with_cpu!(options.level, cpu => rounds.run(cpu, root, frontier, loan.workspace(), meter));
        self.general.estimator.huge_pages.count(meter.generated - before);
        if keeps {
            *self.kept.lock() = Some(loan);
        }
        end
    }
}

impl<const LINES: usize> Tree for Batched<'_, LINES> {
    fn estimate(&self) -> u64 {
        self.general.estimate()
    }

    fn guess(&self) -> u32 {
        self.general.guess()
    }

    fn search(&self, prefix: &[Move], bound: u64, meter: &mut Meter) -> Conclusion {
        let (general, mut path) = (&self.general, prefix.to_vec());
        // Work units are ordered among themselves. Within one, depth-first is quicker, since it stays in the cache.
        let ordered = general.options.techniques.has(Technique::Ordering) && prefix.is_empty();
        let keeps = general.options.techniques.has(Technique::Fringe);
        match (!prefix.is_empty()).then(|| self.search_with_catalogue(prefix, bound as u32, meter)).flatten() {
            // Every partition's sum has the parity of the root's, so each pruned node went to the next such sum.
            Some(End::Exhausted) => return Conclusion::Exhausted(2 - (bound.abs_diff(self.estimate()) % 2) as u32),
            Some(End::Stopped) => return Conclusion::Stopped,
            Some(End::Solved(first_moves, _)) => path = first_moves,
            Some(End::TooLarge) | None => {}
        }
        // A node remembers only its first moves, so unless its whole tree is kept, the rest are found again below those.
        loop {
            let left = (bound as u32).saturating_sub(path.len() as u32);
            let Some(root) = self.lookups.pack(&general.follow(&path), left, &general.automaton) else {
                return general.search(&path, bound, meter);
            };
            if root.budget().estimate().0 == 0 {
                return Conclusion::Solved(path);
            }
            let policy = match (ordered, keeps && path.is_empty()) {
                (true, true) => Policy::Keeping,
                (true, false) => Policy::BestFirst,
                (false, _) => Policy::DepthFirst,
            };
            match self.run(root, policy, meter) {
                End::Solved(moves, length) => {
                    path.extend(&moves);
                    if moves.len() == length as usize {
                        return Conclusion::Solved(path);
                    }
                }
                // A packed node's budget is rounded down to the parity of its estimate. Every move changes the sum
                // of depth and estimate by 0 or 2, so each pruned node went just 2 past that budget.
                End::Exhausted => return Conclusion::Exhausted(2 - (left - root.budget().left().0)),
                End::Stopped => return Conclusion::Stopped,
                End::TooLarge => return general.search(&path, bound, meter),
            }
        }
    }

    fn each_solution(&self, length: u64, meter: &mut Meter, visit: &mut dyn FnMut(&[Move]) -> bool) -> Conclusion {
        self.general.each_solution(length, meter, visit)
    }

    fn split(&self, bound: u64, wanted: usize, meter: &mut Meter) -> Option<Units> {
        self.general.split(bound, wanted, meter)
    }

    fn prepare_for(&self, nodes: u64) -> usize {
        let (GeneralTree { root, options, .. }, mut known) = (&self.general, self.catalogue.write());
        if let Some(catalogue) = options.catalogues.and_then(|supply| supply(&root.position, nodes))
            && let Ok(values) = catalogue.values(&root.position, options.level)
        {
            *known = Some((catalogue, values));
        }
        known.as_ref().map_or(0, |(catalogue, _)| catalogue.partitions())
    }

    fn on_gpu(&self) -> Option<&dyn WideTree> {
        self.on_gpu.as_ref().map(|tree| tree as _)
    }

    fn first_layer(&self, longest: u32) -> Option<Box<dyn Layer + '_>> {
        let automaton = Automaton::new(self.general.root.position.shape(), false);
        // Slack is held in a byte.
        let root = self.lookups.pack(&self.general.root, longest.min(self.estimate() as u32 + 400), &automaton)?;
        Some(layer(BatchedExpander { lookups: &self.lookups, level: self.general.options.level, automaton }, root))
    }
}

struct BatchedExpander<'a, const LINES: usize> {
    lookups: &'a Lookups<'a, LINES>,
    level: Level,
    automaton: Automaton,
}

impl<const LINES: usize> Expander for BatchedExpander<'_, LINES> {
    type Node = PackedNode<LINES>;

    fn expand(&self, parents: &[Self::Node], _: u32, children: &mut Children<Self::Node>) -> u64 {
        let mut pipeline = Pipeline::new(self.lookups, &self.automaton);
        let (mut waiting, mut generated) = (0..parents.len() as u16, 0);
        with_cpu!(self.level, cpu => loop {
            for nth in 0..pipeline.stage_three(cpu).1 {
                let (lane, child) = pipeline.survivor(nth);
                let mut node = parents[child.parent().0 as usize];
                pipeline.grow(&mut node, Trail::EMPTY, (lane, child));
                let (parent, step) = (child.parent().0 as u16, Move::ALL[child.step().0 as usize]);
                let (hash, guess) = (children.hash(node.identity()), node.budget().guess().0);
                children.add(node, Candidate { hash, guess, parent, step }, node.budget().estimate().0 == 0);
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
