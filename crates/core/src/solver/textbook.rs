//! Runs the textbook algorithm that a plan names, in any space.

use Algorithm::{Auto, Bae, Beam, BreadthFirst, DepthFirst, Greedy, Ida, Iddfs, Mm, Rbfs, UniformCost};

use super::{
    plan::{HeuristicChoice, Method},
    run::Run,
};
use crate::{
    Algorithm, GoalTest, Result, Technique,
    search::{
        Conventions,
        algorithms::{
            Dps, Ees, Focal, Hook, Meeting, Searched, Weight, a_star, accept_estimate, beam, bidirectional,
            bounded_search, breadth_first, convex_a_star, depth_first, greedy, ida, outgrown_limit, rbfs, run_custom,
        },
        space::{Reached, Space},
        tree::Automaton,
    },
};

/// The width of the beam that is asked for by name, unless the user gives one.
const USUAL_WIDTH: usize = 1000;

impl Run<'_> {
    /// `space` makes the space that leads to the goal, given 0, or to the start, given 1.
    pub fn run_textbook<S: Space>(&self, space: impl Fn(usize) -> Result<S>, goal: &[u8]) -> Result<()> {
        let Run { solver, problem, plan, monitor } = *self;
        let Method::Textbook(algorithm) = plan.method else { unreachable!("the plan has a textbook") };
        solver.gpu.pass_over();
        let _turn = algorithm.keeps_boards().then(|| monitor.off_the_clock(|| solver.shared.memory_turn.lock()));
        let _busy = solver.shared.cores.occupy();
        let mut forward = space(0)?;
        let start = Reached::root(forward.node(problem.tiles())?);
        monitor.progress().estimate = forward.h(&start.node);
        if forward.is_goal(&start.node) {
            monitor.offer(Vec::new());
            return Ok(());
        }
        let mut hook = Hook::new(monitor, if algorithm.keeps_boards() { self.memory() } else { 0 });
        let Conventions { priority, never_reopens, order, goal_test } = solver.settings.conventions;
        // An open list gives its newest node first, so the child that is to come first goes in last.
        let keeps_order = !algorithm.keeps_boards() || algorithm == BreadthFirst;
        hook.order = order.map(|order| if keeps_order { order } else { order.reversed() });
        let weight = Weight(solver.settings.weight.unwrap_or(1.0));
        if let Some(custom) = &solver.settings.custom_algorithm {
            hook.order = order;
            return self.conclude(run_custom(&mut forward, start, custom, problem, weight.0, hook));
        }
        let hook = &mut hook;
        let late_test = goal_test.unwrap_or(GoalTest::Taken);
        let searched = match algorithm {
            Algorithm::AStar if priority.is_some() || never_reopens => {
                convex_a_star(&mut forward, start, weight, priority, !never_reopens, hook)
            }
            Algorithm::AStar | UniformCost => a_star(&mut forward, start, weight, hook),
            Algorithm::Focal => bounded_search(&mut forward, start, weight, &mut Focal::default(), hook),
            Algorithm::Ees => bounded_search(&mut forward, start, weight, &mut Ees::new(weight), hook),
            Algorithm::Dps => bounded_search(&mut forward, start, weight, &mut Dps::default(), hook),
            Greedy => greedy(&mut forward, start, late_test, hook),
            DepthFirst => depth_first(&mut forward, start, late_test, hook),
            BreadthFirst => breadth_first(&mut forward, start, goal_test.unwrap_or(GoalTest::Made), hook),
            Beam => beam(&mut forward, start, solver.settings.width.unwrap_or(USUAL_WIDTH), hook),
            Mm => bidirectional(forward, space(1)?, problem.tiles(), goal, Meeting::InTheMiddle, hook),
            Bae => bidirectional(forward, space(1)?, problem.tiles(), goal, Meeting::WithError, hook),
            Rbfs => rbfs(&mut forward, start, weight, hook),
            Auto | Ida | Iddfs => {
                let automaton = Automaton::for_rules(problem.rules(), plan.techniques.has(Technique::Automaton));
                ida(&mut forward, start, weight, &automaton, plan.techniques.has(Technique::Ordering), hook)
            }
        };
        self.conclude(searched)
    }

    fn conclude(&self, searched: Searched) -> Result<()> {
        let Run { solver, problem, plan, monitor } = *self;
        if let Some(limit) = outgrown_limit(searched)? {
            monitor.stop(limit);
        }
        // A search that ignores the heuristic still reports the bound of one that the user has named.
        if plan.heuristic == HeuristicChoice::Zero && !solver.settings.heuristic.is_default() {
            let estimate = monitor.off_the_clock(|| solver.estimate(problem))?;
            accept_estimate(estimate, monitor);
        }
        Ok(())
    }
}
