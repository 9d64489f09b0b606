//! Internal to Maquette: importers, validation and the cooked cache.

mod authored;
mod check;
mod findings;
pub mod image;
mod import;
mod job;
pub mod model;
mod project;
mod settings;
mod source;
mod text;

pub use job::{Job, Outcome};
pub use project::{Project, Report};
pub use settings::{Compression, ImportSettings};
pub use source::cook_lone_file;
