//! The library's names and remedies, as flags and their values.

use taquin_core::words;

use crate::{Error, Remedy};

/// A remedy, in the words of the command line.
pub fn in_flags(remedy: &Remedy) -> String {
    use Remedy::*;
    match remedy {
        RebuildTable => "delete it, or run `taquin build-pdb --force`",
        UpgradeOrRebuild => "upgrade taquin, use another --pdb-dir, or run `taquin build-pdb --force`",
        ChooseTableFolder => "choose another folder with --pdb-dir",
        UsePartition(name) => return format!("--partition {name} would fit"),
        UseNoTables => "--heuristic linear-conflict needs no tables",
        GiveSize => "give the shape with --size ROWSxCOLS",
        GiveLayout => "say which with --layout numbered or --layout lengths",
        UseLayout(name) => return format!("--layout {name}"),
        ChooseRowsOrPositions => "pass --layout rows for the first, or --layout positions for the second",
        UseBlank(value) => return format!("--blank {value}"),
        ReadInPairs => "name one of them `goal`, or pass --pairs if they are start and goal",
        UsePairs => "--pairs",
        GiveOpenGoal => "give a goal with `?` in --goal, or in a field named `goal`",
        UseGoal(name) => return format!("--goal {name}"),
        GiveEncoding => "name the encoding, as in --encoding windows-1252",
        ReadMovesOf { tile } => return format!("pass --moves {}", if *tile { "tile" } else { "blank" }),
        UseIda => "use IDA* (--algorithm ida), which needs next to no memory",
        AllowTwins => "pass --twins if equal tiles are meant",
        UseManhattan => "--heuristic manhattan needs no tables",
        RaiseTraceLimit => "raise --trace-limit for more",
        UseCpu => "leave out --device gpu and --adapter to search on the CPU",
        ListMore => "raise --max-solutions, or use --count",
        _ => return remedy.to_string(),
    }
    .to_owned()
}

/// An error on one line, with its remedy in flags.
pub fn worded(error: &Error) -> String {
    words::on_one_line(&error.clone().worded(in_flags).to_string())
}
