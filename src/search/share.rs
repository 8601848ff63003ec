//! One machine's share of an iteration.

use super::{Tree, Verdict, Watch};
use crate::Move;

/// Enough that shares come out about even.
const UNITS_IN_A_SHARE: usize = 64;
/// The sides are compared on the first iteration that costs one of them this much.
const PROBE_NODES: u64 = 300_000;

/// What one share of an iteration came to. A bound is refuted only when every share is `exhausted`, and all
/// have the same `fingerprint`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Share {
    /// A solution within the bound, if this share holds one.
    pub moves: Option<Vec<Move>>,
    /// Whether the whole share was searched and holds no solution.
    pub exhausted: bool,
    /// Stands for the way in which the iteration was split.
    pub fingerprint: u32,
    /// The children made.
    pub generated: u64,
    /// The nodes whose children were made.
    pub expanded: u64,
}

/// Searches every unit whose number is `share` modulo `shares`.
pub(crate) fn search_share(
    sides: &[Box<dyn Tree + '_>],
    bound: u32,
    share: usize,
    shares: usize,
    watch: &Watch,
) -> Share {
    let side = cheaper_side(sides, bound, watch);
    let mut result = Share { moves: None, exhausted: false, fingerprint: 0, generated: 0, expanded: 0 };
    let mut meter = watch.meter();
    if let Some(units) = sides[side].split(bound, shares.saturating_mul(UNITS_IN_A_SHARE), &mut meter) {
        result.fingerprint = units.fingerprint() ^ side as u32;
        let mut verdicts =
            (share..units.len()).step_by(shares).map(|unit| sides[side].search(&units.prefix(unit), bound, &mut meter));
        match verdicts.find(|verdict| !matches!(verdict, Verdict::Exhausted(_))) {
            Some(Verdict::Solved(moves)) => result.moves = Some(if side == 0 { moves } else { Move::undoing(&moves) }),
            verdict => result.exhausted = verdict.is_none(),
        }
    }
    Share { generated: meter.generated, expanded: meter.expanded, ..result }
}

/// Counts nodes and not time, so that every machine makes the same choice.
fn cheaper_side(sides: &[Box<dyn Tree + '_>], bound: u32, watch: &Watch) -> usize {
    let mut cheaper = 0;
    for probe in (sides[0].estimate()..bound).step_by(2).filter(|_| sides.len() == 2) {
        let [forward, backward] = [0, 1].map(|side| {
            let mut meter = watch.meter();
            meter.budget = PROBE_NODES;
            matches!(sides[side].search(&[], probe, &mut meter), Verdict::Exhausted(_)).then_some(meter.generated)
        });
        match (forward, backward) {
            (Some(forward), Some(backward)) => cheaper = usize::from(backward < forward),
            (None, None) => break,
            _ => return usize::from(forward.is_none()),
        }
    }
    cheaper
}
