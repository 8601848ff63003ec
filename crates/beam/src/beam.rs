//! The beam: at each depth, keep the children with the lowest scores.

use std::mem;

use crate::{Score, boards::Boards, score::Sums};

/// The table of boards seen has this many slots for each child of the widest depth, and never fewer than the second.
const SEEN_FOR_A_CHILD: usize = 2;
const FEWEST_SEEN: usize = 1 << 14;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// One tile slides.
    SingleTile,
    /// Any number of tiles slide together along a line.
    MultiTile,
}

/// One move of the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// 0 to 3 for up, left, right and down.
    pub direction: usize,
    /// How many cells it goes.
    pub length: usize,
}

/// How a board was reached: its parent's index, above four bits of the run's length and two of its direction.
#[derive(Clone, Copy)]
struct Origin(u32);

impl Origin {
    fn new(parent: usize, run: Run) -> Origin {
        Origin((parent << 6 | run.length << 2 | run.direction) as u32)
    }

    fn parent(self) -> usize {
        self.0 as usize >> 6
    }

    fn run(self) -> Run {
        Run { direction: self.0 as usize & 3, length: self.0 as usize >> 2 & 15 }
    }
}

#[derive(Clone, Copy)]
struct Node {
    sums: Sums,
    origin: Origin,
    blank: u8,
}

/// What came of going one move deeper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The beam can go on.
    Deeper,
    /// The beam's only board is the goal.
    Solved,
    /// No child is new and can end within the length asked for. The beam keeps its boards.
    DeadEnd,
}

/// A beam search under way. Its owner sets the width anew for each depth.
pub struct Beam<'a> {
    score: &'a Score<'a>,
    metric: Metric,
    /// By the blank's cell and a direction: how far one move can take it.
    reach: Vec<[u8; 4]>,
    /// By direction: what a step adds to the blank's cell.
    offsets: [i8; 4],
    nodes: Vec<Node>,
    boards: Boards,
    /// The origins of the boards at each depth after the first.
    origins: Vec<Vec<Origin>>,
    /// The upper halves of hashes. A later board takes an earlier one's slot, which at worst lets a duplicate in.
    seen: Vec<u32>,
    /// These three are kept only for their memory.
    children: Vec<Node>,
    scores: Vec<i32>,
    next_boards: Boards,
    generated: u64,
}

impl<'a> Beam<'a> {
    /// No beam can be wider, since an origin has 26 bits for its parent.
    pub const WIDEST: usize = 1 << 26;

    /// A beam that holds one unsolved board, given the home of each cell's tile, and will grow to about `width`.
    pub fn new(score: &'a Score<'a>, metric: Metric, homes: &[u8], width: usize) -> Self {
        let layout = score.layout;
        let (cells, cols) = (layout.cells(), layout.cols);
        let longest_run = if metric == Metric::SingleTile { 1 } else { cells };
        let reach = |cell: usize| {
            let (row, col) = (cell / cols, cell % cols);
            [row, col, cols - 1 - col, cells / cols - 1 - row].map(|room| room.min(longest_run) as u8)
        };
        let mut boards = Boards::new(cells);
        let root = boards.board(0);
        root.homes[..cells].copy_from_slice(homes);
        (*root.symbols_at_homes, *root.symbols_at_cells) = layout.symbols(homes);
        let blank = homes.iter().position(|&home| home == layout.blank_home).expect("a board has a blank") as u8;
        let no_run = Origin::new(0, Run { direction: 0, length: 0 });
        Beam {
            score,
            metric,
            reach: (0..cells).map(reach).collect(),
            offsets: [-(cols as i8), -1, 1, cols as i8],
            nodes: vec![Node { sums: score.sums(homes), origin: no_run, blank }],
            boards,
            origins: Vec::new(),
            seen: vec![0; (SEEN_FOR_A_CHILD * most_children(score, metric) * width).max(FEWEST_SEEN)],
            children: Vec::new(),
            scores: Vec::new(),
            next_boards: Boards::new(cells),
            generated: 0,
        }
    }

    /// The bytes that a beam takes for each board of its width, if it goes this deep.
    pub fn bytes_for_a_board(score: &Score, metric: Metric, depth: usize) -> usize {
        let child = size_of::<Node>() + size_of::<i32>() + SEEN_FOR_A_CHILD * size_of::<u32>();
        let boards = 2 * 3 * score.layout.cells();
        most_children(score, metric) * child + size_of::<Node>() + boards + depth * size_of::<Origin>()
    }

    /// How many moves the beam's boards are from the start.
    pub fn depth(&self) -> usize {
        self.origins.len()
    }

    /// How many boards the beam holds, which is at least one.
    pub fn width(&self) -> usize {
        self.nodes.len()
    }

    /// How many children it has made in all.
    pub fn generated(&self) -> u64 {
        self.generated
    }

    /// The home of each cell's tile, on one of the beam's boards.
    pub fn homes(&self, index: usize) -> &[u8] {
        self.boards.homes(index)
    }

    /// The score of one of the beam's boards.
    pub fn score(&self, index: usize) -> i32 {
        self.nodes[index].sums.score
    }

    /// The least Manhattan distance in the beam, and the index of a board that has it.
    pub fn nearest(&self) -> (usize, usize) {
        let distances = self.nodes.iter().map(|node| node.sums.distance as usize);
        distances.zip(0..).min().expect("a beam is never empty")
    }

    /// The moves from the start to one of the boards that the beam held at this depth.
    pub fn path(&self, depth: usize, mut index: usize) -> Vec<Run> {
        let mut path = Vec::new();
        for origins in self.origins[..depth].iter().rev() {
            path.push(origins[index].run());
            index = origins[index].parent();
        }
        path.reverse();
        path
    }

    /// Goes one move deeper, and keeps up to `width` boards that may yet end within `longest` moves in all.
    pub fn advance(&mut self, width: usize, longest: usize) -> Step {
        let Some(moves_left) = longest.checked_sub(self.depth() + 1) else { return Step::DeadEnd };
        self.expand();
        if let Some(&goal) = self.children.iter().find(|child| child.sums.distance == 0) {
            self.children = vec![goal];
            self.descend();
            return Step::Solved;
        }
        if self.metric == Metric::SingleTile {
            self.children.retain(|child| child.sums.distance as usize <= moves_left);
        }
        self.drop_duplicates();
        if self.children.is_empty() {
            return Step::DeadEnd;
        }
        self.keep_best(width.clamp(1, Self::WIDEST));
        self.descend();
        Step::Deeper
    }

    /// Scores every child, by playing its move on the parent's board and taking it back.
    fn expand(&mut self) {
        self.children.clear();
        self.children.reserve_exact(self.nodes.len() * most_children(self.score, self.metric) + 1);
        for (index, parent) in self.nodes.iter().enumerate() {
            let (mut board, last) = (self.boards.board(index), parent.origin.run());
            for direction in 0..4 {
                let turns_back = direction == 3 - last.direction;
                let extends_a_run = direction == last.direction && self.metric == Metric::MultiTile;
                if last.length > 0 && (turns_back || extends_a_run) {
                    continue;
                }
                let (offset, mut child) = (self.offsets[direction], *parent);
                for length in 1..=self.reach[usize::from(parent.blank)][direction].into() {
                    let next = child.blank.wrapping_add_signed(offset);
                    self.score.slide(&mut board, next, child.blank, &mut child.sums);
                    (child.blank, child.origin) = (next, Origin::new(index, Run { direction, length }));
                    self.children.push(child);
                }
                while child.blank != parent.blank {
                    let back = child.blank.wrapping_add_signed(-offset);
                    self.score.slide_unscored(&mut board, back, child.blank);
                    child.blank = back;
                }
            }
        }
        self.generated += self.children.len() as u64;
    }

    fn drop_duplicates(&mut self) {
        let seen = &mut self.seen;
        retain_without_branching(&mut self.children, |child| {
            let (upper, lower) = ((child.sums.hash >> 32) as u32, child.sums.hash & u64::from(u32::MAX));
            let slot = (lower * seen.len() as u64) >> 32;
            mem::replace(&mut seen[slot as usize], upper) != upper
        });
    }

    /// Keeps the children in their order, so that the parents' boards are read in theirs.
    fn keep_best(&mut self, width: usize) {
        if self.children.len() <= width {
            return;
        }
        self.scores.clear();
        self.scores.reserve_exact(self.children.len());
        self.scores.extend(self.children.iter().map(|child| child.sums.score));
        let (better, &mut cutoff, _) = self.scores.select_nth_unstable(width - 1);
        let mut ties = width - better.iter().filter(|&&score| score < cutoff).count();
        retain_without_branching(&mut self.children, |child| {
            let is_kept_tie = (child.sums.score == cutoff) & (ties > 0);
            ties -= usize::from(is_kept_tie);
            (child.sums.score < cutoff) | is_kept_tie
        });
    }

    /// Makes the children the beam.
    fn descend(&mut self) {
        self.next_boards.make_room_for(self.children.len());
        for (index, child) in self.children.iter().enumerate() {
            let (parent, run) = (child.origin.parent(), child.origin.run());
            self.next_boards.copy(index, &self.boards, parent);
            let (mut board, mut blank) = (self.next_boards.board(index), self.nodes[parent].blank);
            for _ in 0..run.length {
                let next = blank.wrapping_add_signed(self.offsets[run.direction]);
                self.score.slide_unscored(&mut board, next, blank);
                blank = next;
            }
        }
        self.origins.push(self.children.iter().map(|child| child.origin).collect());
        self.nodes.clear();
        self.nodes.reserve_exact(self.children.len());
        self.nodes.extend_from_slice(&self.children);
        mem::swap(&mut self.boards, &mut self.next_boards);
    }
}

/// The most children of a board other than the start.
fn most_children(score: &Score, metric: Metric) -> usize {
    let (cells, cols) = (score.layout.cells(), score.layout.cols);
    match metric {
        Metric::SingleTile => 3,
        Metric::MultiTile => cols.max(cells / cols) - 1,
    }
}

/// As `Vec::retain`, for choices that the processor cannot predict.
fn retain_without_branching(nodes: &mut Vec<Node>, mut keeps: impl FnMut(&Node) -> bool) {
    let mut kept = 0;
    for index in 0..nodes.len() {
        let node = nodes[index];
        nodes[kept] = node;
        kept += usize::from(keeps(&node));
    }
    nodes.truncate(kept);
}
