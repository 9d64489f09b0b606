//! One instance's layers, events and root motion.
//!
//! Keeping time is cheap and must happen every tick. Posing costs more, and can wait until the model is seen.

use std::sync::Arc;

use crate::{
    BoundClip, Layer, Playback, Pose, Rig, RootMotion, binding::Marker, layer::keeps_step, playback::Stretch,
    root_motion::Root,
};

/// What a clip came to.
#[derive(Clone, PartialEq, Debug)]
pub enum EventKind {
    /// One of its named moments.
    Named(Arc<str>),
    /// The end of a clip that does not loop and is not being faded out.
    Finished,
}

/// Something that happened in the last [`Animator::advance`].
#[derive(Clone)]
pub struct Event {
    pub kind: EventKind,
    pub clip: Arc<BoundClip>,
    pub layer: u32,
    /// Seconds into the clip.
    pub time: f32,
    /// The clip's share of the pose, by which a game can pass over the footsteps of a faint clip.
    pub weight: f32,
}

/// Plays clips on one instance of a rig. All its clips must be bound to that rig.
#[derive(Clone, Default)]
pub struct Animator {
    /// By rising number; later ones cover earlier ones.
    layers: Vec<(u32, Layer)>,
    added_markers: Vec<(Arc<BoundClip>, Marker)>,
    events: Vec<Event>,
    root: Option<Root>,
    motion: RootMotion,
    edited: bool,
}

impl Animator {
    pub fn new() -> Self {
        Self::default()
    }

    /// [`Layer::play`] on layer 0.
    pub fn play(&mut self, clip: &Arc<BoundClip>, fade: f32) -> &mut Playback {
        self.layer_mut(0).play(clip, fade)
    }

    pub fn layer(&self, number: u32) -> Option<&Layer> {
        self.layers.iter().find(|(known, _)| *known == number).map(|(_, layer)| layer)
    }

    /// Makes the layer if it is new. Higher numbers cover lower ones.
    pub fn layer_mut(&mut self, number: u32) -> &mut Layer {
        self.edited = true;
        let at = self.layers.binary_search_by_key(&number, |(known, _)| *known).unwrap_or_else(|at| {
            self.layers.insert(at, (number, Layer::new()));
            at
        });
        &mut self.layers[at].1
    }

    /// Gives `clip` an event for this animator alone. A time outside the clip moves to its nearer end.
    pub fn add_event(&mut self, clip: &Arc<BoundClip>, name: &str, time: f32) {
        let marker = Marker::new(name, time, clip.clip());
        let same = |(known, other): &(_, Marker)| {
            Arc::ptr_eq(known, clip) && other.name == marker.name && other.time == marker.time
        };
        if !self.added_markers.iter().any(same) {
            self.added_markers.push((clip.clone(), marker));
        }
    }

    /// Carries on with a reloaded rig, whose joints are matched to `old`'s by name. `rebound` gives each clip
    /// for that rig; one that it does not give stops.
    pub fn rebind(
        &mut self,
        old: &Rig,
        new: &Rig,
        mut rebound: impl FnMut(&Arc<BoundClip>) -> Option<Arc<BoundClip>>,
    ) {
        let mut replace = |clip: &mut Arc<BoundClip>| rebound(clip).map(|bound| *clip = bound).is_some();
        for (_, layer) in &mut self.layers {
            layer.playbacks.retain_mut(|playback| replace(&mut playback.clip));
            layer.set_mask(layer.mask().map(|mask| mask.carried(old, new)));
        }
        self.added_markers.retain_mut(|(clip, _)| replace(clip));
        self.root = self.root.take().and_then(|root| root.carried(old, new));
        self.events.clear();
        self.edited = true;
    }

    /// Takes `joint`'s travel over the ground out of the pose, and with `yaw` its turning too, for
    /// [`Self::take_root_motion`]. `None` puts them back.
    pub fn set_root_motion(&mut self, rig: &Rig, joint: Option<usize>, yaw: bool) {
        self.root = joint.map(|joint| Root::new(rig, joint, yaw));
        self.edited = true;
    }

    /// The motion since the last call.
    pub fn take_root_motion(&mut self) -> RootMotion {
        std::mem::take(&mut self.motion)
    }

    /// The events of the last `advance`: layer by layer, and each clip's in the order that it passed them.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Whether any playing clip drives a morph, a parameter or a property.
    pub fn drives_values(&self) -> bool {
        let mut playing = self.layers.iter().flat_map(|(_, layer)| &layer.playbacks);
        playing.any(|playback| !playback.clip.values.is_empty())
    }

    /// Whether advancing would do nothing, until the animator is next changed.
    pub fn is_idle(&self) -> bool {
        let still = |playback: &Playback| {
            let held = playback.speed() == 0.0 || (playback.is_finished() && !playback.is_looping());
            held && playback.target == Some(playback.weight)
        };
        !self.edited
            && self.events.is_empty()
            && self.layers.iter().flat_map(|(_, layer)| &layer.playbacks).all(still)
    }

    /// Moves time on, and says whether the pose may differ from that of the last call.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let seconds = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        let (mut changed, mut motion) = (std::mem::take(&mut self.edited), RootMotion::default());
        self.events.clear();
        for (number, layer) in &mut self.layers {
            changed |= layer.fade(seconds);
            let (share_per_weight, cycles_per_second) = (layer.share_per_weight(), layer.synchronise());
            let root = self.root.as_ref().filter(|root| layer.covers(root.joint()));
            let (mut layer_motion, mut covered) = (RootMotion::default(), 0.0);

            for playback in &mut layer.playbacks {
                let (weight, before) = (playback.weight * share_per_weight, playback.time());
                let speed = match cycles_per_second {
                    Some(rate) if keeps_step(playback) => rate * playback.duration(),
                    _ => playback.speed().into(),
                };
                let event = |clip: &Arc<BoundClip>, kind, time| Event {
                    kind,
                    clip: clip.clone(),
                    layer: *number,
                    time,
                    weight,
                };
                let root = root.filter(|root| weight > 0.0 && root.is_moved_by(&playback.clip));
                let mut travel = RootMotion::default();
                let finished = playback.step(speed * f64::from(seconds), |clip, stretch| {
                    if weight > 0.0 {
                        push_events(&mut self.events, clip, &self.added_markers, stretch, event);
                    }
                    if let Some(root) = root {
                        travel = travel.then(root.travel(clip, stretch.from as f32, stretch.to as f32));
                    }
                });
                if finished && playback.target.is_some() {
                    self.events.push(event(&playback.clip, EventKind::Finished, playback.time()));
                }
                if root.is_some() {
                    (layer_motion, covered) = (layer_motion.plus(travel, weight), covered + weight);
                }
                changed |= weight > 0.0 && playback.time() != before;
            }
            motion = layer_motion.plus(motion, (1.0_f32 - covered).max(0.0));
        }
        if self.root.is_some() {
            self.motion = self.motion.then(motion);
        }
        changed
    }

    /// Fills in all of `pose`, which was made for `rig`.
    pub fn evaluate(&self, rig: &Rig, pose: &mut Pose) {
        self.sample(rig, pose);
        pose.compose(rig);
    }

    /// The first half of [`Self::evaluate`]: everything but the joints' places in the model.
    pub fn sample(&self, rig: &Rig, pose: &mut Pose) {
        pose.reset(rig);
        for (_, layer) in &self.layers {
            pose.apply(layer, self.root.as_ref());
        }
    }
}

fn push_events(
    events: &mut Vec<Event>,
    clip: &Arc<BoundClip>,
    added: &[(Arc<BoundClip>, Marker)],
    stretch: Stretch,
    event: impl Fn(&Arc<BoundClip>, EventKind, f32) -> Event,
) {
    let first = events.len();
    let added = added.iter().filter(|(marked, _)| Arc::ptr_eq(marked, clip)).map(|(_, marker)| marker);
    let distance = |time: f32| (f64::from(time) - stretch.from).abs();
    for marker in clip.markers.iter().chain(added).filter(|marker| stretch.passes(marker.time)) {
        let earlier = events[first..].partition_point(|other| distance(other.time) <= distance(marker.time));
        events.insert(first + earlier, event(clip, EventKind::Named(marker.name.clone()), marker.time));
    }
}
