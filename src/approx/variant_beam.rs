//! A beam over the turns of any problem.

use hashbrown::HashSet;

use super::{
    beam::{Beam, PATIENCE},
    reduction::reduce,
};
use crate::{
    Move,
    search::variant::{Node, Space},
};

/// How much more what is left counts than what is spent. Bounds fall short of the truth, so at 1 the beam dawdles.
const GREED: f32 = 1.5;
const PARENTS_AT_ONCE: usize = 64;
const MAX_BYTES: usize = 200 << 20;

impl Beam<'_> {
    /// The best solution that it finds. Where it loses its way, the reduction takes over from its nearest board.
    pub fn run_in<const CELLS: usize>(&self, space: &Space<CELLS>) -> Option<Vec<Move>> {
        let (space, mut meter) = (space.with_every_path(), self.watch.meter());
        (meter.pause_at, meter.abandon) = (self.give_up_at, self.abandon);
        let width = self.width.min(MAX_BYTES / (8 * size_of::<Node<CELLS>>() + 12 * self.longest as usize));
        let mut bound = meter.upper_bound().map_or(Some(u32::MAX), |best| best.checked_sub(1))?;
        let (mut nodes, mut reads, mut seen) = (vec![space.follow(&[])], Vec::new(), HashSet::new());
        // By depth: each kept node's parent and last turn.
        let mut origins: Vec<Vec<(u32, Move, u8)>> = Vec::new();
        let trace = |origins: &[Vec<(u32, Move, u8)>], node: &Node<CELLS>| {
            let (mut moves, mut parent): (Vec<Move>, _) = (node.turn().collect(), node.parent);
            for depth in origins.iter().rev() {
                let (next, step, run) = depth[parent as usize];
                moves.extend(std::iter::repeat_n(step, run.into()));
                parent = next;
            }
            moves.into_iter().rev().collect::<Vec<Move>>()
        };
        let (mut solution, mut nearest) = (None, (f32::MAX, 0, Vec::new()));
        let score = |node: &Node<CELLS>| node.spent as f32 + GREED * node.guess;
        'depths: while !nodes.is_empty() && origins.len() < nearest.1 + PATIENCE {
            let parents = nodes.len();
            for start in (0..parents).step_by(PARENTS_AT_ONCE) {
                let batch = start..parents.min(start + PARENTS_AT_ONCE);
                meter.expanded += batch.len() as u64;
                if !meter.allows(space.expand(&mut nodes, batch, bound, &mut reads)) {
                    break 'depths;
                }
            }
            nodes.drain(..parents);
            if let Some(goal) = nodes.iter().filter(|node| node.estimate == 0).min_by_key(|node| node.spent) {
                (solution, bound) = (Some(trace(&origins, goal)), goal.spent - 1);
            }
            nodes.sort_unstable_by(|a, b| score(a).total_cmp(&score(b)));
            let mut room = width;
            nodes.retain(|node| {
                let is_kept = room > 0 && node.estimate > 0 && seen.insert(space.fingerprint(node));
                room -= usize::from(is_kept);
                is_kept
            });
            if let Some(node) = nodes.first().filter(|node| node.guess < nearest.0) {
                nearest = (node.guess, origins.len(), trace(&origins, node));
            }
            origins.push(nodes.iter().map(|node| (node.parent, node.step, node.run)).collect());
        }
        solution.or_else(|| {
            let rest = space.problem.restarted_at(&space.problem.board().after(&nearest.2).ok()?).ok()?;
            Some([nearest.2, reduce(&rest.position)].concat())
        })
    }
}
