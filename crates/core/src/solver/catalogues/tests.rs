//! Chosen views against the usual ones. On 3x7 a whole catalogue is built in seconds.

use super::*;
use crate::{
    Board, Device, Move, Solver,
    search::{
        Finding, Purpose, TreeOptions, grow_trees,
        progress::Monitor,
        tree::{Conclusion, Tree},
    },
    solver::tests::Walks,
};

#[test]
fn each_tier_has_as_many_tables_as_its_budget_allows_for() {
    let usual = Solver::builder().build().settings.usual_partition("5x5".parse().unwrap()).unwrap();
    assert_eq!(Tier::ALL.map(|tier| tier.tables(&usual, 0..25).len() as u64), Tier::ALL.map(table_count));
}

/// The moves of any solution, and the nodes that it took to find out.
fn search(tree: &dyn Tree, prefix: &[Move], bound: u64, monitor: &Monitor) -> (Option<Vec<Move>>, u64) {
    let mut counter = monitor.counter();
    match tree.search(prefix, bound, &mut counter) {
        Conclusion::Solved(moves) => (Some(moves), counter.generated),
        conclusion => (None, Some(counter.generated).filter(|_| conclusion != Conclusion::Stopped).unwrap()),
    }
}

#[test]
fn chosen_views_lose_no_solution_and_make_fewer_nodes() {
    let solver = Solver::builder().tables_in_memory().heuristic("5-5-5-5".parse().unwrap()).device(Device::Gpu).build();
    let cpu = solver.to_builder().device(Device::Cpu).build();
    let goal = Goal::BlankLast.board("3x7".parse().unwrap()).unwrap();
    let usual = solver.settings.heuristic.partitions_for(&solver.needs(&goal, None)).unwrap().remove(0);
    let catalogue = Arc::new(Catalogue::load(Tier::Connected, &usual, goal.blank(), &solver.store).unwrap());
    let (heuristic, supply) = (solver.heuristic_for(&goal).unwrap(), |_: &Position, _| Some(catalogue.clone()));
    let (techniques, level, workspaces) = (solver.settings.techniques, solver.store.level, &solver.shared.workspaces);
    let options = TreeOptions { techniques, level, workspaces, catalogues: Some(&supply) };
    let monitor = Monitor::scratch();
    let (mut generator, mut totals) = (Walks::new(&goal), [0; 3]);
    for board in (0..6).map(|_| generator.walk(64)) {
        let (length, problem) = (cpu.solve(&board).unwrap().length().unwrap().into(), board_problem(&board));
        let tree = grow_trees(&heuristic, &[problem.position()], options, Some(&solver.gpu)).unwrap().remove(0);
        let choice = tree.choose_views(length, 0, &mut monitor.counter()).unwrap();
        let chosen = tree.under(&choice).unwrap();

        let units = tree.split(length, 30, &mut monitor.counter()).unwrap();
        for prefix in (0..units.len()).map(|unit| units.prefix(unit)) {
            let [(expected, _), (found, _)] = [&tree, &chosen].map(|it| search(&**it, &prefix, length, &monitor));
            assert_eq!(found.is_some(), expected.is_some(), "{board}");
            assert!(found.is_none_or(|moves| moves.starts_with(&prefix) && problem.is_solved_by(&moves)));
        }
        let [usual, fewer] = [&tree, &chosen].map(|it| search(&**it, &[], length - 2, &monitor).1);
        totals = [totals[0] + usual, totals[1] + fewer, totals[2] + tree.sampled_nodes(length - 2).unwrap()];

        if let Some(gpu) =
            chosen.on_gpu().filter(|gpu| totals[0] == usual && gpu.prepare(&mut monitor.counter()).is_some())
        {
            let mut counter = monitor.counter();
            assert!(matches!(
                gpu.search(&[Vec::new()], length - 2, Purpose::Proof, &mut counter),
                Finding::Exhausted(2)
            ));
            assert_eq!(counter.generated, search(&gpu.scalar, &[], length - 2, &monitor).1);
        }
    }
    let [usual, chosen, sampled] = totals;
    assert!(chosen < usual && (usual / 2..2 * usual).contains(&sampled), "{totals:?}");
}

fn board_problem(board: &Board) -> crate::Problem {
    crate::Problem::new(board, &Goal::BlankLast, &crate::Cost::SingleTile).unwrap()
}
