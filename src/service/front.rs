//! Keeps solvers between calls, and hands each call to the code that answers it.

use std::sync::{Arc, atomic::AtomicBool};

use parking_lot::Mutex;

use super::{calls::Call, request::Request};
use crate::{
    Error, ErrorKind, Problem, Result, Solver, TableEvent,
    batch::Answer,
    formats::AnswerFormat,
    play::Coach,
    study::{Guide, guided_search},
};

const SOLVERS_KEPT: usize = 8;

/// The library as the Python package and the browser's module use it: a call has a name, and takes and gives JSON.
///
/// A request is an object with `boards`, and with options named like the command's flags. docs/library.md lists the calls.
///
/// ```
/// let service = taquin::Service::new(|_| {});
/// let answer = service.call("label", r#"{"boards": ["123406758"], "heuristic": "manhattan"}"#)?;
/// assert_eq!(answer, r#"[[2,"D"]]"#);
/// # Ok::<(), taquin::Error>(())
/// ```
pub struct Service {
    /// By their options, with the latest last. They share their tables.
    solvers: Mutex<Vec<(String, Arc<Solver>)>>,
    /// With a problem of the goal and cost that it knows.
    coach: Mutex<Option<(Problem, Coach)>>,
    cancel: Arc<AtomicBool>,
    on_table_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
}

impl Service {
    /// A service that tells the listener how table builds go.
    pub fn new(on_table_event: impl Fn(TableEvent) + Send + Sync + 'static) -> Service {
        let (solvers, coach, cancel) = Default::default();
        Service { solvers, coach, cancel, on_table_event: Arc::new(on_table_event) }
    }

    /// Stops every call, now and later.
    pub fn cancel(&self) {
        self.cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// Answers one call.
    ///
    /// # Errors
    /// If the name, an option or a board is bad, the work fails, or the service is cancelled.
    pub fn call(&self, name: &str, request: &str) -> Result<String> {
        let request = Request::parse(request)?;
        let solver = self.solver_for(&request)?;
        let answer = Call { request, solver: &solver }.answer(name, &self.coach)?;
        if solver.engine.is_cancelled() { Err(Error::cancelled()) } else { Ok(answer.to_string()) }
    }

    /// Solves a request's one board by a [`guided_search`], and gives its record. The request's `weight` defaults to 1,
    /// and its `batch` to 100.
    ///
    /// # Errors
    /// As [`call`](Self::call), or those of the guide.
    pub fn search_with(&self, request: &str, guide: Guide) -> Result<String> {
        let mut request = Request::parse(request)?;
        let settings = (request.solver.weight.take().unwrap_or(1.0), request.batch.unwrap_or(100));
        if settings.0 < 0.0 {
            return Err(Error::new(ErrorKind::InvalidInput, "weight must not be negative"));
        }
        let (solver, mut writer) = (self.solver_for(&request)?, request.writer(AnswerFormat::Jsonl)?);
        let (job, task) = Call { request, solver: &solver }.only_task()?;
        let outcome = guided_search(&solver, &task.problem, settings, guide)?;
        Ok(writer.next_text(&Answer { outcome, ..Answer::unsearched(job) }))
    }

    fn solver_for(&self, request: &Request) -> Result<Arc<Solver>> {
        let (key, mut solvers) = (serde_json::to_string(&request.solver).unwrap_or_default(), self.solvers.lock());
        // A partition's file may have changed.
        let is_reusable = !request.solver.names_a_file();
        if let Some((_, solver)) = solvers.iter().find(|(known, _)| is_reusable && *known == key) {
            return Ok(solver.clone());
        }
        let listener = self.on_table_event.clone();
        let builder =
            request.solver.builder()?.cancel(self.cancel.clone()).on_table_event(move |event| listener(event));
        let solver = Arc::new(
            solvers.last().into_iter().fold(builder, |builder, (_, other)| builder.sharing_tables_of(other)).build(),
        );
        if solvers.len() == SOLVERS_KEPT {
            solvers.remove(0);
        }
        solvers.push((key, solver.clone()));
        Ok(solver)
    }
}

impl std::fmt::Debug for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Service").finish_non_exhaustive()
    }
}
