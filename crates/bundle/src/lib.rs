//! Internal to Maquette: the files that games, patches and mods are shipped in.
//!
//! A bundle is mapped into memory and searched in place, so opening one parses no name. Nothing in it is
//! trusted: each number is checked where it is used, and each entry against its checksum when it is read.

mod ahead;
mod layout;
mod reader;
mod stack;
mod verify;
mod writer;

pub use layout::{Role, State, limits};
pub use reader::{Bundle, Entry};
pub use stack::{GAME_BUNDLE, MODS_FOLDER, PLAYER_MARK, PLAYER_MARK_START, Stack};
pub use writer::{Blob, Writer};
