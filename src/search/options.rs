//! The choices that shape a search.

use crate::{Cost, Error, Problem, Result};

/// How to search. All three give shortest solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Iterative-deepening A*: the fastest, in next to no memory.
    #[default]
    Ida,
    /// A*, which keeps every board that it has seen.
    AStar,
    /// Breadth-first search, which uses no heuristic and keeps every board that it has seen.
    BreadthFirst,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &'static [Algorithm] = &[Algorithm::Ida, Algorithm::AStar, Algorithm::BreadthFirst];

    /// `ida`, `astar` or `bfs`.
    pub fn name(self) -> &'static str {
        ["ida", "astar", "bfs"][self as usize]
    }
}

/// One of the ways in which IDA* here departs from the textbook. None changes a solution's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// Looks the reflected board up too. The textbook search keeps this one.
    Reflection,
    /// Prunes paths that have the effect of an earlier one.
    Automaton,
    /// Tries promising nodes first.
    Ordering,
    /// Searches from the goal to the start where that is cheaper.
    SideChoice,
    /// Keeps many table reads in flight.
    Batching,
    /// Finds solutions early with a beam search, so that the last iteration can be skipped.
    Beam,
    /// Lets idle threads take work units of one board.
    WorkStealing,
    /// Skips bounds of the wrong parity, which only heuristics such as misplaced tiles give.
    Parity,
    /// Keeps a small iteration's tree, and starts the next from its fringe. It needs ordering and batching.
    Fringe,
}

impl Technique {
    /// Every technique.
    pub const ALL: &'static [Technique] = &[
        Technique::Reflection,
        Technique::Automaton,
        Technique::Ordering,
        Technique::SideChoice,
        Technique::Batching,
        Technique::Beam,
        Technique::WorkStealing,
        Technique::Parity,
        Technique::Fringe,
    ];

    /// Its name on the command line, such as `side-choice`.
    pub fn name(self) -> &'static str {
        ["reflection", "automaton", "ordering", "side-choice", "batching", "beam", "work-stealing", "parity", "fringe"]
            [self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Techniques(u32);

impl Techniques {
    pub const ALL: Techniques = Techniques((1 << Technique::ALL.len()) - 1);
    pub const NONE: Techniques = Techniques(0);
    pub const PLAIN: Techniques = Techniques(1 << Technique::Reflection as u32);

    pub fn has(self, technique: Technique) -> bool {
        self.0 >> technique as u32 & 1 == 1
    }

    pub fn with(self, technique: Technique, on: bool) -> Techniques {
        Techniques(self.0 & !(1 << technique as u32) | u32::from(on) << technique as u32)
    }
}

impl Problem {
    /// Why a technique could give a false answer here, if it could.
    pub(crate) fn objection_to(&self, technique: Technique) -> Option<&'static str> {
        let counts_moves = *self.cost() == Cost::SingleTile;
        match technique {
            Technique::Automaton if !counts_moves => {
                Some("it drops a path for one that is no longer, which may cost more")
            }
            Technique::Parity if !counts_moves => Some("only the number of single moves has a fixed parity"),
            Technique::Parity if self.rules.ends(0).count() > 1 => Some("the blank may end in several cells"),
            Technique::SideChoice if !self.rules.has_one_goal() => {
                Some("there is no one arrangement to search back from")
            }
            _ => None,
        }
    }

    /// Those of the techniques that are sound here. It is an error if one that the user `named` is not.
    pub(crate) fn sound_techniques(&self, wanted: Techniques, named: Techniques) -> Result<Techniques> {
        Technique::ALL.iter().try_fold(wanted, |sound, &technique| match self.objection_to(technique) {
            None => Ok(sound),
            Some(_) if !named.has(technique) => Ok(sound.with(technique, false)),
            Some(why) => Err(Error::invalid(format!(
                "the technique {} is unsound for this cost and goal: {why}",
                technique.name()
            ))),
        })
    }
}
