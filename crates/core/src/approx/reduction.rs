//! Solves any board in milliseconds, as people do: a row or a column at a time, and the last nine cells optimally.

use std::{collections::VecDeque, hash::Hash, iter};

use hashbrown::{HashMap, hash_map::Entry};
use itertools::Itertools;

use crate::{
    Kernel, Move, Position, Shape, Technique,
    heuristic::{LinearConflict, Loaded},
    search::{Techniques, TreeOptions, Workspaces, grow_trees, progress::Monitor, tree::Conclusion},
};

const CELLS_SOLVED_OPTIMALLY: usize = 9;

/// A solution of a solvable position.
pub fn reduce(start: &Position) -> Vec<Move> {
    Reduction::new(start).finish()
}

/// The fewest moves from `start` to a state that `is_end`.
fn shortest_path<S: Copy + Eq + Hash>(
    start: S,
    after: impl Fn(S, Move) -> Option<S>,
    is_end: impl Fn(S) -> bool,
) -> Vec<Move> {
    let mut came_from = HashMap::<S, Option<(S, Move)>>::from([(start, None)]);
    let mut queue = VecDeque::from([start]);
    while let Some(state) = queue.pop_front() {
        if is_end(state) {
            let steps = iter::successors(came_from[&state], |(before, _)| came_from[before]);
            let mut path = steps.map(|(_, step)| step).collect_vec();
            path.reverse();
            return path;
        }
        for (step, next) in Move::ALL.into_iter().filter_map(|step| Some((step, after(state, step)?))) {
            if let Entry::Vacant(place) = came_from.entry(next) {
                place.insert(Some((state, step)));
                queue.push_back(next);
            }
        }
    }
    unreachable!("at least two whole lines are unlocked, so the blank can get round any tile")
}

/// A solution under way. A finished line is cut off, which leaves a smaller puzzle with the same moves.
pub struct Reduction {
    /// What is left.
    position: Position,
    /// The cells of the line in hand that are done.
    locked: Vec<bool>,
    moves: Vec<Move>,
}

impl Reduction {
    pub fn new(start: &Position) -> Reduction {
        Reduction { position: start.clone(), locked: vec![false; start.shape().cells()], moves: Vec::new() }
    }

    /// What is left, unless that is solved or small enough to solve optimally.
    pub fn unsolved(&self) -> Option<&Position> {
        Some(&self.position).filter(|left| left.shape().cells() > CELLS_SOLVED_OPTIMALLY && !left.is_solved())
    }

    /// Cuts off the lines that are finished or, if there is none, finishes one and cuts that off.
    pub fn shrink(&mut self) {
        self.finish_line();
        while self.unsolved().is_some() && self.next_line().0.iter().all(|&cell| self.cell_of(cell) == cell) {
            self.finish_line();
        }
    }

    /// The end of the longer side that is farther from the blank's home, and the way from that line to the rest.
    fn next_line(&self) -> (Vec<usize>, Move) {
        let shape = self.position.shape();
        let (row, col) = shape.locate(self.position.blank_home());
        let rows = shape.rows();
        let cols = shape.cols();
        let (first, inward) = match rows >= cols {
            true if 2 * row + 1 >= rows => (0, Move::Down),
            true => ((rows - 1) * cols, Move::Up),
            false if 2 * col + 1 >= cols => (0, Move::Right),
            false => (cols - 1, Move::Left),
        };
        let line =
            if rows >= cols { (first..first + cols).collect() } else { (first..shape.cells()).step_by(cols).collect() };
        (line, inward)
    }

    /// Brings home what the next line still lacks, and cuts it off.
    fn finish_line(&mut self) {
        let (line, inward) = self.next_line();
        self.fill_line(&line, inward);
        let shape = self.position.shape();
        let (rows, cols) = if matches!(inward, Move::Up | Move::Down) {
            (shape.rows() - 1, shape.cols())
        } else {
            (shape.rows(), shape.cols() - 1)
        };
        let rest = Shape::new(rows, cols).expect("the longer side is cut, and it has at least four lines");
        let cells = self.locked.iter().positions(|is_locked| !is_locked).collect_vec();
        let renumbered = |cell: usize| cells.partition_point(|&other| other < cell);
        let homes: Vec<u8> = cells.iter().map(|&cell| renumbered(self.position.homes()[cell].into()) as u8).collect();
        self.position = Position::from_homes(rest, renumbered(self.position.blank_home()), &homes);
        self.locked = vec![false; rest.cells()];
    }

    /// The whole solution.
    pub fn finish(mut self) -> Vec<Move> {
        while !self.position.is_solved() {
            if self.position.shape().cells() > CELLS_SOLVED_OPTIMALLY {
                self.finish_line()
            } else {
                self.solve_optimally()
            }
        }
        self.moves
    }

    /// Makes the moves. One that undoes the last takes that back.
    pub fn play(&mut self, path: Vec<Move>) {
        for step in path {
            self.position.step(step);
            if self.moves.pop_if(|last| *last == step.opposite()).is_none() {
                self.moves.push(step);
            }
        }
    }

    fn cell_of(&self, home: usize) -> usize {
        self.position.cell_of(home as u8).into()
    }

    fn open_neighbour(&self, cell: usize, step: Move) -> Option<usize> {
        self.position.shape().neighbour(cell, step).filter(|&next| !self.locked[next])
    }

    /// Takes the blank to the nearest wanted cell without moving the tile in `kept`.
    fn route_blank(&mut self, kept: usize, is_wanted: impl Fn(usize) -> bool) {
        let after = |cell, step| self.open_neighbour(cell, step).filter(|&next| next != kept);
        self.play(shortest_path(self.position.blank(), after, is_wanted));
    }

    fn carry(&mut self, home: usize, target: usize) {
        let shape = self.position.shape();
        while self.cell_of(home) != target {
            let cell = self.cell_of(home);
            let is_nearer =
                |next| shape.distance(next, cell) == 1 && shape.distance(next, target) < shape.distance(cell, target);
            self.route_blank(cell, is_nearer);
            let blank = self.position.blank();
            self.play(Move::ALL.into_iter().filter(|&step| shape.neighbour(blank, step) == Some(cell)).collect());
        }
    }

    fn fill_line(&mut self, line: &[usize], inward: Move) {
        let &[.., before, last] = line else { unreachable!("a line has at least two cells") };
        for &cell in &line[..line.len() - 1] {
            self.carry(cell, cell);
            self.locked[cell] = true;
        }
        if self.cell_of(last) != last {
            // The last tile gets in only by moving its neighbour, within a window of three cells by two.
            let offset = self.position.shape().offset(inward);
            let window = (0..3)
                .flat_map(|depth| [before, last].map(|cell| cell.wrapping_add_signed(depth * offset)))
                .collect_vec();
            self.carry(last, window[3]);
            self.route_blank(window[3], |cell| window.contains(&cell));
            let after = |[blank, first, second]: [usize; 3], step| {
                let next = self.position.shape().neighbour(blank, step).filter(|next| window.contains(next))?;
                let moved = |cell| if cell == next { blank } else { cell };
                Some([next, moved(first), moved(second)])
            };
            self.play(shortest_path([self.position.blank(), before, window[3]], after, |cells| {
                cells[1..] == [before, last]
            }));
        }
        self.locked[last] = true;
    }

    fn solve_optimally(&mut self) {
        let position = self.position.clone();
        let heuristic = Loaded::Conflicts(LinearConflict::new(position.shape()).into());
        let workspaces = Workspaces::default();
        let mut techniques = Techniques::PLAIN;
        techniques.set(Technique::Automaton, true);
        let options =
            TreeOptions { techniques, level: Kernel::Portable.level(), workspaces: &workspaces, catalogues: None };
        let tree = grow_trees(&heuristic, &[&position], options, None).expect("only tables can fail").remove(0);
        let monitor = Monitor::scratch();
        for bound in (tree.estimate()..).step_by(2) {
            if let Conclusion::Solved(moves) = tree.search(&[], bound, &mut monitor.counter()) {
                return self.play(moves);
            }
        }
    }
}
