//! A search's progress as one line of text.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::outcome::Progress;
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

/// Stores moves as a string of their letters.
pub(super) mod letters {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::Move;

    pub fn serialize<S: Serializer>(moves: &Option<Vec<Move>>, serializer: S) -> Result<S::Ok, S::Error> {
        moves.as_ref().map(|moves| moves.iter().map(|step| step.letter()).collect::<String>()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Move>>, D::Error> {
        let step = |letter| Move::from_letter(letter).ok_or_else(|| D::Error::custom("not a move"));
        Option::<String>::deserialize(deserializer)?.map(|text| text.chars().map(step).collect()).transpose()
    }
}
