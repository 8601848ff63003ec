//! Where input comes from. The path `-` is standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::exit::bad_input;

pub fn open_input(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() { Err(io::Error::other("it is a folder")) } else { Ok(Box::new(File::open(path)?)) }
}

pub fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    bad_input(format!("cannot read {}: {cause}", path.display()))
}

pub fn source_name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { path.display().to_string() }
}
