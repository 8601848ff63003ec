//! A table for a lecture: a row for each expansion with the frontier below it, and a star on each row of the solution.

use std::iter::repeat;

use itertools::chain;
use taquin_core::{Expansion, MovesOf, words};

use super::tree::Shown;

const WIDTH: usize = 80;
const OPEN: &str = "        open:";

/// The file's table with this `number`.
pub fn table(number: u64, caption: &str, nodes: &[Shown], moves_of: MovesOf) -> String {
    let board_width = nodes[0].node.board.to_string().len();
    let line = |[mark, step, from, board, g, h, f]: [&str; 7]| {
        format!("{mark:1}{step:>5}  {from:<10} {board:<board_width$} {g:>4} {h:>4} {f:>4}\n")
    };
    let mut text = String::from(if number > 0 { "\n" } else { "" });
    if !caption.is_empty() {
        text += &format!("{caption}\n");
    }
    text += &line(["", "step", "from", "board", "g", "h", "f"]);
    for &Shown { node, is_expanded, is_on_solution, .. } in
        nodes.iter().filter(|it| it.is_expanded || it.is_on_solution)
    {
        let root = if node.is_backward { "goal" } else { "start" };
        let from = node.parent.map_or(root.into(), |parent| format!("{parent} by {}", moves_of.letters(&node.moves)));
        let step = if is_expanded { node.number.to_string() } else { "end".into() };
        let [g, h, f] = [node.g, node.h, node.f].map(to_hundredths);
        text += &line([if is_on_solution { "*" } else { "" }, &step, &from, &node.board.to_string(), &g, &h, &f]);
        text += &frontier(node);
    }
    text
}

/// The other nodes that wait, each with its f, in lines that fit a terminal.
fn frontier(node: &Expansion) -> String {
    let boards = node.frontier.iter().map(|(board, f)| format!("{board} ({})", to_hundredths(*f)));
    let more = node.frontier_size - node.frontier.len();
    let lines =
        words::wrapped(boards.chain((more > 0).then(|| format!("and {more} more"))), "  ", WIDTH - OPEN.len() - 1);
    lines
        .iter()
        .zip(chain([OPEN], repeat("")))
        .map(|(line, title)| format!("{title:0$} {line}\n", OPEN.len()))
        .collect()
}

fn to_hundredths(number: f64) -> String {
    words::decimal((number * 100.0).round() / 100.0)
}
