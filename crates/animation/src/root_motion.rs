//! Root motion: one joint's travel over the ground and its turning about +Y, handed to the game.
//!
//! Each clip's travel is measured from its own first frame and taken out before clips are blended, so that a
//! model moved by all of the motion stands exactly where the clip would have put it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use crate::{BoundClip, Local, Rig};

/// A move in the model's own space as it was before the move: first `translation`, then `yaw` on the spot.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct RootMotion {
    /// Its `y` is zero: rising and falling stay in the pose.
    pub translation: Vec3,
    /// Right-handed radians about +Y.
    pub yaw: f32,
}

impl RootMotion {
    /// This move, and then `next` from where it ends.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let translation = self.translation + Quat::from_rotation_y(self.yaw) * next.translation;
        Self { translation, yaw: self.yaw + next.yaw }
    }

    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw), self.translation)
    }

    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        Self {
            translation: self.translation + other.translation * weight,
            yaw: self.yaw + other.yaw * weight,
        }
    }

    fn inverse(self) -> Self {
        Self { translation: Quat::from_rotation_y(-self.yaw) * -self.translation, yaw: -self.yaw }
    }
}

/// The joint whose motion is taken.
#[derive(Clone)]
pub(crate) struct Root {
    /// From the top of the hierarchy down to the joint, each with its place at rest.
    chain: Vec<(usize, Local)>,
    takes_yaw: bool,
}

impl Root {
    pub fn new(rig: &Rig, joint: usize, takes_yaw: bool) -> Self {
        let upwards = std::iter::successors(Some(joint), |&joint| rig.parent(joint));
        let mut chain: Vec<_> = upwards.map(|joint| (joint, rig.rest()[joint])).collect();
        chain.reverse();
        Self { chain, takes_yaw }
    }

    /// The same for the joint of that name in another rig.
    pub fn carried(&self, old: &Rig, new: &Rig) -> Option<Self> {
        Some(Self::new(new, new.find(old.name(self.joint()))?, self.takes_yaw))
    }

    pub fn joint(&self) -> usize {
        self.chain[self.chain.len() - 1].0
    }

    pub fn is_moved_by(&self, clip: &BoundClip) -> bool {
        self.chain.iter().any(|(joint, _)| clip.moved.contains(*joint))
    }

    /// The move between two times of a clip.
    pub fn travel(&self, clip: &BoundClip, from: f32, to: f32) -> RootMotion {
        let [from, to] = [from, to].map(|time| self.since_start(clip, self.place(clip, time)));
        let travel = from.inverse().then(to);
        RootMotion { yaw: (travel.yaw + PI).rem_euclid(TAU) - PI, ..travel }
    }

    /// The joint's place in its parent, without its travel.
    pub fn in_place(&self, clip: &BoundClip, time: f32) -> Local {
        let (parent, local) = self.place(clip, time);
        let back = self.since_start(clip, (parent, local)).inverse();
        let into_parent = parent.inverse();
        if !into_parent.is_finite() {
            return local;
        }
        // In a mirrored parent a turn goes the other way.
        let up = (into_parent.matrix3.y_axis * parent.matrix3.determinant().signum()).normalize_or(Vec3A::Y);
        Local {
            position: (into_parent * back.to_affine() * parent).transform_point3a(local.position),
            rotation: Quat::from_axis_angle(up.into(), back.yaw) * local.rotation,
            ..local
        }
    }

    /// The parent's place in the model, and the joint's in the parent.
    fn place(&self, clip: &BoundClip, time: f32) -> (Affine3A, Local) {
        let local = |&(joint, rest): &(usize, Local)| {
            let mut slots: [Vec4; 3] = bytemuck::cast(rest);
            if clip.moved.contains(joint) {
                clip.tracks.sample_joint(joint, time, |slot, value| slots[slot.index() % 3] = value);
            }
            bytemuck::cast::<_, Local>(slots)
        };
        let (own, ancestors) = self.chain.split_last().expect("the chain holds the joint itself");
        (ancestors.iter().fold(Affine3A::IDENTITY, |above, link| above * local(link).to_affine()), local(own))
    }

    /// The move over the ground that takes the joint from the clip's first frame to `now`.
    fn since_start(&self, clip: &BoundClip, now: (Affine3A, Local)) -> RootMotion {
        let [start, now] = [self.place(clip, 0.0), now].map(|(parent, local)| parent * local.to_affine());
        let turn = now.matrix3 * start.matrix3.inverse();
        // The twist about Y, which leaning forwards or sideways does not change.
        let twist = (turn.z_axis.x - turn.x_axis.z).atan2(turn.x_axis.x + turn.z_axis.z);
        let yaw = if self.takes_yaw && twist.is_finite() { twist } else { 0.0 };
        let translation = now.translation - Quat::from_rotation_y(yaw) * start.translation;
        RootMotion { translation: Vec3::from(translation).with_y(0.0), yaw }
    }
}
