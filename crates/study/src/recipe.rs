//! A request for boards, as the command and the bindings make it.

use std::time::Duration;

use taquin_core::{Error, Outcome, Result, Shape, Solver};

use super::{
    BoardGenerator, Difficulty, Distinct,
    graded::{Grader, Labelled},
};

const LONGEST_WALK: u32 = 10_000_000;

/// Which boards to make. With nothing set, it is one solvable board, drawn evenly.
#[derive(Default)]
#[doc(hidden)]
pub struct Recipe {
    pub count: Option<u64>,
    pub walk: Option<u32>,
    pub length: Option<Difficulty>,
    pub per_length: Option<u64>,
    pub is_unsolvable: bool,
    pub is_distinct: bool,
    /// For each board of a length.
    pub time_limit: Option<Duration>,
}

impl Recipe {
    /// The boards, as they are asked for. `on_try` hears of those that are tried for a length.
    pub fn boards<'a>(
        self,
        shape: Shape,
        seed: u64,
        solver: &'a Solver,
        on_try: &'a dyn Fn(&Outcome),
    ) -> Result<impl Iterator<Item = Result<Labelled>> + 'a> {
        let Recipe { count, walk, length, per_length, is_unsolvable, is_distinct, time_limit } = self;
        let fault = match (walk, &length, per_length) {
            (Some(_), Some(_), _) => Some("a walk cannot go with a length"),
            (Some(moves), ..) if moves > LONGEST_WALK => Some("a walk has up to 10,000,000 moves"),
            (Some(_), ..) | (_, Some(_), _) if is_unsolvable => Some("an unsolvable board has no walk and no length"),
            (_, None, Some(_)) => Some("a number for each length needs a range of lengths"),
            (.., Some(_)) if count.is_some() => Some("a number for each length cannot go with a count"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(Error::invalid(fault));
        }
        let length = length.map(|length| length.time_limit(time_limit));
        let mut generator = BoardGenerator::new(&solver.goal().board(shape)?, seed);
        let mut graded = None;
        if let Some((length, each)) = length.clone().zip(per_length) {
            // The longest length is refused now, if at all, and not after all the others have been written.
            generator.clone().listed_board(length.longest(), &generator.problem_for(solver)?)?;
            graded = Some((length.shortest(), length.longest(), each, Grader::new(length, each)));
        }
        let count = graded.as_ref().map_or(count.unwrap_or(1), |&(shortest, longest, each, _)| {
            each.saturating_mul(u64::from(longest - shortest) + 1)
        });
        let mut distinct = is_distinct.then(Distinct::default);
        Ok((0..count).map(move |made| {
            let mut solution = None;
            let mut draw = || match (walk, &length, &mut graded) {
                _ if solver.is_cancelled() => Err(Error::cancelled()),
                (.., Some((shortest, _, each, grader))) => {
                    let length = *shortest + (made / *each) as u32;
                    let board;
                    (board, solution) = grader.next(length, *each - made % *each, &mut generator, solver, on_try)?;
                    Ok(board)
                }
                (Some(moves), ..) => Ok(generator.walk(moves)),
                (_, Some(length), _) => generator.of_difficulty(length, solver, on_try),
                _ if is_unsolvable => generator.unsolvable(solver.goal()),
                _ => Ok(generator.uniform()),
            };
            let board = if let Some(distinct) = &mut distinct { distinct.next(draw) } else { draw() }?;
            Ok((board, solution))
        }))
    }
}
