//! Beam search: breadth-first, but it keeps only the most promising nodes of each depth, and no board twice.
//!
//! It proves nothing beyond the heuristic's value for the start. The default search gets its early solutions from
//! the learned beam in `approx`, and for other costs and goals from the greedy beam here too.

use super::{Hook, Searched, Stop};
use crate::{
    Limit, Move,
    search::space::{Closed, NodeOf, Space},
};

/// So many nodes are expanded together, so that their table reads overlap.
const PARENTS_AT_ONCE: usize = 64;

/// The textbook's beam. It keeps the nodes with the least g + h, and its first solution ends it.
pub fn beam<S: Space>(space: &mut S, start: NodeOf<S>, width: usize, hook: &mut Hook) -> Searched {
    let f = |space: &S, node: &NodeOf<S>| (node.g + space.h(&node.node)) as f64;
    let mut beam = Beam::new(space, start, width, hook);
    while !beam.open.is_empty() {
        beam.expand(space, f, hook)?;
        if beam.offer_solution(space, hook) {
            return Ok(());
        }
        beam.keep_best(space, f, hook)?;
    }
    Err(Stop::Outgrown(Limit::Width))
}

/// How much more what is left counts than what is spent. Bounds fall short of the truth, so at 1 a beam dawdles.
const GREED: f32 = 1.5;
/// The depths that a greedy beam may go on for without coming nearer to the goal.
const PATIENCE: usize = 60;

/// A beam that ranks by the space's guess, and goes on after a solution to find a cheaper one. If it finds none, it
/// returns the moves to the most promising board that it kept.
pub fn greedy_beam<S: Space>(space: &mut S, start: NodeOf<S>, width: usize, hook: &mut Hook) -> Option<Vec<Move>> {
    let score = |space: &S, node: &NodeOf<S>| node.g as f64 + f64::from(GREED * space.guess(&node.node));
    let mut beam = Beam::new(space, start, width, hook);
    let mut nearest = start.node;
    let mut least_guess = f32::MAX;
    let mut idle_depths = 0;
    let mut has_solved = false;
    while idle_depths < PATIENCE && beam.expand(space, score, hook).is_ok() {
        has_solved |= beam.offer_solution(space, hook);
        let (Ok(()), Some(first)) = (beam.keep_best(space, score, hook), beam.open.first()) else { break };
        idle_depths += 1;
        if space.guess(&first.node) < least_guess {
            (nearest, least_guess, idle_depths) = (first.node, space.guess(&first.node), 0);
        }
    }
    (!has_solved).then(|| beam.closed.path_to(space, &nearest))
}

struct Beam<S: Space> {
    width: usize,
    /// The nodes of one depth, best first.
    open: Vec<NodeOf<S>>,
    closed: Closed<S>,
    children: Vec<NodeOf<S>>,
}

impl<S: Space> Beam<S> {
    fn new(space: &S, start: NodeOf<S>, width: usize, hook: &Hook) -> Self {
        hook.start_at(space.h(&start.node));
        Beam { width, open: vec![start], closed: Closed::new(space, &start), children: Vec::new() }
    }

    fn expand(&mut self, space: &mut S, score: impl Fn(&S, &NodeOf<S>) -> f64, hook: &mut Hook) -> Searched {
        hook.leave_out_the_beaten();
        let mut waiting = &self.open[..];
        for nodes in self.open.chunks(PARENTS_AT_ONCE) {
            for node in nodes {
                waiting = &waiting[1..];
                let scored = waiting.iter().map(|other| (other.node, score(space, other)));
                hook.trace(space, node, score(space, node), || (scored, waiting.len()));
            }
            hook.expand_all(space, nodes, 0, &mut self.children)?;
        }
        Ok(())
    }

    /// Offers the way to the cheapest goal among the children, and returns whether there is one.
    fn offer_solution(&self, space: &S, hook: &Hook) -> bool {
        let goals = self.children.iter().filter(|child| space.is_goal(&child.node));
        let Some(goal) = goals.min_by_key(|goal| goal.g) else { return false };
        hook.offer(self.closed.path_through(space, space.key(&goal.node), goal.turn));
        true
    }

    fn keep_best(&mut self, space: &S, score: impl Fn(&S, &NodeOf<S>) -> f64, hook: &mut Hook) -> Searched {
        // Scores are never negative, so their bits have the same order.
        self.children.sort_by_cached_key(|child| score(space, child).to_bits());
        let bytes = 2 * size_of_val(&self.children[..]) as u64;
        self.open.clear();
        for child in self.children.drain(..).filter(|child| !space.is_goal(&child.node)) {
            if self.open.len() < self.width && self.closed.add_if_new(space, &child)? {
                self.open.push(child);
            }
        }
        hook.holds(self.closed.len(), self.closed.bytes() + bytes)
    }
}
