//! What a comparison keeps of its runs and entrants. Stored rows give the same, with no search.

use std::time::Duration;

use taquin_core::{Board, Outcome, Status, Technique};

use super::{Entrant, configuration::SWEPT, forecast::Point};

/// One entrant on one board, in a few numbers.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Figures {
    /// The heuristic's value for the board.
    pub estimate: f64,
    /// Whether the board was searched, and not only estimated.
    pub is_searched: bool,
    /// What its solution costs, if the search ended as its algorithm does, and not at a limit.
    pub cost: Option<f64>,
    /// Whether that is proved optimal.
    pub is_optimal: bool,
    /// The children made.
    pub generated: u64,
    /// The nodes whose children were made.
    pub expanded: u64,
    /// The most nodes held at once, or 0 if those were not counted.
    pub peak_stored: u64,
    /// The time spent searching.
    pub seconds: f64,
}

impl Figures {
    pub(super) fn new(estimate: f64, outcome: Option<&Outcome>) -> Figures {
        let Some(outcome) = outcome else { return Figures { estimate, ..Figures::default() } };
        Figures {
            estimate,
            is_searched: true,
            cost: outcome.cost().filter(|_| outcome.limit().is_none()),
            is_optimal: outcome.status() == Status::Optimal,
            generated: outcome.generated(),
            expanded: outcome.expanded(),
            peak_stored: outcome.peak_stored().unwrap_or(0),
            seconds: outcome.elapsed().as_secs_f64(),
        }
    }
}

/// An entrant as a report shows it.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Listing {
    /// The name in tables and legends.
    pub label: String,
    /// The size of its tables together.
    pub table_bytes: u64,
    /// The times that building and loading took, where they are known.
    pub preparation: Option<[Duration; 2]>,
    /// Its forecast for each bound, if one was asked for.
    pub forecast: Vec<Point>,
    /// Whether its heuristic is known to be consistent, as the forecast assumes.
    pub is_consistent: bool,
    /// The techniques that take effect, if it runs IDA* on the kernels.
    pub techniques: Option<Vec<Technique>>,
    /// A goal, and the homes in each pattern of each partition on it.
    pub partitions: Option<(Board, Vec<Vec<Vec<u8>>>)>,
}

impl Listing {
    /// The name of its line in a sweep, and its weight there.
    pub fn place_in_sweep(&self) -> Option<(&str, f64)> {
        let (name, weight) = self.label.rsplit_once(SWEPT)?;
        Some((name, weight.parse().ok()?))
    }

    pub(super) fn of(entrant: &Entrant) -> Listing {
        let goal = entrant.problems.first().filter(|it| it.is_standard()).map(|it| it.arrangement());
        Listing {
            label: entrant.label.clone(),
            table_bytes: entrant.table_bytes,
            preparation: Some([entrant.build_time, entrant.load_time]),
            forecast: entrant.forecast.as_ref().map(|forecast| forecast.points.clone()).unwrap_or_default(),
            techniques: entrant.problems.first().and_then(|it| entrant.solver.search_problem(it).techniques().ok()?),
            is_consistent: entrant.solver.settings.heuristic.is_consistent(),
            partitions: goal.and_then(|goal| entrant.solver.patterns(&goal).ok().map(|patterns| (goal, patterns))),
        }
    }
}
