//! `taquin devices`: which GPU a search would use.

use anyhow::Result;
use clap::Args;
use taquin_core::words;

use crate::cli::{
    context::Context,
    terminal::{Exit, Run},
};

/// List the graphics adapters, and say which one a long search would use, or why none
#[derive(Args)]
#[command(after_help = "Example:\n  taquin devices")]
pub struct DevicesArgs {}

pub fn run(context: &Context) -> Result<Exit> {
    let adapters = context.solver().build().adapters();
    let mut lines: Vec<String> = (1..).zip(&adapters.names).map(|(number, name)| format!("{number}  {name}")).collect();
    lines.push(match adapters.chosen {
        Ok(place) => format!("long searches use adapter {}", place + 1),
        Err(cause) => format!("searches use the CPU alone: {cause}"),
    });
    let text: String = lines.iter().map(|line| format!("{}\n", words::on_one_line(line))).collect();
    context.open_output("text", Run::Fresh)?.send(&text)?;
    Ok(Exit::Success)
}
