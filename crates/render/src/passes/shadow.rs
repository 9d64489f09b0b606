//! Draws casters into the sun's cascades and the lamps' atlas, with the depth-only form of each one's shader.

use crate::{
    draw_list::{DrawLists, Draws},
    lights::{Lights, ShadowPlace},
    recorder::{Depth, Recorder},
    resources::Batches,
    uniforms::ViewUniform,
};

/// `draws` has an entry for each of the lights' shadow views. Their uniforms follow the camera's.
pub fn record(frame: &mut Recorder, lights: &Lights, lists: &DrawLists, draws: &[Draws], batches: &Batches) {
    let (view_group, mut next) = (frame.view_group.clone(), 0);
    for views in lights.shadow_views.chunk_by(|a, b| a.place == b.place) {
        let place = views[0].place;
        let target = lights.shadow_target(frame, place);
        let label = if place == ShadowPlace::Atlas { "lamp shadows" } else { "sun shadows" };
        frame.pass(label, None, Depth::Clear(&target), |pass, stats| {
            for (index, view) in (next..).zip(views).filter(|(index, _)| !draws[*index].is_empty()) {
                let [left, top, width, height] = view.area.to_array();
                if place == ShadowPlace::Atlas {
                    pass.set_viewport(left as f32, top as f32, width as f32, height as f32, 0.0, 1.0);
                }
                pass.set_scissor_rect(left, top, width, height);
                pass.set_bind_group(
                    0,
                    view_group.as_ref(),
                    &[((index + 1) * size_of::<ViewUniform>()) as u32],
                );
                lists.record(pass, draws[index].clone(), batches, true, stats);
            }
        });
        next += views.len();
    }
}
