//! Searches a work unit with a whole [`Catalogue`] of partitions, and not with one pair of views.
//!
//! Reading every partition costs as much as a hundred nodes of the kernel. So only the top of the unit is searched
//! that way, where the largest sum of all prunes a great deal. Each small tree below goes to the kernel, with the two
//! views that suit its root best.
//!
//! Every partition gives a lower bound, so the unit holds a solution here just if it holds one under the usual views.
//! That is why ledgers, checkpoints and shares need not know of the choice.

use super::{
    Lookups,
    frontier::Policy,
    rounds::{End, Rounds},
    workspace::{Loan, Workspaces},
};
use crate::{
    Move, Position,
    heuristic::additive::{Catalogue, Values},
    pdb::Entry,
    search::{
        progress::Meter,
        tree::{Automaton, automaton},
    },
    sys::{Level, with_cpu},
};

/// The cache lines in a node that holds two views of four patterns.
const LINES: usize = 2;

pub(super) struct ChosenViews<'a> {
    catalogue: &'a Catalogue,
    automaton: &'a Automaton,
    level: Level,
    loan: Loan<'a>,
    capacity: u16,
    /// These two follow the search down and up.
    position: Position,
    path: Vec<Move>,
    /// Room to work in.
    entries: Vec<Entry<'a>>,
    sums: Vec<u8>,
}

impl<'a> ChosenViews<'a> {
    /// A search from the root of a tree. There is none without memory for its nodes.
    pub fn new(catalogue: &'a Catalogue, root: &Position, automaton: &'a Automaton, (level, workspaces): (Level, &'a Workspaces)) -> Option<Self> {
        let (loan, capacity, (path, entries, sums)) = (workspaces.lend::<LINES>()?, workspaces.capacity, Default::default());
        Some(ChosenViews { catalogue, automaton, level, loan, capacity, position: root.clone(), path, entries, sums })
    }

    /// If it is solved, the moves are the first of a solution from the tree's root.
    pub fn search(mut self, mut values: Values, prefix: &[Move], bound: u32, meter: &mut Meter) -> End {
        let mut pruning = automaton::START;
        for &step in prefix {
            self.step(&mut values, step);
            pruning = self.automaton.after(pruning, step);
        }
        self.descend(&values, pruning, bound.saturating_sub(prefix.len() as u32), meter)
    }

    fn step(&mut self, values: &mut Values, step: Move) {
        let home = self.position.step(step).home();
        self.path.push(step);
        with_cpu!(self.level, _cpu => self.catalogue.slide(values, &self.position, home, &mut self.entries));
    }

    fn descend(&mut self, values: &Values, pruning: automaton::State, left: u32, meter: &mut Meter) -> End {
        let estimate = with_cpu!(self.level, _cpu => self.catalogue.sums(values, &mut self.sums));
        match left.checked_sub(estimate) {
            None => return End::Exhausted,
            Some(_) if estimate == 0 => return End::Solved(self.path.clone(), self.path.len() as u32),
            Some(slack) if f64::from(slack) + self.catalogue.knobs[1] * f64::from(left) <= self.catalogue.knobs[0] => return self.run_kernel(values, pruning, left, meter),
            Some(_) => {}
        }
        let moves = self.automaton.moves(pruning, self.position.blank());
        meter.expanded += 1;
        if !meter.allows(moves.count_ones().into()) {
            return End::Stopped;
        }
        for step in Move::each_in(moves) {
            let mut values = *values;
            self.step(&mut values, step);
            let end = self.descend(&values, self.automaton.after(pruning, step), left - 1, meter);
            if !matches!(end, End::Exhausted) {
                return end;
            }
            self.path.pop();
            self.position.step(step.opposite());
        }
        End::Exhausted
    }

    fn run_kernel(&mut self, values: &Values, pruning: automaton::State, left: u32, meter: &mut Meter) -> End {
        let catalogue = self.catalogue;
        let chosen = with_cpu!(self.level, _cpu => catalogue.best_views(&self.sums)).map(usize::from);
        let patterns = chosen.map(|number| &catalogue.patterns[number]);
        let lookups = Lookups::<LINES>::of_patterns(self.position.shape(), catalogue.flat_index.numbering(), &patterns, 4);
        let Some(root) = lookups.pack_values(&self.position, &chosen.map(|number| values[number]), (pruning, left), self.automaton) else {
            return End::TooLarge;
        };
        let (rounds, frontier) = (Rounds { lookups: &lookups, automaton: self.automaton }, (Policy::DepthFirst, self.capacity));
        let workspace = self.loan.workspace();
        workspace.fringe.clear();
        match with_cpu!(self.level, cpu => rounds.run(cpu, root, frontier, workspace, meter)) {
            End::Solved(moves, length) => End::Solved([&self.path[..], &moves].concat(), self.path.len() as u32 + length),
            end => end,
        }
    }
}
