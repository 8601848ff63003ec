//! What all the searches of one solver share: its cores, its working memory and the heuristics that it has loaded.

use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::{catalogues::Catalogues, front::Solver, plan::HeuristicChoice, settings::Settings};
use crate::{
    Algorithm, Board, Cost, Goal, HeuristicSpec, Problem, Result, Shape, Table, Technique,
    approx::Networks,
    heuristic::{Loaded, Needs, variant::VariantHeuristic},
    pdb::{Store, TableKey},
    puzzle::{Rules, Units},
    search::{
        Gpu, Techniques, Workspaces,
        progress::BuildDelay,
        space::{
            Space,
            variant::{Graph, VariantSpace, with_node_size},
        },
    },
    sys::Cores,
};

/// A file may hold any number of goals, and each may have a heuristic of its own.
const HEURISTICS_KEPT: usize = 64;

/// Once the tables of other puzzles take this much disk, a search stores no more of them.
const MOST_UNASKED_BYTES: u64 = 2_000_000_000;

/// What a loaded heuristic depends on, beside its choice.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// The shape, the one home of the blank that it serves unless it serves them all, and the goal if that matters.
    Standard(Shape, Option<usize>, Option<Board>),
    Variant(Rules),
}

#[derive(Clone)]
enum Kept {
    Standard(Arc<Loaded>),
    /// A heuristic and, if its tables are not built yet, the search time left before we build them.
    Variant(Arc<VariantHeuristic>, Option<Arc<BuildDelay>>),
    /// A heuristic whose tables are in memory alone. Only the latest of these is kept.
    Transient(Arc<VariantHeuristic>),
}

/// What solvers that search alike can have in common.
#[derive(Default)]
pub struct Shared {
    pub cores: Cores,
    pub workspaces: Workspaces,
    /// Held by a search that keeps the boards that it has seen, so that one memory limit holds for all threads.
    pub memory_turn: Mutex<()>,
    pub(super) catalogues: Catalogues,
    heuristics: Mutex<HashMap<(Key, HeuristicChoice), Kept>>,
}

impl Solver {
    pub(super) fn new(settings: Settings) -> Solver {
        let Settings { device, threads, ref on_device_note, .. } = settings;
        let store = Store {
            folder: settings.folder.clone(),
            level: settings.kernel.level(),
            threads,
            on_event: settings.on_table_event.clone(),
            cancel: settings.cancel.clone(),
            loaded: settings.loaded_tables.clone().unwrap_or_default(),
        };
        let gpu = Gpu::new(device, &settings.adapter_request, &settings.gpu_slots, threads, on_device_note.clone());
        let networks = Networks {
            shelf: store.loaded.lock().shelf.clone(),
            on_note: on_device_note.clone(),
            loaded: Mutex::default(),
        };
        let shared = Arc::new(Shared { cores: Cores::new(threads), ..Shared::default() });
        Solver { settings, store, gpu, networks, shared }
    }

    /// The solver's problem on this shape, from a board that meets its goal.
    pub(super) fn solved_problem(&self, shape: Shape) -> Result<Problem> {
        Problem::new(&self.settings.goal.board(shape)?, &self.settings.goal, &self.settings.cost)
    }

    pub(super) fn table_keys(&self, shape: Shape) -> Result<Vec<TableKey>> {
        let problem = self.solved_problem(shape)?;
        let spec = &self.settings.heuristic;
        if !problem.is_standard() {
            return spec.variant_tables(&problem, self.table_choices());
        }
        let usual = spec.table_ids(&self.needs(&problem.arrangement(), None))?;
        let further = self.settings.catalogue_tables(shape).into_iter().filter(|id| !usual.contains(id));
        Ok(usual.iter().copied().chain(further).map(TableKey::Pattern).collect())
    }

    /// Refuses a heuristic that does not suit this problem, and builds nothing.
    pub(super) fn check_heuristic(&self, problem: &Problem) -> Result<()> {
        if problem.is_standard() {
            self.settings.heuristic.check(&self.needs(&problem.arrangement(), Some(problem.position().blank_home())))
        } else {
            self.settings.heuristic.variant_tables(problem, self.table_choices()).map(drop)
        }
    }

    pub(super) fn tables_for(&self, problem: &Problem) -> Result<Vec<Arc<Table>>> {
        Ok(if problem.is_standard() {
            self.standard_heuristic(problem, HeuristicChoice::Named)?.tables()
        } else {
            self.variant_heuristic(problem, HeuristicChoice::Named)?.0.tables()
        })
    }

    /// The solver's heuristic's value for a solvable problem.
    pub(super) fn estimate(&self, problem: &Problem) -> Result<Units> {
        if problem.is_standard() {
            return Ok(self.standard_heuristic(problem, HeuristicChoice::Named)?.estimate(problem.position())?.into());
        }
        let (heuristic, _) = self.variant_heuristic(problem, HeuristicChoice::Named)?;
        with_node_size!(problem.tiles().len(), CELLS => {
            let mut space = VariantSpace::new(&Graph::<CELLS>::new(problem, &heuristic, Techniques::NONE, self.store.level));
            space.node(problem.tiles()).map(|root| space.h(&root))
        })
    }

    pub(super) fn needs<'a>(&self, goal: &'a Board, home: Option<usize>) -> Needs<'a> {
        let homes = home.map_or_else(|| (0..goal.shape().cells()).collect(), |home| vec![home]);
        Needs {
            goal,
            homes,
            budget: self.settings.table_budget,
            reflection: self.settings.techniques.has(Technique::Reflection),
        }
    }

    fn table_choices(&self) -> (bool, Option<u64>) {
        (self.settings.techniques.has(Technique::Reflection), self.settings.table_budget)
    }

    /// A search from the goal ends at the start's blank, which can be anywhere.
    fn may_search_backward(&self) -> bool {
        let Settings { algorithm, techniques, .. } = self.settings;
        algorithm.is_bidirectional()
            || matches!(algorithm, Algorithm::Auto | Algorithm::Ida) && techniques.has(Technique::SideChoice)
    }

    /// Other searches wait while a heuristic loads, since they would need it too.
    fn kept(&self, key: (Key, HeuristicChoice), load: impl FnOnce(&HeuristicSpec) -> Result<Kept>) -> Result<Kept> {
        let mut heuristics = self.shared.heuristics.lock();
        if let Some(kept) = heuristics.get(&key) {
            return Ok(kept.clone());
        }
        if heuristics.len() == HEURISTICS_KEPT {
            heuristics.clear();
        }
        let kept = match key.1 {
            HeuristicChoice::Named | HeuristicChoice::TablesWhenTheyPay => load(&self.settings.heuristic),
            HeuristicChoice::Distances => load(&"manhattan".parse()?),
            HeuristicChoice::Zero => load(&"zero".parse()?),
        }?;
        if matches!(kept, Kept::Transient(_)) {
            let older =
                heuristics.iter().find(|(_, it)| matches!(it, Kept::Transient(_))).map(|(key, _)| key.0.clone());
            heuristics.retain(|key, _| Some(&key.0) != older.as_ref());
        }
        Ok(heuristics.entry(key).or_insert(kept).clone())
    }

    pub(super) fn heuristic_for(&self, goal: &Board) -> Result<Arc<Loaded>> {
        self.standard_heuristic(&Problem::new(goal, &goal.clone().into(), &Cost::SingleTile)?, HeuristicChoice::Named)
    }

    pub(super) fn standard_heuristic(&self, problem: &Problem, choice: HeuristicChoice) -> Result<Arc<Loaded>> {
        let home = (!self.may_search_backward()).then_some(problem.position().blank_home());
        let key = Key::Standard(
            problem.rules().shape,
            home,
            self.settings.heuristic.depends_on_goal().then(|| problem.arrangement()),
        );
        let load = |spec: &HeuristicSpec| spec.load(&self.needs(&problem.arrangement(), home), &self.store);
        let Kept::Standard(heuristic) = self.kept((key, choice), |spec| Ok(Kept::Standard(load(spec)?.into())))? else {
            unreachable!("each kind of key has its own kind of heuristic")
        };
        Ok(heuristic)
    }

    /// A file may give every board a goal, with hundreds of megabytes of tables each. So a search stores only those of
    /// the solver's goal and of the named ones.
    fn may_store_tables_of(&self, problem: &Problem) -> bool {
        let is_own = |goal: &Goal| goal.spelt_out_for(problem.board()).is_ok_and(|it| it == *problem.goal());
        let is_usual = problem.goal().shape().is_none()
            || [&self.settings.goal, &Goal::BlankLast, &Goal::BlankFirst, &Goal::Snail].into_iter().any(is_own);
        is_usual && self.store.class_table_bytes() < MOST_UNASKED_BYTES
    }

    /// The heuristic of a problem that is not the standard puzzle, and the delay of its tables' build if it has none yet.
    pub(super) fn variant_heuristic(
        &self,
        problem: &Problem,
        choice: HeuristicChoice,
    ) -> Result<(Arc<VariantHeuristic>, Option<Arc<BuildDelay>>)> {
        let load = |spec: &HeuristicSpec| {
            let mut missing = spec.variant_tables(problem, self.table_choices())?;
            missing.retain(|table| !self.store.has(table));
            let load = |store: &Store| spec.load_variant(problem, self.table_choices(), store).map(Arc::new);
            if choice == HeuristicChoice::TablesWhenTheyPay {
                let delay = BuildDelay::new(missing.iter().map(TableKey::class_entries).sum());
                Ok(Kept::Variant(spec.without_tables(problem).into(), Some(delay.into())))
            } else if missing.is_empty() || self.may_store_tables_of(problem) {
                Ok(Kept::Variant(load(&self.store)?, None))
            } else {
                Ok(Kept::Transient(load(&self.store.transient())?))
            }
        };
        match self.kept((Key::Variant(problem.rules().clone()), choice), load)? {
            Kept::Variant(_, Some(delay)) if delay.has_run_out() => {
                self.variant_heuristic(problem, HeuristicChoice::Named)
            }
            Kept::Variant(heuristic, delay) => Ok((heuristic, delay)),
            Kept::Transient(heuristic) => Ok((heuristic, None)),
            Kept::Standard(_) => unreachable!("each kind of key has its own kind of heuristic"),
        }
    }
}
