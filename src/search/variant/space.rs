//! A problem's nodes, and how a batch of them is expanded.

use crate::{
    Move, Problem, Technique,
    heuristic::variant::{MOST_ADDENDS, VariantHeuristic},
    search::{
        Techniques,
        tree::{Automaton, automaton},
    },
    sys::{Level, with_cpu},
};

/// The moves along each axis, as sets for [`Move::each_in`].
const AXES: [u32; 2] = [0b0110, 0b1001];

/// A board of up to `CELLS` cells, and how it was reached.
#[derive(Clone, Copy)]
pub(crate) struct Node<const CELLS: usize> {
    /// By cell, and by tile.
    pub tiles: [u8; CELLS],
    pub(super) cells: [u8; CELLS],
    /// The heuristic's distance, and the value of each of its addends.
    pub(super) distance: u32,
    pub(super) excesses: [u8; MOST_ADDENDS],

    pub spent: u32,
    /// A lower bound on what is left to spend, which is 0 only at a goal.
    pub estimate: u32,
    /// The mean of the heuristic's views, for choosing what to try first.
    pub guess: f32,
    pruning: automaton::State,
    /// Its place in whatever list holds its parent.
    pub parent: u32,
    /// The last turn: its direction and its length, which is 0 at a root.
    pub step: Move,
    pub run: u8,
    /// The last tile that slid.
    pub(super) moved: u8,
}

impl<const CELLS: usize> Node<CELLS> {
    pub fn turn(&self) -> impl DoubleEndedIterator<Item = Move> + use<CELLS> {
        std::iter::repeat_n(self.step, self.run.into())
    }

    #[inline(always)]
    pub(super) fn is_within(&self, bound: u32) -> bool {
        self.spent.saturating_add(self.estimate) <= bound
    }

    /// 0 if the last turn was vertical, so that a run after it is horizontal.
    #[inline(always)]
    pub(super) fn next_axis(&self) -> usize {
        usize::from(AXES[0] >> self.step as u32 & 1 == 1)
    }
}

/// For each child that is still within the bound: its place, and the entry that it waits for. Searches keep the list so
/// as to allocate it once.
pub(crate) type Reads<'a> = Vec<(usize, &'a u8)>;

/// The graph that a problem's searches move in.
pub(crate) struct Space<'a, const CELLS: usize> {
    pub problem: &'a Problem,
    pub(super) heuristic: &'a VariantHeuristic,
    pub(super) automaton: Automaton,
    pub(super) is_ordered: bool,

    level: Level,
}

impl<'a, const CELLS: usize> Space<'a, CELLS> {
    /// The techniques must be sound for the problem.
    pub fn new(problem: &'a Problem, heuristic: &'a VariantHeuristic, techniques: Techniques, level: Level) -> Self {
        let automaton = Automaton::new(problem.rules.shape, techniques.has(Technique::Automaton));
        Space { problem, heuristic, automaton, is_ordered: techniques.has(Technique::Ordering), level }
    }

    /// The same graph with every path in it, as searches need that drop duplicates themselves or list all solutions.
    pub fn with_every_path(&self) -> Self {
        Space { automaton: Automaton::new(self.problem.rules.shape, false), ..*self }
    }

    /// Stands for a node's board, and is the same for boards that differ only in tiles of one class.
    pub fn fingerprint(&self, node: &Node<CELLS>) -> u64 {
        let rules = &self.problem.rules;
        let mix = |hash: u64, &tile: &u8| {
            let class = rules.classes[usize::from(tile)].map_or(0, |class| 1 + u64::from(class));
            (hash.rotate_left(23) ^ class ^ u64::from(tile == 0) << 9).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        node.tiles[..rules.shape.cells()].iter().fold(1, mix)
    }

    /// The node with these tiles by cell, which a turn of this direction and length has reached. It is not estimated.
    pub(super) fn node(&self, tiles: &[u8], spent: u32, (step, run): (Move, u8)) -> Node<CELLS> {
        let pruning = if run == 0 { automaton::START } else { self.automaton.after(automaton::START, step) };

        let (distance, excesses, estimate, guess, parent, moved) = Default::default();
        let mut node = Node {
            tiles: [0; CELLS],
            cells: [0; CELLS],
            distance,
            excesses,
            spent,
            estimate,
            guess,
            pruning,
            parent,
            step,
            run,
            moved,
        };
        for (cell, &tile) in (0..=u8::MAX).zip(tiles) {
            (node.tiles[usize::from(cell)], node.cells[usize::from(tile)]) = (tile, cell);
            node.distance += self.heuristic.distance(tile, cell);
        }
        for (excess, addend) in node.excesses.iter_mut().zip(&self.heuristic.addends) {
            *excess = *addend.entry(&node.cells, 0);
        }
        node
    }

    /// The node at the end of a path of whole turns from the start.
    pub fn follow(&self, path: &[Move]) -> Node<CELLS> {
        let mut walker = self.node(&self.problem.tiles, 0, (Move::Up, 0));
        for &step in path {
            walker.pruning = self.automaton.after(walker.pruning, step);
            self.slide(&mut walker, step);
        }
        let tiles = &walker.tiles[..self.problem.tiles.len()];
        let estimated = |step: Move| {
            let node = self.node(tiles, self.problem.units_of(path), (step, u8::from(!path.is_empty())));
            let mut nodes = vec![Node { pruning: walker.pruning, ..node }];
            self.estimate(&mut nodes, 0, u32::MAX, &mut Vec::new());
            nodes[0]
        };
        // The first run may go along either axis.
        let last_steps = path.last().map_or(vec![Move::Up, Move::Left], |&last| vec![last]);
        last_steps.into_iter().map(estimated).min_by_key(|node| node.estimate).expect("there is a step")
    }

    #[inline(always)]
    fn slide(&self, node: &mut Node<CELLS>, step: Move) {
        let to = node.cells[0];
        let from = to.wrapping_add_signed(self.problem.rules.shape.offset(step) as i8);
        let tile = node.tiles[usize::from(from) % CELLS];
        (node.tiles[usize::from(to) % CELLS], node.tiles[usize::from(from) % CELLS]) = (tile, 0);
        (node.cells[usize::from(tile) % CELLS], node.cells[0], node.moved) = (to, from, tile);
        node.distance = node.distance + self.heuristic.distance(tile, to) - self.heuristic.distance(tile, from);
    }

    /// Appends the children of the nodes in `parents` that may lead to a solution within `bound`. Returns how many
    /// children it made, kept or not.
    pub fn expand(
        &self,
        nodes: &mut Vec<Node<CELLS>>,
        parents: std::ops::Range<usize>,
        bound: u32,
        reads: &mut Reads<'a>,
    ) -> u64 {
        with_cpu!(self.level, _cpu => {
            let first_child = nodes.len();
            for parent in parents {
                let node = Node { parent: parent as u32, ..nodes[parent] };
                // The bound may have fallen since the node was made.
                if node.is_within(bound) {
                    self.add_children(node, nodes);
                }
            }
            let generated = nodes.len() - first_child;
            self.estimate(nodes, first_child, bound, reads);
            generated as u64
        })
    }

    #[inline(always)]
    fn add_children(&self, parent: Node<CELLS>, children: &mut Vec<Node<CELLS>>) {
        let rules = &self.problem.rules;
        if !rules.is_multi_tile {
            for step in Move::each_in(self.automaton.moves(parent.pruning, parent.cells[0].into())) {
                children.push(parent);
                let child = children.last_mut().expect("it has just been added");
                (child.step, child.run, child.pruning) = (step, 1, self.automaton.after(parent.pruning, step));
                self.slide(child, step);
                child.spent = child.spent.saturating_add(rules.weights[usize::from(child.moved)]);
            }
            return;
        }
        // Two runs along one axis do no more than one can.
        for step in Move::each_in(if parent.run == 0 { AXES[0] | AXES[1] } else { AXES[parent.next_axis()] }) {
            let (mut blank, mut run) = (parent.cells[0], 0);
            while self.automaton.moves(automaton::START, blank.into()) >> step as u32 & 1 == 1 {
                // Each run starts again from the parent. Copying the last child would wait for the bytes just written to it.
                run += 1;
                children.push(parent);
                let child = children.last_mut().expect("it has just been added");
                (child.step, child.run, child.spent) = (step, run, parent.spent + 1);
                (0..run).for_each(|_| self.slide(child, step));
                blank = child.cells[0];
            }
        }
    }
}
