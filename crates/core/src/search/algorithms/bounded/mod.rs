//! Searches that keep A*'s lower bound, and may expand any node whose f is within w times that bound.
//!
//! A board is opened again when a cheaper way to it turns up, so the least f in the open list is a lower bound, as in A*.
//! A goal's f is its cost. So whichever such nodes a [`Selector`] picks, the solution costs at most w times the optimum.

mod dps;
mod ees;
mod focal;
mod queue;

use super::{Hook, Searched, Weight};
use crate::search::space::{Closed, NodeOf, Space};
pub(crate) use dps::Dps;
pub(crate) use ees::Ees;
pub(crate) use focal::Focal;
use queue::{Figures, Queue};

/// For each node, beside the node itself: its figures, and its place in each of up to four queues.
const BYTES_FOR_A_NODE: usize = size_of::<Figures>() + 4 * Queue::BYTES_FOR_A_NODE;

/// Chooses the next node. Nodes are known by their places in `nodes`.
pub trait Selector {
    /// Hears of a new open node.
    fn add(&mut self, node: usize, nodes: &[Figures]);

    /// An open node whose f is at most `limit`. The one with the least f is such a node, and stands in for `None`.
    fn select(&mut self, nodes: &[Figures], limit: f64) -> Option<usize>;
}

pub fn bounded_search<S: Space>(
    space: &mut S,
    start: NodeOf<S>,
    weight: Weight,
    selector: &mut dyn Selector,
    hook: &mut Hook,
) -> Searched {
    let mut nodes = Vec::new();
    let mut figures = Vec::new();
    let mut open = Queue::default();
    let mut closed = Closed::new(space, &start);
    let mut children = vec![start];
    let mut depth = 0;
    let mut lower_bound = 0;
    loop {
        for child in children.drain(..) {
            if child.g == 0 || closed.add_if_cheaper(space, &child)? {
                let (g, h) = (child.g as f64, space.h(&child.node) as f64);
                open.push(nodes.len(), g + h, h);
                figures.push(Figures { g, h, d: space.moves_to_go(&child.node) as f64, depth, is_open: true });
                selector.add(nodes.len(), &figures);
                nodes.push(child);
            }
        }
        hook.holds(nodes.len(), closed.bytes() + (size_of_val(&nodes[..]) + nodes.len() * BYTES_FOR_A_NODE) as u64)?;

        let Some(least) = open.first(&figures) else { return Ok(()) };
        lower_bound = lower_bound.max(nodes[least].g + space.h(&nodes[least].node));
        hook.prove(lower_bound)?;
        let chosen = selector.select(&figures, weight.0 * lower_bound as f64).unwrap_or(least);
        let node = nodes[chosen];
        figures[chosen].is_open = false;
        if closed.beats(space, &node) {
            continue;
        }
        hook.stop_at_goal(space, &node.node, &closed)?;
        hook.trace(space, &node, figures[chosen].f(), || {
            let waiting = nodes.iter().zip(&figures).rev().filter(|(_, it)| it.is_open);
            (waiting.clone().map(|(node, it)| (node.node, it.f())), waiting.count())
        });
        hook.expand(space, &node, &mut children)?;
        depth = figures[chosen].depth + 1;
    }
}
