//! Screens the source in a cooked shader, which may come from a mod that no cooker has seen.

use super::{outline::Outline, sources::Sources};
use crate::{Problem, Result};

/// Refuses what naga could not survive, and what the shader form forbids. Any other fault is naga's to find.
pub(crate) fn screen(source: &str) -> Result<()> {
    let mut import = |_: &_| Err(Problem::invalid("a cooked shader holds all that it imports", ""));
    // The cooker adds a line ending, which the limit of size does not count.
    let source = source.strip_suffix('\n').unwrap_or(source);
    let sources = Sources::gather(&Default::default(), source, &mut import)?;
    Outline::of(&sources.text).check(&sources)
}
