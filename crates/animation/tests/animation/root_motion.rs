//! What is taken out of the pose is exactly what the game is given.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use maquette_animation::{Animator, BoundClip, Mask, Rig};
use maquette_format::Channel;

use crate::make::*;

fn walk(rig: &Rig, seconds: f32, to: Vec3, yaw: f32) -> Arc<BoundClip> {
    let travel = curve("hips", Channel::Position, &[(0.0, Vec3::Y), (seconds, Vec3::Y + to)]);
    let turn =
        curve("hips", Channel::Rotation, &[(0.0, Quat::IDENTITY), (seconds, Quat::from_rotation_y(yaw))]);
    bound(rig, seconds, vec![travel, turn])
}

#[test]
fn the_moved_model_stands_where_the_clip_alone_would_put_it_under_any_parent() {
    let mut rng = Rng::with_seed(5);
    for scale in [Vec3::ONE, Vec3::splat(0.5), Vec3::new(-2.0, 2.0, 2.0)] {
        let mut skeleton =
            skeleton(&[("top", None, Vec3::X), ("hips", Some(0), Vec3::Y), ("hand", Some(1), Vec3::ONE)]);
        (skeleton.joints[0].rest.rotation, skeleton.joints[0].rest.scale) = (rotation(&mut rng), scale);
        let rig = Rig::new(&skeleton);
        let times = [0.0, 0.4, 1.0];
        let curves = vec![
            curve("top", Channel::Position, &times.map(|time| (time, vector(&mut rng)))),
            curve("hips", Channel::Position, &times.map(|time| (time, vector(&mut rng)))),
            curve("hips", Channel::Rotation, &times.map(|time| (time, rotation(&mut rng)))),
        ];
        let (clip, mut animator, mut place) = (bound(&rig, 1.0, curves), Animator::new(), Affine3A::IDENTITY);
        animator.set_root_motion(&rig, Some(1), true);
        animator.play(&clip, 0.0).set_looping(false);
        let start = pose_at(&clip, &rig, 0.0).in_model()[1].translation;
        for tick in 1..=16 {
            animator.advance(1.0 / 16.0);
            place *= animator.take_root_motion().to_affine();
            let (pose, plain) = (pose(&animator, &rig), pose_at(&clip, &rig, tick as f32 / 16.0));
            assert!((place * pose.in_model()[2]).abs_diff_eq(plain.in_model()[2], 1e-3));
            assert_near(
                pose.in_model()[1].translation,
                start.with_y(plain.in_model()[1].translation.y).into(),
            );
        }
    }
}

#[test]
fn loops_of_a_quarter_turn_walk_round_a_square_in_steps_of_any_size() {
    let rig = Rig::new(&body());
    for (speed, corner) in [(1.0, Vec3::new(1.0, 0.0, 0.0)), (-1.0, Vec3::new(0.0, 0.0, 1.0))] {
        for steps in [1, 3, 7, 210] {
            let mut animator = Animator::new();
            animator.set_root_motion(&rig, Some(0), true);
            animator.play(&walk(&rig, 1.0, Vec3::Z, FRAC_PI_2), 0.0).set_speed(speed);
            for _ in 0..steps {
                animator.advance(7.0 / steps as f32);
            }
            let motion = animator.take_root_motion();
            assert_near(motion.translation, corner);
            assert!((motion.yaw - speed * 7.0 * FRAC_PI_2).abs() < 1e-3);
        }
    }
}

#[test]
fn a_blend_travels_at_the_mean_speed_and_a_layer_above_the_root_adds_nothing() {
    let (rig, mut animator) = (Rig::new(&body()), Animator::new());
    let (slow, fast) = (walk(&rig, 1.0, Vec3::Z, 0.0), walk(&rig, 0.7, Vec3::Z * 3.5, 0.0));
    animator.set_root_motion(&rig, Some(0), false);
    animator.layer_mut(0).blend(&[(&slow, 3.0), (&fast, 1.0)], 0.0);
    let upper = Mask::default().with(&rig, 1);
    animator.layer_mut(1).set_mask(Some(upper)).play(&walk(&rig, 1.0, Vec3::X, 1.0), 0.0);
    for _ in 0..30 {
        animator.advance(0.11);
        assert_near(animator.take_root_motion().translation, Vec3::Z * (0.75 * 1.0 + 0.25 * 5.0) * 0.11);
        assert_near(pose(&animator, &rig).in_model()[0].translation, Vec3::Y);
    }
}
