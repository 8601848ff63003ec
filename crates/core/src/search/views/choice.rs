//! The choices themselves. They depend on the board, the bound and the catalogue alone, so every machine makes the same.

use super::{SampledTree, survivors::Survivors};
use crate::{
    heuristic::additive::Pair,
    search::{progress::NodeCounter, tree::Choice},
};

/// The nodes of each depth in a sample that only measures a tree.
const WIDTH_TO_MEASURE: u64 = 250;
const WIDEST: u64 = 2_000;
/// An iteration earns a node of width for this many of its own, which keeps choosing to a few percent of its time.
const NODES_FOR_A_SAMPLED_NODE: u64 = 4_000_000;

/// What each view after the second adds to the time of a node.
const COST_OF_A_FURTHER_VIEW: f64 = 0.3;
const MOST_VIEWS: usize = 8;

impl SampledTree<'_> {
    fn survivors(&self, views: Pair, width: u64) -> Survivors {
        Survivors::of(&self.sample(views, width as usize), self.catalogue)
    }

    /// About how many nodes it has under the catalogue's usual views.
    pub fn usual_nodes(&self) -> u64 {
        self.survivors(self.catalogue.usual, WIDTH_TO_MEASURE).nodes(&self.catalogue.usual)
    }

    /// Samples the tree of the usual views, finds the pair that keeps least of it, and samples that pair's tree in turn.
    /// A pair wins one sample partly by luck, so it is judged on the next. Further views join while they save more
    /// nodes than they cost. There is no choice if the search must stop.
    pub fn choose(&self, nodes: u64, counter: &mut NodeCounter) -> Option<Choice> {
        let usual = self.catalogue.usual;
        let catalogue = self.catalogue;
        let width = (nodes / NODES_FOR_A_SAMPLED_NODE).clamp(WIDTH_TO_MEASURE, WIDEST);
        let first = counter.may_go_on().then(|| self.survivors(usual, width))?;
        let rival = first.best_pair();
        let second = counter.may_go_on().then(|| self.survivors(rival, width))?;
        let (pair, survivors) =
            if second.nodes(&rival) < first.nodes(&usual) { (rival, &second) } else { (usual, &first) };
        let mut views = pair.to_vec();
        let mut nodes = survivors.nodes(&views);
        loop {
            let (fewer, view) = survivors.best_beside(&views);
            if views.len() == MOST_VIEWS || effort(fewer, views.len() + 1) >= effort(nodes, views.len()) {
                break;
            }
            views.push(view);
            nodes = fewer;
        }
        let home = self.position.blank_home();
        let heuristic = catalogue.heuristic(&views, home);
        let drawings = heuristic.views(self.position).drawings(self.position.shape(), home);
        Some(Choice {
            heuristic,
            pair: catalogue.heuristic(&pair, home),
            drawings,
            nodes,
            effort: effort(nodes, views.len()),
        })
    }
}

/// The nodes under two views that take as long as these nodes under so many.
fn effort(nodes: u64, views: usize) -> u64 {
    (nodes as f64 * (1.0 + COST_OF_A_FURTHER_VIEW * (views - 2) as f64)) as u64
}
