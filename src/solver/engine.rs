//! What all the searches of one solver share: its settings, tables, cores and working memory.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, atomic::Ordering},
};

use parking_lot::Mutex;

use super::settings::Settings;
use crate::{
    Algorithm, Board, Problem, Result, Shape, Table, Technique,
    approx::WindowTables,
    heuristic::{Loaded, Needs, variant::VariantHeuristic},
    pdb::{Store, TableKey},
    puzzle::Rules,
    search::{Gpu, Techniques, Workspaces},
    sys::Cores,
};

/// With tile lists each goal has a heuristic of its own, and a file may hold any number of goals.
const HEURISTICS_KEPT: usize = 64;

/// What a loaded heuristic depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    shape: Shape,
    /// The one home of the blank that it serves, or `None` if it serves them all.
    home: Option<usize>,
    goal: Option<Board>,
}

struct Cache<K, V>(Mutex<HashMap<K, Arc<V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(Mutex::default())
    }
}

impl<K: Eq + Hash + Clone, V> Cache<K, V> {
    fn get(&self, key: &K, load: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let mut kept = self.0.lock();
        if let Some(loaded) = kept.get(key) {
            return Ok(loaded.clone());
        }
        if kept.len() == HEURISTICS_KEPT {
            kept.clear();
        }
        let loaded = Arc::new(load()?);
        kept.insert(key.clone(), loaded.clone());
        Ok(loaded)
    }
}

pub(crate) struct Engine {
    pub settings: Settings,
    pub store: Store,
    pub cores: Cores,
    pub gpu: Gpu,
    pub windows: WindowTables,
    pub workspaces: Workspaces,
    /// Held by A* and breadth-first search, so that one memory limit holds for all threads.
    pub best_first_turn: Mutex<()>,
    heuristics: Cache<Key, Loaded>,
    variant_heuristics: Cache<Rules, VariantHeuristic>,
}

impl Engine {
    pub(super) fn new(settings: Settings) -> Engine {
        let store = Store {
            folder: settings.folder.clone(),
            level: settings.kernel.level(),
            threads: settings.threads,
            on_event: settings.on_table_event.clone(),
            cancel: settings.cancel.clone(),
            loaded: settings.loaded_tables.clone().unwrap_or_default(),
        };
        let (workspaces, best_first_turn, heuristics, variant_heuristics) = Default::default();
        let gpu = Gpu::new(settings.device, settings.on_device_note.clone());
        Engine {
            cores: Cores::new(settings.threads),
            gpu,
            windows: WindowTables::new(store.level),
            settings,
            store,
            workspaces,
            best_first_turn,
            heuristics,
            variant_heuristics,
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.settings.cancel.load(Ordering::Relaxed)
    }

    /// The solver's problem on this shape, from a board that meets its goal.
    pub fn solved_problem(&self, shape: Shape) -> Result<Problem> {
        Problem::new(&self.settings.goal.board(shape)?, &self.settings.goal, &self.settings.cost)
    }

    pub(super) fn table_keys(&self, shape: Shape) -> Result<Vec<TableKey>> {
        let (problem, spec) = (self.solved_problem(shape)?, &self.settings.heuristic);
        if !problem.is_standard() {
            return spec.variant_tables(
                &problem,
                (self.settings.techniques.has(Technique::Reflection), self.settings.table_budget),
            );
        }
        Ok(spec.table_ids(&self.needs(&problem.arrangement(), None))?.into_iter().map(TableKey::Pattern).collect())
    }

    pub(super) fn tables_for(&self, problem: &Problem) -> Result<Vec<Arc<Table>>> {
        Ok(if problem.is_standard() {
            self.heuristic_for(&problem.arrangement())?.tables()
        } else {
            self.variant_heuristic_for(problem)?.tables()
        })
    }

    pub(super) fn techniques_for(&self, problem: &Problem) -> Result<Techniques> {
        let Settings { techniques, named_techniques, .. } = self.settings;
        if problem.is_standard() { Ok(techniques) } else { problem.sound_techniques(techniques, named_techniques) }
    }

    /// The tiles' homes in each pattern of each partition, as the first view has them for this goal.
    #[cfg(feature = "plots")]
    pub fn patterns_for(&self, goal: &Board) -> Result<Vec<Vec<Vec<u8>>>> {
        let partitions = self.settings.heuristic.partitions_for(&self.needs(goal, None))?;
        Ok(partitions
            .iter()
            .map(|it| it.views(goal.blank(), false).remove(0).into_iter().map(|placement| placement.homes).collect())
            .collect())
    }

    fn needs<'a>(&self, goal: &'a Board, home: Option<usize>) -> Needs<'a> {
        let homes = home.map_or_else(|| (0..goal.shape().cells()).collect(), |home| vec![home]);
        Needs {
            goal,
            homes,
            budget: self.settings.table_budget,
            reflection: self.settings.techniques.has(Technique::Reflection),
        }
    }

    /// A search from the goal ends at the start's blank, which can be anywhere.
    pub(super) fn searches_both_sides(&self) -> bool {
        self.settings.techniques.has(Technique::SideChoice) && self.settings.algorithm == Algorithm::Ida
    }

    pub(crate) fn heuristic_for(&self, goal: &Board) -> Result<Arc<Loaded>> {
        let spec = &self.settings.heuristic;
        let home = (!self.searches_both_sides()).then(|| goal.blank());
        let key = Key { shape: goal.shape(), home, goal: spec.depends_on_goal().then(|| goal.clone()) };
        self.heuristics.get(&key, || spec.load(&self.needs(goal, home), &self.store))
    }

    pub(super) fn variant_heuristic_for(&self, problem: &Problem) -> Result<Arc<VariantHeuristic>> {
        let Settings { heuristic, techniques, algorithm, table_budget, .. } = &self.settings;
        self.variant_heuristics.get(&problem.rules, || match algorithm {
            // With no tables and no distances, A* is breadth-first.
            Algorithm::BreadthFirst => VariantHeuristic::load(&problem.rules, Vec::new(), |_| 0, &self.store),
            _ => heuristic.load_variant(problem, (techniques.has(Technique::Reflection), *table_budget), &self.store),
        })
    }
}
