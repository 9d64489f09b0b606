//! A recording on disk: a header, then entries that each have a length and a checksum.
//!
//! Entries reach the system before their tick runs, so a crash leaves a file that plays up to the crash. The header
//! gets the file's length only at a clean end, which tells a file that was cut from one that was never finished.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use glam::UVec2;
use maquette_format::{Problem, ProblemKind, Result, Value};
use serde::{Deserialize, Serialize};

use crate::{
    input::Event,
    store::{Content, check, read_file},
};

const MAGIC: &[u8; 8] = b"MAQPLAY\n";
const VERSION: u32 = 1;
const LENGTH_AT: usize = 12;
const HEADER_BYTES: usize = 20;
/// Several days of play.
const MOST_BYTES: usize = 1 << 30;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Start {
        build: String,
        level: Option<String>,
    },
    /// Begins a tick, with some bits of the hash of the state before it.
    #[serde(rename = "t")]
    Tick(u16),
    #[serde(rename = "i")]
    Input(Event),
    Size(UVec2),
    Seed(u64),
    Clock(f64),
    /// Assets were changed while the game ran.
    Reloaded,
    /// To a question, the time after so many that it was asked in this tick.
    Answer(String, u32, Value),
    /// A file in the data folder, as the run found it.
    File(String, Content),
    Slots(BTreeSet<String>),
    /// With the whole hash of the last state.
    End(String),
}

impl Entry {
    fn is_sound(&self) -> bool {
        match self {
            Self::Input(event) => event.is_sound(),
            Self::Clock(seconds) => seconds.is_finite(),
            Self::Size(size) => size.max_element() <= 1 << 16,
            Self::Answer(.., value) => check(value).is_ok(),
            _ => true,
        }
    }
}

pub struct Writer {
    pub path: PathBuf,
    file: File,
    unwritten: Vec<u8>,
    length: usize,
    /// Runs over all entries, so damage that slips past one checksum meets the next.
    checksum: crc32fast::Hasher,
}

impl Writer {
    pub fn new(file: File, path: PathBuf) -> Self {
        let unwritten = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
        Self { path, file, unwritten, length: 0, checksum: crc32fast::Hasher::new() }
    }

    pub fn add(&mut self, entry: &Entry) {
        let bytes = minicbor_serde::to_vec(entry).expect("writing to memory cannot fail");
        let mut length = bytes.len();
        while length >= 128 {
            self.unwritten.push(length as u8 | 128);
            length >>= 7;
        }
        self.unwritten.push(length as u8);
        self.checksum.update(&bytes);
        self.unwritten.extend(bytes);
        self.unwritten.extend((self.checksum.clone().finalize() as u16).to_le_bytes());
    }

    pub fn flush(&mut self) -> Result<()> {
        self.length += self.unwritten.len();
        let written = match self.length {
            ..=MOST_BYTES => self.file.write_all(&self.unwritten),
            _ => Err(io::Error::other(format!("it has reached {} MiB", MOST_BYTES >> 20))),
        };
        self.unwritten.clear();
        written.map_err(|error| Problem::io("write", &self.path, &error))
    }

    pub fn finish(mut self, hash: String) -> Result<()> {
        self.add(&Entry::End(hash));
        self.flush()?;
        // A pipe cannot go back, and what it gets is whole without the length.
        if self.file.seek(SeekFrom::Start(LENGTH_AT as u64)).is_err() {
            return Ok(());
        }
        let length = (self.length as u64).to_le_bytes();
        self.file.write_all(&length).map_err(|error| Problem::io("write", &self.path, &error))
    }
}

/// The bytes of the entry at `at`, its checksum, and where the next starts; nothing if the file ends first.
fn frame(bytes: &[u8], at: usize) -> Option<(&[u8], u16, usize)> {
    let rest = bytes.get(at..)?;
    let digits = rest.iter().take(5).position(|&byte| byte < 128)? + 1;
    let length = rest[..digits].iter().rev().fold(0_u64, |length, &byte| length << 7 | u64::from(byte & 127));
    let (entry, rest) = rest[digits..].split_at_checked(length.try_into().ok()?)?;
    Some((entry, u16::from_le_bytes(*rest.first_chunk()?), at + digits + entry.len() + 2))
}

/// The entries of a file that has been checked from end to end.
pub struct Reader {
    bytes: Vec<u8>,
    at: usize,
}

impl Reader {
    /// Shows each entry to `survey` as it is checked.
    pub fn open(path: &Path, mut survey: impl FnMut(Entry)) -> Result<Self> {
        let refuse = |kind, cause: String, fix| Err(Problem::new(kind, cause, fix).in_file(path.display()));
        let mut bytes = match read_file(path, MOST_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                return refuse(
                    ProblemKind::Limit,
                    error.to_string(),
                    "name a file that --record or a window wrote",
                );
            }
            read => read.map_err(|error| Problem::io("read", path, &error))?,
        };
        let damaged = |why: String| {
            let cause = format!("this recording is damaged ({why}), and is left as it is");
            refuse(ProblemKind::Invalid, cause, "get another copy of it, or record again")
        };
        let Some(header) = bytes.first_chunk::<HEADER_BYTES>().filter(|header| header.starts_with(MAGIC))
        else {
            let cause = "it is not a recording, or its start is damaged".into();
            return refuse(ProblemKind::Invalid, cause, "name a file that --record or a window wrote");
        };
        let [.., version, low, high] = bytemuck::cast::<_, [u32; 5]>(*header);
        let length = u64::from(high) << 32 | u64::from(low);
        if version > VERSION {
            let cause = format!("this recording has version {version}, and this build reads up to {VERSION}");
            return refuse(ProblemKind::Unsupported, cause, "use a newer build");
        } else if version == 0 {
            return damaged("it has no version".into());
        } else if length != 0 && length != bytes.len() as u64 {
            return damaged(format!("it has {} of its {length} bytes", bytes.len()));
        }

        let (mut at, mut checksum, mut has_ended) = (HEADER_BYTES, crc32fast::Hasher::new(), false);
        while let Some((encoded, expected, next)) = frame(&bytes, at) {
            checksum.update(encoded);
            let entry = (checksum.clone().finalize() as u16 == expected).then(|| decode(encoded)).flatten();
            let is_in_place =
                |entry: &Entry| !has_ended && matches!(entry, Entry::Start { .. }) == (at == HEADER_BYTES);
            let Some(entry) = entry.filter(is_in_place) else { return damaged(format!("at byte {at}")) };
            (at, has_ended) = (next, matches!(entry, Entry::End(_)));
            survey(entry);
        }
        if at == HEADER_BYTES || (length != 0 && !has_ended) || (has_ended && at != bytes.len()) {
            return damaged(format!("at byte {at}"));
        }
        bytes.truncate(at);
        Ok(Self { bytes, at: HEADER_BYTES })
    }
}

fn decode(bytes: &[u8]) -> Option<Entry> {
    minicbor_serde::from_slice(bytes).ok().filter(Entry::is_sound)
}

impl Iterator for Reader {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let (encoded, _, next) = frame(&self.bytes, self.at)?;
        self.at = next;
        decode(encoded)
    }
}
