//! What a newcomer is shown first: a short help that fits one screen, and a pointer for a board with no command.

use std::ffi::OsString;

use clap::{Command, CommandFactory, FromArgMatches, error::ErrorKind};

use super::args::Cli;
use crate::formats::BoardParser;

const EXAMPLES_FIRST: &str = "{about}\n\n{usage-heading} {usage}{after-help}\n\n{all-args}\n";

/// The options that `-h` shows for the commands that have too many for a screen. `--help` shows all.
const FIRST_OPTIONS: [(&str, &[&str]); 2] = [
    ("solve", &["files", "board", "goal", "metric", "format", "output", "time_limit", "help"]),
    ("compare", &["files", "random", "heuristic", "goal", "html", "output", "time_limit", "help"]),
];
/// Of the options of every command, `-h` shows only these, and only for the commands that read or make boards.
const FIRST_COMMON_OPTIONS: [&str; 2] = ["size", "goal"];
const COMMANDS_WITHOUT_BOARDS: [&str; 5] = ["inspect", "verify", "devices", "completions", "man"];

fn with_short_help(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let listed = FIRST_OPTIONS.iter().find(|(owner, _)| *owner == name).map(|(_, options)| options);
    command.help_template(EXAMPLES_FIRST).mut_args(|option| {
        let id = option.get_id().as_str();
        let is_common_and_first = FIRST_COMMON_OPTIONS.contains(&id) && !COMMANDS_WITHOUT_BOARDS.contains(&&*name);
        let is_first = listed.map_or(!option.is_global_set() || is_common_and_first, |listed| listed.contains(&id));
        let is_shown = is_first || id == "output";
        option.hide_short_help(!is_shown)
    })
}

/// Parses the command line, or prints help or an error and exits.
pub fn parse(words: &[OsString]) -> Cli {
    let mut command = Cli::command();
    // Building hands the common options down to each command, where they can be hidden one by one.
    command.build();
    let mut command = command.mut_subcommands(with_short_help).mut_args(|option| {
        let is_common = option.is_global_set();
        option.hide_short_help(is_common)
    });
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
