//! A game's hint loop, on the small 6-6-3 tables. It writes no files, and needs none of the default features.
//!
//! `cargo run --release --no-default-features --example hint_loop`

use taquin::{Goal, Shape, Solver, study::BoardGenerator};

fn main() -> taquin::Result<()> {
    let solver = Solver::builder().heuristic("6-6-3".parse()?).tables_in_memory().build();
    let mut board = BoardGenerator::new(&Goal::BlankLast.board(Shape::new(4, 4)?)?, 1).of_length(20, &solver)?;
    println!("{board:#}\n");

    // A game would show the hints and wait for its player. This one always takes the first.
    while let hints @ [step, ..] = &solver.search(&board).optimal_first_moves()?[..] {
        let tile = board.slide(*step).expect("hints are legal");
        println!("the blank may go {hints:?}: tile {tile} slides {}", step.opposite());
    }
    println!("\n{board:#}");
    Ok(())
}
