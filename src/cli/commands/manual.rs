//! `taquin completions` and `taquin man`, both made from the clap definition.

use anyhow::Result;
use clap::{Args, Command};
use taquin_core::invalid;

use crate::cli::{context::Context, terminal::Exit};

/// Print a script that completes commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  taquin completions bash --output taquin.bash")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  taquin man solve --output taquin-solve.1")]
pub struct ManArgs {
    /// The command whose page to print [default: the main page]
    command: Option<String>,
}

fn send(bytes: &[u8], context: &Context) -> Result<Exit> {
    context.open_output("text")?.send(bytes)?;
    Ok(Exit::Success)
}

pub fn completions(args: &CompletionsArgs, mut root: Command, context: &Context) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "taquin", &mut script);
    send(&script, context)
}

/// The `root` must have been built.
pub fn man(args: &ManArgs, root: Command, context: &Context) -> Result<Exit> {
    let mut page = Vec::new();
    let command = match &args.command {
        Some(name) => root.find_subcommand(name).ok_or_else(|| invalid!("there is no command `{name}`"))?.clone(),
        None => root,
    };
    clap_mangen::Man::new(command).render(&mut page)?;
    send(&page, context)
}
