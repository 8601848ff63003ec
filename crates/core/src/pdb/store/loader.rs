//! Where tables live: loads them, builds those that are missing, and shares them once loaded.

use std::{
    collections::HashMap,
    fs,
    iter::repeat,
    path::{Path, PathBuf},
    slice,
    sync::{Arc, atomic::AtomicBool},
};

use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::{TableEvent, TableShelf, budget::every_goals_tables, lock::lock_folder};
use crate::{
    Error, ErrorKind, Remedy, Result, Shape, Table, TablePlan, error,
    pdb::{
        PartitionSpec,
        build::{build, build_classes},
        index::{ClassId, Cohorts, Encoding, TableId, TableKey},
        table::{
            ClassTable, Kind, PatternTable,
            file::{self, TableFile},
        },
    },
    sys::{Level, available_disk, available_memory, in_pool, write_atomically},
};

#[derive(Clone)]
pub struct Store {
    /// Without one, tables are built in memory and nothing is written.
    pub folder: Option<PathBuf>,
    pub level: Level,
    pub threads: usize,
    pub on_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
    pub cancel: Arc<AtomicBool>,
    pub loaded: Arc<Mutex<LoadedTables>>,
}

#[derive(Default)]
pub struct LoadedTables {
    tables: HashMap<TableKey, Kind>,
    cohorts: HashMap<(Shape, usize), Arc<Cohorts>>,
    pub shelf: Option<Arc<dyn TableShelf>>,
}

impl LoadedTables {
    /// The table's cohorts must have been [indexed](Self::index) already.
    fn insert(&mut self, key: &TableKey, file: TableFile) -> Result<()> {
        let table = Kind::checked(key.clone(), file, |id| self.cohorts(id))?;
        self.tables.insert(key.clone(), table);
        Ok(())
    }

    /// Returns `None` unless the shelf has the table, whole.
    fn take_from_shelf(&mut self, key: &TableKey) -> Option<()> {
        let name = key.file_name();
        let (found, file) = file::from_bytes(name.as_ref(), &self.shelf.as_ref()?.read(&name)?).ok()?;
        self.index(slice::from_ref(key));
        (found == *key).then(|| self.insert(key, file).ok())?
    }

    fn index(&mut self, keys: &[TableKey]) {
        let mut sizes: Vec<(Shape, usize)> =
            keys.iter().filter_map(TableKey::pattern).map(|id| (id.shape, id.tiles())).collect();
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
    pub fn load_patterns(&self, ids: &[TableId]) -> Result<Vec<Arc<PatternTable>>> {
        let tables = self.load(&ids.iter().copied().map(TableKey::Pattern).collect_vec())?;
        Ok(tables.into_iter().filter_map(|it| if let Kind::Pattern(table) = it { Some(table) } else { None }).collect())
    }

    pub fn load_classes(&self, ids: &[ClassId]) -> Result<Vec<Arc<ClassTable>>> {
        let tables = self.load(&ids.iter().cloned().map(TableKey::Class).collect_vec())?;
        Ok(tables.into_iter().filter_map(|it| if let Kind::Class(table) = it { Some(table) } else { None }).collect())
    }

    /// The tables, built first if missing. A damaged one is an error, since its owner should hear of it.
    fn load(&self, keys: &[TableKey]) -> Result<Vec<Kind>> {
        let loaded = &mut *self.loaded.lock();
        let mut new = keys.iter().filter(|key| !loaded.tables.contains_key(key)).unique().cloned().collect_vec();
        new.retain(|key| loaded.take_from_shelf(key).is_none());
        if !new.is_empty() {
            in_pool(self.threads, || {
                let missing = || Ok(new.iter().map(|key| !self.path(key).is_some_and(|it| it.exists())).collect());
                self.build_when(&new, missing, loaded)?;
                self.open_stored(&new, loaded)
            })?;
        }
        Ok(keys.iter().map(|key| loaded.tables[key].clone()).collect())
    }

    /// Whether a table can be had without building it.
    pub fn has(&self, key: &TableKey) -> bool {
        let loaded = self.loaded.lock();
        loaded.tables.contains_key(key)
            || loaded.shelf.as_ref().is_some_and(|shelf| shelf.has(&key.file_name()))
            || self.path(key).is_some_and(|path| path.exists())
    }

    /// A store that builds in memory, and whose tables last only as long as their users.
    pub fn transient(&self) -> Store {
        Store { folder: None, loaded: Arc::default(), ..self.clone() }
    }

    /// The bytes that the tables of other puzzles take in the folder.
    pub fn class_table_bytes(&self) -> u64 {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let is_class_table =
            |name: &str| ["-moves-", "-runs-", "-excess-"].iter().any(|measure| name.contains(measure));
        let tables = entries.filter(|entry| is_class_table(&entry.file_name().to_string_lossy()));
        tables.filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum()
    }

    /// Lets go of every other table. Those that are in use stay until their users are done.
    pub fn keep_only(&self, keys: &[TableKey]) {
        self.loaded.lock().tables.retain(|key, _| keys.contains(key));
    }

    /// What [`Store::build`] would do.
    pub fn plan(&self, keys: &[TableKey], force: bool) -> Result<TablePlan> {
        let faults = in_pool(self.threads, || self.examine(keys, force))?;
        let mut plan = self.checked_plan(keys, faults.iter().map(Option::is_some))?;
        for (table, fault) in plan.tables.iter_mut().zip(faults) {
            table.fault = fault.flatten();
        }
        Ok(plan)
    }

    /// Builds whichever tables are missing or damaged, or with `force` all of them.
    pub fn build(&self, keys: &[TableKey], force: bool) -> Result<()> {
        let loaded = &mut *self.loaded.lock();
        let wanted = || Ok(self.examine(keys, force)?.iter().map(Option::is_some).collect());
        in_pool(self.threads, || self.build_when(keys, wanted, loaded))
    }

    fn path(&self, key: &TableKey) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(key.file_name()))
    }

    /// `Some` for each table to build, holding the damage if that is why.
    fn examine(&self, keys: &[TableKey], force: bool) -> Result<Vec<Option<Option<String>>>> {
        let examine = |key: &TableKey| match self.path(key).filter(|path| !force && path.exists()) {
            None => Ok(Some(None)),
            Some(path) => match read_expected(&path, key) {
                Ok(_) => Ok(None),
                Err(error) if error.kind() == ErrorKind::DamagedTable => Ok(Some(Some(error.message().to_owned()))),
                Err(error) => Err(error),
            },
        };
        keys.iter().map(examine).collect()
    }

    fn open_stored(&self, keys: &[TableKey], loaded: &mut LoadedTables) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let read = |key: &TableKey| read_expected(&folder.join(key.file_name()), key);
        let (files, ()) = rayon::join(|| keys.par_iter().map(read).collect::<Vec<_>>(), || loaded.index(keys));
        keys.iter().zip(files).try_for_each(|(key, file)| loaded.insert(key, file?))
    }

    fn checked_plan(&self, keys: &[TableKey], wanted: impl IntoIterator<Item = bool>) -> Result<TablePlan> {
        let memory = available_memory();
        let disk = self.folder.as_deref().and_then(available_disk);
        let plan = TablePlan::new(keys, wanted, self.folder.is_none());
        let Some(shortfall) = plan.shortfall(keys, memory, disk) else { return Ok(plan) };
        let Some(TableId { shape, encoding, .. }) = keys[0].pattern() else {
            return Err(error!(DoesNotFit, "{shortfall}").with_remedy(Remedy::UseManhattan));
        };
        let prefix = if encoding == Encoding::Classic { "classic:" } else { "" };
        let fits = |keys: Vec<TableKey>| {
            TablePlan::new(&keys, repeat(true), self.folder.is_none()).shortfall(&keys, memory, disk).is_none()
        };
        let mut names = PartitionSpec::names_for(shape).into_iter().map(|name| format!("{prefix}{name}"));
        let remedy = names
            .find(|name| every_goals_tables(name, shape).is_some_and(fits))
            .map_or(Remedy::UseNoTables, Remedy::UsePartition);
        Err(error!(DoesNotFit, "{shortfall}").with_remedy(remedy))
    }

    /// Builds the tables that `wanted` picks. It is asked again after any wait for the lock, since the
    /// other process may have built them.
    fn build_when(
        &self,
        keys: &[TableKey],
        wanted: impl Fn() -> Result<Vec<bool>>,
        loaded: &mut LoadedTables,
    ) -> Result<()> {
        if !wanted()?.contains(&true) {
            return Ok(());
        }
        let _lock =
            self.folder.as_deref().map(|folder| lock_folder(folder, |attempt| self.wait(attempt))).transpose()?;
        let plan = self.checked_plan(keys, wanted()?)?;
        let todo = keys
            .iter()
            .zip(&plan.tables)
            .filter(|(_, planned)| planned.build)
            .map(|(key, planned)| (key, planned.bytes as f64))
            .collect_vec();
        if todo.is_empty() {
            return Ok(());
        }
        (self.on_event)(TableEvent::Started(&plan));
        loaded.index(keys);
        let result = self.build_each(&todo, loaded);
        (self.on_event)(TableEvent::Ended);
        result
    }

    fn build_each(&self, todo: &[(&TableKey, f64)], loaded: &mut LoadedTables) -> Result<()> {
        let total: f64 = todo.iter().map(|&(_, bytes)| bytes).sum();
        let mut done = 0.0;
        let mut unwritten = None;
        let write = |table: Option<Table>| match (&self.folder, table) {
            (Some(folder), Some(table)) => write_atomically(&folder.join(table.path()), table.file().image()),
            _ => Ok(()),
        };
        for &(key, bytes) in todo {
            let on_progress = |share: f64| {
                (self.on_event)(TableEvent::Advanced((done + share * bytes) / total));
                Error::if_cancelled(&self.cancel)
            };
            let previous = unwritten.take();
            let indexed = &*loaded;
            let build = || match key {
                TableKey::Pattern(id) => {
                    build(*id, indexed.cohorts(*id), self.level, &on_progress).map(|it| Kind::Pattern(it.into()))
                }
                TableKey::Class(id) => build_classes(id, self.level, &on_progress).map(|it| Kind::Class(it.into())),
            };
            let (written, built) = rayon::join(|| write(previous), build);
            written?;
            let table = Table(built?);
            if self.folder.is_some() {
                unwritten = Some(table);
            } else {
                if let Some(shelf) = &loaded.shelf {
                    shelf.write(&key.file_name(), table.file().image());
                }
                loaded.tables.insert(key.clone(), table.0);
            }
            done += bytes;
        }
        write(unwritten)
    }

    fn wait(&self, attempt: u64) -> Result<()> {
        if attempt == 0 {
            (self.on_event)(TableEvent::Waiting);
        }
        Error::if_cancelled(&self.cancel)
    }
}

fn read_expected(path: &Path, expected: &TableKey) -> Result<TableFile> {
    let (key, file) = file::read(path)?;
    if key == *expected {
        Ok(file)
    } else {
        Err(file::damaged(path, &format!("it holds the table {}", key.file_name())))
    }
}
