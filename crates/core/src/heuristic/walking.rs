//! Walking distance (Ken'ichiro Takahashi): the vertical moves needed if the tiles of a row had no order,
//! plus the same for columns.

use std::{array, sync::OnceLock};

use hashbrown::HashMap;

use super::Estimator;
use crate::{Position, Result, Shape, Slide, ensure};

pub struct WalkingDistance {
    axes: [Axis; 2],
}

/// The rows, or the columns.
struct Axis {
    lines: usize,
    width: usize,
    line_of: [u8; Shape::MAX_CELLS],
    /// By the line of the blank's home. Empty if too large, and then the axis counts Manhattan distance.
    graphs: Vec<OnceLock<Graph>>,
}

/// A vertex counts, for each line and each home line, the tiles of that home in that line.
struct Graph {
    numbers: HashMap<u128, u32>,
    distances: Vec<u8>,
    /// By vertex, then whether the blank goes to a later line, then the home line of the tile that moves.
    edges: Vec<u32>,
}

impl WalkingDistance {
    pub fn new(shape: Shape) -> Result<Self> {
        let axes = [
            Axis::new(shape.rows(), shape.cols(), |cell| shape.locate(cell).0),
            Axis::new(shape.cols(), shape.rows(), |cell| shape.locate(cell).1),
        ];
        ensure!(
            !axes.iter().all(|axis| axis.graphs.is_empty()),
            "walking-distance needs too large a table on {shape}; use linear-conflict or a partition"
        );
        Ok(WalkingDistance { axes })
    }

    /// Builds now what a search towards this home would build when it starts.
    pub fn prepare(&self, blank_home: usize) {
        for axis in &self.axes {
            axis.graph(blank_home);
        }
    }
}

impl Axis {
    fn new(lines: usize, width: usize, line_of: impl Fn(usize) -> usize) -> Axis {
        // These have under two million vertices.
        let fits = matches!((lines, width), (..=3, _) | (4, ..=6) | (5, ..=3) | (6, 2));
        let graphs = (0..if fits { lines } else { 0 }).map(|_| OnceLock::new()).collect();
        Axis { lines, width, line_of: array::from_fn(|cell| line_of(cell) as u8), graphs }
    }

    fn count_bits(&self) -> usize {
        self.width.ilog2() as usize + 1
    }

    /// What one tile adds to a vertex.
    fn unit(&self, line: usize, home_line: usize) -> u128 {
        1 << (self.count_bits() * (line * self.lines + home_line))
    }

    #[inline(always)]
    fn line(&self, cell: usize) -> usize {
        self.line_of[cell % Shape::MAX_CELLS].into()
    }

    #[inline(always)]
    fn graph(&self, blank_home: usize) -> Option<&Graph> {
        let line = self.line(blank_home);
        Some(self.graphs.get(line)?.get_or_init(|| self.explore(line)))
    }

    fn explore(&self, home: usize) -> Graph {
        let full_lines = (0..self.lines).map(|line| self.unit(line, line) * self.width as u128);
        let goal = full_lines.sum::<u128>() - self.unit(home, home);
        let mut graph = Graph { numbers: HashMap::from([(goal, 0)]), distances: vec![0], edges: Vec::new() };
        let mut queue = vec![(goal, home)];
        for at in 0.. {
            let Some(&(counts, blank)) = queue.get(at) else { break };
            for line in [blank.wrapping_sub(1), blank + 1] {
                for home_line in 0..self.lines {
                    let count_mask = (1 << self.count_bits()) - 1;
                    if line >= self.lines || counts & (self.unit(line, home_line) * count_mask) == 0 {
                        graph.edges.push(0);
                        continue;
                    }
                    let next = counts - self.unit(line, home_line) + self.unit(blank, home_line);
                    graph.edges.push(*graph.numbers.entry(next).or_insert_with(|| {
                        queue.push((next, line));
                        graph.distances.push(graph.distances[at] + 1);
                        queue.len() as u32 - 1
                    }));
                }
            }
        }
        graph
    }
}

impl Estimator for WalkingDistance {
    /// The vertex and the distance on each axis.
    type State = [(u32, u32); 2];
    const READS_POSITION: bool = false;

    fn start(&self, position: &Position) -> Result<Self::State> {
        Ok(self.axes.each_ref().map(|axis| {
            let lines = position.tiles().map(|(cell, home)| (axis.line(cell), axis.line(home)));
            match axis.graph(position.blank_home()) {
                Some(graph) => {
                    let vertex = graph.numbers[&lines.map(|(line, home)| axis.unit(line, home)).sum::<u128>()];
                    (vertex, graph.distances[vertex as usize].into())
                }
                None => (0, lines.map(|(line, home)| line.abs_diff(home) as u32).sum()),
            }
        }))
    }

    #[inline(always)]
    fn slide(&self, state: &Self::State, position: &Position, slide: Slide) -> Self::State {
        let which = usize::from(slide.from.abs_diff(slide.to) == 1);
        let axis = &self.axes[which];
        let (vertex, distance) = state[which];
        let mut state = *state;
        let from = axis.line(slide.from());
        let to = axis.line(slide.to());
        let home = axis.line(slide.home());
        state[which] = match axis.graph(position.blank_home()) {
            Some(graph) => {
                let next = graph.edges[(2 * vertex as usize + usize::from(from > to)) * axis.lines + home];
                (next, graph.distances[next as usize].into())
            }
            None => (0, distance + to.abs_diff(home) as u32 - from.abs_diff(home) as u32),
        };
        state
    }

    #[inline(always)]
    fn value(&self, state: &Self::State) -> u32 {
        state[0].1 + state[1].1
    }
}
