//! Fades, weights, layers and masks.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Quat, Vec3};
use maquette_animation::{Animator, BoundClip, Mask, Pose, Rig};
use maquette_format::{Channel, Curve};

use crate::make::*;

/// Holds every joint at `position`.
fn still(rig: &Rig, position: Vec3) -> Arc<BoundClip> {
    let curves =
        (0..rig.joint_count()).map(|joint| curve(rig.name(joint), Channel::Position, &[(0.0, position)]));
    bound(rig, 1.0, curves.collect())
}

#[test]
fn a_cross_fade_is_linear_in_time_and_turns_along_the_arc() {
    let rig = Rig::new(&body());
    let [a, b] = [0.2, 2.6].map(|angle| {
        let turn = curve("head", Channel::Rotation, &[(0.0, Quat::from_rotation_x(angle))]);
        bound(&rig, 1.0, vec![turn, curve("leg", Channel::Position, &[(0.0, Vec3::X * angle)])])
    });
    let mut animator = Animator::new();
    animator.play(&a, 0.0);
    for tick in 1..=12 {
        // Asking again each tick must not restart the fade.
        animator.play(&b, 1.0);
        animator.advance(0.1);
        let (pose, angle) = (pose(&animator, &rig), 0.2 + 2.4 * (tick as f32 / 10.0).min(1.0));
        assert_near(pose.locals()[3].position, Vec3::X * angle);
        assert!(radians_between(pose.locals()[2].rotation, Quat::from_rotation_x(angle).as_dquat()) < 1e-3);
    }
    assert_eq!(animator.layer(0).unwrap().playbacks().len(), 1);
}

#[test]
fn interrupted_fades_never_jump_or_let_the_rest_pose_through() {
    let (rig, mut rng, mut animator) = (Rig::new(&body()), Rng::with_seed(3), Animator::new());
    let clips = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| still(&rig, axis * 10.0));
    animator.play(&clips[0], 0.0);
    for _ in 0..2000 {
        let before = pose(&animator, &rig).locals()[0].position;
        animator.play(&clips[rng.usize(..3)], 0.1 + rng.f32() * 0.3).set_looping(rng.bool());
        assert_near(pose(&animator, &rig).locals()[0].position, before.into());
        animator.advance(rng.f32() * 0.1);
        assert!((pose(&animator, &rig).locals()[0].position.element_sum() - 10.0).abs() < 1e-2);
        assert!(animator.layer(0).unwrap().playbacks().len() < 40);
    }
}

#[test]
fn weights_over_one_are_scaled_down_and_under_one_leave_room_for_the_rest_pose() {
    let (rig, mut animator) = (Rig::new(&body()), Animator::new());
    let (a, b) = (still(&rig, Vec3::X), still(&rig, Vec3::Z));
    animator.layer_mut(0).blend(&[(&a, 1.0), (&b, 3.0)], 0.0);
    assert_near(pose(&animator, &rig).locals()[0].position, Vec3::new(0.25, 0.0, 0.75));
    animator.layer_mut(0).blend(&[(&a, 0.1), (&b, 0.3)], 0.0);
    assert_near(pose(&animator, &rig).locals()[0].position, Vec3::new(0.1, 0.6, 0.3));

    let legless = bound(&rig, 1.0, Vec::new());
    animator.layer_mut(0).blend(&[(&a, 1.0), (&legless, 1.0), (&b, f32::NAN)], 0.0);
    assert_near(pose(&animator, &rig).locals()[3].position, Vec3::new(0.5, -0.5, 0.0));
}

#[test]
fn a_masked_layer_covers_only_its_joints_by_its_weight() {
    let (rig, mut animator) = (Rig::new(&body()), Animator::new());
    let upper = Mask::default().with(&rig, rig.find("spine").unwrap());
    animator.layer_mut(7).set_mask(Some(upper.clone())).set_weight(0.25).play(&still(&rig, Vec3::Z), 0.0);
    assert_eq!(pose(&animator, &rig).moved().iter().collect::<Vec<_>>(), [1, 2]);
    animator.play(&still(&rig, Vec3::X), 0.0);
    let mixed = Vec3::new(0.75, 0.0, 0.25);
    for (mask, expected) in [
        (upper.clone(), [Vec3::X, mixed, mixed, Vec3::X]),
        (upper.without(&rig, 2), [Vec3::X, mixed, Vec3::X, Vec3::X]),
    ] {
        animator.layer_mut(7).set_mask(Some(mask));
        for (local, expected) in pose(&animator, &rig).locals().iter().zip(expected) {
            assert_near(local.position, expected);
        }
    }
}

#[test]
fn synced_clips_share_a_cycle_of_their_mean_length() {
    let (rig, mut animator) = (Rig::new(&body()), Animator::new());
    let (walk, run) = (bound(&rig, 2.0, Vec::new()), bound(&rig, 1.0, Vec::new()));
    animator.layer_mut(0).set_synced(true).play(&walk, 0.0);
    animator.advance(0.5);
    animator.layer_mut(0).blend(&[(&walk, 0.25), (&run, 0.75)], 0.0);
    (0..100).for_each(|_| assert!(animator.advance(0.03)));
    let phase = (0.25_f32 + 3.0 / 1.25).fract();
    for playback in animator.layer(0).unwrap().playbacks() {
        assert!((playback.time() / playback.clip().duration() - phase).abs() < 1e-4);
    }
}

#[test]
fn parameters_blend_with_their_resting_value_and_return_to_it() {
    let (rig, mut animator) = (Rig::new(&body()), Animator::new());
    let glow = |from: f32, to: f32| {
        let keys = [(0.0, [from]), (1.0, [to])];
        let named = |node, channel, name: &str| Curve { name: name.into(), ..curve(node, channel, &keys) };
        bound(
            &rig,
            1.0,
            vec![named("head", Channel::Param, "glow"), named("", Channel::MaterialParam, "fur/wet")],
        )
    };
    let mut pose = Pose::new(&rig);
    let mut shown = |animator: &Animator| {
        animator.evaluate(&rig, &mut pose);
        let targets: Vec<_> = pose.values().map(|value| (value.joint, value.name)).collect();
        assert_eq!(targets, [(None, "fur/wet"), (Some(2), "glow")]);
        let mut resting = [100.0];
        pose.values().last().unwrap().blend_into(&mut resting);
        resting[0]
    };
    animator.layer_mut(0).set_weight(0.5).play(&glow(0.0, 8.0), 0.0).seek(0.5);
    assert_eq!(shown(&animator), 0.5 * 4.0 + 0.5 * 100.0);
    animator.layer_mut(1).set_weight(0.25).play(&glow(20.0, 20.0), 0.0);
    assert!((shown(&animator) - (0.25 * 20.0 + 0.75 * 52.0)).abs() < 1e-4);
    animator.layer_mut(0).stop(0.0);
    animator.layer_mut(1).stop(0.0);
    assert_eq!(shown(&animator), 100.0);
}
