//! The titles of a table's columns. A run such as `t1`, `t2`, ... or `r1c1`, `r1c2`, ... counts as one column.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::stated_shape::StatedShape;
use crate::read::tokens::is_digit;

/// A shorter run of titles heads a grid, or figures of some other kind.
const SHORTEST_RUN: usize = 6;

pub struct Column {
    /// For a run, its titles without their numbers.
    pub title: String,
    /// The places of its fields in a row, in the order of a board's cells.
    pub places: Vec<usize>,
    /// The shape that a run's titles state.
    pub shape: StatedShape,
}

/// The columns, from left to right.
pub fn columns(titles: &[String]) -> Vec<Column> {
    let mut by_stem: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut columns = Vec::new();
    let single =
        |place: usize| Column { title: titles[place].clone(), places: vec![place], shape: StatedShape::default() };
    for (place, title) in titles.iter().enumerate() {
        if title.contains(is_digit) {
            by_stem.entry(title.replace(is_digit, "")).or_default().push(place);
        } else {
            columns.push(single(place));
        }
    }
    for (stem, places) in by_stem {
        if places.len() >= SHORTEST_RUN {
            columns.push(run(stem, places, titles));
        } else {
            columns.extend(places.into_iter().map(single));
        }
    }
    columns.sort_by_key(|column| column.places.iter().min().copied());
    columns
}

fn run(stem: String, mut places: Vec<usize>, titles: &[String]) -> Column {
    let groups = |place: usize| titles[place].split(|mark: char| !mark.is_ascii_digit()).filter(|it| !it.is_empty());
    let numbers = |place: usize| groups(place).map(|it| it.parse().unwrap_or(usize::MAX)).collect_vec();
    let firsts = places.iter().map(|&place| numbers(place)[0]).minmax();
    // `p11, p12, p13, p21, ...` has gaps, so each digit is a coordinate.
    let has_gaps = firsts.into_option().is_some_and(|(first, last)| last - first >= places.len());
    let is_in_digits = has_gaps && places.iter().all(|&place| groups(place).map(str::len).eq([2]));
    let letters = stem.to_lowercase();
    let comes_before =
        |first: char, second: char| letters.rfind(first).zip(letters.rfind(second)).is_some_and(|(a, b)| a < b);
    let is_column_first = comes_before('x', 'y')
        || ["cr", "colrow", "columnrow"].iter().any(|it| letters.replace(['_', ' ', '-'], "").ends_with(it));
    let cell = |place: usize| match numbers(place)[..] {
        [number] if is_in_digits => (number / 10, number % 10),
        [.., col, row] if is_column_first => (row, col),
        [.., row, col] => (row, col),
        ref number => (0, number[0]),
    };
    places.sort_by_key(|&place| cell(place));
    let (rows, cols): (BTreeSet<usize>, BTreeSet<usize>) = places.iter().map(|&place| cell(place)).unzip();
    let shape = StatedShape { rows: Some(rows.len()), cols: Some(cols.len()) };
    Column { title: stem, places, shape: if rows.len() > 1 { shape } else { StatedShape::default() } }
}
