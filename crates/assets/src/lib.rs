//! Internal to Maquette: mounts, and assets shared by handle.

mod asset;
mod kinds;
mod library;
mod mount;
mod preload;
mod reader;
mod reload;
mod weak_table;

pub use asset::{Asset, Held, freed_so_far};
pub use kinds::AssetKind;
pub use library::Assets;
pub use mount::{BundleMount, FolderMount, MemoryMount, Mount};
pub use preload::Preload;
