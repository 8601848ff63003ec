//! One heuristic or configuration in a comparison.

use std::{fmt, path::Path, str::FromStr, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use taquin_core::{
    Algorithm, Board, Device, Error, HeuristicSpec, Instant, Options, Problem, Result, Solver, SolverBuilder, Table,
    TableEvent, Technique, batch::Job, take_options, words,
};

use super::forecast::Forecast;

/// A heuristic that may overestimate, as a function from a batch of boards to a value for each.
pub type SharedGuide = Arc<dyn Fn(&[Board]) -> Result<Vec<f64>> + Send + Sync>;

/// A heuristic, with switches of its own after an `@`: `7-8`, `7-8@plain,automaton` or `manhattan@beam,width=100`.
///
/// A switch is an algorithm, a technique with or without `no-`, any other of the [`Options`] as `name=value`,
/// `device=D` or `label=TEXT`. An algorithm may also stand by itself, as `bfs` does.
#[derive(Clone)]
pub struct Configuration {
    label: String,
    heuristic: HeuristicSpec,
    options: Options,
    device: Option<Device>,
    guide: Option<SharedGuide>,
}

impl Configuration {
    /// The heuristic.
    pub fn heuristic(&self) -> &HeuristicSpec {
        &self.heuristic
    }

    /// The same configuration, run as a [`guided_search`](crate::guided_search) with its weight.
    #[must_use]
    pub fn guided_by(self, guide: SharedGuide) -> Self {
        Configuration { guide: Some(guide), ..self }
    }

    /// The same configuration under another name.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Configuration { label: words::on_one_line(label), ..self }
    }

    fn apply(&self, builder: SolverBuilder) -> Result<SolverBuilder> {
        let mut builder = builder.heuristic(self.heuristic.clone());
        if let Some(device) = self.device {
            builder = builder.device(device);
        }
        // Runs are timed, so each has one thread.
        let builder = self.options.apply(builder)?;
        let steals = self.options.techniques.with.contains(&Technique::WorkStealing);
        if steals { builder } else { builder.technique(Technique::WorkStealing, false) }.checked()
    }
}

impl From<HeuristicSpec> for Configuration {
    fn from(heuristic: HeuristicSpec) -> Self {
        Configuration {
            label: heuristic.to_string(),
            heuristic,
            options: Options::default(),
            device: None,
            guide: None,
        }
    }
}

impl FromStr for Configuration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let algorithm = |name: &str| words::named(name, Algorithm::ALL, Algorithm::name).ok();
        let (heuristic, switches) = text.rsplit_once('@').filter(|_| !Path::new(text).is_file()).unwrap_or((text, ""));
        let (heuristic, first_switch) = match algorithm(heuristic) {
            Some(alone) => (if alone.is_informed() { "default" } else { "zero" }, heuristic),
            None => (heuristic, ""),
        };
        let mut configuration =
            Configuration { label: words::on_one_line(text), ..heuristic.parse::<HeuristicSpec>()?.into() };
        let mut fields = Map::new();
        let mut with = Vec::new();
        for switch in [first_switch].into_iter().chain(switches.split(',')).map(str::trim).filter(|it| !it.is_empty()) {
            match switch.split_once('=') {
                Some(("label", label)) => configuration.label = words::on_one_line(label),
                Some(("device", name)) => configuration.device = Some(words::named(name, Device::ALL, Device::name)?),
                Some((name, value)) => _ = fields.insert(name.replace('-', "_"), value.parse().unwrap_or(json!(value))),
                // `beam` is both. Where a width is given or the technique is on anyway, it can only be the algorithm.
                None if switch == "beam" && switches.contains("plain") && !switches.contains("width") => {
                    with.push(switch)
                }
                None if algorithm(switch).is_some() => _ = fields.insert("algorithm".into(), json!(switch)),
                None if Technique::ALL.iter().any(|it| it.name() == switch) => with.push(switch),
                None => _ = fields.insert(switch.replace('-', "_"), Value::Bool(true)),
            }
        }
        fields.insert("with".into(), json!(with));
        configuration.options = take_options(&mut fields)?;
        match fields.keys().next() {
            Some(name) => Err(Error::invalid(format!(
                "`{}` is not plain, an algorithm, a technique with or without no-, or an option such as weight=W, \
                 width=N, device=D or label=TEXT",
                name.replace('_', "-")
            ))),
            None => Ok(configuration),
        }
    }
}

impl fmt::Debug for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Configuration").field(&self.label).finish()
    }
}

/// A configuration that is ready to run.
pub struct Entrant {
    #[doc(hidden)]
    pub label: String,
    #[doc(hidden)]
    pub solver: Solver,
    pub(super) guide: Option<SharedGuide>,
    pub(crate) tables: Vec<Arc<Table>>,
    pub(super) build_time: Duration,
    pub(super) load_time: Duration,
    #[doc(hidden)]
    pub forecast: Option<Forecast>,
    /// One for each goal and cost that the jobs have.
    pub(super) problems: Vec<Problem>,
}

impl Entrant {
    /// Applies the configuration on top of the builder's settings. Builds and loads all that these jobs need, so that
    /// no run pays for it.
    ///
    /// # Errors
    /// As [`Solver::prepare`], or if the options do not go together.
    pub fn prepare(configuration: &Configuration, builder: SolverBuilder, jobs: &[Job]) -> Result<Entrant> {
        let started = Instant::now();
        let label = configuration.label.clone();
        let building = Arc::new(Mutex::new((started, Duration::ZERO)));
        let clock = building.clone();
        let listener = builder.table_listener();
        let on_event = move |event: TableEvent| {
            match (&event, &mut *clock.lock()) {
                (TableEvent::Started(_), (since, _)) => *since = Instant::now(),
                (TableEvent::Ended, (since, total)) => *total += since.elapsed(),
                _ => {}
            }
            listener(event);
        };
        let solver = configuration.apply(builder).map_err(|error| error.at(&label))?.on_table_event(on_event).build();
        let mut problems: Vec<Problem> =
            jobs.iter().filter_map(Job::solvable_task).map(|it| it.problem.clone()).collect();
        problems.dedup_by(|a, b| a.rules() == b.rules());
        let mut tables = Vec::new();
        for problem in &problems {
            let search = solver.search_problem(problem);
            tables.extend(search.check().and_then(|()| search.tables()).map_err(|error| error.at(&label))?);
            tables.sort_by_key(|table| table.name());
            tables.dedup_by_key(|table| table.name());
        }
        let build_time = building.lock().1;
        let load_time = started.elapsed().saturating_sub(build_time);
        let guide = configuration.guide.clone();
        Ok(Entrant { label, solver, guide, tables, build_time, load_time, forecast: None, problems })
    }

    /// Adds a forecast of the textbook search's iterations, by a [`Predictor`](crate::Predictor) of this many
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

    /// Its label, or else its configuration as that was written.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// `name:checksum` for each table.
    #[doc(hidden)]
    pub fn checksums(&self) -> Vec<String> {
        self.tables.iter().map(|table| format!("{}:{:08x}", table.name(), table.checksum())).collect()
    }

    /// Stands for everything that its runs depend on: the contents of its heuristic and tables, and its options.
    #[doc(hidden)]
    pub fn identity(&self) -> String {
        format!("{} {}", self.solver.identity(), self.checksums().join(" "))
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.label).finish()
    }
}
