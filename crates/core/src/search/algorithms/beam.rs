//! Beam search: breadth-first, but it keeps only the most promising nodes of each depth, and no board twice.
//!
//! It proves nothing beyond the heuristic's value for the start. `approx/beam.rs` is the same search on the standard
//! puzzle's kernels and on all cores, which the default search uses for its early solutions.

use super::shared::traced;
use crate::{
    Limit, Move, Result,
    search::{
        progress::{Monitor, NodeCounter},
        space::{Closed, Reached, Recorded, Space},
    },
};

const PARENTS_AT_ONCE: usize = 64;

pub(crate) struct BeamSearch {
    pub width: usize,
    pub memory: u64,
    /// If set, nodes are scored by g plus this many times a guess, and the beam goes on after a solution to find a
    /// cheaper one. Otherwise they are scored by g + h, and the first solution ends it.
    pub greed: Option<f32>,
    /// How many depths it may go on without coming nearer to the goal.
    pub patience: usize,
}

/// How a beam ended. Its solutions are in the monitor's bounds.
pub(crate) struct Ending {
    /// What stopped it, unless a solution or the counter did.
    pub limit: Option<Limit>,
    /// If it found no solution: the moves to the most promising board that it kept.
    pub nearest: Option<Vec<Move>>,
}

impl BeamSearch {
    pub fn run<S: Space>(
        &self,
        space: &mut S,
        root: S::Node,
        counter: &mut NodeCounter,
        monitor: &Monitor,
    ) -> Result<Ending> {
        let score = |space: &S, it: &Reached<S::Node>| match self.greed {
            Some(greed) => it.g as f64 + f64::from(greed * space.guess(&it.node)),
            None => (it.g + space.h(&it.node)) as f64,
        };
        let (mut layer, mut children) = (vec![Reached::root(root)], Vec::new());
        let mut closed = Closed::new(space, &layer[0]);
        let (mut nearest, mut has_solved, mut limit) = ((f32::MAX, 0, space.key(&root)), false, Some(Limit::Width));
        monitor.bounds(|bounds| bounds.raise(space.h(&root)));
        'depths: for depth in 0.. {
            if layer.is_empty() || depth - nearest.1 > self.patience {
                break;
            }
            let ceiling = monitor.bounds(|bounds| bounds.ceiling());
            for (done, parents) in (0..).step_by(PARENTS_AT_ONCE).zip(layer.chunks(PARENTS_AT_ONCE)) {
                for (parent, waiting) in parents.iter().zip((done + 1..).map(|next| &layer[next..])) {
                    let frontier = waiting.iter().map(|it| (it.node, score(space, it)));
                    monitor.trace(|| traced(space, (parent, score(space, parent)), frontier, waiting.len()));
                }
                counter.expanded += parents.len() as u64;
                if !counter.allows(space.expand(parents, 0, ceiling, &mut children)?) {
                    limit = None;
                    break 'depths;
                }
            }
            if let Some(goal) = children.iter().filter(|it| space.is_goal(&it.node)).min_by_key(|it| it.g) {
                let mut moves = closed.path_to(space, space.key_before(space.key(&goal.node), goal.turn));
                moves.extend(goal.turn.moves());
                monitor.bounds(|bounds| bounds.offer(moves));
                has_solved = true;
                if self.greed.is_none() {
                    break;
                }
            }
            children.sort_by(|a, b| score(space, a).total_cmp(&score(space, b)));
            let (mut is_full, bytes) = (false, 2 * size_of_val(&children[..]) as u64);
            layer.clear();
            for child in children.drain(..).filter(|child| !space.is_goal(&child.node)) {
                match closed.record(space.key(&child.node), &child, false) {
                    Recorded::Kept => layer.push(child),
                    recorded => is_full = recorded == Recorded::OutOfMemory,
                }
                if is_full || layer.len() == self.width {
                    break;
                }
            }
            counter.stored = counter.stored.max(closed.len() as u64);
            if let Some(first) = layer.first().filter(|first| space.guess(&first.node) < nearest.0) {
                nearest = (space.guess(&first.node), depth, space.key(&first.node));
            }
            if is_full || closed.bytes() + bytes > self.memory {
                limit = Some(Limit::Memory);
                break;
            }
        }
        let is_lost = !has_solved;
        Ok(Ending { limit: limit.filter(|_| is_lost), nearest: is_lost.then(|| closed.path_to(space, nearest.2)) })
    }
}
