//! Keeps solvers between calls, and hands each call to the code that answers it.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use derive_more::Debug;
use parking_lot::Mutex;
use serde_json::Value;

use super::{attachments::Attachments, request::Request};
use crate::{Error, PatternValues, Problem, Result, Solver, SolverBuilder, TableEvent, TableShelf, play::Coach};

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
#[derive(Debug)]
#[debug("Service")]
#[must_use]
pub struct Service {
    /// By their options, with the latest last. They share their tables.
    solvers: Mutex<Vec<(String, Arc<Solver>)>>,
    /// With a problem of the goal and cost that it knows.
    pub(super) coach: Mutex<Option<(Problem, Coach)>>,
    pub(super) on_table_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
    shelf: Option<Arc<dyn TableShelf>>,
}

impl Service {
    /// A service that tells the listener how table builds go.
    pub fn new(on_table_event: impl Fn(TableEvent) + Send + Sync + 'static) -> Service {
        Service {
            solvers: Mutex::default(),
            coach: Mutex::default(),
            on_table_event: Arc::new(on_table_event),
            shelf: None,
        }
    }

    /// The same service, which keeps its tables on a shelf and uses no folder.
    pub fn with_shelf(self, shelf: Arc<dyn TableShelf>) -> Service {
        Service { shelf: Some(shelf), ..self }
    }

    /// Answers one call.
    ///
    /// # Errors
    /// If the name, an option or a board is bad, or the work fails.
    pub fn call(&self, name: &str, request: &str) -> Result<String> {
        self.call_with(name, request, Attachments::default())
    }

    /// Answers one call that has more than JSON.
    ///
    /// # Errors
    /// As [`call`](Self::call), or if it is cancelled.
    pub fn call_with(&self, name: &str, request: &str, attachments: Attachments) -> Result<String> {
        let mut request = Request::new(self, name, request, attachments)?;
        let answer = request.answer(name)?;
        request.trace.finish()?;
        if request.attachments.cancel.load(Relaxed) { Err(Error::cancelled()) } else { Ok(answer.to_string()) }
    }

    /// The [values](Solver::pattern_values) of a pattern's table, for the request's `size` and `goal`.
    ///
    /// # Errors
    /// As [`call_with`](Self::call_with).
    pub fn pattern_values(&self, tiles: &[u8], request: &str, attachments: Attachments) -> Result<PatternValues> {
        let mut request = Request::new(self, "table", request, attachments)?;
        request.take_solver()?.pattern_values(request.puzzle.shape_or_usual()?, tiles)
    }

    /// The solver that is kept for these options. It is built if there is none.
    pub(super) fn kept_solver(&self, mut builder: SolverBuilder, options: Value) -> Arc<Solver> {
        if let Some(shelf) = &self.shelf {
            builder = builder.table_shelf(shelf.clone());
        }
        // The identity stands for the contents of a partition's file, which may have changed.
        let key = format!("{options}{}", builder.0.identity());
        let mut solvers = self.solvers.lock();
        let kept = match (solvers.iter().position(|(known, _)| *known == key), solvers.last()) {
            (Some(at), _) => solvers.remove(at).1,
            (None, Some((_, other))) => builder.sharing_tables_of(other).build().into(),
            (None, None) => builder.build().into(),
        };
        if solvers.len() == SOLVERS_KEPT {
            solvers.remove(0);
        }
        solvers.push((key, kept.clone()));
        kept
    }
}
