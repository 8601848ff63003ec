//! The table file, as docs/table-format.md sets it out.

use std::{
    fs::File,
    ops::Range,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use bincode::{Decode, Encode};
use rayon::prelude::*;

use crate::{
    Error, Remedy, Result, Shape, error,
    error::OrCannot,
    pdb::index::{
        ClassId, Cohorts, Encoding, Grid, MAX_CELLS, MAX_TILES, TableId, TableKey, order::FACTORIALS, row_words,
    },
    sys::{FrozenPages, HUGE_PAGE, Zeroed, map_file},
};

const MAGIC: &[u8; 8] = b"TAQUINDB";
/// A file has the lowest version that can describe it, so that a reader of version 1 can use the standard tables.
const PATTERN_VERSION: u32 = 1;
const CLASS_VERSION: u32 = 2;
const VERSION_BYTES: Range<usize> = 8..12;
pub const CHECKSUM_BYTES: Range<usize> = 12..16;
pub const PAYLOAD_START: usize = 4096;

/// An entry of a byte that no moves lead to. In a class table, it may also stand for any higher value.
pub const UNREACHED: u8 = 255;

/// The limit keeps a damaged length from asking for all the memory there is.
fn bincode_config() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<PAYLOAD_START>()
}

/// What a header says, in either version. Any change to its fields or their order needs a new version.
struct Header {
    /// There is none if the fields describe no table.
    key: Option<TableKey>,
    payload_bytes: u64,
    histogram: Vec<u64>,
    /// Whether only zeros lie between the header and the payload.
    has_clean_padding: bool,
}

/// A whole table file, mapped or in memory.
pub struct TableFile {
    pub path: PathBuf,
    pub histogram: Vec<u64>,
    pub checksum: u32,
    map: FrozenPages,
    copy: OnceLock<FrozenPages>,
}

impl TableFile {
    fn new(path: PathBuf, histogram: Vec<u64>, checksum: u32, map: FrozenPages) -> Self {
        TableFile { path, histogram, checksum, map, copy: OnceLock::new() }
    }

    /// Copies the payload into this process's own memory, which gets huge pages where a mapped file may not.
    pub fn copy_payload(&self) -> Result<()> {
        let _ = self.copy.set(frozen_copy(self.payload())?);
        Ok(())
    }

    /// The copy of the payload, once there is one.
    pub fn copied_payload(&self) -> Option<&[u8]> {
        self.copy.get().map(|copy| &copy[..])
    }

    pub fn image(&self) -> &[u8] {
        &self.map
    }

    #[inline(always)]
    pub fn payload(&self) -> &[u8] {
        &self.map[PAYLOAD_START..]
    }

    /// Whether only zeros lie between the header and the payload.
    pub fn has_clean_header(&self) -> bool {
        decode_header(&self.map).is_some_and(|header| header.has_clean_padding)
    }
}

pub fn payload_bytes(cohorts: &Cohorts, encoding: Encoding) -> usize {
    FACTORIALS[cohorts.tiles] as usize
        * match encoding {
            Encoding::ZeroAware => 8 * row_words(cohorts.count),
            Encoding::Classic => cohorts.records.len(),
        }
}

/// A whole file, in memory, while it is being filled in.
pub struct Image(Zeroed<u8>);

impl Image {
    pub fn new(payload_bytes: usize) -> Result<Image> {
        Zeroed::new(PAYLOAD_START + payload_bytes).map(Image)
    }

    pub fn payload(&mut self) -> &mut [u8] {
        &mut self.0[PAYLOAD_START..]
    }

    /// Adds the header and the checksum.
    pub fn seal(mut self, key: &TableKey, histogram: Vec<u64>) -> Result<TableFile> {
        let counts = (self.payload().len() as u64, &histogram);
        let (version, fields) = match key {
            TableKey::Pattern(id) => {
                (PATTERN_VERSION, encode(id.shape, (id.cells, id.blank as u8, id.encoding as u8, counts)))
            }
            TableKey::Class(id) => (CLASS_VERSION, encode(id.shape, (id.measure, id.blank_ends, &id.classes, counts))),
        };
        // A histogram of 255 counts fits before the payload, even beside 32 classes.
        let header = [&MAGIC[..], &version.to_le_bytes(), &[0; 4], &fields].concat();
        self.0[..PAYLOAD_START][..header.len()].copy_from_slice(&header);
        let checksum = checksum(&self.0);
        self.0[CHECKSUM_BYTES].copy_from_slice(&checksum.to_le_bytes());
        Ok(TableFile::new(key.file_name().into(), histogram, checksum, self.0.freeze()?))
    }
}

/// The CRC-32 of every byte but its own four.
pub fn checksum(bytes: &[u8]) -> u32 {
    let hash = |piece: &[u8]| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(piece);
        hasher
    };
    let pieces: Vec<_> = bytes[CHECKSUM_BYTES.end..].par_chunks(4 * HUGE_PAGE).map(hash).collect();
    let mut whole = hash(&bytes[..CHECKSUM_BYTES.start]);
    for piece in &pieces {
        whole.combine(piece);
    }
    whole.finalize()
}

pub fn damaged(path: &Path, cause: &str) -> Error {
    error!(DamagedTable, "table {} is damaged: {cause}", path.display()).with_remedy(Remedy::RebuildTable)
}

/// Calls a table damaged, unless the condition holds.
pub fn require(holds: bool, path: &Path, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(path, cause)) }
}

/// Maps a file, and checks its header and its checksum.
pub fn read(path: &Path) -> Result<(TableKey, TableFile)> {
    let file = File::open(path).or_cannot("read", path)?;
    require(file.metadata().or_cannot("read", path)?.len() > PAYLOAD_START as u64, path, "it is too short")?;
    checked(path, map_file(&file).or_cannot("read", path)?)
}

/// Copies a file's bytes, and checks them in the same way.
pub fn from_bytes(name: &Path, bytes: &[u8]) -> Result<(TableKey, TableFile)> {
    require(bytes.len() > PAYLOAD_START, name, "it is too short")?;
    checked(name, frozen_copy(bytes)?)
}

fn frozen_copy(bytes: &[u8]) -> Result<FrozenPages> {
    let mut copy = Zeroed::new(bytes.len())?;
    copy.copy_from_slice(bytes);
    copy.freeze()
}

fn checked(path: &Path, map: FrozenPages) -> Result<(TableKey, TableFile)> {
    let version = number(&map[VERSION_BYTES]);
    let stored_checksum = number(&map[CHECKSUM_BYTES]);
    require(map.starts_with(MAGIC) && version > 0, path, "it does not start like a table")?;
    if version > CLASS_VERSION {
        let fault = error!(
            NewerFormat,
            "table {} has the newer format {version}, and this release reads up to {CLASS_VERSION}",
            path.display()
        );
        return Err(fault.with_remedy(Remedy::UpgradeOrRebuild));
    }
    let header = decode_header(&map).ok_or_else(|| damaged(path, "its header cannot be read"))?;
    require(
        header.payload_bytes == (map.len() - PAYLOAD_START) as u64,
        path,
        "its length is not what its header says",
    )?;
    require(checksum(&map) == stored_checksum, path, "its checksum does not match")?;
    let key = header.key.filter(|_| (1..=255).contains(&header.histogram.len()));
    let key = key.ok_or_else(|| damaged(path, "its header describes no table"))?;
    Ok((key, TableFile::new(path.to_owned(), header.histogram, stored_checksum, map)))
}

fn number(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(bytemuck::pod_read_unaligned(bytes))
}

fn encode(shape: Shape, fields: impl Encode) -> Vec<u8> {
    bincode::encode_to_vec((shape.rows() as u8, shape.cols() as u8, fields), bincode_config())
        .expect("writing to memory cannot fail")
}

fn decode<T: Decode<()>>(rest: &mut &[u8]) -> Option<T> {
    bincode::decode_from_std_read(rest, bincode_config()).ok()
}

fn decode_header(image: &[u8]) -> Option<Header> {
    let rest = &mut &image[CHECKSUM_BYTES.end..PAYLOAD_START];
    let (rows, cols): (u8, u8) = decode(rest)?;
    let shape = Shape::new(rows.into(), cols.into()).ok();
    let key = if number(&image[VERSION_BYTES]) == PATTERN_VERSION {
        let fields = decode(rest)?;
        shape.and_then(|shape| pattern_id(shape, fields)).map(TableKey::Pattern)
    } else {
        let (measure, blank_ends, classes) = decode(rest)?;
        shape
            .map(|shape| ClassId { shape, measure, blank_ends, classes })
            .filter(ClassId::is_sound)
            .map(TableKey::Class)
    };
    let (payload_bytes, histogram) = decode(rest)?;
    Some(Header { key, payload_bytes, histogram, has_clean_padding: rest.iter().all(|&byte| byte == 0) })
}

fn pattern_id(shape: Shape, (cells, blank, encoding): (u32, u8, u8)) -> Option<TableId> {
    let grid = (shape.cells() <= MAX_CELLS).then(|| Grid::new(shape))?;
    let encoding = *[Encoding::ZeroAware, Encoding::Classic].get(usize::from(encoding))?;
    let id = TableId { shape, cells, blank: blank.into(), encoding };
    let is_sound = cells & !grid.all == 0
        && (1..=MAX_TILES).contains(&id.tiles())
        && grid.regions(cells).any(|region| region.trailing_zeros() as usize == id.blank);
    is_sound.then_some(id)
}
