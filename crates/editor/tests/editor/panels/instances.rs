//! What a node gets from elsewhere: ancestors' parameters, materials, models and constructs.

use egui_kittest::kittest::Queryable;
use glam::Vec3;
use maquette_editor::Request;
use maquette_format::Material;

use crate::desk::{Desk, LEVEL};

const SHADER: &str = "struct Streams { position: vec3f }\nstruct Params { swell: f32, heat: f32, age: f32 }\nconst default_age = 6.0;\n\
    fn surface(in: Streams, params: Params) -> Surface { return default_surface(); }";

#[test]
fn parameters_are_those_of_the_shaders_below_and_name_their_supplier() {
    let level = "[nodes.top]\nname = \"Stage\"\nparams = { swell = 2 }\ncull = \"none\"\n[nodes.middle]\nparent = \"top\"\n\
        [nodes.leaf]\nparent = \"middle\"\nmesh = \"builtin:cube\"\nmaterial = \"m.material.toml\"\n[nodes.apart]\n";
    let material = "shader = \"s.wgsl\"\nparams = { swell = 9, heat = 4 }\n";
    let mut desk =
        Desk::new(&[(LEVEL, level), ("assets/s.wgsl", SHADER), ("assets/m.material.toml", material)]).tall();
    desk.select(&["apart"]);
    assert!(!desk.has("params.swell"));
    desk.select(&["middle"]);
    desk.wait_until(|desk| desk.has("params.swell"));
    let values = ["params.swell", "params.heat", "params.age"].map(|it| desk.number(it));
    assert_eq!(values, [2.0, 4.0, 6.0].map(Some), "the ancestor's, the material's, the shader's");
    assert!(desk.has("cull from Stage") && !desk.says("params.heat from") && !desk.has("params.roughness"));

    desk.fill("params.swell", "5");
    assert!(
        desk.written("nodes.middle.params.swell") == Some(5.into()) && !desk.has("params.swell from Stage")
    );
    desk.click("Reset params.swell");
    desk.click("params.swell from Stage");
    assert_eq!((desk.selected(), desk.level().text()), (vec!["top".into()], level.into()));
}

#[test]
fn a_slot_gets_a_new_material_which_shows_before_it_is_saved() {
    let mut desk = Desk::new(&[(LEVEL, "[nodes.a]\nmodel = \"sword.gltf\"\n")]).tall();
    desk.add_model();
    desk.select(&["a"]);
    assert_eq!(desk.number("params.roughness"), Some(0.25), "the model's own");
    desk.click("materials.Steel");
    desk.choose("New material");
    desk.wait_until(|desk| desk.has("shader"));
    let name = "materials/Steel.material.toml";
    assert_eq!(desk.written("nodes.a.materials.Steel"), Some(name.into()));

    desk.fill("params.roughness", "0.5");
    let live = desk.studio().stage.scene().assets().load::<Material>(name).unwrap().get();
    assert_eq!(live.params.get("roughness"), Some(&0.5.into()));
    assert!(!desk.read(&format!("assets/{name}")).contains("roughness"));
    desk.ask(Request::Save);
    assert!(desk.read(&format!("assets/{name}")).contains("roughness = 0.5"));
    desk.click("Back");
    assert_eq!(desk.number("params.roughness"), Some(0.5));
}

#[test]
fn scrubbing_poses_the_model_and_leaves_the_level_alone() {
    let mut desk = Desk::new(&[(LEVEL, "[nodes.a]\nmodel = \"sword.gltf\"\n")]).tall();
    desk.add_model();
    desk.select(&["a"]);
    let height = |desk: &mut Desk| {
        let scene = desk.studio().stage.scene();
        scene.joint_transform(scene.find("a").unwrap(), "Blade").unwrap().translation.y
    };
    let bar = desk.ui.get_by_label("Time in the clip").rect();
    for share in [0.25, 1.5, 0.75] {
        desk.drag(bar.center(), bar.lerp_inside([share, 0.5]));
        assert!((height(&mut desk) - 4.0 * share.min(1.0)).abs() < 1e-3, "{share}: {}", height(&mut desk));
    }
    desk.click("Play or pause the clip");
    assert!(height(&mut desk) > 3.01 && !desk.level().is_dirty());
    desk.select(&[]);
    assert_eq!(height(&mut desk), 0.0);
}

#[test]
fn a_node_inside_an_instance_is_overridden_and_reverted() {
    let level = "[nodes.a]\nconstruct = \"room.construct.toml\"\n";
    let room = "[nodes.lamp]\nconstruct = \"lamp.construct.toml\"\noverrides.bulb.light.range = 8\n";
    let lamp = "[nodes.bulb]\nposition = [0, 2, 0]\nlight = { intensity = 40 }\n";
    let mut desk = Desk::new(&[
        (LEVEL, level),
        ("assets/room.construct.toml", room),
        ("assets/lamp.construct.toml", lamp),
    ])
    .tall();
    desk.select(&["a"]);
    desk.click("Change a node inside");
    desk.choose("lamp/bulb");
    assert_eq!(
        ["light.intensity", "light.range", "position.1"].map(|it| desk.number(it)),
        [40.0, 8.0, 2.0].map(Some)
    );

    desk.fill("position.0", "3");
    desk.fill("light.intensity", "5");
    let bulb = desk.shown("a/lamp/bulb");
    assert_eq!(
        (bulb.position, bulb.light.map(|it| (it.intensity, it.range))),
        (Vec3::new(3.0, 2.0, 0.0), Some((5.0, Some(8.0))))
    );
    assert_eq!(
        desk.written("nodes.a.overrides.lamp/bulb.light.range"),
        None,
        "only what was changed is written"
    );
    desk.click("Reset light.intensity");
    desk.click("Reset position");
    assert_eq!(desk.level().text(), level);

    desk.click("Remove Light");
    assert_eq!(desk.shown("a/lamp/bulb").light, None);
    desk.click("Back to the instance");
    desk.click("Remove overrides.lamp/bulb");
    assert_eq!(desk.level().text(), level);
}

#[test]
fn an_object_of_a_model_starts_from_its_place_in_the_file() {
    let mut desk = Desk::new(&[(LEVEL, "[nodes.a]\nmodel = \"sword.gltf\"\n")]).tall();
    desk.add_model();
    desk.select(&["a"]);
    desk.fill("Change a node inside", "blade");
    desk.fill("position.2", "5");
    assert_eq!(desk.written("nodes.a.overrides.Blade.position"), Some([1, 0, 5].into()));
}
