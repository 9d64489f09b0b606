//! A drag of a gizmo's grip: from where the pointer is to how much has been moved, turned or scaled.

use std::f32::consts::{PI, TAU};

use egui::{Pos2, vec2};
use glam::Vec3;

use super::{
    Projector, Snap, Tool,
    gizmo::{Gizmo, Grip, SIZE},
    moving::{Change, Subjects},
    projector::meet_plane,
    surfaces,
};
use crate::Studio;

/// A ring that is seen flatter than this cosine is dragged along, and not around.
const EDGE_ON: f32 = 0.25;

pub struct Drag {
    /// As it was at the start.
    pub gizmo: Gizmo,
    pub grip: Grip,
    pub subjects: Subjects,
    start: Pos2,
    /// The radians so far, which may be more than a turn.
    swept: f32,
    /// What has been done, in words.
    pub readout: String,
}

fn snapped(value: f32, step: Option<f32>) -> f32 {
    step.filter(|step| *step > 0.0).map_or(value, |step| (value / step).round() * step)
}

impl Drag {
    pub fn new(gizmo: Gizmo, grip: Grip, subjects: Subjects, start: Pos2) -> Self {
        Self { gizmo, grip, subjects, start, swept: 0.0, readout: String::new() }
    }

    /// Whether it is more than a click, or has been.
    pub fn has_begun(&self, pointer: Pos2) -> bool {
        !self.readout.is_empty() || self.start.distance(pointer) > super::tools::CLICK
    }

    pub fn follow(&mut self, pointer: Pos2, projector: &Projector, snap: Option<Snap>, studio: &mut Studio) {
        let change = match (self.gizmo.tool, self.grip) {
            (Tool::Rotate, _) => self.turn(pointer, projector, snap.map(|snap| snap.degrees)),
            (Tool::Scale, _) => self.scale(pointer, projector, snap.map(|snap| snap.scale)),
            (_, Grip::Whole) => {
                let (ray, step) = (projector.ray(pointer), snap.map(|snap| snap.metres));
                let spot = surfaces::spot(
                    studio.stage.scene(),
                    &ray,
                    &self.subjects.instances,
                    projector.depth(self.gizmo.origin),
                );
                Some(Change::Shift(
                    spot.rest(&self.subjects.bounds, self.gizmo.origin, step) - self.gizmo.origin,
                ))
            }
            _ => self.shift(pointer, projector, snap.map(|snap| snap.metres)),
        };
        let Some(change) = change else { return };
        self.readout = match change {
            Change::Shift(by) => format!("{:.3} m", by.length()),
            Change::Turn { radians, .. } => format!("{:.1}°", radians.to_degrees()),
            Change::Scale { factor, .. } => format!("× {factor:.3}"),
        };
        self.subjects.change(change, self.gizmo.origin, studio);
    }

    fn shift(&self, pointer: Pos2, projector: &Projector, step: Option<f32>) -> Option<Change> {
        let (gizmo, sight) = (&self.gizmo, projector.towards(self.gizmo.origin));
        let (normal, free) = match self.grip {
            Grip::Axis(axis) => (sight.reject_from(gizmo.axis(axis)).try_normalize()?, vec![axis]),
            Grip::Plane(axis) => (gizmo.axis(axis), vec![(axis + 1) % 3, (axis + 2) % 3]),
            Grip::Whole => return None,
        };
        let under = |point| meet_plane(&projector.ray(point), gizmo.origin, normal);
        let moved = under(pointer)? - under(self.start)?;
        Some(Change::Shift(
            free.into_iter()
                .map(|axis| gizmo.axis(axis))
                .map(|way| way * snapped(moved.dot(way), step))
                .sum(),
        ))
    }

    fn turn(&mut self, pointer: Pos2, projector: &Projector, step: Option<f32>) -> Option<Change> {
        let (origin, sight) = (self.gizmo.origin, projector.towards(self.gizmo.origin));
        let axis = if let Grip::Axis(axis) = self.grip {
            self.gizmo.axis(axis)
        } else {
            projector.world_from_view.z_axis.into()
        };
        if axis.dot(sight).abs() > EDGE_ON {
            let spoke = |point| Some(meet_plane(&projector.ray(point), origin, axis)? - origin);
            let (from, to) = (spoke(self.start)?, spoke(pointer)?);
            let angle = from.cross(to).dot(axis).atan2(from.dot(to));
            self.swept += (angle - self.swept + PI).rem_euclid(TAU) - PI;
        } else {
            // The way that the near side of the ring goes.
            let way = axis.cross(-sight) * projector.metres_a_point(origin) * SIZE;
            self.swept = (pointer - self.start)
                .dot((projector.project(origin + way)? - projector.project(origin)?).normalized())
                / SIZE;
        }
        Some(Change::Turn { axis, radians: snapped(self.swept.to_degrees(), step).to_radians() })
    }

    fn scale(&self, pointer: Pos2, projector: &Projector, step: Option<f32>) -> Option<Change> {
        let (origin, moved) = (self.gizmo.origin, pointer - self.start);
        let (along, factor) = match self.grip {
            Grip::Axis(axis) => {
                let (way, middle) = (self.gizmo.axis(axis), projector.project(origin)?);
                let arm = (projector.project(origin + way * projector.metres_a_point(origin) * SIZE)?
                    - middle)
                    .normalized();
                (Some(way), 1.0 + moved.dot(arm) / (self.start - middle).dot(arm).max(SIZE / 4.0))
            }
            _ => (None::<Vec3>, (moved.dot(vec2(1.0, -1.0)) / SIZE).exp2()),
        };
        // Zero could not be scaled back from.
        let least = step.filter(|step| *step > 0.0).unwrap_or(0.01);
        Some(Change::Scale { along, factor: (1.0 + snapped(factor - 1.0, step)).max(least) })
    }
}
