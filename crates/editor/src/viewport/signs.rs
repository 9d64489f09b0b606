//! Shows what no mesh does: icons for lights, cameras, sounds and broken nodes, and the reach of selected ones.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Stroke};
use glam::{Affine3A, Vec2, Vec3};
use maquette_core::{Bounds, Handle, Lens};
use maquette_format::{ColliderShape, LightKind, Severity};
use maquette_scene::{Node, Scene};

use super::{Projector, moving::rotation_of};
use crate::{
    Stage,
    theme::{self, Icon},
};

pub const RADIUS: f32 = 12.0;
/// The nearest are kept.
const MOST_SIGNS: usize = 300;
/// Of selected nodes, how many show their reach.
const MOST_WIRES: usize = 64;

pub struct Sign {
    pub node: Handle<Node>,
    pub at: Pos2,
    depth: f32,
    look: (Icon, Color32),
}

/// Far to near.
pub fn list(stage: &mut Stage, projector: &Projector) -> Vec<Sign> {
    let broken = stage.troubled().filter(|id| stage.severity(id) == Some(Severity::Error));
    let mut broken: Vec<_> = broken.filter_map(|id| stage.handle(id)).collect();
    broken.sort_unstable_by_key(|node| node.slot());
    let (usual, scene) = (stage.signposted(), &*stage.scene());
    let is_broken = |node: &Handle<Node>| broken.binary_search_by_key(&node.slot(), |it| it.slot()).is_ok();
    let sign = |node: Handle<Node>| {
        let place = scene.world_position(node)?;
        let at = projector.project(place).filter(|at| projector.rect.expand(RADIUS).contains(*at))?;
        let look = if is_broken(&node) {
            (Icon::TriangleAlert, theme::ERROR)
        } else {
            theme::of_node(scene.desc(node)?)
        };
        Some(Sign { node, at, depth: projector.depth(place), look })
    };
    let nodes = usual.into_iter().filter(|node| !is_broken(node)).chain(broken.iter().copied());
    let mut signs: Vec<_> = nodes.filter_map(sign).collect();
    signs.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.node.slot().cmp(&b.node.slot())));
    signs.split_off(signs.len().saturating_sub(MOST_SIGNS))
}

pub fn paint(signs: &[Sign], painter: &Painter, selected: &[Handle<Node>]) {
    for Sign { node, at, look: (icon, color), .. } in signs {
        let is_selected = selected.len() <= MOST_SIGNS && selected.contains(node);
        let rim = if is_selected {
            Stroke::new(2.0, theme::OUTLINE)
        } else {
            Stroke::new(1.0, Color32::from_white_alpha(30))
        };
        painter.circle(*at, RADIUS, theme::WELL.gamma_multiply(0.78), rim);
        theme::paint_icon(painter, *at, *icon, 13.0, *color);
    }
}

/// Lines in a node's space.
struct Wire<'a> {
    scene: &'a mut Scene,
    world: Affine3A,
    color: Vec3,
}

impl Wire<'_> {
    fn line(&mut self, from: Vec3, to: Vec3) {
        self.scene.draw_line(self.world.transform_point3(from), self.world.transform_point3(to), self.color);
    }

    fn circle(&mut self, middle: Vec3, normal: Vec3, radius: f32) {
        let (across, up) = normal.any_orthonormal_pair();
        let at = |step: u8| Vec2::from_angle(TAU * f32::from(step) / 48.0);
        let point = |step| middle + (across * at(step).x + up * at(step).y) * radius;
        (0..48).for_each(|step| self.line(point(step), point(step + 1)));
    }

    fn sphere(&mut self, middle: Vec3, radius: f32) {
        Vec3::AXES.into_iter().for_each(|axis| self.circle(middle, axis, radius));
    }

    /// The edges between corners whose numbers differ in one bit.
    fn cage(&mut self, corners: [Vec3; 8]) {
        for (from, bit) in
            (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))).filter(|(from, bit)| from & bit == 0)
        {
            self.line(corners[from], corners[from | bit]);
        }
    }

    fn frustum(&mut self, lens: Lens, aspect: f32, far: f32) {
        self.cage(std::array::from_fn(|corner| {
            let ndc = Vec2::new((corner & 1) as f32, (corner >> 1 & 1) as f32) * 2.0 - 1.0;
            lens.view_point(aspect, ndc, if corner < 4 { lens.near() } else { far })
        }));
    }
}

const SIDES: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];

/// Draws a camera's frustum out to `far` metres.
pub fn draw_frustum(scene: &mut Scene, camera: Handle<Node>, aspect: f32, far: f32) {
    if let Some(view) = scene.view_of(camera) {
        Wire { scene, world: view.world_from_view, color: Vec3::new(0.6, 0.4, 0.95) }
            .frustum(view.lens, aspect, far);
    }
}

/// Draws how far the selected lights, cameras, triggers and worlds reach. `aspect` is that of the game's window.
pub fn draw_reach(scene: &mut Scene, selected: &[Handle<Node>], projector: &Projector, aspect: f32) {
    for &node in selected.iter().rev().take(MOST_WIRES) {
        let Some((desc, world)) = scene.desc(node).cloned().zip(scene.world_transform(node)) else {
            continue;
        };
        let (place, bounds) = (Vec3::from(world.translation), scene.bounds(node));
        let size = projector.metres_a_point(place).abs() * 100.0;
        if desc.camera.is_some() {
            draw_frustum(scene, node, aspect, size * 1.5);
        }
        let unscaled = Affine3A::from_rotation_translation(rotation_of(&world), place);
        let mut wire = Wire { scene, world: unscaled, color: Vec3::new(0.95, 0.65, 0.15) };
        match desc.light.map(|light| (light.kind, light.range, light.outer_angle.to_radians())) {
            Some((LightKind::Sun, ..)) => {
                wire.circle(Vec3::ZERO, Vec3::Z, size * 0.25);
                SIDES
                    .map(|side| side * size * 0.25)
                    .into_iter()
                    .for_each(|from| wire.line(from, from + Vec3::Z * size * 1.4));
            }
            Some((LightKind::Spot, range, angle)) => {
                let rim = Vec2::from_angle(angle) * range.unwrap_or(size * 2.0);
                wire.circle(Vec3::Z * rim.x, Vec3::Z, rim.y);
                SIDES.into_iter().for_each(|side| wire.line(Vec3::ZERO, Vec3::Z * rim.x + side * rim.y));
            }
            Some((_, Some(range), _)) => wire.sphere(Vec3::ZERO, range),
            _ => {}
        }
        if desc.voxels.is_some() && !bounds.is_empty() {
            wire.world = Affine3A::IDENTITY;
            wire.cage(bounds.corners());
        }
        (wire.world, wire.color) = (world, Vec3::new(0.15, 0.65, 0.25));
        let bare = desc.collider.filter(|_| bounds.is_empty());
        match bare.as_deref().map(|collider| (collider.shape, collider)) {
            Some((ColliderShape::Box, it)) => {
                wire.cage(Bounds::new(it.center - it.size / 2.0, it.center + it.size / 2.0).corners())
            }
            Some((ColliderShape::Sphere, it)) => wire.sphere(it.center, it.radius),
            _ => {}
        }
    }
}
