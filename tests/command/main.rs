//! The `taquin` command, run as users run it.

mod compare;
mod coursework;
mod docs;
mod harness;
mod play;
mod resume;
mod solve;
mod tables;
