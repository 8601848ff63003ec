//! The options of a search, spelt once for the command, for `compare`'s entrants and for the bindings.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::SolverBuilder;
use crate::{Algorithm, Error, GoalTest, Priority, Result, Technique, bail, ensure};

/// How to search, under the names of the command's flags. Whatever is left out stays as the builder has it.
///
/// ```
/// use taquin::{Options, Solver, Status};
///
/// let options: Options = serde_json::from_str(r#"{"algorithm": "greedy", "node_limit": 100000}"#)?;
/// let solver = options.apply(Solver::builder().tables_in_memory())?.build();
/// assert_eq!(solver.solve(&"867254301".parse()?)?.status(), Status::Bounded);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The search; greedy, beam and dfs promise nothing of a solution's length [default: auto]
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub algorithm: Option<Algorithm>,
    /// How many nodes of each depth the algorithm beam keeps [default: 1000]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub width: Option<usize>,
    /// What astar with a --weight ranks by, in place of g + W h
    #[cfg_attr(feature = "clap", arg(long))]
    pub priority: Option<Priority>,
    /// Have astar expand no board twice; the heuristic must be consistent
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_reopen: bool,
    /// The order in which the blank's moves are visited, such as UDLR
    #[cfg_attr(feature = "clap", arg(long, value_name = "LETTERS"))]
    pub order: Option<String>,
    /// Whether bfs, dfs and greedy test a board when it is made or when it is taken [default: made for bfs, else taken]
    #[cfg_attr(feature = "clap", arg(long))]
    pub goal_test: Option<GoalTest>,
    /// When to stop.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub limits: LimitOptions,
    /// The memory for the boards that a search has seen, or for the beams of a large board [default: 2000, and 500]
    #[cfg_attr(feature = "clap", arg(long, value_name = "MB", help_heading = "Limits"))]
    pub memory_limit: Option<f64>,
    /// The ways in which IDA* departs from the textbook.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub techniques: TechniqueOptions,
}

/// When a search stops.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None, next_help_heading = "Limits"))]
#[serde(default)]
#[non_exhaustive]
pub struct LimitOptions {
    /// Stop each search after this long, with the best solution found and a lower bound
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS"))]
    pub time_limit: Option<f64>,
    /// Stop each search after this many nodes
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub node_limit: Option<u64>,
    /// Stop each search once its solution is proved to cost at most F times the optimum
    #[cfg_attr(feature = "clap", arg(long, value_name = "F"))]
    pub within: Option<f64>,
    /// Have ida, astar, rbfs, focal, ees or dps trade cost for speed, up to W times the optimum
    #[cfg_attr(feature = "clap", arg(long, value_name = "W"))]
    pub weight: Option<f64>,
}

/// Which [techniques](Technique) are on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None, next_help_heading = "Techniques"))]
#[serde(default)]
#[non_exhaustive]
pub struct TechniqueOptions {
    /// The textbook search: no technique but reflection. Its node counts are the published ones with manhattan or
    /// classic:PARTITION; the usual tables also know where the blank is, and make far fewer
    #[cfg_attr(feature = "clap", arg(long))]
    pub plain: bool,
    /// Add a technique to the textbook search; repeat it for more. The --no- flags below say what each does
    #[cfg_attr(feature = "clap", arg(long, value_name = "TECHNIQUE", value_delimiter = ','))]
    pub with: Vec<Technique>,
    /// Do not look the reflected board up
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_reflection: bool,
    /// Prune only the move that undoes the last, and not every short path that repeats another
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_automaton: bool,
    /// Do not try promising nodes first
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_ordering: bool,
    /// Always search from the start to the goal
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_side_choice: bool,
    /// Read one table entry at a time
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_batching: bool,
    /// Find no early solution by beam search
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_beam: bool,
    /// Keep each board on one thread
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_work_stealing: bool,
    /// Try bounds of either parity
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_parity: bool,
    /// Start every iteration from the root, not from the fringe of the last
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_fringe: bool,
    /// Keep to the usual partition on hard 24-puzzles, and use no further tables
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_catalogue: bool,
}

/// The value of an option, if it lies in its range.
pub fn in_range(option: &str, value: Option<f64>, least: f64, most: f64) -> Result<Option<f64>> {
    ensure!(
        value.is_none_or(|value| (least..=most).contains(&value)),
        "{option} must be a number from {least} to {most}"
    );
    Ok(value)
}

/// The bytes of an option that is given in megabytes.
pub fn megabytes(option: &str, value: Option<f64>) -> Result<Option<u64>> {
    Ok(in_range(option, value, 0.0, 1e9)?.map(|megabytes| (megabytes * 1e6) as u64))
}

/// Takes out of `fields` those that belong to `T`, and reads them. An error names the field at fault.
pub fn take_options<T: Default + Serialize + DeserializeOwned>(fields: &mut Map<String, Value>) -> Result<T> {
    let Ok(Value::Object(known)) = serde_json::to_value(T::default()) else { unreachable!("options are structs") };
    let taken = known.keys().filter_map(|name| fields.shift_remove_entry(name)).collect_vec();
    let read = |fields: &[(String, Value)]| T::deserialize(&fields.iter().cloned().collect::<Value>());
    read(&taken).map_err(|cause| {
        let culprit = taken.chunks(1).find(|field| read(field).is_err());
        Error::invalid(cause.to_string()).at(culprit.map_or("an option", |field| &field[0].0))
    })
}

impl Options {
    /// The builder with these options on top.
    ///
    /// # Errors
    /// If a number is out of its range.
    pub fn apply(&self, builder: SolverBuilder) -> Result<SolverBuilder> {
        let mut settings = self.limits.apply(self.techniques.apply(builder))?.0;
        settings.algorithm = self.algorithm.unwrap_or(settings.algorithm);
        settings.width = self.width.or(settings.width);
        let conventions = &mut settings.conventions;
        conventions.priority = self.priority.or(conventions.priority);
        conventions.never_reopens |= self.no_reopen;
        conventions.order = self.order.as_deref().map(str::parse).transpose()?.or(conventions.order);
        conventions.goal_test = self.goal_test.or(conventions.goal_test);
        settings.limits.memory = megabytes("the memory limit", self.memory_limit)?.or(settings.limits.memory);
        Ok(SolverBuilder(settings))
    }
}

impl LimitOptions {
    pub(crate) fn time_limit(&self) -> Result<Option<Duration>> {
        Ok(in_range("the time limit", self.time_limit, 0.0, 1e9)?.map(Duration::from_secs_f64))
    }

    #[doc(hidden)]
    pub fn apply(&self, mut builder: SolverBuilder) -> Result<SolverBuilder> {
        if self.weight.is_some() && self.within.is_some() {
            bail!("a weight sets its own factor, so it cannot go with within");
        }
        let limits = &mut builder.0.limits;
        limits.time = self.time_limit()?.or(limits.time);
        limits.nodes = self.node_limit.or(limits.nodes);
        limits.within = in_range("within", self.within, 1.0, 100.0)?.or(limits.within);
        Ok(match in_range("the weight", self.weight, 1.0, 100.0)? {
            Some(weight) => builder.weight(weight),
            None => builder,
        })
    }
}

#[doc(hidden)]
impl TechniqueOptions {
    /// Each technique that is named, and whether it is on.
    pub fn switches(&self) -> impl Iterator<Item = (Technique, bool)> {
        use Technique::*;
        let flags = [
            (Reflection, self.no_reflection),
            (Automaton, self.no_automaton),
            (Ordering, self.no_ordering),
            (SideChoice, self.no_side_choice),
            (Batching, self.no_batching),
            (Beam, self.no_beam),
            (WorkStealing, self.no_work_stealing),
            (Parity, self.no_parity),
            (Fringe, self.no_fringe),
            (Catalogue, self.no_catalogue),
        ];
        let off = flags.into_iter().filter_map(|(technique, is_off)| is_off.then_some((technique, false)));
        self.with.iter().map(|&technique| (technique, true)).chain(off)
    }

    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        let builder = if self.plain { builder.plain() } else { builder };
        self.switches().fold(builder, |builder, (technique, on)| builder.technique(technique, on))
    }
}
