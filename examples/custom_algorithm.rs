//! Adds an algorithm, and compares it with built-in ones over a sweep of weights.
//!
//! `cargo run --release --example custom_algorithm`

use std::collections::{BTreeMap, HashMap};

use taquin::{
    Cost, Goal, Result, SearchSpace, Shape, Solver,
    batch::{Job, Task},
    formats::{ComparisonReport, TableStyle},
    study::{BoardGenerator, Comparison, Configuration, Entrant},
};

/// Dynamic weighting, after Pohl (1973): the weight on h falls to 1 as the goal comes near.
fn dynamic_weighting(space: &mut SearchSpace) -> Result<()> {
    let root = space.root();
    let mut open = BTreeMap::from([((0, 0, 0), root.clone())]);
    let mut closed = HashMap::new();
    while let Some((_, node)) = open.pop_first() {
        if node.is_goal() {
            space.offer(node.path());
            break;
        }
        for (place, child) in (0..).zip(space.children(&node)?) {
            if closed.get(&child).is_none_or(|&g| child.g() < g) {
                closed.insert(child.clone(), child.g());
                let share_left = (child.moves_to_go() as f64 / root.moves_to_go() as f64).min(1.0);
                let f = child.g() as f64 + (1.0 + (space.weight() - 1.0) * share_left) * child.h() as f64;
                open.insert((f as u64, child.h(), space.generated() - place), child);
            }
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut generator = BoardGenerator::new(&Goal::BlankLast.board(Shape::new(3, 4)?)?, 1);
    let job = |index| Ok(Job::new(index, "random", Task::new(&generator.uniform(), &Goal::BlankLast, &Cost::Heavy)?));
    let jobs: Vec<Job> = (1..=20).map(job).collect::<Result<_>>()?;

    let ours: Configuration = "manhattan@astar".parse()?;
    let mine = ours.clone().with_algorithm(dynamic_weighting).labelled("dynamic");
    let configurations = [ours, mine].map(|it| it.sweep(&[1.5, 3.0])).concat();
    let prepare = |configuration| Entrant::prepare(configuration, Solver::builder(), &jobs);
    let entrants: Vec<Entrant> = configurations.iter().map(prepare).collect::<Result<_>>()?;
    let comparison = Comparison::run(&entrants, &jobs, true, &mut Vec::new())?;

    // `html` and `plot_files` give the plots.
    let report = ComparisonReport::new(&entrants, 1, &[]).columns(&["cost".into(), "expanded".into()])?;
    print!("{}", report.tables(&comparison, TableStyle::Text));
    Ok(())
}
