//! Partition files: a grid with one label for each pattern.

use std::{fs::File, io::Read, path::Path};

use itertools::Itertools;

use super::Partition;
use crate::{
    Result, Shape, bail, ensure, invalid,
    pdb::index::{Encoding, MAX_CELLS},
};

const MAX_FILE_BYTES: u64 = 64 << 10;

pub fn read_file(path: &Path) -> Result<Partition> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
    let name = path.display().to_string();
    read.map_err(|cause| invalid!("{name}: cannot read a partition: {cause}"))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => drawing(&text, &name),
        _ => Err(invalid!("{name}: cannot read a partition: it is not UTF-8 text")),
    }
}

/// A grid with one label for each pattern, and at most one blank.
pub fn drawing(text: &str, file: &str) -> Result<Partition> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default();
        let words = line.split(|c: char| c.is_whitespace() || ",;|".contains(c)).filter(|word| !word.is_empty());
        let labels: Vec<String> = match words.collect_vec()[..] {
            [] => continue,
            [packed] => packed.chars().map(String::from).collect(),
            ref words => words.iter().map(|&word| word.to_owned()).collect(),
        };
        if let Some(first) = rows.first().filter(|first| first.len() != labels.len()) {
            bail!("{file}:{number}: this row has {} cells and the first has {}", labels.len(), first.len());
        }
        rows.push(labels);
    }

    let shape = Shape::new(rows.len(), rows.first().map_or(0, Vec::len)).ok().filter(|it| it.cells() <= MAX_CELLS);
    let shape = shape.ok_or(invalid!("{file}: a partition is drawn as a grid of labels, from 2x2 up to 32 cells"))?;
    let cells_of = |label| rows.iter().flatten().positions(|other| other == label).map(|cell| 1 << cell).sum();
    let groups = rows.iter().flatten().unique().map(|label| (label.as_str(), cells_of(label)));
    // Patterns may be numbered from 0, or lettered x, so those are the blank only when they stand alone.
    let is_blank = |&(label, cells): &(&str, u32)| {
        [".", "_", "-", "-1"].contains(&label) || ["0", "x", "X"].contains(&label) && cells.count_ones() == 1
    };
    let (blanks, groups): (Vec<_>, Vec<_>) = groups.partition(is_blank);
    let blanks: u32 = blanks.iter().map(|&(_, cells)| cells).sum();
    ensure!(blanks.count_ones() <= 1, "{file}: more than one cell is drawn as the blank");
    let spare = (blanks != 0).then(|| blanks.trailing_zeros() as usize);
    let groups = groups.into_iter().map(|(_, cells)| cells).collect();
    Ok(Partition { shape, groups, spare, encoding: Encoding::ZeroAware })
}

impl Partition {
    /// The text of its file.
    pub fn drawing(&self) -> String {
        let labels = ('a'..='w').chain('A'..='W');
        let label = |cell: usize| {
            self.groups
                .iter()
                .zip(labels.clone())
                .find(|(group, _)| *group >> cell & 1 == 1)
                .map_or('.', |(_, label)| label)
        };
        (0..self.shape.cells())
            .flat_map(|cell| [label(cell), if (cell + 1) % self.shape.cols() == 0 { '\n' } else { ' ' }])
            .collect()
    }
}
