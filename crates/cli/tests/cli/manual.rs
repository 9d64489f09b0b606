//! The pages on shaders and animation: their files make games, and their Rust is compiled and run here.

use std::fs;

use maquette::{Engine, Filter, Mesh, NodeDesc, Result, Texture};
use maquette_format::{Shader, builtin, limits, shader_form};
use serde_json::json;

use crate::{
    game::{Game, LEVEL},
    pictures::shoot,
};

/// Writes each file that a page shows into the game, and asserts that the rest of its code is in this file.
fn follow(page: &str, game: &Game) -> String {
    let page =
        fs::read_to_string(maquette_testing::workspace().join("docs").join(page)).unwrap().replace('\r', "");
    let squeezed = |code: &str| code.split_whitespace().collect::<String>();
    for (language, code) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if language == "rust" {
            assert!(squeezed(include_str!("manual.rs")).contains(&squeezed(code)), "not tested:\n{code}");
        } else {
            game.write(code.lines().next().unwrap().split_once(" assets/").expect(code).1, code);
        }
    }
    game.assert_clean();
    page
}

fn start(game: &Game) -> Result<Engine> {
    let mut engine = Engine::new();
    engine.scene().assets().mount(game.root().join(".maquette/cooked"))?;
    engine.scene().load_level(LEVEL)?;
    Ok(engine)
}

#[test]
#[rustfmt::skip]
fn the_page_on_shaders_works_and_is_complete() -> Result<()> {
    let game = Game::new();
    game.write_model("models/fox", json!({})).write_image("images/bricks.png", 200);
    let page = follow("shaders.md", &game);
    let watched = shoot(&game, "16x16", &["--ticks", "0", "--level", "watch.level.toml"]);
    assert!(watched.problems.is_empty() && watched.at(8, 8) != [0; 3], "{:?}", watched.problems);

    let mut engine = start(&game)?;
    let scene = engine.scene();
    let trail = Mesh::lines()
        .stream("position", [[0.0, 0.0, 0.0], [0.0, 2.0, 0.0]])
        .stream("heat", [[0.0], [1.0]]);
    let trail = scene.assets().add("trail", trail)?;
    scene.spawn(NodeDesc::new().mesh(&trail).material("swell.material.toml"))?;

    let (herd, fox) = (scene.find("herd").unwrap(), scene.find("fox").unwrap());
    scene.set_param(herd, "swell", 0.5)?;
    scene.set_param(herd, "pattern", Texture::new("images/bricks.png").filter(Filter::Nearest))?;
    assert_eq!(scene.param(fox, "swell"), Some((0.5.into(), herd)));
    scene.clear_param(herd, "swell")?;

    let dissolve = scene.assets().add("dissolve", maquette::Material::new().shader("dissolve.wgsl"))?;
    scene.spawn(NodeDesc::new().mesh("builtin:cube").material(&dissolve).camera(Default::default()))?;
    engine.set_size(16, 16);
    engine.draw()?;
    assert_eq!(engine.scene().take_problems(), []);

    let functions = shader_form::PRELUDE.split("fn ").skip(1).map(|rest| rest.split('(').next().unwrap());
    let fields = shader_form::PRELUDE.split(['{', '}']).nth(1).unwrap().split_whitespace();
    let standard = engine.scene().assets().load::<Shader>(builtin::STANDARD)?.get();
    let is_placement = |name: &&str| ["_matrix", "_offset", "_uv_set"].iter().any(|end| name.ends_with(end));
    let params = standard.params.iter().map(|param| param.name.as_str()).filter(|name| !is_placement(name));
    let textures = standard.textures.iter().map(String::as_str);
    for name in functions.chain(fields.filter_map(|word| word.strip_suffix(':'))).chain(params).chain(textures) {
        assert!(page.contains(&format!("`{name}")), "the page lacks {name}");
    }
    let rows = page.split("| What | Limit |").nth(1).unwrap().lines();
    let stated: Vec<usize> = rows.filter_map(|row| row.rsplit('|').nth(1)?.trim().replace(',', "").parse().ok()).collect();
    assert_eq!(stated, [
        limits::SHADER_STREAMS, limits::SHADER_INTERPOLANTS, limits::SHADER_TEXTURES, limits::SHADER_PARAM_FLOATS,
        limits::SHADER_BYTES, limits::SHADER_IMPORTS, limits::SHADER_IMPORT_DEPTH, limits::SHADER_DECLARATIONS,
        limits::SHADER_NESTING,
    ]);
    Ok(())
}

/// Writes a triangle with the morph target `smile`, skinned to `Hips`, which has the child `Hand`. Each clip takes
/// one second to carry the hips two metres along +Z.
fn write_hero(game: &Game, stem: &str, clips: &[&str]) {
    let floats = [
        [0_f32, 0., 0., 1., 0., 0., 0., 1., 0.].as_slice(),
        &[1., 0., 0., 0.].repeat(3),
        &[0., 1.],
        &[0., 0., 0., 0., 0., 2.],
    ];
    let mut bytes: Vec<u8> = floats.concat().into_iter().flat_map(f32::to_le_bytes).collect();
    bytes.extend([0; 12]);
    let accessor = |at: u32, count: u32, kind: &str, component: u32| json!({ "bufferView": 0, "byteOffset": at * 4, "count": count, "type": kind, "componentType": component });
    let clip = |name| {
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        json!({ "name": name, "samplers": [{ "input": 2, "output": 3 }], "channels": [channel] })
    };
    let attributes = json!({ "POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 4 });
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": [{ "name": "Hips", "children": [1] }, { "name": "Hand" }, { "name": "Body", "mesh": 0, "skin": 0 }],
        "skins": [{ "joints": [0, 1] }],
        "meshes": [{
            "primitives": [{ "attributes": attributes, "targets": [{ "POSITION": 0 }] }],
            "extras": { "targetNames": ["smile"] },
        }],
        "animations": Vec::from_iter(clips.iter().map(clip)),
        "accessors": [
            accessor(0, 3, "VEC3", 5126),
            accessor(9, 3, "VEC4", 5126),
            accessor(21, 2, "SCALAR", 5126),
            accessor(23, 2, "VEC3", 5126),
            accessor(29, 3, "VEC4", 5121),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": format!("{}.bin", stem.rsplit('/').next().unwrap()), "byteLength": bytes.len() }],
    });
    game.write(&format!("{stem}.bin"), bytes).write(&format!("{stem}.gltf"), model.to_string());
}

#[test]
#[rustfmt::skip]
fn the_page_on_animation_works() -> Result<()> {
    let game = Game::new();
    write_hero(&game, "hero", &["Walk", "Run", "Wave"]);
    write_hero(&game, "moves/dance", &["Tango"]);
    follow("animation.md", &game);
    let test = "local hero = scene.find('hero'); test.press('key:e'); test.ticks(90)
        test.equal(hero:get_script().steps, 2); test.near(hero.position.z, 2 * 90 / 60); test.equal(hero:clip_time(1), nil)";
    let played = game.write("../tests/walk.luau", test).run(&["test"]);
    assert_eq!(played.code, 0, "{}", played.stderr);

    let (mut engine, mut steps) = (start(&game)?, 0);
    let [hero, sword, dancer] = ["hero", "sword", "dancer"].map(|id| engine.scene().find(id).unwrap());
    for _ in 0..90 {
        let scene = engine.scene();
        scene.animator(hero)?.add_event("Walk", "step", 0.25)?;
        for event in scene.animation_events() {
            if event.name.as_deref() == Some("step") && event.weight > 0.5 {
                steps += 1;
            }
        }
        let (step, turn) = scene.animator(hero)?.root_motion(Some("Hips"), true)?.take_root_motion();
        scene.edit(hero, |node| {
            node.position += node.rotation * (node.scale * step);
            node.rotation *= turn;
        })?;
        engine.tick();
    }
    let scene = engine.scene();
    assert_eq!(steps, 2);
    assert!((scene.world_position(sword).unwrap().z - 2.0 * 89.0 / 60.0).abs() < 1e-3);
    assert!((scene.bounds(dancer).max.z - 1.0).abs() < 1e-3);

    scene.animator(hero)?.play("Run", 0.2)?.speed(1.5);
    scene.animator(hero)?.synced(true).blend(&[("Walk", 0.7), ("Run", 0.3)], 0.2)?;
    scene.animator(hero)?.layer(1).mask(&["Hand"])?.play("Wave", 0.1)?.looping(false);
    (0..61).for_each(|_| engine.tick());
    assert!(engine.scene().animator(hero)?.layer(1).is_finished());
    assert_eq!(engine.scene().take_problems(), []);
    Ok(())
}

#[test]
fn the_page_on_physics_is_a_game_that_plays() {
    let game = Game::new();
    follow("physics.md", &game);
    let test = r#"
        test.case("the crate is pushed into the goal", function()
            local hero, eye, goal = scene.find("hero"), scene.find("eye"), scene.find("goal"):get_script()
            test.seconds(1)
            test.hold("key:w")
            test.wait_for(function() return goal.score == 1 end)
            test.release("key:w")
            test.near(scene.find("crate").position.z, 9 - 1.5 - 0.5, 0.3)
            test.seconds(1)
            test.press("jump")
            test.seconds(0.5)
            test.near(hero.position.y, 0.9 + 5 * 5 / (2 * 9.81), 0.06)
            test.near(vector.magnitude(eye.position - hero.position - vector.create(0, 0.7, 0)), 4, 0.02)
        end)"#;
    fs::create_dir(game.root().join("tests")).unwrap();
    fs::write(game.root().join("tests/play.luau"), test).unwrap();
    let played = crate::game::maquette().arg("test").arg(game.root()).output().unwrap();
    assert!(played.status.success(), "{}", String::from_utf8_lossy(&played.stderr));
}
