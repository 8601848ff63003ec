//! Which nodes of a sample each partition keeps, as bit sets, so that a pair of views is judged with one AND a word.

use super::sample::Sample;
use crate::{
    heuristic::additive::{Catalogue, Pair},
    sys::{Level, with_cpu},
};

const BITS: usize = u64::BITS as usize;
/// The search for a pair starts from this many of the partitions that are best alone.
const STARTS: usize = 24;
/// No sum of weights can then overflow. A tree with heavier samples is far beyond any search.
const HEAVIEST: f64 = 1e13;

pub(super) struct Survivors {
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
                    sums = std::array::from_fn(|bit| sums[bit].saturating_add(columns[pattern][bit]));
                }
                let flags = std::array::from_fn(|bit| u8::from(sums[bit] <= moves_left[bit]));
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

    /// About how many nodes the iteration makes under two views. A zero-aware sum never falls by more than a move, so
    /// a node that both views keep has ancestors that they keep too.
    #[inline(always)]
    pub fn nodes(&self, [first, second]: Pair) -> u64 {
        let each = self.row(first).iter().zip(self.row(second)).zip(&self.weights);
        each.map(|((first, second), weight)| u64::from((first & second).count_ones()).wrapping_mul(*weight))
            .fold(0, u64::wrapping_add)
    }

    /// A good pair: from several starts, each view in turn is changed for the best partner of the other.
    pub fn best_pair(&self) -> Pair {
        let partitions = 0..self.kept.len() / self.weights.len();
        with_cpu!(self.level, _cpu => {
            let mut alone = Vec::new();
            for partition in partitions.clone() {
                alone.push((self.nodes([partition; 2]), partition));
            }
            alone.sort_unstable();
            let mut best = (u64::MAX, [0; 2]);
            let mut tried = Vec::new();
            for &(_, mut first) in alone.iter().take(STARTS) {
                while !tried.contains(&first) {
                    tried.push(first);
                    let mut partner = (u64::MAX, first);
                    for second in partitions.clone() {
                        partner = partner.min((self.nodes([first, second]), second));
                    }
                    best = best.min((partner.0, [first.min(partner.1), first.max(partner.1)]));
                    first = partner.1;
                }
            }
            best.1
        })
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
