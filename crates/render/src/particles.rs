//! Draws emitters. A particle has no vertices: a draw's base vertex and the corner's index name it, and
//! `surface/particles.wgsl` does the rest.

use maquette_frame::ShownEmitter;

use crate::Stats;

/// Records the emitters `listed`, which are at `first` and on in the list of instances. The pass has their batch's
/// pipeline and groups, and the squares' indices from `indices` on.
pub fn record(
    pass: &mut wgpu::RenderPass,
    (first, listed): (u32, &[u32]),
    emitters: &[ShownEmitter],
    indices: u32,
    stats: &mut Stats,
) {
    for (place, instance) in (first..).zip(listed) {
        let Ok(found) = emitters.binary_search_by_key(instance, |emitter| emitter.instance) else { continue };
        for span in &emitters[found].spans {
            for start in span.clone().step_by(ShownEmitter::SQUARES as usize) {
                let count = (span.end - start).min(ShownEmitter::SQUARES);
                pass.draw_indexed(indices..indices + 6 * count, 4 * start as i32, place..place + 1);
                stats.draw_calls += 1;
                stats.triangles += 2 * u64::from(count);
            }
        }
    }
}
