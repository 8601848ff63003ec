//! A solver's settings.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, atomic::AtomicBool},
    time::Duration,
};

use etcetera::BaseStrategy;

use super::Solver;
use crate::{
    Algorithm, Goal, HeuristicSpec, Kernel, TableEvent, Technique,
    pdb::Store,
    search::{Limits, Techniques},
    sys::Cores,
};

/// Sets a [`Solver`] up.
///
/// ```
/// use taquin::{Goal, Solver};
///
/// let solver = Solver::builder().goal(Goal::BlankFirst).tables_in_memory().threads(1).build();
/// assert_eq!(solver.solve(&"7 2 4/5 0 6/8 3 1".parse()?)?.length(), Some(26));
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct SolverBuilder {
    pub(crate) heuristic: HeuristicSpec,
    pub(crate) goal: Goal,
    pub(crate) algorithm: Algorithm,
    pub(crate) techniques: Techniques,
    pub(crate) limits: Limits,
    folder: Option<PathBuf>,
    threads: usize,
    kernel: Kernel,
    cancel: Arc<AtomicBool>,
    on_table_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
}

impl Default for SolverBuilder {
    fn default() -> Self {
        let cache = || etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("taquin"));
        SolverBuilder {
            heuristic: HeuristicSpec::default(),
            goal: Goal::default(),
            algorithm: Algorithm::default(),
            techniques: Techniques::ALL,
            limits: Limits::default(),
            folder: std::env::var_os("TAQUIN_PDB_DIR").filter(|it| !it.is_empty()).map(PathBuf::from).or_else(cache),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            kernel: Kernel::default(),
            cancel: Arc::default(),
            on_table_event: Arc::new(|_| {}),
        }
    }
}

impl SolverBuilder {
    /// The heuristic. The default is the best for each shape.
    pub fn heuristic(self, heuristic: HeuristicSpec) -> Self {
        Self { heuristic, ..self }
    }

    /// The goal of boards that are given none of their own. The default is blank-last.
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// The search to run. The default is IDA*.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// The textbook search, whose node counts are the published ones: every technique off but reflection.
    pub fn plain(self) -> Self {
        Self { techniques: Techniques::PLAIN, ..self }
    }

    /// Switches one technique. All start on.
    pub fn technique(self, technique: Technique, on: bool) -> Self {
        Self { techniques: self.techniques.with(technique, on), ..self }
    }

    /// Stops each search after this long. With IDA*, every solvable board then still gets a solution.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { limits: Limits { time: Some(limit), ..self.limits }, ..self }
    }

    /// Stops each search when it has generated this many nodes.
    pub fn node_limit(self, limit: u64) -> Self {
        Self { limits: Limits { nodes: Some(limit), ..self.limits }, ..self }
    }

    /// The bytes that A* or breadth-first search may take. The default is 2 GB. They never take more than half of
    /// what is free.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { limits: Limits { memory: Some(bytes), ..self.limits }, ..self }
    }

    /// Where tables are stored. The default is `TAQUIN_PDB_DIR`, or else `taquin` in the user's cache folder.
    pub fn pdb_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Builds tables in memory, and reads and writes no table file.
    pub fn tables_in_memory(self) -> Self {
        Self { folder: None, ..self }
    }

    /// How many threads builds and searches may keep busy, counting those that call the solver. The default is
    /// one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Which optional CPU features to use.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// A flag that stops every build and search once it is raised.
    pub fn cancel(self, cancel: Arc<AtomicBool>) -> Self {
        Self { cancel, ..self }
    }

    /// Hears how table builds go.
    pub fn on_table_event(self, listener: impl Fn(TableEvent) + Send + Sync + 'static) -> Self {
        Self { on_table_event: Arc::new(listener), ..self }
    }

    pub(crate) fn with_default_search(self) -> Self {
        Self { algorithm: Algorithm::Ida, techniques: Techniques::ALL, limits: Limits::default(), ..self }
    }

    /// The solver. It loads or builds a shape's tables when it first needs them.
    pub fn build(self) -> Solver {
        let store = Store {
            folder: self.folder.clone(),
            level: self.kernel.level(),
            threads: self.threads,
            on_event: self.on_table_event.clone(),
            cancel: self.cancel.clone(),
            loaded: Mutex::default(),
        };
        let (heuristics, arenas, hungry_search) = Default::default();
        Solver { cores: Cores::new(self.threads), settings: self, store, heuristics, arenas, hungry_search }
    }
}
