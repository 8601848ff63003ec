//! All that an algorithm does beside searching: it reports bounds and solutions, keeps to limits, and is traced.
//!
//! Any call may end the search, so an algorithm passes each on with `?` and otherwise reads like its pseudocode.

use std::{iter::empty, slice};

use derive_more::From;

use crate::{
    Error, Iteration, Limit, Move, MoveOrder, Result,
    puzzle::Units,
    search::{
        UpperBounds,
        progress::{FRONTIER_SHOWN, Monitor, NodeCounter, Traced},
        space::{Closed, NodeOf, OutOfMemory, Space},
    },
};

const EXPANSIONS_BETWEEN_TURNS: u64 = 1 << 12;

/// Why a search ends early.
#[derive(From)]
pub enum Stop {
    /// The bounds are as close as they need be, or the monitor has recorded a limit.
    Over,
    /// The algorithm cannot go on within this limit, though another might.
    Outgrown(Limit),
    #[from]
    Failed(Error),
}

impl From<OutOfMemory> for Stop {
    fn from(_: OutOfMemory) -> Stop {
        Stop::Outgrown(Limit::Memory)
    }
}

/// What an algorithm returns. Its solutions and bounds have gone through the hook.
pub type Searched<T = ()> = Result<T, Stop>;

/// The limit that a search outgrew, if any.
pub fn outgrown_limit(searched: Searched) -> Result<Option<Limit>> {
    match searched {
        Ok(()) | Err(Stop::Over) => Ok(None),
        Err(Stop::Outgrown(limit)) => Ok(Some(limit)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

pub struct Hook<'a> {
    monitor: &'a Monitor<'a>,
    pub counter: NodeCounter<'a>,
    /// The bytes that the search may hold.
    memory: u64,
    /// Looks for solutions now and then, so that the search can leave out whatever cannot beat them.
    pub helper: Option<&'a mut dyn UpperBounds>,
    /// Children are listed in this order of their moves, if it is not the space's own.
    pub order: Option<MoveOrder>,
    proved: Option<Units>,
    /// The bound of the iteration under way.
    bound: Option<Units>,
    /// Children whose g + h is above this are left out.
    ceiling: Units,
    /// Whether the nodes that are traced now belong to a search from the goal.
    pub(super) is_backward: bool,
}

impl<'a> Hook<'a> {
    pub fn new(monitor: &'a Monitor<'a>, memory: u64) -> Self {
        let counter = monitor.counter();
        Hook {
            monitor,
            counter,
            memory,
            helper: None,
            order: None,
            proved: None,
            bound: None,
            ceiling: Units::MAX,
            is_backward: false,
        }
    }

    /// Reports that no solution costs less than `bound`.
    #[inline]
    pub(super) fn prove(&mut self, bound: Units) -> Searched {
        if Some(bound) <= self.proved {
            return Ok(());
        }
        self.proved = Some(bound);
        self.monitor.bounds().raise(bound);
        self.stop_if_settled()
    }

    /// Reports that no solution that beats the best costs less than `bound`. From then on, children that cannot beat the
    /// best are left out.
    #[inline]
    pub(super) fn prove_or_beat_the_best(&mut self, bound: Units) -> Searched {
        if Some(bound) <= self.proved && !self.counter.expanded.is_multiple_of(EXPANSIONS_BETWEEN_TURNS) {
            return Ok(());
        }
        self.proved = self.proved.max(Some(bound));
        self.monitor.bounds().raise_up_to_best(bound);
        if let Some(helper) = &mut self.helper {
            helper.take_turn(bound, 0);
        }
        self.leave_out_the_beaten();
        self.stop_if_settled()
    }

    /// Reports the heuristic's value for the start, which is a lower bound.
    pub(super) fn start_at(&self, h: Units) {
        self.monitor.bounds().raise(h);
    }

    /// From now on, children that cannot beat the best solution are left out.
    pub(super) fn leave_out_the_beaten(&mut self) {
        self.ceiling = self.monitor.bounds().ceiling();
    }

    pub(super) fn stop_if_settled(&self) -> Searched {
        if self.monitor.is_settled() { Err(Stop::Over) } else { Ok(()) }
    }

    /// Reports a solution, which is replayed before it counts.
    pub(super) fn offer(&self, moves: Vec<Move>) {
        self.monitor.offer(moves);
    }

    /// Offers the way to a board that the closed list holds, and ends the search, if that board is a goal.
    #[inline(always)]
    pub(super) fn stop_at_goal<S: Space>(&self, space: &S, node: &S::Node, closed: &Closed<S>) -> Searched {
        if !space.is_goal(node) {
            return Ok(());
        }
        self.offer(closed.path_to(space, node));
        Err(Stop::Over)
    }

    /// The cost of the best solution, or the largest number if there is none.
    pub(super) fn best_cost(&self) -> Units {
        self.monitor.bounds().upper().unwrap_or(Units::MAX)
    }

    /// The nodes from now on count towards an iteration for this bound.
    pub(super) fn start_iteration(&mut self, bound: Units) {
        self.bound = Some(bound);
        self.counter = self.monitor.iteration_counter(None);
        self.monitor.progress().iterations.push(Iteration { bound, generated: 0 });
    }

    /// Appends a node's children to `children`, and counts them.
    #[inline(always)]
    pub(super) fn expand<S: Space>(
        &mut self,
        space: &mut S,
        node: &NodeOf<S>,
        children: &mut Vec<NodeOf<S>>,
    ) -> Searched {
        self.expand_all(space, slice::from_ref(node), 0, children)
    }

    /// As [`expand`](Self::expand) for several nodes, leaving out the `banned` moves.
    #[inline(always)]
    pub(super) fn expand_all<S: Space>(
        &mut self,
        space: &mut S,
        nodes: &[NodeOf<S>],
        banned: u32,
        children: &mut Vec<NodeOf<S>>,
    ) -> Searched {
        self.counter.expanded += nodes.len() as u64;
        let first = children.len();
        let generated = space.expand(nodes, banned, self.ceiling, children)?;
        if let Some(order) = self.order {
            sort_siblings(children, |child| order.place_of(child.turn.step));
        }
        if self.monitor.is_traced() {
            for child in &children[first..] {
                self.monitor.trace(|| self.traced(space, child, &mut empty()));
            }
        }
        if self.counter.allows(generated) { Ok(()) } else { Err(Stop::Over) }
    }

    /// Reports how many nodes the search holds, and in how many bytes.
    #[inline]
    pub(super) fn holds(&mut self, nodes: usize, bytes: u64) -> Searched {
        self.counter.stored = self.counter.stored.max(nodes as u64);
        if bytes > self.memory { Err(OutOfMemory.into()) } else { Ok(()) }
    }

    /// Shows any trace a node that is about to be expanded, with its priority. `waiting` is called only for a trace. It
    /// gives the other nodes that wait with their priorities, best first, and how many there are.
    #[inline(always)]
    pub(super) fn trace<S: Space, I: Iterator<Item = (S::Node, f64)>>(
        &self,
        space: &S,
        node: &NodeOf<S>,
        priority: f64,
        waiting: impl FnOnce() -> (I, usize),
    ) {
        self.monitor.trace(|| {
            let (mut frontier, frontier_size) = waiting();
            Traced { priority: Some(priority), frontier_size, ..self.traced(space, node, &mut frontier) }
        });
    }

    #[cold]
    fn traced<S: Space>(
        &self,
        space: &S,
        node: &NodeOf<S>,
        frontier: &mut dyn Iterator<Item = (S::Node, f64)>,
    ) -> Traced {
        Traced {
            tiles: space.tiles(&node.node),
            moves: node.turn.moves().collect(),
            g: node.g,
            h: space.h(&node.node),
            priority: None,
            bound: self.bound,
            is_backward: self.is_backward,
            frontier: frontier.take(FRONTIER_SHOWN).map(|(node, priority)| (space.tiles(&node), priority)).collect(),
            frontier_size: 0,
        }
    }
}

/// Takes a heuristic's value for the start as a lower bound.
pub fn accept_estimate(estimate: Units, monitor: &Monitor) {
    monitor.progress().estimate = estimate;
    monitor.bounds().raise(estimate);
}

/// A stable sort for one node's few children. The standard one would add 10 kB of code for each kind of node.
pub fn sort_siblings<T, K: Ord>(siblings: &mut [T], key: impl Fn(&T) -> K) {
    for end in 1..siblings.len() {
        let place = siblings[..end].partition_point(|other| key(other) <= key(&siblings[end]));
        siblings[place..=end].rotate_right(1);
    }
}
