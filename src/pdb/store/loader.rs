//! Where tables live: loads them, builds those that are missing, and shares them once loaded.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{TableEvent, lock::lock_folder};
use crate::{
    Error, ErrorKind, Goal, Remedy, Result, Shape, Table, TablePlan,
    pdb::{
        PartitionSpec,
        build::build,
        index::{Cohorts, Encoding, TableId},
        table::file,
    },
    sys::{Level, available_disk, available_memory, in_pool, write_atomically},
};

pub(crate) struct Store {
    /// Without one, tables are built in memory and nothing is written.
    pub folder: Option<PathBuf>,
    pub level: Level,
    pub threads: usize,
    pub on_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
    pub cancel: Arc<AtomicBool>,
    pub loaded: Mutex<Loaded>,
}

#[derive(Default)]
pub(crate) struct Loaded {
    tables: HashMap<TableId, Arc<Table>>,
    cohorts: HashMap<(Shape, usize), Arc<Cohorts>>,
}

impl Loaded {
    fn index(&mut self, ids: &[TableId]) {
        let mut sizes: Vec<(Shape, usize)> = ids.iter().map(|id| (id.shape, id.tiles())).collect();
        sizes.dedup();
        sizes.retain(|size| !self.cohorts.contains_key(size));
        let indexed = sizes.into_par_iter().map(|size| (size, Arc::new(Cohorts::new(size.0, size.1))));
        self.cohorts.par_extend(indexed);
    }

    fn cohorts(&self, id: TableId) -> Arc<Cohorts> {
        self.cohorts[&(id.shape, id.tiles())].clone()
    }
}

impl Store {
    /// The tables, built first if missing. A damaged one is an error, since its owner should hear of it.
    pub fn load(&self, ids: &[TableId]) -> Result<Vec<Arc<Table>>> {
        let mut guard = self.loaded.lock();
        let loaded = &mut *guard;
        let new: Vec<TableId> = ids.iter().copied().filter(|id| !loaded.tables.contains_key(id)).collect();
        if !new.is_empty() {
            in_pool(self.threads, || {
                let missing = || Ok(new.iter().map(|&id| !self.path(id).is_some_and(|it| it.exists())).collect());
                self.build_when(&new, missing, loaded)?;
                self.open_stored(&new, loaded)
            })?;
        }
        Ok(ids.iter().map(|id| loaded.tables[id].clone()).collect())
    }

    /// What [`Store::build`] would do.
    pub fn plan(&self, ids: &[TableId], force: bool) -> Result<TablePlan> {
        let faults = in_pool(self.threads, || self.examine(ids, force))?;
        let mut plan = self.checked_plan(ids, &faults.iter().map(Option::is_some).collect::<Vec<_>>())?;
        for (table, fault) in plan.tables.iter_mut().zip(faults) {
            table.fault = fault.flatten();
        }
        Ok(plan)
    }

    /// Builds whichever tables are missing or damaged, or with `force` all of them.
    pub fn build(&self, ids: &[TableId], force: bool) -> Result<()> {
        let mut guard = self.loaded.lock();
        let loaded = &mut *guard;
        let wanted = || Ok(self.examine(ids, force)?.iter().map(Option::is_some).collect());
        in_pool(self.threads, || self.build_when(ids, wanted, loaded))
    }

    fn path(&self, id: TableId) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(id.file_name()))
    }

    /// `Some` for each table to build, holding the damage if that is why.
    fn examine(&self, ids: &[TableId], force: bool) -> Result<Vec<Option<Option<String>>>> {
        let examine = |&id: &TableId| match self.path(id).filter(|path| !force && path.exists()) {
            None => Ok(Some(None)),
            Some(path) => match read_expected(&path, id) {
                Ok(_) => Ok(None),
                Err(error) if error.kind() == ErrorKind::DamagedTable => Ok(Some(Some(error.message().to_owned()))),
                Err(error) => Err(error),
            },
        };
        ids.iter().map(examine).collect()
    }

    fn open_stored(&self, ids: &[TableId], loaded: &mut Loaded) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let read = |&id: &TableId| read_expected(&folder.join(id.file_name()), id);
        let (files, ()) = rayon::join(|| ids.par_iter().map(read).collect::<Vec<_>>(), || loaded.index(ids));
        for (&id, file) in ids.iter().zip(files) {
            let (header, map) = file?;
            let table = Table::checked(&folder.join(id.file_name()), header, map, loaded.cohorts(id))?;
            loaded.tables.insert(id, Arc::new(table));
        }
        Ok(())
    }

    fn checked_plan(&self, ids: &[TableId], wanted: &[bool]) -> Result<TablePlan> {
        let (memory, disk) = (available_memory(), self.folder.as_deref().and_then(available_disk));
        let plan = TablePlan::new(ids, wanted, self.folder.is_none());
        let Some(shortfall) = plan.shortfall(ids, memory, disk) else { return Ok(plan) };
        let shape = ids[0].shape;
        let prefix = if ids[0].encoding == Encoding::Classic { "classic:" } else { "" };
        let fits = |name: &String| -> Option<bool> {
            let partition = PartitionSpec::parse(name).ok()??.for_goal(&Goal::BlankLast.board(shape).ok()?).ok()?;
            let ids = partition.tables(0..shape.cells(), true);
            let plan = TablePlan::new(&ids, &vec![true; ids.len()], self.folder.is_none());
            Some(plan.shortfall(&ids, memory, disk).is_none())
        };
        let mut names = PartitionSpec::names_for(shape).into_iter().map(|name| format!("{prefix}{name}"));
        let remedy = names.find(|name| fits(name) == Some(true)).map_or(Remedy::UseNoTables, Remedy::UsePartition);
        Err(Error::new(ErrorKind::DoesNotFit, shortfall).with_remedy(remedy))
    }

    /// Builds the tables that `wanted` picks. It is asked again after any wait for the lock, since the
    /// other process may have built them.
    fn build_when(&self, ids: &[TableId], wanted: impl Fn() -> Result<Vec<bool>>, loaded: &mut Loaded) -> Result<()> {
        if !wanted()?.contains(&true) {
            return Ok(());
        }
        let _lock =
            self.folder.as_deref().map(|folder| lock_folder(folder, |attempt| self.wait(attempt))).transpose()?;
        let wanted = wanted()?;
        let plan = self.checked_plan(ids, &wanted)?;
        let todo = ids.iter().zip(&plan.tables).filter(|(_, planned)| planned.build);
        let todo: Vec<(TableId, f64)> = todo.map(|(&id, planned)| (id, planned.bytes as f64)).collect();
        if todo.is_empty() {
            return Ok(());
        }
        (self.on_event)(TableEvent::Started(&plan));
        loaded.index(ids);
        let result = self.build_each(&todo, loaded);
        (self.on_event)(TableEvent::Ended);
        result
    }

    fn build_each(&self, todo: &[(TableId, f64)], loaded: &mut Loaded) -> Result<()> {
        let total: f64 = todo.iter().map(|&(_, bytes)| bytes).sum();
        let (mut done, mut unwritten) = (0.0, None);
        let write = |table: Option<Table>| match (&self.folder, table) {
            (Some(folder), Some(table)) => write_atomically(&folder.join(table.path()), table.image()),
            _ => Ok(()),
        };
        for &(id, bytes) in todo {
            let on_progress = |share: f64| {
                (self.on_event)(TableEvent::Advanced((done + share * bytes) / total));
                self.check_cancel()
            };
            let (previous, cohorts) = (unwritten.take(), loaded.cohorts(id));
            let (written, built) = rayon::join(|| write(previous), || build(id, cohorts, self.level, &on_progress));
            written?;
            match self.folder {
                Some(_) => unwritten = Some(built?),
                None => drop(loaded.tables.insert(id, Arc::new(built?))),
            }
            done += bytes;
        }
        write(unwritten)
    }

    fn check_cancel(&self) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }

    fn wait(&self, attempt: u64) -> Result<()> {
        if attempt == 0 {
            (self.on_event)(TableEvent::Waiting);
        }
        self.check_cancel()
    }
}

fn read_expected(path: &Path, id: TableId) -> Result<(file::Header, memmap2::Mmap)> {
    let (header, map) = file::read(path)?;
    if header.id != id {
        return Err(file::damaged(path, &format!("it holds the table {}", header.id.file_name())));
    }
    Ok((header, map))
}
