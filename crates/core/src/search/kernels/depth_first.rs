//! One iteration of IDA*, a node at a time. Unordered, this is the textbook search, and its counts are the
//! published ones.
//!
//! It keeps a stack of its own, since a path can be thousands of moves long and the caller's stack is of unknown size.

use std::mem;

use crate::{
    Move, Position, Slide,
    heuristic::Estimator,
    search::{
        progress::NodeCounter,
        tree::{Automaton, Conclusion, Node, automaton::State},
    },
};

pub struct DepthFirst<'a, 'm, E> {
    estimator: &'a E,
    automaton: &'a Automaton,
    counter: &'a mut NodeCounter<'m>,
    /// Hears each solution, and returns whether to look for more.
    visit: &'a mut dyn FnMut(&[Move]) -> bool,
    /// The moves from the root to the node in hand.
    path: Vec<Move>,
    solution: Option<Vec<Move>>,
    least_excess: u32,
}

/// A node on the path of the unordered search.
#[derive(Clone, Copy)]
struct Ancestor<S> {
    state: S,
    pruning: State,
    /// A set for [`Move::each_in`].
    untried: u32,
}

/// A child that the ordered search has judged and not yet entered.
#[derive(Clone, Copy)]
struct Waiting<S> {
    state: S,
    pruning: State,
    step: Move,
    guess: u32,
    /// The length of the path to its parent.
    depth: usize,
}

impl<'a, 'm, E: Estimator> DepthFirst<'a, 'm, E> {
    pub fn new(
        estimator: &'a E,
        automaton: &'a Automaton,
        counter: &'a mut NodeCounter<'m>,
        visit: &'a mut dyn FnMut(&[Move]) -> bool,
    ) -> Self {
        DepthFirst { estimator, automaton, counter, visit, path: Vec::new(), solution: None, least_excess: u32::MAX }
    }

    /// Searches below `node`, which `prefix` leads to.
    #[inline(always)]
    pub fn run(mut self, node: Node<E::State>, prefix: &[Move], bound: u32, ordered: bool) -> Conclusion {
        let cost = prefix.len() as u32 + self.estimator.value(&node.state);
        if cost > bound {
            return Conclusion::Exhausted(cost - bound);
        }
        self.path = prefix.to_vec();
        let finished = if ordered { self.best_child_first(node, bound) } else { self.in_move_order(node, bound) };
        Conclusion::of(self.solution, finished.is_some(), self.least_excess)
    }

    /// Makes each child only when its turn comes. Like the functions below, it gives `None` if the search is to stop.
    #[inline(always)]
    fn in_move_order(&mut self, Node { mut position, state, pruning }: Node<E::State>, bound: u32) -> Option<()> {
        let mut ancestors = Vec::new();
        let mut node = Ancestor { state, pruning, untried: self.enter(&position, &state, pruning)? };
        loop {
            if let Some(step) = Move::each_in(node.untried).next() {
                node.untried &= node.untried - 1;
                let slide = position.slide_for(step);
                if let Some(state) = self.child(&mut position, &node.state, slide, bound)? {
                    position.apply(slide);
                    self.path.push(step);
                    let pruning = self.automaton.after(node.pruning, step);
                    let untried = self.enter(&position, &state, pruning)?;
                    ancestors.push(mem::replace(&mut node, Ancestor { state, pruning, untried }));
                }
            } else if let Some(parent) = ancestors.pop() {
                node = parent;
                self.back_up(&mut position);
            } else {
                return Some(());
            }
        }
    }

    /// Makes all of a node's children, and enters them from the least guess up.
    #[inline(always)]
    fn best_child_first(&mut self, node: Node<E::State>, bound: u32) -> Option<()> {
        let Node { mut position, mut state, mut pruning } = node;
        let mut waiting: Vec<Waiting<E::State>> = Vec::new();
        loop {
            let first_child = waiting.len();
            let depth = self.path.len();
            for step in Move::each_in(self.enter(&position, &state, pruning)?) {
                let slide = position.slide_for(step);
                if let Some(state) = self.child(&mut position, &state, slide, bound)? {
                    let pruning = self.automaton.after(pruning, step);
                    let guess = self.estimator.guess(&state);
                    waiting.push(Waiting { state, pruning, step, guess, depth });
                    // The best child goes on top, and of two that are as good, the earlier.
                    let mut at = waiting.len() - 1;
                    while at > first_child && waiting[at - 1].guess <= guess {
                        waiting.swap(at - 1, at);
                        at -= 1;
                    }
                }
            }
            let Some(next) = waiting.pop() else { return Some(()) };
            while self.path.len() > next.depth {
                self.back_up(&mut position);
            }
            position.step(next.step);
            self.path.push(next.step);
            (state, pruning) = (next.state, next.pruning);
        }
    }

    /// Gives the moves to try from the node in hand. The goal has none.
    #[inline(always)]
    fn enter(&mut self, position: &Position, state: &E::State, pruning: State) -> Option<u32> {
        if self.estimator.value(state) == 0 && position.is_solved() {
            return self.report().then_some(0);
        }
        self.counter.expanded += 1;
        let moves = self.automaton.moves(pruning, position.blank());
        // The later children's reads overlap the first one's.
        for step in Move::each_in(moves & moves.wrapping_sub(1)) {
            self.estimator.prefetch(state, position, position.slide_for(step));
        }
        Some(moves)
    }

    /// Makes a child, and gives its state if it lies within the bound.
    #[inline(always)]
    fn child(
        &mut self,
        position: &mut Position,
        state: &E::State,
        slide: Slide,
        bound: u32,
    ) -> Option<Option<E::State>> {
        self.counter.allows(1).then_some(())?;
        let child = if E::READS_POSITION {
            position.apply(slide);
            let child = self.estimator.slide(state, position, slide);
            position.apply(slide.reversed());
            child
        } else {
            self.estimator.slide(state, position, slide)
        };
        let cost = self.path.len() as u32 + 1 + self.estimator.value(&child);
        if cost > bound {
            self.least_excess = self.least_excess.min(cost - bound);
            return Some(None);
        }
        Some(Some(child))
    }

    #[inline(always)]
    fn back_up(&mut self, position: &mut Position) {
        if let Some(last) = self.path.pop() {
            position.step(last.opposite());
        }
    }

    /// Returns whether to look for more solutions.
    #[cold]
    fn report(&mut self) -> bool {
        let go_on = (self.visit)(&self.path);
        self.solution = (!go_on).then(|| self.path.clone());
        go_on
    }
}
