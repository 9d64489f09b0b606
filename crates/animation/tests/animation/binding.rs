//! Clips from other files.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use glam::{Quat, Vec3};
use maquette_animation::{BoundClip, Rig};
use maquette_format::{Channel, Curve};

use crate::make::*;

fn retargeted(curves: Vec<Curve>, rig: &Rig, source: &Rig) -> Arc<BoundClip> {
    Arc::new(BoundClip::retargeted(Arc::new(clip(1.0, curves)), rig, Some(source)))
}

#[test]
fn names_match_across_case_and_namespaces_but_an_exact_one_wins() {
    let rig = Rig::new(&skeleton(&[
        ("mixamorig1:Hips", None, Vec3::Y),
        ("a:hand", None, Vec3::X),
        ("b:hand", None, Vec3::Z),
    ]));
    for name in ["mixamorig:Hips", "hips", "Armature|HIPS", "mixamorigHips", "mixamorig_Hips"] {
        assert_eq!(rig.find(name), Some(0), "{name}");
    }
    assert_eq!(rig.find("b:hand"), Some(2));
    let at = |name, x: f32| curve(name, Channel::Position, &[(0.0, Vec3::splat(x))]);
    let clip = bound(&rig, 1.0, vec![at("hand", 1.0), at("a:hand", 2.0), at("tail", 3.0)]);
    assert_near(pose_at(&clip, &rig, 0.0).locals()[1].position, Vec3::splat(2.0));
    assert_eq!(clip.unbound().collect::<Vec<_>>(), ["tail", "hand"]);
}

#[test]
fn a_short_character_keeps_its_bones_and_takes_shorter_strides() {
    let (source, mut short) = (body(), body());
    for (joint, y) in short.joints.iter_mut().zip([0.5, 0.2, 0.3, -0.5]) {
        joint.rest.position.y = y;
    }
    let moved = |joint: usize, by: Vec3| {
        let joint = &source.joints[joint];
        curve(&joint.name, Channel::Position, &[(0.0, joint.rest.position), (1.0, joint.rest.position + by)])
    };
    let curves =
        vec![moved(0, Vec3::new(0.0, -0.2, 2.0)), moved(1, Vec3::splat(1e-6)), moved(2, Vec3::X * 0.1)];
    let rig = Rig::new(&short);
    let pose = pose_at(&retargeted(curves, &rig, &Rig::new(&source)), &rig, 1.0);
    assert_near(pose.locals()[0].position, Vec3::new(0.0, 0.4, 1.0));
    assert_eq!(Vec3::from(pose.locals()[1].position), Vec3::Y * 0.2);
    assert_near(pose.locals()[2].position, Vec3::new(0.05, 0.3, 0.0));
}

#[test]
fn a_file_that_stores_the_same_character_crouching_changes_nothing() {
    let mut crouched = body();
    crouched.joints[0].rest.position.y = 0.7;
    let rig = Rig::new(&body());
    let curves = vec![curve("hips", Channel::Position, &[(0.0, Vec3::Y * 0.7), (1.0, Vec3::ONE)])];
    let pose = pose_at(&retargeted(curves, &rig, &Rig::new(&crouched)), &rig, 1.0);
    assert_near(pose.locals()[0].position, Vec3::ONE);
}

#[test]
fn hips_travel_the_same_way_under_a_turned_and_scaled_armature() {
    let (lying, rig) = (Quat::from_rotation_x(FRAC_PI_2), Rig::new(&body()));
    let into_armature = |place: Vec3| lying.inverse() * place * 100.0;
    let mut source = skeleton(&[
        ("Armature", None, Vec3::ZERO),
        ("hips", Some(0), into_armature(Vec3::Y)),
        ("leg", Some(1), Vec3::NEG_Y * 100.0),
    ]);
    (source.joints[0].rest.rotation, source.joints[0].rest.scale) = (lying, Vec3::splat(0.01));
    let curves = vec![
        curve("hips", Channel::Position, &[(0.0, into_armature(Vec3::new(0.0, 1.0, 2.0)))]),
        curve("hips", Channel::Rotation, &[(0.0, lying.inverse())]),
        curve("leg", Channel::Position, &[(0.0, Vec3::NEG_Y * 100.0)]),
    ];
    let pose = pose_at(&retargeted(curves, &rig, &Rig::new(&source)), &rig, 0.0);
    assert_near(pose.in_model()[3].translation, Vec3::Z * 2.0);
}
