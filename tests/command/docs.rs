//! Runs the commands that the docs and the help pages show.

use std::{fs, path::PathBuf};

use crate::harness::*;

fn desk_with_examples() -> Desk {
    let desk = Desk::new();
    for name in ["examples/boards.txt", "boards.txt", "15_puzzles.txt"] {
        desk.copy("examples/boards.txt", name);
    }
    desk
}

/// Those that need a terminal are in `play.rs`.
fn needs_a_person(arguments: &str) -> bool {
    arguments.starts_with("play") || arguments == "solve --algorithm bfs"
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension() == Some("md".as_ref())).chain([project_file("README.md")]);
    pages.map(|page| (page.clone(), fs::read_to_string(page).unwrap().replace("\\\n", "")))
}

#[test]
#[ignore = "slow"]
fn every_command_in_a_shell_block_works() {
    let mut commands = 0;
    for (page, text) in pages() {
        let desk = desk_with_examples();
        let lines = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
        let calls =
            lines.filter_map(|line| line.strip_prefix("taquin ").or(line.strip_prefix("cargo run --release -- ")));
        for arguments in calls.filter(|arguments| !needs_a_person(arguments)) {
            let run = desk.run(arguments);
            assert!(run.code == 0 || run.code == 3 && arguments.contains("-limit"), "{page:?}: {arguments}: {run:#?}");
            let writes_a_file = ["--output", "--svg", "--report", "build-pdb"].iter().any(|it| arguments.contains(it));
            assert!(writes_a_file || !run.stdout.is_empty(), "{page:?}: {arguments} prints nothing");
            assert!(
                !run.stderr.contains("error") && !run.stderr.contains("warning"),
                "{page:?}: {arguments}: {run:#?}"
            );
            commands += 1;
        }
    }
    assert!(commands > 20);
}

/// A `console` block shows a command after `$`, and then what it prints. `...` ends a line whose rest may vary.
#[test]
fn every_transcript_shows_what_its_command_prints() {
    let mut commands = 0;
    for (page, text) in pages() {
        let desk = desk_with_examples();
        let blocks = text.split("```console\n").skip(1).map(|block| block.split("```").next().unwrap());
        for transcript in blocks.flat_map(|block| block.split("$ taquin ").skip(1)) {
            let (arguments, shown) = transcript.split_once('\n').unwrap();
            let run = desk.run(arguments);
            let mut printed = run.stdout.lines().chain(run.stderr.lines()).map(str::trim_end);
            for line in shown.lines().filter(|line| !line.is_empty()) {
                let is_it = |printed: &str| {
                    line.strip_suffix("...").map_or(printed == line, |start| printed.starts_with(start))
                };
                assert!(printed.any(is_it), "{page:?}: {arguments}: no {line:?} in {run:#?}");
            }
            commands += 1;
        }
    }
    assert!(commands >= 4);
}

#[test]
#[ignore = "slow"]
fn every_command_has_a_man_page_and_an_example_that_works() {
    let desk = desk_with_examples();
    desk.run("build-pdb").exits(0);
    desk.write("handed-in/first.jsonl", desk.run("solve boards.txt --format jsonl").exits(0).stdout);
    for command in [
        "build-pdb",
        "solve",
        "show",
        "check",
        "generate",
        "play",
        "compare",
        "tune",
        "inspect",
        "verify",
        "share",
        "devices",
        "completions",
        "man",
    ] {
        desk.run(&format!("man {command}")).exits(0).prints(".TH");
        let help = desk.run(&format!("{command} --help")).exits(0).prints("Example").stdout;
        // Proving every table that the other tests have built would take minutes.
        let examples =
            help.lines().filter_map(|line| line.strip_prefix("  taquin ")).filter(|&arguments| arguments != "verify");
        for arguments in examples.filter(|arguments| !needs_a_person(arguments)) {
            desk.run(arguments).exits(0);
        }
    }
    desk.run("completions zsh").exits(0).prints("--time-limit");
}

#[test]
fn a_newcomer_gets_one_screen_of_help_and_is_understood() {
    let desk = Desk::new();
    for command in ["solve", "compare"] {
        let help = desk.run(&format!("{command} -h")).exits(0).prints("--goal").stdout;
        assert!(help.lines().count() <= 32 && help.find("Examples:") < help.find("Options:"), "{help}");
        desk.run(&format!("{command} --help")).prints("--no-automaton").prints("--adapter");
    }
    assert!(desk.run("-h").exits(0).stdout.lines().count() <= 40);
    for command in ["devices --help", "man devices", "tune --help", "verify --help"] {
        let help = desk.run(command).exits(0).stdout;
        assert!(!help.contains("Boards may repeat"), "{help}");
    }
    desk.run("devices --help").prints("Which GPU to use");
    desk.run("build-pdb --help").prints("does not use: --device, --adapter\n");
    desk.run("'1 2 3/4 0 6/7 5 8'").exits(2).says("taquin solve '1 2 3/4 0 6/7 5 8'");
    desk.run("solve '1 2 3/4 0 6/7 5 8' --algorithm A* --heuristic hamming").exits(0).prints("optimal: 2 moves");
}
