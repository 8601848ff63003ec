//! The forms in which a comparison can be written.

use itertools::{Itertools, chain};
use taquin_core::{Result, ensure, invalid};
use taquin_study::{Comparison, Entrant, Row};

use super::{
    figures,
    provenance::Provenance,
    rows,
    table::{self, Table, TableStyle},
};
#[cfg(feature = "plots")]
use super::{html, plots};
use crate::spreadsheet::{csv_field, csv_line};

/// Writes a [`Comparison`], always with what a reader needs to repeat it: the version, the seed, the options, the
/// processor and the tables' checksums.
#[derive(Clone, Debug)]
pub struct ComparisonReport {
    provenance: Provenance,
    has_csv_header: bool,
    columns: Option<Vec<usize>>,
    label: String,
}

impl ComparisonReport {
    /// A report on these entrants. `options` are the words of the command or call that ran them.
    pub fn new(entrants: &[Entrant], seed: u64, options: &[String]) -> Self {
        ComparisonReport::with(Provenance::new(seed, entrants, options))
    }

    pub(super) fn with(provenance: Provenance) -> Self {
        ComparisonReport { provenance, has_csv_header: false, columns: None, label: "tab:heuristics".into() }
    }

    /// The names by which the summary's columns are chosen.
    pub fn column_names() -> impl Iterator<Item = &'static str> {
        figures::COLUMNS.into_iter().map(|(name, _)| name)
    }

    /// Has the summary show just these columns, in this order, after the entrants' names.
    ///
    /// # Errors
    /// If one is not among the [`column_names`](Self::column_names).
    pub fn columns(self, names: &[String]) -> Result<Self> {
        let place = |name: &String| {
            Self::column_names().position(|it| it == name).ok_or_else(|| invalid!("there is no column `{name}`"))
        };
        Ok(Self { columns: Some(names.iter().map(place).try_collect()?), ..self })
    }

    /// The label of the LaTeX table. The default is `tab:heuristics`.
    ///
    /// # Errors
    /// If it has anything but letters, digits and `:-_.`.
    pub fn label(self, label: &str) -> Result<Self> {
        ensure!(
            label.chars().all(|mark| mark.is_ascii_alphanumeric() || ":-_.".contains(mark)),
            "a label may have letters, digits and :-_. only"
        );
        Ok(Self { label: label.into(), ..self })
    }

    fn all_tables(&self, comparison: &Comparison) -> Vec<Table> {
        chain([figures::summary(comparison, self.columns.as_deref())], figures::forecasts(comparison)).collect()
    }

    #[doc(hidden)]
    pub fn record(&self, row: &Row) -> serde_json::Value {
        rows::fields(row, &self.provenance)
    }

    /// One line of JSON.
    pub fn json_row(&self, row: &Row) -> String {
        format!("{}\n", self.record(row))
    }

    /// One record of CSV, with the header before the first.
    pub fn csv_row(&mut self, row: &Row) -> String {
        let row = self.record(row);
        let fields = || row.as_object().into_iter().flatten();
        let header = if self.has_csv_header { String::new() } else { csv_line(fields().map(|(name, _)| name.clone())) };
        self.has_csv_header = true;
        header + &csv_line(fields().map(|(_, value)| csv_field(value)))
    }

    /// The summary, and any forecasts.
    pub fn tables(&self, comparison: &Comparison, style: TableStyle) -> String {
        table::document(&self.all_tables(comparison), &self.provenance, style, &self.label)
    }

    /// A page with the tables and plots, which needs no other file. It needs the `plots` feature.
    ///
    /// # Errors
    /// If a plot cannot be drawn.
    #[cfg(feature = "plots")]
    pub fn html(&self, comparison: &Comparison) -> Result<String> {
        html::page(comparison, &self.all_tables(comparison), plots::all(comparison)?, &self.provenance)
    }

    /// Each plot as an SVG file with its own legend, and that file's name. It needs the `plots` feature.
    ///
    /// # Errors
    /// If a plot cannot be drawn.
    #[cfg(feature = "plots")]
    pub fn plot_files(&self, comparison: &Comparison) -> Result<Vec<(String, String)>> {
        let file = |plot: plots::Plot| (format!("{}.svg", plot.name), html::with_legend(comparison, &plot.svg));
        Ok(plots::all(comparison)?.into_iter().map(file).collect())
    }
}
