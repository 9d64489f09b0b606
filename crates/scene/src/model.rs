//! A model on a node: its objects as nodes below that one, and its material slots.

use std::sync::Arc;

use maquette_assets::Asset;
use maquette_core::Handle;
use maquette_format::{Model, Problem, ProblemKind, Result, limits, nearest_name};
use maquette_frame::FrameData;

use crate::{Node, Scene, animate::Rigging, draw::load_material, model_cache::SharedModel};

pub struct ModelInstance {
    pub shared: Arc<SharedModel>,
    /// By node of the model. Game code may have removed any of them.
    pub parts: Vec<Option<Handle<Node>>>,
    /// Made when the model is first posed.
    pub rigging: Option<Rigging>,
}

impl ModelInstance {
    /// Frees its joint matrices, and returns the parts, which must be removed.
    pub fn release(self, frame: &mut FrameData) -> impl Iterator<Item = Handle<Node>> + use<> {
        let palettes = self.rigging.iter().flat_map(|rigging| &rigging.palettes);
        palettes.for_each(|palette| frame.poses.free(palette.start, palette.joints * 3));
        self.parts.into_iter().flatten()
    }
}

impl Scene {
    /// The model that a node shows.
    pub fn model(&self, node: Handle<Node>) -> Option<&Asset<Model>> {
        Some(&self.nodes.get(node)?.model.as_ref()?.shared.asset)
    }

    pub(crate) fn check_room_for(&self, slot: u32, model: &SharedModel) -> Result<()> {
        let fits = self.transforms.depth(slot) + model.height < limits::NODE_DEPTH;
        if fits && self.nodes.len() + model.parts.len() <= limits::NODES {
            return Ok(());
        }
        let cause = format!(
            "with it the scene would pass {} nodes, or {} in depth",
            limits::NODES,
            limits::NODE_DEPTH
        );
        Err(Problem::new(ProblemKind::Limit, cause, "use fewer or flatter nodes").in_file(model.asset.name()))
    }

    pub(crate) fn set_model(&mut self, holder: u32, shared: Option<Arc<SharedModel>>) -> Result<()> {
        if let Some(old) = self.nodes[holder].model.take() {
            old.release(&mut self.frame).for_each(|part| _ = self.despawn(part));
        }
        let followers: Vec<_> = self.tree.children(holder).collect();
        if let Some(shared) = shared {
            let parts = vec![None; shared.parts.len()];
            self.nodes[holder].model =
                Some(Box::new(ModelInstance { shared: shared.clone(), parts, rigging: None }));
            (0..shared.parts.len()).try_for_each(|index| self.add_part(holder, &shared, index))?;
        }
        followers.into_iter().for_each(|child| self.follow_joint(child));
        Ok(())
    }

    pub(crate) fn part(&self, holder: u32, index: usize) -> Option<u32> {
        let part = self.nodes[holder].model.as_ref()?.parts[index]?;
        self.contains(part).then(|| part.slot())
    }

    fn add_part(&mut self, holder: u32, shared: &SharedModel, index: usize) -> Result<()> {
        let (Some(part), source) = (&shared.parts[index], &shared.model.nodes[index]) else { return Ok(()) };
        let parent = part.parent.and_then(|parent| self.part(holder, parent as usize)).unwrap_or(holder);
        let slot = self.add_empty_node(Some(parent), Some(holder))?;
        self.nodes[slot].index_in_model = index as u32;
        let handle = self.nodes.handle(slot);
        self.nodes[holder].model.iter_mut().for_each(|model| model.parts[index] = Some(handle));
        self.apply(slot, part.desc.clone())?;

        let palette = source.skin.and_then(|skin| {
            let rigging = self.rig(holder)?;
            rigging.skinned_parts.push(handle);
            Some(rigging.palettes[skin as usize])
        });
        for piece in &source.parts {
            let first = self.drawing.add(
                slot,
                &shared.meshes[piece.mesh as usize],
                self.transforms.passenger(slot),
                &mut self.frame,
            );
            self.transforms.set_passenger(slot, first);
            let instance = &mut self.drawing.instances[first];
            instance.slot = Some((piece.slot, shared.slots[piece.slot as usize].clone()));
            (instance.palette, instance.resting_weights) = (palette, source.morph_weights.clone());
        }
        Ok(())
    }

    /// Gives the model's meshes the materials that the node's `materials` put in their slots.
    pub(crate) fn fill_slots(&mut self, holder: u32) {
        let node = &self.nodes[holder];
        let Some(shared) = node.model.as_ref().map(|model| model.shared.clone()) else { return };
        let mut stacks = shared.slots.clone();
        for (name, material) in node.desc.materials.iter() {
            let exact = shared.model.slot_names().position(|slot| slot == name);
            let Some(slot) =
                exact.or_else(|| shared.model.slot_names().position(|slot| slot.eq_ignore_ascii_case(name)))
            else {
                let nearest = nearest_name(name, shared.model.slot_names());
                let fix = nearest.map_or("`maquette inspect` lists its slots".into(), |nearest| {
                    format!("did you mean {nearest:?}?")
                });
                let problem = Problem::new(
                    ProblemKind::NotFound,
                    format!("the model has no material slot {name:?}"),
                    fix,
                );
                self.frame.problems.report(problem.in_file(shared.asset.name()));
                continue;
            };
            stacks[slot] = shared.slots[slot].clone();
            Arc::make_mut(&mut stacks[slot]).layers.push(load_material(
                material,
                &mut self.assets,
                &mut self.frame.problems,
            ));
        }

        let parts: Vec<_> = (0..shared.parts.len()).filter_map(|index| self.part(holder, index)).collect();
        for part in parts {
            for instance in self.instances_of(part).collect::<Vec<_>>() {
                if let Some((slot, stack)) = &mut self.drawing.instances[instance].slot {
                    *stack = stacks[*slot as usize].clone();
                }
            }
            self.undress(part);
        }
    }
}
