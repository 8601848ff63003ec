//! A tree for Graphviz. Expanded nodes are numbered, the frontier is dashed, and the solution is bold and shaded.

use taquin_core::{MovesOf, words};

use super::tree::Shown;

pub const HEAD: &str = "digraph search {\n  graph [fontname=Helvetica, nodesep=0.15, ranksep=0.3];\n  node [shape=box, fontname=Courier];\n  edge [fontname=Helvetica];\n";

/// The file's tree with this `number`, in a frame of its own.
pub fn cluster(number: u64, caption: &str, nodes: &[Shown], moves_of: MovesOf) -> String {
    let mut text = format!("  subgraph cluster_{number} {{\n    label=\"{caption}\"; color=gray;\n");
    for (place, &Shown { node, is_expanded, is_on_solution, is_goal }) in nodes.iter().enumerate() {
        let [g, h, f] = [node.g, node.h, node.f].map(words::decimal);
        let (id, title, f) = match (is_expanded, is_goal) {
            (true, _) => (format!("t{number}n{}", node.number), format!("#{}\\n", node.number), format!(" f={f}")),
            (false, true) => (format!("t{number}m{place}"), "goal\\n".into(), String::new()),
            (false, false) => (format!("t{number}m{place}"), String::new(), String::new()),
        };
        let (look, pen) = match (is_on_solution, is_expanded) {
            (true, _) => (", style=filled, fillcolor=\"#ffe9a8\"", ", penwidth=3"),
            (false, true) => ("", ""),
            (false, false) => (", fontcolor=gray40", ", style=dashed, color=gray40"),
        };
        let frame = if is_goal { ", peripheries=2" } else { "" };
        let grid = format!("{:#}", node.board).replace('\n', "\\n");
        text += &format!("    {id} [label=\"{title}{grid}\\ng={g} h={h}{f}\"{look}{pen}{frame}];\n");
        if let Some(parent) = node.parent {
            text += &format!("    t{number}n{parent} -> {id} [label=\" {}\"{pen}];\n", moves_of.letters(&node.moves));
        }
    }
    text + "  }\n"
}
