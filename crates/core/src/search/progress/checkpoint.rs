//! A search's progress as one line of text.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Progress;
use crate::{Error, Result, error, invalid};

const MAGIC: &str = "taquin-search";
const VERSION: u32 = 1;

/// A search that can be taken up again. `Display` writes it as one line with a checksum, and `FromStr` reads that.
/// Serde stores the same line.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(crate) subject: u32,
    pub(crate) progress: Progress,
}

/// What the checksum covers.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Checkpoint")]
struct Body {
    subject: u32,
    progress: Progress,
}

impl Serialize for Checkpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Checkpoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Checkpoint, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant, reason = "only one is ever made")]
        enum Stored {
            Line(String),
            /// A map with no checksum, as some stored checkpoints are.
            Unchecked(#[serde(with = "Body")] Checkpoint),
        }
        let stored = if deserializer.is_human_readable() {
            Stored::deserialize(deserializer)?
        } else {
            Stored::Line(String::deserialize(deserializer)?)
        };
        match stored {
            Stored::Line(line) => line.parse().map_err(de::Error::custom),
            // With no checksum, a bound cannot be trusted and is proved again. A solution is checked by its replay.
            Stored::Unchecked(Checkpoint { subject, progress }) => {
                Ok(Checkpoint { subject, progress: progress.unproved() })
            }
        }
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = Body::serialize(self, serde_json::value::Serializer).map_err(|_| fmt::Error)?.to_string();
        write!(f, "{MAGIC} {VERSION} {:08x} {body}", crc32fast::hash(body.as_bytes()))
    }
}

impl FromStr for Checkpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Checkpoint> {
        let damaged = || invalid!("the checkpoint is damaged");
        let [MAGIC, version, checksum, body] = text.trim().splitn(4, ' ').collect_vec()[..] else {
            return Err(damaged());
        };
        if version.parse::<u32>().map_err(|_| damaged())? > VERSION {
            return Err(error!(NewerFormat, "the checkpoint is from a newer release; upgrade taquin"));
        }
        // A changed digit would turn into a false proof.
        if u32::from_str_radix(checksum, 16) != Ok(crc32fast::hash(body.as_bytes())) {
            return Err(damaged());
        }
        Body::deserialize(&mut serde_json::Deserializer::from_str(body)).map_err(|_| damaged())
    }
}
