//! What tells one class table from another.
//!
//! A class table sees only some of the tiles, and only as members of classes whose tiles it cannot tell apart. Every
//! solution of the real puzzle solves that simpler one, so its costs are lower bounds.

use itertools::Itertools;

use super::cells_in;
use crate::{Shape, puzzle::Symmetry};

/// Sets of cells are `u64` masks.
pub const MAX_CLASS_CELLS: usize = 64;
pub const MAX_CLASS_TILES: usize = 32;

/// What a class table's entries count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bincode::Encode, bincode::Decode)]
pub enum Measure {
    /// Every single-tile move, those of unseen tiles too. Such tables do not add up.
    Moves,
    /// Every multi-tile move after the next. The next slides the blank along a given line, so where on that line the
    /// blank stands is left out of the entry. Such tables do not add up.
    Runs,
    /// The weights of the seen tiles' moves, less those of their distances from home. Tables of disjoint tiles add up.
    Excess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bincode::Encode, bincode::Decode)]
pub struct TileClass {
    /// The cells in which its tiles may end.
    pub ends: u64,
    /// The cells in which one of them must end.
    pub required: u64,
    pub size: u8,
    pub weight: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId {
    pub shape: Shape,
    pub measure: Measure,
    /// The cells in which the blank may end.
    pub blank_ends: u64,
    pub classes: Vec<TileClass>,
}

impl ClassId {
    /// The one table that serves this one and all its turned and flipped forms. With it come the symmetry that carries
    /// the board onto it, and for each of its classes the place that the class had here.
    pub fn serving(&self) -> (ClassId, Symmetry, Vec<usize>) {
        let shape = self.shape.upright();
        let form = |symmetry: Symmetry| {
            let image = |set: u64| cells_in(set).map(|cell| 1 << symmetry.cell(cell)).sum();
            let turned =
                |class: &TileClass| TileClass { ends: image(class.ends), required: image(class.required), ..*class };
            let mut classes = self.classes.iter().map(turned).zip(0..).collect_vec();
            classes.sort_unstable();
            let (classes, places) = classes.into_iter().unzip();
            (ClassId { shape, measure: self.measure, blank_ends: image(self.blank_ends), classes }, symmetry, places)
        };
        Symmetry::between(self.shape, shape)
            .map(form)
            .min_by(|a, b| a.0.cmp(&b.0))
            .expect("every shape has an upright form")
    }

    pub fn tiles(&self) -> usize {
        self.classes.iter().map(|class| usize::from(class.size)).sum()
    }

    /// How many entries it has, of a byte each. A float keeps absurd tables from overflowing.
    pub fn entries(&self) -> f64 {
        let shape = self.shape;
        let is_runs = self.measure == Measure::Runs;
        let mut free = shape.cells() - usize::from(is_runs);
        let mut placings = 1.0;
        for nth in self.classes.iter().flat_map(|class| 1..=class.size) {
            placings = placings * free as f64 / f64::from(nth);
            free -= 1;
        }
        placings * if is_runs { shape.rows() + shape.cols() } else { free } as f64
    }

    /// Whether a file's header can mean this.
    pub fn is_sound(&self) -> bool {
        let is_on_board = |set: u64| set != 0 && (set.ilog2() as usize) < self.shape.cells();
        let is_class =
            |class: &TileClass| is_on_board(class.ends) && class.size > 0 && (1..128).contains(&class.weight);
        self.shape.cells() <= MAX_CLASS_CELLS
            && self.tiles() <= MAX_CLASS_TILES.min(self.shape.cells() - 1)
            && is_on_board(self.blank_ends)
            && self.classes.iter().all(is_class)
    }

    pub fn measure_name(&self) -> &'static str {
        ["moves", "runs", "excess"][self.measure as usize]
    }

    /// The header tells tables apart. The name's checksum only keeps their files apart.
    pub fn file_name(&self) -> String {
        let fields = bincode::encode_to_vec(
            (self.blank_ends, &self.classes),
            bincode::config::standard().with_fixed_int_encoding(),
        );
        let checksum = crc32fast::hash(&fields.expect("writing to memory cannot fail"));
        format!("{}-{}-{}-{checksum:08x}.pdb", self.shape, self.tiles(), self.measure_name())
    }
}
