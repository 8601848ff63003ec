//! A file of results that one run at a time may write.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use taquin_core::{OrCannot, Result, error};

/// The file that goes with an output, such as `answers.csv.checkpoint`.
#[doc(hidden)]
pub fn beside(output: &Path, kind: &str) -> PathBuf {
    let mut path = output.as_os_str().to_owned();
    path.push(format!(".{kind}"));
    path.into()
}

/// A file of results, which no other run can write while it is open.
///
/// Its old contents go only when the first result comes, so a run that has none loses nothing and leaves nothing.
#[derive(Debug)]
#[doc(hidden)]
pub struct OutputFile {
    path: PathBuf,
    file: File,
    is_new: bool,
    /// Until the first write: how many of the old bytes are to stay.
    kept: Option<u64>,
}

impl OutputFile {
    /// Opens or makes the file.
    ///
    /// # Errors
    /// If it cannot be written, or another run is writing it.
    pub fn open(path: impl Into<PathBuf>) -> Result<OutputFile> {
        let path = path.into();
        let mut options = File::options();
        let is_new = fs::symlink_metadata(&path).is_err();
        options.write(true).create(true).truncate(false);
        // A lock on Windows would keep readers out too. There the file is opened to be shared only with them.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b101);
        let file = options.open(&path).or_cannot("write", &path)?;
        let is_file = path.is_file();
        // Where the file system has no locks, the run goes on without one.
        if cfg!(unix) && is_file && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(error!(Io, "another run is writing {}", path.display()));
        }
        Ok(OutputFile { path, file, is_new, kept: is_file.then_some(0) })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Has the first write go after this many of the old bytes.
    pub(super) fn keep(&mut self, bytes: u64) {
        self.kept = Some(bytes);
    }

    /// Drops the old contents now, for a run that succeeds with nothing to write.
    ///
    /// # Errors
    /// If the file cannot be cut.
    pub fn begin(&mut self) -> io::Result<()> {
        if let Some(kept) = self.kept.take() {
            self.file.set_len(kept)?;
            self.file.seek(io::SeekFrom::End(0))?;
        }
        Ok(())
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.begin()?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.is_new && self.kept.is_some() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
