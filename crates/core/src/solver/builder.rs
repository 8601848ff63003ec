//! Making a solver.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{Solver, settings::Settings};
use crate::{
    Algorithm, Cost, Device, Expansion, Goal, GoalTest, HeuristicSpec, Kernel, MoveOrder, Priority, Result,
    SearchSpace, Shape, TableEvent, TableShelf, Technique, TraceEvent,
    search::{Conventions, Techniques, progress::Limits},
};

const MOST_WEIGHT: f64 = 100.0;

/// Sets a [`Solver`] up.
///
/// ```
/// use taquin::{Goal, Solver};
///
/// let solver = Solver::builder().goal(Goal::BlankFirst).tables_in_memory().threads(1).build();
/// assert_eq!(solver.solve(&"7 2 4/5 0 6/8 3 1".parse()?)?.length(), Some(26));
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct SolverBuilder(#[doc(hidden)] pub Settings);

impl Solver {
    /// A solver with the default settings and this shape's tables ready, built first if they are missing.
    ///
    /// # Errors
    /// As [`prepare`](Self::prepare).
    pub fn open(shape: Shape) -> Result<Solver> {
        let solver = Solver::builder().build();
        solver.prepare(shape)?;
        Ok(solver)
    }

    /// The default settings, to change.
    pub fn builder() -> SolverBuilder {
        SolverBuilder::default()
    }
}

#[doc(hidden)]
impl Solver {
    /// This solver's settings and tables, to change.
    pub fn to_builder(&self) -> SolverBuilder {
        SolverBuilder(self.settings.clone()).sharing_tables_of(self)
    }

    /// The same solver, which uses and adds to all that `other` has loaded. The two must search alike.
    pub fn sharing_caches_of(mut self, other: &Solver) -> Solver {
        self.shared = other.shared.clone();
        self
    }

    /// This solver's goal, tables and threads, with the default search and no limits.
    pub fn with_default_search(&self) -> SolverBuilder {
        SolverBuilder(Settings {
            algorithm: Algorithm::Auto,
            custom_algorithm: None,
            techniques: Techniques::ALL,
            named_techniques: Techniques::NONE,
            limits: Limits::default(),
            weight: None,
            width: None,
            conventions: Conventions::default(),
            trace: None,
            ..self.settings.clone()
        })
        .sharing_tables_of(self)
    }
}

impl SolverBuilder {
    /// The heuristic. The default is the best for each shape.
    pub fn heuristic(mut self, heuristic: HeuristicSpec) -> Self {
        self.0.heuristic = heuristic;
        self
    }

    /// The goal of boards that are given none of their own. The default is blank-last.
    pub fn goal(mut self, goal: Goal) -> Self {
        self.0.goal = goal;
        self
    }

    /// What is to be made least. The default is the number of single-tile moves.
    pub fn cost(mut self, cost: Cost) -> Self {
        self.0.cost = cost;
        self
    }

    /// The search to run. The default is whatever is quickest.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.0.algorithm = algorithm;
        self
    }

    /// An algorithm of your own, which [`SearchSpace`] shows how to write. It serves every cost and goal. It cannot prove
    /// anything, so its answers are [`Bounded`](crate::Status::Bounded) unless they cost just the start's h.
    pub fn custom_algorithm(
        mut self,
        algorithm: impl Fn(&mut SearchSpace) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.0.custom_algorithm = Some(Arc::new(algorithm));
        self
    }

    /// The textbook search: every technique off but reflection. With Manhattan distance or classic tables, its node counts
    /// are the published ones.
    pub fn plain(mut self) -> Self {
        self.0.techniques = Techniques::PLAIN;
        self
    }

    /// Switches one technique. All start on, and are left out of a search that cannot use them. It is an
    /// error if one that is switched on here is left out.
    pub fn technique(mut self, technique: Technique, on: bool) -> Self {
        self.0.techniques.set(technique, on);
        self.0.named_techniques.set(technique, on);
        self
    }

    /// Stops each search after this long. With IDA*, every solvable board then still gets a solution.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.0.limits.time = Some(limit);
        self
    }

    /// Stops each search when it has generated this many nodes.
    pub fn node_limit(mut self, limit: u64) -> Self {
        self.0.limits.nodes = Some(limit);
        self
    }

    /// Ends each search as soon as its solution is proved to cost at most `factor` times the optimum. The status is then
    /// [`Bounded`](crate::Status::Bounded) unless the bounds meet, and the outcome has no [limit](crate::Outcome::limit).
    /// A factor below 1 counts as 1.
    pub fn within(mut self, factor: f64) -> Self {
        self.0.limits.within = Some(factor.max(1.0));
        self
    }

    /// Runs the textbook weighted search, with f = g + `weight` h. Its solution is [`within`](Self::within) that factor.
    /// A weight is held between 1 and 100.
    pub fn weight(self, weight: f64) -> Self {
        let weight = if weight > 1.0 { weight.min(MOST_WEIGHT) } else { 1.0 };
        Self(Settings { weight: Some(weight), ..self.within(weight).0 })
    }

    /// How many nodes of each depth [`Algorithm::Beam`] keeps. The default is 1,000.
    pub fn width(mut self, width: usize) -> Self {
        self.0.width = Some(width);
        self
    }

    /// What [`Algorithm::AStar`] with a [weight](Self::weight) ranks by, in place of g + W h.
    pub fn priority(mut self, priority: Priority) -> Self {
        self.0.conventions.priority = Some(priority);
        self
    }

    /// Has [`Algorithm::AStar`] expand no board twice. Its heuristic must then be consistent.
    pub fn no_reopen(mut self) -> Self {
        self.0.conventions.never_reopens = true;
        self
    }

    /// The order in which a textbook algorithm visits children that are otherwise equal.
    pub fn order(mut self, order: MoveOrder) -> Self {
        self.0.conventions.order = Some(order);
        self
    }

    /// When breadth-first, depth-first and greedy search test for the goal.
    pub fn goal_test(mut self, test: GoalTest) -> Self {
        self.0.conventions.goal_test = Some(test);
        self
    }

    /// Hears each expansion of each search, in order. IDA* then runs as its paper has it, with reflection, and with
    /// ordering and the automaton only if they are switched on by name. The solver gets one thread, so that a batch's searches do not mix.
    pub fn trace(self, listener: impl Fn(&Expansion) + Send + Sync + 'static) -> Self {
        self.trace_until(move |event| {
            if let TraceEvent::Expanded(expansion) = event {
                listener(expansion);
            }
            ControlFlow::Continue(())
        })
    }

    /// The bytes that a search may take for the boards that it has seen, and that the beams of a large board may. The
    /// defaults are 2 GB and 500 MB. The first is never more than half of what is free.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.0.limits.memory = Some(bytes);
        self
    }

    /// Where tables are stored. The default is `TAQUIN_PDB_DIR`, or else `taquin` in the user's cache folder.
    pub fn pdb_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.folder = Some(folder.into());
        self
    }

    /// Has the default heuristic use the best tables that fit in this many bytes, or none if none do.
    pub fn table_budget(mut self, bytes: u64) -> Self {
        self.0.table_budget = Some(bytes);
        self
    }

    /// Keeps tables on a shelf, in place of a folder.
    pub fn table_shelf(mut self, shelf: Arc<dyn TableShelf>) -> Self {
        self.0.loaded_tables.insert(Arc::default()).lock().shelf = Some(shelf);
        self.tables_in_memory()
    }

    /// Builds tables in memory, and reads and writes no table file.
    pub fn tables_in_memory(mut self) -> Self {
        self.0.folder = None;
        self
    }

    /// How many threads builds and searches may keep busy, counting those that call the solver. The default is
    /// one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = threads.max(1);
        self
    }

    /// Which optional CPU features to use.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.0.kernel = kernel;
        self
    }

    /// Where large iterations run. By default a GPU joins the cores in them, if there is one. Solvers that are built
    /// from clones of one builder share it.
    pub fn device(mut self, device: Device) -> Self {
        self.0.device = device;
        self
    }

    /// Which GPU to use: its number from 1 among the [adapters](Solver::adapters), or a part of its name. The default is
    /// the strongest. A search fails if there is no such adapter.
    pub fn adapter(mut self, adapter: impl Into<String>) -> Self {
        self.0.adapter_request.adapter = Some(adapter.into());
        self
    }

    #[cfg(all(test, feature = "gpu"))]
    pub(super) fn injecting(mut self, injected: Option<crate::search::Injected>) -> Self {
        self.0.adapter_request.injected = injected;
        self
    }

    /// Hears, once each, which GPU is in use, and why a search goes without a GPU or without a catalogue of partitions.
    pub fn on_device_note(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.0.on_device_note = Arc::new(listener);
        self
    }

    /// A flag that stops every build and search once it is raised.
    pub fn cancel(mut self, cancel: Arc<AtomicBool>) -> Self {
        self.0.cancel = cancel;
        self
    }

    /// Hears how table builds go.
    pub fn on_table_event(mut self, listener: impl Fn(TableEvent) + Send + Sync + 'static) -> Self {
        self.0.on_table_event = Arc::new(listener);
        self
    }

    /// The solver. It loads or builds a shape's tables when it first needs them.
    pub fn build(mut self) -> Solver {
        if self.0.trace.is_some() {
            self.0.threads = 1;
        }
        Solver::new(self.0)
    }
}

#[doc(hidden)]
impl SolverBuilder {
    /// As [`trace`](Self::trace), with every event, until the listener breaks.
    pub fn trace_until(mut self, listener: impl Fn(TraceEvent) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.0.trace = Some(Arc::new(listener));
        self
    }

    /// Uses the GPU that another solver has opened, and the tables that it has loaded if it keeps them in the same place.
    pub fn sharing_tables_of(mut self, other: &Solver) -> Self {
        let Solver { store, settings, .. } = other;
        self.0.loaded_tables = (store.folder == self.0.folder).then(|| store.loaded.clone());
        self.0.gpu_slots = settings.gpu_slots.clone();
        self
    }

    /// The same builder, unless its options go together for no problem.
    pub fn checked(self) -> Result<Self> {
        self.0.check().map(|()| self)
    }
}
