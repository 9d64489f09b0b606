//! Game code's control of clips, and what clips drive besides joints.

use maquette::{
    Animation, Camera, Engine, Handle, Light, Material, Node, NodeDesc, ProblemKind, Value,
    glam::{Quat, Vec3, vec3},
};
use maquette_format::Channel;

use crate::{
    canvas::{assert_cell, assert_reported, canvas, square},
    figure::{Figure, Made, curve, slide},
    stage::assert_near,
};

/// Hips a metre up, with a hand a metre to their left.
struct Hero {
    engine: Engine,
    node: Handle<Node>,
    _made: Made,
}

impl Hero {
    fn new() -> Self {
        let (mut engine, mut figure) = (Engine::new(), Figure::new("hero.glb"));
        let scene = engine.scene();
        let hips = figure.node("Hips", None, Vec3::Y);
        let (hand, body) = (figure.node("Hand", Some(hips), Vec3::X), figure.node("Body", None, Vec3::ZERO));
        figure.skin(body, vec![hips, hand]);
        let hold = |joint, place| slide(joint, place, place);
        figure.clip(scene, "Crouch", vec![hold("Hips", Vec3::Y * 0.5)]);
        figure.clip(scene, "Jump", vec![hold("Hips", Vec3::Y * 2.5)]);
        figure.clip(scene, "Walk", vec![slide("Hips", Vec3::Y, vec3(0.0, 1.0, 2.0))]);
        figure.clip(scene, "Wave", vec![hold("Hips", Vec3::Y * 9.0), hold("Hand", vec3(1.0, 1.0, 0.0))]);
        let turn = Quat::from_rotation_y(1.0).to_array();
        figure.clip(scene, "Turn", vec![curve("Hips", Channel::Rotation, "", &[0.0, 0.0, 0.0, 1.0], &turn)]);
        let made = figure.finish(scene);
        Self { node: scene.spawn(NodeDesc::new().model(&made.model)).unwrap(), engine, _made: made }
    }

    fn animator(&mut self) -> maquette::Animator<'_> {
        self.engine.scene().animator(self.node).unwrap()
    }

    /// Returns the events on the way, each with its tick, clip and name.
    fn run(&mut self, ticks: u32) -> Vec<(u32, String, Option<String>)> {
        let mut heard = Vec::new();
        for tick in 1..=ticks {
            self.engine.tick();
            let events =
                self.engine.scene().animation_events().iter().filter(|event| event.node == self.node);
            heard.extend(events.map(|event| (tick, event.clip.clone(), event.name.clone())));
        }
        heard
    }

    #[track_caller]
    fn assert_at(&mut self, joint: &str, place: [f32; 3]) {
        let found = self.engine.scene().joint_transform(self.node, joint).unwrap().translation;
        assert_near(found.into(), place.into(), 1e-4);
    }
}

#[test]
fn a_clip_plays_loops_seeks_and_runs_backwards_and_the_property_follows() {
    let mut hero = Hero::new();
    hero.animator().play("Walk", 0.0).unwrap();
    hero.run(75);
    hero.assert_at("Hips", [0.0, 1.0, 0.5]);
    hero.animator().seek(0.75).speed(-2.0);
    hero.run(15);
    hero.assert_at("Hand", [1.0, 1.0, 0.5]);
    let shown = hero.engine.scene().desc(hero.node).unwrap().animation.clone().unwrap();
    assert!(shown.clip == "Walk" && shown.speed == -2.0 && (shown.time - 0.25).abs() < 1e-5, "{shown:?}");

    hero.engine.scene().set(hero.node, "animation.speed", 1.0).unwrap();
    hero.run(15);
    hero.assert_at("Hips", [0.0, 1.0, 1.0]);
    hero.engine.scene().set(hero.node, "animation", Value::Nil).unwrap();
    hero.assert_at("Hips", [0.0, 1.0, 0.0]);
}

#[test]
fn fades_blends_and_masked_layers_mix_by_their_weights() {
    let mut hero = Hero::new();
    hero.animator().play("Crouch", 0.0).unwrap();
    for _ in 0..15 {
        hero.animator().play("Jump", 1.0).unwrap();
        hero.run(1);
    }
    hero.assert_at("Hips", [0.0, 1.0, 0.0]);
    hero.run(60);
    hero.assert_at("Hips", [0.0, 2.5, 0.0]);

    hero.animator().blend(&[("Crouch", 1.0), ("Jump", 3.0)], 0.0).unwrap();
    hero.assert_at("Hips", [0.0, 2.0, 0.0]);
    hero.animator().layer(1).mask(&["Hand"]).unwrap().weight(0.5).play("Wave", 0.0).unwrap();
    hero.assert_at("Hips", [0.0, 2.0, 0.0]);
    hero.assert_at("Hand", [1.0, 2.5, 0.0]);

    hero.animator().stop(0.5);
    hero.run(15);
    hero.assert_at("Hand", [1.0, 2.0, 0.0]);
}

#[test]
fn events_come_once_each_time_that_they_are_passed_and_at_the_end() {
    let mut hero = Hero::new();
    hero.animator().add_event("Walk", "step", 0.26).unwrap().play("Walk", 0.0).unwrap();
    let step = |tick| (tick, "Walk".to_owned(), Some("step".to_owned()));
    assert_eq!(hero.run(100), [step(16), step(76)]);

    hero.animator().looping(false).seek(0.51);
    assert_eq!(hero.run(100), [(30, "Walk".to_owned(), None)]);
    assert!(hero.animator().is_finished());
    hero.assert_at("Hips", [0.0, 1.0, 2.0]);
}

#[test]
fn root_motion_leaves_the_pose_and_goes_to_the_game_across_loops() {
    let mut hero = Hero::new();
    hero.animator().root_motion(Some("Hips"), true).unwrap().play("Walk", 0.0).unwrap();
    hero.run(150);
    hero.assert_at("Hips", [0.0, 1.0, 0.0]);
    assert_near(hero.animator().take_root_motion().0, Vec3::Z * 5.0, 1e-3);
    assert_eq!(hero.animator().take_root_motion().0, Vec3::ZERO);

    hero.animator().play("Turn", 0.0).unwrap();
    hero.run(90);
    hero.assert_at("Hand", [1.0, 1.0, 0.0]);
    assert!(hero.animator().take_root_motion().1.abs_diff_eq(Quat::from_rotation_y(1.5), 1e-3));
}

#[test]
fn an_attached_node_has_moved_after_each_tick_though_no_frame_is_drawn() {
    let mut hero = Hero::new();
    let sword = NodeDesc::new().joint("Hand").position(Vec3::Y);
    let sword = hero.engine.scene().spawn_child(hero.node, sword).unwrap();
    hero.animator().play("Walk", 0.0).unwrap();
    for tick in 1..10 {
        hero.run(1);
        assert_near(
            hero.engine.scene().world_position(sword).unwrap(),
            vec3(1.0, 2.0, tick as f32 / 30.0),
            1e-4,
        );
    }
}

#[test]
fn another_files_clip_finds_its_joints_by_name_and_fits_their_lengths() {
    let (mut hero, mut giant) = (Hero::new(), Figure::new("stride.fbx"));
    let hips = giant.node("mixamorig:Hips", None, Vec3::Y * 2.0);
    giant.node("mixamorig:Hand", Some(hips), Vec3::X * 2.0);
    let stride = slide("mixamorig:Hips", Vec3::Y * 2.0, vec3(0.0, 2.0, 8.0));
    let arm = slide("mixamorig:Hand", Vec3::X * 2.0, Vec3::X * 2.0);
    giant.clip(hero.engine.scene(), "take", vec![stride, arm]);
    let _giant = giant.finish(hero.engine.scene());

    hero.animator().add_event("stride.fbx", "step", 0.1).unwrap().play("stride.fbx#clip/take", 0.0).unwrap();
    assert_eq!(hero.run(30)[0].1, "stride.fbx#clip/take");
    hero.assert_at("Hand", [1.0, 1.0, 2.0]);
    assert_eq!(hero.engine.scene().take_problems(), []);
}

#[test]
fn an_unknown_clip_is_an_error_for_the_animator_and_a_report_for_a_node() {
    let mut hero = Hero::new();
    let problem = hero.animator().play("Wlak", 0.0).err().unwrap();
    assert_eq!((problem.kind(), problem.fix()), (ProblemKind::NotFound, "did you mean \"Walk\"?"));
    assert!(hero.animator().mask(&["Hnad"]).is_err());

    let scene = hero.engine.scene();
    hero.node = scene.spawn(NodeDesc::new().model("hero.glb").animation(Animation::new("Wlak"))).unwrap();
    assert_reported(scene, &["hero.glb", "did you mean \"Walk\""]);
    hero.run(10);
    hero.assert_at("Hips", [0.0, 1.0, 0.0]);
}

#[test]
fn clips_drive_parameters_lights_and_cameras_and_fade_from_what_they_were() {
    let (mut stage, _) = canvas(2, 1);
    let (scene, mut figure) = (stage.scene(), Figure::new("set.glb"));
    let unlit = || Material::new().shader("builtin:unlit");
    figure.slot(scene, "paint", unlit());
    figure.slot(scene, "skin", unlit());
    let sign = figure.node("Sign", None, Vec3::ZERO);
    figure.mesh(scene, sign, square(), 0);
    // An artist's property on an armature reaches the skinned mesh below it.
    let rig = figure.node("Rig", None, Vec3::ZERO);
    let (bone, body) =
        (figure.node("Bone", Some(rig), Vec3::ZERO), figure.node("Body", Some(rig), Vec3::ZERO));
    let skinned = square().stream("joints", [[0.0; 4]; 4]).stream("weights", [[1.0, 0.0, 0.0, 0.0]; 4]);
    figure.mesh(scene, body, skinned, 1);
    figure.skin(body, vec![bone]);
    let (lamp, eye) = (figure.node("Lamp", None, Vec3::ZERO), figure.node("Eye", None, Vec3::ZERO));
    let nodes = &mut figure.model.nodes;
    nodes[bone as usize].transform.position = Vec3::X;
    nodes[rig as usize]
        .custom
        .insert("Base Color", Value::List([0.0, 0.0, 1.0, 1.0].map(Value::from).into()));
    nodes[lamp as usize].light = Some(Light::point(10.0));
    nodes[eye as usize].camera = Some(Camera::perspective(40.0).priority(-1.0));
    let curves = vec![
        curve("", Channel::MaterialParam, "paint/base_color", &[0.0, 0.0, 0.0, 1.0], &[1.0, 0.0, 0.0, 1.0]),
        curve("Rig", Channel::Param, "base_color", &[0.0, 0.0, 0.0, 1.0], &[0.0, 1.0, 0.0, 1.0]),
        curve("Lamp", Channel::Property, "light.intensity", &[0.0], &[100.0]),
        curve("Eye", Channel::Property, "camera.fov", &[60.0], &[100.0]),
    ];
    figure.clip(scene, "Show", curves);
    let set = figure.finish(scene);
    let node = stage.spawn(NodeDesc::new().name("set").model(&set.model).animation(Animation::new("Show")));

    (0..30).for_each(|_| stage.tick());
    stage.scene().animator(node).unwrap().speed(0.0).stop(0.5);
    for share in [1.0, 0.5, 0.0] {
        let scene = stage.scene();
        let [candela, fov] =
            [("set/Lamp", "light.intensity"), ("set/Eye", "camera.fov")].map(|(name, path)| {
                scene.get(scene.find(name).unwrap(), path).unwrap().as_number().unwrap() as f32
            });
        assert!((candela - 10.0 - 40.0 * share).abs() < 0.01, "{candela} cd at {share}");
        assert!((fov - 40.0 - 40.0 * share).abs() < 0.01, "{fov}° at {share}");
        let frame = stage.render();
        assert_cell(&frame, 0, 0, Vec3::ONE.lerp(vec3(0.5, 0.0, 0.0), share));
        assert_cell(&frame, 1, 0, Vec3::Z.lerp(vec3(0.0, 0.5, 0.0), share));
        (0..15).for_each(|_| stage.tick());
    }
}
