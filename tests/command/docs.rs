//! Runs the commands that the docs and the help pages show.

use std::fs;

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

#[test]
fn every_command_in_a_shell_block_works() {
    let pages = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages.filter(|path| path.extension() == Some("md".as_ref())).chain([project_file("README.md")]) {
        let (desk, text) = (desk_with_examples(), fs::read_to_string(&page).unwrap().replace("\\\n", ""));
        let lines = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
        let calls =
            lines.filter_map(|line| line.strip_prefix("taquin ").or(line.strip_prefix("cargo run --release -- ")));
        for arguments in calls.filter(|arguments| !needs_a_person(arguments)) {
            let run = desk.run(arguments);
            assert!(run.code == 0 || run.code == 3 && arguments.contains("-limit"), "{page:?}: {arguments}: {run:#?}");
            commands += 1;
        }
    }
    assert!(commands > 20);
}

#[test]
fn every_command_has_a_man_page_and_an_example_that_works() {
    let desk = desk_with_examples();
    desk.run("build-pdb").exits(0);
    for command in [
        "build-pdb",
        "solve",
        "show",
        "check",
        "generate",
        "play",
        "compare",
        "inspect",
        "verify",
        "share",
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
