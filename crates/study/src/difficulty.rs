//! Seeded boards of a given difficulty.

use std::{ops::RangeInclusive, time::Duration};

use taquin_core::{
    Board, Error, Goal, Instant, Limit, Move, Outcome, Problem, QUICKLY_PROVED_CELLS, Result, Solver, Status,
    Technique, ensure, error, invalid,
};

use super::{
    generate::{BoardGenerator, below},
    sphere::layers,
};

/// While the boards at each distance take fewer bytes than this, they are listed and drawn from evenly.
const LISTED_BYTES: usize = 4 << 20;
/// The search for one board of an exact length gives up after this many tries, or this many nodes.
const MOST_TRIES: u32 = 5_000;
const MOST_NODES: u64 = 1_000_000_000;

/// On a board with more cells than this, proofs soon get out of reach, and one gets only this many nodes.
const PROVABLE_CELLS: usize = 25;
const NODES_ON_A_LARGE_BOARD: u64 = 10_000_000;
/// The tries in which a walk goes from aimless to always leading away from the goal.
const STEEPENING_TRIES: usize = 8;
const TIME_FOR_A_SHUFFLE: Duration = Duration::from_millis(300);
/// After this many tries that came no nearer, the climb starts again.
const PATIENCE: u32 = 400;

/// The longest optimal solutions with the blank's home in a corner, from the OEIS (A089473, A089484 and their kin).
/// There is a list for each shorter side from 2 up, which starts with the square.
const DIAMETERS: [&[u32]; 3] = [&[6, 21, 36, 55, 80, 108, 140], &[31, 53, 84], &[80]];

/// How hard a board should be, and how long to look for one. Parsing takes a length, or a range such as `70-90`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Difficulty {
    pub(super) shortest: u32,
    pub(super) longest: u32,
    time_limit: Option<Duration>,
}

impl Difficulty {
    /// How long the search for one board may take, unless it is told otherwise.
    pub const USUAL_TIME_LIMIT: Duration = Duration::from_secs(60);

    /// Boards whose shortest solution is proved to have one of these lengths.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(lengths: RangeInclusive<u32>) -> Result<Difficulty> {
        ensure!(!lengths.is_empty(), "a range of lengths goes from the shorter to the longer");
        Ok(Difficulty { shortest: *lengths.start(), longest: *lengths.end(), time_limit: Some(Self::USUAL_TIME_LIMIT) })
    }

    /// The same time for boards of just one length.
    pub(super) fn exactly(&self, length: u32) -> Difficulty {
        Difficulty { shortest: length, longest: length, ..*self }
    }

    /// How long the search for one board may take. `None` leaves that as it is.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: limit.into().or(self.time_limit), ..self }
    }
}

impl std::str::FromStr for Difficulty {
    type Err = Error;

    fn from_str(text: &str) -> Result<Difficulty> {
        let (shortest, longest) = text.split_once('-').unwrap_or((text, text));
        match (shortest.trim().parse(), longest.trim().parse()) {
            (Ok(shortest), Ok(longest)) => Difficulty::new(shortest..=longest),
            _ => Err(invalid!("`{text}` is no number of moves, and no range such as 70-90")),
        }
    }
}

/// The search for one board.
struct Hunt<'a> {
    solver: &'a Solver,
    goal: &'a Goal,
    deadline: Option<Instant>,
    on_try: &'a dyn Fn(&Outcome),
}

impl Hunt<'_> {
    fn solve(&self, board: &Board, known: Option<&[Move]>, time: Option<Duration>) -> Result<Outcome> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if left == Some(Duration::ZERO) {
            return Err(error!(
                OutOfTime,
                "no board of that length was found in time; allow more time, or a range of lengths such as 70-90"
            ));
        }
        let search = self.solver.search(board).towards(self.goal).time_limit(left.into_iter().chain(time).min());
        let outcome = known.map_or(search, |known| search.known_solution(known)).solve()?;
        (self.on_try)(&outcome);
        self.solver.check_cancelled()?;
        Ok(outcome)
    }
}

impl BoardGenerator {
    /// A board whose shortest solution has exactly this many moves in the solver's metric, as the solver proves. If the
    /// solver's goal is a class goal or a partial one, the length is to that.
    ///
    /// Short lengths and small shapes are drawn evenly. Other boards are found by a random climb, which favours some.
    ///
    /// # Errors
    /// If no board has that length, or none turns up after a long search, or the solver fails or meets a limit.
    pub fn of_length(&mut self, length: u32, solver: &Solver) -> Result<Board> {
        self.of_difficulty(&Difficulty { shortest: length, longest: length, time_limit: None }, solver, &|_| {})
    }

    /// A board whose proved bounds lie within the difficulty's lengths. `on_try` hears of each board that is tried.
    ///
    /// On up to 16 cells it draws one of the lengths evenly, and goes on as [`of_length`](Self::of_length). A larger board
    /// is the end of a walk that leads away from the goal just as steeply as the proof of its lower bound needs.
    ///
    /// # Errors
    /// As [`of_length`](Self::of_length), or [`OutOfTime`](taquin_core::ErrorKind::OutOfTime).
    pub fn of_difficulty(
        &mut self,
        difficulty: &Difficulty,
        solver: &Solver,
        on_try: &dyn Fn(&Outcome),
    ) -> Result<Board> {
        let problem = self.problem_for(solver)?;
        let cells = self.goal.shape().cells();
        // Building them is no part of the time limit.
        solver.search_problem(&problem).tables()?;
        let hunt = Hunt {
            solver,
            goal: problem.goal(),
            deadline: difficulty.time_limit.map(|limit| Instant::now() + limit),
            on_try,
        };
        let shortest = difficulty.shortest;
        let longest = self.longest_possible().min(difficulty.longest);
        let length = if shortest < longest {
            shortest + below(&mut self.random, (longest - shortest + 1) as usize) as u32
        } else {
            shortest
        };
        if let Some(board) = self.listed_board(length, &problem)? {
            return Ok(board);
        }
        let gave_up = || {
            invalid!(
                "gave up: {} boards of length {length} are too rare or too hard to find; try a shorter length",
                problem.rules().shape
            )
        };
        if cells <= QUICKLY_PROVED_CELLS || cells <= PROVABLE_CELLS && shortest == longest {
            return self.climb(length, MOST_NODES, &hunt)?.ok_or_else(gave_up);
        }
        // With one thread and no beam, the same boards are proved on every machine.
        let brief = solver
            .with_default_search()
            .threads(1)
            .technique(Technique::Beam, false)
            .node_limit(NODES_ON_A_LARGE_BOARD)
            .build();
        let brief = Hunt { solver: &brief, ..hunt };
        if shortest == longest
            && let Some(board) = self.climb(length, NODES_ON_A_LARGE_BOARD, &brief)?
        {
            return Ok(board);
        }
        // A board near the length that was drawn keeps a range evenly spread. Failing that, any in the range will do.
        for (least, moves) in
            [(shortest.max(length - length / 16), length), (shortest, length.max(shortest.midpoint(longest)))]
        {
            if let Some(board) = self.walk_away(least, moves, &brief)? {
                return Ok(board);
            }
        }
        self.shuffle_into(shortest, longest, &hunt)?.ok_or_else(gave_up)
    }

    /// The problem of the solver's goal and metric, from a board that meets that goal.
    pub(super) fn problem_for(&self, solver: &Solver) -> Result<Problem> {
        let goal = if solver.goal().is_whole() { self.goal.clone().into() } else { solver.goal().clone() };
        ensure!(!solver.cost().is_weighted(), "a length counts moves, so it cannot be asked for with weights");
        Problem::new(&self.goal, &goal, solver.cost())
    }

    /// A board drawn evenly from all those of a length, if they are few enough to be listed.
    pub(super) fn listed_board(&mut self, length: u32, problem: &Problem) -> Result<Option<Board>> {
        if problem.is_standard() && !self.listed.contains_key(&length) {
            let is_past_listing = self.listed.iter().any(|(&shorter, boards)| shorter < length && boards.is_none());
            let is_known_to_be_many = is_past_listing && length <= self.longest_possible();
            self.listed.insert(length, if is_known_to_be_many { None } else { self.list(length)? });
        }
        let boards = self.listed.get(&length).and_then(Option::as_ref).filter(|_| problem.is_standard());
        Ok(boards.map(|boards| boards[below(&mut self.random, boards.len())].clone()))
    }

    /// The end of a walk of `moves` that is proved to need at least `shortest`. The walk itself is the upper bound.
    fn walk_away(&mut self, shortest: u32, moves: u32, hunt: &Hunt) -> Result<Option<Board>> {
        let shape = self.goal.shape();
        let start = Problem::new(&self.goal, hunt.goal, hunt.solver.cost())?.position().clone();
        for steepness in (1..=STEEPENING_TRIES).chain([STEEPENING_TRIES; 3 * STEEPENING_TRIES]) {
            let mut position = start.clone();
            let mut path = Vec::<Move>::new();
            while path.len() < moves as usize {
                let steps = Move::each_in(shape.legal_moves(position.blank()))
                    .filter(|step| path.last() != Some(&step.opposite()));
                let leads_away = |step: &Move| {
                    let slide = position.slide_for(*step);
                    shape.distance(slide.home(), slide.to()) > shape.distance(slide.home(), slide.from())
                };
                let (mut away, other): (Vec<Move>, Vec<Move>) = steps.partition(leads_away);
                if away.is_empty() || below(&mut self.random, STEEPENING_TRIES) >= steepness {
                    away.extend(other);
                }
                path.push(away[below(&mut self.random, away.len())]);
                position.step(path[path.len() - 1]);
            }
            let board = self.goal.after(&path)?;
            // A few iterations raise a bound by little more than this.
            let is_hopeful = hunt.solver.search(&board).towards(hunt.goal).estimate()? + 12 >= shortest;
            if is_hopeful && hunt.solve(&board, Some(&Move::undoing(&path)), None)?.lower_bound() >= shortest {
                return Ok(Some(board));
            }
        }
        Ok(None)
    }

    /// For lengths near those of random boards, which no walk of as many moves reaches: shuffles more or less until the
    /// bounds of a short search lie in the range.
    fn shuffle_into(&mut self, shortest: u32, longest: u32, hunt: &Hunt) -> Result<Option<Board>> {
        let mut moves = 2 * longest;
        for _ in 0..MOST_TRIES / 20 {
            let board = self.walk(moves);
            let outcome = hunt.solve(&board, None, Some(TIME_FOR_A_SHUFFLE))?;
            moves = match outcome.cost().unwrap_or(f64::MAX) <= longest.into() {
                true if outcome.lower_bound() >= shortest => return Ok(Some(board)),
                true => (moves + moves / 2).min(1 << 20),
                false => moves - moves / 4,
            };
        }
        Ok(None)
    }

    fn list(&self, length: u32) -> Result<Option<Vec<Board>>> {
        let shape = self.goal.shape();
        let too_long = |most: u32| invalid!("no {shape} board needs {length} moves: none needs more than {most}");
        if length > self.longest_possible() && shape.cells() > 9 {
            return Err(too_long(self.longest_possible()));
        }
        let mut farthest = 0;
        for (distance, layer) in (0..).zip(layers(&self.goal)) {
            if distance == length {
                return Ok(Some(layer));
            }
            if layer.len() * (shape.cells() + size_of::<Board>()) > LISTED_BYTES {
                return Ok(None);
            }
            farthest = distance;
        }
        Err(too_long(farthest))
    }

    /// A home away from the corner adds at most its distance from there.
    fn longest_possible(&self) -> u32 {
        let shape = self.goal.shape();
        let upright = shape.upright();
        let (row, col) = shape.locate(self.goal.blank());
        let from_corner = row.min(shape.rows() - 1 - row) + col.min(shape.cols() - 1 - col);
        let known = DIAMETERS.get(upright.cols() - 2).and_then(|list| list.get(upright.rows() - upright.cols()));
        // Moving tiles one at a time takes under five moves for each step of each, and a few to fetch the blank.
        let loose = 7 * shape.cells() * (shape.rows() + shape.cols());
        known.map_or(loose as u32, |diameter| diameter + from_corner as u32)
    }

    /// Takes short walks, and keeps each that ends no farther from the wanted length. Only lengths steer it, and
    /// never which solution was found, so threads and tables do not change the board.
    fn climb(&mut self, length: u32, most_nodes: u64, hunt: &Hunt) -> Result<Option<Board>> {
        let mut board = self.goal.clone();
        let mut reached = 0_u32;
        let mut stale = 0;
        let mut nodes = 0;
        for _ in 0..MOST_TRIES {
            let gap = length.abs_diff(reached);
            let moves = if reached > length {
                1 + below(&mut self.random, gap as usize) as u32
            } else {
                gap + 2 * below(&mut self.random, 1 + stale as usize / 8).min(6) as u32
            };
            let next = self.walk_from(board.clone(), moves);
            let outcome = hunt.solve(&next, None, None)?;
            let found = match (outcome.status(), outcome.limit()) {
                (Status::Optimal, _) => outcome.lower_bound(),
                // The next try reports that the time is up.
                (_, Some(Limit::Time)) if hunt.deadline.is_some() => continue,
                _ => break,
            };
            stale = if length.abs_diff(found) < gap { 0 } else { stale + 1 };
            nodes += outcome.generated();
            match length.abs_diff(found) {
                0 => return Ok(Some(next)),
                _ if nodes > most_nodes => break,
                _ if stale > PATIENCE => (board, reached, stale) = (self.goal.clone(), 0, 0),
                new_gap if new_gap <= gap => (board, reached) = (next, found),
                _ => {}
            }
        }
        Ok(None)
    }
}
