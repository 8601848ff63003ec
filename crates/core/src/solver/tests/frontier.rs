//! A batched frontier that overflows.

use crate::{Goal, Solver, Status, Technique, solver::tests::Walks};

#[test]
fn a_search_too_large_for_the_batched_frontier_is_finished_by_the_general_kernel() {
    let builder = Solver::builder().tables_in_memory().threads(1).heuristic("5-5-5".parse().unwrap());
    let builder = builder.technique(Technique::SideChoice, false);
    let (roomy, mut cramped) = (builder.clone().build(), builder.build());
    std::sync::Arc::get_mut(&mut cramped.shared).unwrap().workspaces.capacity = 200;
    let mut generator = Walks::new(&Goal::BlankLast.board("4x4".parse().unwrap()).unwrap());
    let mut overflows = 0;
    for board in (0..20).map(|_| generator.walk(50)) {
        let (expected, found) = (roomy.solve(&board).unwrap(), cramped.solve(&board).unwrap());
        assert_eq!((found.status(), found.length()), (Status::Optimal, expected.length()), "{board}");
        // A refuted iteration has more nodes only if the batched kernel began it and gave up.
        let mut refuted = found.iterations().iter().zip(expected.iterations()).rev().skip(1);
        overflows += usize::from(refuted.any(|(found, expected)| found.generated > expected.generated));
    }
    assert!(overflows > 5, "the frontier overflowed on only {overflows} boards");
}
