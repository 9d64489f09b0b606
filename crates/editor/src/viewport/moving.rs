//! Writes a move, a turn or a scaling in world space to the selected nodes, whatever their parents.

use glam::{Affine3A, Quat, Vec3};
use maquette_core::{BitSet, Bounds, Handle, Transform, rotation_to_degrees, rotation_towards};
use maquette_document::Document;
use maquette_format::Result;
use maquette_scene::{Node, Scene};

use super::surfaces;
use crate::{Studio, creating::to_millimetres};

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Shift(Vec3),
    Turn {
        axis: Vec3,
        radians: f32,
    },
    /// Evenly, unless it is along a direction.
    Scale {
        along: Option<Vec3>,
        factor: f32,
    },
}

/// A node as it was at the start.
struct Subject {
    id: String,
    node: Handle<Node>,
    local: Transform,
    parent: Affine3A,
}

/// The selected nodes, without those that go along with a selected ancestor.
pub struct Subjects {
    all: Vec<Subject>,
    /// The node inside the one instance, whose overrides are then written.
    part: Option<String>,
    pub instances: BitSet,
    pub bounds: Bounds,
    last: Option<Change>,
}

/// The box around a node's meshes, or else its origin.
pub fn bounds_of(scene: &mut Scene, node: Handle<Node>) -> Bounds {
    Some(scene.bounds(node))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| Bounds::around(scene.world_position(node)))
}

/// Without scale or shear.
pub fn rotation_of(world: &Affine3A) -> Quat {
    rotation_towards(world.matrix3.z_axis.into(), world.matrix3.y_axis.into())
}

impl Subject {
    fn changed(&self, change: Change, pivot: Vec3) -> Transform {
        let (mut local, inverse) = (self.local, self.parent.inverse());
        let arm = self.parent.transform_point3(local.position) - pivot;
        let shift = match change {
            Change::Shift(by) => by,
            Change::Turn { axis, radians } => {
                // A parent that mirrors turns the other way.
                let own =
                    inverse.transform_vector3(axis).normalize() * self.parent.matrix3.determinant().signum();
                local.rotation = (Quat::from_axis_angle(own, radians) * local.rotation).normalize();
                Quat::from_axis_angle(axis, radians) * arm - arm
            }
            Change::Scale { along: None, factor } => {
                local.scale *= factor;
                arm * (factor - 1.0)
            }
            Change::Scale { along: Some(way), factor } => {
                local.scale
                    [(local.rotation.inverse() * inverse.transform_vector3(way)).abs().max_position()] *=
                    factor;
                arm.project_onto(way) * (factor - 1.0)
            }
        };
        local.position += inverse.transform_vector3(shift);
        local
    }

    fn write(&self, to: Transform, part: Option<&str>, level: &mut Document) -> Result<()> {
        // Under a parent whose scale is zero, nothing has a place.
        if !to.is_finite() {
            return Ok(());
        }
        let Some(part) = part else { return level.set_transform(&self.id, to) };
        let [was, now] = [self.local, to]
            .map(|it| [it.position, rotation_to_degrees(it.rotation), it.scale].map(to_millimetres));
        for (name, (was, now)) in ["position", "rotation", "scale"].into_iter().zip(was.into_iter().zip(now))
        {
            if was != now || level.get(&["nodes", &self.id, "overrides", part, name]).is_some() {
                level.set_override(&self.id, part, &[name], now)?;
            }
        }
        Ok(())
    }
}

impl Subjects {
    pub fn selected(studio: &mut Studio) -> Self {
        let ids = studio.files.level().topmost(studio.selection.ids());
        Self::of(ids, studio.selection.part().map(Into::into), studio)
    }

    pub fn of(ids: Vec<String>, part: Option<String>, studio: &mut Studio) -> Self {
        let (mut instances, mut bounds, mut all) = (BitSet::default(), Bounds::EMPTY, Vec::new());
        for id in ids {
            let (Some(holder), scene) = (studio.stage.handle(&id), studio.stage.scene()) else { continue };
            let Some(node) = part.as_ref().map_or(Some(holder), |path| scene.find_below(holder, path)) else {
                continue;
            };
            let own = scene.desc(node).filter(|_| part.is_some()).map(|desc| desc.transform());
            let local = own.unwrap_or_else(|| studio.files.level().transform(&id));
            scene.list_instances(node, &mut instances);
            bounds = bounds.union(bounds_of(scene, node));
            all.push(Subject { id, node, local, parent: scene.parent_transform(node).unwrap_or_default() });
        }
        Self { all, part, instances, bounds, last: None }
    }

    fn write(&self, studio: &mut Studio, places: Vec<Transform>) {
        let (level, part) = (studio.files.level_mut(), self.part.as_deref());
        let written =
            self.all.iter().zip(places).try_for_each(|(subject, to)| subject.write(to, part, level));
        studio.log.check(written);
        studio.follow_edits();
    }

    /// Makes it the whole change since the start, in the undo step that is open or in a new one.
    pub fn change(&mut self, change: Change, pivot: Vec3, studio: &mut Studio) {
        if self.last.replace(change) != Some(change) {
            studio.files.level_mut().begin(match change {
                Change::Shift(_) => "Move",
                Change::Turn { .. } => "Rotate",
                Change::Scale { .. } => "Scale",
            });
            self.write(studio, self.all.iter().map(|subject| subject.changed(change, pivot)).collect());
        }
    }

    fn place_each(
        &self,
        label: &str,
        studio: &mut Studio,
        place: impl Fn(&Subject, &mut Scene) -> Transform,
    ) {
        let places = self.all.iter().map(|subject| place(subject, studio.stage.scene())).collect();
        studio.files.level_mut().begin(label);
        self.write(studio, places);
        studio.files.level_mut().end();
    }

    pub fn drop_to_surface(&self, studio: &mut Studio) {
        self.place_each("Drop to the surface", studio, |subject, scene| {
            let bounds = bounds_of(scene, subject.node);
            subject.changed(
                Change::Shift(Vec3::NEG_Y * surfaces::fall(scene, &bounds, &self.instances)),
                Vec3::ZERO,
            )
        });
    }

    pub fn align(&self, position: Vec3, rotation: Quat, studio: &mut Studio) {
        self.place_each("Align to the view", studio, |subject, _| {
            let local = subject.parent.inverse() * Affine3A::from_rotation_translation(rotation, position);
            Transform {
                position: local.translation.into(),
                rotation: rotation_of(&local),
                scale: subject.local.scale,
            }
        });
    }
}
