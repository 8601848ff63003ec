//! A problem's nodes, and how a batch of them is expanded.

use std::{cmp::min_by_key, ops::Range};

use crate::{
    Move, Problem, Technique,
    heuristic::variant::{MOST_ADDENDS, VariantHeuristic},
    puzzle::{Rules, Units},
    search::{
        Techniques,
        space::Turn,
        tree::{Automaton, automaton},
    },
    sys::{Level, with_cpu},
};

/// Enough to keep the memory busy.
const PARENTS_AT_ONCE: usize = 32;
/// The moves along each axis, as sets for [`Move::each_in`].
const AXES: [u32; 2] = [0b0110, 0b1001];

/// A board of up to `CELLS` cells, and how it was reached.
#[derive(Clone, Copy)]
pub struct Node<const CELLS: usize> {
    /// By cell, and by tile.
    pub tiles: [u8; CELLS],
    pub(super) cells: [u8; CELLS],
    /// The heuristic's distance, and the value of each of its addends.
    pub(super) distance: Units,
    pub(super) excesses: [u8; MOST_ADDENDS],

    pub g: Units,
    /// A lower bound on what is left to spend, which is 0 only at a goal.
    pub h: Units,
    /// The mean of the heuristic's views, for choosing what to try first.
    pub guess: f32,
    pruning: automaton::State,
    /// Its place in whatever list holds its parent.
    pub parent: u32,
    pub turn: Turn,
    /// The last tile that slid.
    pub(super) moved: u8,
}

impl<const CELLS: usize> Node<CELLS> {
    /// The same node, none of whose children starts with one of these single moves.
    pub(super) fn without_moves(self, banned: u32) -> Self {
        Node { pruning: self.pruning & !banned, ..self }
    }

    #[inline(always)]
    pub(super) fn is_within(&self, bound: Units) -> bool {
        self.g.saturating_add(self.h) <= bound
    }

    /// 0 if the last turn was vertical, so that a run after it is horizontal.
    #[inline(always)]
    pub(super) fn next_axis(&self) -> usize {
        usize::from(AXES[0] >> self.turn.step as u32 & 1 == 1)
    }
}

/// For each child that is still within the bound: its place, and the entry that it waits for. Searches keep the list so
/// as to allocate it once.
pub type Reads<'a> = Vec<(usize, &'a u8)>;

/// The graph that a problem's searches move in.
pub struct Graph<'a, const CELLS: usize> {
    pub problem: &'a Problem,
    pub(super) rules: &'a Rules,
    pub(super) heuristic: &'a VariantHeuristic,
    pub(super) automaton: Automaton,
    pub(super) is_ordered: bool,
    /// How many parents are expanded together.
    pub(super) batch: usize,
    level: Level,
}

impl<'a, const CELLS: usize> Graph<'a, CELLS> {
    /// The techniques must be sound for the problem.
    pub fn new(problem: &'a Problem, heuristic: &'a VariantHeuristic, techniques: Techniques, level: Level) -> Self {
        let automaton = Automaton::for_rules(problem.rules(), techniques.has(Technique::Automaton));
        let is_ordered = techniques.has(Technique::Ordering);
        let batch = if techniques.has(Technique::Batching) { PARENTS_AT_ONCE } else { 1 };
        Graph { problem, rules: problem.rules(), heuristic, automaton, is_ordered, batch, level }
    }

    /// The same graph with every path in it, as searches need that drop duplicates themselves or list all solutions.
    pub fn with_every_path(&self) -> Self {
        Graph { automaton: Automaton::new(self.rules.shape, false), ..*self }
    }

    /// The node with these tiles by cell, as a root that is not estimated.
    fn node(&self, tiles: &[u8]) -> Node<CELLS> {
        let mut node = Node {
            tiles: [0; CELLS],
            cells: [0; CELLS],
            distance: 0,
            excesses: [0; MOST_ADDENDS],
            g: 0,
            h: 0,
            guess: 0.0,
            pruning: automaton::START,
            parent: 0,
            turn: Turn::NONE,
            moved: 0,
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

    fn estimated(&self, node: Node<CELLS>) -> Node<CELLS> {
        let mut nodes = vec![node];
        self.estimate(&mut nodes, 0, Units::MAX, &mut Vec::new());
        nodes[0]
    }

    pub(super) fn root_at(&self, tiles: &[u8]) -> Node<CELLS> {
        // The first run may go along either axis.
        let after = |step: Move| self.estimated(Node { turn: Turn { step, run: 0 }, ..self.node(tiles) });
        min_by_key(after(Move::Up), after(Move::Left), |node| node.h)
    }

    /// The node at the end of a path of whole turns from the start.
    pub(super) fn follow(&self, path: &[Move]) -> Node<CELLS> {
        let Some(&step) = path.last() else { return self.root_at(self.problem.tiles()) };
        let mut walker = self.node(self.problem.tiles());
        for &step in path {
            walker.pruning = self.automaton.after(walker.pruning, step);
            self.slide(&mut walker, step);
        }
        let g = self.problem.units_of(path);
        let turn = Turn { step, run: 1 };
        self.estimated(Node {
            g,
            turn,
            pruning: walker.pruning,
            ..self.node(&walker.tiles[..self.rules.shape.cells()])
        })
    }

    #[inline(always)]
    fn slide(&self, node: &mut Node<CELLS>, step: Move) {
        let to = node.cells[0];
        let from = to.wrapping_add_signed(self.rules.shape.offset(step) as i8);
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
        parents: Range<usize>,
        bound: Units,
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
        let rules = self.rules;
        if !rules.is_multi_tile {
            for step in Move::each_in(self.automaton.moves(parent.pruning, parent.cells[0].into())) {
                children.push(parent);
                let child = children.last_mut().expect("it has just been added");
                (child.turn, child.pruning) = (Turn { step, run: 1 }, self.automaton.after(parent.pruning, step));
                self.slide(child, step);
                child.g = child.g.saturating_add(rules.weights[usize::from(child.moved)]);
            }
            return;
        }
        // Two runs along one axis do no more than one can.
        for step in Move::each_in(if parent.turn.run == 0 { AXES[0] | AXES[1] } else { AXES[parent.next_axis()] }) {
            let (mut blank, mut run) = (parent.cells[0], 0);
            while self.automaton.moves(automaton::START, blank.into()) >> step as u32 & 1 == 1 {
                // Each run starts again from the parent. Copying the last child would wait for the bytes just written to it.
                run += 1;
                children.push(parent);
                let child = children.last_mut().expect("it has just been added");
                (child.turn, child.g) = (Turn { step, run }, parent.g + 1);
                for _ in 0..run {
                    self.slide(child, step);
                }
                blank = child.cells[0];
            }
        }
    }
}
