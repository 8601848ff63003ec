//! The options for what a solver may use, spelt once for the command and for the bindings.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{SolverBuilder, options::megabytes};
use crate::{Device, Kernel, Result};

const MOST_THREADS: u16 = 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default)]
#[doc(hidden)]
pub struct ResourceOptions {
    /// Where tables live [default: TAQUIN_PDB_DIR, else the user's cache folder]
    #[cfg_attr(feature = "clap", arg(long, global = true, value_name = "DIR"))]
    pdb_dir: Option<PathBuf>,
    /// Have the default heuristic use the best tables that fit in this much
    #[cfg_attr(feature = "clap", arg(long, global = true, value_name = "MB"))]
    table_budget: Option<f64>,
    /// How many threads to use [default: one for each core]
    #[cfg_attr(feature = "clap", arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=u64::from(MOST_THREADS))))]
    threads: Option<u64>,
    /// Which optional CPU features to use
    #[cfg_attr(feature = "clap", arg(long, global = true, default_value = "auto"))]
    kernel: Kernel,
    /// Where large iterations run: `auto` lets a GPU join the cores, and `gpu` leaves them to it
    #[cfg_attr(feature = "clap", arg(long, global = true, default_value = "auto"))]
    device: Device,
    /// Which GPU to use: its number in `taquin devices`, or a part of its name [default: the strongest]
    #[cfg_attr(feature = "clap", arg(long, global = true, value_name = "NUMBER|NAME"))]
    adapter: Option<String>,
}

impl ResourceOptions {
    /// The builder with these options on top.
    pub fn apply(&self, builder: SolverBuilder) -> Result<SolverBuilder> {
        let mut settings = builder.kernel(self.kernel).device(self.device).0;
        settings.folder = self.pdb_dir.clone().or(settings.folder);
        settings.table_budget = megabytes("table_budget", self.table_budget)?;
        settings.threads =
            self.threads.map_or(settings.threads, |threads| threads.clamp(1, MOST_THREADS.into()) as usize);
        settings.adapter_request.adapter = self.adapter.clone();
        Ok(SolverBuilder(settings))
    }
}
