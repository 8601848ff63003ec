//! Keeps solvers between calls, and hands each call to the code that answers it.

use std::{fmt, io::Write, path::Path, sync::Arc};

use parking_lot::Mutex;
use serde_json::{Value, json};
use taquin_core::in_range;

use super::{attachments::Attachments, calls::Caller, request::Request};
use crate::{
    Error, MovesOf, PatternValues, Problem, Result, Solver, TableEvent, TableShelf,
    formats::{OutputFile, Trace},
    play::Coach,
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
    solvers: Mutex<Vec<(String, Solver)>>,
    /// With a problem of the goal and cost that it knows.
    coach: Mutex<Option<(Problem, Coach)>>,
    on_table_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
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
    #[must_use]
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
    pub fn call_with(&self, name: &str, request: &str, mut attachments: Attachments) -> Result<String> {
        let request = Request::parse(name, request, attachments.data.take())?;
        let trace =
            request.tracing.trace.as_deref().map(|path| open_trace(path, request.tracing.trace_limit)).transpose()?;
        let solver = self.solver_for(&request, &attachments, trace.as_ref())?;
        let caller = Caller { solver: &solver, puzzle: &request.puzzle, attachments: &attachments };
        let answer = caller.answer(request.call, &self.coach)?;
        if let Some(trace) = &trace {
            trace.finish()?;
        }
        if solver.is_cancelled() { Err(Error::cancelled()) } else { Ok(answer.to_string()) }
    }

    /// The [values](Solver::pattern_values) of a pattern's table, for the request's `size` and `goal`.
    ///
    /// # Errors
    /// As [`call_with`](Self::call_with).
    pub fn pattern_values(&self, tiles: &[u8], request: &str, attachments: Attachments) -> Result<PatternValues> {
        let request = Request::parse("table", request, None)?;
        self.solver_for(&request, &attachments, None)?.pattern_values(request.puzzle.shape_or_usual()?, tiles)
    }

    /// A solver for one call, which shares all that it loads with the one that is kept for these options.
    fn solver_for(&self, request: &Request, attachments: &Attachments, trace: Option<&Trace>) -> Result<Solver> {
        let mut builder = request.builder(&attachments.own)?;
        if let Some(shelf) = &self.shelf {
            builder = builder.table_shelf(shelf.clone());
        }
        // The identity stands for the contents of a partition's file, which may have changed.
        let key = json!([request.puzzle, request.solver, builder.identity()]).to_string();
        let mut solvers = self.solvers.lock();
        let kept = match solvers.iter().position(|(known, _)| *known == key) {
            Some(at) => solvers.remove(at).1,
            None => match solvers.last() {
                Some((_, other)) => builder.sharing_tables_of(other).build(),
                None => builder.build(),
            },
        };
        let listener = self.on_table_event.clone();
        let progress = attachments.on_progress.clone();
        let report = move |value: Value| {
            if let Some(progress) = &progress {
                progress(&value);
            }
        };
        let on_note = report.clone();
        let on_event = move |event: TableEvent| {
            match event {
                TableEvent::Started(plan) => report(json!({ "built": 0, "bytes": plan.disk_bytes })),
                TableEvent::Advanced(share) => report(json!({ "built": share })),
                TableEvent::Ended => report(json!({ "built": null })),
                TableEvent::Forgone(cause) => report(json!({ "note": format!("no tables are used, because {cause}") })),
                TableEvent::Waiting => report(json!({ "note": "waiting for another build in the same folder" })),
                _ => {}
            }
            listener(event);
        };
        let builder = kept.to_builder().cancel(attachments.cancel.clone()).on_table_event(on_event);
        let on_device_note = on_note.clone();
        let mut builder = builder.on_device_note(move |note| on_device_note(json!({ "note": note })));
        if let Some(trace) = trace {
            builder = trace.attach(builder, move |note| on_note(json!({ "note": note.to_string() })));
        }
        let solver =
            request.with_functions(builder, &attachments.own).map(|builder| builder.build().sharing_caches_of(&kept));
        if solvers.len() == SOLVERS_KEPT {
            solvers.remove(0);
        }
        solvers.push((key, kept));
        solver
    }
}

fn open_trace(path: &Path, limit: Option<f64>) -> Result<Trace> {
    let mut file = std::io::BufWriter::new(OutputFile::open(path)?);
    let name = path.to_owned();
    let write = move |text: &str, is_last: bool| {
        let written = file.get_mut().begin().and_then(|()| file.write_all(text.as_bytes()));
        written
            .and_then(|()| if is_last { file.flush() } else { Ok(()) })
            .map_err(|cause| Error::io("write", &name, &cause))
    };
    Ok(Trace::new(path, MovesOf::Blank, in_range("trace_limit", limit, 0.0, 1e9)?, Box::new(write)))
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").finish_non_exhaustive()
    }
}
