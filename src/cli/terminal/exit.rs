//! Exit statuses, and the errors that lead to each.

use std::io;

use itertools::Itertools;

use super::{console::say, wording::worded};
use crate::{Error, ErrorKind};

/// Where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Success,
    Limited,
    BadInput,
    Failure,
    Interrupted,
}

impl Exit {
    /// Prints an error, unless it is one that ends the program quietly.
    pub fn report(error: &anyhow::Error) -> Exit {
        let exit = match error.downcast_ref::<Error>().map(Error::kind) {
            _ if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) => {
                return Exit::Success;
            }
            Some(ErrorKind::Cancelled) => Exit::Interrupted,
            Some(ErrorKind::OutOfTime) => Exit::Limited,
            Some(ErrorKind::InvalidInput) => Exit::BadInput,

            _ => Exit::Failure,
        };
        let cause =
            |cause: &(dyn std::error::Error + 'static)| cause.downcast_ref().map_or_else(|| cause.to_string(), worded);
        say(format!("error: {}", error.chain().map(cause).join(": ")));
        exit
    }

    pub fn when(self, applies: bool) -> Exit {
        if applies { self } else { Exit::Success }
    }

    pub fn code(self) -> u8 {
        [0, 3, 2, 1, 130][self as usize]
    }
}
