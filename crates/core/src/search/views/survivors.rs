//! Which nodes of a sample each partition keeps, as bit sets, so that one more view is judged with one AND a word.

use std::array;

use itertools::Itertools;

use super::sample::Sample;
use crate::{
    heuristic::additive::{Catalogue, Pair},
    sys::{Level, with_cpu},
};

const BITS: usize = u64::BITS as usize;
/// The search for a pair starts from this many of the partitions that are best alone.
const STARTS: usize = 24;
const LONGEST_CHAIN: usize = 8;
/// No sum of weights can then overflow. A tree with heavier samples is far beyond any search.
const HEAVIEST: f64 = 1e13;

pub struct Survivors {
    /// A row of words for each partition.
    kept: Vec<u64>,
    /// By word. Nodes are sorted by weight, so those of a word weigh about the same, and each counts as their mean.
    weights: Vec<u64>,
    level: Level,
}

impl Survivors {
    pub fn of(sample: &Sample, catalogue: &Catalogue) -> Survivors {
        let count = catalogue.patterns.len();
        let mut order = Vec::from_iter(0..sample.children.len());
        order.sort_by(|&a, &b| sample.children[b].total_cmp(&sample.children[a]));
        let words = order.len().div_ceil(BITS);
        let mut kept = vec![0; catalogue.partitions.len() * words];
        let mut columns = vec![[0; BITS]; count];
        with_cpu!(catalogue.level, _cpu => for (word, nodes) in order.chunks(BITS).enumerate() {
            let mut moves_left = [0; BITS];
            for (bit, &node) in nodes.iter().enumerate() {
                moves_left[bit] = sample.moves_left[node];
                for (column, &value) in columns.iter_mut().zip(&sample.values[node * count..]) { column[bit] = value; }
            }
            for (partition, patterns) in catalogue.partitions.iter().enumerate() {
                let mut sums = [0_u8; BITS];
                for &pattern in patterns {
                    sums = array::from_fn(|bit| sums[bit].saturating_add(columns[pattern][bit]));
                }
                let flags = array::from_fn(|bit| u8::from(sums[bit] <= moves_left[bit]));
                kept[partition * words + word] = packed(flags) & u64::MAX >> (BITS - nodes.len());
            }
        });
        let mean = |nodes: &[usize]| nodes.iter().map(|&node| sample.children[node]).sum::<f64>() / nodes.len() as f64;
        Survivors {
            kept,
            weights: order.chunks(BITS).map(|nodes| mean(nodes).min(HEAVIEST).round() as u64).collect(),
            level: catalogue.level,
        }
    }

    #[inline(always)]
    fn row(&self, partition: usize) -> &[u64] {
        &self.kept[partition * self.weights.len()..][..self.weights.len()]
    }

    /// The nodes that all these views keep. A zero-aware sum never falls by more than a move, so they keep the ancestors too.
    fn kept_by(&self, views: &[usize]) -> Vec<u64> {
        let word = |at: usize| views.iter().fold(u64::MAX, |kept, &view| kept & self.row(view)[at]);
        (0..self.weights.len()).map(word).collect()
    }

    /// For each partition, about how many nodes the iteration makes under it and these views.
    fn nodes_beside(&self, views: &[usize]) -> Vec<u64> {
        let kept = self.kept_by(views);
        let mut nodes = vec![0_u64; self.kept.len() / kept.len()];
        with_cpu!(self.level, _cpu => for (partition, nodes) in nodes.iter_mut().enumerate() {
            for ((own, kept), weight) in self.row(partition).iter().zip(&kept).zip(&self.weights) {
                *nodes = nodes.wrapping_add(u64::from((own & kept).count_ones()).wrapping_mul(*weight));
            }
        });
        nodes
    }

    /// About how many nodes the iteration makes under these views.
    pub fn nodes(&self, views: &[usize]) -> u64 {
        self.kept_by(views).iter().zip(&self.weights).map(|(kept, weight)| u64::from(kept.count_ones()) * weight).sum()
    }

    /// The fewest nodes that one more view can leave, and that view.
    pub fn best_beside(&self, views: &[usize]) -> (u64, usize) {
        self.nodes_beside(views).into_iter().zip(0..).min().expect("a catalogue has a partition")
    }

    /// The pair, and then partitions that prune what it keeps: short chains, in which each is the best beside those before.
    pub fn shortlist(&self, pair: Pair, count: usize) -> Vec<usize> {
        let mut listed = pair.to_vec();
        let mut chain = pair.to_vec();
        while listed.len() < count {
            let others =
                self.nodes_beside(&chain).into_iter().zip(0..).filter(|(_, partition)| !listed.contains(partition));
            let Some((_, best)) = others.min() else { break };
            listed.push(best);
            chain.push(best);
            if chain.len() == LONGEST_CHAIN {
                chain.truncate(pair.len());
            }
        }
        listed
    }

    /// A good pair: from several starts, each view in turn is changed for the best partner of the other.
    pub fn best_pair(&self) -> Pair {
        let mut alone = self.nodes_beside(&[]).into_iter().zip(0..).collect_vec();
        alone.sort_unstable();
        let mut best = (u64::MAX, [0; 2]);
        let mut tried = Vec::new();
        for &(_, mut first) in alone.iter().take(STARTS) {
            while !tried.contains(&first) {
                tried.push(first);
                let (nodes, second) = self.best_beside(&[first]);
                best = best.min((nodes, [first.min(second), first.max(second)]));
                first = second;
            }
        }
        best.1
    }
}

/// A bit for each byte that is 1. The product brings the low bit of each of eight bytes into its top byte.
#[inline(always)]
fn packed(flags: [u8; BITS]) -> u64 {
    let (eights, _) = flags.as_chunks::<8>();
    eights
        .iter()
        .rev()
        .fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56)
}
