//! A search's expansions, as a lecture or a plot shows them.

use std::{collections::HashMap, ops::ControlFlow, sync::Arc};

use crate::{Board, Move, Outcome, Problem, puzzle::Units};

/// How many boards of the frontier an expansion shows.
pub const FRONTIER_SHOWN: usize = 6;

/// Hears every event of every search, until it breaks.
pub type TraceListener = Arc<dyn Fn(TraceEvent) -> ControlFlow<()> + Send + Sync>;

/// What a traced search tells its listener.
#[derive(Clone, Copy)]
pub enum TraceEvent<'a> {
    /// A node is expanded.
    Expanded(&'a Expansion),
    /// A child, which has no number and no frontier of its own.
    Made(&'a Expansion),
    /// The search is over.
    Ended(&'a Problem, &'a Outcome),
}

/// One node, at the moment when its children are made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expansion {
    /// Its place among its search's expansions, from 0.
    pub number: u64,
    /// The place of its parent, unless it is a root.
    pub parent: Option<u64>,
    /// Its board.
    pub board: Board,
    /// The blank's moves from its parent: one, or a whole run in the multi-tile metric.
    pub moves: Vec<Move>,
    /// What the way to it costs.
    pub g: f64,
    /// The heuristic's value for it.
    pub h: f64,
    /// What the algorithm ranks it by: g + h in A*, h in greedy search, and so on.
    pub f: f64,
    /// The bound of its iteration, in iterative deepening.
    pub bound: Option<f64>,
    /// Whether it belongs to a search from the goal.
    pub is_backward: bool,
    /// The first few of the other nodes that wait, each with its f, in the order in which they would be taken.
    pub frontier: Vec<(Board, f64)>,
    /// How many wait in all.
    pub frontier_size: usize,
}

/// A node as an algorithm reports it, with its tiles as the rules know them and its costs in units.
pub struct Traced {
    pub tiles: Vec<u8>,
    pub moves: Vec<Move>,
    pub g: Units,
    pub h: Units,
    /// A child that has only been made has none.
    pub priority: Option<f64>,
    pub bound: Option<Units>,
    pub is_backward: bool,
    pub frontier: Vec<(Vec<u8>, f64)>,
    pub frontier_size: usize,
}

/// Numbers one search's expansions, and finds the parent of each.
pub struct Tracer {
    problem: Problem,
    listener: TraceListener,
    /// The latest expansion of each board at each cost, in each direction.
    numbers: HashMap<(Board, Units, bool), u64>,
    count: u64,
}

impl Tracer {
    pub fn new(problem: &Problem, listener: TraceListener) -> Tracer {
        Tracer { problem: problem.clone(), listener, numbers: HashMap::new(), count: 0 }
    }

    pub fn add(&mut self, node: Traced) -> ControlFlow<()> {
        let problem = &self.problem;
        let number = self.count;
        let board = problem.board_of(&node.tiles);
        let back = Move::undoing(&node.moves);
        let parent = || {
            let g = node.g.checked_sub(problem.restarted_at(&board).ok()?.units_of(&back))?;
            self.numbers.get(&(board.after(&back).ok()?, g, node.is_backward)).copied()
        };
        let in_cost = |units| problem.unit().cost(units);
        let expansion = Expansion {
            number,
            parent: (!back.is_empty()).then(parent).flatten(),
            board: board.clone(),
            moves: node.moves,
            g: in_cost(node.g as f64),
            h: in_cost(node.h as f64),
            f: in_cost(node.priority.unwrap_or((node.g + node.h) as f64)),
            bound: node.bound.map(|bound| in_cost(bound as f64)),
            is_backward: node.is_backward,
            frontier: node
                .frontier
                .iter()
                .map(|(tiles, priority)| (problem.board_of(tiles), in_cost(*priority)))
                .collect(),
            frontier_size: node.frontier_size,
        };
        if node.priority.is_none() {
            return (self.listener)(TraceEvent::Made(&expansion));
        }
        (self.listener)(TraceEvent::Expanded(&expansion))?;
        self.numbers.insert((board, node.g, node.is_backward), number);
        self.count += 1;
        ControlFlow::Continue(())
    }
}
