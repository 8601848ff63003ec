//! The SVG options of `show` and `solve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    Move, Problem,
    cli::{context::Context, terminal::warn_of_extension},
    formats::svg::Picture,
};

#[derive(Args)]
pub struct PictureArgs {
    /// Also write a picture here; for later boards the name gets their number
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// What the picture shows [default: board for show, animation for solve]
    #[arg(long, requires = "svg")]
    pub picture: Option<Picture>,
}

impl PictureArgs {
    /// Writes the picture of board number `index`, if one was asked for. With no moves it shows the board.
    pub fn write(&self, index: u64, problem: &Problem, moves: Option<&[Move]>, context: &Context) -> Result<()> {
        let Some(mut path) = self.svg.clone() else { return Ok(()) };
        if index > 1 {
            path.set_file_name(format!("{}-{index}.svg", path.file_stem().unwrap_or_default().display()));
        } else {
            warn_of_extension(Some(&path), "svg");
        }
        let picture = moves.map_or(Picture::Board, |_| self.picture.unwrap_or(Picture::Animation));
        context.open_beside_output(&path)?.send(picture.draw(problem, moves.unwrap_or_default())?)
    }
}
