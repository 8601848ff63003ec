//! How far off a heuristic is that may overestimate, such as a learned one.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

/// How a heuristic's values compare with true distances.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// How many boards were scored.
    pub boards: u64,
    /// How many of them got a value above their distance.
    pub overestimates: u64,
    /// The most by which one did.
    pub worst_overestimate: f64,
    /// The mean of value less distance.
    pub mean_error: f64,
    /// The mean size of that.
    pub mean_absolute_error: f64,
}

impl Accuracy {
    /// Of pairs of a value and a true distance.
    pub fn of(pairs: &[(f64, f64)]) -> Accuracy {
        let errors = || pairs.iter().map(|(value, distance)| value - distance);
        let count = pairs.len().max(1) as f64;
        Accuracy {
            boards: pairs.len() as u64,
            overestimates: errors().filter(|&error| error > 0.0).count() as u64,
            worst_overestimate: errors().fold(0.0, f64::max),
            mean_error: errors().sum::<f64>() / count,
            mean_absolute_error: errors().map(f64::abs).sum::<f64>() / count,
        }
    }

    /// The same for each distance, rounded down.
    pub fn by_depth(pairs: &[(f64, f64)]) -> BTreeMap<u32, Accuracy> {
        let groups = pairs.iter().copied().into_group_map_by(|&(_, distance)| distance as u32);
        groups.into_iter().map(|(depth, pairs)| (depth, Accuracy::of(&pairs))).collect()
    }
}
