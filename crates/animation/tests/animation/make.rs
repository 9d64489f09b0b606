//! Small rigs and clips for the tests.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DQuat, Quat, Vec3};
use maquette_animation::{Animator, BoundClip, Pose, Rig};
use maquette_core::Transform;
use maquette_format::{Channel, Clip, Curve, Interpolation, Joint, Skeleton};

/// From each joint's name, parent and position.
pub fn skeleton(joints: &[(&str, Option<u32>, Vec3)]) -> Skeleton {
    let joint = |&(name, parent, position): &(&str, _, _)| Joint {
        name: name.into(),
        parent,
        rest: Transform { position, ..Transform::IDENTITY },
    };
    Skeleton { joints: joints.iter().map(joint).collect(), skins: Vec::new() }
}

/// Hips one metre up, with a spine, a head on that, and a leg.
pub fn body() -> Skeleton {
    skeleton(&[
        ("hips", None, Vec3::Y),
        ("spine", Some(0), Vec3::Y * 0.3),
        ("head", Some(1), Vec3::Y * 0.4),
        ("leg", Some(0), Vec3::NEG_Y),
    ])
}

/// A linear curve.
pub fn curve<const N: usize>(
    node: &str,
    channel: Channel,
    keys: &[(f32, impl Into<[f32; N]> + Copy)],
) -> Curve {
    Curve {
        node: node.into(),
        channel,
        interpolation: Interpolation::Linear,
        width: N as u32,
        times: keys.iter().map(|key| key.0).collect::<Vec<_>>().into(),
        values: keys.iter().flat_map(|key| key.1.into()).collect::<Vec<_>>().into(),
        ..Curve::default()
    }
}

pub fn clip(duration: f32, curves: Vec<Curve>) -> Clip {
    let mut clip = Clip::default();
    (clip.duration, clip.curves) = (duration, curves);
    clip
}

pub fn bound(rig: &Rig, duration: f32, curves: Vec<Curve>) -> Arc<BoundClip> {
    Arc::new(BoundClip::new(Arc::new(clip(duration, curves)), rig))
}

pub fn pose(animator: &Animator, rig: &Rig) -> Pose {
    let mut pose = Pose::new(rig);
    animator.evaluate(rig, &mut pose);
    pose
}

pub fn pose_at(clip: &Arc<BoundClip>, rig: &Rig, time: f32) -> Pose {
    let mut animator = Animator::new();
    animator.play(clip, 0.0).set_looping(false).seek(time);
    pose(&animator, rig)
}

pub fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_axis_angle(vector(rng).normalize(), rng.f32() * std::f32::consts::TAU)
}

pub fn radians_between(a: Quat, b: DQuat) -> f64 {
    let difference = a.as_dquat() * b.conjugate();
    2.0 * difference.xyz().length().atan2(difference.w.abs())
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: Vec3) {
    let found = found.into();
    assert!(found.abs_diff_eq(expected, 1e-3), "found {found}, expected {expected}");
}
