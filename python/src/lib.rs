//! The native half of the Python package: the library's service, without the GIL and with Ctrl-C.

use std::{
    ffi::OsString,
    sync::{Arc, OnceLock, atomic::Ordering, mpsc},
    thread,
    time::Duration,
};

use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError},
    prelude::*,
    types::PyByteArray,
};
use taquin::{Attachments, Board, Error, ErrorKind, Shape, study};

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

/// `guide` takes the tiles of a batch of boards as bytes, with their rows and columns, and gives a value for each.
/// If it raises, there are no values. That ends the search, and the exception is raised in place of the search's error.
fn ask(guide: &Py<PyAny>, boards: &[Board], raised: &OnceLock<PyErr>) -> Vec<f64> {
    let (tiles, shape): (Vec<u8>, _) = (boards.iter().flat_map(Board::tiles).copied().collect(), boards[0].shape());
    let values = Python::attach(|py| guide.call1(py, (tiles, shape.rows(), shape.cols()))?.extract(py));
    values.map_err(|exception| raised.set(exception)).unwrap_or_default()
}

enum News {
    Progress(String),
    Answer(taquin::Result<String>),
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

    /// Python runs signal handlers only on its own thread, so the work goes to another while this one listens.
    fn call(
        &self,
        py: Python,
        name: &str,
        request: &str,
        data: Option<&[u8]>,
        guides: Vec<Py<PyAny>>,
        on_progress: Option<Py<PyAny>>,
    ) -> PyResult<String> {
        let ((sender, news), raised) = (mpsc::channel(), Arc::new(OnceLock::new()));
        let mut attachments = Attachments::default();
        attachments.data = data.map(<[u8]>::to_vec);
        for guide in guides {
            let raised = raised.clone();
            attachments.guides.push(Arc::new(move |boards| Ok(ask(&guide, boards, &raised))));
        }
        if on_progress.is_some() {
            let sender = sender.clone();
            attachments.on_progress =
                Some(Arc::new(move |progress| _ = sender.send(News::Progress(progress.to_string()))));
        }
        let cancel = attachments.cancel.clone();
        let listen = move || loop {
            match (news.recv_timeout(TIME_BETWEEN_SIGNAL_CHECKS), &on_progress) {
                (Ok(News::Answer(answer)), _) => return answer.map_err(exception),
                (Ok(News::Progress(progress)), Some(listener)) => {
                    Python::attach(|py| listener.call1(py, (progress,)).map(drop))?
                }
                (Err(cause @ mpsc::RecvTimeoutError::Disconnected), _) => {
                    return Err(PyRuntimeError::new_err(cause.to_string()));
                }
                _ => Python::attach(|py| py.check_signals())?,
            }
        };
        let work = move || sender.send(News::Answer(self.0.call_with(name, request, attachments))).is_ok();
        let answer = py.detach(move || {
            thread::scope(move |scope| {
                thread::Builder::new().spawn_scoped(scope, work)?;
                listen().inspect_err(|_| cancel.store(true, Ordering::Relaxed))
            })
        });
        raised.get().map_or(answer, |exception| Err(exception.clone_ref(py)))
    }

    fn search_with(&self, py: Python, request: &str, guide: Py<PyAny>) -> PyResult<String> {
        let raised = OnceLock::new();
        let answer = py.detach(|| self.0.search_with(request, &mut |boards| Ok(ask(&guide, boards, &raised))));
        raised.into_inner().map_or(answer.map_err(exception), Err)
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
    use super::{Service, legal_moves, run_command, step};
}
