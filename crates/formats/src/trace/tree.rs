//! The nodes of one search or iteration, and what each is to a drawing of it.

use std::collections::HashSet;

use taquin_core::{Board, Expansion, Move, MovesOf, Problem};

/// A drawing takes at most about this much for a board, beside four bytes for each cell.
const BYTES_FOR_A_BOARD: usize = 40;
const BYTES_FOR_A_NODE: usize = 90;

pub struct Solution {
    boards: HashSet<Board>,
    goal: Board,
    pub description: String,
}

impl Solution {
    pub fn new(problem: &Problem, moves: &[Move], moves_of: MovesOf) -> Solution {
        let mut board = problem.board().clone();
        let mut boards = HashSet::from([board.clone()]);
        for &step in moves {
            board.slide(step);
            boards.insert(board.clone());
        }
        let description =
            format!("solved in {}: {}", problem.in_words(problem.cost_of(moves)), moves_of.letters(moves));
        Solution { boards, goal: board, description }
    }
}

/// Each node in the order in which it was heard of, and whether it was expanded then or only made.
#[derive(Default)]
pub struct Tree(Vec<(Expansion, bool)>);

pub struct Shown<'a> {
    pub node: &'a Expansion,
    /// If it is not, it was still on the frontier at the end, or past the bound.
    pub is_expanded: bool,
    pub is_on_solution: bool,
    pub is_goal: bool,
}

impl Tree {
    pub fn bound(&self) -> Option<f64> {
        self.0.first()?.0.bound
    }

    /// Returns about how many bytes a drawing may take for the node.
    pub fn add(&mut self, node: &Expansion, is_expanded: bool) -> usize {
        self.0.push((node.clone(), is_expanded));
        BYTES_FOR_A_NODE + (1 + node.frontier.len()) * (BYTES_FOR_A_BOARD + 4 * node.board.tiles().len())
    }

    /// Every expansion, and then each other board once.
    pub fn shown(&self, solution: Option<&Solution>) -> Vec<Shown<'_>> {
        let mut marked = HashSet::new();
        let mut boards = HashSet::new();
        let mut shown = Vec::new();
        let (expanded, made): (Vec<_>, Vec<_>) = self.0.iter().partition(|(_, is_expanded)| *is_expanded);
        for &(ref node, is_expanded) in expanded.into_iter().chain(made) {
            let is_below_a_mark = node.parent.is_none_or(|parent| marked.contains(&parent));
            let is_on_solution = is_below_a_mark && solution.is_some_and(|it| it.boards.contains(&node.board));
            let is_goal = is_on_solution && solution.is_some_and(|it| it.goal == node.board);
            if is_expanded && is_on_solution {
                marked.insert(node.number);
            }
            if boards.insert((&node.board, node.is_backward)) || is_expanded || is_goal {
                shown.push(Shown { node, is_expanded, is_on_solution, is_goal });
            }
        }
        shown
    }
}
