//! Reading and changing a node's properties, by type or by name.

use maquette_core::Handle;
use maquette_format::{
    NodeDesc, Param, Problem, Ref, Result, Value,
    property::{self, Misfit, Property},
};

use crate::{
    Node, Scene,
    draw::load_material,
    node::{HeldImages, changes_looks},
};

impl Scene {
    /// A node's own properties, without what it inherits.
    pub fn desc(&self, node: Handle<Node>) -> Option<&NodeDesc> {
        self.nodes.get(node).map(|node| &node.desc)
    }

    /// Changes any of a node's properties. If the result is refused, the node stays as it was.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let door = scene.spawn(NodeDesc::new().mesh("builtin:cube"))?;
    /// scene.edit(door, |door| door.visible = false)?;
    /// assert!(scene.bounds(door).is_empty());
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn edit(&mut self, node: Handle<Node>, change: impl FnOnce(&mut NodeDesc)) -> Result<()> {
        let slot = self.slot(node)?;
        let mut desc = self.nodes[slot].desc.clone();
        change(&mut desc);
        self.apply(slot, desc)
    }

    /// A property by the name that it has in a level, such as `"position"` or `"light.intensity"`.
    pub fn get(&self, node: Handle<Node>, path: &str) -> Result<Value> {
        let steps: Vec<_> = path.split('.').collect();
        let desc = &self.nodes[self.slot(node)?].desc;
        property::get(desc, &steps).ok_or_else(|| {
            // Setting finds the step that is wrong, and the nearest name for it.
            let unknown = property::set(&mut desc.clone(), path, Value::Nil).err();
            unknown.unwrap_or_else(|| {
                Problem::from(Misfit::new(format!("`{path}` is not a property"), "check its name"))
            })
        })
    }

    /// Sets a property by the name that it has in a level. [`Value::Nil`] unsets one that is optional.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let lamp = scene.spawn(NodeDesc::new().light(Light::point(10.0)))?;
    /// scene.set(lamp, "light.intensity", 25)?;
    /// assert_eq!(scene.get(lamp, "light.intensity")?.as_number(), Some(25.0));
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn set(&mut self, node: Handle<Node>, path: &str, value: impl Into<Value>) -> Result<()> {
        self.set_by_slot(self.slot(node)?, path, value.into())
    }

    pub(crate) fn set_by_slot(&mut self, slot: u32, path: &str, value: Value) -> Result<()> {
        let mut desc = self.nodes[slot].desc.clone();
        property::set(&mut desc, path, value)?;
        // Scripts set a score's text in every tick, which must not lay the HUD out again.
        if desc == self.nodes[slot].desc { Ok(()) } else { self.apply(slot, desc) }
    }

    /// Makes `desc` the node's properties, or leaves the node as it was.
    pub(crate) fn apply(&mut self, slot: u32, desc: NodeDesc) -> Result<()> {
        let old = self.apply_own(slot, desc)?;
        let new = &self.nodes[slot].desc;
        let (overrides_changed, model_changed) = (old.overrides != new.overrides, old.model != new.model);
        let inside_changed = overrides_changed || old.construct != new.construct;
        if inside_changed && let Err(problem) = self.unfold(slot) {
            _ = self.apply_own(slot, old).and_then(|_| self.unfold(slot));
            return Err(problem);
        }
        if inside_changed || model_changed {
            self.warn_of_stray_overrides(slot);
        }
        Ok(())
    }

    /// Applies all but the construct, and returns the old properties. All that can fail comes before the first
    /// change.
    fn apply_own(&mut self, slot: u32, mut desc: NodeDesc) -> Result<NodeDesc> {
        desc.check()?;
        let old = &self.nodes[slot].desc;
        if desc.rotation != old.rotation {
            desc.rotation = desc.rotation.normalize();
        }
        let (mesh_changed, model_changed) = (old.mesh != desc.mesh, old.model != desc.model);
        let mesh =
            desc.mesh.as_ref().filter(|_| mesh_changed).map(|mesh| self.assets.load(mesh)).transpose()?;
        if let Some(mesh) =
            mesh.as_ref().filter(|mesh| desc.mesh.as_ref().map(Ref::as_str) == Some(mesh.name()))
        {
            // One copy of the name serves all of its nodes.
            desc.mesh = Some(mesh.into());
        }
        let model = match &desc.model {
            Some(name) if model_changed => {
                Some(self.models.load(name, &mut self.assets, &mut self.frame.problems)?)
            }
            Some(_) => self.nodes[slot].model.as_ref().map(|instance| instance.shared.clone()),
            None => None,
        };
        let animation_changed = model_changed || old.animation != desc.animation;
        let clip = match (&model, &desc.animation) {
            (Some(model), Some(animation)) if animation_changed => {
                let clip = model.clip(&animation.clip, &mut self.assets, &mut self.frame.problems);
                clip.map_err(|problem| self.frame.problems.report(problem)).ok()
            }
            _ => None,
        };
        if let Some(model) = model.as_ref().filter(|_| model_changed) {
            self.check_room_for(slot, model)?;
        }
        let world_changed = self.nodes[slot].desc.voxels != desc.voxels;
        let world = desc
            .voxels
            .as_ref()
            .filter(|_| world_changed)
            .map(|name| self.acquire_world(name.name()))
            .transpose()?;

        let renamed = (&self.nodes[slot].desc.name, &self.nodes[slot].desc.tags) != (&desc.name, &desc.tags);
        let node = &mut self.nodes[slot];
        if renamed {
            self.directory.forget_name(node);
        }
        let old = std::mem::replace(&mut node.desc, desc);
        if renamed {
            self.directory.list_name(node, slot);
        }
        let new = &node.desc;
        if old.material != new.material {
            let load = |name| load_material(name, &mut self.assets, &mut self.frame.problems);
            node.material = new.material.as_ref().map(load);
        }
        if new.light.is_some() {
            self.lights.insert(slot as usize);
        } else {
            self.lights.remove(slot as usize);
        }
        let restyled = changes_looks(&old, new);
        let parts_changed = model_changed || old.overrides != new.overrides;
        let slots_changed = parts_changed || old.materials != new.materials;
        let moved = old.transform() != new.transform() || old.joint != new.joint;
        if old.camera != new.camera
            && self.cameras.set(slot, node, &mut self.assets, &mut self.drawing.looks, &mut self.frame)
        {
            self.undress(slot);
        }
        if moved {
            self.follow_joint(slot);
        }
        if restyled {
            self.hold_images(slot);
            self.undress(slot);
        }
        if mesh_changed {
            let kept = self.drawing.remove(
                self.frame.transforms.passenger(slot),
                |instance| instance.slot.is_none() && !instance.is_world(),
                &mut self.frame,
            );
            let first = mesh.map_or(kept, |mesh| self.drawing.add(slot, &mesh, kept, &mut self.frame));
            self.frame.transforms.set_passenger(slot, first);
        }
        if world_changed {
            self.set_world(slot, world);
        }
        if parts_changed {
            self.set_model(slot, model)?;
        }
        if slots_changed {
            self.fill_slots(slot);
        }
        if let Some(holder) =
            self.nodes[slot].part_of.filter(|_| old.materials != self.nodes[slot].desc.materials)
        {
            self.fill_slots(holder);
        }
        if mesh_changed || model_changed || !old.morphs.names().eq(self.nodes[slot].desc.morphs.names()) {
            self.check_morphs(slot);
        }
        if animation_changed {
            self.start_animation(slot, old.animation.as_deref().filter(|_| !model_changed), clip);
        }
        if old.particles != self.nodes[slot].desc.particles {
            self.follow_particles(slot, old.particles.as_deref());
        }
        self.touch(slot, Some(&old));
        self.digests.edit(slot);
        let new = &self.nodes[slot].desc;
        if (new.visible && !old.visible) || new.joint != old.joint {
            self.trails.snap(slot);
        }
        self.tracking.stir(slot);
        Ok(old)
    }

    /// Loads the images and fonts that a node names now, so that they outlive the handles that game code holds.
    pub(crate) fn hold_images(&mut self, slot: u32) {
        let desc = &self.nodes[slot].desc;
        let in_params = desc.params.iter().map(|(_, param)| param).filter_map(Param::texture);
        let textures = in_params.chain(desc.textures.iter().map(|(_, texture)| texture));
        let textures = textures.chain(desc.particles.iter().flat_map(|particles| &particles.texture));
        // One that fails is reported when a shader asks for it.
        let images =
            textures.map(|texture| &texture.image).chain(desc.image.iter().map(|image| &image.source));
        let mut held = Vec::from_iter(images.filter_map(|image| Some(self.assets.load(image).ok()?.held())));
        let fonts = desc.text.iter().flat_map(|text| &text.font).take(maquette_format::limits::TEXT_FONTS);
        held.extend(fonts.filter_map(|font| Some(self.assets.load(font).ok()?.held())));
        self.nodes[slot].images = HeldImages::of(held);
    }
}
