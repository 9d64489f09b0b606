//! Internal to Maquette: importers, validation and the cooked cache.

pub mod image;
mod job;
mod settings;

pub use job::{Job, Outcome};
pub use settings::{Compression, ImportSettings};
