//! Searches a work unit with views that are chosen anew for each part of it.
//!
//! The best views change as tiles move. So the top of the unit is walked with a whole shortlist of partitions, down to
//! trees that are just large enough to pay for a sample of their own. The kernel searches each under its best pair.

use super::{
    Lookups,
    frontier::Policy,
    rounds::{End, Rounds},
    workspace::Loan,
};
use crate::{
    heuristic::additive::{Numbering, Pair, Pattern},
    search::{
        progress::NodeCounter,
        views::{Advice, Subtree},
    },
    sys::with_cpu,
};

pub(super) struct LocalViews<'a, const LINES: usize> {
    pub numbering: Numbering<'a>,
    pub loan: Loan<'a>,
    pub capacity: u16,
}

impl<const LINES: usize> LocalViews<'_, LINES> {
    /// `views` are those that suited the tree above. If it is solved, the moves are the first of a solution.
    pub fn search(&mut self, tree: &Subtree, views: Pair, counter: &mut NodeCounter) -> End {
        match tree.advice(views) {
            Advice::Pruned => End::Exhausted,
            Advice::Goal => End::Solved(Vec::new(), 0),
            Advice::Search(views) => self.run_kernel(tree, views, counter),
            Advice::Divide(views) => {
                counter.expanded += 1;
                if !counter.allows(tree.moves().count() as u64) {
                    return End::Stopped;
                }
                for step in tree.moves() {
                    match self.search(&tree.after(step), views, counter) {
                        End::Exhausted => {}
                        End::Solved(moves, length) => return End::Solved([vec![step], moves].concat(), length + 1),
                        end => return end,
                    }
                }
                End::Exhausted
            }
        }
    }

    fn run_kernel(&mut self, tree: &Subtree, views: Pair, counter: &mut NodeCounter) -> End {
        let Subtree { catalogue, automaton, position, values, pruning, moves_left } = tree;
        let [first, second] = views.map(|view| &catalogue.partitions[view]);
        let (patterns, values): (Vec<&Pattern>, Vec<u8>) =
            first.iter().chain(second).map(|&number| (&catalogue.patterns[number], values[number])).unzip();
        let lookups = Lookups::<LINES>::of_patterns(position.shape(), self.numbering, &patterns, first.len());
        let Some(root) = lookups.pack_values(position, &values, (*pruning, u32::from(*moves_left)), automaton) else {
            return End::TooLarge;
        };
        let (rounds, frontier) =
            (Rounds { lookups: &lookups, automaton, ceiling: None }, (Policy::DepthFirst, self.capacity));
        let workspace = self.loan.workspace();
        workspace.fringe.clear();
        with_cpu!(catalogue.level, cpu => rounds.run(cpu, root, frontier, workspace, counter))
    }
}
