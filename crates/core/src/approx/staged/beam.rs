//! The beam of one stage, which brings home one line's tiles or all of them.

use super::score::Score;
use crate::{Move, Position, Shape};

/// The depths that a beam may go on for without a better score: for a whole board, and for a line, whose last tile may be
/// a long way off.
const PATIENCE: [usize; 2] = [50, 200];
/// The table of boards seen has this many places for each node of width, and forgets the oldest.
pub(super) const SEEN_FOR_A_NODE: usize = 16;

/// A node's board lies apart, as each cell's tile and then each tile's cell.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Stands for the cells of the tiles in hand.
    hash: u64,
    score: i32,
    /// Its parent's place in the last depth, above two bits for its move.
    origin: u32,
    /// The tiles in hand that are not home.
    away: u16,
    blank: u8,
    /// The moves that do not undo the last.
    moves: u8,
}

/// What a beam came to.
pub(super) struct Stage {
    pub moves: Vec<Move>,
    /// If not, the moves lead to the best board that it saw.
    pub is_done: bool,
}

/// Stands for one tile in one cell. A board's hash is the XOR of these.
#[inline(always)]
fn mark(home: u8, cell: u8) -> u64 {
    let mixed = (u64::from(home) << 8 | u64::from(cell) | 1 << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(29)
}

/// Brings home the tiles of `line`, or all if it is empty. After each depth, `width` hears the children made and the best
/// board's tiles, and gives the next depth's width, which is never above `widest`. A width of 0 ends the beam.
///
/// Two nodes count as the same if the blank and the tiles in hand are in the same cells, and only the better is kept.
/// Without that, a line's beam fills up with boards that differ only in tiles that do not matter yet. Such a node may come
/// back once the score has improved. Until then the beam must find new ground, which takes it out of any hollow.
#[inline(always)]
pub(super) fn search(
    start: &Position,
    line: &[usize],
    score: &Score,
    widest: usize,
    width: &mut dyn FnMut(u64, &[u8]) -> usize,
) -> Stage {
    let shape = start.shape();
    let cells = start.shape().cells();
    let is_in_hand: [bool; Shape::MAX_CELLS] = std::array::from_fn(|home| line.is_empty() || line.contains(&home));
    let legal: [u8; Shape::MAX_CELLS] = std::array::from_fn(|cell| shape.legal_moves(cell % cells) as u8);
    let offsets = Move::ALL.map(|step| shape.offset(step) as i8);
    let away = start.tiles().filter(|&(cell, home)| is_in_hand[home] && cell != home).count() as u16;
    if away == 0 {
        return Stage { moves: Vec::new(), is_done: true };
    }
    let mut nodes = vec![Node { away, blank: start.blank() as u8, moves: legal[start.blank()], ..Node::default() }];
    let mut boards: Vec<u8> = start.homes().iter().copied().chain(start.reversed().homes().iter().copied()).collect();
    let mut next_boards = Vec::new();
    let mut children = Vec::new();
    let mut sorter = Sorter::default();
    let mut origins = Vec::<Vec<u32>>::new();
    let mut seen = vec![0_u32; (widest * SEEN_FOR_A_NODE).next_power_of_two()];
    // Its score, and how many moves lead to it. It is the first node of its depth.
    let mut best = (i32::MAX, 0);

    while origins.len() < best.1 + PATIENCE[usize::from(!line.is_empty())] {
        children.clear();
        for (parent, (node, board)) in (0..).zip(nodes.iter().zip(boards.chunks_exact(2 * cells))) {
            let (homes, cells_of) = board.split_at(cells);
            for step in Move::each_in(node.moves.into()) {
                let from = node.blank.wrapping_add_signed(offsets[step as usize]);
                let to = node.blank;
                let home = homes[usize::from(from)];
                let in_hand = is_in_hand[usize::from(home)];
                let child = Node {
                    hash: node.hash ^ if in_hand { mark(home, from) ^ mark(home, to) } else { 0 },
                    score: node.score + score.change(cells_of, home, from, to),
                    origin: parent << 2 | step as u32,
                    away: node.away + u16::from(in_hand & (home == from)) - u16::from(in_hand & (home == to)),
                    blank: from,
                    moves: legal[usize::from(from)] & !(1 << step.opposite() as u8),
                };
                if child.away == 0 {
                    return Stage { moves: trace(&origins, child.origin), is_done: true };
                }
                children.push(child);
            }
        }
        let room = width(children.len() as u64, &boards[..cells]).min(widest);
        let era = if line.is_empty() { 0 } else { mark(0, 0).wrapping_mul(best.1 as u64) };
        let is_new = |child: &&Node| {
            let hash = child.hash ^ mark(start.blank_home() as u8, child.blank) ^ era;
            let places = seen.len();
            std::mem::replace(&mut seen[hash as usize & (places - 1)], (hash >> 32) as u32) != (hash >> 32) as u32
        };
        nodes.clear();
        nodes.extend(sorter.by_score(&children).iter().filter(is_new).take(room));
        let Some(first) = nodes.first() else { break };
        if first.score < best.0 {
            best = (first.score, origins.len() + 1);
        }
        next_boards.clear();
        for node in &nodes {
            let at = next_boards.len();
            let from = usize::from(node.blank);
            let parent = &boards[(node.origin >> 2) as usize * 2 * cells..][..2 * cells];
            let home = parent[from];
            let to = node.blank.wrapping_add_signed(-offsets[node.origin as usize % 4]);
            next_boards.extend_from_slice(parent);
            let board = &mut next_boards[at..];
            (board[usize::from(to)], board[from], board[cells + usize::from(home)]) =
                (home, start.blank_home() as u8, to);
        }
        std::mem::swap(&mut boards, &mut next_boards);
        origins.push(nodes.iter().map(|node| node.origin).collect());
    }
    Stage {
        moves: best.1.checked_sub(1).map_or(Vec::new(), |last| trace(&origins[..last], origins[last][0])),
        is_done: false,
    }
}

/// Scores lie close together, so counting sorts them.
#[derive(Default)]
struct Sorter {
    starts: Vec<u32>,
    sorted: Vec<Node>,
}

impl Sorter {
    #[inline(always)]
    fn by_score(&mut self, nodes: &[Node]) -> &[Node] {
        let (lowest, highest) =
            nodes.iter().fold((i32::MAX, i32::MIN), |(low, high), node| (low.min(node.score), high.max(node.score)));
        self.starts.clear();
        self.starts.resize(highest.saturating_sub(lowest).max(0) as usize + 1, 0);
        for node in nodes.iter() {
            self.starts[(node.score - lowest) as usize] += 1;
        }
        self.starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(nodes.len(), Node::default());
        for node in nodes {
            let start = &mut self.starts[(node.score - lowest) as usize];
            self.sorted[*start as usize] = *node;
            *start += 1;
        }
        &self.sorted
    }
}

/// The moves to a node of the depth after these, given its origin.
pub(in crate::approx) fn trace(origins: &[Vec<u32>], mut origin: u32) -> Vec<Move> {
    let mut moves = vec![Move::ALL[origin as usize % 4]];
    for depth in origins.iter().rev() {
        origin = depth[origin as usize / 4];
        moves.push(Move::ALL[origin as usize % 4]);
    }
    moves.reverse();
    moves
}
