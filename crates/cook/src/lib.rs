//! Internal to Maquette: importers, validation and the cooked cache.

pub mod audio;
mod authored;
mod check;
mod findings;
mod font;
pub mod image;
mod import;
mod intake;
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

pub use authored::{MAX_TOML_BYTES, check_toml, read_script};
pub use job::{Job, Outcome};
pub use moving::{Moved, move_asset};
pub use pack::{Packed, Player, pack_bundle, pack_changes, pack_folder};
pub use project::{Drafts, Inventory, Progress, Project, Report, Shelf, Stocked, Update, Watch};
pub use settings::{Compression, Crop, ImportSettings};
pub use source::{SourceKind, cook_lone_file};
pub use text::Encoding;
pub use world::{BlockRow, IdRow, cook_regions, is_save};
