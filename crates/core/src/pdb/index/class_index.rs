//! Numbers the entries of a class table.
//!
//! Each class in turn takes a set of the cells that are still free, which is ranked among all such sets. Those ranks are
//! the digits of the entry's number, and the blank is its last digit.

use std::array;

use itertools::Itertools;

use super::{
    class_id::{ClassId, MAX_CLASS_CELLS, MAX_CLASS_TILES, Measure},
    class_quarters::Quarters,
};
use crate::Shape;

/// A smaller table is built in less time than its [`Quarters`] would save.
const PLACINGS_WORTH_QUARTERS: usize = 100_000;

/// `CHOOSE[k][n]` is the number of ways to choose k + 1 of n things.
static CHOOSE: [[u64; 128]; MAX_CLASS_TILES] = {
    let mut choose = [[0; 128]; MAX_CLASS_TILES];
    let mut n = 1;
    while n <= MAX_CLASS_CELLS {
        let mut k = 0;
        while k < MAX_CLASS_TILES {
            choose[k][n] = choose[k][n - 1] + if k == 0 { 1 } else { choose[k - 1][n - 1] };
            k += 1;
        }
        n += 1;
    }
    choose
};

/// Where the seen tiles and the blank are. Cells are *places*: their numbers as they are read along `axis`.
#[derive(Clone, Copy)]
pub struct Placing {
    /// Class by class.
    pub tiles: [u8; MAX_CLASS_TILES],
    pub blank: u8,
    /// 0 reads row by row. 1 reads column by column, and is used only for a run that is to be vertical.
    pub axis: usize,
}

pub struct ClassIndex {
    pub id: ClassId,
    /// By class: its size, and the number of sets that it can take.
    digits: Vec<(usize, usize)>,
    pub tiles: usize,
    /// By axis: the first entry, and the values of the blank's digit.
    pub starts: [usize; 2],
    pub blank_values: [usize; 2],
    /// By axis, then by place.
    lines: [[u8; MAX_CLASS_CELLS]; 2],
    pub quarters: Option<Quarters>,
    pub len: usize,
}

impl ClassIndex {
    /// The table must be of a size that memory could hold.
    pub fn new(id: ClassId) -> ClassIndex {
        let shape = id.shape;
        let is_runs = id.measure == Measure::Runs;
        let mut free = shape.cells() - usize::from(is_runs);
        let digit = |size: usize| {
            free -= size;
            (size, CHOOSE[size - 1][free + size] as usize)
        };
        let digits = id.classes.iter().map(|class| usize::from(class.size)).map(digit).collect_vec();
        let placings: usize = digits.iter().map(|&(_, sets)| sets).product();
        let blank_values = if is_runs { [shape.rows(), shape.cols()] } else { [free, 0] };
        let has_quarters = shape.cells() <= 16 && placings >= PLACINGS_WORTH_QUARTERS;
        ClassIndex {
            tiles: id.tiles(),
            quarters: has_quarters.then(|| Quarters::new(&digits, |k, n| CHOOSE[k][n])).flatten(),
            digits,
            starts: [0, placings * blank_values[0]],
            blank_values,
            lines: [shape.cols(), shape.rows()].map(|length| array::from_fn(|place| (place / length) as u8)),
            len: placings * (blank_values[0] + blank_values[1]),
            id,
        }
    }

    /// The board as it is read along an axis.
    pub fn shape_along(&self, axis: usize) -> Shape {
        if axis == 0 { self.id.shape } else { self.id.shape.transposed() }
    }

    /// The entry for a blank at this place. `place_of` gives the place of each seen tile.
    #[inline(always)]
    pub fn entry(&self, axis: usize, blank: u8, place_of: impl Fn(usize) -> u8) -> usize {
        let axis = axis % 2;
        let blank = usize::from(blank) % MAX_CLASS_CELLS;
        let is_runs = self.id.measure == Measure::Runs;
        if let Some(quarters) = &self.quarters {
            let word = quarters.word(place_of);
            let below = (1 << (2 * blank % 32)) - 1;
            let (word, last) = match is_runs {
                true => (word & below | word >> 2 & !below, self.lines[axis][blank].into()),
                false => (word, (!(word | word >> 1) & 0x5555_5555 & below).count_ones() as usize),
            };
            return self.starts[axis] + quarters.number(word) * self.blank_values[axis] + last;
        }
        // With the blank's place taken from the start, sliding it along its line changes no digit.
        let mut taken = u64::from(is_runs) << blank;
        let mut number = 0;
        let mut first = 0;
        for &(size, sets) in &self.digits {
            let (set, rank) = set_and_rank(size, first, taken, &place_of);
            (number, taken, first) = (number * sets + rank, taken | set, first + size);
        }
        let last = if is_runs { self.lines[axis][blank].into() } else { free_below(taken, 1 << blank) };
        self.starts[axis] + number * self.blank_values[axis] + last
    }

    #[inline(always)]
    pub fn entry_of(&self, placing: &Placing) -> usize {
        self.entry(placing.axis, placing.blank, |tile| placing.tiles[tile])
    }
}

/// How many places below this bit are not taken.
#[inline(always)]
fn free_below(taken: u64, bit: u64) -> usize {
    (bit.wrapping_sub(1) & !taken).count_ones() as usize
}

/// The places of the `size` tiles from `first` on, and the rank of that set among the sets of free places.
#[inline(always)]
fn set_and_rank(size: usize, first: usize, taken: u64, place_of: &impl Fn(usize) -> u8) -> (u64, usize) {
    let (mut set, mut rank) = (0_u64, 0);
    for tile in first..first + size {
        set |= 1 << (place_of(tile % MAX_CLASS_TILES) % 64);
    }
    if size == 1 {
        return (set, free_below(taken, set));
    }
    let mut rest = set;
    for choose in &CHOOSE[..size] {
        rank += choose[free_below(taken, rest & rest.wrapping_neg())] as usize;
        rest &= rest.wrapping_sub(1);
    }
    (set, rank)
}

/// Goes back from entries to placings, as only building and verifying do.
pub struct Unranker<'a> {
    index: &'a ClassIndex,
    /// By class, then by rank: which of the free places its set has, in rising order.
    sets: Vec<Vec<u8>>,
}

impl<'a> Unranker<'a> {
    pub fn new(index: &'a ClassIndex) -> Self {
        let list = |&(size, sets): &(usize, usize)| {
            let (mut set, mut list): (Vec<u8>, _) = ((0..size as u8).collect(), Vec::with_capacity(size * sets));
            for _ in 0..sets {
                list.extend(&set);
                // The lowest member that can rise does, and those below it go back to the bottom.
                let rising = (0..size - 1).find(|&at| set[at] + 1 < set[at + 1]).unwrap_or(size - 1);
                set[rising] += 1;
                for (at, place) in set[..rising].iter_mut().enumerate() {
                    *place = at as u8;
                }
            }
            list
        };
        Unranker { index, sets: index.digits.iter().map(list).collect() }
    }

    /// A placing that has this entry. For runs, its blank is at the start of its line.
    ///
    /// Decoding starts from the last digit. Each place that an earlier class took pushes up the later places at or above it.
    #[inline(always)]
    pub fn placing(&self, entry: usize) -> Placing {
        let index = self.index;
        let is_runs = self.index.id.measure == Measure::Runs;
        let axis = usize::from(entry >= index.starts[1]);
        let within = entry - index.starts[axis];
        let mut number = within / index.blank_values[axis];
        let last = (within % index.blank_values[axis]) as u8;
        // Unused tiles stay far off the board.
        let mut tiles = [u8::MAX; MAX_CLASS_TILES];
        let mut blank = last;
        let mut end = index.tiles;
        for (&(size, sets), list) in index.digits.iter().zip(&self.sets).rev() {
            let set = &list[number % sets * size..][..size];
            for &place in set {
                make_room(&mut tiles, place);
                blank += u8::from(blank >= place);
            }
            (number, end) = (number / sets, end - size);
            for (tile, &place) in (end as u8..).zip(set) {
                // Writing every byte keeps the array in one vector.
                for (at, old) in tiles.iter_mut().enumerate() {
                    *old = if at as u8 == tile { place } else { *old };
                }
            }
        }
        if is_runs {
            blank = last * index.shape_along(axis).cols() as u8;
            make_room(&mut tiles, blank);
        }
        Placing { tiles, blank, axis }
    }
}

#[inline(always)]
fn make_room(places: &mut [u8; MAX_CLASS_TILES], taken: u8) {
    for place in places {
        *place = place.saturating_add(u8::from(*place >= taken));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pdb::index::TileClass;

    #[test]
    fn both_ways_to_number_a_placing_give_the_entry_that_it_came_from() {
        for (shape, sizes) in [("4x4", &[4, 4, 3][..]), ("4x4", &[1, 5, 6]), ("5x3", &[3, 3, 3]), ("7x2", &[2, 5, 3])] {
            for measure in [Measure::Moves, Measure::Runs] {
                let classes = sizes.iter().map(|&size| TileClass { ends: 1, required: 0, size, weight: 1 }).collect();
                let id = ClassId { shape: shape.parse().unwrap(), measure, blank_ends: 1, classes };
                let quick = ClassIndex::new(id.clone());
                let plain = ClassIndex { quarters: None, ..ClassIndex::new(id) };
                assert!(quick.quarters.is_some() && quick.len as f64 == quick.id.entries().round());
                let unranker = Unranker::new(&plain);
                for entry in (0..plain.len).step_by(997).chain([plain.len - 1]) {
                    let placing = unranker.placing(entry);
                    assert_eq!([quick.entry_of(&placing), plain.entry_of(&placing)], [entry; 2]);
                }
            }
        }
    }
}
