//! The `colliders` debug view.

use std::f32::consts::TAU;

use glam::Vec3;
use maquette_core::Bounds;
use maquette_format::BodyKind;
use maquette_scene::Scene;

use crate::{
    Simulation,
    forms::Form,
    pose::{Pose, ours},
    solids::{Role, Solid},
};

const MOST_LINES: usize = 200_000;
const SEGMENTS: u8 = 24;

fn edges_of_box(half: Vec3, line: &mut dyn FnMut(Vec3, Vec3)) {
    for corner in Bounds::new(Vec3::NEG_ONE, Vec3::ONE).corners() {
        for axis in Vec3::AXES.into_iter().filter(|axis| corner.dot(*axis) < 0.0) {
            line(corner * half, (corner + axis * 2.0) * half);
        }
    }
}

fn edges_of(form: &Form, line: &mut dyn FnMut(Vec3, Vec3)) {
    if let Some(surface) = form.surface() {
        for triangle in surface.triangles() {
            let [a, b, c] = [triangle.a, triangle.b, triangle.c].map(ours);
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
        }
    } else if let Some((half, radius)) = form.round() {
        let on_circle = |step: u8| (TAU * f32::from(step) / f32::from(SEGMENTS)).sin_cos();
        for (step, end) in (0..SEGMENTS).flat_map(|step| [(step, 1.0), (step, -1.0)]) {
            let ends = [on_circle(step), on_circle(step + 1)];
            let mut arc = |a: Vec3, b: Vec3| {
                let [from, to] = ends.map(|(sin, cos)| (a * cos + b * sin) * radius + Vec3::Y * half * end);
                line(from, to);
            };
            arc(Vec3::X, Vec3::Z);
            if step < SEGMENTS / 2 {
                [Vec3::X, Vec3::Z].into_iter().for_each(|side| arc(side, Vec3::Y * end));
            }
        }
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            line(side * radius - Vec3::Y * half, side * radius + Vec3::Y * half);
        }
    } else if let Some(cuboid) = form.shape.as_cuboid() {
        edges_of_box(ours(cuboid.half_extents), line);
    }
}

impl Simulation {
    fn color_of(&self, solid: &Solid) -> Vec3 {
        let is_asleep =
            solid.recipe.carrier.is_some_and(|carrier| self.rapier.bodies[carrier.handle].is_sleeping());
        Vec3::from_array(match solid.kind() {
            _ if solid.is_trigger() => [1.0, 1.0, 0.0],
            _ if solid.recipe.role == Role::Character => [1.0, 0.0, 1.0],
            BodyKind::Dynamic if is_asleep => [0.0, 0.0, 1.0],
            BodyKind::Dynamic => [1.0, 0.0, 0.0],
            BodyKind::Kinematic => [0.0, 1.0, 1.0],
            _ => [0.0, 1.0, 0.0],
        })
    }

    /// Draws the outlines of colliders and characters as of the last call that saw the scene, and the boxes of the
    /// blocks that are near bodies.
    pub fn draw_outlines(&self, scene: &mut Scene) {
        let mut lines = 0;
        let mut draw = |pose: Pose, color: Vec3, from: Vec3, to: Vec3| {
            lines += 1;
            if lines <= MOST_LINES {
                scene.draw_line(
                    pose.position + pose.rotation * from,
                    pose.position + pose.rotation * to,
                    color,
                );
            }
        };
        for (solid, form) in self.solids.iter().filter_map(|(_, solid)| Some((solid, solid.form.as_ref()?))) {
            let color = self.color_of(solid);
            edges_of(form, &mut |from, to| draw(solid.pose, color, from, to));
        }
        for (_, slab) in
            self.rapier.colliders.iter().filter(|(handle, _)| self.patches.slabs.contains_key(handle))
        {
            let Some((cuboid, solid)) = slab.shape().as_cuboid().zip(self.solids.get(slab.user_data as u32))
            else {
                continue;
            };
            let (pose, color) = (Pose::from_rapier(slab.position()), self.color_of(solid));
            edges_of_box(ours(cuboid.half_extents), &mut |from, to| draw(pose, color, from, to));
        }
    }
}
