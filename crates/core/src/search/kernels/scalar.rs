//! The scalar kernel, which takes one node at a time, under any heuristic and on any shape.

use super::{TreeOptions, depth_first::DepthFirst, small};
use crate::{
    Move, Technique,
    heuristic::Estimator,
    search::{
        progress::NodeCounter,
        tree::{Automaton, Conclusion, Node, Tree, WorkUnits},
    },
    sys::with_cpu,
};

/// A tree that is searched one node at a time, under any heuristic.
pub struct ScalarTree<'a, E: Estimator> {
    pub estimator: &'a E,
    pub root: Node<E::State>,
    pub automaton: Automaton,
    pub options: TreeOptions<'a>,
}

impl<'a, E: Estimator> ScalarTree<'a, E> {
    /// The same paths under another heuristic.
    pub fn under_heuristic(&self, estimator: &'a E) -> Option<Self> {
        let root = Node::root(&self.root.position, estimator.start(&self.root.position).ok()?);
        Some(ScalarTree { estimator, root, ..self.clone() })
    }

    pub fn follow(&self, path: &[Move]) -> Node<E::State> {
        let mut node = self.root.clone();
        with_cpu!(self.options.level, _cpu => for &step in path {
            let slide = node.position.step(step);
            node.state = self.estimator.slide(&node.state, &node.position, slide);
            node.pruning = self.automaton.after(node.pruning, step);
        });
        node
    }

    fn explore(
        &self,
        automaton: &Automaton,
        ordered: bool,
        prefix: &[Move],
        bound: u32,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Conclusion {
        let search = DepthFirst::new(self.estimator, automaton, counter, visit);
        with_cpu!(self.options.level, _cpu => search.run(self.follow(prefix), prefix, bound, ordered))
    }
}

impl<E: Estimator> Tree for ScalarTree<'_, E> {
    fn estimate(&self) -> u64 {
        self.estimator.value(&self.root.state).into()
    }

    fn guess(&self) -> u32 {
        self.estimator.guess(&self.root.state)
    }

    fn search(&self, prefix: &[Move], bound: u64, counter: &mut NodeCounter) -> Conclusion {
        let bound = bound as u32;
        let ordered = self.options.techniques.has(Technique::Ordering);
        let is_small = self.root.position.shape().cells() <= small::CELLS && bound <= small::DEEPEST;
        if let Some(costs) = self.estimator.tile_costs().filter(|_| is_small && !ordered) {
            let node = self.follow(prefix);
            let estimate = self.estimator.value(&node.state);
            return small::search(costs, &self.automaton, &node, estimate, prefix, bound, counter);
        }
        self.explore(&self.automaton, ordered, prefix, bound, counter, &mut |_| false)
    }

    fn each_solution(
        &self,
        length: u64,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Conclusion {
        let every_path = Automaton::new(self.root.position.shape(), false);
        self.explore(&every_path, false, &[], length as u32, counter, visit)
    }

    fn split(&self, bound: u64, wanted: usize, counter: &mut NodeCounter) -> Option<WorkUnits> {
        let best_first = self.options.techniques.has(Technique::Ordering);
        WorkUnits::split(self.estimator, &self.automaton, &self.root, bound as u32, wanted, best_first, counter)
    }
}

impl<E: Estimator> Clone for ScalarTree<'_, E> {
    fn clone(&self) -> Self {
        ScalarTree { root: self.root.clone(), automaton: self.automaton.clone(), ..*self }
    }
}
