//! Constructs and overrides, and how a loaded level follows what is saved.

use maquette::{Engine, Filter, Handle, Node, NodeDesc, Ray, Scene, Texture, Value, Wrap, glam::Vec3};
use maquette_format::Header;
use serde_json::json;

use crate::game::{Game, LEVEL};

const LAMP: &str = "[nodes]\nbulb = { position = [0, 1, 0], light = { intensity = 2, range = 3 } }";
const DOOR: &str = r#"
[nodes]
frame = { mesh = "builtin:cube" }
handle = { parent = "frame", position = [1, 0, 0], mesh = "builtin:sphere" }
lamp = { construct = "lamp.construct.toml", overrides.bulb.light = { intensity = 5, range = 4 } }
"#;
const DOORS: &str = r#"
[nodes.plain]
construct = "door.construct.toml"
[nodes.odd]
position = [0, 0, 10]
construct = "door.construct.toml"
overrides = { handle.position = [-1, 0, 0], "lamp/bulb".light.intensity = 9 }
"#;

/// A game whose level is loaded in this process.
struct Live {
    game: Game,
    engine: Engine,
}

impl Live {
    fn new(game: Game) -> Self {
        let mut engine = Engine::new();
        game.cook();
        engine.scene().assets().mount(game.root().join(".maquette/cooked")).unwrap();
        engine.scene().load_level(LEVEL).unwrap();
        Self { game, engine }
    }

    fn doors() -> Self {
        let game = Game::new();
        game.write("lamp.construct.toml", LAMP)
            .write("door.construct.toml", DOOR)
            .write(LEVEL, DOORS)
            .assert_clean();
        Self::new(game)
    }

    fn scene(&mut self) -> &mut Scene {
        self.engine.scene()
    }

    #[track_caller]
    fn node(&mut self, path: &str) -> Handle<Node> {
        self.scene().find(path).expect(path)
    }

    #[track_caller]
    fn place(&mut self, path: &str) -> Vec3 {
        let node = self.node(path);
        self.scene().world_position(node).unwrap()
    }

    #[track_caller]
    fn number(&mut self, path: &str, property: &str) -> f64 {
        let node = self.node(path);
        self.scene().get(node, property).unwrap().as_number().unwrap()
    }

    /// Cooks what `change` saves, reloads what that changes, and returns the causes that are reported.
    fn save(&mut self, change: impl FnOnce(&Game) -> &Game) -> Vec<String> {
        let before = self.game.cooked_files();
        change(&self.game).cook();
        for (_, bytes) in
            self.game.cooked_files().iter().filter(|(file, bytes)| before.get(*file) != Some(bytes))
        {
            self.scene().assets().reload(&Header::read(bytes).unwrap().name).unwrap();
        }
        self.engine.tick();
        self.scene().take_problems().iter().map(|problem| problem.to_string()).collect()
    }
}

#[test]
fn constructs_nest_and_the_outermost_override_wins_field_by_field() {
    let mut live = Live::doors();
    assert_eq!(
        [live.place("plain/handle"), live.place("odd/frame/handle")],
        [Vec3::X, Vec3::new(-1.0, 0.0, 10.0)]
    );
    assert_eq!(
        ["plain", "odd"].map(|door| live.number(&format!("{door}/lamp/bulb"), "light.intensity")),
        [5.0, 9.0]
    );
    assert_eq!(live.number("odd/lamp/bulb", "light.range"), 4.0);
    assert_eq!((live.scene().find("handle"), live.scene().node_count()), (None, 10));

    let (odd, handle) = (live.node("odd"), live.node("odd/handle"));
    let hit = live.scene().raycast(Ray::new(Vec3::new(-1.0, 0.01, 20.0), Vec3::NEG_Z), 100.0).unwrap();
    assert_eq!((hit.node, hit.part), (odd, handle));

    live.scene().set(odd, "overrides.handle", Value::Nil).unwrap();
    assert_eq!((live.node("odd/handle"), live.place("odd/handle")), (handle, Vec3::new(1.0, 0.0, 10.0)));
    live.scene().set_parent(handle, None).unwrap();
    live.scene().despawn(odd).unwrap();
    assert_eq!((live.scene().contains(handle), live.scene().node_count()), (false, 5));
    live.scene().spawn(NodeDesc::new().name("new").construct("door.construct.toml")).unwrap();
    assert_eq!(live.place("new/bulb"), Vec3::Y);
}

#[test]
fn a_saved_construct_reaches_each_instance_and_keeps_handles_overrides_and_the_games_changes() {
    let mut live = Live::doors();
    let (handle, bulb) = (live.node("plain/handle"), live.node("odd/lamp/bulb"));
    live.scene().set(handle, "visible", false).unwrap();
    live.scene().set(bulb, "light.range", 7).unwrap();

    let door =
        DOOR.replace("parent = \"frame\", position = [1", "position = [2").replace("\nframe", "\nsill");
    let lamp = LAMP.replace("range = 3", "shadows = true");
    assert_eq!(
        live.save(|game| game.write("door.construct.toml", door).write("lamp.construct.toml", lamp)),
        [""; 0]
    );
    assert_eq!([live.node("plain/handle"), live.node("odd/lamp/bulb")], [handle, bulb]);
    assert_eq!(
        [live.place("plain/handle"), live.place("odd/handle")],
        [Vec3::X * 2.0, Vec3::new(-1.0, 0.0, 10.0)]
    );
    assert!(live.scene().find("plain/frame").is_none() && live.scene().find("odd/sill").is_some());
    assert!(!live.scene().desc(handle).unwrap().visible);
    let light = live.scene().desc(bulb).unwrap().light.clone().unwrap();
    assert_eq!((light.intensity, light.range, light.shadows), (9.0, Some(7.0), true));

    let endless = format!("{LAMP}\ndoor.construct = 'door.construct.toml'");
    assert!(live.save(|game| game.write("lamp.construct.toml", endless))[0].contains("holds itself"));
    assert_eq!(live.scene().node_count(), 10);
}

#[test]
fn a_saved_level_changes_only_what_its_text_does() {
    let game = Game::new();
    let level = "environment.exposure = 2\n[nodes]\na = { params = { metallic = 1 } }\nb.parent = 'a'\nc = {}\nd = {}";
    game.write(LEVEL, level);
    let mut live = Live::new(game);
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|id| live.node(id));
    let spawned = live.scene().spawn_child(b, NodeDesc::new()).unwrap();
    live.scene().set_position(a, Vec3::X).unwrap();
    live.scene().set_param(a, "roughness", 0.5).unwrap();
    live.scene().despawn(d).unwrap();

    let level = "environment.exposure = 3\n[nodes]\na = { parent = 'b', scale = 2 }\nb = {}\nd = {}\ne.model = 'fox.gltf'";
    assert!(live.save(|game| game.write(LEVEL, level))[0].contains("fox.gltf"));
    let scene = live.scene();
    assert_eq!((scene.parent(a), scene.parent(b), scene.parent(spawned)), (Some(b), None, Some(b)));
    assert_eq!(
        scene.desc(a),
        Some(&NodeDesc::new().position(Vec3::X).scale(Vec3::splat(2.0)).param("roughness", 0.5))
    );
    assert_eq!((scene.contains(c), scene.find("d"), scene.environment().exposure), (false, None, 3.0));

    assert_eq!(live.save(|game| game.write_model("fox", json!({}))), [""; 0]);
    assert!(live.scene().find("e/Eye").is_some(), "the model that was missing is picked up");
}

#[test]
fn overrides_handles_and_clips_survive_a_new_export_of_the_model() {
    let game = Game::new();
    let fox =
        "model = 'fox.gltf'\nanimation = { clip = 'Run', time = 0.25 }\noverrides.Eye.position = [0, 5, 0]";
    game.write_model("fox", json!({ "size": 1 })).write(LEVEL, format!("[nodes.fox]\n{fox}")).assert_clean();
    let mut live = Live::new(game);
    let (fox, eye, body) = (live.node("fox"), live.node("fox/Eye"), live.node("fox/Body"));
    let hat = live.scene().spawn_child(eye, NodeDesc::new()).unwrap();
    live.scene().animator(fox).unwrap().speed(0.0);

    let export = |game: &Game, change: &dyn Fn(&mut serde_json::Value)| {
        let mut file = serde_json::from_slice(&std::fs::read(game.path("fox.gltf")).unwrap()).unwrap();
        change(&mut file);
        game.write("fox.gltf", file.to_string());
    };
    let reordered = |file: &mut serde_json::Value| {
        file["nodes"] =
            json!([{ "name": "Tail" }, { "name": "Eye", "mesh": 1, "scale": [2, 2, 2] }, file["nodes"][0]]);
        (file["scenes"][0]["nodes"], file["animations"][0]["channels"][0]["target"]["node"]) =
            (json!([0, 1, 2]), json!(2));
        file["animations"][0]["samplers"][0]["interpolation"] = json!("STEP");
    };
    live.scene().bounds(None);
    assert_eq!(live.place("fox/Body"), Vec3::X * 0.5);
    assert_eq!(live.save(|game| (export(game, &reordered), game).1), [""; 0]);
    assert_eq!([live.node("fox/Eye"), live.node("fox/Body")], [eye, body]);
    let expected = NodeDesc::new().name("Eye").position(Vec3::Y * 5.0).scale(Vec3::splat(2.0));
    assert_eq!((live.scene().desc(eye).cloned(), live.scene().parent(hat)), (Some(expected), Some(eye)));
    assert_eq!(live.scene().bounds(eye).max, [2.0, 7.0, 0.0].into());
    assert_eq!(
        (live.place("fox/Body"), live.scene().animator(fox).unwrap().time()),
        (Vec3::ZERO, Some(0.25))
    );

    let renamed =
        |name: &'static str| move |file: &mut serde_json::Value| file["nodes"][1]["name"] = json!(name);
    assert!(live.save(|game| (export(game, &renamed("Eye2")), game).1)[0].contains("did you mean \"Eye2\""));
    live.save(|game| (export(game, &renamed("Eye")), game).1);
    assert_eq!(live.place("fox/Eye"), Vec3::Y * 5.0);
}

#[test]
fn an_override_changes_one_field_of_a_texture() {
    let (game, texture) = (Game::new(), "textures.base_color_texture");
    let inner =
        format!("[nodes.sign]\nmesh = 'builtin:cube'\n{texture} = {{ image = 'a.png', wrap = 'clamp' }}");
    let outer =
        format!("[nodes.inner]\nconstruct = 'inner.construct.toml'\noverrides.sign.{texture}.anisotropy = 2");
    let level = format!(
        "[nodes.a]\nconstruct = 'outer.construct.toml'\noverrides.'inner/sign'.{texture}.filter = 'nearest'"
    );
    game.write("inner.construct.toml", inner).write("outer.construct.toml", outer).write(LEVEL, level);
    game.write_image("a.png", 1).assert_clean();
    let mut live = Live::new(game);
    let sign = live.node("a/sign");
    let expected = Texture::new("a.png").wrap(Wrap::Clamp).anisotropy(2).filter(Filter::Nearest);
    assert_eq!(live.scene().desc(sign).unwrap().textures.get("base_color_texture"), Some(&expected));
}

#[test]
fn a_pick_names_a_constructs_node_by_its_id() {
    let game = Game::new();
    game.write("a.construct.toml", "nodes.post.mesh = 'builtin:cube'")
        .write(LEVEL, "nodes.a.construct = 'a.construct.toml'");
    let (_, report) = game.report("--ticks 0 --size 9x9 --pick 4,4");
    assert_eq!([&report["picks"][0]["node"], &report["picks"][0]["part"]], ["a", "post"]);
}

#[test]
fn a_clip_that_a_new_export_lacks_stops_and_is_reported_once() {
    let game = Game::new();
    let nodes = "a = { model = 'fox.gltf', animation = { clip = 'Run', time = 0.25, speed = 0 } }\nb.model = 'fox.gltf'";
    game.write_model("fox", json!({})).write(LEVEL, format!("[nodes]\n{nodes}"));
    let mut live = Live::new(game);
    let by_code = live.node("b");
    live.scene().animator(by_code).unwrap().layer(1).play("Run", 0.0).unwrap();
    live.engine.tick();
    live.scene().bounds(None);
    assert_eq!(live.place("a/Body"), Vec3::X * 0.5);
    let renamed = std::fs::read_to_string(live.game.path("fox.gltf")).unwrap().replace("Run", "Walk");
    let problems = live.save(|game| game.write("fox.gltf", renamed));
    assert!(problems.len() == 2 && problems.iter().all(|it| it.contains("clip \"Run\"")), "{problems:?}");
    live.scene().bounds(None);
    assert_eq!([live.place("a/Body"), live.place("b/Body")], [Vec3::ZERO; 2]);
}

#[test]
fn a_material_that_was_missing_is_picked_up() {
    let game = Game::new();
    let nodes = "a = { mesh = 'builtin:cube', material = 'a.material.toml' }";
    game.write_model("fox", json!({}));
    game.write(
        LEVEL,
        format!("[nodes]\n{nodes}\nb = {{ model = 'fox.gltf', materials.fur = 'b.material.toml' }}"),
    );
    let mut live = Live::new(game);
    assert_eq!(live.scene().take_problems().len(), 2);
    let before = live.scene().assets().loaded()["material"];
    live.save(|game| game.write("a.material.toml", "").write("b.material.toml", ""));
    live.scene().bounds(None);
    assert_eq!(
        live.scene().assets().loaded()["material"],
        before + 2 - 1,
        "two come, and the placeholder goes"
    );
}

#[test]
fn mistakes_are_put_on_their_lines() {
    let game = Game::new();
    game.write("lamp.construct.toml", LAMP).write("door.construct.toml", DOOR).write_model("fox", json!({}));
    let cases: [(&str, &[&str]); 16] = [
        ("§model = 'fox.gltf#mesh/Eye'", &["error", "write `mesh ="]),
        ("model = 'fox.gltf'\noverrides.Eye.§joint = 'Bodi'", &["error", "did you mean \"Body\""]),
        ("model = 'fox.gltf'\noverrides.Eye.morphs.§wink = 1", &["error", "morph target"]),
        ("model = 'fox.gltf'\noverrides.Eye.§animation = 'Run'", &["warning", "does nothing"]),
        ("model = 'fox.gltf'\noverrides.Eye.materials.§fur = 'builtin:unlit'", &["error", "one of: glass"]),
        (
            "model = 'fox.gltf'\noverrides.Eye.textures.§base_color_texture.wrap = 'clamp'",
            &["error", "no image"],
        ),
        (
            "construct = 'door.construct.toml'\noverrides.frame.textures.§base_color_texture.wrap = 'clamp'",
            &["error", "no image"],
        ),
        ("§construct = 'dor.construct.toml'", &["error", "did you mean \"door.construct.toml\""]),
        ("§model = 'door.construct.toml'", &["error", "write `construct ="]),
        (
            "construct = 'door.construct.toml'\noverrides.§handel.scale = 2",
            &["warning", "did you mean \"handle\""],
        ),
        ("construct = 'door.construct.toml'\noverrides.handle.§scael = 2", &["warning", "`scale`"]),
        ("construct = 'door.construct.toml'\noverrides.handle.§scale = 'big'", &["error", "three numbers"]),
        ("construct = 'door.construct.toml'\noverrides.handle.§parent = 'lamp'", &["error", "fixed shape"]),
        (
            "construct = 'door.construct.toml'\noverrides.handle.§material = 'no.material.toml'",
            &["error", "no.material"],
        ),
        ("construct = 'door.construct.toml'\nparams.§base_color = 1", &["error", "4 numbers"]),
        ("model = 'fox.gltf'\noverrides.§Eyes.visible = false", &["warning", "did you mean \"Eye\""]),
    ];
    cases
        .iter()
        .for_each(|(fields, words)| game.assert_problem(LEVEL, &format!("[nodes.a]\n{fields}"), words));
    let deeper = "[nodes.§a]\nconstruct = 'door.construct.toml'\noverrides.'lamp/blub'.scale = 2";
    game.assert_problem(LEVEL, deeper, &["warning", "a/lamp", "did you mean \"bulb\""]);
    game.write(LEVEL, "[nodes.a]\nconstruct = 'door.construct.toml'\nparams.metallic = 1").assert_clean();
    game.assert_problem(
        "ring.construct.toml",
        "[nodes.a]\n§construct = 'ring.construct.toml'",
        &["error", "holds itself"],
    );
}

#[test]
fn constructs_that_multiply_or_nest_past_the_limits_are_refused_before_they_unfold() {
    for (copies, files, limit) in [(10, 8, "more than 2000000 nodes"), (1, 34, "more than 32 deep")] {
        let game = Game::new();
        for file in 0..files {
            let nodes =
                (0..copies).map(|node| format!("n{node}.construct = '{}.construct.toml'\n", file + 1));
            game.write(&format!("{file}.construct.toml"), format!("[nodes]\n{}", nodes.collect::<String>()));
        }
        game.write(&format!("{files}.construct.toml"), "");
        let mut live = Live::new(game);
        let refusal = live.scene().spawn(NodeDesc::new().construct("0.construct.toml")).unwrap_err();
        assert!(refusal.cause().contains(limit) && live.scene().node_count() == 0, "{refusal}");
        assert!(live.game.run(&["check"]).stderr.contains(limit));
    }
}

#[test]
fn a_follower_finds_its_target_in_its_own_instance_then_in_those_around_it() {
    let follows = |target| format!("{{ follow = {{ target = '{target}', distance = 0 }} }}");
    let (own, outer, deep) = (follows("hero"), follows("flag"), follows("pair/hero"));
    let level =
        "[nodes]\nhero = {}\nflag = {}\na = { construct = 'team.construct.toml', position = [10, 0, 0] }
        b = { construct = 'team.construct.toml', position = [20, 0, 0] }";
    let game = Game::new();
    game.write(
        "pair.construct.toml",
        format!("[nodes]\nhero.position = [0, 1, 0]\neye = {own}\nscout = {outer}"),
    )
    .write(
        "team.construct.toml",
        format!("[nodes]\nflag.position = [0, 2, 0]\npair.construct = 'pair.construct.toml'\ncoach = {deep}"),
    )
    .write(LEVEL, level)
    .assert_clean();
    let mut live = Live::new(game);
    (0..2).for_each(|_| live.engine.tick());
    let scene = live.scene();
    for (team, x) in [("a", 10.0), ("b", 20.0)] {
        let node = |id| scene.find(&format!("{team}/{id}")).unwrap();
        assert_eq!(scene.instance(node("eye")), Some(node("pair")));
        let places = ["eye", "scout", "coach"].map(node).map(|node| scene.world_position(node).unwrap());
        assert_eq!(places, [1.0, 2.0, 1.0].map(|y| Vec3::new(x, y, 0.0)));
    }
}

#[test]
fn props_on_an_instance_without_a_script_are_warned_of_by_check_and_when_spawned() {
    let game = Game::new();
    game.write("a.luau", "return { speed = 1 }").write("foe.construct.toml", "nodes.brain.script = 'a.luau'");
    game.write(LEVEL, "nodes.foe = { construct = 'foe.construct.toml', props.speed = 2 }");
    let fix = "`overrides.brain.props.speed`";
    assert!(game.run(&["check"]).problems()[0].contains(fix));
    assert!(Live::new(game).scene().take_problems()[0].fix().contains(fix));
}
