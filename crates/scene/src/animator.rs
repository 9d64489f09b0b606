//! Game code's control of a model's clips.

use std::sync::Arc;

use glam::{Quat, Vec3};
use maquette_animation::{BoundClip, Layer, Mask, Playback};
use maquette_core::Handle;
use maquette_format::{Animation, Problem, ProblemKind, Result};

use crate::{Node, Scene, animate::Rigging, model_cache::SharedModel};

/// Plays clips on one layer of a node's model. Clips are named as in [`Animation::clip`].
///
/// Layer 0 is the node's `animation` property. Higher layers cover lower ones, by their weight and within their mask.
///
/// ```no_run
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// scene.assets().mount(".maquette/cooked")?;
/// let hero = scene.spawn(NodeDesc::new().model("hero.glb"))?;
/// let mut animator = scene.animator(hero)?;
/// animator.play("Walk", 0.2)?.speed(1.5).add_event("Walk", "step", 0.25)?;
/// animator.layer(1).mask(&["Spine"])?.play("Wave", 0.1)?;
/// # Ok::<(), Problem>(())
/// ```
pub struct Animator<'a> {
    scene: &'a mut Scene,
    holder: u32,
    shared: Arc<SharedModel>,
    layer: u32,
}

impl Scene {
    /// Controls the clips of a node's model, starting on layer 0.
    pub fn animator(&mut self, node: Handle<Node>) -> Result<Animator<'_>> {
        let holder = self.slot(node)?;
        Ok(Animator { shared: self.shared_model(holder)?.clone(), scene: self, holder, layer: 0 })
    }

    pub(crate) fn shared_model(&self, holder: u32) -> Result<&Arc<SharedModel>> {
        let node = &self.nodes[holder];
        node.model.as_ref().map(|model| &model.shared).ok_or_else(|| {
            Problem::new(
                ProblemKind::NotFound,
                format!("{} has no model", node.label()),
                "use the node that has the `model`",
            )
        })
    }
}

impl Animator<'_> {
    fn rigging(&mut self) -> &mut Rigging {
        self.scene.wake(self.holder).expect("the node has a model")
    }

    fn own_layer(&mut self) -> &mut Layer {
        let layer = self.layer;
        self.rigging().animator.layer_mut(layer)
    }

    fn bind(&mut self, clip: &str) -> Result<Arc<BoundClip>> {
        self.shared.clip(clip, &mut self.scene.assets, &mut self.scene.frame.problems)
    }

    fn current(&self) -> Option<&Playback> {
        self.scene.nodes[self.holder].rigging()?.animator.layer(self.layer)?.current()
    }

    /// Keeps the node's `animation` property true; `clip` is the name of a clip that has just taken over.
    fn publish(&mut self, clip: Option<&str>) -> &mut Self {
        if self.layer == 0 {
            let now =
                self.current().map(|playback| (playback.time(), playback.speed(), playback.is_looping()));
            let animation = &mut self.scene.nodes[self.holder].desc.animation;
            let named = clip.map(|clip| Box::new(Animation::new(clip))).or(animation.take());
            *animation = named.zip(now).map(|(mut named, now)| {
                (named.time, named.speed, named.looping) = now;
                named
            });
        }
        self
    }

    fn change_current(&mut self, change: impl FnOnce(&mut Playback) -> &mut Playback) -> &mut Self {
        self.own_layer().current_mut().map(change);
        self.publish(None)
    }

    /// Turns to another layer, for the calls that follow.
    pub fn layer(&mut self, layer: u32) -> &mut Self {
        self.layer = layer;
        self
    }

    /// Cross-fades to a clip over `fade` seconds, and loops it. If it is playing already it carries on, so this
    /// can be called every tick.
    pub fn play(&mut self, clip: &str, fade: f32) -> Result<&mut Self> {
        let bound = self.bind(clip)?;
        self.own_layer().play(&bound, fade);
        Ok(self.publish(Some(clip)))
    }

    /// Fades to these clips at these weights over `fade` seconds, and fades out all others.
    pub fn blend(&mut self, clips: &[(&str, f32)], fade: f32) -> Result<&mut Self> {
        let bound = clips.iter().map(|(clip, _)| self.bind(clip)).collect::<Result<Vec<_>>>()?;
        let weighted: Vec<_> = bound.iter().zip(clips).map(|(bound, &(_, weight))| (bound, weight)).collect();
        self.own_layer().blend(&weighted, fade);
        let leader = self
            .current()
            .and_then(|current| bound.iter().position(|clip| Arc::ptr_eq(clip, current.clip())));
        Ok(self.publish(leader.map(|leader| clips[leader].0)))
    }

    /// Fades out the layer's clips over `fade` seconds.
    pub fn stop(&mut self, fade: f32) -> &mut Self {
        self.own_layer().stop(fade);
        self.publish(None)
    }

    /// Jumps to a time in the leading clip, with no events and no root motion on the way.
    pub fn seek(&mut self, seconds: f32) -> &mut Self {
        self.change_current(|playback| playback.seek(seconds))
    }

    /// Sets the leading clip's seconds per second; negative plays backwards.
    pub fn speed(&mut self, speed: f32) -> &mut Self {
        self.change_current(|playback| playback.set_speed(speed))
    }

    /// Sets whether the leading clip starts again at its end, or holds its last pose.
    pub fn looping(&mut self, looping: bool) -> &mut Self {
        self.change_current(|playback| playback.set_looping(looping))
    }

    /// Sets how much the layer covers those below it, from 0 to 1.
    pub fn weight(&mut self, weight: f32) -> &mut Self {
        self.own_layer().set_weight(weight);
        self
    }

    /// Keeps the layer's looping clips at the same share of their lengths, so that a walk and a run step together.
    pub fn synced(&mut self, synced: bool) -> &mut Self {
        self.own_layer().set_synced(synced);
        self
    }

    /// Limits the layer to these joints and their descendants. With none, it moves every joint again.
    pub fn mask(&mut self, joints: &[&str]) -> Result<&mut Self> {
        let add = |mask: Mask, name: &&str| Ok(mask.with(&self.shared.rig, self.shared.joint(name)?));
        let mask: Result<Mask> = joints.iter().try_fold(Mask::default(), add);
        let mask = Some(mask?).filter(|_| !joints.is_empty());
        self.own_layer().set_mask(mask);
        Ok(self)
    }

    /// Names a moment of a clip, for [`Scene::animation_events`] to report each time that it is passed.
    pub fn add_event(&mut self, clip: &str, name: &str, seconds: f32) -> Result<&mut Self> {
        let bound = self.bind(clip)?;
        self.rigging().animator.add_event(&bound, name, seconds);
        Ok(self)
    }

    /// Takes a joint's travel over the ground out of the pose, and with `turning` its turns about +Y too, for
    /// [`take_root_motion`](Self::take_root_motion). `None` puts them back.
    pub fn root_motion(&mut self, joint: Option<&str>, turning: bool) -> Result<&mut Self> {
        let (joint, shared) = (joint.map(|name| self.shared.joint(name)).transpose()?, self.shared.clone());
        self.rigging().animator.set_root_motion(&shared.rig, joint, turning);
        Ok(self)
    }

    /// The move since the last call, in the node's own space, and the turn that follows it.
    pub fn take_root_motion(&mut self) -> (Vec3, Quat) {
        let motion = self.rigging().animator.take_root_motion();
        (motion.translation, Quat::from_rotation_y(motion.yaw))
    }

    /// Seconds into the leading clip, if one is playing.
    pub fn time(&self) -> Option<f32> {
        self.current().map(Playback::time)
    }

    /// Whether the leading clip does not loop and has reached its end.
    pub fn is_finished(&self) -> bool {
        self.current().is_some_and(Playback::is_finished)
    }
}
