//! Internal to Maquette: importers, validation and the cooked cache.

mod job;
mod settings;

pub use job::{Job, Outcome};
pub use settings::{Compression, ImportSettings};
