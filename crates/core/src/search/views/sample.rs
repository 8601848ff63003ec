//! A weighted sample of an iteration's nodes, with the value of every pattern at each.
//!
//! The tree is grown a depth at a time, and only some children of each depth are kept. One that is kept with
//! probability p stands for 1/p times as many as its parent did, so sums of weights are unbiased (Knuth 1975; Chen 1992).
//! The sample also holds nodes a little past the bound, which other views might not prune.

use std::iter;

use crate::{
    Move, Position,
    heuristic::additive::{Catalogue, Pair, Reads},
    pdb::MAX_CELLS,
    search::tree::{self, Automaton, automaton},
    sys::with_cpu,
};

/// By half the moves that a view has to spare, from the furthest past the bound that is followed: how much a node
/// matters. Within the bound a tree grows about sevenfold for two moves, and each view gives the root of that. Past
/// it, the chance that other views keep a node falls faster.
const IMPORTANCE: [f64; 3] = [1.0 / 64.0, 1.0 / 16.0, 1.0 / 4.0];
const GROWTH_IN_ONE_VIEW: f64 = 2.6;
const READS_IN_FLIGHT: usize = 32;
/// The fractional parts of this number's multiples are evenly spread, so they serve in place of random numbers.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

#[derive(Default)]
pub struct Sample {
    /// By node: the children of all the nodes that it stands for, and the moves that the bound leaves it.
    pub children: Vec<f64>,
    pub moves_left: Vec<u8>,
    /// A row for each node, with the value of each pattern.
    pub values: Vec<u8>,
}

#[derive(Clone)]
struct Node {
    position: Position,
    pruning: automaton::State,
    weight: f64,
    /// Its row in the sample.
    row: usize,
}

struct Child {
    parent: usize,
    step: Move,
    /// Its parent's weight, times how much it matters.
    worth: f64,
}

/// The tree of an iteration or of a work unit, with the value of every pattern of a catalogue at its root.
pub struct SampledTree<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) position: &'a Position,
    automaton: &'a Automaton,
    pruning: automaton::State,
    values: Vec<u8>,
    bound: u8,
}

impl<'a> SampledTree<'a> {
    /// The tree below a node that has `left` moves to spend. Returns `None` if they are too many for a byte, or a table is damaged.
    pub fn new<S>(
        catalogue: &'a Catalogue,
        root: &'a tree::Node<S>,
        automaton: &'a Automaton,
        left: u64,
    ) -> Option<Self> {
        let tree::Node { position, pruning, .. } = root;
        let values = catalogue.values(position).ok()?;
        Some(SampledTree { catalogue, position, automaton, pruning: *pruning, values, bound: left.try_into().ok()? })
    }

    /// Up to about `width` nodes of each depth, the likelier the more of the tree under `views` they lead to.
    pub(super) fn sample(&self, views: Pair, width: usize) -> Sample {
        let catalogue = self.catalogue;
        let count = self.values.len();
        let mut sample = Sample { values: self.values.to_vec(), ..Sample::default() };
        let mut layer = vec![Node { position: self.position.clone(), pruning: self.pruning, weight: 1.0, row: 0 }];
        let holders = views.map(|view| catalogue.holders_in(view));
        let mut threshold = 0.0;
        let mut reads = Reads::default();
        with_cpu!(catalogue.level, _cpu => for left in (0..=self.bound).rev() {
            for node in &layer {
                let moves = self.automaton.moves(node.pruning, node.position.blank());
                sample.children.push(node.weight * f64::from(moves.count_ones()));
                sample.moves_left.push(left);
            }
            let Some(left) = left.checked_sub(1) else { break };
            let children = self.children(&mut layer, &sample.values, views, &holders, left);
            // The threshold never falls, so the few nodes deep in the tree do not get as many samples as the many above them.
            threshold = threshold_for(&children, width).max(threshold);
            let mut next = Vec::with_capacity(width.min(children.len()) + 1);
            let mut owed = (f64::from(left) * GOLDEN_RATIO).fract();
            for Child { parent, step, worth } in children {
                let chance = (worth / threshold).min(1.0);
                owed += chance;
                if owed >= 1.0 {
                    owed -= 1.0;
                    next.extend_from_slice(&layer[parent..=parent]);
                    let Node { position, pruning, weight, row } = next.last_mut().expect("it has just been added");
                    let home = position.step(step).home();
                    let start = sample.values.len();
                    sample.values.extend_from_within(*row * count..(*row + 1) * count);
                    catalogue.request(position, home, start, &mut reads);
                    reads.settle(&mut sample.values, READS_IN_FLIGHT);
                    (*pruning, *weight, *row) = (self.automaton.after(*pruning, step), *weight / chance, start / count);
                }
            }
            reads.settle(&mut sample.values, 0);
            if next.is_empty() {
                break;
            }
            layer = next;
        });
        sample
    }

    /// The children that are not too far past the bound. Only the two views are read for them.
    #[inline(always)]
    fn children(
        &self,
        layer: &mut [Node],
        values: &[u8],
        views: Pair,
        holders: &[[usize; MAX_CELLS]; 2],
        left: u8,
    ) -> Vec<Child> {
        let catalogue = self.catalogue;
        let count = self.values.len();
        let mut requests = Vec::with_capacity(3 * layer.len());
        for (parent, Node { position, pruning, .. }) in layer.iter_mut().enumerate() {
            for step in Move::each_in(self.automaton.moves(*pruning, position.blank())) {
                let slide = position.step(step);
                let [first, second] = [holders[0][slide.home()], holders[1][slide.home()]];
                let entries = [
                    catalogue.patterns[first].request_quickly(position),
                    catalogue.patterns[second].request_quickly(position),
                ];
                requests.push((parent, step, [first, second], entries));
                position.apply(slide.reversed());
            }
        }
        let children = requests.into_iter().filter_map(|(parent, step, changed, entries)| {
            let values = &values[layer[parent].row * count..][..count];
            let mut worth = layer[parent].weight;
            for ((view, pattern), entry) in views.into_iter().zip(changed).zip(entries) {
                let before: i32 = catalogue.partitions[view].iter().map(|&it| i32::from(values[it])).sum();
                let sum = before - i32::from(values[pattern]) + i32::from(entry.value(values[pattern]));
                worth *= importance((i32::from(left) - sum) >> 1)?;
            }
            Some(Child { parent, step, worth })
        });
        children.collect()
    }
}

fn importance(slack: i32) -> Option<f64> {
    match usize::try_from(slack) {
        // Products are the same on every machine, which a library's powers need not be.
        Ok(steps) => Some(iter::repeat_n(GROWTH_IN_ONE_VIEW, steps).product()),
        Err(_) => IMPORTANCE.get(IMPORTANCE.len().checked_add_signed(slack as isize)?).copied(),
    }
}

/// The worth from which a child is always kept, if about `width` are to be. The others' chances are in proportion.
fn threshold_for(children: &[Child], width: usize) -> f64 {
    if children.len() <= width {
        return 0.0;
    }
    let sum_up_to = |cap: f64| children.iter().map(|child| child.worth.min(cap)).sum::<f64>();
    (0..4).fold(f64::INFINITY, |cap, _| sum_up_to(cap) / width as f64)
}
