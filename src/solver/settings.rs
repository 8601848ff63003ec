//! The choices that shape every search of one solver.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use parking_lot::Mutex;

use crate::{
    Algorithm, Cost, Device, Goal, HeuristicSpec, Kernel, TableEvent,
    pdb::LoadedTables,
    search::{NoteListener, Techniques, progress::Limits},
    sys::cache_folder,
};

#[derive(Clone)]
pub(crate) struct Settings {
    pub heuristic: HeuristicSpec,
    pub goal: Goal,
    pub cost: Cost,
    pub algorithm: Algorithm,
    pub techniques: Techniques,
    /// Those that the user has switched on by name.
    pub named_techniques: Techniques,
    pub limits: Limits,
    /// What the heuristic's values are multiplied by, in a weighted search.
    pub weight: Option<f64>,
    pub folder: Option<PathBuf>,
    /// The most bytes that the default heuristic's tables may take.
    pub table_budget: Option<u64>,
    /// Those of another solver with the same folder, if they are to be shared.
    pub loaded_tables: Option<Arc<Mutex<LoadedTables>>>,
    pub threads: usize,
    pub kernel: Kernel,
    pub device: Device,
    pub on_device_note: NoteListener,
    pub cancel: Arc<AtomicBool>,
    pub on_table_event: Arc<dyn Fn(TableEvent) + Send + Sync>,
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
            techniques: Techniques::ALL,
            limits: Limits::default(),
            weight: None,
            table_budget: None,
            loaded_tables: None,
            folder: std::env::var_os("TAQUIN_PDB_DIR").filter(|it| !it.is_empty()).map(PathBuf::from).or_else(cache),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            kernel: Kernel::default(),
            device: Device::default(),
            on_device_note: Arc::new(|_| {}),
            cancel: Arc::default(),
            on_table_event: Arc::new(|_| {}),
        }
    }
}
