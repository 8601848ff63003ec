//! The choices themselves. They depend on the board, the bound and the catalogue alone, so every machine makes the same.

use super::{Subtree, survivors::Survivors};
use crate::{
    heuristic::additive::{Pair, knob},
    search::{progress::Meter, tree::Choice},
};

/// The nodes of each depth in a sample that only measures a tree: a whole iteration, and a part of a work unit.
const WIDTH_TO_MEASURE: usize = 250;
const WIDTH_TO_MEASURE_A_PART: usize = 16;
const WIDEST: usize = 3_000;
/// An iteration earns a node of width for this many of its own, which keeps choosing to a few percent of its time.
const NODES_FOR_A_SAMPLED_NODE: f64 = 3e6;
const SHORTLIST: usize = 48;

/// What to do with a part of a work unit.
pub(crate) enum Advice {
    Pruned,
    Goal,
    /// Search it under these views.
    Search(Pair),
    /// Ask again for each child.
    Divide(Pair),
}

impl Subtree<'_> {
    fn survivors(&self, views: Pair, width: usize) -> Survivors {
        Survivors::of(&self.sample(views, width), self.catalogue)
    }

    /// About how many nodes it has under the catalogue's usual views.
    pub fn usual_nodes(&self) -> u64 {
        self.survivors(self.catalogue.usual, WIDTH_TO_MEASURE).nodes(self.catalogue.usual) as u64
    }

    /// Samples the tree of the usual views, finds the pair that keeps least of it, and samples that pair's tree in turn.
    /// A pair wins one sample partly by luck, so it is judged on the next. There is no choice if the search must stop.
    pub fn choose(&self, nodes: u64, meter: &mut Meter) -> Option<Choice> {
        let t = std::time::Instant::now();
        let (usual, catalogue) = (self.catalogue.usual, self.catalogue);
        let width = ((nodes as f64 / knob("PER", NODES_FOR_A_SAMPLED_NODE)) as usize).clamp(WIDTH_TO_MEASURE, WIDEST);
        let first = meter.may_go_on().then(|| self.survivors(usual, width))?;
        let rival = first.best_pair();
        let second = meter.may_go_on().then(|| self.survivors(rival, width))?;
        let (views, survivors) = if second.nodes(rival) < first.nodes(usual) { (rival, &second) } else { (usual, &first) };
        let heuristic = catalogue.heuristic(views);
        let drawings = heuristic.views(&self.position).drawings(self.position.shape(), self.position.blank_home());
        let shortlist = catalogue.narrowed(&survivors.shortlist(views, knob("KEEP", SHORTLIST as f64) as usize));
        if knob("SAY", 0.0) > 0.0 { eprintln!("width {width} usual {:.0}M rival {:.0}M patterns {} in {:.2?}", first.nodes(usual) / 1e6, second.nodes(rival) / 1e6, shortlist.patterns.len(), t.elapsed()); }
        Some(Choice { heuristic, shortlist, drawings, nodes: survivors.nodes(views) as u64 })
    }

    /// `views` are those that suited the tree above.
    pub fn advice(&self, views: Pair) -> Advice {
        match self.estimate() {
            0 => return Advice::Goal,
            estimate if estimate > self.moves_left.into() => return Advice::Pruned,
            _ => {}
        }
        let nodes = self.survivors(views, knob("PROBE", WIDTH_TO_MEASURE_A_PART as f64) as usize).nodes(views);
        let best = || self.survivors(views, ((nodes / knob("LPER", 40000.0)) as usize).clamp(knob("LMIN", 200.0) as usize, 1000)).best_pair();
        if nodes > knob("MAX", 2e7) {
            Advice::Divide(views)
        } else if nodes > knob("MIN", 1.5e6) {
            Advice::Search(best())
        } else {
            Advice::Search(views)
        }
    }
}
