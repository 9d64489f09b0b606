//! The files in a player's data folder.
//!
//! Each is read from the disk at most once a run, and is then known. So a recording needs only those first reads,
//! and a store without a folder, which knows nothing but what it is told, serves for tests and replays.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use maquette_format::{Bulk, Named, Problem, ProblemKind, Result, Value, files, limits};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"MAQSAVE\n";
const VERSION: u32 = 1;
pub const MOST_BYTES: usize = 8 << 20;
/// In all the saves that one run reads and writes, since it keeps them in memory.
pub const MOST_BYTES_IN_ALL: usize = 256 << 20;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Absent,
    Bytes(Bulk<u8>),
    Unreadable(String),
    /// It was not read, for lack of room.
    Excess,
}

#[derive(Default)]
pub struct Store {
    pub folder: Option<PathBuf>,
    /// By path from the folder.
    pub files: BTreeMap<String, Content>,
    /// The saved games' slots, once they have been listed.
    pub slots: Option<BTreeSet<String>>,
    /// Files that are tables of settings, decoded.
    pub tables: BTreeMap<&'static str, Table>,
}

#[derive(Default)]
pub struct Table {
    pub entries: Named<Value>,
    pub is_damaged: bool,
    pub is_unwritten: bool,
}

/// The folder that holds this user's data folder for each game.
pub fn data_of_all_games() -> Option<PathBuf> {
    files::user_folder("XDG_DATA_HOME", ".local/share")
}

/// Where the system keeps a user's data for the game of this name.
pub fn data_folder(game: &str) -> Option<PathBuf> {
    let words = game.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    let name = &name[..name.floor_char_boundary(100)];
    Some(data_of_all_games()?.join(if is_reserved(name) { format!("game-{name}") } else { name.into() }))
}

/// Whether some system has no room for a file of this name, which is in lower case.
pub fn is_reserved(name: &str) -> bool {
    let is_port =
        name.len() == 4 && matches!(name.trim_end_matches(|it: char| it.is_ascii_digit()), "com" | "lpt");
    is_port || matches!(name, "" | "con" | "prn" | "aux" | "nul")
}

pub fn check(value: &Value) -> Result<()> {
    fn check_within(value: &Value, depth_left: usize) -> Result<()> {
        let inner = |value| {
            let cause = || format!("its tables nest more than {} deep", limits::VALUE_DEPTH);
            let too_deep = || Problem::new(ProblemKind::Limit, cause(), "flatten them");
            check_within(value, depth_left.checked_sub(1).ok_or_else(too_deep)?)
        };
        match value {
            Value::Number(number) if !number.is_finite() => {
                Err(Problem::invalid(format!("it holds {number}"), "save only finite numbers"))
            }
            Value::List(values) => values.iter().try_for_each(inner),
            Value::Table(fields) => fields.iter().map(|(_, value)| value).try_for_each(inner),
            _ => Ok(()),
        }
    }
    check_within(value, limits::VALUE_DEPTH)
}

pub fn encode(value: &Value) -> Result<Vec<u8>> {
    let data = value.to_cbor();
    let bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&data).to_le_bytes(), &data].concat();
    if bytes.len() > MOST_BYTES {
        let cause = format!("it would take {} bytes, and the limit is {} MiB", bytes.len(), MOST_BYTES >> 20);
        return Err(Problem::new(ProblemKind::Limit, cause, "save less, or use several slots"));
    }
    Ok(bytes)
}

impl Content {
    pub fn decode(&self) -> Result<Option<Value>> {
        let damaged = |why: &str| {
            Problem::invalid(
                format!("it is damaged ({why}), and is left as it is"),
                "restore a copy, or remove it",
            )
        };
        let bytes = match self {
            Self::Absent => return Ok(None),
            Self::Bytes(bytes) => bytes,
            Self::Excess => {
                let cause =
                    format!("with it, this run's saves would take more than {} MiB", MOST_BYTES_IN_ALL >> 20);
                return Err(Problem::new(
                    ProblemKind::Limit,
                    cause,
                    "read fewer saves in one run, or make them smaller",
                ));
            }
            Self::Unreadable(why) => {
                let fix = "check its permissions, or remove it";
                return Err(Problem::new(ProblemKind::Io, format!("cannot read it: {why}"), fix));
            }
        };
        let (header, data) = bytes.split_first_chunk::<16>().ok_or_else(|| damaged("it is cut short"))?;
        let [.., version, checksum] = bytemuck::cast::<_, [u32; 4]>(*header);
        if !header.starts_with(MAGIC) || version == 0 {
            return Err(damaged("it does not start as a save does"));
        } else if version > VERSION {
            let cause = format!("it has version {version}, and this build reads up to {VERSION}");
            return Err(Problem::new(ProblemKind::Unsupported, cause, "use a newer build of the game"));
        } else if checksum != crc32fast::hash(data) {
            return Err(damaged("its checksum is wrong"));
        }
        let value = minicbor_serde::from_slice(data).ok().filter(|value| check(value).is_ok());
        value.map(Some).ok_or_else(|| damaged("its data cannot be read"))
    }

    pub fn len(&self) -> usize {
        if let Self::Bytes(bytes) = self { bytes.len() } else { 0 }
    }
}

/// Reads a plain file of at most `limit` bytes.
pub fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let facts = path.metadata()?;
    if !facts.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    } else if facts.len() > limit as u64 {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {} MiB", limit >> 20),
        ));
    }
    let mut bytes = Vec::with_capacity(facts.len() as usize);
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

impl Store {
    /// For messages.
    pub fn place_of(&self, name: &str) -> String {
        self.folder.as_ref().map_or(name.into(), |folder| folder.join(name).display().to_string())
    }

    pub fn read_from_disk(&self, name: &str) -> Content {
        match self.folder.as_ref().map(|folder| read_file(&folder.join(name), MOST_BYTES)) {
            Some(Ok(bytes)) => Content::Bytes(bytes.into()),
            Some(Err(error)) if !is_absence(&error) => Content::Unreadable(error.to_string()),
            _ => Content::Absent,
        }
    }

    pub fn list_on_disk(&self, folder: &str) -> impl Iterator<Item = String> {
        let entries = self.folder.iter().flat_map(move |top| top.join(folder).read_dir()).flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }

    /// Whatever happens, the file is either the old one or the whole new one.
    pub fn write_to_disk(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let (path, draft) = (folder.join(name), folder.join(format!("{name}.{}.new", std::process::id())));
        let write = || {
            path.parent().into_iter().try_for_each(fs::create_dir_all)?;
            let mut file = File::create(&draft)?;
            file.write_all(bytes).and_then(|()| file.sync_all())?;
            drop(file);
            files::rename(&draft, &path)
        };
        write().inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// A damaged file is only given another name, since its owner may yet mend it.
    pub fn remove_from_disk(&self, name: &str, is_damaged: bool) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let mut spares = (1..).map(|number| folder.join(format!("{name}.damaged{number}")));
        let removed = match is_damaged.then(|| spares.find(|spare| !spare.exists())).flatten() {
            Some(spare) => files::rename(folder.join(name), spare),
            None => fs::remove_file(folder.join(name)),
        };
        removed.or_else(|error| if is_absence(&error) { Ok(()) } else { Err(error) })
    }

    /// Writes the tables that have changed.
    pub fn flush(&mut self) -> Vec<Problem> {
        let mut failures = Vec::new();
        for (name, table) in self.tables.iter().filter(|(_, table)| table.is_unwritten && !table.is_damaged) {
            let written = encode(&Value::Table(table.entries.clone())).and_then(|bytes| {
                let failed = |error| Problem::io("write", self.place_of(name).as_ref(), &error);
                self.write_to_disk(name, &bytes).map_err(failed).map(|()| bytes)
            });
            match written {
                Ok(bytes) => _ = self.files.insert(name.to_string(), Content::Bytes(bytes.into())),
                Err(problem) => failures.push(problem.warning()),
            }
        }
        self.tables.values_mut().for_each(|table| table.is_unwritten = false);
        failures
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.flush().iter().for_each(Problem::print);
    }
}
