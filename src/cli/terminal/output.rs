//! Where results go.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result};
use same_file::Handle;
use taquin_core::{bail, ensure};

use super::{console::say, input::source_name};
use crate::formats::{Journal, OutputFile};

/// Extensions that promise a format, beside those of plain text.
const PROMISING_EXTENSIONS: [&str; 17] = [
    "json", "jsonl", "csv", "tsv", "xlsx", "xml", "yaml", "parquet", "html", "pdf", "svg", "png", "jpg", "jpeg", "gif",
    "gz", "zip",
];

pub enum Output {
    Standard(BufWriter<io::Stdout>),
    File(BufWriter<OutputFile>),
}

/// Refuses to write to a file that is also read, or is a table. `None` is standard output.
fn refuse_overlap(output: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
    let at = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(written) = output.map_or_else(|| Handle::stdout().ok(), at).filter(is_file) else { return Ok(()) };
    let read = |path: &Path| if path == Path::new("-") { Handle::stdin().ok() } else { at(path) };
    let table = output.filter(|_| has_extension(output, "pdb"));
    for path in inputs.iter().map(PathBuf::as_path).chain(table) {
        ensure!(
            read(path).as_ref() != Some(&written),
            "{} is both an input and an output; write somewhere else",
            source_name(path)
        );
    }
    Ok(())
}

impl Output {
    pub fn standard() -> Output {
        Output::Standard(BufWriter::with_capacity(64 << 10, io::stdout()))
    }

    /// Every output is opened here, under one rule: it is none of the `inputs`, it belongs to no unfinished run but
    /// the one that is resumed, and its old contents go only when the first result comes.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf], is_resumed: bool) -> Result<Output> {
        let path = path.filter(|&path| path != Path::new("-"));
        refuse_overlap(path, inputs)?;
        let Some(path) = path else { return Ok(Output::standard()) };
        let file = OutputFile::open(path)?;
        if let Some(checkpoint) = Journal::of_unfinished_run(path).filter(|_| !is_resumed) {
            bail!(
                "{} belongs to an unfinished run; go on with that by --resume, or delete {} to start afresh",
                source_name(path),
                source_name(&checkpoint)
            );
        }
        Ok(Output::File(BufWriter::with_capacity(64 << 10, file)))
    }

    pub fn file(&mut self) -> Option<&mut OutputFile> {
        if let Output::File(writer) = self { Some(writer.get_mut()) } else { None }
    }

    fn attempt(&mut self, work: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self {
            Output::Standard(writer) => work(writer).context("cannot write standard output"),
            Output::File(writer) => {
                let done = work(writer);
                done.with_context(|| format!("cannot write {}", writer.get_ref().path().display()))
            }
        }
    }

    /// The first write drops a file's old contents, even if the text is empty.
    pub fn write(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let begun = self.file().map_or(Ok(()), OutputFile::begin);
        self.attempt(|writer| begun.and_then(|()| writer.write_all(text.as_ref())))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.attempt(|writer| writer.flush())
    }

    /// Writes and flushes.
    pub fn send(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.write(text)?;
        self.flush()
    }
}

pub fn has_extension(path: Option<&Path>, wanted: &str) -> bool {
    path.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Warns if a file's name promises another format than the one that it is going to hold.
pub fn warn_of_extension(path: Option<&Path>, format: &str) {
    let promised = PROMISING_EXTENSIONS.into_iter().find(|&it| it != format && has_extension(path, it));
    if let Some((path, promised)) = path.zip(promised) {
        say(format!(
            "warning: {} will hold the {format} format, though its name promises {promised}",
            source_name(path)
        ));
    }
}
