//! Generates the automata that prune duplicate paths (Taylor and Korf, 1993), for `search/tree/automaton.rs`.
//!
//! A path is *forbidden* if an earlier one (shorter, or as long and first in the order up, left, right,
//! down) has the same effect and keeps the blank inside the box that this one visits. The earlier path is
//! then legal wherever this one is, on any board, so the earliest shortest solution has no forbidden part.
//!
//! Where tiles have weights, the earlier path must also move no tile more often. It then costs no more whatever the
//! weights are, so the earliest of the cheapest solutions has no forbidden part.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    env, fs,
    path::Path,
};

const DEPTH: usize = 12;
const SIDE: usize = 2 * DEPTH + 1;
const OFFSETS: [isize; 4] = [-(SIDE as isize), -1, 1, SIDE as isize];

/// Two bits a move with the last move lowest, under a leading 1.
type Moves = u32;
const NO_MOVES: Moves = 1;

fn length(path: Moves) -> usize {
    path.ilog2() as usize / 2
}

fn steps(path: Moves) -> impl Iterator<Item = usize> {
    (0..length(path)).rev().map(move |at| (path >> (2 * at) & 3) as usize)
}

fn without_first(path: Moves) -> Moves {
    let lead = 1 << (2 * (length(path) - 1));
    lead | path & (lead - 1)
}

/// Each tile that ends up displaced, as its cell above its original cell, sorted and padded with zeros.
type Effect = [u32; DEPTH + 1];
/// The rows and the columns that the blank visits, as bit sets.
type Reach = [u32; 2];

/// What a path needs of the board, and what it costs.
struct Demands {
    reach: Reach,
    /// The tile of each move, sorted.
    slid: Vec<u16>,
}

impl Demands {
    fn is_within(&self, other: &Demands, has_weights: bool) -> bool {
        let mut others = other.slid.iter();
        (0..2).all(|axis| self.reach[axis] & !other.reach[axis] == 0)
            && (!has_weights || self.slid.iter().all(|tile| others.any(|other| other == tile)))
    }
}

/// Plays a path on `grid`, where each cell holds its own number before and after.
fn play(path: Moves, grid: &mut [u16]) -> (Effect, Demands) {
    let (mut visited, mut slid) = ([grid.len() / 2; DEPTH + 1], Vec::new());
    for (at, step) in steps(path).enumerate() {
        visited[at + 1] = visited[at].wrapping_add_signed(OFFSETS[step]);
        slid.push(grid[visited[at + 1]]);
        grid.swap(visited[at], visited[at + 1]);
    }
    let (mut effect, mut reach) = ([0; DEPTH + 1], [0; 2]);
    for (displaced, &cell) in effect.iter_mut().zip(&visited) {
        if grid[cell] != cell as u16 {
            *displaced = (cell as u32) << 16 | u32::from(std::mem::replace(&mut grid[cell], cell as u16));
        }
        reach = [reach[0] | 1 << (cell / SIDE), reach[1] | 1 << (cell % SIDE)];
    }
    effect.sort_unstable();
    slid.sort_unstable();
    (effect, Demands { reach, slid })
}

/// The forbidden paths that have no forbidden part.
fn forbidden_paths(has_weights: bool) -> Vec<Moves> {
    let mut grid: Vec<u16> = (0..(SIDE * SIDE) as u16).collect();
    let (nothing, centre) = play(NO_MOVES, &mut grid);
    let mut seen: HashMap<Effect, Vec<Demands>> = HashMap::from([(nothing, vec![centre])]);
    let (mut level, mut forbidden) = (vec![NO_MOVES], Vec::new());
    for _ in 0..DEPTH {
        let longer = level.iter().flat_map(|path| (0..4).map(move |step| path << 2 | step));
        let mut next = Vec::new();
        for path in longer.filter(|&path| level.binary_search(&without_first(path)).is_ok()) {
            let (effect, demands) = play(path, &mut grid);
            let earlier = seen.entry(effect).or_default();
            if earlier.iter().any(|other| other.is_within(&demands, has_weights)) {
                forbidden.push(path);
            } else {
                earlier.push(demands);
                next.push(path);
            }
        }
        level = next;
    }
    forbidden
}

/// A state is the longest end of the path so far that starts some forbidden one (Aho and Corasick).
fn transitions(forbidden: &[Moves]) -> Vec<[Option<usize>; 4]> {
    let starts: HashSet<Moves> =
        forbidden.iter().flat_map(|&path| (1..=length(path)).map(move |cut| path >> (2 * cut))).collect();
    let forbidden: HashSet<Moves> = forbidden.iter().copied().collect();
    let (mut numbers, mut queue) = (HashMap::from([(NO_MOVES, 0)]), VecDeque::from([NO_MOVES]));
    let mut table = Vec::new();
    while let Some(state) = queue.pop_front() {
        table.push([0, 1, 2, 3].map(|step| {
            let ends =
                || std::iter::successors(Some(state << 2 | step), |&end| (end != NO_MOVES).then(|| without_first(end)));
            if ends().any(|end| forbidden.contains(&end)) {
                return None;
            }
            let (next, count) = (ends().find(|end| starts.contains(end))?, numbers.len());
            Some(*numbers.entry(next).or_insert_with(|| {
                queue.push_back(next);
                count
            }))
        }));
    }
    table
}

/// Merges states that forbid the same paths, so that more of the table stays in the cache.
fn minimised(mut table: Vec<[Option<usize>; 4]>) -> Vec<[Option<usize>; 4]> {
    let mut classes = vec![0; table.len()];
    loop {
        let mut numbers = HashMap::new();
        let refine = |row: &[Option<usize>; 4]| {
            let count = numbers.len();
            *numbers.entry(row.map(|next| next.map(|next| classes[next]))).or_insert(count)
        };
        let refined: Vec<usize> = table.iter().map(refine).collect();
        if refined == classes {
            table.truncate(numbers.len());
            numbers.into_iter().for_each(|(row, class)| table[class] = row);
            return table;
        }
        classes = refined;
    }
}

fn write_automaton(file: &str, has_weights: bool) {
    let table = minimised(transitions(&forbidden_paths(has_weights)));
    assert!(table.len() <= 1 << 16, "states are numbered in 16 bits");
    let allowed =
        |state: usize| (0..4).filter(|&step| table[state][step].is_some()).map(|step| 1 << step).sum::<usize>();
    let rows: Vec<[usize; 4]> =
        table.iter().map(|row| row.map(|next| next.map_or(0, |next| next << 4 | allowed(next)))).collect();
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join(file), format!("{rows:?}")).expect("OUT_DIR is writable");
}

fn main() {
    write_automaton("automaton.rs", false);
    write_automaton("weighted_automaton.rs", true);
    println!("cargo::rerun-if-changed=build.rs");
}
