//! What joins the program to its surroundings: streams, signals, exit statuses and the words of flags.

mod console;
mod exit;
mod input;
mod output;
mod signals;
mod wording;

pub use console::{Console, say};
pub use exit::{Exit, bad_input};
pub use input::{open_input, source_name, unreadable};
pub use output::{Output, has_extension, warn_of_extension};
pub use signals::catch_signals;
pub use wording::{in_flags, moves_of, one_of, worded};
