//! Makes every choice about one search, and every refusal. An option either takes effect or is refused here by name.

use super::settings::Settings;
use crate::{Algorithm, Error, GoalTest, Problem, Result, Technique, search::Techniques};

/// The width of the beam that is asked for by name, unless the user gives one.
const USUAL_WIDTH: usize = 1000;

/// How one problem will be searched.
pub(super) struct Plan {
    pub method: Method,
    /// The techniques that are on, and apply to this problem and method.
    pub techniques: Techniques,
    pub heuristic: HeuristicChoice,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// IDA* on the kernels, with beams, work units and the GPU. Where boards are few, A* may be tried first.
    Deepening { may_try_a_star: bool },
    /// One of the algorithms as its paper has it, on one thread. It is never `Auto`.
    Textbook { algorithm: Algorithm, weight: f64, width: usize },
}

/// Which heuristic the search runs on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum HeuristicChoice {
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
        let Settings { algorithm, weight, width, conventions, ref heuristic, .. } = *settings;
        let name = algorithm.name();
        let is_standard = problem.is_standard();
        let refuse = |cause: String| Err(Error::invalid(cause));
        settings.check()?;
        if algorithm == Algorithm::BreadthFirst && !problem.rules().has_even_weights() {
            return refuse(
                "the algorithm bfs is unsound with weights: it finds the fewest moves, which may cost more".into(),
            );
        }
        if algorithm.is_bidirectional() && !is_standard && !problem.goal().is_whole() {
            return refuse(format!("the algorithm {name} searches back from the goal, so that must be one board"));
        }
        if algorithm.is_bidirectional() && heuristic.has_arrays() {
            return refuse(format!(
                "the algorithm {name} searches back from the goal, and {heuristic} leads only to the goal"
            ));
        }
        let is_consistent = heuristic.is_consistent() && (is_standard || !heuristic.names_tables());
        if algorithm.needs_consistency() && !is_consistent {
            return refuse(format!(
                "the algorithm {name} needs a consistent heuristic, and {heuristic} is not known to be one here"
            ));
        }

        if conventions.never_reopens && !is_consistent {
            return refuse(format!(
                "a search that reopens no board needs a consistent heuristic, and {heuristic} is not known to be one here"
            ));
        }

        // A trace or an order shows a course's own search, so nothing is added to that unasked.
        let is_for_a_course = settings.trace.is_some() || conventions.order.is_some();
        let is_custom = settings.custom_algorithm.is_some();
        let is_textbook = weight.is_some() || is_for_a_course || is_custom;
        let textbook = |algorithm| Method::Textbook {
            algorithm,
            weight: weight.unwrap_or(1.0),
            width: width.unwrap_or(USUAL_WIDTH),
        };
        let method = match algorithm {
            _ if is_custom => textbook(Algorithm::AStar),
            // The fine costs of weights would give a weighted IDA* countless iterations.
            Algorithm::Auto if weight.is_some() && !is_standard => textbook(Algorithm::AStar),
            Algorithm::Auto | Algorithm::Ida if is_textbook => textbook(Algorithm::Ida),
            Algorithm::Auto | Algorithm::Ida => Method::Deepening {
                may_try_a_star: algorithm == Algorithm::Auto && settings.techniques.has(Technique::Ordering),
            },
            other => textbook(other),
        };
        let mut techniques = settings.techniques;
        for &technique in Technique::ALL {
            if let Some(why) = objection(technique, problem, method).or(lack(technique, problem, settings)) {
                if settings.named_techniques.has(technique) {
                    return refuse(format!("the technique {} {why}", technique.name()));
                }
                techniques = techniques.with(technique, false);
            } else if is_for_a_course && technique != Technique::Reflection && !settings.named_techniques.has(technique)
            {
                techniques = techniques.with(technique, false);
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
    let rules = problem.rules();
    let counts_moves = rules.has_even_weights() && !rules.is_multi_tile;
    match (technique, method) {
        (Technique::Reflection, _) => None,
        (Technique::Automaton, _) if rules.is_multi_tile => {
            Some("is unsound for this cost: it drops a path for one that is no longer, which may cost more")
        }
        (Technique::Parity, _) if !counts_moves => {
            Some("is unsound for this cost: only the number of single moves has a fixed parity")
        }
        (Technique::Parity, _) if !problem.is_standard() && rules.ends(0).count() > 1 => {
            Some("is unsound for this goal: the blank may end in several cells")
        }
        (Technique::Automaton | Technique::Ordering, Method::Textbook { algorithm: Algorithm::Ida, .. }) => None,
        (_, Method::Textbook { .. }) => Some("belongs to IDA* with no weight and no trace"),
        (Technique::SideChoice, _) if !problem.is_standard() && !rules.has_one_goal() => {
            Some("is unsound for this goal: there is no one arrangement to search back from")
        }
        (Technique::SideChoice | Technique::Fringe | Technique::Catalogue, _) if !problem.is_standard() => {
            Some("serves only the standard puzzle")
        }
        _ => None,
    }
}

/// What a technique needs and the other settings deny it, if anything.
fn lack(technique: Technique, problem: &Problem, settings: &Settings) -> Option<&'static str> {
    let is_on = |other| settings.techniques.has(other);
    let has_tables = settings.heuristic.is_default() || settings.heuristic.names_tables();
    match technique {
        Technique::Fringe if !is_on(Technique::Ordering) || !is_on(Technique::Batching) => {
            Some("needs the techniques ordering and batching")
        }
        Technique::Catalogue if !is_on(Technique::Batching) || !settings.heuristic.is_default() => {
            Some("needs the technique batching and the default heuristic")
        }
        Technique::SideChoice if settings.heuristic.has_arrays() => {
            Some("needs a heuristic that can also lead to the start")
        }
        Technique::Batching | Technique::Fringe if problem.is_standard() && !has_tables => {
            Some("needs a heuristic with tables")
        }
        _ => None,
    }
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
        let cause = if let Some((option, _, takers)) =
            options.iter().find(|(_, is_set, takers)| *is_set && !takers.contains(&algorithm))
        {
            let takers: Vec<_> = takers.iter().map(|taker| taker.name()).collect();
            format!("{option} goes with the algorithm {}, and not with {name}", takers.join(" or "))
        } else if self.custom_algorithm.is_some() && !matches!(algorithm, Auto | AStar) {
            format!("a function of your own runs as astar, or as its own algorithm, and not as {name}")
        } else if self.custom_algorithm.is_some() && (conventions.priority.is_some() || conventions.never_reopens) {
            "a function of your own cannot go with a named priority or a ban on reopening".into()
        } else if self.limits.within.is_some() && !algorithm.is_optimal() {
            format!("the algorithm {name} promises nothing of a solution's cost, so it cannot go with within")
        } else if conventions.priority.is_some() && self.weight.is_none() {
            "a priority needs a weight".into()
        } else if self.width == Some(0) {
            "a width must be at least 1".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(cause))
    }
}
