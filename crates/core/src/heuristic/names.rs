//! Reads the names of heuristics.

use std::str::FromStr;

use itertools::Itertools;

use super::{HeuristicSpec, arrays::Compression, loaded::MAX_PARTS, spec::Part};
use crate::{Error, Result, ensure, invalid, pdb::PartitionSpec};

const CHOICES: &str = "zero, misplaced, euclidean, manhattan, linear-conflict, walking-distance, a partition (a name such as 7-8, a \
                       file, or tile lists such as 1,2,3/4,5,6), classic:PARTITION, div:K:PARTITION, mod:K:PARTITION, \
    classes:PARTITION or max(H,H,...)";

impl Part {
    fn parse(text: &str) -> Result<Part> {
        use Part::*;
        let partition = |partition: &str| {
            PartitionSpec::parse(partition)?
                .ok_or_else(|| invalid!("`{text}` is no heuristic and no partition file; the choices are {CHOICES}"))
        };
        if let [kind @ ("div" | "mod"), factor, rest] = text.splitn(3, ':').collect_vec()[..] {
            let factor = factor
                .parse()
                .map_err(|_| invalid!("the K of {kind}:K:PARTITION is a whole number from 1, and not `{factor}`"))?;
            let compression = if kind == "div" { Compression::Div(factor) } else { Compression::Mod(factor) };
            return Ok(Compressed(partition(&format!("classic:{rest}"))?, compression));
        }
        Ok(match text {
            "default" => Default,
            "zero" => Zero,
            "euclidean" => Euclidean,
            "misplaced" | "hamming" => Misplaced,
            "manhattan" => Manhattan,
            "linear-conflict" => LinearConflict,
            "walking-distance" => WalkingDistance,
            _ => match text.strip_prefix("classes:") {
                Some(rest) => Classes(partition(rest)?),
                None => Tables(partition(text)?),
            },
        })
    }
}

/// The arguments of `max(...)`, however nested. A comma between tiles belongs to their list, and a list ends
/// where a tile comes round again, since one partition names none twice.
fn arguments(text: &str) -> Vec<String> {
    let is_tiles = |piece: &str| {
        let is_name = piece.contains('-') && !piece.contains(['/', ',']);
        piece.starts_with(|c: char| c.is_ascii_digit()) && !piece.contains(char::is_alphabetic) && !is_name
    };
    let mut arguments: Vec<String> = Vec::new();
    for piece in text.replace("max(", "").replace(')', "").split(',').map(str::trim) {
        let first_tile = piece.split(['/', '-']).next().unwrap_or_default();
        let goes_on = |last: &str| is_tiles(last) && !last.split([',', '/', '-']).any(|tile| tile == first_tile);
        match arguments.last_mut() {
            Some(last) if is_tiles(piece) && goes_on(last.rsplit(':').next().unwrap_or(last)) => {
                *last = format!("{last},{piece}");
            }
            _ => arguments.push(piece.to_owned()),
        }
    }
    arguments
}

impl FromStr for HeuristicSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_owned();
        if !name.starts_with("max(") {
            return Ok(HeuristicSpec { parts: vec![Part::parse(&name)?], name });
        }
        ensure!(
            name.ends_with(')') && name.matches('(').count() == name.matches(')').count(),
            "the brackets of `{name}` do not match"
        );
        // A heuristic beside itself is that heuristic, and then runs on its own kernel.
        let arguments = arguments(&name).into_iter().unique().collect_vec();
        ensure!(arguments.len() <= MAX_PARTS, "max(...) takes up to {MAX_PARTS} heuristics");
        Ok(HeuristicSpec { parts: arguments.iter().map(|text| Part::parse(text)).try_collect()?, name })
    }
}
