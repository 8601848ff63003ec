//! What a reader needs in order to repeat a comparison.

use sysinfo::{CpuRefreshKind, System};

use super::entrant::Entrant;
use crate::{context::Context, words};

pub struct Provenance {
    pub version: &'static str,
    pub seed: u64,
    pub options: String,
    pub cpu: String,
    tables: Vec<String>,
}

impl Provenance {
    pub fn new(seed: u64, entrants: &[Entrant], context: &Context) -> Provenance {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let brand = system.cpus().first().map_or(std::env::consts::ARCH, |cpu| cpu.brand().trim());
        let cpu = format!(
            "{brand}, {} kernel, {}",
            context.kernel.in_use(),
            words::count(entrants[0].solver.threads(), "thread")
        );
        let quoted =
            |word: String| match word.contains(|mark: char| !mark.is_alphanumeric() && !"-_./:,@=".contains(mark)) {
                true => format!("'{}'", word.replace('\'', "'\\''")),
                false => word,
            };
        let options: Vec<String> =
            std::env::args_os().skip(1).map(|word| quoted(words::on_one_line(&word.to_string_lossy()))).collect();
        let mut tables: Vec<String> = entrants.iter().flat_map(Entrant::checksums).collect();
        tables.sort();
        tables.dedup();
        Provenance { version: env!("CARGO_PKG_VERSION"), seed, options: options.join(" "), cpu, tables }
    }

    pub fn lines(&self) -> [String; 3] {
        [
            format!("taquin {}; seed {}; CPU {}", self.version, self.seed, self.cpu),
            format!("options: {}", self.options),
            format!(
                "tables and checksums: {}",
                if self.tables.is_empty() { "none".into() } else { self.tables.join(" ") }
            ),
        ]
    }
}
