use taquin::{ErrorKind, Goal, Heuristic, HeuristicSpec, Position, study::check_heuristic};

use crate::truth::*;

fn estimate(heuristic: &str, text: &str) -> u32 {
    solver(heuristic).build().search(&board(text)).estimate().unwrap()
}

#[test]
fn the_blank_is_not_counted() {
    for heuristic in ["misplaced", "manhattan", "linear-conflict", "walking-distance", "4-4", "classic:4-4"] {
        assert_eq!(estimate(heuristic, "1 2 3/4 5 6/7 0 8"), 1, "{heuristic}");
    }
}

#[test]
fn linear_conflicts_count_the_tiles_that_must_step_aside() {
    let extra = |text| estimate("linear-conflict", text) - estimate("manhattan", text);
    assert_eq!(extra("3 1 2/4 5 6/7 8 0"), 2);
    assert_eq!(extra("2 1 4 3/5 6 7 8/9 10 11 12/13 14 15 0"), 4);
    assert_eq!(extra("4 3 2 1/5 6 7 8/9 10 11 12/13 14 15 0"), 6);
}

#[test]
#[ignore = "slow"]
fn every_heuristic_is_admissible_and_updated_rightly_on_whole_shapes() {
    let consistent = [
        "misplaced",
        "manhattan",
        "linear-conflict",
        "walking-distance",
        "default",
        "1,2,5/3,4",
        "max(walking-distance,3-4)",
    ];
    for (shape, home) in [("2x4", 7), ("4x2", 2)] {
        for heuristic in consistent.into_iter().chain(["classic:3-4", "max(classic:1,2,3,linear-conflict)"]) {
            let goal = goal_with_home(shape, home);
            let check = check_heuristic(&solver(heuristic).goal(Goal::Board(goal.clone())).build(), goal.shape(), 0, 0)
                .unwrap();
            assert!(check.is_exhaustive && check.boards == 20_160, "{heuristic}: {check:?}");
            assert!(check.overestimate.is_none() && check.wrong_update.is_none(), "{heuristic}: {check:?}");
            assert!(check.inconsistency.is_none() || !consistent.contains(&heuristic), "{heuristic}: {check:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn classic_tables_are_found_inconsistent() {
    let check = check_heuristic(&solver("classic:4-4").build(), "3x3".parse().unwrap(), 0, 0).unwrap();
    assert!(check.overestimate.is_none() && check.inconsistency.is_some(), "{check:?}");
}

/// Manhattan distance with the classic bug.
struct CountsTheBlank;

impl Heuristic for CountsTheBlank {
    fn estimate(&self, position: &Position) -> u32 {
        let cells = position.tiles().chain([(position.blank(), position.blank_home())]);
        cells.map(|(cell, home)| position.shape().distance(cell, home)).sum()
    }
}

#[test]
fn a_heuristic_that_overestimates_is_caught_with_a_true_counterexample() {
    let faulty = solver("default").heuristic(HeuristicSpec::custom("faulty", CountsTheBlank)).build();
    for shape in &["2x3", "3x4", "6x6"][..cases(3) as usize] {
        let check = check_heuristic(&faulty, shape.parse().unwrap(), 3, 1).unwrap();
        let board = check.overestimate.unwrap().board().clone();
        assert!(faulty.search(&board).estimate().unwrap() > textbook(&board).0, "{board}");
    }
    assert_eq!(faulty.solve(&board("1 2 3/4 5 6/7 0 8")).unwrap_err().kind(), ErrorKind::WrongResult);
}

#[test]
fn faulty_partitions_are_refused_by_name() {
    let overlap = "1,2,3/3,4".parse::<HeuristicSpec>().unwrap_err();
    assert!(overlap.to_string().contains("tile 3"), "{overlap}");
    let foreign = solver("1,2/12").build().prepare("3x3".parse().unwrap()).unwrap_err();
    assert!(foreign.to_string().contains("tile 12"), "{foreign}");
    let huge = solver("1-12/13-15").build().plan_tables("4x4".parse().unwrap(), false).unwrap_err();
    assert!(huge.kind() == ErrorKind::DoesNotFit && huge.to_string().contains("would fit"), "{huge}");
}

#[test]
#[ignore = "slow"]
fn mean_estimates_are_the_published_ones() {
    let goal = Goal::BlankFirst.board("4x4".parse().unwrap()).unwrap();
    let boards = random_boards(&goal, 1000, 1);
    for (heuristic, reflection, published) in
        [("manhattan", true, 36.942), ("classic:7-8", false, 44.75), ("classic:7-8", true, 45.632)]
    {
        let solver = solver(heuristic)
            .goal(Goal::BlankFirst)
            .plain()
            .technique(taquin::Technique::Reflection, reflection)
            .build();
        let mean = boards.iter().map(|board| f64::from(solver.search(board).estimate().unwrap())).sum::<f64>() / 1000.0;
        assert!((mean - published).abs() < 0.7, "{heuristic}: {mean}");
    }
}

#[test]
fn a_heuristic_beside_itself_makes_its_own_nodes() {
    let nodes = |heuristic| solver(heuristic).build().solve(&board("8 6 7/2 5 4/3 0 1")).unwrap().generated();
    assert_eq!(nodes("max(4-4,4-4)"), nodes("4-4"));
}
