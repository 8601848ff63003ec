//! Nodes and patterns in the form that `frontier.wgsl` describes and reads.

use crate::{
    Position,
    heuristic::additive::{Additive, AdditiveState, Pattern, Views},
    pdb::{MAX_CELLS, MAX_TILES},
    search::tree::{Automaton, Node},
};

const CELLS_IN_A_WORD: usize = 6;
const VIEWS: usize = 2;
const MOST_PATTERNS: usize = 8;

/// The parts of the *legend*, which tells the shader about one tree. Each is named by its first word.
pub const TABLE_CELLS: usize = 0;
pub const PATTERN_FACTS: usize = TABLE_CELLS + VIEWS * MAX_CELLS * MOST_PATTERNS / 4;
pub const LEGAL_MOVES: usize = PATTERN_FACTS + VIEWS * MOST_PATTERNS * 4;
pub const LEGEND_WORDS: usize = LEGAL_MOVES + MAX_CELLS;

/// The sizes in a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NodeForm {
    /// In each view.
    pub patterns: usize,
    /// In the largest pattern.
    pub tiles: usize,
}

/// The patterns of a view. A single view serves as both.
fn patterns_of(views: &Views, view: usize) -> impl Iterator<Item = (usize, &Pattern)> {
    views.patterns.iter().enumerate().filter(move |(_, pattern)| pattern.view == view % views.count)
}

impl NodeForm {
    /// `None` if a node cannot hold these patterns.
    pub fn of(views: &Views) -> Option<NodeForm> {
        let patterns = patterns_of(views, 0).count();
        let tiles = views.patterns.iter().map(|pattern| pattern.placement.homes.len()).max()?;
        (patterns <= MOST_PATTERNS && patterns == patterns_of(views, 1).count()).then_some(NodeForm { patterns, tiles })
    }

    pub fn words_in_a_pattern(self) -> usize {
        self.tiles.div_ceil(CELLS_IN_A_WORD)
    }

    pub fn planes_in_a_view(self) -> usize {
        (self.patterns * self.words_in_a_pattern()).div_ceil(4)
    }

    pub fn planes(self) -> usize {
        VIEWS * self.planes_in_a_view() + 1
    }

    /// The words of the root numbered `number`, plane by plane. Its estimate must be within the moves `left`.
    pub fn root(
        self,
        views: &Views,
        node: &Node<AdditiveState>,
        automaton: &Automaton,
        left: u32,
        number: u32,
    ) -> Vec<u32> {
        let mut words = vec![0; 4 * self.planes()];
        for (view, words) in words.chunks_mut(4 * self.planes_in_a_view()).take(VIEWS).enumerate() {
            for ((at, pattern), words) in patterns_of(views, view).zip(words.chunks_mut(self.words_in_a_pattern())) {
                for (label, &cell) in pattern.padded_cells(&node.position)[MAX_TILES - self.tiles..].iter().enumerate()
                {
                    words[label / CELLS_IN_A_WORD] |= u32::from(cell) << (5 * (label % CELLS_IN_A_WORD));
                }
                words[0] |= u32::from(node.state.values[at]) << 30;
            }
        }
        let blank = node.position.blank();
        let sums = node.state.sums.map(u32::from);
        let slack = sums.map(|sum| (left - sum) / 2);
        let budget = blank as u32 | slack[0] << 8 | slack[1] << 16 | (sums[0] + 2 * slack[0]) << 24;
        let pruning = node.pruning & !15 | automaton.moves(node.pruning, blank);
        words[4 * (self.planes() - 1)..].copy_from_slice(&[pruning, budget, number, 1]);
        words
    }
}

/// The legend of the tree that grows from `root`. `starts` gives the first word of each of the heuristic's tables.
pub fn legend(additive: &Additive, root: &Position, starts: &[usize], high_starts: &[u32]) -> [u32; LEGEND_WORDS] {
    let mut words = [0; LEGEND_WORDS];
    let shape = root.shape();
    for view in 0..VIEWS {
        for (number, (_, pattern)) in patterns_of(additive.views(root), view).enumerate() {
            for cell in 0..shape.cells() {
                let byte = (view * MAX_CELLS + cell) * MOST_PATTERNS + number;
                words[TABLE_CELLS + byte / 4] |= u32::from(pattern.table_cell(cell)) << (8 * (byte % 4));
            }
            let id = pattern.table.id;
            let table = additive.tables.iter().position(|table| table.id == id).expect("a pattern's table is loaded");
            let facts = [starts[table] as u32, pattern.table.row_bytes() as u32 / 4, high_starts[id.tiles()]];
            words[PATTERN_FACTS + 4 * (view * MOST_PATTERNS + number)..][..3].copy_from_slice(&facts);
        }
    }
    for cell in 0..shape.cells() {
        words[LEGAL_MOVES + cell] = shape.legal_moves(cell);
    }
    words
}
