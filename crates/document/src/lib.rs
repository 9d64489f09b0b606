//! Internal to Maquette: editing and merging authored files without loss.
//!
//! The text is the truth. A file is cut into pieces, each of which belongs to one node or to the settings. An edit
//! rewrites a few characters of one piece and reads that node again, and undo puts the old piece back. So what was not
//! edited cannot change, and nothing costs more than the node that it touches.

mod constructs;
mod copying;
mod disk;
mod document;
pub mod git;
mod hierarchy;
mod history;
mod merge;
mod placing;
mod text;
mod typed;

pub use disk::{Recovery, Synced};
pub use document::{Changes, Document, Revision};
pub use merge::{Conflict, Side, merge_files};
