//! A table of either kind, as users see it.

use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use Kind::{Class, Pattern};
use derive_more::Debug;

use super::{
    ClassTable, PatternTable,
    file::{self, TableFile},
};
use crate::{
    Error, Result, Shape,
    pdb::{
        TableId,
        index::{Cohorts, TableKey, cells_in},
    },
    sys::in_pool,
};

/// A pattern database: for every way to place some of the tiles, a lower bound on what it costs to bring them home.
#[derive(Debug)]
#[debug("Table({:?})", self.path())]
pub struct Table(pub(crate) Kind);

#[derive(Clone)]
pub enum Kind {
    Pattern(Arc<PatternTable>),
    Class(Arc<ClassTable>),
}

impl Kind {
    pub fn checked(key: TableKey, file: TableFile, cohorts: impl FnOnce(TableId) -> Arc<Cohorts>) -> Result<Kind> {
        Ok(match key {
            TableKey::Pattern(id) => Kind::Pattern(PatternTable::checked(file, id, cohorts(id))?.into()),
            TableKey::Class(id) => Kind::Class(ClassTable::checked(file, id)?.into()),
        })
    }
}

impl Table {
    /// Maps a table file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or has a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Table> {
        let (key, file) = file::read(path.as_ref())?;
        Kind::checked(key, file, |id| Cohorts::new(id.shape, id.tiles()).into()).map(Table)
    }

    pub(crate) fn file(&self) -> &TableFile {
        match &self.0 {
            Pattern(table) => &table.file,
            Class(table) => &table.file,
        }
    }

    /// Where it is stored. A table kept only in memory has a bare file name.
    pub fn path(&self) -> &Path {
        &self.file().path
    }

    /// The name of its file.
    pub fn name(&self) -> String {
        self.path().file_name().unwrap_or_default().display().to_string()
    }

    /// `zero-aware` or `classic` for the standard puzzle. A class table is named for what it counts: `moves`, `runs` or
    /// `excess`.
    pub fn kind(&self) -> &'static str {
        match &self.0 {
            Pattern(table) if table.is_zero_aware() => "zero-aware",
            Pattern(_) => "classic",
            Class(table) => table.index.id.measure_name(),
        }
    }

    /// The board that it is for. It also serves the transpose.
    pub fn shape(&self) -> Shape {
        match &self.0 {
            Pattern(table) => table.id.shape,
            Class(table) => table.index.id.shape,
        }
    }

    /// The homes of each class of tiles that it cannot tell apart. For the standard puzzle each tile is a class.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        match &self.0 {
            Pattern(table) => cells_in(table.id.cells).map(|home| vec![home]).collect(),
            Class(table) => table.index.id.classes.iter().map(|class| cells_in(class.ends).collect()).collect(),
        }
    }

    /// How many tiles it sees.
    pub fn tiles(&self) -> usize {
        match &self.0 {
            Pattern(table) => table.id.tiles(),
            Class(table) => table.index.tiles,
        }
    }

    /// The homes of the blank that it serves.
    pub fn blank_homes(&self) -> Vec<usize> {
        match &self.0 {
            Pattern(table) => cells_in(table.cohorts.grid.region(table.id.cells, table.id.blank)).collect(),
            Class(table) => cells_in(table.index.id.blank_ends).collect(),
        }
    }

    /// Whether it has one bit for each region of the blank, where a classic table keeps the least value in a byte.
    pub fn is_zero_aware(&self) -> bool {
        matches!(&self.0, Pattern(table) if table.is_zero_aware())
    }

    /// How many entries have the value 0, 1, 2, and so on up to the largest.
    pub fn histogram(&self) -> &[u64] {
        &self.file().histogram
    }

    /// How many entries it has.
    pub fn entries(&self) -> u64 {
        self.histogram().iter().sum()
    }

    /// The mean of their values.
    pub fn mean(&self) -> f64 {
        let total: f64 = (0..).zip(self.histogram()).map(|(value, &count)| f64::from(value) * count as f64).sum();
        total / self.entries() as f64
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.file().image().len() as u64
    }

    /// The file's CRC-32.
    pub fn checksum(&self) -> u32 {
        self.file().checksum
    }

    /// Proves every entry, the histogram and the padding right. It takes about three times the memory
    /// of a zero-aware table. `on_progress` hears the share done, from 0 to 1.
    ///
    /// # Errors
    /// [`DamagedTable`](crate::ErrorKind::DamagedTable), naming the first fault found; or
    /// [`Cancelled`](crate::ErrorKind::Cancelled) once `cancel` is raised.
    pub fn verify(&self, threads: usize, cancel: &AtomicBool, on_progress: impl Fn(f64) + Sync) -> Result<()> {
        let on_progress = |share| {
            on_progress(share);
            Error::if_cancelled(cancel)
        };
        in_pool(threads, || match &self.0 {
            Pattern(table) => table.verify(&on_progress),
            Class(table) => table.verify(&on_progress),
        })?;
        file::require(self.file().has_clean_header(), self.path(), "the padding after its header is not empty")
    }
}

/// Hears how far a build or a verification is, from 0 to 1, and may stop it with an error.
pub type OnProgress<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);
