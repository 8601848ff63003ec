//! What a solution costs.

use std::{str::FromStr, sync::Arc};

use derive_more::Display;
use itertools::Itertools;

use crate::{Error, Result, bail, ensure, invalid};

/// Sums of the same weights in another order may differ by this much.
pub const ROUNDING: f64 = 1e-7;

/// What is to be made least. Parsing takes `stm`, `mtm`, `heavy`, `inverse`, `sqrt` or a list such as `1,2.5,4`.
#[derive(Display, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[display(rename_all = "kebab-case")]
pub enum Cost {
    /// The single-tile metric: every move of a tile counts 1.
    #[default]
    #[display("stm")]
    SingleTile,
    /// The multi-tile metric: a run of moves in one direction counts 1.
    #[display("mtm")]
    MultiTile,
    /// Moving a tile costs its number.
    Heavy,
    /// Moving a tile costs 1 over its number.
    Inverse,
    /// Moving a tile costs the square root of its number.
    Sqrt,
    /// Moving tile 1 costs the first of these, tile 2 the second, and so on. All must be positive.
    #[display("{}", _0.iter().join(","))]
    Weights(Arc<[f64]>),
}

impl Cost {
    const NAMED: [Cost; 5] = [Cost::SingleTile, Cost::MultiTile, Cost::Heavy, Cost::Inverse, Cost::Sqrt];

    /// The cost that a metric and weights make together, if either is given.
    #[doc(hidden)]
    pub fn either(metric: Option<Cost>, weights: Option<Cost>) -> Result<Option<Cost>> {
        if metric == Some(Cost::MultiTile) && weights.as_ref().is_some_and(|cost| *cost != Cost::MultiTile) {
            bail!("a cost cannot go with the metric mtm: a move of several tiles has no one weight");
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

    /// Refuses a list of weights that does not suit these tiles, which are in order from the blank on.
    pub(super) fn check_list(&self, tiles: &[u8]) -> Result<()> {
        let Cost::Weights(weights) = self else { return Ok(()) };
        check_positive(weights)?;
        let given = weights.len();
        let highest = usize::from(tiles[tiles.len() - 1]);
        // One weight too many is likely to be the blank's, which would shift all the others.
        let is_whole_set = (0..).zip(tiles).all(|(number, &tile)| number == usize::from(tile));
        if given < highest || is_whole_set && given > highest {
            bail!("the tiles run from 1 to {highest}, and the list has {given} weights");
        }
        Ok(())
    }
}

fn check_positive(weights: &[f64]) -> Result<()> {
    for (tile, &weight) in (1..).zip(weights) {
        ensure!(
            weight.is_normal() && weight > 0.0,
            "tile {tile} has the weight {weight}, and weights must be positive"
        );
    }
    Ok(())
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cost> {
        if let Some(named) = Cost::NAMED.into_iter().find(|cost| cost.to_string().eq_ignore_ascii_case(text.trim())) {
            return Ok(named);
        }
        // A double holds 15 digits of any number, and more only of some.
        let digits =
            |text: &str| text.split(['e', 'E']).take(1).join("").replace(['.', '+'], "").trim_matches('0').to_owned();
        let weight = |(tile, word): (usize, &str)| {
            ensure!(!word.is_empty(), "tile {tile} has no weight");
            let weight: f64 =
                word.parse().map_err(|_| invalid!("`{word}` is not a number, nor heavy, inverse or sqrt"))?;
            ensure!(
                !weight.is_normal() || digits(word) == digits(&format!("{weight:e}")),
                "the weight of tile {tile} has too many digits to be held exactly"
            );
            Ok(weight)
        };
        let weights: Arc<[f64]> = (1..).zip(text.split(',').map(str::trim)).map(weight).collect::<Result<_>>()?;
        check_positive(&weights).map(|()| Cost::Weights(weights))
    }
}
