//! The native half of the Python package: the library's service, without the GIL and with Ctrl-C.

use std::{
    ffi::OsString,
    sync::{Arc, atomic::Ordering, mpsc},
    thread,
    time::Duration,
};

use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError},
    prelude::*,
    pybacked::PyBackedBytes,
    types::PyByteArray,
};
use taquin::{Attachments, Board, Error, ErrorKind, HeuristicSpec, OwnWork, Shape, study};

const TIME_BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::InvalidInput => PyValueError::new_err(message),
        ErrorKind::Io | ErrorKind::DamagedTable | ErrorKind::NewerFormat => PyOSError::new_err(message),
        ErrorKind::DoesNotFit => PyMemoryError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
        ErrorKind::OutOfTime => PyTimeoutError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// A call of one of the caller's functions.
type Question = Box<dyn FnOnce(Python) -> PyResult<Vec<f64>> + Send>;

/// What a working thread tells the caller's.
enum News {
    Progress(String),
    Question(Question, mpsc::Sender<Vec<f64>>),
    Done,
}

/// Has the caller's thread answer, since settings such as `torch.no_grad()` hold only there.
fn ask(caller: &mpsc::Sender<News>, question: Question) -> taquin::Result<Vec<f64>> {
    let (sender, answer) = mpsc::channel();
    let _ = caller.send(News::Question(question, sender));
    answer.recv().map_err(|_| Error::cancelled())
}

/// The caller's own heuristic or priority, as `_own.py` hands it over.
#[derive(FromPyObject)]
struct Own {
    /// The tiles and the values of each pattern.
    arrays: Option<Vec<(Vec<u8>, PyBackedBytes)>>,
    /// Takes the tiles of a batch of boards as bytes, with their rows and columns.
    guide: Option<Py<PyAny>>,
    /// Takes a list of g and one of h.
    priority: Option<Py<PyAny>>,
}

impl Own {
    fn attach(self, caller: &mpsc::Sender<News>) -> OwnWork {
        let mut own = OwnWork::default();
        let array = |(tiles, values): (_, PyBackedBytes)| (tiles, values.to_vec());
        own.heuristic = self.arrays.map(|arrays| HeuristicSpec::arrays(arrays.into_iter().map(array)));
        if let Some(guide) = self.guide.map(Arc::new) {
            let caller = caller.clone();
            own.guide = Some(Arc::new(move |boards| {
                let guide = guide.clone();
                let tiles: Vec<u8> = boards.iter().flat_map(Board::tiles).copied().collect();
                let shape = boards[0].shape();
                ask(&caller, Box::new(move |py| guide.call1(py, (tiles, shape.rows(), shape.cols()))?.extract(py)))
            }));
        }
        if let Some(priority) = self.priority.map(Arc::new) {
            let caller = caller.clone();
            own.priority = Some(Arc::new(move |g, h| {
                let priority = priority.clone();
                let arguments = (g.to_vec(), h.to_vec());
                ask(&caller, Box::new(move |py| priority.call1(py, arguments)?.extract(py)))
            }));
        }
        own
    }
}

/// Serves a working thread until it is done. Python runs signal handlers only on its own thread.
fn listen(news: mpsc::Receiver<News>, on_progress: Option<Py<PyAny>>) -> PyResult<()> {
    loop {
        match (news.recv_timeout(TIME_BETWEEN_SIGNAL_CHECKS), &on_progress) {
            (Ok(News::Done) | Err(mpsc::RecvTimeoutError::Disconnected), _) => return Ok(()),
            (Ok(News::Progress(progress)), Some(listener)) => {
                Python::attach(|py| listener.call1(py, (progress,)).map(drop))?
            }
            (Ok(News::Question(question, asker)), _) => _ = asker.send(Python::attach(question)?),
            _ => Python::attach(|py| py.check_signals())?,
        }
    }
}

/// Does the work on another thread, without the GIL. An exception on this one cancels it.
fn serve<T: Send>(
    py: Python,
    on_progress: Option<Py<PyAny>>,
    work: impl FnOnce(Attachments, &mpsc::Sender<News>) -> taquin::Result<T> + Send,
) -> PyResult<T> {
    let (sender, news) = mpsc::channel();
    let mut attachments = Attachments::default();
    if on_progress.is_some() {
        let sender = sender.clone();
        attachments.on_progress = Some(Arc::new(move |progress| _ = sender.send(News::Progress(progress.to_string()))));
    }
    let cancel = attachments.cancel.clone();
    let work = move || {
        let answer = work(attachments, &sender);
        let _ = sender.send(News::Done);
        answer
    };
    py.detach(move || {
        thread::scope(move |scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, work)?;
            listen(news, on_progress).inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
            worker.join().map_err(|_| PyRuntimeError::new_err("the library failed"))?.map_err(exception)
        })
    })
}

#[pyclass(frozen)]
struct Service(taquin::Service);

#[pymethods]
impl Service {
    #[new]
    fn new() -> Self {
        taquin::quieten_gpu_panics();
        Service(taquin::Service::new(|_| {}))
    }

    /// The first of `own` is for the whole call, and the rest are for the entrants of a comparison.
    fn call(
        &self,
        py: Python,
        name: &str,
        request: &str,
        data: Option<&[u8]>,
        own: Vec<Own>,
        on_progress: Option<Py<PyAny>>,
    ) -> PyResult<String> {
        serve(py, on_progress, |mut attachments, caller| {
            let mut own = own.into_iter().map(|own| own.attach(caller));
            attachments.data = data.map(<[u8]>::to_vec);
            attachments.own = own.next().unwrap_or_default();
            attachments.entrants = own.collect();
            self.0.call_with(name, request, attachments)
        })
    }

    fn table(&self, py: Python, tiles: Vec<u8>, request: &str, on_progress: Option<Py<PyAny>>) -> PyResult<Table> {
        serve(py, on_progress, |attachments, _| self.0.pattern_values(&tiles, request, attachments).map(Table))
    }
}

#[pyclass(frozen)]
struct Table(taquin::PatternValues);

#[pymethods]
impl Table {
    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        PyByteArray::new(py, self.0.values())
    }

    fn entries(&self, tiles: &[u8], rows: usize, cols: usize) -> PyResult<Vec<usize>> {
        let shape = Shape::new(rows, cols).map_err(exception)?;
        let entry = |tiles: &[u8]| self.0.entry(&Board::new(shape, tiles)?);
        tiles.chunks(shape.cells()).map(entry).collect::<taquin::Result<_>>().map_err(exception)
    }
}

#[pyfunction]
fn legal_moves<'py>(py: Python<'py>, tiles: &[u8], rows: usize, cols: usize) -> PyResult<Bound<'py, PyByteArray>> {
    let legal = py.detach(|| study::legal_moves(tiles, Shape::new(rows, cols)?)).map_err(exception)?;
    Ok(PyByteArray::new(py, &legal.into_iter().flatten().map(u8::from).collect::<Vec<_>>()))
}

#[pyfunction]
fn step<'py>(
    py: Python<'py>,
    tiles: &[u8],
    rows: usize,
    cols: usize,
    moves: &[u8],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, tiles.len(), |after| {
        after.copy_from_slice(tiles);
        py.detach(|| study::step(after, Shape::new(rows, cols)?, moves)).map_err(exception)
    })
}

#[pyfunction]
fn run_command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| taquin::run_command(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Service, Table, legal_moves, run_command, step};
}
