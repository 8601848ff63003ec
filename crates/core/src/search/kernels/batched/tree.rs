//! The batched kernel as a [`Tree`]. What it cannot hold, it leaves to the scalar kernel.

use parking_lot::Mutex;

use super::{
    Lookups,
    ceiling::Ceiling,
    frontier::Policy,
    node::PackedNode,
    rounds::{End, Rounds},
    workspace::Loan,
};
use crate::{
    Move, Technique,
    heuristic::{
        Estimator,
        additive::{Additive, Catalogue},
    },
    search::{
        kernels::{gpu::GpuTree, scalar::ScalarTree},
        progress::NodeCounter,
        tree::{Attempt, Choice, Conclusion, Node, Tree, WideTree, WorkUnits},
        views::SampledTree,
    },
    sys::with_cpu,
};

pub(crate) struct Batched<'a, const LINES: usize> {
    scalar: ScalarTree<'a, Additive>,
    lookups: Lookups<'a, LINES>,
    on_gpu: Option<GpuTree<'a>>,
    /// The workspace that holds the last iteration's tree.
    kept: Mutex<Option<Loan<'a>>>,
}

impl<'a, const LINES: usize> Batched<'a, LINES> {
    pub fn new(scalar: ScalarTree<'a, Additive>, lookups: Lookups<'a, LINES>, on_gpu: Option<GpuTree<'a>>) -> Self {
        Batched { scalar, lookups, on_gpu, kept: Mutex::default() }
    }

    fn search_below(
        &self,
        mut path: Vec<Move>,
        bound: u64,
        policy: Policy,
        ceiling: Option<Ceiling>,
        counter: &mut NodeCounter,
    ) -> Conclusion {
        let scalar = &self.scalar;
        // A node remembers only its first moves, so unless its whole tree is kept, the rest are found again below those.
        loop {
            let left = (bound as u32).saturating_sub(path.len() as u32);
            let Some(root) = self.lookups.pack(&scalar.follow(&path), left, &scalar.automaton) else {
                return scalar.search(&path, bound, counter);
            };
            if root.budget().estimate().0 == 0 {
                return Conclusion::Solved(path);
            }
            let policy = if policy == Policy::Keeping && !path.is_empty() { Policy::BestFirst } else { policy };
            match self.run(root, policy, ceiling, counter) {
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
                End::TooLarge => return scalar.search(&path, bound, counter),
            }
        }
    }

    /// Searches below a packed node. [`Policy::Keeping`] is only for the tree's own root.
    fn run(&self, root: PackedNode<LINES>, policy: Policy, ceiling: Option<Ceiling>, counter: &mut NodeCounter) -> End {
        let options = self.scalar.options;
        let keeps = policy == Policy::Keeping;
        let kept = keeps.then(|| self.kept.lock().take()).flatten();
        let Some(mut loan) = kept.or_else(|| options.workspaces.lend::<LINES>()) else { return End::TooLarge };
        let rounds = Rounds { lookups: &self.lookups, automaton: &self.scalar.automaton, ceiling };
        let before = counter.generated;
        let end = with_cpu!(options.level, cpu => rounds.run(cpu, root, policy, options.workspaces.capacity, loan.workspace(), counter));
        self.scalar.estimator.huge_pages.count(counter.generated - before);
        if keeps {
            *self.kept.lock() = Some(loan);
        }
        end
    }
}

impl<const LINES: usize> Tree for Batched<'_, LINES> {
    fn estimate(&self) -> u64 {
        self.scalar.estimate()
    }

    fn guess(&self) -> u32 {
        self.scalar.guess()
    }

    fn search(&self, prefix: &[Move], bound: u64, counter: &mut NodeCounter) -> Conclusion {
        let scalar = &self.scalar;
        // Work units are ordered among themselves. Within one, depth-first is quicker, since it stays in the cache.
        let ordered = scalar.options.techniques.has(Technique::Ordering) && prefix.is_empty();
        let policy = match (ordered, scalar.options.techniques.has(Technique::Fringe)) {
            (true, true) => Policy::Keeping,
            (true, false) => Policy::BestFirst,
            (false, _) => Policy::DepthFirst,
        };
        self.search_below(prefix.to_vec(), bound, policy, None, counter)
    }

    fn has_ceiling(&self) -> bool {
        true
    }

    fn search_under_ceiling(&self, prefix: &[Move], bound: u64, headroom: i32, counter: &mut NodeCounter) -> Attempt {
        let ceiling = Ceiling::new(bound as u32, self.guess(), headroom);
        self.search_below(prefix.to_vec(), bound, Policy::DepthFirst, Some(ceiling), counter).into()
    }

    fn each_solution(
        &self,
        length: u64,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Conclusion {
        self.scalar.each_solution(length, counter, visit)
    }

    fn split(&self, bound: u64, wanted: usize, counter: &mut NodeCounter) -> Option<WorkUnits> {
        self.scalar.split(bound, wanted, counter)
    }

    fn has_catalogue(&self, nodes: u64) -> bool {
        self.scalar.options.catalogues.is_some_and(|supply| supply(&self.scalar.root.position, nodes).is_some())
    }

    fn choose_views(&self, bound: u64, nodes: u64, counter: &mut NodeCounter) -> Option<Choice> {
        let ScalarTree { root, automaton, options, .. } = &self.scalar;
        let catalogue = options.catalogues?(&root.position, nodes)?;
        SampledTree::new(&catalogue, &root.position, automaton, bound)?.choose(nodes, counter)
    }

    fn under<'a>(&'a self, Choice { heuristic, .. }: &'a Choice) -> Option<Box<dyn Tree + 'a>> {
        let ScalarTree { root: Node { position, .. }, automaton, options, .. } = &self.scalar;
        let root = Node::root(position, heuristic.start(position).ok()?);
        let scalar = ScalarTree { estimator: heuristic, root, automaton: automaton.clone(), options: *options };
        let on_gpu = self.on_gpu.as_ref().map(|tree| GpuTree::new(&scalar, tree.gpu));
        Some(Box::new(Batched::<LINES>::new(scalar, Lookups::new(heuristic, position)?, on_gpu)))
    }

    fn sampled_nodes(&self, bound: u64) -> Option<u64> {
        let ScalarTree { estimator, root, automaton, .. } = &self.scalar;
        let catalogue = Catalogue::of_views(estimator, &root.position);
        Some(SampledTree::new(&catalogue, &root.position, automaton, bound)?.usual_nodes())
    }

    fn on_gpu(&self) -> Option<&dyn WideTree> {
        self.on_gpu.as_ref().map(|tree| tree as _)
    }
}
