//! Makes every choice about one search, and every refusal. An option either takes effect or is refused here by name.

use itertools::Itertools;

use super::settings::Settings;
use crate::{Algorithm, GoalTest, Problem, Result, Technique, bail, ensure, search::Techniques};

/// How one problem will be searched.
pub struct Plan {
    pub method: Method,
    /// The techniques that are on, and apply to this problem and method.
    pub techniques: Techniques,
    pub heuristic: HeuristicChoice,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// IDA* on the kernels, with beams, work units and the GPU. Where boards are few, A* may be tried first.
    Deepening { may_try_a_star: bool },
    /// One of the algorithms as its paper has it, on one thread. It is never `Auto`.
    Textbook(Algorithm),
}

/// Which heuristic the search runs on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HeuristicChoice {
    /// The solver's.
    Named,
    /// The solver's default, with its tables if they are there, and otherwise without until building them pays.
    TablesWhenTheyPay,
    /// The tiles' distances from home.
    Distances,
    /// None.
    Zero,
}

impl Plan {
    pub fn resolve(problem: &Problem, settings: &Settings) -> Result<Plan> {
        use Algorithm::*;
        let Settings { algorithm, weight, conventions, ref heuristic, .. } = *settings;
        let name = algorithm.name();
        let is_standard = problem.is_standard();
        settings.check()?;
        ensure!(
            algorithm != BreadthFirst || problem.rules().has_even_weights(),
            "the algorithm bfs is unsound with weights: it finds the fewest moves, which may cost more"
        );
        if algorithm.is_bidirectional() {
            ensure!(
                is_standard || problem.goal().is_whole(),
                "the algorithm {name} searches back from the goal, so that must be one board"
            );
            ensure!(
                !heuristic.has_arrays(),
                "the algorithm {name} searches back from the goal, and {heuristic} leads only to the goal"
            );
        }
        if !heuristic.is_consistent() || !is_standard && heuristic.names_tables() {
            let lack = format!("needs a consistent heuristic, and {heuristic} is not known to be one here");
            ensure!(!algorithm.needs_consistency(), "the algorithm {name} {lack}");
            ensure!(!conventions.never_reopens, "a search that reopens no board {lack}");
        }

        // A trace or an order shows a course's own search, so nothing is added to that unasked.
        let is_for_a_course = settings.trace.is_some() || conventions.order.is_some();
        let is_custom = settings.custom_algorithm.is_some();
        let is_textbook = weight.is_some() || is_for_a_course || is_custom;

        let method = match algorithm {
            _ if is_custom => Method::Textbook(AStar),
            // The fine costs of weights would give a weighted IDA* countless iterations.
            Auto if weight.is_some() && !is_standard => Method::Textbook(AStar),
            Auto | Ida if is_textbook => Method::Textbook(Ida),
            Auto | Ida => {
                Method::Deepening { may_try_a_star: algorithm == Auto && settings.techniques.has(Technique::Ordering) }
            }
            other => Method::Textbook(other),
        };
        let mut techniques = settings.techniques;
        for &technique in Technique::ALL {
            let is_named = settings.named_techniques.has(technique);
            match objection(technique, problem, method).or(lack(technique, problem, settings)) {
                Some(why) if is_named => bail!("the technique {} {why}", technique.name()),
                None if is_named || !is_for_a_course || technique == Technique::Reflection => {}
                _ => techniques.set(technique, false),
            }
        }

        // Results that are to be repeated must not depend on which tables happen to be there.
        let is_repeatable = !settings.techniques.has(Technique::Ordering) || is_textbook || !algorithm.is_optimal();
        let choice = match algorithm {
            _ if !algorithm.is_informed() => HeuristicChoice::Zero,
            _ if is_standard || !heuristic.is_default() => HeuristicChoice::Named,
            _ if algorithm.is_bidirectional() || conventions.never_reopens => HeuristicChoice::Distances,
            _ if is_repeatable => HeuristicChoice::Named,
            _ => HeuristicChoice::TablesWhenTheyPay,
        };
        Ok(Plan { method, techniques, heuristic: choice })
    }
}

/// Why a technique cannot be used for this problem and method, if it cannot.
fn objection(technique: Technique, problem: &Problem, method: Method) -> Option<&'static str> {
    use Technique::*;
    let rules = problem.rules();
    let counts_moves = rules.has_even_weights() && !rules.is_multi_tile;
    Some(match (technique, method) {
        (Reflection, _) => return None,
        (Automaton, _) if rules.is_multi_tile => {
            "is unsound for this cost: it drops a path for one that is no longer, which may cost more"
        }
        (Parity, _) if !counts_moves => "is unsound for this cost: only the number of single moves has a fixed parity",
        (Parity, _) if !problem.is_standard() && rules.ends(0).count() > 1 => {
            "is unsound for this goal: the blank may end in several cells"
        }
        (Automaton | Ordering, Method::Textbook(Algorithm::Ida)) => return None,
        (_, Method::Textbook(_)) => "belongs to IDA* with no weight and no trace",
        (SideChoice, _) if !problem.is_standard() && !rules.has_one_goal() => {
            "is unsound for this goal: there is no one arrangement to search back from"
        }
        (SideChoice | Fringe | Catalogue, _) if !problem.is_standard() => "serves only the standard puzzle",
        _ => return None,
    })
}

/// What a technique needs and the other settings deny it, if anything.
fn lack(technique: Technique, problem: &Problem, settings: &Settings) -> Option<&'static str> {
    use Technique::*;
    let is_on = |other| settings.techniques.has(other);
    let has_tables = settings.heuristic.is_default() || settings.heuristic.names_tables();
    Some(match technique {
        Fringe if !is_on(Ordering) || !is_on(Batching) => "needs the techniques ordering and batching",
        Catalogue if !is_on(Batching) || !settings.heuristic.is_default() => {
            "needs the technique batching and the default heuristic"
        }
        SideChoice if settings.heuristic.has_arrays() => "needs a heuristic that can also lead to the start",
        Batching | Fringe if problem.is_standard() && !has_tables => "needs a heuristic with tables",
        _ => return None,
    })
}

impl Settings {
    /// Refuses the options that go together for no problem.
    pub fn check(&self) -> Result<()> {
        use Algorithm::*;
        let Settings { algorithm, conventions, .. } = *self;
        let usual_test =
            if matches!(algorithm, BreadthFirst | Beam | Mm | Bae) { GoalTest::Made } else { GoalTest::Taken };
        let options: [(&str, bool, &[Algorithm]); 6] = [
            ("a weight", self.weight.is_some(), &[Auto, Ida, AStar, Rbfs, Focal, Ees, Dps]),
            ("a width", self.width.is_some(), &[Beam]),
            ("a priority", conventions.priority.is_some(), &[AStar]),
            ("a ban on reopening", conventions.never_reopens, &[AStar]),
            (
                "an order",
                conventions.order.is_some(),
                &[Auto, Ida, AStar, BreadthFirst, UniformCost, Iddfs, Rbfs, Greedy, DepthFirst],
            ),
            (
                "that goal test",
                conventions.goal_test.is_some_and(|test| test != usual_test),
                &[BreadthFirst, Greedy, DepthFirst],
            ),
        ];
        let name = algorithm.name();
        for (option, is_set, takers) in options {
            ensure!(
                !is_set || takers.contains(&algorithm),
                "{option} goes with the algorithm {}, and not with {name}",
                takers.iter().map(|taker| taker.name()).join(" or ")
            );
        }
        if self.custom_algorithm.is_some() {
            ensure!(
                matches!(algorithm, Auto | AStar),
                "a function of your own runs as astar, or as its own algorithm, and not as {name}"
            );
            ensure!(
                conventions.priority.is_none() && !conventions.never_reopens,
                "a function of your own cannot go with a named priority or a ban on reopening"
            );
        }
        ensure!(
            self.limits.within.is_none() || algorithm.is_optimal(),
            "the algorithm {name} promises nothing of a solution's cost, so it cannot go with within"
        );
        ensure!(conventions.priority.is_none() || self.weight.is_some(), "a priority needs a weight");
        ensure!(self.width != Some(0), "a width must be at least 1");
        Ok(())
    }
}
