//! `taquin devices`: which GPU a search would use.

use anyhow::Result;
use taquin_core::words;

use crate::cli::{context::Context, terminal::Exit};

pub fn run(context: &Context) -> Result<Exit> {
    let adapters = context.solver().build().adapters();
    let mut text = String::new();
    for (number, name) in (1..).zip(adapters.names) {
        text += &format!("{number}  {}\n", words::on_one_line(&name));
    }
    text += &match adapters.chosen {
        Ok(place) => format!("long searches use adapter {}\n", place + 1),
        Err(cause) => format!("searches use the CPU alone: {}\n", words::on_one_line(&cause)),
    };
    context.open_output("text")?.send(&text)?;
    Ok(Exit::Success)
}
