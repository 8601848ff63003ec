//! The forms in which a comparison can be written.

use super::{
    figures,
    provenance::Provenance,
    rows,
    table::{self, Table, TableStyle},
};
use crate::{
    formats::spreadsheet::{csv_field, csv_line},
    study::{Comparison, Entrant, Row},
};

/// Writes a [`Comparison`], always with what a reader needs to repeat it: the version, the seed, the options, the
/// processor and the tables' checksums.
#[derive(Clone, Debug)]
pub struct ComparisonReport {
    provenance: Provenance,
    has_csv_header: bool,
}

fn tables(comparison: &Comparison) -> Vec<Table> {
    std::iter::once(figures::summary(comparison)).chain(figures::forecasts(comparison)).collect()
}

impl ComparisonReport {
    /// A report on these entrants. `options` are the words of the command or call that ran them.
    pub fn new(entrants: &[Entrant], seed: u64, options: &[String]) -> Self {
        ComparisonReport { provenance: Provenance::new(seed, entrants, options), has_csv_header: false }
    }

    /// One line of JSON.
    pub fn json_row(&self, row: &Row) -> String {
        format!("{}\n", rows::fields(row, &self.provenance))
    }

    /// One record of CSV, with the header before the first.
    pub fn csv_row(&mut self, row: &Row) -> String {
        let row = rows::fields(row, &self.provenance);
        let fields = || row.as_object().into_iter().flatten();
        let header = if self.has_csv_header { String::new() } else { csv_line(fields().map(|(name, _)| name.clone())) };
        self.has_csv_header = true;
        header + &csv_line(fields().map(|(_, value)| csv_field(value)))
    }

    /// The summary, and any forecasts.
    pub fn tables(&self, comparison: &Comparison, style: TableStyle) -> String {
        table::document(&tables(comparison), &self.provenance, style)
    }

    /// A page with the tables and plots, which needs no other file. It needs the `plots` feature.
    ///
    /// # Errors
    /// If a plot cannot be drawn.
    #[cfg(feature = "plots")]
    pub fn html(&self, comparison: &Comparison) -> crate::Result<String> {
        let plots = super::plots::all(comparison)?;
        Ok(super::html::page(comparison, &tables(comparison), plots, &self.provenance))
    }
}
