//! Solves many boards on all of a solver's threads, and hands the answers over in order.
//!
//! ```
//! use taquin::{Cost, Goal, Solver, batch::{Answer, Batch, Wanted}, formats::BoardReader};
//!
//! let solver = Solver::builder().tables_in_memory().build();
//! let jobs = BoardReader::new(&b"123406758\n213456780\n"[..]).jobs("example", Goal::BlankLast, None::<Cost>);
//! let mut answers: Vec<Answer> = Vec::new();
//! Batch::new(&solver, Wanted::One).solve(jobs, &mut answers)?;
//! assert_eq!([answers[0].status(), answers[1].status()], ["optimal", "unsolvable"]);
//! # Ok::<(), taquin::Error>(())
//! ```

mod answer;
mod in_order;
mod job;
mod run;
mod stored;
mod tally;

pub use answer::{Answer, Solutions, Wanted};
pub use in_order::Sink;
pub use job::{Job, Task, Tasks};
pub use run::Batch;
pub use stored::StoredAnswer;
pub use tally::Tally;
