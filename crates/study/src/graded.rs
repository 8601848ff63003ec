//! Many boards of each length in a range.
//!
//! Candidates are drawn independently and solved. One that is longer than the length at hand waits for its own turn, so
//! few are wasted. Only lengths steer the drawing, so threads and tables do not change the boards.

use std::collections::{BTreeMap, VecDeque};

use taquin_core::{
    Board, Move, Outcome, Position, Problem, Result, Solver, Status,
    batch::{Answer, Batch, Job, Tasks, Wanted},
};

use super::{BoardGenerator, Difficulty};

/// The most candidates that are solved together, on all threads.
const CANDIDATES_AT_ONCE: u64 = 128;
/// A walk of this many moves for each cell is about as good as a shuffle.
const MIXING_MOVES: f64 = 12.0;
/// Past this effort, or this many misses in a row, boards of the length are too rare to be found by chance.
const MOST_DRAWS: f64 = 3000.0;
const MOST_MISSES: u64 = 200;

/// A board, with an optimal solution if one has been found.
pub type Labelled = (Board, Option<Vec<Move>>);

/// Draws the boards of a range of lengths, from the shortest up.
pub struct Grader {
    difficulty: Difficulty,
    per_length: u64,
    /// By length: candidates that wait.
    waiting: BTreeMap<u32, VecDeque<Labelled>>,
    /// How far from the goal candidates are drawn: the moves of a walk, which past a shuffle's worth stand for ever
    /// more shuffles, of which the farthest by Manhattan distance is taken.
    effort: f64,
}

impl Grader {
    pub fn new(difficulty: Difficulty, per_length: u64) -> Grader {
        Grader { difficulty, per_length, waiting: BTreeMap::new(), effort: 0.0 }
    }

    /// The board that comes after so many have been `made`.
    pub fn next(
        &mut self,
        made: u64,
        generator: &mut BoardGenerator,
        solver: &Solver,
        on_try: &dyn Fn(&Outcome),
    ) -> Result<Labelled> {
        let length = self.difficulty.shortest + (made / self.per_length) as u32;
        let wanted = self.per_length - made % self.per_length;
        let problem = generator.problem_for(solver)?;
        if let Some(board) = generator.listed_board(length, &problem)? {
            return Ok((board, None));
        }
        self.waiting = self.waiting.split_off(&length);
        self.effort = self.effort.max(length.into());
        let mut misses = 0;
        loop {
            if let Some(found) = self.waiting.get_mut(&length).and_then(VecDeque::pop_front) {
                return Ok(found);
            }
            if misses >= MOST_MISSES || self.draws(&problem) >= MOST_DRAWS {
                return Ok((generator.of_difficulty(&self.difficulty.exactly(length), solver, on_try)?, None));
            }
            let mut tasks = Tasks::default();
            let mut answers = Vec::<Answer>::new();
            let job = |index: u64| {
                let board = self.candidate(length, generator, &problem);
                Ok(Job::new(index, "generate", tasks.next(board, problem.goal(), problem.cost())?))
            };
            let jobs: Vec<Job> = (1..=wanted.div_ceil(2).min(CANDIDATES_AT_ONCE)).map(job).collect::<Result<_>>()?;

            let step = 0.06 / (jobs.len() as f64).sqrt();
            Batch::new(solver, Wanted::One).solve(jobs.into_iter(), &mut answers)?;
            solver.check_cancelled()?;
            if let Some(last) = answers.last() {
                on_try(&last.outcome);
            }
            for Answer { job, outcome, .. } in answers {
                let found = outcome.lower_bound();
                let board = job.task?.board().clone();
                // Scramble more after a board that was too easy, and less otherwise, so that a third are too easy.
                self.effort *= if found < length { 1.0 + step } else { 1.0 - step / 2.0 };
                misses += 1;
                let is_wanted =
                    outcome.status() == Status::Optimal && (length..=self.difficulty.longest).contains(&found);
                let queue = self.waiting.entry(found).or_default();
                if is_wanted && (queue.len() as u64) < self.per_length {
                    queue.push_back((board, outcome.moves().map(<[Move]>::to_vec)));
                }
            }
            self.effort = self.effort.max(length.into());
        }
    }

    /// How many shuffles make one candidate. Below 1, candidates are the ends of walks.
    fn draws(&self, problem: &Problem) -> f64 {
        (self.effort / (MIXING_MOVES * problem.tiles().len() as f64)).powi(3)
    }

    fn candidate(&self, length: u32, generator: &mut BoardGenerator, problem: &Problem) -> Board {
        let draws = self.draws(problem) as usize;
        if draws == 0 {
            // On the standard puzzle, a board's length has the parity of its walk.
            let moves = self.effort as u32;
            return generator.walk(moves + if problem.is_standard() { (moves + length) % 2 } else { 0 });
        }
        let goal = generator.goal.clone();
        let distance = |board: &Board| Position::new(board, &goal).map_or(0, |it| it.manhattan_distance());
        (0..draws).map(|_| generator.uniform()).max_by_key(distance).expect("there is a draw")
    }
}
