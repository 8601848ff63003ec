//! The assignments, and `check`.

use crate::harness::*;

const GRIDS: &str = "1 2 3 4\n5 6 7 -1\n9 10 11 8\n13 14 15 12\n\n2 1 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 -1\n\n\
                     1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 -1\n";
const REPORT: &str = "1, solvable, solved, 2:\n2 3 U\n3 3 U\n\n2, not solvable\n\n3, solvable, solved, 0:\n";

#[test]
fn the_report_has_the_assignments_layout() {
    let desk = Desk::new();
    desk.write("15_puzzles.txt", GRIDS);
    desk.run("solve 15_puzzles.txt --format report --output output.txt").exits(0);
    assert_eq!(desk.read("output.txt"), REPORT);
    let big = desk.run("generate --size 12x12 --seed 1").stdout;
    assert_eq!(
        desk.feed("solve --format report --time-limit 0", &big).exits(3).stdout,
        "1, solvable, not solved, 1000\n"
    );
}

#[test]
fn the_dialogue_asks_again_after_a_typo() {
    let run = Desk::new()
        .feed("solve --prompt --algorithm bfs", "1,2,3,4,0,6,7,5,5\n1 2 3\n4 0 6\n7 5 8\n1,2,3,4,5,6,7,8,0\n")
        .exits(0);
    assert_eq!(run.stdout.matches("starting state").count(), 2);
    run.says("tile 5 appears twice")
        .prints("Solution:\nStart\n1 2 3\n4 0 6\n7 5 8\nSwap the blank\nDown\n1 2 3\n4 5 6\n7 0 8\nRight\n1 2 3\n4 5 6\n7 8 0\n")
        .prints("Done! Expanded 5 nodes, generated 12 states.");
}

#[test]
fn a_pair_is_drawn_and_solved_from_the_arguments() {
    let (desk, pair) = (Desk::new(), "--pairs 7 2 4 5 -1 6 8 3 1 -1 1 2 3 4 5 6 7 8");
    let shown =
        desk.run(&format!("show {pair}")).exits(0).prints("| 5 |   | 6 |").prints("Goal").prints("|   | 1 | 2 |");
    desk.run(&format!("solve {pair}")).exits(0).prints("optimal: 26 moves");
    desk.feed("solve --pairs", &shown.stdout).exits(0).prints("optimal: 26 moves");
}

#[test]
fn move_strings_are_judged() {
    let cases = [
        ("R2D", 0, "which is optimal"),
        ("2R D", 0, "which is optimal"),
        ("right, left, right, right, down", 0, "2 above the optimal 3"),
        ("RR", 1, "does not reach the goal"),
        ("RRR", 1, "move 3 is illegal"),
        ("LLU", 1, "--moves tile"),
        ("DDR", 1, "rows and columns are swapped"),
        ("RQ", 2, "`q` is not a move"),
        ("R99999999999", 2, "the limit"),
    ];
    for (moves, code, verdict) in cases {
        Desk::new().run(&format!("check --board 123045786 --solution '{moves}'")).exits(code).prints(verdict);
    }
    Desk::new().run("check --board 123045786 RLRRD --require-optimal").exits(1);
}

#[test]
fn reports_are_judged() {
    let desk = Desk::new();
    desk.write("boards.txt", GRIDS);
    let cases = [
        ("", "", 0, "rightly called unsolvable"),
        ("2 3 U", "3 2 U", 1, "rows and columns are swapped"),
        (" U", " D", 1, "the blank's direction"),
        ("solved, 2", "solved, 3", 1, "but says 3"),
        ("3, solvable, solved, 0:", "3, not solvable", 1, "but it is solvable"),
        ("3, solvable, solved, 0:", "", 1, "no solution is given"),
        ("3 3 U", "3 U", 2, "output.txt:3"),
    ];
    for (from, to, code, verdict) in cases {
        desk.write("output.txt", REPORT.replace(from, to));
        desk.run("check boards.txt output.txt").exits(code).prints(verdict);
    }
}

#[test]
fn a_longer_solution_that_is_called_optimal_is_a_fault() {
    let record = r#"{"board":[1,2,3,4,5,6,7,0,8],"status":"optimal","moves":"RLL","moves_of":"tile"}"#;
    Desk::new().feed("check", record).exits(1).prints("2 above the optimal 1, though it is called optimal");
}

#[test]
fn solutions_are_read_as_people_write_them() {
    let desk = Desk::new();
    desk.write("boards.txt", "123406758\n213456780\n");
    desk.run("solve boards.txt --format steps --output steps.txt").exits(0);
    for solutions in [
        "5 8\nno solution\n",
        "2\nDR\n-1\n",
        "['down', 'right']\nUnsolvable!\n",
        "2 DR\nimpossible\n",
        &desk.read("steps.txt"),
    ] {
        desk.write("mine.txt", solutions);
        let run = desk.run("check boards.txt mine.txt --format jsonl").exits(0);
        assert_eq!(column(&run.stdout, "verdict"), serde_json::json!(["optimal", "unsolvable"]), "{solutions}");
    }
}

#[test]
#[ignore = "slow"]
fn a_report_of_over_1000_moves_is_a_fault() {
    let desk = Desk::new();
    desk.write("board.txt", "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 -1 15\n");
    desk.write("report.txt", format!("1, solved, 1001:\n{}3 3 L\n", "3 3 L\n3 2 R\n".repeat(500)));
    desk.run("check board.txt report.txt").exits(1).prints("1,000");
}

#[test]
#[ignore = "slow"]
fn a_solution_on_a_board_too_large_to_prove_is_judged_without_a_limit_being_given() {
    let desk = Desk::new();
    desk.run("generate --size 8x8 --seed 1 --output big.txt").exits(0);
    desk.run("solve big.txt --time-limit 0 --output big.jsonl").exits(3);
    let verdict = records(&desk.run("check big.jsonl --format jsonl").stdout).remove(0);
    assert!(["valid", "longer"].contains(&verdict["verdict"].as_str().unwrap()) && verdict["optimal_length"].is_null());
}

#[test]
#[ignore = "slow"]
fn a_review_calls_no_move_wasted_without_the_proof() {
    let desk = Desk::new();
    desk.run("generate --size 6x6 --seed 5 --output big.txt").exits(0);
    desk.run("solve big.txt --time-limit 0 --output big.jsonl").exits(3);
    let review = desk.run("check big.jsonl --review --time-limit 1").prints("the shortest way known").stdout;
    assert!(!review.lines().any(|line| line.contains("at most") && line.contains("wasted")), "{review}");
}

#[cfg(unix)]
#[test]
fn each_student_may_have_a_folder_and_a_named_pipe_stops_nothing() {
    let desk = Desk::new();
    desk.write("class/ada/answers.txt", "DR\n");
    desk.write("class/bob/.hidden", "");
    assert!(std::process::Command::new("mkfifo").arg(desk.path("class/pipe")).status().unwrap().success());
    let rows = desk.run("check --board 123406758 --submissions class --format jsonl").exits(1).stdout;
    assert_eq!(column(&rows, "submission"), serde_json::json!(["class/ada/answers.txt", "class/bob", "class/pipe"]));
    assert_eq!(column(&rows, "verdict"), serde_json::json!(["optimal", "missing", "invalid"]));
}
