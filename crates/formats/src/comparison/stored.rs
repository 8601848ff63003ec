//! Reads the rows of an earlier comparison back, so that its tables and plots can be made again with no search.

use std::{
    collections::HashMap,
    hash::Hash,
    io::{BufRead, BufReader, Read},
    iter,
};

use itertools::Itertools;
use taquin_core::{At, Error, Result, bail, ensure, invalid, words};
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
    iter::from_fn(move || {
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
    if let RecordFormat::Csv { titles, .. } = format {
        ensure!(titles.iter().all(|title| row.has(title)), "this row has fewer columns than the header");
    }
    Ok(row)
}

/// The fields that only some columns and plots need.
const OPTIONAL_FIELDS: [&str; 3] = ["initial_h", "expanded", "seconds"];

/// A row's figures, or none if its board is invalid or unsolvable, or its search was interrupted.
fn figures(row: &StoredRecord) -> Result<Option<Figures>> {
    let status = row.text("status");
    if ["invalid", "unsolvable"].contains(&status.as_str()) || row.text("stopped_by") == "interrupt" {
        return Ok(None);
    }
    let number = |name: &str| match row.number(name).filter(|number| number.is_finite()) {
        None if !row.text(name).is_empty() => Err(invalid!("`{name}` is no number")),
        number => Ok(number),
    };
    let mut figures = Figures::default();
    let cost = number("cost")?.or(number("length")?);
    figures.is_searched = status != "estimated";
    figures.is_optimal = status == "optimal";
    if figures.is_searched
        && (number("generated")?.is_none() || cost.is_none() && status != "limit" && !status.is_empty())
    {
        bail!("a search's row needs `generated`, and a `cost` or a `length`");
    }
    // With a status but no `stopped_by`, a weighted search that ended cannot be told from one that was cut short.
    let is_finished = row.text("stopped_by").is_empty() && (row.has("stopped_by") || !row.has("status"));
    figures.cost = cost.filter(|_| is_finished || figures.is_optimal);
    figures.estimate = number("initial_h")?.unwrap_or(0.0);
    figures.generated = number("generated")?.unwrap_or(0.0) as u64;
    figures.expanded = number("expanded")?.unwrap_or(0.0) as u64;
    figures.peak_stored = number("peak_stored")?.unwrap_or(0.0) as u64;
    figures.seconds = number("seconds")?.unwrap_or(0.0);
    Ok(Some(figures))
}

/// What is kept of a row until all have been read.
struct Entry {
    entrant: usize,
    /// The fields of [`BOARD_FIELDS`] that it has.
    board: [Option<String>; 4],
    figures: Option<Figures>,
    claimed_length: Option<f64>,
}

/// A board is known by those of the last three that every row has. Where some lack the board itself, it is by its index.
const BOARD_FIELDS: [&str; 4] = ["index", "board", "goal", "metric"];

/// How often `key` has been counted before.
fn count<K: Hash + Eq>(counts: &mut HashMap<K, usize>, key: K) -> usize {
    let count = counts.entry(key).or_default();
    *count += 1;
    *count - 1
}

/// Adds each board that has figures from every entrant, in the order in which they first come.
fn add_boards(comparison: &mut Comparison, entries: &[Entry]) -> Result<()> {
    let is_common = |field: &usize| entries.iter().all(|entry| entry.board[*field].is_some());
    let fields: Vec<usize> = if is_common(&1) { 1..BOARD_FIELDS.len() } else { 0..1 }.filter(is_common).collect();
    ensure!(!fields.is_empty(), "all rows need a `board`, or else all need an `index`");
    let mut repeats = HashMap::new();
    let mut places = HashMap::new();
    let mut boards = Vec::new();
    for entry in entries {
        let board = fields.iter().map(|&field| &entry.board[field]).collect_vec();
        // An input may hold one board twice.
        let repeat = count(&mut repeats, (entry.entrant, board.clone()));
        let place = *places.entry((board, repeat)).or_insert_with(|| {
            boards.push((vec![None; comparison.entrants.len()], entry.claimed_length));
            boards.len() - 1
        });
        boards[place].0[entry.entrant] = entry.figures;
    }
    for (runs, claimed_length) in boards {
        match runs.into_iter().collect::<Option<Vec<Figures>>>() {
            Some(runs) => comparison.add_board(runs.into_iter(), claimed_length),
            None => comparison.boards_left_out += 1,
        }
    }
    comparison.boards_in_all = comparison.optima.len();
    ensure!(!comparison.optima.is_empty(), "no solvable board has a row for every entrant");
    Ok(())
}

impl ComparisonReport {
    /// The comparison whose rows are in these inputs, and a report on it. Each input is CSV or JSON Lines, and has a name.
    /// Rows may come in any order, and the first one's entrant is the baseline.
    ///
    /// # Errors
    /// If a row lacks a field that is needed, or no board has a row for every entrant.
    pub fn from_rows(inputs: Vec<(impl Read, String)>) -> Result<(Comparison, ComparisonReport)> {
        let mut comparison = Comparison::default();
        let mut provenance = Provenance::default();
        let mut entrants = HashMap::new();
        let mut entries = Vec::new();
        let names = inputs.iter().map(|(_, name)| name.as_str()).join(", ");
        for (input, name) in inputs {
            let mut repeats = HashMap::new();
            for (line, row) in rows(input) {
                let place = format!("{name}:{line}");
                let row = row.at(&place)?;
                ensure!(row.has("heuristic"), "{place}: this is no row of a comparison, since it has no `heuristic`");
                let label = words::on_one_line(&row.text("heuristic"));
                let board = BOARD_FIELDS.map(|field| row.has(field).then(|| row.text(field)));
                // One comparison may have two entrants with one label.
                let repeat = board[0].clone().map_or(0, |index| count(&mut repeats, (index, label.clone())));
                let entrant = *entrants.entry((label.clone(), repeat)).or_insert_with(|| {
                    let table_bytes = row.number("table_bytes").unwrap_or(0.0) as u64;
                    comparison.entrants.push(Listing { label, table_bytes, ..Listing::default() });
                    comparison.entrants.len() - 1
                });
                comparison.lacking.extend(OPTIONAL_FIELDS.into_iter().filter(|field| !row.has(field)));
                provenance.add_row(&row.0);
                let figures = figures(&row).at(place)?;
                entries.push(Entry { entrant, board, figures, claimed_length: row.number("claimed_length") });
            }
        }
        add_boards(&mut comparison, &entries).at(names)?;
        Ok((comparison, ComparisonReport::with(provenance)))
    }
}
