//! Learns a score from the beam's own solutions.
//!
//! At each depth, the board that lay on the solution is set against some others of that depth's beam. The entries step
//! down the cross-entropy of a softmax over those boards, by AdaGrad, once for each solution.

use rand_pcg::Pcg64;
use taquin_beam::{Beam, ENTRIES, Layout, Metric, Network, RESOLUTION, STEPS_FROM_HOME, Score, Step};

use crate::puzzle::{Puzzle, below};

/// How many other boards of its depth each board of a solution is set against.
const RIVALS: usize = 12;
const RATE: f32 = 0.035;
/// A board that the softmax gives less than this is left out of the gradient, which saves most of the work.
const NEGLIGIBLE: f32 = 0.01;
const LARGEST_VALUE: f32 = 127.0 / RESOLUTION;

/// A board's homes and its score.
type Scored = (Vec<u8>, i32);

pub struct Learner {
    metric: Metric,
    values: Vec<f32>,
    /// By entry: one more than the sum of its squared gradients.
    squares: Vec<f32>,
    gradient: Vec<f32>,
    /// The values, as the beam reads them.
    network: Network,
}

fn rounded(value: f32) -> u8 {
    // Adding a half and truncating a positive number is much quicker than `round`.
    ((value * RESOLUTION + 128.5) as u8) ^ 0x80
}

/// The values, as a weights file has them.
pub fn weights_of(values: &[f32]) -> Vec<u8> {
    values.iter().copied().map(rounded).collect()
}

impl Learner {
    /// Starts from Manhattan distance, in which the steps that are farther from home count for more.
    pub fn new(metric: Metric) -> Learner {
        let mut values = vec![0.0; ENTRIES];
        for (steps, value) in values[STEPS_FROM_HOME].iter_mut().enumerate() {
            *value = (0.3 + 0.35 * steps as f32).min(LARGEST_VALUE);
        }
        let network = Network::new(&weights_of(&values)).expect("there is a weight for each entry");
        Learner { metric, values, squares: vec![1.0; ENTRIES], gradient: vec![0.0; ENTRIES], network }
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Solves a board with a beam of this width, and learns from the solution. Returns whether there was one.
    pub fn learn_from(&mut self, puzzle: &Puzzle, width: usize, random: &mut Pcg64) -> bool {
        let layouts = [false, true].map(|is_transposed| puzzle.layout(is_transposed));
        let score = Score::new(&layouts[0], &self.network);
        let mut beam = Beam::new(&score, self.metric, &puzzle.homes, width);
        let mut rivals: Vec<Vec<Scored>> = Vec::new();
        // A beam that has gone this deep has lost its way.
        let longest = 2 * puzzle.distance() + 100;
        loop {
            match beam.advance(width, longest) {
                Step::Deeper => {}
                Step::Solved => break,
                Step::DeadEnd => return false,
            }
            let picks = (0..RIVALS).map(|_| below(beam.width(), random));
            rivals.push(picks.map(|index| (beam.homes(index).to_vec(), beam.score(index))).collect());
        }

        let mut on_path = puzzle.clone();
        let mut by_placement = vec![0.0; puzzle.homes.len().pow(2)];
        for (run, mut boards) in beam.path(beam.depth(), 0).into_iter().zip(rivals) {
            on_path.play(run);
            boards.retain(|(homes, _)| *homes != on_path.homes);
            boards.insert(0, (on_path.homes.clone(), score.of(&on_path.homes)));
            for ((homes, _), slope) in boards.iter().zip(slopes(&boards)).filter(|(_, slope)| *slope != 0.0) {
                // A transposed board is as good a lesson as the board itself.
                for layout in &layouts {
                    layout.each_entry_of_tuples(homes, |entry| self.gradient[entry] += slope);
                }
                for (cell, &home) in homes.iter().enumerate() {
                    by_placement[usize::from(home) * homes.len() + cell] += slope;
                }
            }
        }
        for layout in &layouts {
            self.add_to_tiles(layout, &by_placement);
        }
        self.step();
        true
    }

    fn add_to_tiles(&mut self, layout: &Layout, by_placement: &[f32]) {
        for (index, &slope) in by_placement.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
            let (home, cell) = (index / layout.cells(), index % layout.cells());
            layout.each_entry_of_tile(home, cell, |entry| self.gradient[entry] += slope);
        }
    }

    fn step(&mut self) {
        let entries =
            self.values.iter_mut().zip(&mut self.squares).zip(&mut self.gradient).zip(self.network.weights_mut());
        for (((value, squares), gradient), weight) in entries.filter(|((_, gradient), _)| **gradient != 0.0) {
            *squares += *gradient * *gradient;
            *value = (*value - RATE * *gradient / squares.sqrt()).clamp(-LARGEST_VALUE, LARGEST_VALUE);
            *weight = rounded(*value);
            *gradient = 0.0;
        }
    }
}

/// How the loss grows with each board's score, where the first board is the right one. The slopes add up to zero.
fn slopes(boards: &[Scored]) -> Vec<f32> {
    let lowest = boards.iter().map(|&(_, score)| score).min().unwrap_or_default();
    let odds: Vec<f32> = boards.iter().map(|&(_, score)| ((lowest - score) as f32 / RESOLUTION).exp()).collect();
    let total: f32 = odds.iter().sum();
    let mut slopes: Vec<f32> =
        odds.iter().map(|odds| odds / total).map(|chance| if chance < NEGLIGIBLE { 0.0 } else { -chance }).collect();
    slopes[0] = -slopes[1..].iter().sum::<f32>();
    slopes
}
