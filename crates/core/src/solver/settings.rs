//! The choices that shape every search of one solver.

use std::{
    env,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use parking_lot::Mutex;

use crate::{
    Algorithm, Cost, CustomAlgorithm, Device, Goal, HeuristicSpec, Kernel, Problem, TableEvent,
    pdb::LoadedTables,
    search::{
        AdapterRequest, Conventions, NoteListener, Slots, Techniques,
        progress::{Limits, TraceListener},
    },
    sys::cache_folder,
};

#[derive(Clone)]
#[doc(hidden)]
pub struct Settings {
    pub heuristic: HeuristicSpec,
    pub goal: Goal,
    pub cost: Cost,
    pub algorithm: Algorithm,
    /// A user's algorithm, which runs in place of that.
    pub custom_algorithm: Option<CustomAlgorithm>,
    pub techniques: Techniques,
    /// The techniques that the user has switched on by name.
    pub named_techniques: Techniques,
    pub limits: Limits,
    /// What the heuristic's values are multiplied by, in a weighted search.
    pub weight: Option<f64>,
    pub width: Option<usize>,
    pub conventions: Conventions,
    pub trace: Option<TraceListener>,
    pub folder: Option<PathBuf>,
    /// The most bytes that the default heuristic's tables may take.
    pub table_budget: Option<u64>,
    /// The tables of another solver with the same folder, if they are to be shared.
    pub loaded_tables: Option<Arc<Mutex<LoadedTables>>>,
    pub threads: usize,
    pub kernel: Kernel,
    pub device: Device,
    pub adapter_request: AdapterRequest,
    pub gpu_slots: Arc<Slots>,
    pub on_device_note: NoteListener,
    pub cancel: Arc<AtomicBool>,
    pub on_table_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
}

impl Settings {
    /// Stands for everything that shapes the nodes of a search. Stored checkpoints hold it, so its form may not change.
    pub fn identity(&self) -> String {
        let Settings { weight, width, limits: Limits { time, nodes, memory, within }, .. } = self;
        format!(
            "{} {} Techniques({}) Limits {{ time: {time:?}, nodes: {nodes:?}, memory: {memory:?}, within: {within:?} }} \
             {weight:?} {width:?}{}",
            self.heuristic.identity(),
            self.algorithm.name(),
            self.techniques.0,
            self.conventions.words(),
        )
    }

    /// Tells a problem and a method from others. Stored checkpoints hold it, so it may not change.
    pub fn subject(&self, problem: &Problem) -> u32 {
        let board = problem.board();

        let method = [board.shape().cols() as u8, self.algorithm.stored_number()];
        let mut bytes =
            [board.tiles(), problem.arrangement().tiles(), &method, self.heuristic.name.as_bytes()].concat();
        bytes.extend(self.weight.into_iter().flat_map(f64::to_le_bytes));
        bytes.extend(self.width.into_iter().flat_map(|width| (width as u64).to_le_bytes()));
        if !problem.is_standard() || *problem.cost() != Cost::SingleTile {
            bytes.extend(format!("{:?} {}", problem.rules().wanted, problem.cost()).bytes());
        }
        bytes.extend(self.conventions.words().bytes());
        crc32fast::hash(&bytes)
    }
}

impl Default for Settings {
    fn default() -> Self {
        let cache = || cache_folder().map(|folder| folder.join("taquin"));
        Settings {
            heuristic: HeuristicSpec::default(),
            goal: Goal::default(),
            cost: Cost::default(),
            named_techniques: Techniques::NONE,
            algorithm: Algorithm::default(),
            custom_algorithm: None,
            techniques: Techniques::ALL,
            limits: Limits::default(),
            weight: None,
            width: None,
            conventions: Conventions::default(),
            trace: None,
            table_budget: None,
            loaded_tables: None,
            folder: env::var_os("TAQUIN_PDB_DIR").filter(|it| !it.is_empty()).map(PathBuf::from).or_else(cache),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            kernel: Kernel::default(),
            device: Device::default(),
            adapter_request: AdapterRequest::default(),
            gpu_slots: Arc::default(),
            on_device_note: Arc::new(|_| {}),
            cancel: Arc::default(),
            on_table_event: Arc::new(|_| {}),
        }
    }
}
