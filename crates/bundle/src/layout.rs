//! The bytes of a bundle: a header, the assets in the order in which they are loaded, and the index.
//!
//! The index is a [`Record`] for each entry, then a [`Slot`] for each, then their texts. Nothing is padded, so
//! some checksum covers every byte.

use bytemuck::{Pod, Zeroable};

/// As in PNG, a transfer that changes line endings or drops the high bit changes these too.
pub const MAGIC: [u8; 8] = *b"\x89MAQ\r\n\x1a\n";
pub const VERSION: u32 = 1;

/// Past one of these a bundle is neither written nor read.
pub mod limits {
    pub const ENTRIES: usize = 1 << 22;
    /// In one asset's name.
    pub const NAME_BYTES: usize = 4096;
    /// In one asset, unpacked.
    pub const ASSET_BYTES: usize = 2 << 30;
}

/// What a bundle is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Game,
    /// Turns one version of a game into another.
    Patch,
    /// Adds and replaces assets in any version.
    Mod,
}

impl Role {
    pub(crate) const ALL: [Self; 3] = [Self::Game, Self::Patch, Self::Mod];

    pub fn as_str(self) -> &'static str {
        ["game", "patch", "mod"][self as usize]
    }
}

/// Stands for one version of a game: a hash of the names and bytes of all its assets.
pub type State = [u8; 16];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    pub checksum: u32,
    pub length: u64,
    pub index_at: u64,
    pub entries: u32,
    pub role: u32,
    /// What it was made against; zeros for a game.
    pub base: State,
    /// What it makes of that; zeros for a mod.
    pub state: State,
}

impl Header {
    /// Of the fields after `checksum`, and of the index.
    pub fn checksum_with(&self, index: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&bytemuck::bytes_of(self)[std::mem::offset_of!(Self, length)..]);
        hasher.update(index);
        hasher.finalize()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    pub offset: u64,
    pub stored: u32,
    pub size: u32,
    /// Of the stored bytes, so that nothing damaged reaches the decompressor.
    pub checksum: u32,
    /// Where its key, its spelling and its kind start among the texts. A spelling that is the key is left out.
    pub text_at: u32,
    pub key_length: u16,
    pub spelling_length: u16,
    pub kind_length: u16,
    pub method: u16,
}

impl Record {
    pub const RAW: u16 = 0;
    pub const ZSTD: u16 = 1;
    pub const REMOVED: u16 = 2;

    pub fn text_length(&self) -> usize {
        [self.key_length, self.spelling_length, self.kind_length].into_iter().map(usize::from).sum()
    }
}

/// Slots are sorted by hash and then by key, so a search takes a few steps even if all hashes are the same.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Slot {
    pub hash: u32,
    pub record: u32,
}

pub fn hash_of(key: &[u8]) -> u32 {
    crc32fast::hash(key)
}
