//! The native half of the Python package: the library's service, without the GIL and with Ctrl-C.

use std::{ffi::OsString, sync::mpsc, thread, time::Duration};

use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError},
    prelude::*,
};
use taquin::{Board, Error, ErrorKind};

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

#[pyclass(frozen)]
struct Service(taquin::Service);

#[pymethods]
impl Service {
    #[new]
    fn new() -> Self {
        Service(taquin::Service::new(|_| {}))
    }

    /// Python runs signal handlers only on its own thread, so the work goes to another while this one listens.
    fn call(&self, py: Python, name: &str, request: &str) -> PyResult<String> {
        py.detach(|| {
            thread::scope(|scope| {
                let (sender, answer) = mpsc::channel();
                thread::Builder::new().spawn_scoped(scope, move || sender.send(self.0.call(name, request)))?;
                loop {
                    match answer.recv_timeout(TIME_BETWEEN_SIGNAL_CHECKS) {
                        Ok(answer) => return answer.map_err(exception),
                        Err(mpsc::RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals()).inspect_err(|_| self.0.cancel())?
                        }
                        Err(cause) => return Err(PyRuntimeError::new_err(cause.to_string())),
                    }
                }
            })
        })
    }

    /// `guide` takes the tiles of a batch of boards as bytes, with their rows and columns, and gives a value for each.
    fn search_with(&self, py: Python, request: &str, guide: Py<PyAny>) -> PyResult<String> {
        let mut raised = None;
        let mut ask = |boards: &[Board]| {
            let (tiles, shape): (Vec<u8>, _) =
                (boards.iter().flat_map(Board::tiles).copied().collect(), boards[0].shape());
            let values = Python::attach(|py| guide.call1(py, (tiles, shape.rows(), shape.cols()))?.extract(py));
            // With no values the search ends, and the guide's own exception is raised in place of that error.
            Ok(values.map_err(|exception| raised = Some(exception)).unwrap_or_default())
        };
        let answer = py.detach(|| self.0.search_with(request, &mut ask));
        raised.map_or(answer.map_err(exception), Err)
    }
}

#[pyfunction]
fn run_command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| taquin::run_command(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Service, run_command};
}
