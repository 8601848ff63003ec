//! One heuristic or configuration in a comparison.

use std::{sync::Arc, time::Duration};

use derive_more::Debug;
use itertools::Itertools;
use parking_lot::Mutex;
use taquin_core::{At, Instant, Problem, Result, Solver, SolverBuilder, Table, TableEvent, bail, batch::Job};

use super::{Configuration, forecast::Forecast};
use crate::SharedGuide;

/// A configuration that is ready to run.
#[derive(Debug)]
#[debug("Entrant({label:?})")]
pub struct Entrant {
    #[doc(hidden)]
    pub label: String,
    #[doc(hidden)]
    pub solver: Solver,
    pub(super) guide: Option<SharedGuide>,
    pub(crate) tables: Vec<Arc<Table>>,
    /// The size of those, and of any tables that are in no file.
    #[doc(hidden)]
    pub table_bytes: u64,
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
        let listener = builder.0.on_table_event.clone();
        let on_event = move |event: TableEvent| {
            match (&event, &mut *clock.lock()) {
                (TableEvent::Started(_), (since, _)) => *since = Instant::now(),
                (TableEvent::Ended, (since, total)) => *total += since.elapsed(),
                _ => {}
            }
            listener(event);
        };
        let solver = configuration.apply(builder).at(&label)?.on_table_event(on_event).build();
        let mut problems = jobs.iter().filter_map(Job::solvable_task).map(|it| it.problem.clone()).collect_vec();
        problems.dedup_by(|a, b| a.rules() == b.rules());
        let mut tables = Vec::new();
        for problem in &problems {
            let search = solver.search_problem(problem);
            tables.extend(search.check().and_then(|()| search.tables()).at(&label)?);
        }
        tables.sort_by_cached_key(|table| table.name());
        tables.dedup_by_key(|table| table.name());
        let goal = problems.first().filter(|problem| problem.is_standard()).map(Problem::arrangement);
        let own_bytes = goal.map_or(Ok(0), |goal| solver.estimates(&goal).map(|it| it.own_bytes()))?;
        let table_bytes = tables.iter().map(|table| table.bytes()).sum::<u64>() + own_bytes;
        let build_time = building.lock().1;
        let load_time = started.elapsed().saturating_sub(build_time);
        let guide = configuration.guide.clone();
        Ok(Entrant { label, solver, guide, tables, table_bytes, build_time, load_time, forecast: None, problems })
    }

    /// Adds a forecast of the textbook search's iterations, by a [`Predictor`](crate::Predictor) of this many
    /// samples. If it `measures`, the smaller iterations are also run.
    ///
    /// # Errors
    /// If the jobs have more than one goal, or the solver is cancelled.
    pub fn predict(&mut self, samples: usize, seed: u64, measures: bool) -> Result<()> {
        let [problem] = &self.problems[..] else {
            bail!("a forecast needs boards that have one goal");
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
        format!("{} {}", self.solver.settings.identity(), self.checksums().join(" "))
    }
}
