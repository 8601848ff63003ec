//! What a newcomer is shown first: a short help that fits one screen, and a pointer for a board with no command.

use std::ffi::OsString;

use clap::{Arg, Command, CommandFactory, FromArgMatches, error::ErrorKind};
use itertools::Itertools;

use super::args::Cli;
use crate::formats::BoardParser;

/// `after-help` holds the examples, so `before-help` is left for the closing line.
const EXAMPLES_FIRST: &str = "{about}\n\n{usage-heading} {usage}{after-help}\n\n{all-args}\n{before-help}";

/// The options that `-h` shows for the commands that have too many for a screen. `--help` shows all.
const FIRST_OPTIONS: [(&str, &[&str]); 2] = [
    ("solve", &["files", "board", "goal", "metric", "format", "output", "time_limit", "help"]),
    ("compare", &["files", "random", "heuristic", "goal", "html", "output", "time_limit", "help"]),
];
/// Of the common options, `-h` shows only these for the other commands.
const FIRST_COMMON_OPTIONS: [&str; 3] = ["size", "goal", "output"];

/// Whether a command makes use of this common option. Every command accepts them all, so that a script may pass the
/// same ones to each.
fn uses(command: &str, option: &str) -> bool {
    let is_of_the_puzzle = ["metric", "cost", "twins"].contains(&option);
    let is_of_the_gpu = ["device", "adapter"].contains(&option);
    match command {
        "completions" | "man" => option == "output",
        "devices" => option == "output" || is_of_the_gpu,
        "inspect" | "tune" => !is_of_the_puzzle && !is_of_the_gpu && option != "table_budget",
        "verify" => !is_of_the_puzzle,
        "build-pdb" => !is_of_the_gpu,
        "play" => option != "output",
        "share" => option != "cost",
        _ => true,
    }
}

fn with_own_help(mut command: Command) -> Command {
    let name = command.get_name().to_owned();
    let is_unused = |option: &Arg| option.is_global_set() && !uses(&name, option.get_id().as_str());
    let unused = command.get_arguments().filter(|option| is_unused(option)).filter_map(Arg::get_long).join(", --");
    if !unused.is_empty() {
        command =
            command.before_long_help(format!("\nOptions of other commands, which this one does not use: --{unused}"));
    }
    let listed = FIRST_OPTIONS.iter().find(|(owner, _)| *owner == name).map(|(_, options)| options);
    command.help_template(EXAMPLES_FIRST).mut_args(|option| {
        let id = option.get_id().as_str();
        let is_common = option.is_global_set();
        let is_first = listed.map_or(!is_common || FIRST_COMMON_OPTIONS.contains(&id), |listed| listed.contains(&id));
        let is_hidden = is_unused(&option);
        option.hide_short_help(!is_first).hide(is_hidden)
    })
}

/// The command line's definition, with each command's own help.
pub fn tailored(mut command: Command) -> Command {
    // Building hands the common options down to each command, where they can be hidden one by one.
    command.build();
    command.mut_subcommands(with_own_help).mut_args(|option| {
        let is_common = option.is_global_set();
        option.hide_short_help(is_common)
    })
}

/// Parses the command line, or prints help or an error and exits.
pub fn parse(words: &[OsString]) -> Cli {
    let mut command = tailored(Cli::command());
    let parsed = command.try_get_matches_from_mut(words).and_then(|matches| Cli::from_arg_matches(&matches));
    parsed.unwrap_or_else(|error| {
        let first = words.get(1).and_then(|word| word.to_str());
        match first.and_then(|word| BoardParser::default().board(word).ok()) {
            Some(board) => {
                command.error(ErrorKind::InvalidSubcommand, format!("a command comes first: taquin solve '{board}'"))
            }
            None => error,
        }
        .exit()
    })
}
