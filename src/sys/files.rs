//! Writing a file so that a kill or a full disk leaves either the old one or the whole new one.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use super::HUGE_PAGE;
use crate::{Error, Result};

/// What is added to a file's extension while the file is being written.
pub(crate) const PARTIAL_EXTENSION: &str = "-partial";

/// Writes a file of a unique name beside `path`, and renames it. Writers that race cannot mix their bytes.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let suffix = format!(".{}{PARTIAL_EXTENSION}", path.extension().unwrap_or_default().display());
        // The file is made here, since a temporary file of the usual kind could be read only by its owner.
        let mut partial = tempfile::Builder::new()
            .suffix(&suffix)
            .make_in(path.parent().unwrap_or(Path::new("")), |name| File::create_new(name))?;
        // Written in aligned pieces of this size, a file is cached on huge pages.
        bytes.chunks(HUGE_PAGE).try_for_each(|piece| partial.write_all(piece))?;
        partial.as_file().sync_all()?;
        partial.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| Error::io("write", path, &cause))
}
