//! Making a solver.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{Solver, engine::Engine, settings::Settings};
use crate::{
    Algorithm, Cost, Device, Expansion, Goal, GoalTest, HeuristicSpec, Kernel, MoveOrder, Priority, Result,
    SearchSpace, Shape, TableEvent, TableShelf, Technique, TraceEvent,
    pdb::LoadedTables,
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
pub struct SolverBuilder(pub(super) Settings);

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

    /// This solver's settings and tables, to change.
    #[doc(hidden)]
    pub fn to_builder(&self) -> SolverBuilder {
        SolverBuilder(self.engine.settings.clone()).sharing_tables_of(self)
    }

    /// The same solver, which uses and adds to all that `other` has loaded. The two must search alike.
    #[doc(hidden)]
    pub fn sharing_caches_of(mut self, other: &Solver) -> Solver {
        self.engine.share_caches_of(&other.engine);
        self
    }

    /// This solver's goal, tables and threads, with the default search and no limits.
    #[doc(hidden)]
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
            ..self.engine.settings.clone()
        })
        .sharing_tables_of(self)
    }
}

impl SolverBuilder {
    /// The heuristic. The default is the best for each shape.
    pub fn heuristic(self, heuristic: HeuristicSpec) -> Self {
        Self(Settings { heuristic, ..self.0 })
    }

    /// The goal of boards that are given none of their own. The default is blank-last.
    pub fn goal(self, goal: Goal) -> Self {
        Self(Settings { goal, ..self.0 })
    }

    /// What is to be made least. The default is the number of single-tile moves.
    pub fn cost(self, cost: Cost) -> Self {
        Self(Settings { cost, ..self.0 })
    }

    /// The search to run. The default is whatever is quickest.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self(Settings { algorithm, ..self.0 })
    }

    /// An algorithm of your own, which [`SearchSpace`] shows how to write. It serves every cost and goal. It cannot prove
    /// anything, so its answers are [`Bounded`](crate::Status::Bounded) unless they cost just the start's h.
    pub fn custom_algorithm(self, algorithm: impl Fn(&mut SearchSpace) -> Result<()> + Send + Sync + 'static) -> Self {
        Self(Settings { custom_algorithm: Some(Arc::new(algorithm)), ..self.0 })
    }

    /// The textbook search: every technique off but reflection. With Manhattan distance or classic tables, its node counts
    /// are the published ones.
    pub fn plain(self) -> Self {
        Self(Settings { techniques: Techniques::PLAIN, ..self.0 })
    }

    /// Switches one technique. All start on, and are left out of a search that cannot use them. It is an
    /// error if one that is switched on here is left out.
    pub fn technique(self, technique: Technique, on: bool) -> Self {
        let [techniques, named_techniques] =
            [self.0.techniques, self.0.named_techniques].map(|it| it.with(technique, on));
        Self(Settings { techniques, named_techniques, ..self.0 })
    }

    /// Stops each search after this long. With IDA*, every solvable board then still gets a solution.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self(Settings { limits: Limits { time: Some(limit), ..self.0.limits }, ..self.0 })
    }

    /// Stops each search when it has generated this many nodes.
    pub fn node_limit(self, limit: u64) -> Self {
        Self(Settings { limits: Limits { nodes: Some(limit), ..self.0.limits }, ..self.0 })
    }

    /// Ends each search as soon as its solution is proved to cost at most `factor` times the optimum. The status is then
    /// [`Bounded`](crate::Status::Bounded) unless the bounds meet, and the outcome has no [limit](crate::Outcome::limit).
    /// A factor below 1 counts as 1.
    pub fn within(self, factor: f64) -> Self {
        Self(Settings { limits: Limits { within: Some(factor.max(1.0)), ..self.0.limits }, ..self.0 })
    }

    /// Runs the textbook weighted search, with f = g + `weight` h. Its solution is [`within`](Self::within) that factor.
    /// A weight is held between 1 and 100.
    pub fn weight(self, weight: f64) -> Self {
        let weight = if weight > 1.0 { weight.min(MOST_WEIGHT) } else { 1.0 };
        Self(Settings { weight: Some(weight), ..self.within(weight).0 })
    }

    /// How many nodes of each depth [`Algorithm::Beam`] keeps. The default is 1,000.
    pub fn width(self, width: usize) -> Self {
        Self(Settings { width: Some(width), ..self.0 })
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

    /// As [`trace`](Self::trace), with every event, until the listener breaks.
    #[doc(hidden)]
    pub fn trace_until(self, listener: impl Fn(TraceEvent) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Settings { trace: Some(Arc::new(listener)), ..self.0 })
    }

    /// The bytes that a search may take for the boards that it has seen, and that the beams of a large board may. The
    /// defaults are 2 GB and 500 MB. The first is never more than half of what is free.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self(Settings { limits: Limits { memory: Some(bytes), ..self.0.limits }, ..self.0 })
    }

    /// Where tables are stored. The default is `TAQUIN_PDB_DIR`, or else `taquin` in the user's cache folder.
    pub fn pdb_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self(Settings { folder: Some(folder.into()), ..self.0 })
    }

    /// Has the default heuristic use the best tables that fit in this many bytes, or none if none do.
    pub fn table_budget(self, bytes: u64) -> Self {
        Self(Settings { table_budget: Some(bytes), ..self.0 })
    }

    /// Uses the GPU that another solver has opened, and the tables that it has loaded if it keeps them in the same place.
    #[doc(hidden)]
    pub fn sharing_tables_of(self, other: &Solver) -> Self {
        let store = Some(&other.engine.store).filter(|store| store.folder == self.0.folder);
        let gpu_slots = other.engine.settings.gpu_slots.clone();
        Self(Settings { loaded_tables: store.map(|store| store.loaded.clone()), gpu_slots, ..self.0 })
    }

    /// Keeps tables on a shelf, in place of a folder.
    pub fn table_shelf(self, shelf: Arc<dyn TableShelf>) -> Self {
        Self(Settings { folder: None, loaded_tables: Some(Arc::new(LoadedTables::with_shelf(shelf).into())), ..self.0 })
    }

    /// Builds tables in memory, and reads and writes no table file.
    pub fn tables_in_memory(self) -> Self {
        Self(Settings { folder: None, ..self.0 })
    }

    /// How many threads builds and searches may keep busy, counting those that call the solver. The default is
    /// one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads: threads.max(1), ..self.0 })
    }

    /// Which optional CPU features to use.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self(Settings { kernel, ..self.0 })
    }

    /// Where large iterations run. By default a GPU joins the cores in them, if there is one. Solvers that are built
    /// from clones of one builder share it.
    pub fn device(self, device: Device) -> Self {
        Self(Settings { device, ..self.0 })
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
    pub fn on_device_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Settings { on_device_note: Arc::new(listener), ..self.0 })
    }

    /// A flag that stops every build and search once it is raised.
    pub fn cancel(self, cancel: Arc<AtomicBool>) -> Self {
        Self(Settings { cancel, ..self.0 })
    }

    /// Hears how table builds go.
    pub fn on_table_event(self, listener: impl Fn(TableEvent) + Send + Sync + 'static) -> Self {
        Self(Settings { on_table_event: Arc::new(listener), ..self.0 })
    }

    #[doc(hidden)]
    pub fn table_listener(&self) -> Arc<dyn Fn(TableEvent) + Send + Sync> {
        self.0.on_table_event.clone()
    }

    /// The same builder, unless its options go together for no problem.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        self.0.check().map(|()| self)
    }

    #[doc(hidden)]
    pub fn identity(&self) -> String {
        self.0.identity()
    }

    /// The solver. It loads or builds a shape's tables when it first needs them.
    pub fn build(self) -> Solver {
        let threads = if self.0.trace.is_some() { 1 } else { self.0.threads };
        Solver { engine: Engine::new(Settings { threads, ..self.0 }) }
    }
}
