//! Internal to Maquette: importers, validation and the cooked cache.

pub mod audio;
mod authored;
mod check;
mod findings;
mod font;
pub mod image;
mod import;
mod job;
pub mod model;
mod moving;
mod pack;
mod panics;
mod project;
mod settings;
mod source;
mod text;
mod world;

pub use authored::read_script;
pub use job::{Job, Outcome};
pub use moving::{Moved, move_asset};
pub use pack::{Packed, pack_bundle, pack_changes, pack_folder};
pub use project::{Drafts, Progress, Project, Report, Shelf, Update, Watch};
pub use settings::{Compression, Crop, ImportSettings};
pub use source::cook_lone_file;
pub use world::{BlockRow, IdRow, is_save};
