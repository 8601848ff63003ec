//! Reads the rows of an earlier comparison back, so that its tables and plots can be made again with no search.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader, Read},
};

use taquin_core::{Error, Result};
use taquin_study::{Comparison, Figures, Listing};

use super::{ComparisonReport, provenance::Provenance};
use crate::{
    Encoding,
    stored_record::{RecordFormat, StoredRecord},
};

/// Each row, with the line on which it starts.
fn rows(input: impl Read) -> impl Iterator<Item = (u64, Result<StoredRecord>)> {
    let mut input = BufReader::new(Encoding::default().decode(input));
    let (mut format, mut next_line) = (RecordFormat::Jsonl, 1);
    if !input.fill_buf().is_ok_and(|start| start.starts_with(b"{")) {
        format = RecordFormat::csv(&format.read(&mut input).unwrap_or_default().0, b',');
        next_line += 1;
    }
    std::iter::from_fn(move || {
        loop {
            let (line, text) = match format.read(&mut input) {
                Ok((text, _)) if text.is_empty() => return None,
                Ok((text, _)) => (next_line, text),
                Err(cause) => return Some((next_line, Err(Error::invalid(cause.to_string())))),
            };
            next_line += text.lines().count() as u64;
            if !text.trim().is_empty() {
                return Some((line, whole_row(&format, &text)));
            }
        }
    })
}

fn whole_row(format: &RecordFormat, text: &str) -> Result<StoredRecord> {
    let row = format.parse(text)?;
    match format {
        RecordFormat::Csv { titles, .. } if !titles.iter().all(|title| row.has(title)) => {
            Err(Error::invalid("this row has fewer columns than the header"))
        }
        _ => Ok(row),
    }
}

fn figures(row: &StoredRecord) -> Option<Figures> {
    let is_optimal = row.text("status") == "optimal";
    // Rows with no `stopped_by` cannot tell a weighted search that ended from one that was cut short.
    let is_finished = is_optimal || row.has("stopped_by") && row.text("stopped_by").is_empty();
    let is_sound =
        |name: &&str| row.number(name).is_some() || row.text(name).is_empty() && row.text("status") == "estimated";
    let has_cost = row.number("cost").or(row.number("length")).is_some() || !is_optimal;
    let mut figures = Figures::default();
    figures.estimate = row.number("initial_h")?;
    figures.is_searched = row.number("generated").is_some();
    figures.cost = row.number("cost").or(row.number("length")).filter(|_| is_finished);
    figures.is_optimal = is_optimal;
    figures.generated = row.number("generated").unwrap_or(0.0) as u64;
    figures.expanded = row.number("expanded").unwrap_or(0.0) as u64;
    figures.peak_stored = row.number("peak_stored").unwrap_or(0.0) as u64;
    figures.seconds = row.number("seconds").unwrap_or(0.0);
    (["generated", "expanded", "seconds"].iter().all(is_sound) && has_cost).then_some(figures)
}

impl ComparisonReport {
    /// The comparison whose rows, in CSV or JSON Lines, are `input`, and a report on it. `source` names the input.
    ///
    /// # Errors
    /// Unless each board has a row for each entrant, in one order, as `compare` writes them.
    pub fn from_rows(input: impl Read + 'static, source: &str) -> Result<(Comparison, ComparisonReport)> {
        let mut comparison = Comparison::default();
        let mut provenance = Provenance::default();
        let mut index = None;
        let mut runs = Vec::new();
        let mut has_all_entrants = false;
        let mut boards = HashSet::new();
        for (line, row) in rows(input) {
            let fault = |cause: &str| Error::invalid(cause).at(format!("{source}:{line}"));
            let row = row.map_err(|cause| fault(cause.message()))?;
            if !row.has("heuristic") {
                return Err(fault("this is no row of a comparison"));
            }
            let label = taquin_core::words::on_one_line(&row.text("heuristic"));
            provenance.add_row(&row.0);
            boards.insert(row.text("index"));
            if ["invalid", "unsolvable"].contains(&row.text("status").as_str()) {
                continue;
            }
            let figures = figures(&row).ok_or_else(|| fault("a figure of this row is missing, or is no number"))?;
            if index.replace(row.text("index")).is_some_and(|last| last != row.text("index")) {
                if runs.len() != comparison.entrants.len() {
                    return Err(fault("the board above lacks a row for some entrant"));
                }
                has_all_entrants = true;
                runs.clear();
            }
            if !has_all_entrants {
                comparison.entrants.push(Listing { label: label.clone(), ..Listing::default() });
            }
            if comparison.entrants.get(runs.len()).is_none_or(|entrant| entrant.label != label) {
                return Err(fault("this board has other entrants than the first one has"));
            }
            comparison.boards_in_all += usize::from(runs.is_empty());
            runs.push((figures, row.text("stopped_by") == "interrupt", row.text("claimed_length").parse().ok()));
            // The first board's entrants are known only once it is over, so it is added anew with each row.
            if runs.len() == comparison.entrants.len() {
                if !has_all_entrants {
                    (comparison.runs, comparison.optima) = Default::default();
                }
                if !runs.iter().any(|&(_, is_interrupted, _)| is_interrupted) {
                    comparison.add_board(runs.iter().map(|run| run.0), runs[0].2);
                }
            }
        }
        if comparison.entrants.is_empty() {
            return Err(Error::invalid("there is no row of a solvable board").at(source));
        }
        comparison.boards_left_out = boards.len().saturating_sub(comparison.optima.len());
        Ok((comparison, ComparisonReport::with(provenance)))
    }
}
