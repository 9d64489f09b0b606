//! One clip at one time.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, Vec4};
use maquette_animation::{Animator, Rig, sample_curve};
use maquette_core::Transform;
use maquette_format::{Channel, Curve, Interpolation, Joint, Skeleton};

use crate::make::*;

#[test]
fn rotations_stay_within_a_milliradian_of_slerp_at_every_angle() {
    let (rig, mut rng) = (Rig::new(&body()), Rng::with_seed(1));
    for degrees in 0..180 {
        let from = rotation(&mut rng);
        let (axis, angle) = (vector(&mut rng).normalize(), (degrees as f32).to_radians());
        let to = Quat::from_axis_angle(axis, angle) * from * if rng.bool() { 1.0 } else { -1.0 };
        let clip = bound(&rig, 1.0, vec![curve("head", Channel::Rotation, &[(0.0, from), (1.0, to)])]);
        for time in (0..=20).map(|step| step as f32 / 20.0) {
            let expected = Quat::from_axis_angle(axis, angle * time) * from;
            let found = pose_at(&clip, &rig, time).locals()[2].rotation;
            assert!(radians_between(found, expected.as_dquat()) < 1e-3, "{degrees}° at {time}");
            assert!((found.length() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn steps_jump_at_their_keys_and_ends_are_held() {
    let rig = Rig::new(&body());
    let keys = [(1.0, Vec3::X), (2.0, Vec3::Y), (2.0, Vec3::Z), (3.0, Vec3::ONE)];
    let step = Curve { interpolation: Interpolation::Step, ..curve("head", Channel::Position, &keys) };
    let clip = bound(&rig, 3.0, vec![step, curve("leg", Channel::Position, &keys)]);
    for (time, stepped, linear) in [
        (0.0, Vec3::X, Vec3::X),
        (1.75, Vec3::X, Vec3::new(0.25, 0.75, 0.0)),
        (2.0, Vec3::Z, Vec3::Z),
        (2.5, Vec3::Z, Vec3::new(0.5, 0.5, 1.0)),
        (3.0, Vec3::ONE, Vec3::ONE),
        (9.0, Vec3::ONE, Vec3::ONE),
    ] {
        let pose = pose_at(&clip, &rig, time);
        assert_near(pose.locals()[2].position, stepped);
        assert_near(pose.locals()[3].position, linear);
    }
}

#[test]
fn a_cubic_curve_reproduces_the_polynomial_that_it_was_made_from() {
    let value = |t: f32| Vec3::new(t * t * t - 2.0 * t, t * t, 1.0);
    let slope = |t: f32| Vec3::new(3.0 * t * t - 2.0, 2.0 * t, 0.0);
    let times = [0.0, 0.5, 2.0];
    let rows = times.iter().flat_map(|&t| [slope(t), value(t), slope(t)]).flat_map(|row| row.to_array());
    let cubic = Curve {
        interpolation: Interpolation::Cubic,
        values: rows.collect::<Vec<_>>().into(),
        ..curve("leg", Channel::Position, &times.map(|t| (t, Vec3::ZERO)))
    };
    let rig = Rig::new(&body());
    let clip = bound(&rig, 2.0, vec![cubic.clone()]);
    for time in (0..=16).map(|step| step as f32 / 8.0) {
        assert_near(pose_at(&clip, &rig, time).locals()[3].position, value(time));
        let mut alone = [0.0; 3];
        sample_curve(&cubic, time, &mut alone);
        assert_near(alone, value(time));
    }
}

fn random_curve(rng: &mut Rng, node: &str, channel: Channel) -> Curve {
    let times = [&[0.0, 1.0][..], &[0.2, 0.3, 0.9], &[0.5]][rng.usize(..3)];
    let interpolation = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic][rng.usize(..3)];
    let width = if channel == Channel::Rotation { 4 } else { 3 };
    let floats = times.len() * width * if interpolation == Interpolation::Cubic { 3 } else { 1 };
    let values = (0..floats).map(|_| rng.f32() * 2.0 - 1.0).collect::<Vec<_>>().into();
    let (node, width, times) = (node.into(), width as u32, times.to_vec().into());
    Curve { node, channel, interpolation, width, times, values, ..Curve::default() }
}

#[test]
fn a_pose_is_each_curve_sampled_alone_and_multiplied_up_the_hierarchy() {
    let mut rng = Rng::with_seed(2);
    let joint = |index: u32| Joint {
        name: index.to_string(),
        parent: (index > 0 && rng.u8(..5) > 0).then(|| rng.u32(..index)),
        rest: Transform { position: vector(&mut rng), rotation: rotation(&mut rng), scale: vector(&mut rng) },
    };
    let skeleton = Skeleton { joints: (0..150).map(joint).collect(), skins: Vec::new() };
    let mut curves = Vec::new();
    for joint in &skeleton.joints {
        for channel in [Channel::Position, Channel::Rotation, Channel::Scale] {
            curves.extend(rng.bool().then(|| random_curve(&mut rng, &joint.name, channel)));
        }
    }
    let rig = Rig::new(&skeleton);
    let clip = bound(&rig, 1.0, curves.clone());
    for time in [0.0, 0.25, 0.3, 0.77, 1.0] {
        let (pose, mut expected) = (pose_at(&clip, &rig, time), Vec::<Mat4>::new());
        for (index, Joint { name, parent, rest }) in skeleton.joints.iter().enumerate() {
            let mut local = *rest;
            for curve in curves.iter().filter(|curve| curve.node == *name) {
                let mut value = [0.0; 4];
                sample_curve(curve, time, &mut value[..curve.width as usize]);
                match curve.channel {
                    Channel::Position => local.position = Vec4::from(value).truncate(),
                    Channel::Rotation => local.rotation = Quat::from_array(value),
                    _ => local.scale = Vec4::from(value).truncate(),
                }
            }
            let above = parent.map_or(Mat4::IDENTITY, |parent| expected[parent as usize]);
            expected.push(above * Mat4::from(local.to_affine()));
            assert!(
                Mat4::from(pose.in_model()[index]).abs_diff_eq(expected[index], 1e-4),
                "{name} at {time}"
            );
            assert_eq!(pose.moved().contains(index), curves.iter().any(|curve| curve.node == *name));
        }
    }
}

#[test]
fn time_loops_in_both_directions_and_bad_numbers_change_nothing() {
    let rig = Rig::new(&body());
    let (clip, mut animator) = (bound(&rig, 2.0, Vec::new()), Animator::new());
    let time = |animator: &Animator| animator.layer(0).unwrap().current().unwrap().time();
    animator.play(&clip, 0.0).seek(5.5);
    assert_eq!(time(&animator), 1.5);
    animator.advance(0.75);
    assert_eq!(time(&animator), 0.25);
    animator.play(&clip, 0.0).set_speed(-2.0);
    animator.advance(0.25);
    assert_eq!(time(&animator), 1.75);

    animator.play(&clip, f32::NAN).seek(f32::NAN).set_speed(f32::INFINITY);
    animator.advance(f32::NAN);
    assert_eq!(time(&animator), 1.75);
    animator.advance(f32::MAX);
    assert!((0.0..=2.0).contains(&time(&animator)));
}

#[test]
fn advancing_says_when_the_pose_can_have_changed() {
    let rig = Rig::new(&body());
    let (clip, mut animator) = (bound(&rig, 1.0, Vec::new()), Animator::new());
    assert!(!animator.advance(0.1) && animator.is_idle());
    animator.play(&clip, 0.0).set_looping(false);
    assert!(!animator.is_idle());
    assert_eq!(
        [0.0, 0.0, 0.6, 0.6, 0.6].map(|seconds| animator.advance(seconds)),
        [true, false, true, true, false]
    );
    assert!(animator.is_idle());
    animator.layer_mut(0).stop(1.0);
    assert_eq!([0.6, 0.6, 0.6].map(|seconds| animator.advance(seconds)), [true, true, false]);
}
