//! The boards that training draws for itself.

use rand_pcg::{Pcg64, rand_core::Rng};
use taquin_beam::{Layout, Run};

/// A number below `count`.
pub fn below(count: usize, random: &mut Pcg64) -> usize {
    (random.next_u64() % count as u64) as usize
}

/// A board and its goal.
#[derive(Clone)]
pub struct Puzzle {
    rows: usize,
    cols: usize,
    blank_home: usize,
    blank: usize,
    /// The home of each cell's tile.
    pub homes: Vec<u8>,
}

impl Puzzle {
    pub fn solved(rows: usize, cols: usize, blank_home: usize) -> Puzzle {
        Puzzle { rows, cols, blank_home, blank: blank_home, homes: (0..=u8::MAX).take(rows * cols).collect() }
    }

    pub fn layout(&self, is_transposed: bool) -> Layout {
        Layout::new(self.rows, self.cols, self.blank_home, is_transposed)
    }

    pub fn distance(&self) -> usize {
        let apart =
            |a: usize, b: usize| (a / self.cols).abs_diff(b / self.cols) + (a % self.cols).abs_diff(b % self.cols);
        let cells = (0..self.homes.len()).filter(|&cell| cell != self.blank);
        cells.map(|cell| apart(cell, self.homes[cell].into())).sum()
    }

    /// Plays a run, and returns whether it stayed on the board.
    pub fn play(&mut self, run: Run) -> bool {
        let (row, col) = (self.blank / self.cols, self.blank % self.cols);
        if [row, col, self.cols - 1 - col, self.rows - 1 - row][run.direction] < run.length {
            return false;
        }
        let offset = [-(self.cols as isize), -1, 1, self.cols as isize][run.direction];
        for _ in 0..run.length {
            let next = self.blank.wrapping_add_signed(offset);
            self.homes.swap(self.blank, next);
            self.blank = next;
        }
        true
    }

    /// Takes a random walk that never turns straight back.
    pub fn walk(&mut self, mut steps: usize, random: &mut Pcg64) {
        let mut back = None;
        while steps > 0 {
            let direction = below(4, random);
            if Some(direction) != back && self.play(Run { direction, length: 1 }) {
                back = Some(3 - direction);
                steps -= 1;
            }
        }
    }

    /// Shuffles uniformly. The blank walks to its cell, and the tiles get an even permutation, so it stays solvable.
    pub fn shuffle(&mut self, random: &mut Pcg64) {
        let blank = below(self.homes.len(), random);
        while self.blank != blank {
            self.walk(1, random);
        }
        let cells: Vec<usize> = (0..self.homes.len()).filter(|&cell| cell != blank).collect();
        let mut is_odd = false;
        for last in 1..cells.len() {
            let other = below(last + 1, random);
            self.homes.swap(cells[last], cells[other]);
            is_odd ^= other != last;
        }
        if is_odd {
            self.homes.swap(cells[0], cells[1]);
        }
    }
}
