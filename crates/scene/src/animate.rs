//! Runs models' clips, and carries their poses to joint matrices, parts, attached nodes and parameters.
//!
//! A tick only moves each animator's clock. The pose is worked out when a frame or a ray needs it, unless it
//! moves nodes or sets their properties: game code can read those, and must see the same whether or not frames
//! are drawn.

use std::{collections::BTreeSet, sync::Arc};

use glam::Affine3A;
use maquette_animation::{AnimatedValue, BoundClip, EventKind, Pose};
use maquette_core::{BitSet, Handle};
use maquette_format::{Animation, Channel, Param, Result, Value, property};

use crate::{Node, Scene, draw::Palette, model::ModelInstance, model_cache::SharedModel};

/// A moment of a clip that the last tick passed.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The node whose model plays the clip.
    pub node: Handle<Node>,
    /// The clip's name; for a clip from another file, `FILE#clip/NAME`.
    pub clip: String,
    /// The event's name, or `None` when a clip that does not loop has reached its end.
    pub name: Option<String>,
    /// The clip's share of the pose, by which a game can pass over the footsteps of a faint clip.
    pub weight: f32,
}

/// The moving state of one model on one node.
pub struct Rigging {
    pub animator: maquette_animation::Animator,
    pub pose: Pose,
    /// By skin.
    pub palettes: Vec<Palette>,
    pub skinned_parts: Vec<Handle<Node>>,
    /// Children that have followed a joint; some may have stopped.
    followers: BTreeSet<u32>,
    /// The joints and the values that the last pose drove, which go back to rest once if the next does not.
    driven_joints: BitSet,
    driven_values: BitSet,
    /// Whether `pose` lags behind the animator.
    is_stale: bool,
}

impl Scene {
    /// The rigging of a node's model, which is made now if need be.
    pub(crate) fn rig(&mut self, holder: u32) -> Option<&mut Rigging> {
        let model = self.nodes[holder].model.as_mut()?;
        Some(model.rigging.get_or_insert_with(|| {
            self.unposed.insert(holder as usize);
            let lengths = (0..model.shared.skin_count).map(|skin| model.shared.rig.palette_len(skin));
            Rigging {
                animator: Default::default(),
                pose: Pose::new(&model.shared.rig),
                palettes: lengths
                    .map(|joints| Palette { start: self.frame.poses.allocate(joints * 3), joints })
                    .collect(),
                skinned_parts: Vec::new(),
                followers: BTreeSet::new(),
                driven_joints: BitSet::default(),
                driven_values: BitSet::default(),
                is_stale: true,
            }
        }))
    }

    /// The rigging, for a change to what it plays.
    pub(crate) fn wake(&mut self, holder: u32) -> Option<&mut Rigging> {
        self.rig(holder)?.is_stale = true;
        self.digests.stir(holder);
        self.playing.insert(holder as usize);
        self.unposed.insert(holder as usize);
        self.nodes[holder].rigging_mut()
    }

    /// Follows a change to the node's `animation`, whose clip is `clip`.
    pub(crate) fn start_animation(
        &mut self,
        holder: u32,
        old: Option<&Animation>,
        clip: Option<Arc<BoundClip>>,
    ) {
        let wanted = self.nodes[holder].desc.animation.clone().zip(clip);
        let Some(rigging) = (wanted.is_some() || old.is_some()).then(|| self.wake(holder)).flatten() else {
            return;
        };
        let Some((new, clip)) = wanted else { return rigging.animator.layer_mut(0).stop(0.0) };
        let layer = rigging.animator.layer_mut(0);
        let playback = match old.filter(|old| old.clip == new.clip).and_then(|_| layer.find_mut(&clip)) {
            Some(playback) => playback,
            None => layer.play(&clip, 0.0),
        };
        playback.set_looping(new.looping).set_speed(new.speed);
        // A time that was left alone is where the old clip had got to, not a wish.
        if old.is_none_or(|old| old.time != new.time) {
            playback.seek(new.time);
        }
        let time = playback.time();
        self.nodes[holder].desc.animation.iter_mut().for_each(|animation| animation.time = time);
    }

    /// Moves every tween and clip on.
    #[doc(hidden)]
    pub fn advance(&mut self, seconds: f32) {
        self.advance_tweens(seconds);
        self.animation_events.clear();
        let mut idle = Vec::new();
        for slot in self.playing.iter() {
            self.digests.stir(slot as u32);
            let handle = self.nodes.handle(slot as u32);
            let Node { model, desc, .. } = &mut self.nodes[slot as u32];
            let Some(ModelInstance { shared, rigging: Some(Rigging { animator, is_stale, .. }), .. }) =
                model.as_deref_mut()
            else {
                idle.push(slot);
                continue;
            };
            if animator.advance(seconds) {
                *is_stale = true;
                self.unposed.insert(slot);
            }
            if let Some((animation, playback)) =
                desc.animation.as_mut().zip(animator.layer(0).and_then(|layer| layer.current()))
            {
                animation.time = playback.time();
            }
            self.animation_events.extend(animator.events().iter().map(|event| AnimationEvent {
                node: handle,
                clip: shared.clip_name(&event.clip),
                name: if let EventKind::Named(name) = &event.kind { Some(name.to_string()) } else { None },
                weight: event.weight,
            }));
            if animator.is_idle() {
                idle.push(slot);
            }
        }
        idle.into_iter().for_each(|slot| _ = self.playing.remove(slot));
        self.pose_readable_models();
    }

    /// Does the part of an update that game code could notice, so that it does not matter whether a frame follows.
    #[doc(hidden)]
    pub fn settle(&mut self) {
        self.take_replaced_assets();
        self.pose_readable_models();
    }

    fn pose_readable_models(&mut self) {
        self.pose_models_where(|shared, rigging| {
            shared.any_part_takes_pose
                || !rigging.followers.is_empty()
                || rigging.pose.values().len() > 0
                || rigging.animator.drives_values()
        });
    }

    /// The events that clips passed in the last tick.
    pub fn animation_events(&self) -> &[AnimationEvent] {
        &self.animation_events
    }

    /// The matrix from a joint of the node's model to world space, in the present pose.
    pub fn joint_transform(&mut self, node: Handle<Node>, joint: &str) -> Result<Affine3A> {
        let holder = self.slot(node)?;
        let joint = self.shared_model(holder)?.joint(joint)?;
        self.rig(holder);
        self.update();
        let in_model = self.nodes[holder].rigging().map(|rigging| rigging.pose.in_model()[joint]);
        Ok(self.frame.transforms.world(holder) * in_model.unwrap_or_default())
    }

    /// The place in its parent of the joint that a node follows.
    pub(crate) fn joint_matrix(&self, slot: u32) -> Option<Affine3A> {
        let (name, parent) = (self.nodes[slot].desc.joint.as_ref()?, &self.nodes[self.tree.parent(slot)?]);
        Some(parent.rigging()?.pose.in_model()[parent.model.as_ref()?.shared.rig.find(name)?])
    }

    /// Places a node whose transform, joint or parent has changed.
    pub(crate) fn follow_joint(&mut self, slot: u32) {
        if let Some((name, parent)) = self.nodes[slot].desc.joint.as_ref().zip(self.tree.parent(slot)) {
            match self.shared_model(parent).and_then(|shared| shared.joint(name)) {
                // Until now, the pose was current only if a frame had been drawn.
                Ok(_) => {
                    if self
                        .rig(parent)
                        .is_some_and(|rigging| rigging.followers.insert(slot) && rigging.is_stale)
                    {
                        self.pose_model(parent);
                    }
                }
                Err(problem) => self.frame.problems.report(problem.within(self.nodes[slot].label())),
            }
        }
        self.place(slot);
    }

    pub(crate) fn pose_models(&mut self) {
        self.pose_models_where(|_, _| true);
    }

    fn pose_models_where(&mut self, is_due: impl Fn(&SharedModel, &Rigging) -> bool) {
        let unposed = std::mem::take(&mut self.unposed);
        for holder in unposed.iter().map(|holder| holder as u32) {
            if let Some(ModelInstance { shared, rigging: Some(rigging), .. }) =
                self.nodes[holder].model.as_deref()
                && rigging.is_stale
                && is_due(shared, rigging)
            {
                self.pose_model(holder);
            }
        }
        self.unposed = unposed;
    }

    fn pose_model(&mut self, holder: u32) {
        let Some(model) = self.nodes[holder].model.as_mut() else { return };
        let (rig, Some(rigging)) = (&model.shared.rig, &mut model.rigging) else { return };
        rigging.is_stale = false;
        rigging.animator.evaluate(rig, &mut rigging.pose);
        for (skin, palette) in rigging.palettes.iter().enumerate() {
            rigging.pose.write_palette(
                rig,
                skin,
                self.frame.poses.rows_mut(palette.start, palette.joints * 3).as_chunks_mut().0,
            );
        }

        // Most characters are a skin and nothing else, and are done here.
        let moves_parts = model.shared.any_part_takes_pose;
        if moves_parts || rigging.pose.values().len() > 0 {
            let (shared, mut rigging) =
                (model.shared.clone(), model.rigging.take().expect("it was just posed"));
            self.move_parts(holder, &shared, &mut rigging);
            for (index, value) in rigging.pose.values().enumerate() {
                let was_driven = rigging.driven_values.remove(index);
                if value.weight > 0.0 {
                    rigging.driven_values.insert(index);
                }
                if was_driven || value.weight > 0.0 {
                    self.drive(holder, &shared, &value).unwrap_or_else(|problem| {
                        self.frame.problems.report_once((shared.asset.id(), value.name), || {
                            problem.in_file(shared.asset.name()).warning()
                        });
                    });
                }
            }
            self.nodes[holder].model.as_mut().expect("it was just posed").rigging = Some(rigging);
        }

        let mut next = 0;
        while let Some(&slot) =
            self.nodes[holder].rigging().and_then(|rigging| rigging.followers.range(next..).next())
        {
            if self.nodes.at(slot).is_some_and(|node| node.desc.joint.is_some())
                && self.tree.parent(slot) == Some(holder)
            {
                self.place(slot);
            } else {
                self.nodes[holder]
                    .rigging_mut()
                    .into_iter()
                    .for_each(|rigging| _ = rigging.followers.remove(&slot));
            }
            next = slot + 1;
        }
    }

    fn move_parts(&mut self, holder: u32, shared: &SharedModel, rigging: &mut Rigging) {
        let Rigging { pose, driven_joints, .. } = rigging;
        pose.moved().iter().for_each(|joint| driven_joints.insert(joint));
        for joint in driven_joints
            .iter()
            .filter(|&joint| shared.parts[joint].as_ref().is_some_and(|part| part.takes_pose))
        {
            if let Some(slot) = self.part(holder, joint) {
                let (local, desc) = (pose.locals()[joint], &mut self.nodes[slot].desc);
                (desc.position, desc.rotation, desc.scale) =
                    (local.position.into(), local.rotation, local.scale.into());
                self.place(slot);
            }
        }
        driven_joints.clear();
        pose.moved().iter().for_each(|joint| driven_joints.insert(joint));
    }

    /// Applies an animated morph, parameter or property, blended with what the model has at rest.
    fn drive(&mut self, holder: u32, shared: &SharedModel, value: &AnimatedValue) -> Result<()> {
        let blended = |resting: Option<&Param>| {
            let Some(resting) = resting.filter(|resting| resting.numbers().len() == value.value.len()) else {
                return Param::from_numbers(value.value).filter(|_| value.weight > 0.0);
            };
            let mut numbers = [0.0; 16];
            let numbers = &mut numbers[..value.value.len()];
            numbers.copy_from_slice(resting.numbers());
            value.blend_into(numbers);
            Param::from_numbers(numbers)
        };
        let Some(joint) = value.joint else {
            let is_fading = 0.0 < value.weight && value.weight < 1.0;
            let resting = shared.slots.iter().filter(|_| is_fading).find_map(|stack| {
                let name = value.name.strip_prefix(stack.slot.as_deref()?)?.strip_prefix('/')?;
                let set = self.param(self.nodes.handle(holder), name).map(|(param, _)| param);
                set.or_else(|| stack.own_param(name, &mut self.assets))
            });
            self.write_param(holder, value.name, blended(resting.as_ref()));
            return Ok(());
        };
        let Some((slot, part)) = self.part(holder, joint).zip(shared.parts[joint].as_ref()) else {
            return Ok(());
        };
        match value.channel {
            Channel::Param => {
                let param = blended(part.desc.params.get(value.name));
                for heir in shared.heirs(joint, value.name) {
                    if let Some(slot) = self.part(holder, heir) {
                        self.write_param(slot, value.name, param.clone());
                    }
                }
                self.write_param(slot, value.name, param);
            }
            Channel::Property => {
                let resting = property::get(&part.desc, &value.name.split('.').collect::<Vec<_>>());
                let param = blended(resting.as_ref().and_then(Param::from_numeric).as_ref());
                self.set_by_slot(
                    slot,
                    value.name,
                    param.as_ref().map_or(Value::Nil, property::Property::to_value),
                )?;
            }
            _ => self.undress(slot),
        }
        Ok(())
    }

    /// Fits the boxes of the skins that were just posed.
    pub(crate) fn fit_skins(&mut self) {
        for rigging in self.unposed.iter().filter_map(|holder| self.nodes[holder as u32].rigging()) {
            for part in rigging
                .skinned_parts
                .iter()
                .filter(|&&part| self.nodes.get(part).is_some())
                .map(|part| part.slot())
            {
                let mut next = crate::tree::some(self.frame.transforms.passenger(part));
                while let Some(instance) = next {
                    self.drawing.reshape(instance, &mut self.frame);
                    next = self.drawing.next(instance);
                }
            }
        }
        self.unposed.clear();
    }
}
