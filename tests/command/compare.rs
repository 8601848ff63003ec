use serde_json::json;

use crate::harness::*;

const TWO: &str = "compare --size 3x3 --random 30 --seed 5 --plain --heuristic manhattan --heuristic 4-4";

#[test]
#[ignore = "slow"]
fn rows_add_up_and_say_how_they_were_made() {
    let rows = records(
        &Desk::new().run(&format!("{TWO} --format jsonl --predict --samples 2000")).exits(0).says("predicted").stdout,
    );
    assert_eq!(rows.len(), 60);
    for row in &rows {
        let nodes: Vec<u64> = serde_json::from_value(row["iteration_generated"].clone()).unwrap();
        assert_eq!(row["generated"], nodes.iter().sum::<u64>());
        assert_eq!(row["generated_before_last"], nodes[..nodes.len() - 1].iter().sum::<u64>());
        assert_eq!((&row["iteration_bounds"][0], &row["seed"]), (&row["initial_h"], &json!(5)));
        assert_eq!(row["iteration_predicted"].as_array().unwrap().len(), nodes.len());
        assert_eq!(row["tables"] == json!([]), row["heuristic"] == "manhattan");
    }
}

#[test]
fn a_run_that_hits_a_limit_stays_as_a_row_and_leaves_the_summary() {
    let desk = Desk::new();
    let run = desk.run(&format!("{TWO} --node-limit 1000 --output rows.csv")).exits(3);
    let rows = desk.read("rows.csv");
    let stopped = rows.matches(",manhattan,limit,").count();
    assert!(rows.lines().count() == 61 && stopped > 0 && stopped < 30);
    run.prints(&format!("over the {} of 30 boards", 30 - stopped));
}

#[test]
fn a_file_name_stays_text_in_every_output() {
    let desk = Desk::new();
    desk.copy("crates/core/partitions/4-4.txt", "<b>&_.txt");
    let compare =
        |style| desk.run(&format!("{TWO} --heuristic '<b>&_.txt' --html report.html --table {style}")).exits(0);
    compare("markdown").prints("| &lt;b>&amp;\\_.txt ");
    compare("latex").prints("\\&\\_.txt").prints("\\end{tabular}");
    let page = desk.read("report.html");
    assert!(page.contains("&lt;b&gt;&amp;_.txt") && !page.contains("<b>&_") && !page.contains("<script"));
    assert_eq!(page.matches("<figure>").count(), 8, "six plots and two partitions");
}

#[test]
fn a_partition_is_judged_without_solving() {
    Desk::new()
        .run(&format!("{TWO} --predict --samples 2000 --no-solve --html report.html"))
        .exits(0)
        .prints("30 boards, none of which was searched")
        .prints("predicted");
}

#[test]
fn a_comparison_takes_up_its_checkpoint_and_exports_plots() {
    let desk = Desk::new();
    let words = "compare --size 3x3 --random 6 --heuristic 4-4 --heuristic manhattan@astar,weight=2 --output rows.jsonl \
                 --resume --plots plots --table latex --columns solved,time-ratio";
    // A folder in the way of a plot fails the run after its searches, which leaves the checkpoint.
    desk.write("plots/solved.svg/in-the-way", "");
    desk.run(words).exits(1);
    let (rows, saved) = (desk.read("rows.jsonl"), desk.read("rows.jsonl.checkpoint"));
    desk.write("rows.jsonl.checkpoint", &saved[..saved.len() - 20]);
    std::fs::remove_dir_all(desk.path("plots")).unwrap();
    desk.run(&format!("{words} --seed 2")).exits(2).says("another board");
    desk.run(words).exits(0).says("11 runs done").prints("\\label{tab:heuristics}").prints("solved & ").prints("6/6");
    assert_eq!(records(&desk.read("rows.jsonl"))[..11], records(&rows)[..11]);
    assert!(desk.read("plots/solved.svg").contains("manhattan@astar") && !desk.path("rows.jsonl.checkpoint").exists());
    assert!(!desk.run("compare --size 3x3 --random 5 --heuristic 4-4 --no-solve").exits(0).stdout.contains("solved"));
}

#[test]
fn algorithms_are_compared_by_cost_and_the_table_is_made_again_from_the_rows() {
    let desk = Desk::new();
    let entrants =
        "--heuristic 'manhattan@astar,label=A*' --heuristic manhattan@greedy --heuristic manhattan@beam,width=5";
    let columns = "--table markdown --columns solved,cost,over-optimum,expanded,stored";
    let first = desk.run(&format!("compare --size 3x3 --random 9 {entrants} {columns} --output rows.csv")).exits(0);
    let again = desk.run(&format!("compare --from-rows rows.csv {columns} --plots plots")).exits(0);
    let rows = |text: &str| text.lines().filter(|line| line.starts_with('|')).map(String::from).collect::<Vec<_>>();
    assert_eq!(rows(&first.stdout), rows(&again.stdout));
    let over_optimum = |row: usize| rows(&first.stdout)[row].split('|').nth(4).unwrap().trim().parse::<f64>().unwrap();
    assert!(over_optimum(2) == 1.0 && over_optimum(3) > 1.2, "{}", first.stdout);
    assert!(desk.read("plots/cost-by-effort.svg").contains("A*"));
}

#[test]
fn a_checkpoint_of_format_1_is_taken_up() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/v1/compare.checkpoint", "rows.jsonl.checkpoint");
    let words = "compare --size 3x3 --random 3 --heuristic 4-4 --heuristic manhattan@astar --output rows.jsonl --resume --plots plots";
    desk.run(words).exits(0).says("6 runs done").prints("3/3");
}

/// The name `4-3-1` meant other tables then, so that entrant's searches are run again.
#[test]
fn a_checkpoint_of_format_2_is_taken_up() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/v2/compare.checkpoint", "rows.jsonl.checkpoint");
    let entrants = "--heuristic 4-4 --heuristic 4-3-1 --heuristic manhattan@astar,weight=2 --node-limit 100000";
    let words = format!("compare --size 3x3 --random 2 {entrants} --output rows.jsonl --resume");
    desk.run(&words).exits(0).says("4 runs done").prints("2/2");
}

#[test]
fn a_partition_has_the_sizes_in_its_name_for_every_goal() {
    for goal in ["blank-last", "snail", "102345678"] {
        let compare = format!("compare --size 3x3 --random 1 --heuristic 4-2-2 --goal {goal} --format jsonl");
        let tables = records(&Desk::new().run(&compare).exits(0).stdout)[0]["tables"].to_string();
        assert!(tables.contains("3x3-4-") && tables.contains("3x3-2-") && !tables.contains("3x3-3-"), "{tables}");
    }
}

#[test]
fn stored_rows_are_all_accounted_for() {
    let desk = Desk::new();
    desk.run("compare --board 867254301 --board 213456780 --heuristic manhattan --output rows.jsonl").exits(0);
    desk.run("compare --from-rows rows.jsonl").exits(0).says("leaves out 1 board");
    desk.write("rows.jsonl", desk.read("rows.jsonl").replace("generated", "made"));
    desk.run("compare --from-rows rows.jsonl").exits(2).says("rows.jsonl:1");
}

#[test]
fn rows_from_several_files_are_matched_by_board_in_any_order_and_need_few_columns() {
    let desk = Desk::new();
    let columns = "--table markdown --columns solved,cost,mean,node-ratio,tables";
    let compare = |entrants: &str, output: &str| {
        desk.run(&format!("compare --size 3x3 --random 7 {entrants} {columns} --output {output}")).exits(0).stdout
    };
    let together = compare("--heuristic 4-4@plain --heuristic div:3:4-4@plain", "both.csv");
    compare("--heuristic 4-4@plain", "first.csv");
    compare("--heuristic div:3:4-4@plain", "second.jsonl");
    desk.write(
        "second.jsonl",
        desk.read("second.jsonl").lines().rev().map(|line| format!("{line}\n")).collect::<String>(),
    );
    let apart =
        desk.run(&format!("compare --from-rows first.csv second.jsonl {columns} --plots plots")).exits(0).stdout;
    let rows = |text: &str| text.lines().filter(|line| line.starts_with('|')).map(String::from).collect::<Vec<_>>();
    assert_eq!(rows(&apart), rows(&together));
    assert!(apart.contains("2 kB") && desk.path("plots/nodes-by-memory.svg").exists());

    desk.write("mine.csv", "heuristic,index,length,generated\nmine,2,9,30\nmine,1,9,10\nmine,99,9,10\n");
    let mixed = desk
        .run("compare --from-rows mine.csv first.csv")
        .exits(0)
        .says("leaves out 6 boards")
        .prints("2/2")
        .prints("20.0");
    assert!(!mixed.stdout.contains("time ratio") && !mixed.stdout.contains("mean expanded"));
}

#[test]
fn a_sweep_has_a_row_for_each_weight_and_a_line_for_each_entrant() {
    let desk = Desk::new();
    let entrants = "--heuristic manhattan@astar,label=WA --heuristic manhattan@dps,label=DPS";
    desk.run(&format!("compare --size 3x3 --random 5 {entrants} --weights 1.5,3 --output rows.csv"))
        .exits(0)
        .prints("WA w=1.5")
        .prints("DPS w=3");
    desk.run("compare --from-rows rows.csv --plots plots").exits(0);
    assert_eq!(desk.read("plots/effort-by-weight.svg").matches(">DPS<").count(), 1);
    assert!(desk.path("plots/cost-by-weight.svg").exists());
    desk.run("compare --size 3x3 --random 5 --heuristic bfs --weights 2").exits(2).says("a weight goes with");
}

#[test]
fn the_summary_says_which_techniques_an_entrant_goes_without() {
    let compare =
        "compare --size 3x3 --random 2 --heuristic 4-4 --heuristic classic:4-4 --heuristic 'max(4-4,1-3/4-8)'";
    Desk::new()
        .run(compare)
        .exits(0)
        .prints("classic:4-4 runs without batching, fringe.")
        .prints("8) runs without fringe.");
}
