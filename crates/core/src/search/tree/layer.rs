//! The nodes of one depth, for searches that go a depth at a time and choose which children to keep.

use std::hash::{BuildHasher, Hasher};

use hashbrown::DefaultHashBuilder;
use parking_lot::Mutex;

use crate::Move;

/// A layer is expanded in tasks of this many nodes, which threads may share.
pub(crate) const PARENTS_IN_A_TASK: usize = 1 << 10;

/// What a chooser needs to know of a child.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// Stands for the board. A collision only costs a candidate.
    pub hash: u64,
    pub guess: u32,
    /// The parent's place in its task.
    pub parent: u16,
    pub step: Move,
}

/// The nodes of one depth, whatever form their kernel gives them.
pub(crate) trait Layer: Sync {
    fn len(&self) -> usize;

    fn node_bytes(&self) -> usize;

    /// Lists as `candidates` those children of one task that may be solved in `left` more moves.
    /// Returns how many children it made, listed or not, and the first candidate that is the goal.
    fn expand(&self, task: usize, left: u32, candidates: &mut Vec<Candidate>) -> (u64, Option<Candidate>);

    /// Becomes the next layer, which holds these children. Each is named by its task and its place in that.
    fn descend(&mut self, kept: &[(u32, u32)]);
}

/// A kernel's way to make children.
pub(crate) trait Expander: Sync {
    type Node: Copy + Send + Sync;

    /// Adds the children that may be solved in `left` more moves. Returns how many it made, added or not.
    fn expand(&self, parents: &[Self::Node], left: u32, children: &mut Children<Self::Node>) -> u64;
}

/// The children of one task.
pub(crate) struct Children<'a, N> {
    pub hasher: &'a DefaultHashBuilder,
    nodes: &'a mut Vec<N>,
    candidates: &'a mut Vec<Candidate>,
    solved: Option<Candidate>,
}

impl<N> Children<'_, N> {
    /// Hashes word by word, which is inlined where a slice's hash is not.
    #[inline(always)]
    pub fn hash(&self, words: &[u32]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        for &word in words.iter() {
            hasher.write_u32(word);
        }
        hasher.finish()
    }

    #[inline(always)]
    pub fn add(&mut self, node: N, candidate: Candidate, is_goal: bool) {
        if is_goal {
            self.solved.get_or_insert(candidate);
        }
        self.nodes.push(node);
        self.candidates.push(candidate);
    }
}

/// A layer that holds just `root`.
pub(crate) fn layer<'a, X: Expander + 'a>(expander: X, root: X::Node) -> Box<dyn Layer + 'a> {
    Box::new(Nodes { expander, hasher: Default::default(), parents: vec![root], children: vec![Mutex::default()] })
}

struct Nodes<X: Expander> {
    expander: X,
    hasher: DefaultHashBuilder,
    parents: Vec<X::Node>,
    /// By task.
    children: Vec<Mutex<Vec<X::Node>>>,
}

impl<X: Expander> Layer for Nodes<X> {
    fn len(&self) -> usize {
        self.parents.len()
    }

    fn node_bytes(&self) -> usize {
        size_of::<X::Node>()
    }

    fn expand(&self, task: usize, left: u32, candidates: &mut Vec<Candidate>) -> (u64, Option<Candidate>) {
        let parents = &self.parents[task * PARENTS_IN_A_TASK..];
        let nodes = &mut *self.children[task].lock();
        nodes.clear();
        candidates.clear();
        let mut children = Children { hasher: &self.hasher, nodes, candidates, solved: None };
        let generated = self.expander.expand(&parents[..parents.len().min(PARENTS_IN_A_TASK)], left, &mut children);
        (generated, children.solved)
    }

    fn descend(&mut self, kept: &[(u32, u32)]) {
        self.parents.clear();
        self.parents.extend(kept.iter().map(|&(task, at)| self.children[task as usize].get_mut()[at as usize]));
        self.children.resize_with(kept.len().div_ceil(PARENTS_IN_A_TASK), Mutex::default);
    }
}
