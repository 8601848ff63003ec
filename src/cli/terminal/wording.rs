//! The library's names and remedies, as flags and their values.

use clap::builder::TypedValueParser;
use taquin_core::words;

use crate::{Error, MovesOf, Remedy};

/// A remedy, in the words of the command line.
pub fn in_flags(remedy: &Remedy) -> String {
    match remedy {
        Remedy::RebuildTable => "delete it, or run `taquin build-pdb --force`".into(),
        Remedy::UpgradeOrRebuild => "upgrade taquin, use another --pdb-dir, or run `taquin build-pdb --force`".into(),
        Remedy::ChooseTableFolder => "choose another folder with --pdb-dir".into(),
        Remedy::UsePartition(name) => format!("--partition {name} would fit"),
        Remedy::UseNoTables => "--heuristic linear-conflict needs no tables".into(),
        Remedy::GiveSize => "give the shape with --size ROWSxCOLS".into(),
        Remedy::GiveLayout => "say which with --layout numbered or --layout lengths".into(),
        Remedy::UseLayout(name) => format!("--layout {name}"),
        Remedy::ChooseRowsOrPositions => {
            "pass --layout rows for the first, or --layout positions for the second".into()
        }
        Remedy::UseBlank(value) => format!("--blank {value}"),
        Remedy::ReadInPairs => "name one of them `goal`, or pass --pairs if they are start and goal".into(),
        Remedy::UsePairs => "--pairs".into(),
        Remedy::GiveOpenGoal => "give a goal with `?` in --goal, or in a field named `goal`".into(),
        Remedy::UseGoal(name) => format!("--goal {name}"),
        Remedy::GiveEncoding => "name the encoding, as in --encoding windows-1252".into(),
        Remedy::ReadMovesOf { tile } => format!("pass --moves {}", if *tile { "tile" } else { "blank" }),
        Remedy::UseIda => "use IDA* (--algorithm ida), which needs next to no memory".into(),
        Remedy::AllowTwins => "pass --twins if equal tiles are meant".into(),
        Remedy::UseManhattan => "--heuristic manhattan needs no tables".into(),
        Remedy::RaiseTraceLimit => "raise --trace-limit for more".into(),
        Remedy::UseCpu => "leave out --device gpu and --adapter to search on the CPU".into(),
        Remedy::ListMore => "raise --max-solutions, or use --count".into(),
        _ => remedy.to_string(),
    }
}

/// An error on one line, with its remedy in flags.
pub fn worded(error: &Error) -> String {
    words::on_one_line(&error.clone().worded(in_flags).to_string())
}

pub fn moves_of() -> impl TypedValueParser<Value = MovesOf> {
    words::one_of(MovesOf::ALL, MovesOf::name)
}
