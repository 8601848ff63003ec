//! The choices themselves. They depend on the board, the bound and the catalogue alone, so every machine makes the same.

use super::{SampledTree, survivors::Survivors};
use crate::{
    heuristic::additive::{MAX_VIEWS, Pair},
    search::{progress::NodeCounter, tree::Choice},
};

/// The nodes of each depth in a sample that only measures a tree: a whole iteration's, and a work unit's.
const WIDTH_TO_MEASURE: u64 = 250;
const WIDTH_TO_MEASURE_A_UNIT: u64 = 16;
const WIDEST: u64 = 2_000;
/// An iteration earns a node of width for this many of its own, which keeps choosing to a few percent of its time.
const NODES_FOR_A_SAMPLED_NODE: u64 = 4_000_000;
/// The same for a work unit, whose sample reads only the shortlist's tables. Narrower samples than this mislead.
const UNIT_NODES_FOR_A_SAMPLED_NODE: u64 = 100_000;
const NARROWEST: u64 = 24;
const SHORTLIST: usize = 32;
/// What each view after the second adds to the time of a node.
const COST_OF_A_FURTHER_VIEW: f64 = 0.55;

impl SampledTree<'_> {
    fn survivors(&self, views: Pair, width: u64) -> Survivors {
        Survivors::of(&self.sample(views, width as usize), self.catalogue)
    }

    /// About how many nodes it has under the catalogue's usual views.
    pub fn usual_nodes(&self) -> u64 {
        self.survivors(self.catalogue.usual, WIDTH_TO_MEASURE).nodes(&self.catalogue.usual)
    }

    /// Samples the tree of the usual views, finds the pair that keeps least of it, and samples that pair's tree in turn.
    /// A pair wins one sample partly by luck, so it is judged on the next. There is no choice if the search must stop.
    pub fn choose(&self, nodes: u64, counter: &mut NodeCounter) -> Option<Choice> {
        let usual = self.catalogue.usual;
        let width = (nodes / NODES_FOR_A_SAMPLED_NODE).clamp(WIDTH_TO_MEASURE, WIDEST);
        let first = counter.may_go_on().then(|| self.survivors(usual, width))?;
        let rival = first.best_pair();
        let second = counter.may_go_on().then(|| self.survivors(rival, width))?;
        let (views, survivors) =
            if second.nodes(&rival) < first.nodes(&usual) { (rival, second) } else { (usual, first) };
        let shortlist = self.catalogue.narrowed(&survivors.shortlist(views, SHORTLIST));
        let home = self.position.blank_home();
        let pair = shortlist.heuristic(&shortlist.usual, home);
        let drawings = pair.views(self.position).drawings(self.position.shape(), home);
        Some(Choice { pair, shortlist, drawings, nodes: survivors.nodes(&views) })
    }

    /// The views for a work unit, unless it is too small to pay for a sample: the best pair, and further ones while they
    /// save more nodes than they cost.
    pub fn choose_for_unit(&self) -> Option<Vec<usize>> {
        let usual = self.catalogue.usual;
        let width = self.survivors(usual, WIDTH_TO_MEASURE_A_UNIT).nodes(&usual) / UNIT_NODES_FOR_A_SAMPLED_NODE;
        let survivors = (width >= NARROWEST).then(|| self.survivors(usual, width.min(WIDEST)))?;
        let mut views = survivors.best_pair().to_vec();
        let time = |nodes: u64, views: usize| nodes as f64 * (1.0 + COST_OF_A_FURTHER_VIEW * (views - 2) as f64);
        loop {
            let (fewer, view) = survivors.best_beside(&views);
            if time(fewer, views.len() + 1) >= time(survivors.nodes(&views), views.len()) || views.len() == MAX_VIEWS {
                return Some(views);
            }
            views.push(view);
        }
    }
}
