//! Skins, morph targets and clips.

use glam::{Mat4, Quat};
use maquette_format::{Channel, Skeleton};
use serde_json::json;

use super::{gltf_file::*, *};

/// A triangle whose vertices all have these weights; joint `i` is `i` metres above where it was bound.
fn weighted(weights: &[[f32; 4]]) -> Gltf {
    let mut file = Gltf::triangle().set("nodes/0/skin", 0).set("nodes/0/translation", json!([50, 0, 0]));
    for (set, weights) in weights.iter().enumerate() {
        let joints = [0, 1, 2, 3].map(|at| (set * 4 + at) as f32);
        file = file
            .attribute(&format!("JOINTS_{set}"), &[joints; 3])
            .attribute(&format!("WEIGHTS_{set}"), &[*weights; 3]);
    }
    let joints: Vec<_> =
        (0..12).map(|height| file.push("nodes", json!({ "translation": [0, height, 0] }))).collect();
    file.set("skins/0/joints", joints)
}

#[test]
fn the_eight_heaviest_influences_are_kept_and_normalised() {
    let few = weighted(&[[0.0, 2.0, 0.0, 0.0], [0.0, 6.0, 0.0, 0.0]]).cook();
    assert_vec(few.centre(None), [1.0, 1.0 + 0.25 * 1.0 + 0.75 * 5.0, 0.0]);
    assert_eq!(few.mesh(0).influences().count(), 1);

    let many = weighted(&[[0.1; 4], [1.0; 4], [1.0; 4]]).try_cook().unwrap().says(&["up to 12 joints"]);
    assert_vec(many.centre(None), [1.0, 1.0 + 7.5, 0.0]);
}

#[test]
fn a_vertex_with_no_weights_stays_with_its_node() {
    assert_vec(weighted(&[[0.0; 4]]).cook().centre(None), [51.0, 1.0, 0.0]);
}

#[test]
fn a_rig_in_centimetres_under_a_scaled_node_ends_up_in_metres() {
    let bind = Mat4::from_scale(Vec3::splat(0.01)) * Mat4::from_translation(Vec3::Y * 100.0);
    let made = Gltf::triangle()
        .attribute("JOINTS_0", &[[0.0; 4]; 3])
        .attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 3])
        .set("nodes/0/skin", 0)
        .set("nodes/1", json!({ "name": "Armature", "scale": [0.01, 0.01, 0.01], "children": [0, 2] }))
        .set("nodes/2", json!({ "name": "Hips", "translation": [0, 100, 0] }))
        .set("skins/0/joints", json!([2]))
        .floats("skins/0/inverseBindMatrices", &[bind.inverse().to_cols_array()])
        .animate("/nodes/2/translation", [0.0, 100.0, 0.0], [0.0, 100.0, 400.0])
        .animate("/nodes/1/scale", [0.01; 3], [0.01; 3])
        .cook();
    let skeleton: Skeleton = made.part(made.model.skeleton.as_ref().unwrap());
    assert!(skeleton.joints.iter().all(|joint| joint.rest.scale == Vec3::ONE));
    assert_vec(made.node("Hips").transform.position, Vec3::Y);
    assert_vec(made.mesh(0).bounds().max, [3.0, 3.0, 0.0]);
    assert_vec(made.centre(Some((0, 0.5))), [1.0, 1.0, 2.0]);
}

#[test]
fn a_thing_that_grows_from_a_hundredth_keeps_its_scale() {
    let file =
        Gltf::triangle().set("nodes/0/scale", [0.01; 3]).animate("/nodes/0/scale", [0.01; 3], [1.0; 3]);
    assert_vec(file.cook().node("thing").transform.scale, [0.01; 3]);
}

#[test]
fn morph_targets_have_names_default_weights_and_curves() {
    let made = Gltf::triangle()
        .floats("meshes/0/primitives/0/targets/0/POSITION", &[[0.0, 0.0, 4.0]; 3])
        .floats("meshes/0/primitives/0/targets/1/POSITION", &[[0.0; 3], [-3.0, 0.0, -3.0], [0.0; 3]])
        .set("meshes/0/extras/targetNames", json!(["lift", "swing"]))
        .set("meshes/0/weights", json!([0.25]))
        .animate("/nodes/0/weights/0", [0.0], [1.0])
        .cook();
    let mesh = made.mesh(0);
    assert_eq!(
        [&mesh.morphs[0].name, &mesh.morphs[1].name, &made.clip(0).curves[0].name],
        ["lift", "swing", "lift"]
    );
    assert_eq!(made.node("thing").morph_weights, [0.25, 0.0]);
    assert_vec(made.centre(Some((0, 0.75))), [1.0, 1.0, 3.0]);
    // The flat normals were generated, so they follow the swing from +Z to +X.
    assert_vec(mesh.morphs[1].streams[1].get(0).truncate(), Vec3::X - Vec3::Z);
}

#[test]
fn a_turned_camera_still_follows_its_curve() {
    let turn = Quat::from_rotation_x(1.0);
    let made = Gltf::triangle()
        .set("nodes/1", json!({ "name": "eye", "camera": 0, "children": [0] }))
        .set("cameras/0/perspective/yfov", 1)
        .animate("/nodes/1/rotation", Quat::IDENTITY.into(), turn.to_array())
        .cook();
    assert_vec(Quat::from_slice(&made.clip(0).curves[0].values[4..]) * Vec3::Z, turn * Vec3::NEG_Z);
    assert_vec(made.centre(Some((0, 1.0))), turn * Vec3::new(1.0, 1.0, 0.0));
}

#[test]
fn pointers_drive_lights_cameras_materials_and_extras_in_the_engines_units() {
    let file = Gltf::triangle()
        .material(json!({ "name": "paint" }), &[])
        .set("nodes/0/extensions/KHR_lights_punctual/light", 0)
        .set("extensions/KHR_lights_punctual/lights/0/type", "point")
        .set("nodes/1", json!({ "name": "eye", "camera": 0 }))
        .set("cameras/0/perspective/yfov", 1)
        .animate("/extensions/KHR_lights_punctual/lights/0/range", [1.0], [4.0])
        .animate("/cameras/0/perspective/yfov", [1.0], [std::f32::consts::FRAC_PI_2])
        .animate("/materials/0/pbrMetallicRoughness/roughnessFactor", [1.0], [0.5])
        .animate("/nodes/0/extras/Glow", [0.0], [3.0])
        .animate("/cameras/0/perspective/aspectRatio", [1.0], [2.0]);
    let mut folder = Folder::new().with("a.glb", file.glb());
    folder.settings.scale = 2.0;
    let clip = folder.cook("a.glb").unwrap().says(&["aspectRatio"]).clip(0);
    let found: Vec<_> = clip
        .curves
        .iter()
        .map(|curve| (&*curve.node, curve.channel, &*curve.name, curve.values[1]))
        .collect();
    let expected = [
        ("thing light", Channel::Property, "light.range", 8.0),
        ("eye", Channel::Property, "camera.fov", 90.0),
        ("", Channel::MaterialParam, "paint/roughness", 0.5),
        ("thing", Channel::Param, "glow", 3.0),
    ];
    assert_eq!(found, expected);
}
