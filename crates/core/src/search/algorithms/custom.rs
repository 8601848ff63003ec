//! The search space as a user's algorithm sees it, with one type of node for every problem and heuristic.
//!
//! Such an algorithm can offer solutions, and has no way to raise the lower bound past the start's h.

use std::{
    any::Any,
    hash::{Hash, Hasher},
    iter,
    rc::Rc,
    sync::Arc,
};

use bytemuck::Pod;
use itertools::Itertools;

use super::{Hook, Searched, Stop};
use crate::{
    Board, Error, Move, Problem, Result,
    search::space::{NodeOf, Reached, Space, Turn},
};

/// What an open or a closed list is taken to need for a node, beside the node itself.
const BYTES_IN_A_LIST: usize = 64;

/// An algorithm of your own, for [`SolverBuilder::custom_algorithm`](crate::SolverBuilder::custom_algorithm).
pub type CustomAlgorithm = Arc<dyn Fn(&mut SearchSpace) -> Result<()> + Send + Sync>;

/// A board, and the way by which a search has reached it. It is cheap to clone.
///
/// Nodes are equal if the problem cannot tell their boards apart, so a node is its own key in a closed list. Costs are
/// whole numbers: moves, or for weights the units that [`SearchSpace::cost`] converts.
#[derive(Clone)]
pub struct Node(Rc<Facts<dyn State>>);

struct Facts<T: ?Sized> {
    g: u64,
    h: u64,
    moves_to_go: u64,
    is_goal: bool,
    turn: Turn,
    parent: Option<Node>,
    /// All the nodes of a search share it, so its count is the number that are held.
    census: Rc<()>,
    state: T,
}

/// A space's own key and node.
trait State: Any {
    fn key(&self) -> &[u8];
}

impl<K: Pod, N: 'static> State for (K, N) {
    fn key(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }
}

impl Node {
    fn new<S: Space>(space: &S, Reached { node, g, turn }: NodeOf<S>, parent: Option<&Node>) -> Node {
        Node(Rc::new(Facts {
            g,
            h: space.h(&node),
            moves_to_go: space.moves_to_go(&node),
            is_goal: space.is_goal(&node),
            turn,
            parent: parent.cloned(),
            census: parent.map(|parent| parent.0.census.clone()).unwrap_or_default(),
            state: (space.key(&node), node),
        }))
    }

    fn reached<S: Space>(&self) -> NodeOf<S> {
        let state: &dyn Any = &self.0.state;
        let &(_, node) = state.downcast_ref::<(S::Key, S::Node)>().expect("the node belongs to this search");
        Reached { node, g: self.0.g, turn: self.0.turn }
    }

    /// What the way from the start costs.
    pub fn g(&self) -> u64 {
        self.0.g
    }

    /// The heuristic's lower bound on the rest.
    pub fn h(&self) -> u64 {
        self.0.h
    }

    /// An estimate of the moves that are left, whatever they cost: the literature's d.
    pub fn moves_to_go(&self) -> u64 {
        self.0.moves_to_go
    }

    /// Whether its board meets the goal.
    pub fn is_goal(&self) -> bool {
        self.0.is_goal
    }

    /// Bytes that are equal just for equal nodes.
    pub fn key(&self) -> &[u8] {
        self.0.state.key()
    }

    /// The blank's moves from the start.
    pub fn path(&self) -> Vec<Move> {
        let ancestry = iter::successors(Some(self), |node| node.0.parent.as_ref());
        let mut moves = ancestry.flat_map(|node| node.0.turn.moves()).collect_vec();
        moves.reverse();
        moves
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.key());
    }
}

impl Drop for Node {
    /// A path may be so long that dropping it by recursion would overflow the stack.
    fn drop(&mut self) {
        let take_parent = |node: &mut Node| Rc::get_mut(&mut node.0)?.parent.take();
        let mut next = take_parent(self);
        while let Some(mut node) = next {
            next = take_parent(&mut node);
        }
    }
}

/// Any [`Space`], without its types.
trait Graph {
    fn children(&mut self, parent: &Node, hook: &mut Hook) -> Searched<Vec<Node>>;
    fn tiles_of(&self, node: &Node) -> Vec<u8>;
}

impl<S: Space> Graph for S {
    fn children(&mut self, parent: &Node, hook: &mut Hook) -> Searched<Vec<Node>> {
        // A user's code may take far longer over a node than ours, so the limits are asked each time.
        if !hook.counter.may_go_on() {
            return Err(Stop::Over);
        }
        let held = Rc::strong_count(&parent.0.census);
        hook.holds(held, (held * (size_of_val(&*parent.0) + BYTES_IN_A_LIST)) as u64)?;
        let reached = parent.reached::<S>();
        let mut children = Vec::new();
        hook.trace(self, &reached, (parent.g() + parent.h()) as f64, || (iter::empty(), 0));
        hook.expand(self, &reached, &mut children)?;
        Ok(children.into_iter().map(|child| Node::new(self, child, Some(parent))).collect())
    }

    fn tiles_of(&self, node: &Node) -> Vec<u8> {
        self.tiles(&node.reached::<S>().node)
    }
}

/// One problem under the solver's heuristic, for an algorithm of your own. It counts nodes and keeps to the solver's limits.
///
/// ```
/// use std::collections::{HashSet, VecDeque};
/// use taquin::{SearchSpace, Solver, Status};
///
/// fn breadth_first(space: &mut SearchSpace) -> taquin::Result<()> {
///     let mut open = VecDeque::from([space.root()]);
///     let mut closed = HashSet::new();
///     while let Some(node) = open.pop_front() {
///         if node.is_goal() {
///             space.offer(node.path());
///             break;
///         }
///         open.extend(space.children(&node)?.into_iter().filter(|child| closed.insert(child.clone())));
///     }
///     Ok(())
/// }
///
/// let solver = Solver::builder().heuristic("zero".parse()?).custom_algorithm(breadth_first).build();
/// let outcome = solver.solve(&"4 1 3/7 2 6/0 5 8".parse()?)?;
/// assert_eq!((outcome.length(), outcome.status()), (Some(6), Status::Bounded));
/// # Ok::<(), taquin::Error>(())
/// ```
pub struct SearchSpace<'a> {
    graph: &'a mut dyn Graph,
    hook: Hook<'a>,
    problem: &'a Problem,
    root: Node,
    weight: f64,
    stop: Option<Stop>,
}

impl SearchSpace<'_> {
    /// The start.
    pub fn root(&self) -> Node {
        self.root.clone()
    }

    /// Expands a node of this search. None of its children undoes its last move.
    ///
    /// # Errors
    /// Once a limit is reached or the search is cancelled. Pass that on with `?`, and the outcome names the limit.
    pub fn children(&mut self, node: &Node) -> Result<Vec<Node>> {
        self.graph.children(node, &mut self.hook).map_err(|stop| {
            self.stop = Some(stop);
            Error::cancelled()
        })
    }

    /// Offers a solution, which is replayed. The cheapest is the answer, and a false one makes the search fail.
    pub fn offer(&mut self, moves: Vec<Move>) {
        self.hook.offer(moves);
    }

    /// A node's board.
    pub fn board(&self, node: &Node) -> Board {
        self.problem.board_of(&self.graph.tiles_of(node))
    }

    /// What a g or an h comes to in the problem's cost.
    pub fn cost(&self, units: u64) -> f64 {
        self.problem.unit().cost(units as f64)
    }

    /// The solver's [weight](crate::SolverBuilder::weight), or else 1.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The nodes that have been expanded so far.
    pub fn expanded(&self) -> u64 {
        self.hook.counter.expanded
    }

    /// The children that have been made so far.
    pub fn generated(&self) -> u64 {
        self.hook.counter.generated
    }
}

pub fn run_custom<'a, S: Space>(
    space: &'a mut S,
    start: NodeOf<S>,
    algorithm: &CustomAlgorithm,
    problem: &'a Problem,
    weight: f64,
    hook: Hook<'a>,
) -> Searched {
    let root = Node::new(space, start, None);
    hook.start_at(root.h());
    let mut space = SearchSpace { graph: space, hook, problem, root, weight, stop: None };
    let result = algorithm(&mut space);
    space.stop.map_or(result.map_err(Stop::from), Err)
}
