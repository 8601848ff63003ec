//! Judges other people's solutions: legal or not, at the goal or not, and how far above optimal.
//!
//! ```
//! use taquin::{Cost, Goal, MovesOf, Solver, batch::{Job, Task}, judge::{Claim, Finding, Judge}};
//!
//! let solver = Solver::builder().tables_in_memory().build();
//! let job = Job::new(1, "example", Task::new(&"123406758".parse()?, &Goal::BlankLast, &Cost::SingleTile)?);
//! let claim = Claim::of_moves(MovesOf::Blank.parse("LRDR")?);
//! let verdict = Judge::new(&solver).verdict(&job, Some(&claim))?;
//! assert_eq!((verdict.finding, verdict.optimal_length), (Finding::Longer, Some(2)));
//! # Ok::<(), taquin::Error>(())
//! ```

mod claim;
mod replay;
mod review;
mod shortcuts;
mod verdict;

pub use claim::{Body, Claim, MOST_REPORTED_MOVES, Solution, Steps};
pub use review::ReviewedMove;
pub use shortcuts::Shortcut;
pub use verdict::{Finding, Judge, Verdict};
