//! The game, and a coach who knows the shortest way.
//!
//! ```
//! use taquin::{Solver, play::{Coach, Game}};
//!
//! let solver = Solver::builder().tables_in_memory().build();
//! let problem = solver.search(&"123406758".parse()?).problem()?;
//! let (mut game, mut coach) = (Game::new(problem.clone()), Coach::default());
//! coach.learn(&problem, &solver.solve(game.board())?);
//! while let Some(step) = coach.advice(game.board()).and_then(|advice| advice.next) {
//!     game.slide(step);
//! }
//! assert!(game.is_won() && game.moves() == 2);
//! # Ok::<(), taquin::Error>(())
//! ```

mod coach;
mod game;

pub use coach::{Advice, Coach};
pub use game::Game;
