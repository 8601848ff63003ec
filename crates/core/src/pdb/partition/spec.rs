//! Partitions as users write them: a name, a drawing or tile lists.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{
    Partition,
    drawing::{drawing, read_file},
};
use crate::{
    Board, Result, Shape, bail, ensure, invalid,
    pdb::index::{Encoding, Grid, MAX_CELLS, cells_in},
    puzzle::name_tiles,
};

/// Each name, with the text of its file.
macro_rules! drawings {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../partitions/", $name, ".txt")))),*] };
}

/// The first for each shape is its default. Tile counts already name groups cut from bands, so a new drawing needs a
/// name of another form.
const NAMED: &[(&str, &str)] =
    drawings!["7-8", "6-6-3", "6-6-3-halves", "5-5-5", "4-4", "7-7", "6-6-6-6", "tuned-3x6", "tuned-4x5", "tuned-4x6"];

/// A partition as the user has named it, before it meets a shape and a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartitionSpec {
    source: Source,
    encoding: Encoding,
    /// The file that it was read from.
    pub file: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Source {
    Default,
    /// Tile counts. They pick a named drawing if the shape has one, and else groups of neighbours of those sizes.
    Name(Vec<usize>),
    Drawing(Partition),
    Tiles(Vec<Vec<usize>>),
}

impl PartitionSpec {
    /// The best partition for whatever shape it meets.
    pub const DEFAULT: PartitionSpec =
        PartitionSpec { source: Source::Default, encoding: Encoding::ZeroAware, file: None };

    /// Gives `None` for text that is not meant as a partition.
    pub fn parse(text: &str) -> Result<Option<PartitionSpec>> {
        let (encoding, text) = match text.strip_prefix("classic:") {
            Some(rest) => (Encoding::Classic, rest.trim()),
            None => (Encoding::ZeroAware, text),
        };
        let counts: Option<Vec<usize>> = text.split('-').map(|count| count.parse().ok()).collect();
        let source = match (counts, drawing_named(text)) {
            _ if text == "default" => Source::Default,
            (Some(counts), _) if counts.len() > 1 => Source::Name(counts),
            (_, Some(partition)) => Source::Drawing(partition),
            _ if Path::new(text).is_file() => Source::Drawing(read_file(Path::new(text))?),
            _ if text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains('.') => tile_lists(text)?,
            _ => return Ok(None),
        };
        let file = (matches!(source, Source::Drawing(_)) && Path::new(text).is_file()).then(|| text.into());
        Ok(Some(PartitionSpec { source, encoding, file }))
    }

    /// Classic tables of these patterns, which become the first groups of its partition.
    pub(crate) fn classic_lists<'a>(lists: impl IntoIterator<Item = &'a [u8]>) -> Result<PartitionSpec> {
        let lists = lists.into_iter().map(|tiles| tiles.iter().map(|&tile| tile.into()).collect());
        Ok(PartitionSpec { source: disjoint(lists.collect())?, encoding: Encoding::Classic, file: None })
    }

    /// Exactly this partition.
    pub fn drawn(partition: Partition) -> PartitionSpec {
        PartitionSpec { encoding: partition.encoding, source: Source::Drawing(partition), file: None }
    }

    /// Its drawing, if it has one of its own.
    pub fn drawing(&self) -> String {
        if let Source::Drawing(partition) = &self.source { partition.drawing() } else { String::new() }
    }

    /// Whether its tables ignore the blank.
    pub fn is_classic(&self) -> bool {
        self.encoding == Encoding::Classic
    }

    /// The shape that a drawing, or a named drawing, was made for.
    pub fn own_shape(&self) -> Option<Shape> {
        match &self.source {
            Source::Name(counts) => drawing_named(&join(counts)).map(|it| it.shape),
            Source::Drawing(partition) => Some(partition.shape),
            Source::Default | Source::Tiles(_) => None,
        }
    }

    /// Whether it gives only the patterns' sizes, and names no drawing.
    pub fn is_cut_to_counts(&self) -> bool {
        matches!(self.source, Source::Name(_)) && self.own_shape().is_none()
    }

    /// Tile lists mean other cells for each goal.
    pub fn depends_on_goal(&self) -> bool {
        matches!(self.source, Source::Tiles(_))
    }

    /// The partition on this goal's board, unless it does not fit.
    pub fn for_goal(&self, goal: &Board) -> Result<Partition> {
        let shape = goal.shape();
        let encoding = self.encoding;
        ensure!(
            shape.cells() <= MAX_CELLS,
            "tables serve boards of up to {MAX_CELLS} cells, and {shape} has {}; larger boards use \
                 linear-conflict, which needs none",
            shape.cells()
        );

        let partition = match &self.source {
            Source::Default => named()
                .find_map(|(_, partition)| partition.turned_onto(shape))
                .unwrap_or_else(|| Partition::in_bands(shape, &default_sizes(shape), encoding)),
            Source::Name(counts) => match drawing_named(&join(counts)).and_then(|it| it.turned_onto(shape)) {
                Some(partition) => partition,
                None => cut_to_counts(counts, shape, encoding)?,
            },
            Source::Drawing(partition) => partition
                .turned_onto(shape)
                .ok_or_else(|| invalid!("the partition is drawn for {}, and the board is {shape}", partition.shape))?,
            Source::Tiles(lists) => lay_out_tiles(lists, goal)?,
        };
        Ok(Partition { encoding, ..partition })
    }

    /// Partitions of a shape by name, from the strongest down to the smallest.
    pub fn names_for(shape: Shape) -> Vec<String> {
        let drawn = named().filter(|(_, partition)| partition.shape.upright() == shape.upright());
        // This one is kept for those who have used it, and is weaker than smaller ones.
        let drawn = drawn.filter(|(name, _)| *name != "6-6-3-halves");
        let tiles = shape.cells() - 1;
        let even_splits = (default_sizes(shape).len().max(2)..=tiles)
            .map(|groups| join(&(0..groups).map(|at| (tiles + at) / groups).collect_vec()));
        drawn.map(|(name, _)| name.to_owned()).chain(even_splits).collect()
    }
}

fn named() -> impl Iterator<Item = (&'static str, Partition)> {
    NAMED.iter().map(|&(name, text)| (name, drawing(text, name).expect("named drawings are tested")))
}

fn drawing_named(wanted: &str) -> Option<Partition> {
    let (name, text) = NAMED.iter().find(|(name, _)| *name == wanted)?;
    drawing(text, name).ok()
}

fn join(counts: &[usize]) -> String {
    counts.iter().join("-")
}

/// The largest groups whose tables stay within a few hundred megabytes. Odd cells go to the two ends,
/// which mirror each other and so share tables.
fn default_sizes(shape: Shape) -> Vec<usize> {
    let cells = shape.cells();
    let groups = cells.div_ceil(match cells {
        ..=16 => 8,
        17..=21 => 7,
        22..=25 => 6,
        _ => 5,
    });
    let mut sizes = vec![cells / groups; groups];
    for odd in 0..cells % groups {
        sizes[if odd % 2 == 0 { odd / 2 } else { groups - 1 - odd / 2 }] += 1;
    }
    sizes
}

/// Patterns that have these numbers of tiles, wherever the blank's home is.
fn cut_to_counts(counts: &[usize], shape: Shape, encoding: Encoding) -> Result<Partition> {
    let total = counts.iter().copied().fold(0, usize::saturating_add);
    let tiles = shape.cells() - 1;
    ensure!(
        total == tiles && !counts.contains(&0),
        "partition {} does not split the {tiles} tiles of a {shape} board",
        join(counts)
    );
    let mut sizes = counts.to_vec();
    let smallest = sizes.iter().position_min().expect("a name has two counts or more");
    sizes[smallest] += 1;
    let mut partition = Partition::in_bands(shape, &sizes, encoding);
    // Among equal groups any one can hold the home. Otherwise the blank needs a cell of its own.
    if !sizes.iter().all_equal() {
        let spare = cells_in(partition.groups[smallest]).min_by_key(|&cell| shape.legal_moves(cell).count_ones());
        partition.groups[smallest] ^= spare.map_or(0, |cell| 1 << cell);
        partition.spare = spare;
    }
    Ok(partition)
}

/// Lists such as `1,2,3/4-8`.
fn tile_lists(text: &str) -> Result<Source> {
    let mut lists = Vec::new();
    for list in text.split('/') {
        let mut tiles = Vec::new();
        for item in list.split([',', ' ']).filter(|item| !item.is_empty()) {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            match (first.parse::<u16>(), last.parse::<u16>()) {
                (Ok(first), Ok(last)) if first <= last => tiles.extend((first..=last).map(usize::from)),
                _ => bail!("`{item}` is not a tile, in partition {text}"),
            }
        }
        lists.push(tiles);
    }
    disjoint(lists)
}

fn disjoint(lists: Vec<Vec<usize>>) -> Result<Source> {
    ensure!(!lists.iter().any(Vec::is_empty), "the partition has a pattern with no tiles");
    let repeated = lists.iter().flatten().sorted_unstable().duplicates().collect_vec();
    ensure!(repeated.is_empty(), "the partition repeats {}; patterns must not overlap", name_tiles(&repeated));
    Ok(Source::Tiles(lists))
}

/// A tile in no list is a pattern by itself, which amounts to its Manhattan distance.
fn lay_out_tiles(lists: &[Vec<usize>], goal: &Board) -> Result<Partition> {
    let shape = goal.shape();
    let cell_of = goal.cells_by_tile();
    let foreign = lists.iter().flatten().filter(|&tile| !(1..shape.cells()).contains(tile)).collect_vec();
    ensure!(
        foreign.is_empty(),
        "the partition names {}, but a {shape} board has tiles 1 to {}",
        name_tiles(&foreign),
        shape.cells() - 1
    );
    let cells_of = |list: &Vec<usize>| list.iter().map(|&tile| 1_u32 << cell_of[tile]).sum();
    let mut groups = lists.iter().map(cells_of).collect_vec();
    let unlisted = Grid::new(shape).all ^ groups.iter().sum::<u32>() ^ 1 << goal.blank();
    groups.extend(cells_in(unlisted).map(|cell| 1 << cell));
    Ok(Partition { shape, groups, spare: Some(goal.blank()), encoding: Encoding::ZeroAware })
}
