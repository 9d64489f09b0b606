//! Once a level is in motion, nothing is compiled.

use std::cell::Cell;

use maquette::{glam::*, *};

use crate::{TEMPLATES, heap, play::Sandbox};

const SURFACE: &str =
    "struct Streams { uv: vec2f }\nfn surface(in: Streams) -> Surface { return default_surface(); }";

#[test]
fn no_pipeline_is_built_after_the_first_tick_of_the_demo_or_a_template() {
    let _alone = heap::alone();
    for game in TEMPLATES.map(Sandbox::template).into_iter().chain([Sandbox::demo()]) {
        for (file, source) in game.tests() {
            // The demo's first case is the whole game, and some others need real picks.
            let source = if file == "story.luau" {
                source.split_inclusive("\nend)\n").next().unwrap()
            } else {
                &source
            };
            let file = file.clone();
            let at_start = Cell::new(None);
            game.play_each(source, move |engine| {
                let built = engine.stats().pipelines;
                // A pause may tailor the lighting to new settings.
                if engine.ticks() == 1 || engine.is_paused() {
                    at_start.set(Some(built));
                }
                assert_eq!(at_start.get(), Some(built), "at tick {} of {file}", engine.ticks());
            });
        }
    }
}

#[test]
fn what_a_script_names_is_ready_before_it_is_spawned_and_after_it_has_gone() {
    let _alone = heap::alone();
    let mut engine = Engine::with_backend(Backend::Noop);
    use_scripts(&mut engine);
    let assets = engine.scene().assets();
    let _held = ["named", "in_props", "unnamed"].map(|name| {
        let shader = assets.add_shader(&format!("{name}.wgsl"), SURFACE).unwrap();
        assets.add(&format!("{name}.material.toml"), Material::new().shader(&shader)).unwrap()
    });
    let _module = assets
        .add("lib/gear.luau", Script::new("return { paint = 'named.material.toml' } -- It's red."))
        .unwrap();
    let script =
        assets.add("main.luau", Script::new("return { gear = require(\"lib/gear\"), other = '' }")).unwrap();
    engine.scene().spawn(NodeDesc::new().script(&script).prop("other", "in_props.material.toml")).unwrap();

    let mut built_for = |material: Option<&str>| {
        let sphere = material.map(|name| {
            NodeDesc::new().mesh("builtin:sphere").material(format!("{name}.material.toml").as_str())
        });
        let (node, before) =
            (engine.scene().spawn(sphere.unwrap_or_default()).unwrap(), engine.stats().pipelines);
        engine.tick();
        engine.draw().unwrap();
        engine.scene().despawn(node).and_then(|()| engine.draw()).unwrap();
        engine.stats().pipelines - before
    };
    built_for(None);
    // One for the G-buffer, and one for shadows.
    assert_eq!(["named", "in_props", "named", "unnamed"].map(Some).map(built_for), [0, 0, 0, 2]);
}

#[test]
fn new_lights_and_settings_compile_nothing_and_look_as_they_do_with_pipelines_of_their_own() {
    let _alone = heap::alone();
    let mut engine = Engine::new();
    engine.set_size(64, 48);
    let scene = engine.scene();
    scene.spawn(NodeDesc::new().camera(Camera::default()).position(vec3(0.0, 1.0, -4.0))).unwrap();
    scene.spawn(NodeDesc::new().mesh("builtin:plane").scale(Vec3::splat(20.0))).unwrap();
    scene.spawn(NodeDesc::new().mesh("builtin:cube").position(Vec3::Y * 0.5)).unwrap();
    let plain =
        Environment::default().background(Vec3::X).ambient(Vec3::ONE).bloom(0.0).antialias(Antialias::None);
    scene.set_environment(plain.clone().ssao(None).tonemap(Tonemap::None)).unwrap();
    let target = engine.renderer().unwrap().new_target(uvec2(64, 48), maquette_render::DISPLAY).unwrap();
    engine.tick();
    engine.draw_to(&target).unwrap();

    let spot = NodeDesc::new().light(Light::spot(60.0).shadows(true)).position(vec3(0.5, 1.5, -3.0));
    type Change<'a> = &'a dyn Fn(&mut Scene) -> Result<()>;
    let changes: [Change; 4] = [
        &|scene| scene.spawn(spot.clone()).map(drop),
        &|scene| scene.set_environment(plain.clone().fog(Fog::default().density(0.2))),
        &|scene| scene.set_environment(Environment::default()),
        &|scene| scene.set_environment(Environment::default().quality(Quality::Low)),
    ];
    let mut last = engine.renderer().unwrap().read(&target).unwrap();
    for (number, change) in changes.into_iter().enumerate() {
        let before = engine.stats().pipelines;
        change(engine.scene()).unwrap();
        engine.scene().draw_line(Vec3::ZERO, Vec3::ONE, Vec3::Y);
        engine.draw_to(&target).unwrap();
        assert_eq!(engine.stats().pipelines, before, "change {number}");

        let general = engine.renderer().unwrap().read(&target).unwrap();
        let tailored = engine.screenshot().unwrap();
        let apart = |other: &[u8]| general.iter().zip(other).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(
            apart(tailored.rgba()) <= 2 && apart(&last) > 10,
            "change {number}: {}",
            apart(tailored.rgba())
        );
        last = general;
    }
}
