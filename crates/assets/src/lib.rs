//! Internal to Maquette: mounts, and assets shared by handle.

mod asset;
mod kinds;
mod library;
mod mount;

pub use asset::{Asset, freed_so_far};
pub use kinds::AssetKind;
pub use library::Assets;
pub use mount::{FolderMount, MemoryMount, Mount};
