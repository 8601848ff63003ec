//! Costs as whole numbers, so that sums which are equal in truth are equal in a search.

use itertools::Itertools;

use super::{Cost, Shape};
use crate::{Result, ensure};

/// A cost, counted in a problem's [`Unit`].
pub type Units = u64;

/// A rounded weight has at most this many units, so that a double gives every one of them rightly.
const FINEST_ROUNDING: f64 = (1_u64 << 48) as f64;

/// What one of a problem's units costs: a whole `multiple`, over a `divisor`. The two stay apart so that 3 units of a
/// tenth come to 0.3, and not to 0.30000000000000004.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    multiple: f64,
    divisor: f64,
}

impl Unit {
    pub const ONE: Unit = Unit { multiple: 1.0, divisor: 1.0 };

    pub fn cost(self, units: f64) -> f64 {
        units * self.multiple / self.divisor
    }
}

/// A positive number's digits and its power of ten, as it is written with the fewest digits: 2.5 is (25, -1).
fn decimal(number: f64) -> (u128, i32) {
    let text = format!("{number:e}");
    let (digits, exponent) = text.split_once('e').expect("this format has an exponent");
    let digits = digits.replace('.', "");
    (digits.parse().unwrap_or(0), exponent.parse::<i32>().unwrap_or(0) + 1 - digits.len() as i32)
}

fn greatest_common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl Cost {
    /// The weight of each of these tiles in units, and the unit. The tiles are in order, from the blank on.
    ///
    /// The weights are exact, except for `sqrt`, and for `inverse` on a large board. Those are rounded down, so that a
    /// lower bound stays one.
    pub(crate) fn in_units(&self, shape: Shape, tiles: &[u8]) -> Result<(Vec<Units>, Unit)> {
        // No board needs this many moves. The rest of the range is for a bidirectional search's sums.
        let most_moves = 2 * shape.cells() * (shape.rows() + shape.cols());
        let heaviest = u128::from(Units::MAX / 4) / most_moves as u128;
        let numbers = tiles[1..].iter().map(|&tile| u128::from(tile));
        let finest = FINEST_ROUNDING.min(heaviest as f64);
        let (weights, multiple, divisor): (Vec<u128>, f64, f64) = match self {
            Cost::SingleTile | Cost::MultiTile => (vec![1; tiles.len() - 1], 1.0, 1.0),
            Cost::Heavy => (numbers.collect(), 1.0, 1.0),
            Cost::Inverse => {
                let with = |multiple: u128, number| Some(multiple / greatest_common_divisor(multiple, number) * number);
                let exact = numbers.clone().try_fold(1, |it, number| with(it, number).filter(|&it| it <= heaviest));
                let whole = exact.unwrap_or(finest as u128);
                (numbers.map(|number| whole / number).collect(), 1.0, whole as f64)
            }
            Cost::Sqrt => {
                // The root of k²m is k times that of m. Rounding only the root of m keeps the root of 12 twice that of 3.
                let whole = (finest / 16.0).log2().floor().exp2() as u128;
                let weight = |number: u128| {
                    let square_part = (1..16).rev().find(|k| number.is_multiple_of(k * k)).unwrap_or(1);
                    square_part * (number / (square_part * square_part) * whole * whole).isqrt()
                };
                (numbers.map(weight).collect(), 1.0, whole as f64)
            }
            Cost::Weights(_) => {
                self.check_list(tiles)?;
                let decimals = tiles[1..].iter().map(|&tile| decimal(self.weight(tile))).collect_vec();
                let lowest = decimals.iter().map(|&(_, power)| power).min().unwrap_or(0);
                let whole =
                    |&(digits, power): &(u128, i32)| 10_u128.checked_pow((power - lowest) as u32)?.checked_mul(digits);
                let ten_to = |power: i32| format!("1e{}", power.max(0)).parse().unwrap_or(f64::INFINITY);
                (decimals.iter().map(|it| whole(it).unwrap_or(u128::MAX)).collect(), ten_to(lowest), ten_to(-lowest))
            }
        };
        let common = weights.iter().copied().fold(0, greatest_common_divisor);
        let unit = Unit { multiple: multiple * common as f64, divisor };
        let fits = |&weight: &u128| weight < u128::MAX && weight / common <= heaviest;
        ensure!(
            weights.iter().all(fits) && unit.cost(Units::MAX as f64).is_normal() && unit.cost(1.0).is_normal(),
            "the weights are too large, too far apart or have too many digits to be added up exactly on a {shape} board"
        );
        Ok(([0].into_iter().chain(weights.iter().map(|weight| (weight / common) as Units)).collect(), unit))
    }
}
