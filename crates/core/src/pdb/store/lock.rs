//! Lets one process at a time build in a folder, so that no table is built twice.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    thread,
    time::Duration,
};

use crate::{
    Error, Remedy, Result,
    sys::{PARTIAL_EXTENSION, own_prefix},
};

const LOCK_FILE: &str = ".lock";
/// A partial table that nobody has written to for this long has no writer, on any machine.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);
const RETRY: Duration = Duration::from_millis(50);

/// Makes the folder, and holds its lock until the returned file is dropped. While another process has the lock,
/// `keep_waiting` is asked again and again, with the number of times that it has been asked before.
pub fn lock_folder(folder: &Path, keep_waiting: impl Fn(u64) -> Result<()>) -> Result<File> {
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
    // Windows locks only a file that is open for reading or for writing, and appending counts as neither.
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    let lock = options.open(folder.join(LOCK_FILE)).map_err(unwritable)?;
    for attempt in 0.. {
        match try_lock(&lock) {
            Ok(()) => break,
            // This file system has no locks. Two processes may then build one table, which only wastes time, since each
            // renames a whole file of its own. A partial file may have a writer, so it stays.
            Err(TryLockError::Error(_)) => return Ok(lock),
            Err(TryLockError::WouldBlock) => keep_waiting(attempt)?,
        }
        thread::sleep(RETRY);
    }
    remove_orphans(folder).map_err(unwritable)?;
    Ok(lock)
}

/// The system frees the lock when its process dies, so a partial table of this machine's has no writer now. That of
/// another machine may have one, since on NFS a lock can be local to its machine.
fn remove_orphans(folder: &Path) -> io::Result<()> {
    let partial = format!("pdb{PARTIAL_EXTENSION}");
    let own = own_prefix();
    let is_orphan = |entry: &fs::DirEntry| {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_own = entry.file_name().to_string_lossy().starts_with(&own);
        entry.path().extension() == Some(partial.as_ref()) && (is_own || age() > Some(ABANDONED_AFTER))
    };
    fs::read_dir(folder)?.flatten().filter(is_orphan).try_for_each(|entry| fs::remove_file(entry.path()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_is_built_in_and_keeps_other_writers_files() {
        let folder = tempfile::tempdir().unwrap();
        let [partial, foreign] = [own_prefix(), ".other-".into()].map(|it| folder.path().join(it + "a.pdb-partial"));
        for path in [&partial, &foreign] {
            fs::write(path, "").unwrap();
        }
        lock_with(|_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into())), folder.path(), |_| Ok(())).unwrap();
        assert!(partial.exists());
        lock_folder(folder.path(), |_| Ok(())).unwrap();
        assert!(!partial.exists() && foreign.exists());
    }
}
