//! A clip's curves matched to one rig's joints by name, once, for every instance to share.

use std::{collections::HashSet, sync::Arc};

use maquette_core::BitSet;
use maquette_format::{Channel, Clip};

use crate::{
    Rig,
    retarget::retarget,
    rig::Slot,
    tracks::{Track, Tracks},
    values::Target,
};

/// A named moment in a clip.
#[derive(Clone)]
pub(crate) struct Marker {
    pub name: Arc<str>,
    pub time: f32,
}

impl Marker {
    /// A time outside the clip moves to its nearer end.
    pub fn new(name: &str, time: f32, clip: &Clip) -> Self {
        Self { name: name.into(), time: time.max(0.0).min(clip.duration) }
    }
}

/// A clip that is ready to play on the rig that it was bound to, and on no other.
pub struct BoundClip {
    clip: Arc<Clip>,
    unbound: Vec<usize>,
    pub(crate) tracks: Tracks,
    /// The curves that drive something other than a joint's place, by index.
    pub(crate) values: Vec<(Target, usize)>,
    pub(crate) moved: BitSet,
    pub(crate) markers: Vec<Marker>,
}

impl BoundClip {
    /// Binds a valid clip's curves by [`Rig::find`], and plays their values as they are.
    pub fn new(clip: Arc<Clip>, rig: &Rig) -> Self {
        Self::retargeted(clip, rig, None)
    }

    /// The same, for a clip that was made for the skeleton `source`. Where that has other proportions, `rig`
    /// keeps its own bone lengths, and the travel of its hips is scaled to its height.
    pub fn retargeted(clip: Arc<Clip>, rig: &Rig, source: Option<&Rig>) -> Self {
        let joints: Vec<_> = clip.curves.iter().map(|curve| rig.find(&curve.node)).collect();
        // Where two curves want one target, the one that names it exactly wins, and then the first.
        let mut order: Vec<usize> = (0..joints.len()).collect();
        order.sort_by_key(|&at| joints[at].is_some_and(|joint| rig.name(joint) != clip.curves[at].node));

        let (mut tracks, mut values, mut unbound) = (Vec::new(), Vec::new(), Vec::new());
        let (mut moved, mut taken) = (BitSet::default(), HashSet::new());
        for at in order {
            let curve = &clip.curves[at];
            let on_material = curve.channel == Channel::MaterialParam;
            let joint = joints[at].filter(|_| !on_material);
            if (joint.is_none() && !on_material) || !taken.insert((joint, curve.channel, &curve.name)) {
                unbound.push(at);
            } else if let Some(slot) = joint.and_then(|joint| Slot::new(joint, curve.channel)) {
                moved.insert(slot.joint());
                tracks.push(Track::new(slot, curve));
            } else {
                values.push((Target::new(joint, curve), at));
            }
        }
        if let Some(source) = source {
            retarget(&mut tracks, &moved, rig, source);
        }
        let markers = clip.events.iter().map(|event| Marker::new(&event.name, event.time, &clip)).collect();
        let tracks = Tracks::new(tracks);
        Self { clip, unbound, tracks, values, moved, markers }
    }

    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    pub fn duration(&self) -> f32 {
        self.clip.duration
    }

    /// The node of each curve that found no joint, or none that another curve had not taken.
    pub fn unbound(&self) -> impl ExactSizeIterator<Item = &str> {
        self.unbound.iter().map(|&curve| self.clip.curves[curve].node.as_str())
    }

    /// The joints whose place in their parent it sets.
    pub fn moved(&self) -> &BitSet {
        &self.moved
    }
}
