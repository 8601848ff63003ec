//! One heuristic or configuration in a comparison.

use std::{path::Path, str::FromStr, sync::Arc, time::Duration};

use parking_lot::Mutex;

use super::forecast::Forecast;
use crate::{
    Algorithm, Device, Error, HeuristicSpec, Problem, Result, Solver, SolverBuilder, Table, TableEvent, Technique,
    batch::Job, sys::Instant, words,
};

/// A heuristic, with switches of its own after an `@`: `7-8`, `7-8@no-reflection` or `7-8@plain,automaton`.
///
/// A switch may also be an algorithm, as in `manhattan@astar`, or `weight=W`, `within=F` or `device=D`.
#[derive(Clone, Debug)]
pub struct Configuration {
    label: String,
    heuristic: HeuristicSpec,
    is_plain: bool,
    switches: Vec<Switch>,
}

#[derive(Clone, Copy, Debug)]
enum Switch {
    Technique(Technique, bool),
    Algorithm(Algorithm),
    Device(Device),
    Weight(f64),
    Within(f64),
}

impl Switch {
    fn parse(text: &str) -> Option<Switch> {
        let factor = |value: &str| value.parse().ok().filter(|factor| (1.0..=100.0).contains(factor));
        let algorithm = |name: &str| Algorithm::ALL.iter().copied().find(|it| it.name() == name).map(Switch::Algorithm);
        match text.split_once('=') {
            Some(("weight", value)) => factor(value).map(Switch::Weight),
            Some(("within", value)) => factor(value).map(Switch::Within),
            Some(("algorithm", name)) => algorithm(name),
            Some(("device", name)) => Device::ALL.iter().copied().find(|it| it.name() == name).map(Switch::Device),
            _ => {
                let technique =
                    Technique::ALL.iter().find(|technique| technique.name() == text.trim_start_matches("no-"));
                technique.map(|&technique| Switch::Technique(technique, !text.starts_with("no-"))).or(algorithm(text))
            }
        }
    }

    fn apply(self, builder: SolverBuilder) -> SolverBuilder {
        match self {
            Switch::Technique(technique, on) => builder.technique(technique, on),
            Switch::Algorithm(algorithm) => builder.algorithm(algorithm),
            Switch::Device(device) => builder.device(device),
            Switch::Weight(weight) => builder.weight(weight),
            Switch::Within(factor) => builder.within(factor),
        }
    }
}

impl Configuration {
    /// The heuristic.
    pub fn heuristic(&self) -> &HeuristicSpec {
        &self.heuristic
    }

    fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        let builder = if self.is_plain { builder.plain() } else { builder };
        // Runs are timed, so each has one thread.
        let builder = builder.heuristic(self.heuristic.clone()).technique(Technique::WorkStealing, false);
        self.switches.iter().fold(builder, |builder, switch| switch.apply(builder))
    }
}

impl From<HeuristicSpec> for Configuration {
    fn from(heuristic: HeuristicSpec) -> Self {
        Configuration { label: heuristic.to_string(), heuristic, is_plain: false, switches: Vec::new() }
    }
}

impl FromStr for Configuration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (heuristic, switches) = text.rsplit_once('@').filter(|_| !Path::new(text).is_file()).unwrap_or((text, ""));
        let mut configuration =
            Configuration { label: words::on_one_line(text), ..heuristic.parse::<HeuristicSpec>()?.into() };
        for name in switches.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match Switch::parse(name) {
                Some(switch) => configuration.switches.push(switch),
                None if name == "plain" => configuration.is_plain = true,
                None => {
                    let known = Technique::ALL.iter().map(|technique| technique.name()).collect::<Vec<_>>().join(", ");
                    return Err(Error::invalid(format!(
                        "`{name}` is not plain, ida, astar, bfs, weight=W, within=F, device=D or, with or without no-, one of {known}"
                    )));
                }
            }
        }
        Ok(configuration)
    }
}

/// A configuration that is ready to run.
#[derive(Debug)]
pub struct Entrant {
    pub(crate) label: String,
    pub(crate) solver: Solver,
    pub(crate) tables: Vec<Arc<Table>>,
    pub(crate) build_time: Duration,
    pub(crate) load_time: Duration,
    pub(crate) forecast: Option<Forecast>,
    /// One for each goal and cost that the jobs have.
    pub(crate) problems: Vec<Problem>,
}

impl Entrant {
    /// Applies the configuration on top of the builder's settings. Builds and loads all that these jobs need, so that
    /// no run pays for it.
    ///
    /// # Errors
    /// As [`Solver::prepare`].
    pub fn prepare(configuration: &Configuration, builder: SolverBuilder, jobs: &[Job]) -> Result<Entrant> {
        let (started, label) = (Instant::now(), configuration.label.clone());
        let building = Arc::new(Mutex::new((started, Duration::ZERO)));
        let (clock, listener) = (building.clone(), builder.table_listener());
        let on_event = move |event: TableEvent| {
            match (&event, &mut *clock.lock()) {
                (TableEvent::Started(_), (since, _)) => *since = Instant::now(),
                (TableEvent::Ended, (since, total)) => *total += since.elapsed(),
                _ => {}
            }
            listener(event);
        };
        let solver = configuration.apply(builder).on_table_event(on_event).build();
        let mut problems: Vec<&Problem> =
            jobs.iter().filter_map(Job::solvable_task).map(|task| &task.problem).collect();
        problems.dedup_by(|a, b| a.rules == b.rules);
        let mut tables = Vec::new();
        for problem in &problems {
            tables.extend(solver.search_problem(problem).tables().map_err(|error| error.at(&label))?);
            tables.sort_by_key(|table| table.name());
            tables.dedup_by_key(|table| table.name());
        }
        let build_time = building.lock().1;
        let load_time = started.elapsed().saturating_sub(build_time);
        Ok(Entrant {
            label,
            solver,
            tables,
            build_time,
            load_time,
            forecast: None,
            problems: problems.into_iter().cloned().collect(),
        })
    }

    /// Adds a forecast of the textbook search's iterations, by a [`Predictor`](crate::study::Predictor) of this many
    /// samples. If it `measures`, the smaller iterations are also run.
    ///
    /// # Errors
    /// If the jobs have more than one goal, or the solver is cancelled.
    pub fn predict(&mut self, samples: usize, seed: u64, measures: bool) -> Result<()> {
        let [problem] = &self.problems[..] else {
            return Err(Error::invalid("a forecast needs boards that have one goal"));
        };
        self.forecast =
            Some(Forecast::new(&self.solver, &problem.standard_goal("a forecast")?, samples, seed, measures)?);
        Ok(())
    }

    /// Its configuration, as that was written.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// `name:checksum` for each table.
    pub(crate) fn checksums(&self) -> Vec<String> {
        self.tables.iter().map(|table| format!("{}:{:08x}", table.name(), table.checksum())).collect()
    }
}
