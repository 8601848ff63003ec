//! What a reader needs in order to repeat a comparison.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;
use taquin_core::{processor_name, words};
use taquin_study::Entrant;

use crate::spreadsheet::csv_field;

#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub version: String,
    pub seed: u64,
    pub options: String,
    pub cpu: String,
    tables: BTreeSet<String>,
}

impl Provenance {
    pub fn new(seed: u64, entrants: &[Entrant], options: &[String]) -> Provenance {
        let mut cpu = processor_name();
        if let Some(Entrant { solver, .. }) = entrants.first() {
            cpu +=
                &format!(", {} kernel, {}", solver.settings.kernel.in_use(), words::count(solver.threads(), "thread"));
        }
        let quoted =
            |word: String| match word.contains(|mark: char| !mark.is_alphanumeric() && !"-_./:,@=".contains(mark)) {
                true => format!("'{}'", word.replace('\'', "'\\''")),
                false => word,
            };
        let options = options.iter().map(|word| quoted(words::on_one_line(word))).join(" ");
        let tables = entrants.iter().flat_map(Entrant::checksums).collect();
        Provenance { version: env!("CARGO_PKG_VERSION").into(), seed, options, cpu, tables }
    }

    /// Takes on what a stored row says of its run.
    pub fn add_row(&mut self, row: &Value) {
        let text = |name: &str| words::on_one_line(&csv_field(&row[name]));
        for (known, name) in [(&mut self.version, "version"), (&mut self.options, "options"), (&mut self.cpu, "cpu")] {
            let told = text(name);
            if !known.contains(&told) {
                *known = if known.is_empty() { told } else { format!("{known} | {told}") };
            }
        }
        self.seed = text("seed").parse().unwrap_or(self.seed);
        self.tables.extend(text("tables").split_whitespace().map(String::from));
    }

    pub fn lines(&self) -> [String; 3] {
        [
            format!("taquin {}; seed {}; CPU {}", self.version, self.seed, self.cpu),
            format!("options: {}", self.options),
            format!(
                "tables and checksums: {}",
                if self.tables.is_empty() { "none".into() } else { self.tables.iter().join(" ") }
            ),
        ]
    }
}
