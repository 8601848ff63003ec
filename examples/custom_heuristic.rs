//! Adds a heuristic, tests it, solves with it and compares it with built-in ones.
//!
//! `cargo run --release --example custom_heuristic`

use taquin::{
    Goal, Heuristic, HeuristicSpec, Position, Shape, Solver,
    study::{BoardGenerator, check_heuristic},
};

/// A tile out of its row needs a vertical move, and a tile out of its column a horizontal one.
struct OutOfLine;

impl Heuristic for OutOfLine {
    fn estimate(&self, position: &Position) -> u32 {
        let wrong_lines = |(cell, home)| {
            let (here, there) = (position.shape().locate(cell), position.shape().locate(home));
            u32::from(here.0 != there.0) + u32::from(here.1 != there.1)
        };
        position.tiles().map(wrong_lines).sum()
    }
}

fn main() -> taquin::Result<()> {
    let shape = Shape::new(3, 3)?;
    let mut generator = BoardGenerator::new(&Goal::BlankLast.board(shape)?, 1);
    let boards: Vec<_> = (0..100).map(|_| generator.uniform()).collect();

    println!("{:<12} {:>10} {:>7} {:>11} {:>11}", "heuristic", "admissible", "mean h", "mean length", "mean nodes");
    for heuristic in ["misplaced".parse()?, HeuristicSpec::custom("out-of-line", OutOfLine), "manhattan".parse()?] {
        let solver = Solver::builder().heuristic(heuristic.clone()).plain().build();
        let admissible = check_heuristic(&solver, shape, 0, 0)?.overestimate.is_none();
        let outcomes = boards.iter().map(|board| solver.solve(board)).collect::<Result<Vec<_>, _>>()?;
        let mean =
            |figure: fn(&taquin::Outcome) -> f64| outcomes.iter().map(figure).sum::<f64>() / outcomes.len() as f64;
        let (estimate, length, nodes) =
            (mean(|it| it.estimate().into()), mean(|it| it.lower_bound().into()), mean(|it| it.generated() as f64));
        println!("{heuristic:<12} {admissible:>10} {estimate:>7.2} {length:>11.2} {nodes:>11.0}");
    }
    Ok(())
}
