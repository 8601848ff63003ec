//! Chooses a problem's tables, from its goal and cost alone.
//!
//! One table that sees every class of the goal is exact, and is taken wherever it fits. Otherwise the classes are put in
//! several orders, and each order is cut into tables that do fit.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    bounds::MOST_ADDENDS,
    layout::{Layout, Layouts},
};
use crate::{
    Shape,
    pdb::index::{MAX_CLASS_CELLS, MAX_CLASS_TILES, Measure},
    puzzle::Rules,
};

/// The most entries, of a byte each, in an exact table, in one that merges classes, and in any other.
const EXACT_ENTRIES: f64 = 270e6;
const MERGED_ENTRIES: f64 = 130e6;
const OTHER_ENTRIES: f64 = 65e6;
/// A board this small is solved at once with small tables, so large ones would only cost their build.
const SMALL_BOARD_CELLS: usize = 12;
const SMALL_BOARD_ENTRIES: f64 = 10e6;
/// The most tables that see only some of the classes and do not add up.
const MOST_WINDOWS: usize = 4;

/// The tiles of one class of the goal, and its first cell.
#[derive(Clone)]
struct Class {
    tiles: Vec<u8>,
    home: usize,
}

/// The key by which a cell is sorted.
type Order = fn(Shape, usize) -> (usize, usize);

/// Orders of the cells in which neighbours stay together: by rows, by columns, along bands of two of either, and ring by
/// ring from the middle.
const ORDERS: [Order; 5] = [
    |shape, cell| shape.locate(cell),
    |shape, cell| (shape.locate(cell).1, shape.locate(cell).0),
    |shape, cell| along_band(shape.locate(cell), shape.rows()),
    |shape, cell| along_band((shape.locate(cell).1, shape.locate(cell).0), shape.cols()),
    by_ring,
];

/// Each ring is read clockwise, from the middle of its left side.
fn by_ring(shape: Shape, cell: usize) -> (usize, usize) {
    let (row, col) = shape.locate(cell);
    let depth = row.min(col).min(shape.rows() - 1 - row).min(shape.cols() - 1 - col);
    let down = (2 * row + 1) as f64 - shape.rows() as f64;
    let across = (2 * col + 1) as f64 - shape.cols() as f64;
    (shape.cells() - depth, (1e3 * (down.atan2(across) + 4.0)) as usize)
}

/// Bands run to and fro, so that one ends beside the start of the next.
fn along_band((along, across): (usize, usize), length: usize) -> (usize, usize) {
    (across / 2, if across / 2 % 2 == 0 { along } else { length - along })
}

struct Planner<'a> {
    rules: &'a Rules,
    classes: Vec<Class>,
    /// No table may have more.
    most_entries: f64,
}

/// The default tables, made smaller and smaller until their files fit any budget of bytes.
pub fn default_layouts(rules: &Rules, budget: Option<u64>) -> Layouts {
    let fits = |views: &Layouts| {
        let ids: BTreeSet<_> = views.iter().flatten().map(|layout| &layout.id).collect();
        budget.is_none_or(|bytes| ids.iter().map(|id| id.entries() + 5e3).sum::<f64>() <= bytes as f64)
    };
    let limits = (0..16)
        .map(|halvings| EXACT_ENTRIES / f64::from(1 << halvings))
        .filter(|_| rules.shape.cells() <= MAX_CLASS_CELLS);
    limits.map(|most_entries| layouts_within(rules, most_entries)).find(fits).unwrap_or_default()
}

fn layouts_within(rules: &Rules, most_entries: f64) -> Layouts {
    let planner = Planner::new(rules, most_entries);
    let is_even = rules.has_even_weights();
    let measure = if rules.is_multi_tile { Measure::Runs } else { Measure::Moves };
    let named: usize = planner.classes.iter().map(|class| class.tiles.len()).sum();
    let largest = planner.classes.iter().map(|class| class.tiles.len()).max().unwrap_or(0);
    // Then most moves are of tiles that need go nowhere, and only tables that count every move see them.
    let is_sparse = 2 * (named - largest) < rules.shape.cells() - 1;
    let groups = planner.classes.iter().map(|class| class.tiles.clone()).collect_vec();
    let exact = planner.fitting(measure, &groups, EXACT_ENTRIES).filter(|_| is_even || is_sparse);

    let mut views: Layouts = match exact {
        Some(exact) => vec![vec![exact]],
        None if is_sparse => planner.merged(measure, 2).chain(planner.windows(measure)).map(|it| vec![it]).collect(),
        None if rules.is_multi_tile => planner.merged(measure, ORDERS.len()).map(|it| vec![it]).collect(),
        None => Vec::new(),
    };
    if !rules.is_multi_tile && (!is_even || views.is_empty()) {
        views.extend(ORDERS[2..4].iter().map(|&order| planner.addends(order)));
    }
    views.into_iter().filter(|view| !view.is_empty()).unique().collect()
}

impl<'a> Planner<'a> {
    fn new(rules: &'a Rules, most_entries: f64) -> Self {
        let mut classes: Vec<Class> = Vec::new();
        for (home, class) in rules.wanted.iter().enumerate() {
            if class.is_some() && *class != rules.classes[0] && !rules.wanted[..home].contains(class) {
                let tiles = (0..rules.classes.len()).filter(|&tile| rules.classes[tile] == *class);
                classes.push(Class { tiles: tiles.map(|tile| tile as u8).collect(), home });
            }
        }
        Planner { rules, classes, most_entries }
    }

    fn fitting(&self, measure: Measure, groups: &[Vec<u8>], entries: f64) -> Option<Layout> {
        let entries = if self.rules.shape.cells() <= SMALL_BOARD_CELLS { SMALL_BOARD_ENTRIES } else { entries };
        let layout = Layout::new(self.rules, measure, groups);
        (layout.tiles.len() <= MAX_CLASS_TILES && layout.id.entries() <= entries.min(self.most_entries))
            .then_some(layout)
    }

    /// The classes' tiles in this order. A class that no table could hold is cut into pieces.
    fn in_order(&self, order: Order) -> Vec<Vec<u8>> {
        let mut classes = self.classes.clone();
        classes.sort_by_cached_key(|class| order(self.rules.shape, class.home));
        let fits = |tiles: &[u8]| self.fitting(Measure::Excess, &[tiles.to_vec()], OTHER_ENTRIES).is_some();
        let pieces = |class: Class| {
            let size = (1..=class.tiles.len()).take_while(|&size| fits(&class.tiles[..size])).last().unwrap_or(1);
            class.tiles.chunks(size).map(<[u8]>::to_vec).collect_vec()
        };
        classes.into_iter().flat_map(pieces).collect()
    }

    /// How many of the first groups one table can see.
    fn room(&self, measure: Measure, groups: &[Vec<u8>], entries: f64) -> usize {
        (1..=groups.len()).rev().find(|&count| self.fitting(measure, &groups[..count], entries).is_some()).unwrap_or(0)
    }

    /// For each of the first `orders`, a table whose classes are runs of that order. The runs are as short as will let
    /// it see all the tiles, and failing that it sees as many as it can.
    fn merged(&self, measure: Measure, orders: usize) -> impl Iterator<Item = Layout> {
        ORDERS[..orders].iter().filter_map(move |&order| {
            let classes = self.in_order(order);
            let with_runs_of =
                |length: usize| -> Vec<Vec<u8>> { classes.chunks(length).map(<[Vec<u8>]>::concat).collect() };
            let side = self.rules.shape.rows().max(self.rules.shape.cols());
            // On a board that one table can cover in three runs, that beats seeing only some tiles.
            let lengths = 1..=if self.rules.shape.cells() <= 16 { side.max(classes.len().div_ceil(3)) } else { side };
            let longest = with_runs_of(*lengths.end());
            let whole =
                lengths.into_iter().find_map(|length| self.fitting(measure, &with_runs_of(length), MERGED_ENTRIES));
            let part = || Layout::new(self.rules, measure, &longest[..self.room(measure, &longest, MERGED_ENTRIES)]);
            Some(whole.unwrap_or_else(part)).filter(|layout| !layout.tiles.is_empty())
        })
    }

    /// Tables that each see a stretch of the classes, unmerged. The stretches overlap, and wrap round.
    fn windows(&self, measure: Measure) -> impl Iterator<Item = Layout> {
        let classes = self.in_order(ORDERS[0]);
        let stride = classes.len().div_ceil(MOST_WINDOWS).max(1);
        (0..classes.len()).step_by(stride).map(move |start| {
            let turned = [&classes[start..], &classes[..start]].concat();
            Layout::new(self.rules, measure, &turned[..self.room(measure, &turned, OTHER_ENTRIES)])
        })
    }

    /// Disjoint tables of excesses. The order starts from its heavier end, so that the tiles left over are light.
    fn addends(&self, order: Order) -> Vec<Layout> {
        let mut classes = self.in_order(order);
        let weight = |classes: &[Vec<u8>]| {
            classes.concat().iter().map(|&tile| self.rules.weights[usize::from(tile)]).sum::<u64>()
        };
        let front = &classes[..classes.len() / 2];
        let back = &classes[classes.len().div_ceil(2)..];
        if weight(back) > weight(front) {
            classes.reverse();
        }
        let mut rest = &classes[..];
        let mut addends = Vec::new();
        while !rest.is_empty() && addends.len() < MOST_ADDENDS / 2 {
            let groups;
            (groups, rest) = rest.split_at(self.room(Measure::Excess, rest, OTHER_ENTRIES).max(1));
            addends.push(Layout::new(self.rules, Measure::Excess, groups));
        }
        addends
    }
}
