//! Reads the rows of an earlier comparison back, so that its tables and plots can be made again with no search.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader, Read},
};

use serde_json::Value;
use taquin_core::{Error, Result};
use taquin_study::{Comparison, Figures, Listing};

use super::{ComparisonReport, provenance::Provenance};
use crate::{
    Encoding,
    spreadsheet::{csv_field, unguarded},
};

/// Each row, with the line on which it starts.
fn rows(input: impl Read + 'static) -> Box<dyn Iterator<Item = (u64, Result<Value, String>)>> {
    let mut input = BufReader::new(Encoding::default().decode(input));
    if input.fill_buf().is_ok_and(|start| start.starts_with(b"{")) {
        let lines = (1..).zip(input.lines()).filter(|(_, line)| !line.as_ref().is_ok_and(|it| it.trim().is_empty()));
        let parse = |line: std::io::Result<String>| {
            serde_json::from_str(&line.map_err(|it| it.to_string())?).map_err(|_| "this is not a line of JSON".into())
        };
        return Box::new(lines.map(move |(number, line)| (number, parse(line))));
    }
    let mut reader = csv::Reader::from_reader(input);
    let titles = reader.headers().cloned().unwrap_or_default();
    Box::new(reader.into_records().map(move |row| match row {
        Ok(row) => {
            (row.position().map_or(0, csv::Position::line), Ok(titles.iter().zip(row.iter().map(unguarded)).collect()))
        }
        Err(cause) => (cause.position().map_or(0, csv::Position::line), Err(cause.to_string())),
    }))
}

fn figures(row: &Value) -> Option<Figures> {
    let text = |name: &str| csv_field(&row[name]);
    let number = |name: &str| csv_field(&row[name]).parse::<f64>().ok();
    let is_optimal = text("status") == "optimal";
    // Rows with no `stopped_by` cannot tell a weighted search that ended from one that was cut short.
    let is_finished = is_optimal || row.get("stopped_by").is_some() && text("stopped_by").is_empty();
    let is_sound = |name: &&str| number(name).is_some() || text(name).is_empty() && text("status") == "estimated";
    let has_cost = number("cost").or(number("length")).is_some() || !is_optimal;
    let mut figures = Figures::default();
    figures.estimate = number("initial_h")?;
    figures.is_searched = number("generated").is_some();
    figures.cost = number("cost").or(number("length")).filter(|_| is_finished);
    figures.is_optimal = is_optimal;
    figures.generated = number("generated").unwrap_or(0.0) as u64;
    figures.expanded = number("expanded").unwrap_or(0.0) as u64;
    figures.peak_stored = number("peak_stored").unwrap_or(0.0) as u64;
    figures.seconds = number("seconds").unwrap_or(0.0);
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
            let row = row.map_err(|cause| fault(&cause))?;
            let label = taquin_core::words::on_one_line(&csv_field(
                row.get("heuristic").ok_or_else(|| fault("this is no row of a comparison"))?,
            ));
            provenance.add_row(&row);
            boards.insert(csv_field(&row["index"]));
            if ["invalid", "unsolvable"].contains(&csv_field(&row["status"]).as_str()) {
                continue;
            }
            let figures = figures(&row).ok_or_else(|| fault("a figure of this row is missing, or is no number"))?;
            if index.replace(row["index"].clone()).is_some_and(|last| last != row["index"]) {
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
            runs.push((figures, row["stopped_by"] == "interrupt", csv_field(&row["claimed_length"]).parse().ok()));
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
