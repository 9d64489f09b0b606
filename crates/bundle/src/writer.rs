//! Writes a bundle as a stream. The same calls give the same bytes.

use std::{
    collections::HashMap,
    io::{self, Seek, SeekFrom, Write},
};

use bytemuck::{Zeroable, bytes_of, cast_slice};
use maquette_format::{AssetName, Problem, ProblemKind, Result};

use crate::{
    layout::{Header, MAGIC, Record, Role, Slot, State, VERSION, hash_of, limits},
    verify::is_allowed,
};

const ZSTD_LEVEL: i32 = 9;

/// Unpacking is slower than reading from the system's cache, so it has to save this many bytes and an eighth.
/// The small assets that this leaves raw are most of a game's files, and few of its bytes.
const LEAST_SAVING: usize = 32 << 10;

/// One asset's bytes as they are stored. Making it is the slow part of packing, and any thread can.
pub struct Blob {
    stored: Vec<u8>,
    size: usize,
    digest: blake3::Hash,
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Self {
        let (size, digest) = (bytes.len(), blake3::hash(&bytes));
        let packed = (size > LEAST_SAVING).then(|| zstd::bulk::compress(&bytes, ZSTD_LEVEL).ok()).flatten();
        let packed = packed.filter(|packed| packed.len() + LEAST_SAVING.max(size / 8) <= size);
        Self { stored: packed.unwrap_or(bytes), size, digest }
    }
}

/// Takes entries in the order in which they are to lie, each name once.
pub struct Writer<W> {
    out: W,
    header: Header,
    records: Vec<Record>,
    texts: Vec<u8>,
    written: HashMap<blake3::Hash, Record>,
}

impl<W: Write + Seek> Writer<W> {
    pub fn new(mut out: W, role: Role, base: State, state: State) -> io::Result<Self> {
        let (role, index_at) = (role as u32, size_of::<Header>() as u64);
        let header =
            Header { magic: MAGIC, version: VERSION, index_at, role, base, state, ..Header::zeroed() };
        // Until it is finished, the file is no bundle.
        out.write_all(bytes_of(&Header::zeroed()))?;
        Ok(Self { out, header, records: Vec::new(), texts: Vec::new(), written: HashMap::new() })
    }

    /// The outer error is the asset's fault, and the inner one the disk's.
    pub fn add(&mut self, name: &AssetName, kind: &str, blob: &Blob) -> Result<io::Result<()>> {
        if blob.size > limits::ASSET_BYTES {
            let cause = format!("cooked, it is larger than {} GiB", limits::ASSET_BYTES >> 30);
            return Err(Problem::new(ProblemKind::Limit, cause, "split it").in_file(name));
        }
        if let Some(&twin) = self.written.get(&blob.digest) {
            return self.list(name, kind, twin).map(Ok);
        }
        let record = Record {
            offset: self.header.index_at,
            stored: blob.stored.len() as u32,
            size: blob.size as u32,
            checksum: crc32fast::hash(&blob.stored),
            method: if blob.stored.len() < blob.size { Record::ZSTD } else { Record::RAW },
            ..Record::zeroed()
        };
        self.list(name, kind, record)?;
        self.written.insert(blob.digest, record);
        self.header.index_at += blob.stored.len() as u64;
        Ok(self.out.write_all(&blob.stored))
    }

    /// Hides the asset in the mounts below this bundle.
    pub fn remove(&mut self, name: &AssetName) -> Result<()> {
        self.list(name, "", Record { method: Record::REMOVED, ..Record::zeroed() })
    }

    fn list(&mut self, name: &AssetName, kind: &str, record: Record) -> Result<()> {
        let refuse = |cause: String, fix| Err(Problem::new(ProblemKind::Limit, cause, fix).in_file(name));
        if !is_allowed(name) || kind.len() > limits::NAME_BYTES {
            let cause =
                format!("a bundle's names have 1 to {} bytes, and none is built in", limits::NAME_BYTES);
            return refuse(cause, "rename it");
        }
        let Some(text_at) =
            u32::try_from(self.texts.len()).ok().filter(|_| self.records.len() < limits::ENTRIES)
        else {
            let cause = format!("a bundle holds {} assets, with 4 GiB of names", limits::ENTRIES);
            return refuse(cause, "ship some of them as a mod");
        };
        let texts = [name.key(), if name.as_str() == name.key() { "" } else { name.as_str() }, kind];
        let [key_length, spelling_length, kind_length] = texts.map(|text| text.len() as u16);
        texts.iter().for_each(|text| self.texts.extend(text.bytes()));
        self.records.push(Record { text_at, key_length, spelling_length, kind_length, ..record });
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        let key = |record: u32| {
            let record = &self.records[record as usize];
            &self.texts[record.text_at as usize..][..record.key_length.into()]
        };
        self.header.entries = self.records.len() as u32;
        let mut slots: Vec<_> =
            (0..self.header.entries).map(|record| Slot { hash: hash_of(key(record)), record }).collect();
        slots.sort_by(|a, b| a.hash.cmp(&b.hash).then_with(|| key(a.record).cmp(key(b.record))));
        let index = [cast_slice(&self.records), cast_slice(&slots), &self.texts[..]].concat();
        self.header.length = self.header.index_at + index.len() as u64;
        self.header.checksum = self.header.checksum_with(&index);

        self.out.write_all(&index)?;
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(bytes_of(&self.header))?;
        self.out.flush()?;
        Ok(self.out)
    }
}
