//! Lines of blocks, for building tools.

use glam::IVec3;

/// Bresenham's line, with both ends: one block for each step along the longest axis, and on the other axes the
/// block nearest the true line. It has the same blocks whichever end it starts from.
///
/// ```
/// # use maquette::{glam::*, *};
/// let blocks: Vec<_> = maquette::block_line(IVec3::ZERO, IVec3::new(2, 0, 2)).collect();
/// assert_eq!(blocks, [0, 1, 2].map(|step| IVec3::new(step, 0, step)));
/// ```
pub fn line(from: IVec3, to: IVec3) -> impl Iterator<Item = IVec3> {
    let (mut at, span) = (from.as_i64vec3(), to.as_i64vec3() - from.as_i64vec3());
    let steps = span.abs().max_element();
    // Twice the distance past the last halfway point, times `steps`. A tie goes to the higher block.
    let mut errors = span.map(|span| steps - i64::from(span < 0));
    (0..=steps).map(move |_| {
        let block = at.as_ivec3();
        for axis in 0..3 {
            errors[axis] += 2 * span[axis].abs();
            if errors[axis] >= 2 * steps {
                errors[axis] -= 2 * steps;
                at[axis] += span[axis].signum();
            }
        }
        block
    })
}
