//! A search's progress as one line of text.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Progress;
use crate::{Error, ErrorKind, Result};

const MAGIC: &str = "taquin-search";
const VERSION: u32 = 1;

/// A search that can be taken up again. `Display` writes it as one line with a checksum, and `FromStr` reads that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub(crate) subject: u32,
    pub(crate) progress: Progress,
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = serde_json::to_string(self).map_err(|_| fmt::Error)?;
        write!(f, "{MAGIC} {VERSION} {:08x} {body}", crc32fast::hash(body.as_bytes()))
    }
}

impl FromStr for Checkpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Checkpoint> {
        let damaged = || Error::invalid("the checkpoint is damaged");
        let [MAGIC, version, checksum, body] = text.trim().splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return Err(damaged());
        };
        if version.parse::<u32>().map_err(|_| damaged())? > VERSION {
            return Err(Error::new(ErrorKind::NewerFormat, "the checkpoint is from a newer release; upgrade taquin"));
        }
        // A changed digit would turn into a false proof.
        if u32::from_str_radix(checksum, 16) != Ok(crc32fast::hash(body.as_bytes())) {
            return Err(damaged());
        }
        serde_json::from_str(body).map_err(|_| damaged())
    }
}
