//! Copies the nodes that have changed to the solids and to Rapier.
//!
//! One function does it, whatever the change was, by comparing the node with what was made of it. A node that is
//! looked at again without having changed therefore changes nothing.

use std::{borrow::Cow, sync::Arc};

use glam::{Affine3A, Mat3};
use maquette_core::{Bounds, Handle};
use maquette_format::{BodyKind, Character, CharacterShape, Collider, ColliderShape, NodeDesc, Problem};
use maquette_scene::{Node, Scene};
use rapier3d::{
    dynamics::CoefficientCombineRule,
    geometry::{ColliderBuilder, ColliderHandle, SharedShape},
};

use crate::{
    Simulation,
    forms::Form,
    layers::Groups,
    pose::{Pose, bounds_of, is_same_stretch, rounding_at},
    solids::{Carrier, Recipe, Role, Solid, SolidId, character_id, collider_id},
};

fn is_physical(desc: &NodeDesc) -> bool {
    let is_solid = desc.collider.is_some() || desc.character.is_some() || desc.voxels.is_some();
    is_solid || desc.body.is_some() || desc.follow.is_some()
}

fn is_of_meshes(collider: &Collider) -> bool {
    matches!(collider.shape, ColliderShape::Convex | ColliderShape::Mesh)
}

fn takes_in_parts(desc: &NodeDesc) -> bool {
    desc.collider.as_ref().is_some_and(|collider| is_of_meshes(collider) && collider.mesh.is_none())
}

pub fn warn(scene: &mut Scene, node: Handle<Node>, problem: Problem) {
    let label = scene.describe(node).unwrap_or_default();
    scene.report(problem.within(label).warning());
}

pub fn height_of(character: &Character) -> f32 {
    if character.shape == CharacterShape::Capsule { character.height } else { 0.0 }
}

/// The collider that a character is to other things. Without friction, it drags nothing along.
fn collider_of(character: &Character) -> Collider {
    let mut collider =
        Collider::capsule(character.radius, height_of(character)).friction(0.0).layer(&character.layer);
    collider.mask.clone_from(&character.mask);
    collider
}

fn is_collider_of(old: &Collider, character: &Character) -> bool {
    (old.radius, old.height, &old.layer, &old.mask)
        == (character.radius, height_of(character), &character.layer, &character.mask)
}

/// The node's own collider, or the one that it has as an object of a model.
fn wanted_collider(scene: &Scene, node: Handle<Node>) -> Option<(Role, Handle<Node>, Cow<'_, Collider>)> {
    let desc = scene.desc(node)?;
    let own = desc.collider.as_deref().map(Cow::Borrowed);
    if desc.voxels.is_some() {
        return Some((Role::Blocks, node, own.unwrap_or_default()));
    }
    own.map(|own| (Role::Collider, node, own)).or_else(|| {
        let holder = scene.model_holder(node).filter(|_| scene.meshes_of(node).next().is_some())?;
        let collider = scene.desc(holder).filter(|desc| takes_in_parts(desc))?.collider.as_deref()?;
        Some((Role::Collider, holder, Cow::Borrowed(collider)))
    })
}

impl Simulation {
    pub(crate) fn sync(&mut self, scene: &mut Scene) {
        self.take_changes(scene, false);
    }

    /// `is_from_step` says that nothing has moved but what the step moved, which Rapier need not be told of.
    pub(crate) fn take_changes(&mut self, scene: &mut Scene, is_from_step: bool) {
        let watcher = *self.watcher.get_or_insert_with(|| scene.watch(is_physical));
        scene.take_touched(watcher).into_iter().for_each(|node| scene.track(node));
        let mut stirred = std::mem::take(&mut self.stirred);
        scene.take_stirred(&mut stirred, takes_in_parts);
        if !stirred.is_empty() {
            for (slot, block) in scene.take_changed_blocks() {
                self.change_block(collider_id(slot), block);
            }
            for &(slot, node) in &stirred {
                self.refresh_body(scene, slot, node, is_from_step);
                self.refresh_solids(scene, slot, node, is_from_step);
                self.refresh_follower(scene, slot, node);
            }
            self.weigh_bodies(scene);
            self.solids.settle();
        }
        self.stirred = stirred;
    }

    /// The nearest body at or above a node. A character is none, and what it carries is its own.
    pub(crate) fn carrier(&self, scene: &Scene, node: Handle<Node>) -> Option<Carrier> {
        let upwards = std::iter::successors(Some(node), |&node| scene.parent(node));
        let mut upwards =
            upwards.take_while(|&node| scene.desc(node).is_some_and(|it| it.character.is_none()));
        upwards.find_map(|node| {
            let body = self.bodies.get(&node.slot()).filter(|body| body.node == node)?;
            Some(Carrier { node, handle: body.handle, kind: body.desc.kind })
        })
    }

    fn refresh_solids(
        &mut self,
        scene: &mut Scene,
        slot: u32,
        node: Option<Handle<Node>>,
        is_from_step: bool,
    ) {
        let Some(node) = node else {
            return [collider_id(slot), character_id(slot)].into_iter().for_each(|id| self.remove_solid(id));
        };
        let matrix = scene.world_transform(node).unwrap_or_default();
        let id = collider_id(slot);
        if !is_from_step {
            self.refresh_recipe(scene, id, node, &matrix);
        }
        self.place_solid(scene, id, &matrix, is_from_step);

        let id = character_id(slot);
        let Some(character) = scene.desc(node).and_then(|desc| desc.character.as_deref()) else {
            return self.remove_solid(id);
        };
        let matrix = Affine3A::from_translation(matrix.translation.into());
        if !self
            .solids
            .get(id)
            .is_some_and(|old| old.recipe.node == node && is_collider_of(&old.recipe.collider, character))
        {
            let (role, collider, meshes) = (Role::Character, collider_of(character), Vec::new());
            let recipe = Recipe { role, node, holder: node, carrier: None, collider, meshes, own_mesh: None };
            self.make_solid(scene, id, recipe, &matrix);
        }
        self.place_solid(scene, id, &matrix, is_from_step);
        // One that rides on a body would otherwise be a wall that the body cannot get past.
        let rides = scene.parent(node).is_some_and(|parent| self.carrier(scene, parent).is_some());
        let handle = self.solids.get(id).and_then(|solid| solid.handle);
        if let Some(handle) = handle.filter(|&handle| self.rapier.colliders[handle].is_enabled() == rides) {
            self.rapier.colliders[handle].set_enabled(!rides);
        }
    }

    fn refresh_recipe(&mut self, scene: &mut Scene, id: SolidId, node: Handle<Node>, matrix: &Affine3A) {
        let Some((role, holder, collider)) = wanted_collider(scene, node) else {
            return self.remove_solid(id);
        };
        let (carrier, uses_meshes) =
            (self.carrier(scene, node), role == Role::Collider && is_of_meshes(&collider));
        let meshes_for = |scene: &Scene, own: Option<&maquette_assets::Asset<_>>| match own {
            Some(own) => vec![own.get()],
            None => scene.meshes_of(node).filter(|_| uses_meshes).cloned().collect(),
        };
        let is_current = |old: &Recipe| {
            (old.role, old.node, old.holder, old.carrier) == (role, node, holder, carrier)
                && old.collider == *collider
                && meshes_for(scene, old.own_mesh.as_ref())
                    .iter()
                    .map(Arc::as_ptr)
                    .eq(old.meshes.iter().map(Arc::as_ptr))
        };
        if self.solids.get(id).is_some_and(|old| is_current(&old.recipe)) {
            return;
        }
        let collider = collider.into_owned();
        let own_mesh = collider.mesh.as_ref().filter(|_| uses_meshes).map(|name| scene.assets().load(name));
        let own_mesh = match own_mesh.transpose() {
            Ok(own_mesh) => own_mesh,
            Err(problem) => {
                scene.report(problem);
                return self.remove_solid(id);
            }
        };
        let meshes = meshes_for(scene, own_mesh.as_ref());
        if uses_meshes && meshes.is_empty() {
            if scene.model(node).is_none() {
                let cause = format!("its collider is {:?}, but it has no mesh", collider.shape.as_str());
                warn(
                    scene,
                    node,
                    Problem::invalid(cause, "give it a `mesh` or a `model`, or set `collider.mesh`"),
                );
            }
            return self.remove_solid(id);
        }
        self.make_solid(
            scene,
            id,
            Recipe { role, node, holder, carrier, collider, meshes, own_mesh },
            matrix,
        );
    }

    fn make_solid(&mut self, scene: &mut Scene, id: SolidId, recipe: Recipe, matrix: &Affine3A) {
        // The old one stays until now, so that the new one can share its form.
        let made = self.build_solid(scene, recipe, matrix);
        let walker = self
            .walkers
            .remove(&id)
            .filter(|walker| made.as_ref().is_some_and(|it| it.recipe.node == walker.node));
        self.remove_solid(id);
        self.walkers.extend(walker.map(|walker| (id, walker)));
        let Some(mut solid) = made else { return };
        if let Some(form) = solid.form.as_ref().filter(|_| !solid.is_trigger()) {
            let collider = surface_of(id, &solid, form.shape.clone()).position(solid.mount.to_rapier());
            solid.handle =
                Some(self.rapier.insert_collider(collider, solid.recipe.carrier.map(|it| it.handle)));
        }
        self.unweighed.extend(solid.recipe.carrier.map(|carrier| carrier.node.slot()));
        self.solids.insert(id, solid);
        self.fit_solid(scene, id);
    }

    fn build_solid(&mut self, scene: &mut Scene, recipe: Recipe, matrix: &Affine3A) -> Option<Solid> {
        let (pose, stretch) = split(&recipe, matrix)?;
        let Recipe { collider, carrier, .. } = &recipe;
        let form = match collider.shape {
            _ if recipe.role == Role::Blocks => None,
            _ if is_of_meshes(collider) => {
                let is_dynamic = carrier.is_some_and(|carrier| carrier.kind == BodyKind::Dynamic);
                // Triangles have no inside, which a mass and a trigger both need.
                let is_hull = collider.shape == ColliderShape::Convex || is_dynamic || collider.trigger;
                Some(self.forms.of_meshes(&recipe.meshes, is_hull, &stretch)?)
            }
            _ => Some(Arc::new(Form::primitive(collider, &stretch)?)),
        };
        let groups =
            self.layers.groups(&collider.layer, collider.mask.as_deref()).unwrap_or_else(|problem| {
                warn(scene, recipe.holder, problem);
                Groups::ALL
            });
        let mount = self.mount(&recipe, pose);
        Some(Solid { recipe, form, groups, seen: *matrix, pose, stretch, mount, handle: None })
    }

    fn mount(&self, recipe: &Recipe, pose: Pose) -> Pose {
        recipe.carrier.map_or(pose, |carrier| pose.within(self.bodies[&carrier.node.slot()].pose))
    }

    fn place_solid(&mut self, scene: &mut Scene, id: SolidId, matrix: &Affine3A, is_from_step: bool) {
        let Some(solid) = self.solids.get(id) else { return };
        // New blocks make a world larger, and a body can turn under a collider that stays where it is.
        if solid.seen == *matrix && solid.recipe.role != Role::Blocks && solid.recipe.carrier.is_none() {
            return;
        }
        let Some((pose, stretch)) = split(&solid.recipe, matrix) else { return self.remove_solid(id) };
        let is_simulated = is_from_step && solid.kind() == BodyKind::Dynamic;
        if !is_simulated && !is_same_stretch(&solid.stretch, &stretch) {
            return self.make_solid(scene, id, solid.recipe.clone(), matrix);
        }
        let mount = if is_simulated { solid.mount } else { self.mount(&solid.recipe, pose) };
        let has_slipped = match solid.recipe.carrier {
            Some(_) => !mount
                .is_near(solid.mount, 1e-5 + rounding_at(pose.position) + mount.position.length() * 1e-5),
            None => mount != solid.mount,
        };
        let solid = self.solids.get_mut(id).expect("it was just found");
        let has_moved = std::mem::replace(&mut solid.seen, *matrix) != *matrix;
        solid.pose = pose;
        if has_slipped {
            solid.mount = mount;
            let (handle, carrier) = (solid.handle, solid.recipe.carrier);
            handle.into_iter().for_each(|handle| self.move_collider(handle, mount));
            self.unweighed.extend(carrier.map(|carrier| carrier.node.slot()));
            self.remount_patches(id);
        }
        if has_moved || self.solids[id].recipe.role == Role::Blocks {
            self.fit_solid(scene, id);
        }
    }

    pub(crate) fn move_collider(&mut self, handle: ColliderHandle, mount: Pose) {
        match self.rapier.colliders.get_mut(handle) {
            Some(collider) if collider.parent().is_some() => {
                collider.set_position_wrt_parent(mount.to_rapier())
            }
            Some(collider) => collider.set_position(mount.to_rapier()),
            None => {}
        }
    }

    /// Tells the hierarchy, the triggers and the patches that a solid is new or somewhere else.
    fn fit_solid(&mut self, scene: &Scene, id: SolidId) {
        let solid = &self.solids[id];
        let bounds = match &solid.form {
            Some(form) => bounds_of(&form.shape.compute_aabb(&solid.pose.to_rapier())),
            None => {
                self.patches.has_world_changed = true;
                bounds_of_blocks(scene, solid).unwrap_or_default()
            }
        };
        if self.solids.trigger_count > 0 && (solid.is_trigger() || solid.is_visitor()) {
            self.meetings.unchecked.insert(id as usize);
        }
        let margin = 1e-4 + rounding_at(bounds.min.abs().max(bounds.max.abs()).into());
        self.solids.set_bounds(id, if bounds.is_empty() { bounds } else { bounds.grown(margin) });
    }

    pub(crate) fn remove_solid(&mut self, id: SolidId) {
        let Some(solid) = self.solids.remove(id) else { return };
        solid.handle.into_iter().for_each(|handle| self.remove_collider(handle));
        self.unweighed.extend(solid.recipe.carrier.map(|carrier| carrier.node.slot()));
        self.drop_patches(id);
        self.walkers.remove(&id);
        self.meetings.unchecked.insert(id as usize);
    }

    pub(crate) fn remove_collider(&mut self, handle: ColliderHandle) {
        self.rapier.remove_collider(handle);
        self.has_litter = true;
    }
}

fn split(recipe: &Recipe, matrix: &Affine3A) -> Option<(Pose, Mat3)> {
    let is_centred = recipe.role == Role::Collider && !is_of_meshes(&recipe.collider);
    let center =
        if is_centred { matrix.transform_point3a(recipe.collider.center.into()) } else { matrix.translation };
    Pose::split(&Affine3A { translation: center, ..*matrix })
}

/// Its body's mass is worked out apart, so it has none of its own.
pub fn surface_of(id: SolidId, solid: &Solid, shape: SharedShape) -> ColliderBuilder {
    let Recipe { collider, role, .. } = &solid.recipe;
    let friction_rule =
        if *role == Role::Character { CoefficientCombineRule::Min } else { CoefficientCombineRule::Average };
    ColliderBuilder::new(shape)
        .density(0.0)
        .friction(collider.friction)
        .friction_combine_rule(friction_rule)
        .restitution(collider.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(solid.groups.to_rapier())
        .user_data(id.into())
}

fn bounds_of_blocks(scene: &Scene, solid: &Solid) -> Option<Bounds> {
    let shared = scene.shared_world(solid.recipe.node)?;
    let blocks = shared.blocks.chunk_bounds()?.blocks();
    // A fence reaches into the cell above its own.
    let [min, max] = [blocks.min, blocks.max + 2].map(|corner| (corner - shared.origin).as_vec3());
    Some(Bounds::new(min, max).transformed(&solid.seen))
}
