//! Where results go.

use std::{
    fs::File,
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result};
use same_file::Handle;

use crate::exit::bad_input;

pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// A file that still holds its old contents. They are cut to this length when the first result comes, so a
    /// run that has none loses nothing.
    uncut: Option<(File, u64)>,
}

/// Refuses to write to a file that is also read. `None` is standard output.
pub fn refuse_overlap(output: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
    let at = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(written) = output.map_or_else(|| Handle::stdout().ok(), at).filter(is_file) else { return Ok(()) };
    let read = |path: &PathBuf| if path == Path::new("-") { Handle::stdin().ok() } else { at(path) };
    match inputs.iter().find(|path| read(path).as_ref() == Some(&written)) {
        Some(path) => Err(bad_input(format!(
            "{} is both an input and an output; write somewhere else",
            crate::input::source_name(path)
        ))),
        None => Ok(()),
    }
}

impl Output {
    pub fn open(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Output> {
        Output::open_after(path, inputs, 0)
    }

    /// Keeps the file's first `kept` bytes.
    pub fn open_after(path: Option<&Path>, inputs: &[PathBuf], kept: u64) -> Result<Output> {
        let path = path.filter(|&path| path != Path::new("-"));
        refuse_overlap(path, inputs)?;
        let Some(path) = path else {
            return Ok(Output {
                name: "standard output".into(),
                writer: BufWriter::new(Box::new(io::stdout())),
                uncut: None,
            });
        };
        let name = path.display().to_string();
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .with_context(|| format!("cannot write {name}"))?;
        let uncut = path.is_file().then(|| file.try_clone()).transpose()?.map(|file| (file, kept));
        Ok(Output { name, writer: BufWriter::with_capacity(64 << 10, Box::new(file)), uncut })
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        let cut =
            |(mut file, kept): (File, u64)| file.set_len(kept).and_then(|()| file.seek(io::SeekFrom::End(0)).map(drop));
        let written = self.uncut.take().map_or(Ok(()), cut).and_then(|()| self.writer.write_all(text.as_bytes()));
        written.with_context(|| format!("cannot write {}", self.name))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().with_context(|| format!("cannot write {}", self.name))
    }

    /// Writes and flushes.
    pub fn send(&mut self, text: &str) -> Result<()> {
        self.write(text)?;
        self.flush()
    }
}

pub fn has_extension(path: Option<&Path>, wanted: &str) -> bool {
    path.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
