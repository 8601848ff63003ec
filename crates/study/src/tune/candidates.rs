//! The partitions that are worth a measurement, likeliest first. Nothing here knows of any published one.

use std::{cmp::Reverse, collections::HashMap};

use itertools::{Itertools, iproduct};
use taquin_core::{Encoding, Grid, Move, Partition, Shape, TableKey, TablePlan, cells_in};

/// The batched search holds patterns of up to this many tiles.
const MOST_TILES: usize = 8;

pub struct Candidates {
    grid: Grid,
    blank: usize,
    budget: u64,
    /// The size of a table, by its number of tiles.
    bytes: HashMap<usize, u64>,
}

impl Candidates {
    pub fn new(shape: Shape, blank: usize, budget: u64) -> Self {
        Candidates { grid: Grid::new(shape), blank, budget, bytes: HashMap::new() }
    }

    /// The bytes of the tables with which a partition serves every goal.
    pub fn bytes(&mut self, partition: &Partition) -> u64 {
        let size = |id| TablePlan::new(&[TableKey::Pattern(id)], [true], false).disk_bytes;
        partition
            .tables(0..partition.shape.cells(), true)
            .into_iter()
            .map(|id| *self.bytes.entry(id.tiles()).or_insert_with(|| size(id)))
            .sum()
    }

    pub fn fits(&mut self, partition: &Partition) -> bool {
        self.bytes(partition) <= self.budget
    }

    /// Where to draw the blank. Every goal's tables are fewest if that cell is near all the others, and an oblong board
    /// has a second view only if a flip suits the goal as well, which needs a middle cell or none.
    fn spares(&self) -> Vec<Option<usize>> {
        let rows = self.grid.shape.rows();
        let cols = self.grid.shape.cols();
        let middle = Some(rows / 2 * cols + cols / 2).filter(|&cell| cell != self.blank);
        let middle = middle.filter(|_| rows % 2 == 1 || cols % 2 == 1);
        middle.map(Some).into_iter().chain((rows != cols).then_some(None)).chain([Some(self.blank)]).collect()
    }

    fn partition(&self, mut groups: Vec<u32>, spare: Option<usize>) -> Partition {
        groups.retain(|&group| group != 0);
        groups.sort_unstable();
        Partition { shape: self.grid.shape, groups, spare, encoding: Encoding::ZeroAware }
    }

    /// A screen that needs no tables. Tiles get in each other's way when their homes are near, and a table sees that only
    /// if it holds both. So this counts the pairs in each group, the nearer the more.
    fn cohesion(&self, partition: &Partition) -> u32 {
        let within = |&group: &u32| {
            let pairs = cells_in(group).flat_map(|first| cells_in(group).map(move |second| (first, second)));
            pairs
                .map(|(first, second)| [0, 6, 2, 1].get(self.grid.shape.distance(first, second) as usize).unwrap_or(&0))
                .sum::<u32>()
        };
        partition.groups.iter().map(within).sum()
    }

    fn best_first(&self, mut partitions: Vec<Partition>) -> Vec<Partition> {
        partitions.sort_by_cached_key(|partition| (Reverse(self.cohesion(partition)), partition.groups.clone()));
        partitions.dedup();
        partitions
    }

    /// Walks over the board that keep neighbours together: along rows or columns, in bands of up to three, from any corner.
    fn walks(&self, spare: Option<usize>) -> Vec<Vec<usize>> {
        let shape = self.grid.shape;
        let mut walks = Vec::new();
        for (symmetry, band, turns_back) in iproduct!(0..8, 1..=3, [false, true]) {
            let mut walk = (0..shape.cells()).filter(|&cell| Some(cell) != spare).collect_vec();
            walk.sort_by_key(|&cell| {
                let (row, col) = shape.locate(cell);
                let row = if symmetry & 1 == 0 { row } else { shape.rows() - 1 - row };
                let col = if symmetry & 2 == 0 { col } else { shape.cols() - 1 - col };
                let (across, along) = if symmetry & 4 == 0 { (row, col) } else { (col, row) };
                (
                    across / band,
                    if turns_back && across / band % 2 == 1 { shape.cells() - along } else { along },
                    across,
                )
            });
            walks.push(walk);
        }
        walks
    }

    /// Walks round the middle of the board, from each cell on. Cut up, they give blocks like the vanes of a pinwheel.
    fn circuits(&self, spare: Option<usize>) -> Vec<Vec<usize>> {
        let shape = self.grid.shape;
        let angle = |&cell: &usize| {
            let (row, col) = shape.locate(cell);
            let down = (2 * row + 1) as f64 - shape.rows() as f64;
            let across = (2 * col + 1) as f64 - shape.cols() as f64;
            (1e3 * down.atan2(across)) as i32
        };
        let circuit = (0..shape.cells()).filter(|&cell| Some(cell) != spare).sorted_by_key(angle).collect_vec();
        (0..circuit.len()).map(|start| [&circuit[start..], &circuit[..start]].concat()).collect()
    }

    /// The partitions to start from. The ways to draw the blank take turns.
    pub fn seeds(&mut self) -> Vec<Partition> {
        let lists = self.spares().into_iter().map(|spare| self.seeds_with(spare)).collect_vec();
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        (0..longest).flat_map(|rank| lists.iter().filter_map(move |list| list.get(rank).cloned())).collect()
    }

    /// Each walk, cut into the largest groups that fit the budget: some of one size, and the rest of one less or as left.
    fn seeds_with(&mut self, spare: Option<usize>) -> Vec<Partition> {
        let tiles = self.grid.shape.cells() - usize::from(spare.is_some());
        let mut splits: Vec<Vec<usize>> = Vec::new();
        for largest in (1..=MOST_TILES.min(tiles.saturating_sub(1))).rev() {
            for large_groups in (1..=tiles / largest).rev() {
                let rest = tiles - large_groups * largest;
                let smaller = (largest - 1).max(1);
                splits
                    .push([vec![largest; large_groups], vec![smaller; rest / smaller], vec![rest % smaller]].concat());
            }
        }
        let walks = [self.walks(spare), self.circuits(spare)].concat();
        let mut seeds = Vec::new();
        let mut splits_that_fit = 0;
        for sizes in splits {
            let cut = |walk: &Vec<usize>| {
                let mut cells = walk.iter();
                let groups = sizes.iter().map(|&size| cells.by_ref().take(size).map(|cell| 1 << cell).sum());
                self.partition(groups.collect(), spare)
            };
            let mut cuts = self.best_first(walks.iter().map(cut).collect());
            cuts.retain(|partition| self.fits(partition));
            splits_that_fit += usize::from(!cuts.is_empty());
            seeds.extend(cuts);
            if splits_that_fit == 2 {
                break;
            }
        }
        self.best_first(seeds)
    }

    /// The partitions in which one tile has gone to another group, or two have changed places, and that are still in one piece.
    pub fn neighbours(&self, partition: &Partition) -> Vec<Partition> {
        let groups = &partition.groups;
        let mut neighbours = Vec::new();
        let spare = partition.spare.map_or(0, |cell| 1 << cell);
        let touches = |group: u32, cell: usize| {
            Move::ALL.iter().any(|&step| self.grid.shifted(group | spare, step) >> cell & 1 == 1)
        };
        let is_sound = |group: u32| {
            group.count_ones() as usize <= MOST_TILES
                && (group.count_ones() <= 1 || cells_in(group).all(|cell| touches(group, cell)))
        };
        for (giver, taker) in iproduct!(0..groups.len(), 0..groups.len()) {
            for given in cells_in(groups[giver]).filter(|_| giver != taker) {
                for changed in cells_in(groups[taker]).map(|taken| 1 << given | 1 << taken).chain([1 << given]) {
                    let mut next = groups.clone();
                    (next[giver], next[taker]) = (next[giver] ^ changed, next[taker] ^ changed);
                    neighbours.extend(
                        (is_sound(next[giver]) && is_sound(next[taker])).then(|| self.partition(next, partition.spare)),
                    );
                }
            }
        }
        self.best_first(neighbours)
    }
}
