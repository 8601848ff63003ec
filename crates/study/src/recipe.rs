//! A request for boards, as the command and the bindings make it.

use taquin_core::{Error, Outcome, Result, Shape, Solver, ensure};

use super::{
    BoardGenerator, Difficulty, Distinct,
    graded::{Grader, Labelled},
};

const LONGEST_WALK: u32 = 10_000_000;

/// Which boards to make. With nothing set, it is one solvable board, drawn evenly.
#[derive(Default)]
#[doc(hidden)]
pub struct Recipe {
    /// How many boards to make. The default is one.
    pub count: Option<u64>,
    /// Makes each by a random walk of this many moves.
    pub walk: Option<u32>,
    /// Makes boards whose shortest solution has this length.
    pub length: Option<Difficulty>,
    /// Makes this many for each length in that range.
    pub per_length: Option<u64>,
    /// Makes boards that cannot reach the goal.
    pub unsolvable: bool,
    /// Makes no board twice.
    pub distinct: bool,
}

impl Recipe {
    /// The boards, as they are asked for. `on_try` hears of those that are tried for a length, and the solver's time
    /// limit is for each of them.
    pub fn boards<'a>(
        self,
        shape: Shape,
        seed: u64,
        solver: &'a Solver,
        on_try: &'a dyn Fn(&Outcome),
    ) -> Result<impl Iterator<Item = Result<Labelled>> + 'a> {
        let Recipe { count, walk, length, per_length, unsolvable, distinct } = self;
        ensure!(walk.is_none() || length.is_none(), "a walk cannot go with a length");
        ensure!(walk <= Some(LONGEST_WALK), "a walk has up to 10,000,000 moves");
        ensure!(!unsolvable || walk.is_none() && length.is_none(), "an unsolvable board has no walk and no length");
        ensure!(per_length.is_none() || length.is_some(), "a number for each length needs a range of lengths");
        ensure!(per_length.is_none() || count.is_none(), "a number for each length cannot go with a count");
        let length = length.map(|length| length.time_limit(solver.settings.limits.time));
        let mut generator = BoardGenerator::new(&solver.goal().board(shape)?, seed);
        let mut count = count.unwrap_or(1);
        let mut grader = None;
        if let Some((length, each)) = length.clone().zip(per_length) {
            // The longest length is refused now, if at all, and not after all the others have been written.
            generator.clone().listed_board(length.longest, &generator.problem_for(solver)?)?;
            count = each.saturating_mul(u64::from(length.longest - length.shortest) + 1);
            grader = Some(Grader::new(length, each));
        }
        let mut distinct = distinct.then(Distinct::default);
        Ok((0..count).map(move |made| {
            let mut solution = None;
            let mut draw = || match (walk, &length, &mut grader) {
                _ if solver.is_cancelled() => Err(Error::cancelled()),
                (.., Some(grader)) => {
                    let board;
                    (board, solution) = grader.next(made, &mut generator, solver, on_try)?;
                    Ok(board)
                }
                (Some(moves), ..) => Ok(generator.walk(moves)),
                (_, Some(length), _) => generator.of_difficulty(length, solver, on_try),
                _ if unsolvable => generator.unsolvable(solver.goal()),
                _ => Ok(generator.uniform()),
            };
            let board = if let Some(distinct) = &mut distinct { distinct.next(draw) } else { draw() }?;
            Ok((board, solution))
        }))
    }
}
