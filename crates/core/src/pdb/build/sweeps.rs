//! Fills a table of excesses whose tiles can stand in many orders, by the method of Bellman and Ford.
//!
//! A *cohort* is a set of cells for the tiles, with one region of the blank. Which slides are possible does not depend on
//! the order of the tiles, so one slide lowers a cohort's values for all orders at once, on whole vectors. Sweeps over
//! the cohorts go on until no value falls.

use std::{array, iter, ops::Range};

use hashbrown::HashMap;
use parking_lot::RwLock;
use rayon::prelude::*;

use crate::{
    Result,
    pdb::{
        index::{ClassGraph, ClassId, Measure, Placing, cells_in, order},
        table::{OnProgress, UNREACHED},
    },
    sys::{Level, with_cpu},
};

/// With fewer orders the vectors are too short to pay, and more cannot be numbered in 16 bits.
const ORDERS_SERVED: Range<f64> = 24.0..65_536.0;
/// With fewer entries for each order, listing what slides do to the orders would take longer than the sweeps.
const FEWEST_ENTRIES_FOR_AN_ORDER: f64 = 500.0;

/// Whether sweeps build this table faster than Dijkstra's algorithm does.
pub fn suits(id: &ClassId) -> bool {
    let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
    let orders = id.classes.iter().fold(factorial(id.tiles()), |orders, class| orders / factorial(class.size.into()));
    id.measure == Measure::Excess
        && ORDERS_SERVED.contains(&orders)
        && id.entries() / orders >= FEWEST_ENTRIES_FOR_AN_ORDER
}

/// The memory that sweeps take beside the table, if they suit it: a byte for each placing of the tiles and each region
/// that it leaves. The mean is below three regions.
pub fn working_bytes(id: &ClassId) -> f64 {
    let blanks = (id.shape.cells() - id.tiles()) as f64;
    if suits(id) { id.entries() / blanks * blanks.min(3.0) } else { 0.0 }
}

/// The orders of the tiles, as their classes are read row by row.
struct Orders {
    /// By tile.
    classes: Vec<u8>,
    /// By an order's classes, at four bits each.
    numbers: HashMap<u128, u16>,
    /// By place, then by order: the class that stands there.
    class_at: Vec<Vec<u8>>,
    /// By the place that a tile leaves, the place that it takes, and the order: the order after that.
    moved: Vec<Vec<Vec<u16>>>,
}

impl Orders {
    fn new(id: &ClassId) -> Orders {
        let classes: Vec<u8> = (0..).zip(&id.classes).flat_map(|(class, it)| vec![class; it.size.into()]).collect();
        let next = |old: &Vec<u8>| {
            let mut new = old.clone();
            order::advance(&mut new);
            Some(new).filter(|new| new != old)
        };
        let list: Vec<Vec<u8>> = iter::successors(Some(classes.clone()), next).collect();
        let packed = |order: &[u8]| order.iter().rfold(0, |bits, &class| bits << 4 | u128::from(class));
        let numbers: HashMap<u128, u16> = list.iter().map(|order| packed(order)).zip(0..=u16::MAX).collect();
        let moved = |from: usize, to: usize| {
            let after = |order: &Vec<u8>| {
                let mut order = order.clone();
                let class = order.remove(from);
                order.insert(to, class);
                numbers[&packed(&order)]
            };
            // A slide passes less than a row of tiles.
            if from.abs_diff(to) < id.shape.cols() { list.iter().map(after).collect() } else { Vec::new() }
        };
        let places = 0..classes.len();
        Orders {
            class_at: places.clone().map(|place| list.iter().map(|order| order[place]).collect()).collect(),
            moved: places.clone().map(|from| places.clone().map(|to| moved(from, to)).collect()).collect(),
            classes,
            numbers,
        }
    }

    /// The cells of a placing's tiles, and the number of their order.
    #[inline(always)]
    fn locate(&self, placing: &Placing) -> (u64, usize) {
        let tiles = || placing.tiles.iter().zip(&self.classes);
        let set = tiles().fold(0, |set, (&cell, _)| set | 1 << cell);
        let packed =
            tiles().fold(0, |bits, (&cell, &class)| bits | u128::from(class) << (4 * order::place(set, cell.into())));
        (set, self.numbers[&packed].into())
    }
}

/// The tile in the cell `from` slides into the region, and so leads to the cohort `next`.
struct Slide {
    from: u8,
    to: u8,
    next: u32,
}

struct Cohort {
    set: u64,
    region: u64,
    slides: Vec<Slide>,
    row: RwLock<Row>,
}

struct Row {
    /// By order: the cheapest way to a goal that is known so far.
    values: Box<[u8]>,
    /// The last sweep in which a value fell.
    lowered_in: Option<u32>,
}

struct Sweeps<'a> {
    graph: &'a ClassGraph<'a>,
    orders: Orders,
    cohorts: Vec<Cohort>,
    by_set: HashMap<u64, Range<usize>>,
}

/// Gives every entry of the table its value.
pub fn fill(graph: &ClassGraph, values: &mut [u8], level: Level, on_progress: OnProgress) -> Result<()> {
    let sweeps = Sweeps::new(graph);
    graph.each_goal(&mut |entry| {
        let placing = graph.unranker.placing(entry);
        let (set, order) = sweeps.orders.locate(&placing);
        let mut row = sweeps.cohorts[sweeps.cohort_of(set, placing.blank)].row.write();
        (row.values[order], row.lowered_in) = (0, Some(0));
    });

    let count = sweeps.cohorts.len();
    let orders = sweeps.orders.numbers.len();
    for sweep in 1.. {
        // A sweep carries a value through any number of slides that go its way, so sweeps go to and fro.
        let lower = |buffers: &mut _, nth: usize| {
            let cohort = &sweeps.cohorts[if sweep % 2 == 0 { nth } else { count - 1 - nth }];
            with_cpu!(level, _cpu => sweeps.lower(cohort, sweep, buffers))
        };
        let buffers = || array::from_fn(|_| vec![0; orders]);
        if !(0..count).into_par_iter().map_init(buffers, lower).reduce(|| false, |some, more| some || more) {
            break;
        }
        // The number of sweeps is not known ahead, but is seldom above twenty.
        on_progress(1.0 - 0.9_f64.powi(sweep as i32))?;
    }

    let Sweeps { orders, cohorts, by_set, .. } = sweeps;
    let rows: Vec<_> = cohorts.into_iter().map(|cohort| (cohort.region, cohort.row.into_inner().values)).collect();
    let blanks = graph.index.id.shape.cells() - graph.index.tiles;
    values.par_chunks_mut(blanks).enumerate().for_each(|(nth, values)| {
        with_cpu!(level, _cpu => {
            let (set, order) = orders.locate(&graph.unranker.placing(nth * blanks));
            for (region, row) in &rows[by_set[&set].clone()] {
                for cell in cells_in(*region) { values[order::place(!set, cell)] = row[order]; }
            }
        })
    });
    Ok(())
}

impl<'a> Sweeps<'a> {
    fn new(graph: &'a ClassGraph<'a>) -> Self {
        let orders = Orders::new(&graph.index.id);
        let mut sweeps = Sweeps { graph, orders, cohorts: Vec::new(), by_set: HashMap::new() };
        graph.each_set(&mut |set| {
            let first = sweeps.cohorts.len();
            for region in graph.regions(set) {
                let row = Row { values: vec![UNREACHED; sweeps.orders.numbers.len()].into(), lowered_in: None };
                sweeps.cohorts.push(Cohort { set, region, slides: Vec::new(), row: row.into() });
            }
            sweeps.by_set.insert(set, first..sweeps.cohorts.len());
        });
        for at in 0..sweeps.cohorts.len() {
            let (&Cohort { set, region, .. }, mut slides) = (&sweeps.cohorts[at], Vec::new());
            for from in cells_in(set).map(|cell| cell as u8) {
                for to in graph.steps_into(region, from) {
                    slides.push(Slide { from, to, next: sweeps.cohort_of(set ^ 1 << from ^ 1 << to, from) as u32 });
                }
            }
            sweeps.cohorts[at].slides = slides;
        }
        sweeps
    }

    fn cohort_of(&self, set: u64, blank: u8) -> usize {
        let has_blank = |&at: &usize| self.cohorts[at].region >> blank & 1 == 1;
        self.by_set[&set].clone().find(has_blank).expect("every free cell is in a region")
    }

    /// Lowers a cohort's values to what its slides offer, and returns whether any fell. A value that falls is offered to
    /// every neighbour in the next sweep at the latest, so the result is the same in whatever order threads come.
    #[inline(always)]
    fn lower(&self, cohort: &Cohort, sweep: u32, [best, offers]: &mut [Vec<u8>; 2]) -> bool {
        best.copy_from_slice(&cohort.row.read().values);
        for &Slide { from, to, next } in &cohort.slides {
            let next = &self.cohorts[next as usize];
            let row = next.row.read();
            if row.lowered_in.is_none_or(|last| last + 1 < sweep) {
                continue;
            }
            let old_place = order::place(cohort.set, from.into());
            let new_place = order::place(next.set, to.into());
            if old_place == new_place {
                offers.copy_from_slice(&row.values);
            } else {
                let moved = &self.orders.moved[old_place][new_place];
                let values = &row.values[..];
                for (offer, &order) in offers.iter_mut().zip(moved) {
                    *offer = values[usize::from(order)];
                }
            }
            drop(row);
            let mut tile = 0;
            for (class, it) in (0..).zip(&self.graph.index.id.classes) {
                let excess = self.graph.excess(tile, from, to).min(UNREACHED.into()) as u8;
                tile += usize::from(it.size);
                if excess > 0 {
                    for (offer, &sliding) in offers.iter_mut().zip(&self.orders.class_at[old_place]) {
                        *offer = offer.saturating_add(if sliding == class { excess } else { 0 });
                    }
                }
            }
            for (best, &offer) in best.iter_mut().zip(&*offers) {
                *best = offer.min(*best);
            }
        }
        let mut row = cohort.row.write();
        let has_fallen = *row.values != **best;
        if has_fallen {
            row.values.copy_from_slice(best);
            row.lowered_in = Some(sweep);
        }
        has_fallen
    }
}
