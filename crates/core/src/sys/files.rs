//! Writing a file so that a kill or a full disk leaves either the old one or the whole new one.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    time::Duration,
};

use super::HUGE_PAGE;
use crate::{Result, error::OrCannot};

/// What is added to a file's extension while the file is being written.
pub const PARTIAL_EXTENSION: &str = "-partial";

/// How long to keep trying a rename. On Windows it fails for as long as a virus scanner has either file open.
const PATIENCE_WITH_RENAMES: Duration = Duration::from_secs(if cfg!(windows) { 10 } else { 1 });

/// Replaces a file with these bytes, so that a reader finds either the old file or the whole new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    // Written in aligned pieces of this size, a file is cached on huge pages.
    replace_file(path, |file| bytes.chunks(HUGE_PAGE).try_for_each(|piece| file.write_all(piece)))
}

/// Writes a file of a unique name beside `path`, and renames it. Writers that race cannot mix their bytes.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let replace = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let kind = path.extension().unwrap_or_default();
        // The file is made here, since a temporary file of the usual kind could be read only by its owner.
        let mut partial = tempfile::Builder::new()
            .prefix(&prefix_for(path))
            .suffix(&format!(".{}{PARTIAL_EXTENSION}", kind.display()))
            .make_in(folder, |name| File::create_new(name))?;
        write(partial.as_file_mut())?;
        partial.as_file().sync_all()?;
        let partial = partial.into_temp_path();
        with_patience(PATIENCE_WITH_RENAMES, || fs::rename(&partial, path))
    };
    replace().or_cannot("write", path)
}

fn prefix_for(path: &Path) -> String {
    format!("{}{:08x}-", own_prefix(), crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Removes what killed runs on this machine have left half written for `path`. The caller must be its only writer.
pub fn remove_partial_files(path: &Path) {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    let prefix = prefix_for(path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&prefix) && name.ends_with(PARTIAL_EXTENSION) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// How the names start of the partial files that this machine writes. Other machines may share their folder.
pub fn own_prefix() -> String {
    format!(".{:08x}-", crc32fast::hash(super::resources::host_name().as_bytes()))
}

/// Tries again, ever more slowly, for as long as the failure is one that may pass.
fn with_patience(patience: Duration, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let mut pause = Duration::from_millis(5);
    loop {
        match attempt() {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound && 2 * pause <= patience => std::thread::sleep(pause),
            done => return done,
        }
        pause *= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_for_a_moment_is_tried_again() {
        let mut results = [Err(io::ErrorKind::PermissionDenied.into()), Ok(())].into_iter();
        assert!(with_patience(PATIENCE_WITH_RENAMES, || results.next().unwrap()).is_ok());
        assert!(with_patience(Duration::from_millis(20), || Err(io::ErrorKind::PermissionDenied.into())).is_err());
    }
}
