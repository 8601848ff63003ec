//! Judges one claim.

use std::time::Duration;

use Finding::*;

use super::{
    Body, Claim, MOST_REPORTED_MOVES, ReviewedMove, Shortcut, Solution, Steps,
    replay::{likely_slip, replay},
    review::review,
};
use crate::{
    Cost, Error, Move, Outcome, Result, Solver, Status, Wording,
    batch::{Job, Task},
    choice,
    solver::run::QUICKLY_PROVED_CELLS,
    words,
};

/// How long to look for the optimum of a larger board, if the solver has no limit of its own.
const TIME_FOR_A_LARGE_BOARD: Duration = Duration::from_secs(2);

choice! {
    /// What a claim comes to.
    #[derive(Default, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Finding {
        /// The solution reaches the goal in the fewest moves.
        Optimal,
        /// The solution reaches the goal in more moves than are needed.
        Longer,
        /// The solution reaches the goal, and a limit left the optimum unknown.
        Valid,
        /// The board is rightly called unsolvable.
        Unsolvable,
        /// A move cannot be made.
        Illegal,
        /// The moves are legal, and end elsewhere.
        MissesGoal,
        /// The claim says something false of solvability, its length or its optimality.
        FalseClaim,
        /// The claim is a report of more than the 1,000 moves that a report may have.
        TooLong,
        /// Nothing is given for the board.
        Missing,
        /// The board or the claim cannot be read.
        #[default]
        Invalid,
    }
}

/// A finding, with its figures and its reason.
#[derive(Default, Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The job's index.
    pub index: u64,
    /// The job's name.
    pub name: Option<String>,
    /// What the claim comes to.
    pub finding: Finding,
    /// The moves that the solution has.
    pub length: Option<usize>,
    /// The single-tile moves of an optimal solution, where that was needed and is proved.
    pub optimal_length: Option<u32>,
    /// What the solution costs, if it reaches the goal.
    pub cost: Option<f64>,
    /// What an optimal solution costs, where that was needed and is proved.
    pub optimal_cost: Option<f64>,
    /// The number of the first move that cannot be made, from 1.
    pub illegal_move: Option<usize>,
    /// The reason, in words.
    pub message: String,
    /// Each legal move, if the judge [reviews](Judge::reviewing).
    pub review: Option<Vec<ReviewedMove>>,
    /// The stretches that can be made shorter, if the judge reviews and could not prove every distance.
    pub shortcuts: Vec<Shortcut>,
}

/// Judges claims with a solver's help.
///
/// On a board of more than 16 cells, a solver that has no limit gets 2 s to find the optimum, so that a solution's
/// legality never waits for a proof that could take days.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Judge<'a> {
    solver: &'a Solver,
    is_reviewing: bool,
    wording: Wording,
}

impl<'a> Judge<'a> {
    /// A judge that gives no review.
    pub fn new(solver: &'a Solver) -> Self {
        Judge { solver, is_reviewing: false, wording: ToString::to_string }
    }

    /// Whether to go over each move too.
    pub fn reviewing(self, is_reviewing: bool) -> Self {
        Self { is_reviewing, ..self }
    }

    /// The words for remedies in messages.
    pub fn wording(self, wording: Wording) -> Self {
        Self { wording, ..self }
    }

    /// Judges what is claimed of a job, which may be nothing.
    ///
    /// # Errors
    /// As [`Search::solve`](crate::Search::solve). A valid solution below the solver's lower bound is
    /// [`WrongResult`](crate::ErrorKind::WrongResult).
    pub fn verdict(&self, job: &Job, claim: Option<&Claim>) -> Result<Verdict> {
        self.verdicts(job, &[claim]).map(|mut verdicts| verdicts.remove(0))
    }

    /// Judges what each of several people claims of one job. The board is solved once at the most.
    ///
    /// # Errors
    /// As [`verdict`](Self::verdict).
    pub fn verdicts(&self, job: &Job, claims: &[Option<&Claim>]) -> Result<Vec<Verdict>> {
        let optimum = job.task.as_ref().map_or(Ok(None), |task| self.optimum(task, claims))?;
        claims.iter().map(|&claim| self.judge(job, claim, optimum.as_ref())).collect()
    }

    /// The search for the optimum, which starts from the best of the claims. It is needed only if one is a solution.
    fn optimum(&self, task: &Task, claims: &[Option<&Claim>]) -> Result<Option<Outcome>> {
        let solutions = claims.iter().filter_map(|claim| match &(*claim)?.body {
            Ok(Body::Solution(solution)) => {
                Some(replay(task, solution).1).filter(|it| it.reaches_goal).map(|it| it.moves)
            }
            Ok(Body::Nothing) => task.problem.is_solved_by(&[]).then(Vec::new),
            _ => None,
        });
        let solve =
            |best: Vec<Move>| task.search(self.solver).known_solution(&best).time_limit(self.time_limit(task)).solve();
        solutions.min_by_key(|moves| task.problem.units_of(moves)).map(solve).transpose()
    }

    fn judge(&self, job: &Job, claim: Option<&Claim>, optimum: Option<&Outcome>) -> Result<Verdict> {
        let mut verdict = Verdict { index: job.index, name: job.name.clone(), ..Verdict::default() };
        let place = claim.map_or("", Claim::place);
        let unreadable =
            |error: &Error, place: &str| (Invalid, error.clone().at(place).worded(self.wording).to_string());
        (verdict.finding, verdict.message) = match (&job.task, claim.map(|claim| &claim.body)) {
            (Err(error), _) => unreadable(error, &job.place()),
            (_, Some(Err(error))) => unreadable(error, place),
            (Ok(task), Some(Ok(Body::Solution(solution)))) => {
                match self.judge_solution(task, solution, optimum, &mut verdict)? {
                    (Invalid, cause) => (Invalid, format!("{place}: {cause}")),
                    judged => judged,
                }
            }
            (Ok(task), Some(Ok(Body::Nothing))) if task.problem.is_solved_by(&[]) => {
                self.judge_solution(task, &Steps::Tiles(Vec::new()).into(), optimum, &mut verdict)?
            }
            (Ok(Task { problem, .. }), Some(Ok(Body::Unsolvable))) if problem.is_solvable() => {
                (FalseClaim, format!("called unsolvable, but it is solvable: {}", problem.solvability()))
            }
            (_, Some(Ok(Body::Unsolvable))) => (Unsolvable, "rightly called unsolvable".into()),
            (Ok(Task { problem, .. }), Some(Ok(Body::Unsolved))) if !problem.is_solvable() => {
                (FalseClaim, format!("not called unsolvable, but it is: {}", problem.solvability()))
            }
            _ => (Missing, "no solution is given".into()),
        };
        Ok(verdict)
    }

    fn time_limit(&self, task: &Task) -> Option<Duration> {
        let limits = self.solver.settings.limits;
        let needs_one = limits.nodes.is_none() && task.board().shape().cells() > QUICKLY_PROVED_CELLS;
        limits.time.or(needs_one.then_some(TIME_FOR_A_LARGE_BOARD))
    }

    fn judge_solution(
        &self,
        task: &Task,
        solution: &Solution,
        optimum: Option<&Outcome>,
        verdict: &mut Verdict,
    ) -> Result<(Finding, String)> {
        let (steps, replayed) = replay(task, solution);
        // Numbers that are no tiles are something else, such as cells or a board, and no illegal moves.
        let is_tile =
            |number: &&u64| **number > 0 && task.board().tiles().iter().any(|&tile| u64::from(tile) == **number);
        if let Steps::Tiles(tiles) = steps
            && let Some(number) = tiles.iter().find(|number| !is_tile(number))
        {
            return Ok((Invalid, format!("these numbers are no moves, since the board has no tile {number}")));
        }
        let length = steps.count();
        verdict.length = Some(length);
        if self.is_reviewing && task.problem.is_solvable() {
            let (moves, shortcuts) =
                review(self.solver, &task.problem, &replayed.moves, optimum, self.time_limit(task))?;
            verdict.review = Some(moves);
            verdict.shortcuts = shortcuts;
        }
        let moves = words::count(length, "move");
        if !replayed.reaches_goal {
            let slip =
                likely_slip(task, steps, self.wording).map(|slip| format!("; it would reach the goal if {slip}"));
            let why =
                if task.problem.is_solvable() { slip.unwrap_or_default() } else { "; the board is unsolvable".into() };
            verdict.illegal_move = replayed.illegal.as_ref().map(|_| replayed.moves.len() + 1);
            return Ok(match verdict.illegal_move.zip(replayed.illegal) {
                Some((number, cause)) => (Illegal, format!("move {number} is illegal: {cause}{why}")),
                None => (MissesGoal, format!("legal, but does not reach the goal in its {moves}{why}")),
            });
        }
        // A stated figure may count single moves, or be in the metric or cost in use.
        let cost = task.problem.cost_of(&replayed.moves);
        if let Some(stated) = solution.stated_length.filter(|&stated| stated != length && stated as f64 != cost) {
            return Ok((FalseClaim, format!("reaches the goal in {moves}, but says {stated}")));
        }
        if matches!(steps, Steps::Cells(_)) && length > MOST_REPORTED_MOVES {
            return Ok((TooLong, format!("reaches the goal in {moves}, and a report may have 1,000")));
        }
        let (finding, comparison) =
            against_optimum(task, &replayed.moves, optimum.expect("a solution leads to a search"), verdict);
        verdict.cost = Some(cost);
        let price = if *task.problem.cost() == Cost::SingleTile {
            String::new()
        } else {
            format!(" ({})", task.problem.in_words(cost))
        };
        let message = format!("legal, reaches the goal in {moves}{price}, {comparison}");
        Ok(match finding {
            Longer if solution.is_called_optimal => (FalseClaim, format!("{message}, though it is called optimal")),
            _ => (finding, message),
        })
    }
}

fn against_optimum(task: &Task, moves: &[Move], outcome: &Outcome, verdict: &mut Verdict) -> (Finding, String) {
    // The search started from a solution no worse than this, and has checked its bounds, so lower <= upper <= cost.
    let cost = task.problem.cost_of(moves);
    let lower = outcome.cost_lower_bound();
    let above_lower = words::decimal(cost - lower);
    let above_upper = words::decimal(cost - outcome.cost().unwrap_or(cost));
    let is_beaten = outcome.progress.bounds.upper() < Some(task.problem.units_of(moves));
    let is_proved = outcome.status() == Status::Optimal;
    (verdict.optimal_length, verdict.optimal_cost) = outcome.length().zip(outcome.cost()).filter(|_| is_proved).unzip();
    match (is_proved, is_beaten) {
        (true, false) => (Optimal, "which is optimal".into()),
        (true, true) => (Longer, format!("{above_lower} above the optimal {}", words::decimal(lower))),
        (false, true) => (Longer, format!("{above_upper} to {above_lower} above optimal")),
        (false, false) => (Valid, format!("at most {above_lower} above optimal")),
    }
}
