//! Writes a comparison: its rows, its tables and a page with plots.

#[cfg(feature = "plots")]
mod chart;
mod figures;
#[cfg(feature = "plots")]
mod html;
mod journal;
#[cfg(feature = "plots")]
mod plots;
mod provenance;
mod report;
mod rows;
mod stored;
mod table;

pub use journal::ComparisonJournal;
pub use report::ComparisonReport;
pub use table::TableStyle;
