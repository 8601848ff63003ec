//! Lets one process at a time build in a folder, so that no table is built twice.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    time::Duration,
};

use crate::{Error, Remedy, Result, sys::PARTIAL_EXTENSION};

const LOCK_FILE: &str = ".lock";
const RETRY: Duration = Duration::from_millis(50);

/// Makes the folder, and holds its lock until the returned file is dropped. While another process has the lock,
/// `keep_waiting` is asked again and again, with the number of times that it has been asked before.
pub(super) fn lock_folder(folder: &Path, keep_waiting: impl Fn(u64) -> Result<()>) -> Result<File> {
    lock_with(File::try_lock, folder, keep_waiting)
}

fn lock_with(
    try_lock: fn(&File) -> Result<(), TryLockError>,
    folder: &Path,
    keep_waiting: impl Fn(u64) -> Result<()>,
) -> Result<File> {
    let unwritable =
        |cause: io::Error| Error::io("write tables in", folder, &cause).with_remedy(Remedy::ChooseTableFolder);
    fs::create_dir_all(folder).map_err(unwritable)?;
    let lock = File::options().append(true).create(true).open(folder.join(LOCK_FILE)).map_err(unwritable)?;
    for attempt in 0.. {
        match try_lock(&lock) {
            Ok(()) => break,
            // This file system has no locks. Two processes may then build one table, which only wastes time, since each
            // renames a whole file of its own. A partial file may have a writer, so it stays.
            Err(TryLockError::Error(_)) => return Ok(lock),
            Err(TryLockError::WouldBlock) => keep_waiting(attempt)?,
        }
        std::thread::sleep(RETRY);
    }
    remove_orphans(folder).map_err(unwritable)?;
    Ok(lock)
}

/// The system frees the lock when its process dies, so a partial table found under the lock has no writer.
fn remove_orphans(folder: &Path) -> io::Result<()> {
    let partial = format!("pdb{PARTIAL_EXTENSION}");
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension() == Some(partial.as_ref())).try_for_each(fs::remove_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_is_built_in_and_keeps_other_writers_files() {
        let folder = tempfile::tempdir().unwrap();
        let partial = folder.path().join("other.pdb-partial");
        fs::write(&partial, "").unwrap();
        lock_with(|_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into())), folder.path(), |_| Ok(())).unwrap();
        assert!(partial.exists());
        lock_folder(folder.path(), |_| Ok(())).unwrap();
        assert!(!partial.exists());
    }
}
