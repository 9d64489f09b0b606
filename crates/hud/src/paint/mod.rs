//! Turns the elements into the frame's quads: labels from far to near, the screen's elements, and then errors.

mod atlas;
mod brush;
mod errors;
mod parts;

pub use atlas::Atlas;
use brush::{Brush, Space};
pub use errors::ErrorPanel;
use glam::{UVec2, Vec2, Vec3};
use maquette_format::{Label, Problem, ProblemKind};
use maquette_frame::View;
use maquette_scene::Scene;

use crate::{
    Hud,
    elements::{Elements, desc_of},
};

/// Where a label at `place` is seen, and how far off it is.
fn label_space(label: &Label, place: Vec3, view: &View, size: UVec2) -> Option<(f32, Space)> {
    let relative = place - Vec3::from(view.world_from_view.translation);
    let seen = view.world_from_view.matrix3.transpose() * relative;
    let is_in_range = label.range.is_none_or(|range| relative.length() <= range);
    if !(seen.is_finite() && seen.z >= view.lens.near() && is_in_range) {
        return None;
    }
    let pixels_per_metre = size.y as f32 / 2.0 / view.lens.half_height(seen.z);
    let origin = size.as_vec2() / 2.0 - seen.truncate() * pixels_per_metre;
    let space = match label.units_per_metre {
        Some(units) => Space { origin, scale: pixels_per_metre / units, is_crisp: false, distance: 0.0 },
        None => Space { origin: origin.round(), ..Space::screen(size) },
    };
    let distance = if label.occluded { seen.z.max(f32::MIN_POSITIVE) } else { 0.0 };
    (origin.is_finite() && space.scale.is_normal()).then_some((seen.z, Space { distance, ..space }))
}

impl Hud {
    /// Fills the frame's HUD for a picture of `size`.
    pub fn paint(&mut self, scene: &mut Scene, view: &View, size: UVec2) {
        self.refresh(scene, size);
        scene.frame_data().hud.clear();
        if self.elements.shown.is_empty() && self.errors.is_none() {
            return;
        }
        if let Some(errors) = &mut self.errors {
            errors.fit(size, &mut self.library, scene);
        }
        let mut frame = std::mem::take(&mut scene.frame_data().hud);
        let mut roots = std::mem::take(&mut self.roots);
        roots.extend(Elements::children(&self.elements.shown, None).filter_map(|at| {
            let node = self.elements.shown[at].node;
            let (distance, space) = match &desc_of(scene, node).label {
                Some(label) => label_space(label, scene.world_position(node)?, view, size)?,
                None => (f32::NEG_INFINITY, Space::screen(size)),
            };
            Some(Root { distance, at, space })
        }));
        roots.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(a.at.cmp(&b.at)));

        self.atlas.begin_frame(&mut frame.atlas);
        let is_cut = loop {
            let mut brush = Brush::new(&mut frame, &mut self.atlas, size.as_vec2());
            for root in &roots {
                brush.space = root.space;
                parts::paint_tree(
                    &mut brush,
                    scene,
                    (&self.elements, &self.state),
                    root.at,
                    &mut self.opacities,
                );
            }
            let is_cut = brush.is_full();
            self.errors.iter().for_each(|errors| errors.paint(&mut brush));
            if !self.atlas.make_room(&mut frame.atlas) {
                break is_cut || self.atlas.is_full;
            }
            frame.clear();
        };
        roots.clear();
        self.roots = roots;
        scene.frame_data().hud = frame;
        if is_cut {
            let cause = format!(
                "the HUD shows more than {} letters and boxes, so some are left out",
                brush::MOST_QUADS
            );
            scene
                .frame_data()
                .problems
                .report(Problem::new(ProblemKind::Limit, cause, "show fewer at once").warning());
        }
    }
}

/// An element at the top, and where it is drawn.
pub struct Root {
    distance: f32,
    at: usize,
    space: Space,
}

impl Space {
    fn screen(size: UVec2) -> Self {
        Self { origin: Vec2::ZERO, scale: crate::scale(size), is_crisp: true, distance: 0.0 }
    }
}
