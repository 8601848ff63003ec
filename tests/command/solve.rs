use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn files_as_people_bring_them_are_solved_or_refused() {
    let desk = Desk::new();
    for case in records(&std::fs::read_to_string(project_file("tests/fixtures/inputs/cases.jsonl")).unwrap()) {
        let file = case["file"].as_str().unwrap();
        desk.copy(&format!("tests/fixtures/inputs/{file}"), file);
        let options: Vec<&str> = case["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let run = desk.run(&format!("solve {file} --format jsonl {}", options.join(" ")));
        if let Some(answered) = case["answered"].as_u64() {
            assert_eq!(run.exits(2).says(file).stdout.matches("\"optimal\"").count() as u64, answered, "{file}");
        } else {
            let found = ["board", "goal", "length"].map(|field| column(&run.stdout, field));
            assert_eq!(found, ["boards", "goals", "lengths"].map(|field| case[field].clone()), "{file}");
            run.exits(0);
        }
    }
}

#[test]
#[ignore = "slow"]
fn reported_files_are_read_rightly_or_refused() {
    let desk = Desk::new();
    let cases = ["reported", "reported-2", "reported-3"].into_iter().flat_map(|folder| {
        let text = std::fs::read_to_string(project_file(&format!("tests/fixtures/{folder}/cases.jsonl"))).unwrap();
        records(&text).into_iter().map(move |case| (folder, case))
    });
    desk.copy("tests/fixtures/reported-2/goal-file.goal.txt", "goal-file.goal.txt");
    for (folder, case) in cases {
        let files: Vec<&str> = ["file", "solutions"].iter().filter_map(|&key| case[key].as_str()).collect();
        files.iter().for_each(|file| desk.copy(&format!("tests/fixtures/{folder}/{file}"), file));
        let options: Vec<&str> = case["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let command = if files.len() == 2 { "check" } else { "solve" };
        let run =
            desk.run(&format!("{command} {} --format jsonl {}", files.join(" "), shlex::try_join(options).unwrap()));
        let mut answered = records(&run.stdout);
        answered.retain(|answer| answer["status"] != "invalid");
        if command == "check" {
            assert_eq!(
                column(&run.exits(case["exit"].as_i64().unwrap_or(0) as i32).stdout, "verdict"),
                case["verdicts"],
                "{files:?}"
            );
        } else if let Some(cause) = case["refused"].as_str() {
            assert!(regex_lite::Regex::new(cause).unwrap().is_match(&run.exits(2).stderr), "{files:?}");
            let is_all_refused = case["may_refuse"] == true && answered.is_empty();
            assert!(is_all_refused || case["answered"] == answered.len(), "{files:?}");
        } else if case["may_refuse"] == true && run.code == 2 {
            let is_right = |answer: &Value| {
                (0..9).any(|at| answer["board"] == case["boards"][at] && answer["goal"] == case["goals"][at])
            };
            assert!(answered.iter().all(is_right), "{files:?}");
        } else {
            for (field, key) in [("board", "boards"), ("goal", "goals"), ("length", "lengths"), ("name", "names")] {
                assert!(case[key].is_null() || column(&run.stdout, field) == case[key], "{files:?}: {run:#?}");
            }
            assert!(case["no_hint"].as_str().is_none_or(|hint| !run.stderr.contains(hint)), "{files:?}");
            run.exits(0).says(case["hint"].as_str().unwrap_or(""));
        }
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let desk = Desk::new();
    desk.write("in.jsonl", r#"{"name": "a\u001b[2Jb", "board": [1,2,0,3]} {"name": "x", "board": "1 \u001b 3"}"#);
    for command in ["show", "solve", "compare --heuristic manhattan"] {
        let run = desk.run(&format!("{command} in.jsonl"));
        assert!(run.stderr.contains("in.jsonl:1") && !(run.stdout + &run.stderr).contains('\u{1b}'), "{command}");
    }
}

#[test]
fn an_output_whose_name_promises_another_format_gets_a_warning() {
    let desk = Desk::new();
    desk.run("solve --board 123406758 --output a.json").exits(0).says("warning: a.json will hold the text format");
    desk.run("show --board 123406758 --svg x.png")
        .exits(0)
        .prints("read from line 1 as a character for each cell")
        .says("warning: x.png");
}

#[test]
fn a_bad_line_gets_a_record_and_the_rest_are_solved() {
    let run = Desk::new().feed("solve --format jsonl", "123406758\n123406755\n213456780\n123406758 4\n").exits(2);
    assert_eq!(column(&run.stdout, "status"), json!(["optimal", "invalid", "unsolvable", "optimal"]));
    assert_eq!(column(&run.stdout, "moves"), json!(["DR", null, null, "DR"]));
    run.says("error: stdin:2: tile 5 appears twice and tile 8 is missing")
        .says("warning: stdin:4: the input says 4 moves");
}

#[test]
fn text_names_the_goal_the_letters_and_the_reason() {
    let run = Desk::new().run("solve --board 123406758 --board 213456780 --moves tile").exits(0);
    run.prints("goal: blank-last").prints("moves of the tile: UL").prints("unsolvable: the goal is 1 swap (odd) away");
}

#[test]
fn a_file_for_the_other_goal_gets_the_flag() {
    Desk::new().feed("solve", "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n").exits(0).says("--goal blank-first");
}

#[test]
fn a_pipe_gets_each_answer_before_the_next_board() {
    let desk = Desk::new();
    let mut child = desk.start("solve --format jsonl");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, length) in
        [("1 2 3 4 0 6 7 5 8", json!(2)), ("1 2 3 4 0 6 7 5 88", json!(null)), ("1 2 3 4 5 6 7 0 8", json!(1))]
    {
        writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
        assert_eq!(records(&answers.next().unwrap().unwrap())[0]["length"], length);
    }
    finish(child).exits(2);
}

#[test]
#[ignore = "slow"]
fn many_boards_come_out_in_order_and_a_closed_pipe_is_quiet() {
    let desk = Desk::new();
    desk.run("generate --size 3x3 --count 20000 --seed 1 --output boards.txt").exits(0);
    let run = desk.run("solve boards.txt --format jsonl --threads 7").exits(0);
    assert_eq!(column(&run.stdout, "index"), (1..=20_000).collect::<Value>());
    let mut child = desk.start("solve boards.txt");
    drop(child.stdout.take());
    assert!(!finish(child).exits(0).stderr.contains("error"));
}

#[test]
fn results_are_read_back_and_users_text_stays_text() {
    let desk = Desk::new();
    desk.write("in.jsonl", r#"{"name": "=SUM(A1), \"x\"\n", "board": [[1,2,3],[4,0,5]], "goal": "blank-first"}"#);
    for file in ["out.csv", "out.jsonl"] {
        desk.run(&format!("solve in.jsonl --output {file}")).exits(0);
        let [first, again] = ["in.jsonl", file]
            .map(|file| records(&desk.run(&format!("solve {file} --format jsonl")).exits(0).stdout).remove(0));
        assert!(
            ["rows", "cols", "board", "goal", "length"].iter().all(|&field| first[field] == again[field]),
            "{again}"
        );
    }
    assert!(desk.read("out.csv").lines().nth(1).unwrap().starts_with("1,\"'=SUM(A1), \"\"x\"\""));
    desk.feed("solve --format csv", r#"{"name": "\u0001=1+1", "board": [1,2,3,0]}"#).exits(0).prints("1,' =1+1,");
}

#[test]
fn results_of_format_1_are_read_whole() {
    let desk = Desk::new();
    for file in ["answers.jsonl", "answers.csv"] {
        desk.copy(&format!("tests/fixtures/v1/{file}"), file);
        let run = desk.run(&format!("solve {file} --format jsonl")).exits(0);
        assert_eq!(
            [column(&run.stdout, "name"), column(&run.stdout, "length")],
            [json!(["near", "wide", "stuck"]), json!([2, 1, null])]
        );
    }
    desk.run("check answers.jsonl").exits(0).says("3 boards checked, 0 faults");
}

#[test]
fn an_input_is_never_overwritten_nor_an_output_for_nothing() {
    let desk = Desk::new();
    desk.write("boards.txt", "123406758\n");
    desk.run("solve boards.txt --output ./boards.txt").exits(2).says("both an input and an output");
    desk.run("solve missing.txt --output boards.txt").exits(2).says("missing.txt");
    desk.run("solve --output boards.txt").exits(2).says("no boards");
    assert_eq!(desk.read("boards.txt"), "123406758\n");
}

#[test]
fn limits_give_exit_3_and_what_was_proved() {
    let desk = Desk::new();
    desk.run("generate --size 10x10 --seed 1 --output big.txt").exits(0);
    for (options, status) in [("--time-limit 0.1", "bounded"), ("--plain --node-limit 100", "limit")] {
        let record = records(&desk.run(&format!("solve big.txt --format jsonl {options}")).exits(3).stdout).remove(0);
        assert!(record["status"] == status && record["lower_bound"].as_u64() > Some(400), "{record}");
    }
    desk.run("solve big.txt --algorithm bfs --memory-limit 1").exits(3).prints("use IDA*");
}

#[test]
fn all_solutions_can_be_capped_or_only_counted() {
    let desk = Desk::new();
    for (options, listed, count, complete) in
        [("--all", 40, 40, true), ("--all --max-solutions 3", 3, 3, false), ("--count", 0, 40, true)]
    {
        let record = records(
            &desk.run(&format!("solve --board 876041253 --goal blank-first --format jsonl {options}")).exits(0).stdout,
        )
        .remove(0);
        assert_eq!(record["solutions"].as_array().map_or(0, Vec::len), listed);
        assert_eq!((&record["solution_count"], &record["solutions_complete"]), (&json!(count), &json!(complete)));
    }
}

#[test]
fn pictures_hold_a_tile_for_every_step() {
    let desk = Desk::new();
    for (command, tiles, animated) in
        [("show", 8, 0), ("solve", 8, 2), ("solve --picture strip", 24, 0), ("show --picture animation", 8, 2)]
    {
        desk.run(&format!("{command} --board 123406758 --svg out.svg")).exits(0);
        assert_eq!(
            [
                desk.read("out.svg").matches("rx=\"9\"").count(),
                desk.read("out.svg").matches("<animateTransform").count()
            ],
            [tiles, animated]
        );
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn an_interrupt_keeps_finished_answers_and_prints_the_best_so_far() {
    let desk = Desk::new();
    let hard = desk.run("generate --size 7x7 --seed 1").stdout;
    desk.write("boards.txt", format!("123406758\n{hard}123456708\n"));
    let mut child = desk.start("solve boards.txt --output out.jsonl --threads 2");
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("--time-limit")));
    interrupt(&child);
    finish(child).exits(130);
    assert_eq!(column(&desk.read("out.jsonl"), "status"), json!(["optimal", "bounded", "optimal"]));
}

#[test]
fn a_record_keeps_its_metric_and_its_known_solution() {
    let desk = Desk::new();
    let costs = |command: &str| column(&desk.run(&format!("{command} --format jsonl")).exits(0).stdout, "cost");
    for file in ["answers.jsonl", "answers.csv"] {
        desk.run(&format!("solve --board 867254301 --metric mtm --output {file}")).exits(0);
        assert_eq!(costs(&format!("solve {file}")), json!([20]));
        assert_eq!(costs(&format!("solve {file} --metric stm")), json!([31]));
    }
    assert_eq!(costs("check answers.jsonl"), json!([20]));
    desk.write(
        "own.jsonl",
        "{\"board\":\"867254301\",\"metric\":\"MTM\"}\n{\"board\":\"867254301\",\"metric\":\"nodes\"}\n",
    );
    assert_eq!(costs("solve own.jsonl"), json!([20, 31]));
    desk.write("known.jsonl", "{\"board\":\"867254301\",\"known_solution\":\"XX\"}\n");
    assert_eq!(column(&desk.run("solve known.jsonl --format jsonl").stdout, "status"), json!(["invalid"]));
}

#[test]
#[ignore = "slow"]
fn graded_boards_have_their_lengths_and_unsolvable_ones_have_none() {
    let desk = Desk::new();
    let answers = |recipe: &str| {
        let boards = desk.run(&format!("generate --size 3x3 --seed 1 {recipe}")).exits(0).stdout;
        desk.feed("solve --algorithm bfs --format jsonl", &boards).exits(0).stdout
    };
    let lengths: Vec<u32> = (1..=26).flat_map(|length| [length; 2]).collect();
    assert_eq!(column(&answers("--length 1-26 --per-length 2"), "length"), serde_json::json!(lengths));
    assert_eq!(column(&answers("--unsolvable --count 5"), "status"), serde_json::json!(vec!["unsolvable"; 5]));
}

#[test]
fn an_adapter_that_is_not_there_is_an_error() {
    let desk = Desk::new();
    desk.run("devices --device cpu").exits(0).prints("searches use the CPU alone");
    desk.run("solve --board 123406758 --adapter abacus").exits(1).says("there is no adapter `abacus`");
}

#[test]
fn a_trace_ends_at_its_limit_and_the_search_goes_on() {
    let desk = Desk::new();
    let solve = "solve --board 867254301 --heuristic manhattan --trace trace.dot --trace-limit 0.01";
    desk.run(solve).exits(0).prints("optimal: 31").says("--trace-limit");
    assert!((3_000..10_200).contains(&desk.read("trace.dot").len()) && desk.read("trace.dot").ends_with("}\n"));
}

#[test]
fn the_tables_of_a_records_own_goal_are_not_stored() {
    let (desk, solve) = (Desk::new(), "solve --cost heavy --plain --pdb-dir tables");
    desk.feed(solve, "board,goal\n123406758,724506831\n123406758,867254301\n").exits(0);
    assert!(!desk.path("tables").exists());
    desk.feed(solve, "board,goal\n123406758,123456780\n").exits(0);
    assert!(desk.path("tables").exists());
}

#[test]
fn no_cell_of_a_csv_file_is_a_formula_under_any_delimiter() {
    let desk = Desk::new();
    for name in ["ann;=1+1", "＝1+1", "a\n@b"] {
        let csv = desk.feed("solve --format csv", &json!({"name": name, "board": "123406758"}).to_string()).stdout;
        assert!(
            !csv.split([',', ';', '\n']).any(|cell| cell.trim_start_matches('"').starts_with(['=', '＝', '@'])),
            "{csv}"
        );
        assert_eq!(records(&desk.feed("solve --format jsonl", &csv).stdout)[0]["name"], name);
    }
}

#[test]
fn a_drawn_trace_shows_the_bounds_the_frontier_and_the_solution() {
    let desk = Desk::new();
    let solve = |algorithm: &str, file: &str| {
        desk.run(&format!(
            "solve --board '1 2 3/0 8 5/4 7 6' --heuristic misplaced --algorithm {algorithm} --trace {file}"
        ))
        .exits(0);
        desk.read(file)
    };
    let table = solve("astar", "steps.txt");
    assert!(table.starts_with("solved in 5 moves: DRURD") && table.contains("open: "), "{table}");
    assert_eq!(table.lines().filter(|line| line.starts_with('*')).count(), 6, "{table}");
    assert!(table.lines().all(|line| line.len() <= 80) && table.contains("1 2 3/4 5 6/7 8 0"), "{table}");

    let tree = solve("iddfs", "tree.dot");
    assert!(tree.contains("label=\"bound 1\"") && tree.contains("bound 5; solved in 5 moves"), "{tree}");
    assert_eq!((tree.matches("peripheries=2").count(), tree.matches("style=filled").count()), (1, 6), "{tree}");
    assert!(tree.contains("style=dashed"));
}
