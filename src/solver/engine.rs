//! What all the searches of one solver share: its settings, tables, cores and working memory.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering},
};

use parking_lot::Mutex;

use super::settings::Settings;
use crate::{
    Algorithm, Board, Result, Shape, Technique,
    heuristic::{Loaded, Needs},
    pdb::{Store, TableId},
    search::{Gpu, Workspaces},
    sys::Cores,
};

/// With tile lists each goal has a heuristic of its own, and a file may hold any number of goals.
const HEURISTICS_KEPT: usize = 64;

/// What a loaded heuristic depends on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    shape: Shape,
    /// The one home of the blank that it serves, or `None` if it serves them all.
    home: Option<usize>,
    goal: Option<Board>,
}

pub(crate) struct Engine {
    pub settings: Settings,
    pub store: Store,
    pub cores: Cores,
    pub gpu: Gpu,
    pub workspaces: Workspaces,
    /// Held by A* and breadth-first search, so that one memory limit holds for all threads.
    pub best_first_turn: Mutex<()>,
    heuristics: Mutex<HashMap<Key, Arc<Loaded>>>,
}

impl Engine {
    pub(super) fn new(settings: Settings) -> Engine {
        let store = Store {
            folder: settings.folder.clone(),
            level: settings.kernel.level(),
            threads: settings.threads,
            on_event: settings.on_table_event.clone(),
            cancel: settings.cancel.clone(),
            loaded: Mutex::default(),
        };
        let (workspaces, best_first_turn, heuristics) = Default::default();
        let gpu = Gpu::new(settings.device, settings.on_device_note.clone());
        Engine { cores: Cores::new(settings.threads), gpu, settings, store, workspaces, best_first_turn, heuristics }
    }

    pub fn is_cancelled(&self) -> bool {
        self.settings.cancel.load(Ordering::Relaxed)
    }

    pub(super) fn table_ids(&self, shape: Shape) -> Result<Vec<TableId>> {
        self.settings.heuristic.table_ids(&self.needs(&self.settings.goal.board(shape)?, None))
    }

    fn needs<'a>(&self, goal: &'a Board, home: Option<usize>) -> Needs<'a> {
        let homes = home.map_or_else(|| (0..goal.shape().cells()).collect(), |home| vec![home]);
        Needs { goal, homes, reflection: self.settings.techniques.has(Technique::Reflection) }
    }

    /// A search from the goal ends at the start's blank, which can be anywhere.
    pub(super) fn searches_both_sides(&self) -> bool {
        self.settings.techniques.has(Technique::SideChoice) && self.settings.algorithm == Algorithm::Ida
    }

    pub(crate) fn heuristic_for(&self, goal: &Board) -> Result<Arc<Loaded>> {
        let spec = &self.settings.heuristic;
        let home = (!self.searches_both_sides()).then(|| goal.blank());
        let key = Key { shape: goal.shape(), home, goal: spec.depends_on_goal().then(|| goal.clone()) };
        let mut heuristics = self.heuristics.lock();
        if let Some(loaded) = heuristics.get(&key) {
            return Ok(loaded.clone());
        }
        if heuristics.len() == HEURISTICS_KEPT {
            heuristics.clear();
        }
        let loaded = Arc::new(spec.load(&self.needs(goal, home), &self.store)?);
        heuristics.insert(key, loaded.clone());
        Ok(loaded)
    }
}
