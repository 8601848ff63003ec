//! What a solution costs.

use std::{fmt, str::FromStr, sync::Arc};

use super::Shape;
use crate::{Error, Result};

/// Rounded weights are refused if the lightest would be off by more than one part in this many. That just admits
/// `inverse` on 16x16.
const COARSEST_ROUNDING: f64 = 500.0;
/// A list of weights is exact with up to this many decimals.
const MOST_DECIMALS: i32 = 6;

/// What is to be made least. Parsing takes `stm`, `mtm`, `heavy`, `inverse`, `sqrt` or a list such as `1,2.5,4`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cost {
    /// The single-tile metric: every move of a tile counts 1.
    #[default]
    SingleTile,
    /// The multi-tile metric: a run of moves in one direction counts 1.
    MultiTile,
    /// Moving a tile costs its number.
    Heavy,
    /// Moving a tile costs 1 over its number.
    Inverse,
    /// Moving a tile costs the square root of its number.
    Sqrt,
    /// Moving tile 1 costs the first of these, tile 2 the second, and so on. All must be positive.
    Weights(Arc<[f64]>),
}

impl Cost {
    const NAMED: [Cost; 5] = [Cost::SingleTile, Cost::MultiTile, Cost::Heavy, Cost::Inverse, Cost::Sqrt];

    /// The cost that a metric and weights make together, if either is given.
    pub(crate) fn either(metric: Option<Cost>, weights: Option<Cost>) -> Result<Option<Cost>> {
        if metric == Some(Cost::MultiTile) && weights.as_ref().is_some_and(|cost| *cost != Cost::MultiTile) {
            return Err(Error::invalid(
                "a cost cannot go with the metric mtm: a move of several tiles has no one weight",
            ));
        }
        Ok(weights.or(metric))
    }

    /// Whether tiles have costs of their own.
    pub fn is_weighted(&self) -> bool {
        !matches!(self, Cost::SingleTile | Cost::MultiTile)
    }

    /// What one move of the tile with this number costs. The number must be one that [`Self::in_units`] has accepted.
    pub(crate) fn weight(&self, tile: u8) -> f64 {
        match self {
            _ if tile == 0 => 0.0,
            Cost::SingleTile | Cost::MultiTile => 1.0,
            Cost::Heavy => tile.into(),
            Cost::Inverse => f64::from(tile).recip(),
            Cost::Sqrt => f64::from(tile).sqrt(),
            Cost::Weights(weights) => weights[usize::from(tile) - 1],
        }
    }

    /// The weights of these tiles as whole numbers of *units*, and how many units make a cost of 1. The tiles are in
    /// order, from the blank on.
    ///
    /// A solution's units must fit in 32 bits. The weights are exact if a common denominator allows that. Otherwise
    /// they are rounded down, so that a lower bound stays one.
    pub(crate) fn in_units(&self, shape: Shape, tiles: &[u8]) -> Result<(Vec<u32>, f64)> {
        if !self.is_weighted() {
            return Ok((tiles.iter().map(|&tile| u32::from(tile != 0)).collect(), 1.0));
        }
        self.check_list(tiles)?;
        let weights: Vec<f64> = tiles.iter().map(|&tile| self.weight(tile)).collect();
        // No board needs this many moves, and the other half of the range is left for solutions that are not optimal.
        let most_moves = 2 * shape.cells() * (shape.rows() + shape.cols());
        let finest = f64::from(1_u32 << 31) / most_moves as f64 / weights.iter().copied().fold(0.0, f64::max);
        let is_whole = |units: f64| units >= 0.5 && (units - units.round()).abs() <= 4.0 * f64::EPSILON * units;
        let denominators =
            (0..=MOST_DECIMALS).map(|decimals| 10_f64.powi(decimals)).chain(least_common_multiple(tiles));
        let mut exact =
            denominators.filter(|&scale| scale <= finest && weights[1..].iter().all(|it| is_whole(it * scale)));
        if let Some(scale) = exact.next() {
            return Ok((weights.iter().map(|weight| (weight * scale).round() as u32).collect(), scale));
        }
        if !finest.is_finite() || weights[1..].iter().any(|weight| weight * finest < COARSEST_ROUNDING) {
            return Err(Error::invalid(format!(
                "the weights are too far apart to be added up exactly on a {shape} board"
            )));
        }
        Ok((weights.iter().map(|weight| (weight * finest) as u32).collect(), finest))
    }

    fn check_list(&self, tiles: &[u8]) -> Result<()> {
        let Cost::Weights(weights) = self else { return Ok(()) };
        check_positive(weights)?;
        let (given, highest) = (weights.len(), usize::from(tiles[tiles.len() - 1]));
        // One weight too many is likely to be the blank's, which would shift all the others.
        let is_whole_set = (0..).zip(tiles).all(|(number, &tile)| number == usize::from(tile));
        if given < highest || is_whole_set && given > highest {
            return Err(Error::invalid(format!("the tiles run from 1 to {highest}, and the list has {given} weights")));
        }
        Ok(())
    }
}

fn check_positive(weights: &[f64]) -> Result<()> {
    match (1..).zip(weights).find(|(_, weight)| !(weight.is_normal() && **weight > 0.0)) {
        Some((tile, weight)) => {
            Err(Error::invalid(format!("tile {tile} has the weight {weight}, and weights must be positive")))
        }
        None => Ok(()),
    }
}

/// Of the tiles' numbers, if it fits in 32 bits.
fn least_common_multiple(tiles: &[u8]) -> Option<f64> {
    let with_tile = |multiple: u32, &tile: &u8| {
        let tile = u32::from(tile);
        (1..=tile).map_while(|factor| multiple.checked_mul(factor)).find(|larger| larger % tile == 0)
    };
    tiles[1..].iter().try_fold(1, with_tile).map(f64::from)
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cost::SingleTile => f.write_str("stm"),
            Cost::MultiTile => f.write_str("mtm"),
            Cost::Heavy => f.write_str("heavy"),
            Cost::Inverse => f.write_str("inverse"),
            Cost::Sqrt => f.write_str("sqrt"),
            Cost::Weights(weights) => f.write_str(&weights.iter().map(f64::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cost> {
        if let Some(named) = Cost::NAMED.into_iter().find(|cost| cost.to_string().eq_ignore_ascii_case(text.trim())) {
            return Ok(named);
        }
        let weight = |(tile, word): (usize, &str)| {
            word.trim().parse().map_err(|_| match word.trim() {
                "" => Error::invalid(format!("tile {tile} has no weight")),
                word => Error::invalid(format!("`{word}` is not a number, nor heavy, inverse or sqrt")),
            })
        };
        let weights: Arc<[f64]> = (1..).zip(text.split(',')).map(weight).collect::<Result<_>>()?;
        check_positive(&weights).map(|()| Cost::Weights(weights))
    }
}
