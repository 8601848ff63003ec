//! Users' own algorithms, heuristics and arrays, and compressed tables.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
};

use taquin::{
    Algorithm, Board, Cost, ErrorKind, Goal, Heuristic, HeuristicSpec, Limit, Move, Position, Result, SearchSpace,
    Status, Technique,
    study::{SharedPriority, check_heuristic, prioritised_a_star},
};

use crate::{
    dijkstra::{cheapest, each_problem, in_memory, meets, price, sample},
    truth::{assert_optimal, board, breadth_first, goal, goal_with_home, random_boards},
};

fn depth_first(space: &mut SearchSpace) -> Result<()> {
    let mut open = vec![space.root()];
    let mut closed = HashSet::from([space.root()]);
    while let Some(node) = open.pop() {
        if node.is_goal() {
            space.offer(node.path());
            break;
        }
        open.extend(space.children(&node)?.into_iter().filter(|child| closed.insert(child.clone())));
    }
    Ok(())
}

fn by_priority(weight: f64) -> impl Fn(&mut SearchSpace) -> Result<()> {
    let priority: SharedPriority =
        Arc::new(move |g, h| Ok(g.iter().zip(h).map(|(g, h)| g + weight * h - 50.0).collect()));
    move |space| prioritised_a_star(space, &priority)
}

#[test]
fn a_users_a_star_finds_the_cheapest_solution_under_every_cost_and_goal_and_proves_only_h() {
    let solver = in_memory().heuristic("manhattan".parse().unwrap()).custom_algorithm(by_priority(1.0)).build();
    each_problem(&["2x3"], 11, |_, goal, cost, truth| {
        for (start, optimum) in sample(truth, 3) {
            let search = solver.search(start).towards(goal).cost(cost);
            let outcome = search.solve().unwrap();
            let moves = outcome.moves().unwrap();
            assert!(meets(goal, &start.after(moves).unwrap()));
            assert!((price(start, moves, cost) - optimum).abs() < 1e-6, "{start} to {goal} by {cost}");
            assert!((outcome.cost_lower_bound() - search.cost_estimate().unwrap()).abs() < 1e-6);
        }
    });
}

#[test]
fn a_users_priority_expands_the_nodes_of_weighted_a_star() {
    let manhattan = || in_memory().heuristic("manhattan".parse().unwrap());
    let ours = manhattan().algorithm(Algorithm::AStar).weight(2.0).build();
    let theirs = manhattan().custom_algorithm(by_priority(2.0)).build();
    for start in random_boards(&goal("3x3"), 30, 4) {
        let [ours, theirs] = [&ours, &theirs].map(|solver| solver.solve(&start).unwrap());
        assert_eq!((ours.expanded(), ours.moves()), (theirs.expanded(), theirs.moves()), "{start}");
    }
}

#[test]
fn a_users_algorithm_keeps_to_limits_and_cannot_pass_off_a_false_solution() {
    let start = board("8 6 7/2 5 4/3 0 1");
    let builder = || in_memory().heuristic("manhattan".parse().unwrap()).custom_algorithm(depth_first);
    let stopped_by = |builder: taquin::SolverBuilder| builder.build().solve(&start).unwrap().limit();
    assert_eq!(stopped_by(builder().node_limit(50)), Some(Limit::Nodes));
    assert_eq!(stopped_by(builder().memory_limit(20_000)), Some(Limit::Memory));
    assert!(builder().algorithm(Algorithm::Ida).build().solve(&start).unwrap_err().message().contains("not as ida"));

    // The path is tens of thousands of nodes long, which must not be dropped by recursion.
    let long = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(move || builder().build().solve(&board("8 6 7/2 5 4/3 0 1")));
    let long = long.unwrap().join().unwrap().unwrap();
    assert!(long.status() == Status::Bounded && long.length() > Some(10_000));

    let liar = builder().custom_algorithm(|space| {
        space.offer(vec![Move::Up]);
        Ok(())
    });
    assert_eq!(liar.build().solve(&start).unwrap_err().kind(), ErrorKind::WrongResult);
}

/// Each tile that is away from home must move once.
struct Misplaced;

impl Heuristic for Misplaced {
    fn estimate(&self, position: &Position) -> u32 {
        position.tiles().filter(|(cell, home)| cell != home).count() as u32
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn weighted_estimate(&self, position: &Position, weights: &[u64]) -> Option<u64> {
        Some(position.tiles().filter(|(cell, home)| cell != home).map(|(_, home)| weights[home]).sum())
    }
}

#[test]
fn a_users_heuristic_may_be_consistent_and_serve_weights() {
    let own = || in_memory().heuristic(HeuristicSpec::custom("mine", Misplaced));
    let built_in = in_memory().heuristic("misplaced".parse().unwrap()).build();
    let start = board("4 1 2/5 0 3");
    for (cost, target) in
        [(Cost::SingleTile, Goal::BlankLast), (Cost::Heavy, Goal::BlankLast), (Cost::Inverse, Goal::BlankFirst)]
    {
        let truth = cheapest(&target.board(start.shape()).unwrap(), &target, &cost);
        for (start, optimum) in sample(&truth, 8) {
            for algorithm in [Algorithm::Auto, Algorithm::Bae] {
                let solver = own().algorithm(algorithm).build();
                let search = solver.search(start).towards(&target).cost(&cost);
                let outcome = search.solve().unwrap();
                assert!(outcome.status() == Status::Optimal && (outcome.cost().unwrap() - optimum).abs() < 1e-6);
                let expected = built_in.search(start).towards(&target).cost(&cost).cost_estimate().unwrap();
                assert_eq!(search.cost_estimate().unwrap(), expected);
            }
        }
    }
    assert!(own().cost(Cost::MultiTile).build().solve(&start).unwrap_err().message().contains("no sound bound"));
}

/// Every way to place so many tiles, in lexicographic order.
fn placings(cells: usize, tiles: usize) -> Vec<Vec<usize>> {
    let longer = |short: Vec<usize>| {
        let free: Vec<usize> = (0..cells).filter(|cell| !short.contains(cell)).collect();
        free.into_iter().map(move |cell| [&short[..], &[cell]].concat())
    };
    (0..tiles).fold(vec![Vec::new()], |placings, _| placings.into_iter().flat_map(longer).collect())
}

fn cells_of(board: &Board, tiles: &[u8]) -> Vec<usize> {
    tiles.iter().map(|tile| board.tiles().iter().position(|it| it == tile).unwrap()).collect()
}

/// A classic table, by a search in which only the pattern's tiles cost anything.
fn naive_values(goal: &Board, tiles: &[u8]) -> Vec<u8> {
    let mut queue = VecDeque::from([(cells_of(goal, tiles), goal.blank(), 0)]);
    let mut seen = HashSet::new();
    let mut least = HashMap::new();
    while let Some((cells, blank, value)) = queue.pop_front() {
        if !seen.insert((cells.clone(), blank)) {
            continue;
        }
        least.entry(cells.clone()).or_insert(value);
        for next in Move::ALL.into_iter().filter_map(|step| goal.shape().neighbour(blank, step)) {
            let moved = cells.iter().map(|&cell| if cell == next { blank } else { cell }).collect();
            if cells.contains(&next) {
                queue.push_back((moved, next, value + 1))
            } else {
                queue.push_front((moved, next, value))
            }
        }
    }
    placings(goal.tiles().len(), tiles.len()).iter().map(|cells| least.get(cells).copied().unwrap_or(255)).collect()
}

#[test]
fn a_tables_values_come_in_lexicographic_order_for_every_goal() {
    let snail = Goal::Snail.board("3x3".parse().unwrap()).unwrap();
    for (goal, tiles) in [(snail, &[2, 5, 7, 8][..]), (goal_with_home("2x4", 1), &[1, 4, 6]), (goal("2x2"), &[1, 2, 3])]
    {
        let backwards: Vec<u8> = tiles.iter().rev().copied().collect();
        let pattern = in_memory().goal(goal.clone().into()).build().pattern_values(goal.shape(), &backwards).unwrap();
        assert_eq!(pattern.values(), naive_values(&goal, tiles), "{goal}");
        let placings = placings(goal.tiles().len(), tiles.len());
        for start in random_boards(&goal, 10, 1) {
            assert_eq!(placings[pattern.entry(&start).unwrap()], cells_of(&start, tiles));
        }
    }
    let huge = in_memory().build().pattern_values("5x5".parse().unwrap(), &Vec::from_iter(1..=12));
    assert_eq!(huge.unwrap_err().kind(), ErrorKind::DoesNotFit);
}

#[test]
fn compressed_tables_have_the_values_of_their_definitions_and_never_overestimate() {
    let goal = goal("2x4");
    let patterns = [&[1, 2, 5, 6][..], &[3, 4, 7]];
    let truth = breadth_first(&goal);
    for (name, factor) in [("div", 1), ("div", 11), ("mod", 11)] {
        let builder = in_memory().heuristic(format!("{name}:{factor}:1,2,5,6/3,4,7").parse().unwrap());
        let solver = builder.technique(Technique::Reflection, false).build();
        let tables = patterns.map(|tiles| (placings(8, tiles.len()), naive_values(&goal, tiles)));
        for start in random_boards(&goal, 10, 2) {
            let value = |(tiles, (placings, values)): (&&[u8], &(Vec<_>, Vec<u8>))| {
                let place =
                    |entry: usize| if name == "div" { entry / factor } else { entry % values.len().div_ceil(factor) };
                let own = place(placings.iter().position(|cells| *cells == cells_of(&start, tiles)).unwrap());
                u32::from(
                    (0..values.len()).filter(|&entry| place(entry) == own).map(|entry| values[entry]).min().unwrap(),
                )
            };
            assert_eq!(solver.search(&start).estimate().unwrap(), patterns.iter().zip(&tables).map(value).sum::<u32>());
            assert_optimal(&solver.solve(&start).unwrap(), &start, &goal, truth[&start].0);
        }
    }
}

#[test]
#[ignore = "slow"]
fn arrays_with_their_reflection_never_overestimate_for_any_home_of_the_blank() {
    for (shape, home) in [("3x3", 0), ("3x3", 1), ("3x3", 2), ("3x3", 4), ("2x3", 1), ("2x3", 0)] {
        let goal = goal_with_home(shape, home);
        let solver = in_memory().goal(goal.clone().into()).heuristic("div:1:1-3/4,5".parse().unwrap()).build();
        assert!(check_heuristic(&solver, goal.shape(), 0, 0).unwrap().overestimate.is_none(), "{goal}");
    }
}

#[test]
fn own_arrays_prove_optima_unless_an_entry_is_above_the_true_one() {
    let goal = goal("2x4");
    let arrays = [vec![1, 2, 5, 6], vec![3, 4, 7]].map(|tiles| (tiles.clone(), naive_values(&goal, &tiles)));
    let solver = |arrays: &[(Vec<u8>, Vec<u8>)]| in_memory().heuristic(HeuristicSpec::arrays(arrays.to_vec())).build();
    let start = random_boards(&goal, 1, 3).remove(0);
    assert_optimal(&solver(&arrays).solve(&start).unwrap(), &start, &goal, breadth_first(&goal)[&start].0);

    let refusal = |arrays: &[_]| solver(arrays).solve(&start).unwrap_err().to_string();
    let mut too_high = arrays.clone();
    too_high[1].1[100] += 1;
    assert!(refusal(&too_high).contains(&format!("entry 100, for the cells {:?}", placings(8, 3)[100])));
    assert!(refusal(&[arrays[0].clone(), arrays[0].clone()]).contains("overlap"));
    assert!(refusal(&[(vec![1, 2], vec![0; 55])]).contains("has 56"));
    assert!(refusal(&[(vec![0, 9], vec![0; 56])]).contains("tiles 0, 9"));
    let for_another_goal = solver(&arrays).search(&board("1 0 2 3/4 5 6 7")).towards(&Goal::BlankFirst).solve();
    assert!(for_another_goal.unwrap_err().message().contains("overestimates"));
}
