//! Fast paths against plain ones.

use taquin::{Algorithm, Kernel, Status, Technique, study::BoardGenerator};

use crate::truth::*;

/// Any change to the search shows here. If one is meant, measure it and pin the new total.
#[test]
#[ignore = "slow"]
fn the_node_signature_is_the_same_on_every_kernel() {
    let boards = random_boards(&goal("4x4"), 100, 1);
    let run = |kernel| {
        let solver = solver("7-8").threads(1).kernel(kernel).build();
        let outcomes = boards.iter().map(|board| solver.solve(board).unwrap());
        outcomes.map(|outcome| (outcome.generated(), outcome.moves().unwrap().to_vec())).collect::<Vec<_>>()
    };
    let [portable, avx2, best] = kernels().map(run);
    assert_eq!(portable.iter().map(|(nodes, _)| nodes).sum::<u64>(), 859_750);
    assert!(avx2 == portable && best == portable);
}

#[test]
#[ignore = "slow"]
fn the_plain_search_counts_as_the_textbook_does() {
    let (plain, mut largest) = (solver("manhattan").plain().build(), 0);
    let quick = solver("7-8").build();
    let easy =
        random_boards(&goal("4x4"), 40, 2).into_iter().filter(|board| quick.solve(board).unwrap().generated() < 2500);
    for board in random_boards(&goal("3x3"), 200, 2).into_iter().chain(random_boards(&goal("3x4"), 20, 2)).chain(easy) {
        let outcome = plain.solve(&board).unwrap();
        assert_eq!((outcome.length().unwrap(), outcome.generated()), textbook(&board), "{board}");
        assert_eq!(outcome.iterations().iter().map(|it| it.generated).sum::<u64>(), outcome.generated());
        largest = largest.max(outcome.generated());
    }
    assert!(largest > 10_000_000, "no search was large enough to be split into units");
}

#[test]
fn the_small_board_search_makes_the_nodes_of_the_general_one() {
    // A maximum takes the general search, and this one has the same values.
    for (heuristic, general) in [("manhattan", "max(manhattan,misplaced)"), ("misplaced", "max(misplaced,zero)")] {
        for (shape, automaton) in [("3x3", false), ("2x8", true), ("5x3", false), ("4x4", true)] {
            let mut generator = BoardGenerator::new(&goal(shape), 5);
            let solvers = [heuristic, general]
                .map(|name| solver(name).plain().technique(Technique::Automaton, automaton).node_limit(50_000).build());
            for board in (0..60).map(|moves| generator.walk(moves)) {
                let [small, general] = solvers.each_ref().map(|solver| solver.solve(&board).unwrap());
                assert_eq!((small.moves(), small.iterations()), (general.moves(), general.iterations()), "{board}");
                assert_eq!((small.status(), small.expanded()), (general.status(), general.expanded()), "{board}");
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn batching_makes_the_same_nodes_in_every_whole_iteration_on_every_kernel() {
    // One for each size of node, one with a single view, and one whose solutions outrun a node's memory of its path.
    for (shape, heuristic, walk) in [
        ("4x4", "7-8", 500),
        ("4x4", "5-5-5", 60),
        ("5x5", "4-4-4-4-4-4", 44),
        ("3x6", "default", 70),
        ("2x8", "default", 3000),
    ] {
        let alone = || solver(heuristic).technique(Technique::Beam, false).threads(1);
        let scalar = alone().technique(Technique::Batching, false).kernel(Kernel::Portable).build();
        let kernels = kernels().map(|kernel| alone().kernel(kernel).build());
        let mut generator = BoardGenerator::new(&goal(shape), 3);
        for board in (0..12).map(|_| generator.walk(walk)) {
            let scalar = scalar.solve(&board).unwrap();
            let batched = kernels.each_ref().map(|solver| solver.solve(&board).unwrap());
            assert_optimal(&batched[0], &board, &goal(shape), scalar.length().unwrap());
            assert_eq!(
                batched[0].iterations().split_last().unwrap().1,
                scalar.iterations().split_last().unwrap().1,
                "{board}"
            );
            for other in &batched[1..] {
                assert_eq!((other.moves(), other.generated()), (batched[0].moves(), batched[0].generated()), "{board}");
            }
        }
    }
}

#[test]
fn an_iteration_from_the_fringe_has_the_nodes_of_one_from_the_root() {
    // The weak tables' trees outgrow what is kept. With the blank's home inside, the two sides use different tables.
    for (heuristic, goal) in [("7-8", goal("4x4")), ("5-5-5", goal_with_home("4x4", 6))] {
        let solvers = [true, false].map(|on| solver(heuristic).threads(1).technique(Technique::Fringe, on).build());
        for board in random_boards(&goal, 2 + cases(38) as usize, 10) {
            let [kept, afresh] =
                solvers.each_ref().map(|solver| solver.search(&board).towards(&goal.clone().into()).solve().unwrap());
            assert_optimal(&kept, &board, &goal, afresh.length().unwrap());
            let refuted = afresh.iterations().len() - 1;
            assert_eq!(kept.iterations()[..refuted], afresh.iterations()[..refuted], "{board}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn no_technique_changes_a_length() {
    let (goal, boards) = (goal("3x4"), random_boards(&goal("3x4"), 15, 4));
    let lengths: Vec<u32> = boards.iter().map(|board| textbook(board).0).collect();
    for heuristic in ["default", "classic:default", "max(linear-conflict,walking-distance)"] {
        for &technique in Technique::ALL {
            let needed: &[Technique] = match technique {
                Technique::Fringe | Technique::Catalogue => &[Technique::Ordering, Technique::Batching],
                _ => &[],
            };
            let with_needed = needed.iter().fold(solver(heuristic).plain(), |builder, &it| builder.technique(it, true));
            let can_be_added = heuristic == "default" || needed.is_empty() && technique != Technique::Batching;
            let alone = can_be_added.then(|| with_needed.technique(technique, true));
            for builder in [solver(heuristic).technique(technique, false)].into_iter().chain(alone) {
                let solver = builder.build();
                boards
                    .iter()
                    .zip(&lengths)
                    .for_each(|(board, &length)| assert_optimal(&solver.solve(board).unwrap(), board, &goal, length));
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn no_technique_changes_a_length_where_iterations_are_large_enough_for_beams_and_work_stealing() {
    let (goal, judge) = (goal("4x4"), solver("7-8").build());
    let is_long = |board: &_| (40_000..90_000).contains(&judge.solve(board).unwrap().generated());
    let board = random_boards(&goal, 200, 9).into_iter().find(is_long).unwrap();
    let length = judge.solve(&board).unwrap().length().unwrap();
    for &technique in Technique::ALL {
        let outcome = solver("4-4-4-3").threads(3).technique(technique, false).build().solve(&board).unwrap();
        assert_optimal(&outcome, &board, &goal, length);
        let in_iterations = outcome.iterations().iter().map(|it| it.generated);
        assert!(in_iterations.max() > Some(2_000_000), "{technique:?}: no iteration was large enough to split");
    }
    // With one side there are no probes, so every node outside the iterations is a beam's. A batched 15-puzzle has none.
    let one_side = solver("4-4-4-3").technique(Technique::SideChoice, false);
    let outcome = one_side.technique(Technique::Batching, false).build().solve(&board).unwrap();
    assert_optimal(&outcome, &board, &goal, length);
    assert!(outcome.generated() > outcome.iterations().iter().map(|it| it.generated).sum(), "no beam ran");
}

#[test]
fn a_deep_search_fits_a_small_stack() {
    let search = || {
        let solver = solver("max(manhattan,linear-conflict)")
            .technique(Technique::SideChoice, false)
            .node_limit(100_000)
            .build();
        solver.search(&random_boards(&goal("4x4"), 1, 1)[0]).share(10_000, 0, 1).unwrap().generated
    };
    assert!(std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap() > 10_000);
}

#[test]
#[ignore = "slow"]
fn tables_agree_with_linear_conflicts_for_every_home_on_larger_shapes() {
    let (tables, conflicts) = (solver("default").build(), solver("linear-conflict").plain().build());
    for shape in ["4x4", "2x5", "4x3", "3x5", "7x2", "5x5", "6x3", "4x6"] {
        for goal in (0..goal(shape).tiles().len()).map(|home| goal_with_home(shape, home)) {
            let mut generator = BoardGenerator::new(&goal, 5);
            for board in (0..3).map(|_| generator.walk(34)) {
                let length = conflicts.search(&board).towards(&goal.clone().into()).solve().unwrap().length().unwrap();
                assert_optimal(
                    &tables.search(&board).towards(&goal.clone().into()).solve().unwrap(),
                    &board,
                    &goal,
                    length,
                );
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn long_searches_keep_their_length_on_any_number_of_threads() {
    let (goal, judge) = (goal("4x4"), solver("7-8").build());
    let hard =
        random_boards(&goal, 100, 6).into_iter().max_by_key(|board| judge.solve(board).unwrap().generated()).unwrap();
    for (threads, beam) in [(1, true), (4, true), (4, false)] {
        let outcome =
            solver("walking-distance").threads(threads).technique(Technique::Beam, beam).build().solve(&hard).unwrap();
        assert!(outcome.generated() > 10_000_000, "the search was too short to be split");
        assert_optimal(&outcome, &hard, &goal, judge.solve(&hard).unwrap().length().unwrap());
    }
}

#[test]
fn a_star_and_breadth_first_search_are_optimal() {
    let (goal, truth) = (goal("3x3"), breadth_first(&goal("3x3")));
    for (algorithm, heuristic, count) in [
        (Algorithm::BreadthFirst, "default", 8),
        (Algorithm::AStar, "misplaced", 8),
        (Algorithm::AStar, "classic:4-4", 2000),
    ] {
        let solver = solver(heuristic).algorithm(algorithm).build();
        for board in random_boards(&goal, count, 7).iter().chain([&goal]) {
            assert_optimal(&solver.solve(board).unwrap(), board, &goal, truth[board].0);
        }
    }
}

#[test]
fn shares_together_refute_a_bound_or_find_a_solution() {
    let (goal, solver) = (goal("4x4"), solver("6-6-3").build());
    for board in
        random_boards(&goal, cases(6) as usize, 8).iter().chain([&board("1 2 3 4/5 6 7 8/9 10 11 12/13 0 14 15")])
    {
        let length = solver.solve(board).unwrap().length().unwrap();
        let shares =
            |bound| (0..5).map(|share| solver.search(board).share(bound, share, 5).unwrap()).collect::<Vec<_>>();
        let refuting = shares(length - 2);
        assert!(refuting.iter().all(|share| share.exhausted && share.fingerprint == refuting[0].fingerprint));
        let moves = shares(length).into_iter().find_map(|share| share.moves).unwrap();
        assert_eq!(moves.len() as u32, length);
        assert_reaches(board, &moves, &goal);
    }
}

#[test]
fn the_largest_of_several_partitions_makes_the_same_nodes_on_every_kernel_as_it_does_part_by_part() {
    let cases = [
        ("4x4", 40, "5-5-5,4-4-4-3"),
        ("3x3", 30, "4-4,1-3/4-6/7-8,1-2/3-8"),
        ("3x6", 44, "5-4-4-4,1-4/5-8/9-12/13-17"),
    ];
    for (shape, walk, parts) in cases {
        let mut generator = taquin::study::BoardGenerator::new(&goal(shape), 5);
        let refuted = |heuristic: String, kernel, board: &taquin::Board| {
            let builder = solver(&heuristic).threads(1).kernel(kernel).technique(Technique::SideChoice, false);
            let outcome = builder.build().solve(board).unwrap();
            let refuted = outcome.iterations().iter().filter(|it| it.bound < outcome.lower_bound().into());
            (outcome.length(), refuted.copied().collect::<Vec<_>>())
        };
        for board in (0..4).map(|_| generator.walk(walk)) {
            // With a part that is no partition, each is looked up by itself.
            let expected = refuted(format!("max({parts},zero)"), taquin::Kernel::Portable, &board);
            for kernel in kernels() {
                assert_eq!(refuted(format!("max({parts})"), kernel, &board), expected, "{board}");
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_proof_skips_to_its_last_refutation_and_goes_on_inside_it() {
    let goal = goal("4x5");
    let builder = || solver("5-5-5-4").threads(1);
    let climbing = builder().node_limit(100_000_000).build();
    let mut generator = taquin::study::BoardGenerator::new(&goal, 3);
    let mut solved =
        std::iter::repeat_with(|| generator.walk(110)).map(|board| (climbing.solve(&board).unwrap(), board));
    let (climbed, board) =
        solved.find(|(it, _)| it.status() == Status::Optimal && it.generated() > 30_000_000).unwrap();
    let length = climbed.length().unwrap();

    let cancel = std::sync::atomic::AtomicBool::new(false);
    let stop_inside = |outcome: &taquin::Outcome| {
        let last = outcome.iterations().last().filter(|it| it.generated > 1_000_000);
        if last.is_some_and(|it| it.bound > outcome.lower_bound().into()) {
            cancel.store(true, std::sync::atomic::Ordering::Relaxed);
        }
    };
    let skipping = builder().build();
    let search = skipping.search(&board).known_solution(climbed.moves().unwrap());
    let whole = search.solve().unwrap();
    assert_optimal(&whole, &board, &goal, length);
    assert!(whole.iterations().iter().all(|it| it.bound != u64::from(length) - 4), "{:?}", whole.iterations());

    let stopped = search.observe(&stop_inside).cancel(&cancel).solve().unwrap();
    assert!(stopped.status() == Status::Bounded && stopped.lower_bound() < length - 2);
    let resumed = climbing.search(&board).resume(&stopped.checkpoint()).solve().unwrap();
    assert_optimal(&resumed, &board, &goal, length);
    assert_eq!(resumed.iterations().len(), whole.iterations().len());

    // A solution that is not the shortest puts one in the iteration that is skipped to.
    let first = climbed.moves().unwrap()[0];
    let longer = [&[first, first.opposite()].repeat(2), climbed.moves().unwrap()].concat();
    assert_optimal(&skipping.search(&board).known_solution(&longer).solve().unwrap(), &board, &goal, length);
}
