//! The kinds of cooked asset, but for materials and game settings, which are components.

mod audio;
mod clip;
mod construct;
mod font;
mod image;
mod input_map;
mod level;
mod mesh;
mod model;
mod script;
mod shader;
mod skeleton;
mod sky;
mod voxels;

pub use audio::*;
pub use clip::*;
pub use construct::*;
pub use font::*;
pub use image::*;
pub use input_map::*;
pub use level::*;
pub use mesh::*;
pub use model::*;
pub use script::*;
pub use shader::*;
pub use skeleton::*;
pub use sky::*;
pub use voxels::*;

use crate::{Problem, ProblemKind, Result, cooked::ensure, limits};

/// Checks that each parent comes before its children, and that the hierarchy is within the limits.
fn validate_hierarchy(parents: impl ExactSizeIterator<Item = Option<u32>>) -> Result<()> {
    let too_large =
        |cause: String| Err(Problem::new(ProblemKind::Limit, cause, "split or flatten the hierarchy"));
    if parents.len() > limits::NODES {
        return too_large(format!("it has {} nodes, and the limit is {}", parents.len(), limits::NODES));
    }
    let mut depths: Vec<usize> = Vec::with_capacity(parents.len());
    for parent in parents {
        ensure(
            parent.is_none_or(|parent| (parent as usize) < depths.len()),
            "a node comes before its parent",
        )?;
        let depth = parent.map_or(1, |parent| depths[parent as usize] + 1);
        if depth > limits::NODE_DEPTH {
            return too_large(format!("its nodes nest more than {} deep", limits::NODE_DEPTH));
        }
        depths.push(depth);
    }
    Ok(())
}

fn at_most(limit: usize, count: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Problem::new(
        ProblemKind::Limit,
        format!("it has {count} {what}, and the limit is {limit}"),
        "split it",
    ))
}

fn all_finite(numbers: &[f32]) -> bool {
    // No early exit, so that the loop is vectorised.
    numbers.iter().fold(true, |finite, number| finite & number.is_finite())
}
