//! Where input comes from. The path `-` is standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use taquin_core::{invalid, words};

pub fn open_input(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() { Err(io::Error::other("it is a folder")) } else { Ok(Box::new(File::open(path)?)) }
}

/// An input that the user has named, and so is to mend if it cannot be opened.
pub fn open_named(path: &Path) -> anyhow::Result<Box<dyn Read + Send>> {
    open_input(path).map_err(|cause| unreadable(path, &cause))
}

/// Stands in for a file that cannot be opened.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

pub fn failing(cause: io::Error) -> Box<dyn Read + Send> {
    Box::new(Failing(Some(cause)))
}

/// The file, or an input whose first read fails, so that one bad file among many stops nothing.
pub fn open_or_failing(path: &Path) -> Box<dyn Read + Send> {
    open_input(path).unwrap_or_else(failing)
}

pub fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    invalid!("cannot read {}: {cause}", source_name(path)).into()
}

pub fn source_name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { words::on_one_line(&path.to_string_lossy()) }
}
