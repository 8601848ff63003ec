//! `taquin inspect`

use std::{
    iter,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use taquin_core::{bail, ensure, invalid, words};

use crate::{
    Table,
    cli::{
        context::Context,
        terminal::{Exit, has_extension},
    },
    formats::npy_header,
};

const BAR_WIDTH: f64 = 40.0;

/// List the stored tables, or describe some
#[derive(Args)]
#[command(
    after_help = "Examples:\n  taquin inspect\n  taquin inspect 4x4-7-00fe-0.pdb\n  taquin inspect --size 3x3 --tiles 1,2,3,4 --output values.npy"
)]
pub struct InspectArgs {
    /// Tables to describe, by path or by name in the table folder
    #[arg(value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    /// Write the values of these tiles' classic table to --output, as a NumPy array
    #[arg(long, value_name = "T,T,...", value_delimiter = ',', conflicts_with = "tables")]
    tiles: Vec<u8>,
}

/// The tables that were named, or else all in the folder.
pub fn table_paths(named: &[PathBuf], folder: Option<&Path>) -> Result<Vec<PathBuf>> {
    let find = |name: &PathBuf| {
        let in_folder =
            folder.into_iter().flat_map(|folder| [folder.join(name), folder.join(name).with_extension("pdb")]);
        let found = iter::once(name.clone()).chain(in_folder).find(|path| path.is_file());
        found.ok_or_else(|| invalid!("there is no table {}; `taquin inspect` lists them", name.display()))
    };
    if !named.is_empty() {
        return Ok(named.iter().map(find).try_collect()?);
    }
    let entries = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    Ok(entries.map(|entry| entry.path()).filter(|path| has_extension(Some(path), "pdb")).sorted().collect())
}

fn list_line(table: &Table) -> String {
    format!(
        "{:<30} {:<5} {:>5} {:<10} {:>14} {:>9} {:>8.4} {:>4}\n",
        table.name(),
        table.shape(),
        table.tiles(),
        table.kind(),
        words::grouped(table.entries()),
        words::bytes(table.bytes()),
        table.mean(),
        table.histogram().len() - 1
    )
}

fn describe(table: &Table) -> String {
    let shape = table.shape();
    let pattern = table.classes();

    let mean = table.mean();
    let max = table.histogram().len() - 1;
    let mut text = format!(
        "{}\n{} table of {} on {shape}\n\n",
        table.path().display(),
        table.kind(),
        words::count(table.tiles(), "tile")
    );
    let has_classes = pattern.iter().any(|class| class.len() > 1);
    let legend = if has_classes { "a letter marks the homes of a class of tiles" } else { "# is a tile's home" };
    for cell in 0..shape.cells() {
        text.push(' ');
        text.push(match ('A'..='Z').cycle().zip(&pattern).find(|(_, class)| class.contains(&cell)) {
            Some((letter, _)) if has_classes => letter,
            Some(_) => '#',
            None if table.blank_homes().contains(&cell) => 'o',
            None => '.',
        });
        text += if (cell + 1) % shape.cols() == 0 { "\n" } else { "" };
    }
    text += &format!(
        "\n{legend}, and o a home of the blank that it serves\n\nsize      {}\nentries   {}\nmean      {mean:.4}\n\
         maximum   {max}\nchecksum  {:08x}\n\nvalue        entries\n",
        words::bytes(table.bytes()),
        words::grouped(table.entries()),
        table.checksum(),
    );
    let tallest = table.histogram().iter().copied().max().unwrap_or(1) as f64;
    for (value, &count) in table.histogram().iter().enumerate() {
        let bar = "#".repeat((count as f64 / tallest * BAR_WIDTH).round() as usize);
        text += format!("{value:>5} {:>14} {bar}", words::grouped(count)).trim_end();
        text += "\n";
    }
    text
}

/// Writes the values of `--tiles` for the goal, or else those of one stored table.
fn export(args: &InspectArgs, paths: &[PathBuf], context: &Context) -> Result<Exit> {
    ensure!(context.output.is_some(), "an array needs a file; name one with --output, such as values.npy");
    let mut output = context.open_output("npy")?;
    let solver = context.solver().build();
    let pattern = match paths {
        _ if !args.tiles.is_empty() => solver.pattern_values(context.shape(None), &args.tiles)?,
        [path] if !args.tables.is_empty() => solver.values_of_table(&solver.open_table(path)?)?,
        _ => bail!("an array holds one table; name it, or give its --tiles"),
    };
    output.write(npy_header(pattern.values().len()))?;
    output.send(pattern.values())?;
    Ok(Exit::Success)
}

pub fn run(args: &InspectArgs, context: &Context) -> Result<Exit> {
    let solver = context.solver().build();
    let paths = table_paths(&args.tables, solver.pdb_dir())?;
    if !args.tiles.is_empty() || has_extension(context.output.as_deref(), "npy") {
        return export(args, &paths, context);
    }
    let mut output = context.open_output("text")?;
    let mut exit = Exit::Success;
    if args.tables.is_empty() {
        let folder = solver.pdb_dir().unwrap_or(Path::new("memory")).display();
        output.write(match paths.len() {
            0 => format!("no tables in {folder}; `taquin build-pdb` makes some\n"),
            count => format!(
                "{} in {folder}\n{:<30} shape tiles kind              entries      size     mean  max\n",
                words::count(count, "table"),
                "name"
            ),
        })?;
    }
    for path in &paths {
        match solver.open_table(path) {
            Ok(table) => output.write(if args.tables.is_empty() { list_line(&table) } else { describe(&table) })?,
            Err(error) => exit = exit.max(Exit::report(&error.into())),
        }
        output.flush()?;
    }
    output.flush().map(|()| exit)
}
