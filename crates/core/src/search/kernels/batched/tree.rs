//! The batched kernel as a [`Tree`]. What it cannot hold, it leaves to the scalar kernel.

use parking_lot::Mutex;

use super::{
    Lookups,
    frontier::Policy,
    further::ViewLine,
    node::PackedNode,
    rounds::{End, Rounds},
    workspace::Loan,
};
use crate::{
    Move, Technique,
    heuristic::additive::{Additive, Catalogue},
    search::{
        kernels::{gpu::GpuTree, scalar::ScalarTree},
        progress::NodeCounter,
        tree::{Choice, Conclusion, Tree, WorkUnits},
        views::SampledTree,
    },
    sys::with_cpu,
};

pub struct Batched<'a, const LINES: usize> {
    scalar: ScalarTree<'a, Additive>,
    lookups: Lookups<'a, LINES>,
    on_gpu: Option<GpuTree<'a>>,
    /// The partitions from which each work unit gets its own views.
    shortlist: Option<&'a Catalogue>,
    /// The workspace that holds the last iteration's tree.
    kept: Mutex<Option<Loan<'a>>>,
}

impl<'a, const LINES: usize> Batched<'a, LINES> {
    pub fn new(scalar: ScalarTree<'a, Additive>, lookups: Lookups<'a, LINES>, on_gpu: Option<GpuTree<'a>>) -> Self {
        Batched { scalar, lookups, on_gpu, shortlist: None, kept: Mutex::default() }
    }

    /// The same paths under another heuristic of the same form.
    fn under_heuristic<'b>(&'b self, heuristic: &'b Additive) -> Option<Batched<'b, LINES>> {
        let lookups = Lookups::new(heuristic, &self.scalar.root.position)?;
        Some(Batched::new(self.scalar.under_heuristic(heuristic)?, lookups, None))
    }

    /// Searches a work unit under views of its own, if there is a shortlist and the unit is worth choosing for.
    fn search_under_own_views(&self, prefix: &[Move], bound: u64, counter: &mut NodeCounter) -> Option<Conclusion> {
        let shortlist = self.shortlist?;
        let node = self.scalar.follow(prefix);
        let left = bound.checked_sub(prefix.len() as u64)?;
        let views = SampledTree::new(shortlist, &node, &self.scalar.automaton, left)?.choose_for_unit()?;
        let heuristic = shortlist.heuristic(&views, node.position.blank_home());
        Some(self.under_heuristic(&heuristic)?.search(prefix, bound, counter))
    }

    /// The node at the end of a path, and its line for each further view. Gives `None` if it is past the bound, or has too
    /// much slack to be packed.
    fn pack(&self, path: &[Move], left: u32) -> Option<(PackedNode<LINES>, Vec<ViewLine>)> {
        let node = self.scalar.follow(path);
        let further = self.lookups.further.iter().map(|view| view.pack(&node, left)).collect::<Option<_>>()?;
        Some((self.lookups.pack(&node, left, &self.scalar.automaton)?, further))
    }

    fn policy_below(&self, path: &[Move], is_whole_tree: bool) -> Policy {
        let techniques = self.scalar.options.techniques;
        // Work units are ordered among themselves. Within one, depth-first is quicker, since it stays in the cache.
        if !is_whole_tree || !techniques.has(Technique::Ordering) {
            Policy::DepthFirst
        } else if path.is_empty() && techniques.has(Technique::Fringe) && self.lacks().is_empty() {
            Policy::Keeping
        } else {
            Policy::BestFirst
        }
    }

    /// Searches below a packed node. [`Policy::Keeping`] is only for the tree's own root.
    fn run(&self, root: PackedNode<LINES>, further: &[ViewLine], policy: Policy, counter: &mut NodeCounter) -> End {
        let options = self.scalar.options;
        let keeps = policy == Policy::Keeping;
        let kept = keeps.then(|| self.kept.lock().take()).flatten();
        let Some(mut loan) = kept.or_else(|| options.workspaces.lend(LINES + further.len())) else {
            return End::TooLarge;
        };
        let rounds = Rounds { lookups: &self.lookups, automaton: &self.scalar.automaton, further };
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
        if let Some(conclusion) = self.search_under_own_views(prefix, bound, counter) {
            return conclusion;
        }
        let mut path = prefix.to_vec();
        // A node remembers only its first moves, so unless its whole tree is kept, the rest are found again below those.
        loop {
            let left = (bound as u32).saturating_sub(path.len() as u32);
            let Some((root, further)) = self.pack(&path, left) else {
                return self.scalar.search(&path, bound, counter);
            };
            if root.budget().estimate().0 == 0 {
                return Conclusion::Solved(path);
            }
            match self.run(root, &further, self.policy_below(&path, prefix.is_empty()), counter) {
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
                End::TooLarge => return self.scalar.search(&path, bound, counter),
            }
        }
    }

    fn lacks(&self) -> &[Technique] {
        if self.lookups.further.is_empty() { &[] } else { &[Technique::Fringe] }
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
        SampledTree::new(&catalogue, root, automaton, bound)?.choose(nodes, counter)
    }

    fn under<'a>(&'a self, Choice { pair, shortlist, .. }: &'a Choice) -> Option<Box<dyn Tree + 'a>> {
        let tree = self.under_heuristic(pair)?;
        let on_gpu = self.on_gpu.as_ref().map(|usual| GpuTree::new(tree.scalar.clone(), usual.device));
        Some(Box::new(Batched { on_gpu, shortlist: Some(shortlist), ..tree }))
    }

    fn sampled_nodes(&self, bound: u64) -> Option<u64> {
        let ScalarTree { estimator, root, automaton, .. } = &self.scalar;
        let catalogue = Catalogue::of_views(estimator, &root.position);
        Some(SampledTree::new(&catalogue, root, automaton, bound)?.usual_nodes())
    }

    fn on_gpu(&self) -> Option<&GpuTree<'_>> {
        self.on_gpu.as_ref()
    }
}
