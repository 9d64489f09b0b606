//! Opens a bundle and reads its entries.

use std::{
    borrow::Cow,
    cmp::Ordering,
    fmt,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use bytemuck::{Pod, pod_read_unaligned};
use maquette_format::{AssetName, Problem, ProblemKind, Result};
use memmap2::Mmap;

use crate::{
    ahead::Ahead,
    layout::{Header, MAGIC, Record, Role, Slot, State, VERSION, hash_of, limits},
};

pub struct Bundle {
    path: PathBuf,
    map: Mmap,
    header: Header,
    damage: OnceLock<Problem>,
    pub(crate) ahead: Ahead,
}

/// An asset of a bundle, or the removal of one.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    bundle: &'a Bundle,
    pub(crate) index: usize,
    pub(crate) record: Record,
    /// Its key, spelling and kind.
    text: &'a [u8],
}

pub(crate) fn damaged(cause: impl fmt::Display) -> Problem {
    Problem::invalid(format!("the bundle is damaged: {cause}"), "copy or download it again")
}

/// Proves that the three parts of the index lie inside the file.
fn read_header(file: &[u8]) -> Result<Header> {
    let start = &file[..file.len().min(MAGIC.len())];
    if !MAGIC.starts_with(start) {
        return Err(Problem::invalid("it is not a bundle", "name a file that `maquette pack` wrote"));
    }
    let header: Header = pod_read_unaligned(
        file.get(..size_of::<Header>()).ok_or_else(|| damaged("it is cut short, inside its header"))?,
    );
    if header.version > VERSION {
        let cause = format!("it has bundle format {}, and this build reads up to {VERSION}", header.version);
        let fix = "update the game, or pack it with the Maquette that packed the game";
        return Err(Problem::new(ProblemKind::Unsupported, cause, fix));
    }
    if header.length != file.len() as u64 {
        let fault = if header.length > file.len() as u64 { "cut short" } else { "too long" };
        return Err(damaged(format!("it is {fault}, with {} bytes for {}", file.len(), header.length)));
    }
    let index_at = usize::try_from(header.index_at).ok().filter(|&at| at >= size_of::<Header>());
    let index = index_at.and_then(|at| file.get(at..));
    let index = index
        .filter(|index| header.version > 0 && header.checksum_with(index) == header.checksum)
        .ok_or_else(|| damaged("its index does not match its checksum"))?;
    if header.entries as usize > limits::ENTRIES {
        let cause = format!("it has {} entries, and the limit is {}", header.entries, limits::ENTRIES);
        return Err(Problem::new(ProblemKind::Limit, cause, "split it"));
    }
    if index.len() < header.entries as usize * (size_of::<Record>() + size_of::<Slot>()) {
        return Err(damaged("its index is too short for its entries"));
    }
    if header.role as usize >= Role::ALL.len() {
        return Err(damaged("it is neither a game, a patch nor a mod"));
    }
    Ok(header)
}

/// Opening a pipe would wait for ever.
fn open_plain_file(path: &Path) -> Result<File> {
    let failed = |error| Problem::io("read", path, &error);
    if !fs::metadata(path).map_err(failed)?.is_file() {
        let problem = Problem::invalid("it is not a bundle", "name a file that `maquette pack` wrote");
        return Err(problem.in_file(path.display()));
    }
    File::open(path).map_err(failed)
}

impl Bundle {
    /// Checks the header and the index. [`verify`](Self::verify) checks the rest.
    pub fn open(path: &Path) -> Result<Self> {
        let file = open_plain_file(path)?;
        // SAFETY: the map is only read, and Maquette replaces a bundle by renaming another over it, which leaves
        // this one as it is. Nothing can stop another program from writing into it, as with the executable.
        #[expect(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }.map_err(|error| Problem::io("read", path, &error))?;
        let header = read_header(&map).map_err(|problem| problem.in_file(path.display()))?;
        Ok(Self {
            path: path.into(),
            map,
            header,
            damage: OnceLock::new(),
            ahead: Ahead::new(header.entries as usize, header.index_at),
        })
    }

    /// Whether the file starts as a bundle does, whatever its version and its health.
    pub fn is_one(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        open_plain_file(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok()) && start == MAGIC
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn version(&self) -> u32 {
        self.header.version
    }

    pub fn role(&self) -> Role {
        Role::ALL[self.header.role as usize]
    }

    /// The version of the game that a patch or a mod was made against.
    pub fn base(&self) -> State {
        self.header.base
    }

    /// The version of the game that a game's bundle is, or that a patch makes.
    pub fn state(&self) -> State {
        self.header.state
    }

    pub fn file_size(&self) -> u64 {
        self.header.length
    }

    /// The first damage that reading has met.
    pub fn damage(&self) -> Option<&Problem> {
        self.damage.get()
    }

    pub(crate) fn refuse(&self, problem: Problem) -> Problem {
        let problem = problem.in_file(self.path.display());
        self.damage.get_or_init(|| problem.clone());
        problem
    }

    fn count(&self) -> usize {
        self.header.entries as usize
    }

    /// The header, and the assets after it.
    pub(crate) fn data(&self) -> &[u8] {
        &self.map[..self.header.index_at as usize]
    }

    fn slots_at(&self) -> usize {
        self.data().len() + self.count() * size_of::<Record>()
    }

    fn row<T: Pod>(&self, table_at: usize, index: usize) -> T {
        pod_read_unaligned(&self.map[table_at + index * size_of::<T>()..][..size_of::<T>()])
    }

    pub(crate) fn records_from(&self, first: usize) -> impl Iterator<Item = Record> {
        (first..self.count()).map(|index| self.row(self.data().len(), index))
    }

    /// As they are stored, and unchecked.
    pub(crate) fn bytes_of(&self, record: &Record) -> Option<&[u8]> {
        self.data().get(usize::try_from(record.offset).ok()?..)?.get(..record.stored as usize)
    }

    fn entry_at(&self, index: usize) -> Option<Entry<'_>> {
        let texts = &self.map[self.slots_at() + self.count() * size_of::<Slot>()..];
        let record = self.records_from(index).next()?;
        let text = texts.get(record.text_at as usize..)?.get(..record.text_length())?;
        Some(Entry { bundle: self, index, record, text })
    }

    fn entry(&self, index: usize) -> Result<Entry<'_>> {
        self.entry_at(index).ok_or_else(|| self.refuse(damaged("its index points outside itself")))
    }

    /// In the order in which they lie in the file.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Result<Entry<'_>>> {
        (0..self.count()).map(|index| self.entry(index))
    }

    pub fn find(&self, name: &AssetName) -> Result<Option<Entry<'_>>> {
        match self.entry_at(self.ahead.next()) {
            Some(expected) if expected.key() == name.key().as_bytes() => Ok(Some(expected)),
            _ => self.search(name),
        }
    }

    pub(crate) fn search(&self, name: &AssetName) -> Result<Option<Entry<'_>>> {
        /// Hashes are spread evenly, so a guess from one lands near it, and touches less memory than halving does.
        /// Halving takes over for an index that was made to defeat that.
        const GUESSES: usize = 8;
        let (key, mut step) = (name.key().as_bytes(), 0);
        let hash = hash_of(key);
        let (mut places, mut hashes) = (0..self.count(), 0..1 << 32);
        while !places.is_empty() {
            let guess = (u64::from(hash) - hashes.start) * places.len() as u64 / (hashes.end - hashes.start);
            let at = places.start + if step < GUESSES { guess as usize } else { places.len() / 2 };
            let slot: Slot = self.row(self.slots_at(), at);
            let order = match slot.hash.cmp(&hash) {
                Ordering::Equal => match self.entry(slot.record as usize)? {
                    entry if entry.key() == key => return Ok(Some(entry)),
                    entry => entry.key().cmp(key),
                },
                order => order,
            };
            match order {
                Ordering::Less => (places.start, hashes.start) = (at + 1, slot.hash.into()),
                _ => (places.end, hashes.end) = (at, u64::from(slot.hash) + 1),
            }
            step += 1;
        }
        Ok(None)
    }
}

impl AsRef<[u8]> for Bundle {
    fn as_ref(&self) -> &[u8] {
        self.data()
    }
}

impl<'a> Entry<'a> {
    pub(crate) fn key(&self) -> &'a [u8] {
        &self.text[..self.record.key_length.into()]
    }

    pub(crate) fn spelling(&self) -> &'a [u8] {
        match self.record.spelling_length {
            0 => self.key(),
            length => &self.text[self.key().len()..][..length.into()],
        }
    }

    pub fn bundle(&self) -> &'a Bundle {
        self.bundle
    }

    pub fn name(&self) -> AssetName {
        AssetName::new(&String::from_utf8_lossy(self.spelling()))
    }

    /// Empty for a removal.
    pub fn kind(&self) -> &'a str {
        str::from_utf8(&self.text[self.text.len() - usize::from(self.record.kind_length)..]).unwrap_or("")
    }

    pub fn is_removal(&self) -> bool {
        self.record.method == Record::REMOVED
    }

    /// Bytes, unpacked.
    pub fn size(&self) -> u64 {
        self.record.size.into()
    }

    pub fn stored_size(&self) -> u64 {
        self.record.stored.into()
    }

    /// Where it starts in the file. Duplicates start at the same place.
    pub fn offset(&self) -> u64 {
        self.record.offset
    }

    pub(crate) fn damaged(&self, cause: &str) -> Problem {
        self.bundle.refuse(damaged(format_args!("{:?} {cause}", self.name())))
    }

    pub(crate) fn stored(&self) -> Result<&'a [u8]> {
        let Record { stored, size, checksum, method, .. } = self.record;
        let sizes_agree = match method {
            Record::RAW => size == stored,
            Record::ZSTD => size > stored,
            _ => return Err(self.damaged("is stored in no known way")),
        };
        if size as usize > limits::ASSET_BYTES {
            let cause =
                format!("{:?} claims {size} bytes, and the limit is {}", self.name(), limits::ASSET_BYTES);
            return Err(self.bundle.refuse(Problem::new(ProblemKind::Limit, cause, "pack it again")));
        }
        let bytes = self.bundle.bytes_of(&self.record);
        let bytes =
            bytes.filter(|_| sizes_agree).ok_or_else(|| self.damaged("has an impossible place or size"))?;
        if !self.bundle.ahead.is_sound(self.index) && crc32fast::hash(bytes) != checksum {
            return Err(self.damaged("does not match its checksum"));
        }
        Ok(bytes)
    }

    /// The cooked asset. Unless it is compressed, nothing is copied.
    pub fn read(&self) -> Result<Cow<'a, [u8]>> {
        let (stored, size) = (self.stored()?, self.record.size as usize);
        if self.record.method == Record::RAW {
            return Ok(stored.into());
        }
        // Reserved and not filled, so that a false size touches no memory.
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size).map_err(|_| {
            let cause = format!("there is no memory for the {size} bytes of {:?}", self.name());
            Problem::new(ProblemKind::Limit, cause, "close other programs")
                .in_file(self.bundle.path.display())
        })?;
        match zstd::bulk::Decompressor::new()
            .and_then(|mut zstd| zstd.decompress_to_buffer(stored, &mut bytes))
        {
            Ok(length) if length == size => Ok(bytes.into()),
            _ => Err(self.damaged("does not unpack to its size")),
        }
    }
}
