//! Finds one arrangement that meets a goal and that the start can reach, which is also the test of solvability.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Parity, Position, Rules};

/// The start as a position whose homes meet the goal. If any such position is solvable, this one is.
pub fn complete(rules: &Rules, tiles: &[u8]) -> Position {
    if rules.has_one_goal() {
        return only_arrangement(rules, tiles);
    }
    let homes = near_homes(rules, tiles);
    let blank = tiles.iter().position(|&tile| tile == 0).expect("every board has a blank");
    let position = |homes: &[u8]| Position::from_homes(rules.shape, homes[blank].into(), homes);
    let first = position(&homes);

    if Parity::of(&first).is_solvable() {
        return first;
    }
    // Parity is all that matters, and swapping the homes of two tiles flips it. If no two are interchangeable, the only
    // other arrangement swaps the blank with the one tile that the goal does not name.
    let pairs = (0..tiles.len()).rev().flat_map(|second| (0..second).rev().map(move |first| (first, second)));
    let fits = |cell: usize, home: u8| rules.is_content(home.into(), tiles[cell].into());
    let swapped = |(a, b): (usize, usize)| {
        let mut homes = homes.clone();
        homes.swap(a, b);
        position(&homes)
    };
    let mut others = pairs.filter(|&(a, b)| fits(a, homes[b]) && fits(b, homes[a])).map(swapped);
    others.find(|other| Parity::of(other).is_solvable()).unwrap_or(first)
}

fn only_arrangement(rules: &Rules, tiles: &[u8]) -> Position {
    let mut home_of_class = [0; 257];
    let slot = |class: Option<u8>| class.map_or(256, usize::from);
    for (cell, &class) in rules.wanted.iter().enumerate() {
        home_of_class[slot(class)] = cell as u8;
    }
    let home = |tile: u8| home_of_class[slot(rules.classes[usize::from(tile)])];
    Position::from_homes(rules.shape, home(0).into(), &tiles.iter().map(|&tile| home(tile)).collect_vec())
}

/// By cell: a home for its tile. Each home in turn takes the nearest tile that suits it.
fn near_homes(rules: &Rules, tiles: &[u8]) -> Vec<u8> {
    let shape = rules.shape;
    let mut homes = vec![0; tiles.len()];
    let mut homeless = (0..tiles.len()).collect_vec();
    let (named, mut open): (Vec<usize>, Vec<usize>) = (0..tiles.len()).partition(|&cell| rules.wanted[cell].is_some());
    // A free blank ends far from the named cells, since a reduction finishes the lines far from its home first.
    open.sort_by_cached_key(|&cell| Reverse(named.iter().map(|&other| shape.distance(cell, other)).sum::<u32>()));
    for (turn, &home) in named.iter().chain(&open).enumerate() {
        let suitable = (0..homeless.len()).filter(|&at| rules.is_content(home, tiles[homeless[at]].into()));
        let is_blanks = |at: usize| turn == named.len() && tiles[homeless[at]] == 0;
        let nearest = suitable.min_by_key(|&at| (!is_blanks(at), shape.distance(homeless[at], home)));
        homes[homeless.remove(nearest.expect("the board has the tiles that the goal names"))] = home as u8;
    }
    homes
}
