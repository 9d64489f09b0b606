//! Fonts are cooked as they are, once the engine's own reader has opened them and drawn every outline.

use std::sync::Arc;

use maquette_format::{Font, Problem, Result};
use maquette_text::Face;

use crate::Job;

pub const EXTENSIONS: &[&str] = &["ttf", "otf"];

pub fn cook(job: &Job) -> Result<()> {
    let font = Arc::new(Font::new(job.read(job.path)?));
    let face = Face::open(font.clone()).map_err(|problem| problem.in_file(&job.name))?;
    let mut damaged = face.damaged_glyphs();
    if let Some(first) = damaged.next() {
        let cause = format!(
            "{} of its glyphs cannot be read and will draw as boxes; the first is number {first}",
            1 + damaged.count()
        );
        job.warn(Problem::invalid(cause, "export or download the font again"));
    }
    job.emit(&job.name, &*font)
}
