//! A model on a node: its objects as nodes below that one, and its material slots.

use std::{borrow::Cow, sync::Arc};

use maquette_assets::Asset;
use maquette_core::Handle;
use maquette_format::{
    AssetName, Model, Named, NodeDesc, Override, Problem, ProblemKind, Result, limits, nearest_name,
};
use maquette_frame::FrameData;

use crate::{
    Node, Scene,
    animate::Rigging,
    draw::{MaterialStack, load_material},
    model_cache::SharedModel,
};

pub struct ModelInstance {
    pub shared: Arc<SharedModel>,
    /// By node of the model. Game code may have removed any of them.
    pub parts: Vec<Option<Handle<Node>>>,
    /// Those that the parts have been given.
    overrides: Named<Override>,
    /// Made when the model is first posed.
    pub rigging: Option<Rigging>,
}

impl ModelInstance {
    /// What the model and the overrides say of one of its objects.
    fn written(&self, index: usize) -> Option<Cow<'_, NodeDesc>> {
        let desc = &self.shared.parts[index].as_ref()?.desc;
        Some(self.overrides.get(&desc.name).map_or(Cow::Borrowed(desc), |own| Cow::Owned(own.over(desc))))
    }

    fn parent_name(&self, index: usize) -> Option<&str> {
        Some(self.shared.rig.name(self.shared.parts[index].as_ref()?.parent? as usize))
    }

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
        let fits = self.frame.transforms.depth(slot) + model.height < limits::NODE_DEPTH;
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

    /// Where the node had another version of the same model, or other overrides, its objects keep their handles
    /// by name and its clips play on.
    pub(crate) fn set_model(&mut self, holder: u32, shared: Option<Arc<SharedModel>>) -> Result<()> {
        self.tracking.stir(holder);
        let mut old = self.nodes[holder].model.take();
        if let Some(shared) = shared {
            let mut same = old.as_deref_mut().filter(|old| old.shared.asset == shared.asset);
            let (parts, overrides) =
                (vec![None; shared.parts.len()], self.nodes[holder].desc.overrides.clone());
            self.nodes[holder].model =
                Some(Box::new(ModelInstance { shared: shared.clone(), parts, overrides, rigging: None }));
            (0..shared.parts.len())
                .try_for_each(|index| self.add_part(holder, &shared, index, same.as_deref_mut()))?;
            same.into_iter().for_each(|same| self.carry_clips(holder, &shared, same));
        }
        if let Some(old) = old {
            old.release(&mut self.frame).for_each(|part| _ = self.despawn(part));
        }
        let followers: Vec<_> = self.tree.children(holder).collect();
        followers.into_iter().for_each(|child| self.follow_joint(child));
        Ok(())
    }

    fn carry_clips(&mut self, holder: u32, shared: &SharedModel, old: &mut ModelInstance) {
        let Some(mut animator) = old.rigging.as_mut().map(|old| std::mem::take(&mut old.animator)) else {
            return;
        };
        let mut stopped = Vec::new();
        animator.rebind(&old.shared.rig, &shared.rig, |bound| {
            let name = old.shared.asset_of(bound)?;
            let part = AssetName::new(name.name());
            // It is still loaded, though its file no longer has it.
            if old.shared.model.clips.contains(&part) && !shared.model.clips.contains(&part) {
                // A clip that `animation` names is looked up again, with an error of its own.
                let (clip, animation) =
                    (old.shared.clip_name(bound), self.nodes[holder].desc.animation.as_ref());
                let is_named =
                    |typed: &str| typed.starts_with('@') || old.shared.model.clip_named(typed) == Some(&part);
                if !animation.is_some_and(|named| is_named(&named.clip)) {
                    let cause = format!("it no longer has the clip {clip:?}, which stops");
                    let problem = Problem::new(
                        ProblemKind::NotFound,
                        cause,
                        "play another, or export it with that clip",
                    );
                    self.frame.problems.report(problem.warning().in_file(shared.asset.name()));
                }
                stopped.push(bound.clone());
                return None;
            }
            shared.clip(name.name(), &mut self.assets, &mut self.frame.problems).ok()
        });
        self.wake(holder).expect("the node has a model").animator = animator;
        let moved = stopped.iter().flat_map(|bound| &bound.clip().curves);
        moved
            .filter_map(|curve| shared.rig.find(&curve.node))
            .for_each(|index| self.rest_part(holder, index));
    }

    /// Puts an object back where the model and the overrides have it.
    fn rest_part(&mut self, holder: u32, index: usize) {
        let rest =
            self.nodes[holder].model.as_ref().and_then(|model| Some(model.written(index)?.transform()));
        if let Some((part, rest)) = self.part(holder, index).zip(rest) {
            _ = self.edit(self.nodes.handle(part), |desc| {
                (desc.position, desc.rotation, desc.scale) = (rest.position, rest.rotation, rest.scale);
            });
        }
    }

    pub(crate) fn part(&self, holder: u32, index: usize) -> Option<u32> {
        let part = self.nodes[holder].model.as_ref()?.parts[index]?;
        self.contains(part).then(|| part.slot())
    }

    /// Takes the object's node from `old` if it has one there.
    fn add_part(
        &mut self,
        holder: u32,
        shared: &SharedModel,
        index: usize,
        old: Option<&mut ModelInstance>,
    ) -> Result<()> {
        let (Some(part), source) = (&shared.parts[index], &shared.model.nodes[index]) else { return Ok(()) };
        let parent = part.parent.and_then(|parent| self.part(holder, parent as usize)).unwrap_or(holder);
        let new = self.nodes[holder].model.as_ref().expect("the model was just set");
        let wanted = new.written(index).map(Cow::into_owned).unwrap_or_default();
        let earlier = old.and_then(|old| {
            let at = old.shared.rig.find(&source.name)?;
            let moved = old.parent_name(at) != new.parent_name(index);
            Some((old.parts[at].take()?, old.written(at)?.into_owned(), moved))
        });
        let (handle, given) = match earlier {
            Some((removed, ..)) if !self.contains(removed) => (removed, None),
            Some((kept, given, moved)) => {
                let first = self.frame.transforms.passenger(kept.slot());
                let others = self.drawing.remove(first, |instance| instance.slot.is_some(), &mut self.frame);
                self.frame.transforms.set_passenger(kept.slot(), others);
                if moved && let Err(problem) = self.set_parent(kept, self.nodes.handle(parent)) {
                    self.frame.problems.report(problem.in_file(shared.asset.name()));
                }
                (kept, Some(given))
            }
            None => {
                let slot = self.add_empty_node(Some(parent), Some(holder))?;
                (self.nodes.handle(slot), Some(NodeDesc::new()))
            }
        };
        self.nodes[holder].model.iter_mut().for_each(|model| model.parts[index] = Some(handle));
        let (slot, Some(given)) = (handle.slot(), given) else { return Ok(()) };
        self.nodes[slot].index_in_model = index as u32;
        if let Err(problem) = self.follow_desc(slot, &given, &wanted) {
            let context = format!("{}: the override of {:?}", self.nodes[holder].label(), source.name);
            self.frame.problems.report(problem.within(context));
            self.follow_desc(slot, &given, &part.desc)?;
        }

        if wanted.mesh.is_some() && self.nodes[slot].desc.mesh.is_some() {
            return Ok(());
        }
        let palette = source.skin.and_then(|skin| {
            let rigging = self.rig(holder)?;
            rigging.skinned_parts.push(handle);
            Some(rigging.palettes[skin as usize])
        });
        for piece in &source.parts {
            let first = self.drawing.add(
                slot,
                &shared.meshes[piece.mesh as usize],
                self.frame.transforms.passenger(slot),
                &mut self.frame,
            );
            self.frame.transforms.set_passenger(slot, first);
            let instance = &mut self.drawing.instances[first];
            instance.slot = Some((piece.slot, shared.slots[piece.slot as usize].clone()));
            instance.palette = palette;
            instance.set_resting_weights(&source.morph_weights);
        }
        Ok(())
    }

    /// Gives the model's meshes the materials that the node's `materials`, and then each object's, put in their slots.
    pub(crate) fn fill_slots(&mut self, holder: u32) {
        let Some(shared) = self.nodes[holder].model.as_ref().map(|model| model.shared.clone()) else {
            return;
        };
        let stacks = self.replace_slots(holder, &shared, &shared.slots);
        let parts: Vec<_> = (0..shared.parts.len()).filter_map(|index| self.part(holder, index)).collect();
        for part in parts {
            let desc = &self.nodes[part].desc;
            let has_own = !desc.materials.is_empty() && desc.model.is_none();
            let own = has_own.then(|| self.replace_slots(part, &shared, &stacks));
            for instance in self.instances_of(part).collect::<Vec<_>>() {
                if let Some((slot, stack)) = &mut self.drawing.instances[instance].slot {
                    *stack = own.as_ref().unwrap_or(&stacks)[*slot as usize].clone();
                }
            }
            self.undress(part);
        }
    }

    /// The model's slots, `below`, with the node's `materials` on top.
    fn replace_slots(
        &mut self,
        node: u32,
        shared: &SharedModel,
        below: &[Arc<MaterialStack>],
    ) -> Vec<Arc<MaterialStack>> {
        let mut stacks = below.to_vec();
        for (name, material) in self.nodes[node].desc.materials.iter() {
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
            stacks[slot] = below[slot].clone();
            Arc::make_mut(&mut stacks[slot]).layers.push(load_material(
                material,
                &mut self.assets,
                &mut self.frame.problems,
            ));
        }
        stacks
    }
}
