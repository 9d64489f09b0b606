//! Numbers, matrices and textures that nodes and materials hand to shaders.

use maquette::{
    ColorSpace, Filter, Material, NodeDesc, Param, Texture, Wrap,
    glam::{Mat4, Vec3, vec3},
};

use crate::{
    canvas::{assert_cell, assert_reported, at, canvas, image, paint, square},
    figure::Figure,
};

#[test]
fn four_hundred_nodes_in_four_hundred_colours_draw_in_one_batch() {
    let (mut stage, _) = canvas(20, 20);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let root = stage.spawn(NodeDesc::new().material("builtin:unlit"));
    let cells = || (0..400).map(|index| (index % 20, index / 20));
    let color = |x: u32, y: u32| vec3(x as f32 / 19.0, y as f32 / 19.0, 0.5);
    let mut calls_for_one = 0;
    for (x, y) in cells() {
        let node = at(x, y).mesh(&mesh).param("base_color", color(x, y).extend(1.0));
        stage.scene().spawn_child(root, node).unwrap();
        if (x, y) == (0, 0) {
            stage.render();
            calls_for_one = stage.stats().draw_calls;
        }
    }
    let frame = stage.render();
    cells().for_each(|(x, y)| assert_cell(&frame, x, y, color(x, y)));
    assert_eq!((stage.stats().visible, stage.stats().draw_calls), (400, calls_for_one));
    assert_eq!(stage.scene().frame_data().batches.iter().flatten().count(), 1);
}

#[test]
fn every_type_of_parameter_comes_from_the_node_then_the_material_then_the_shader() {
    let (mut stage, _) = canvas(4, 1);
    let source = "struct Streams { position: vec3f }
        struct Params { gain: f32, place: mat4x4f, count: i32, on: bool, steps: vec2u, unset: vec3f }
        const default_gain = 0.25;
        const default_steps = vec2u(1, 2);
        fn surface(in: Streams, params: Params) -> Surface {
            var all = array(
                vec3f(params.gain) + params.unset,
                (params.place * vec4f(0.1, 0.2, 0.3, 1.0)).xyz,
                vec3f(f32(-params.count) / 10.0, f32(params.on), 0.0),
                vec3f(vec2f(params.steps) / 10.0, 0.0),
            );
            return flat(all[u32(in.position.x)]);
        }";
    let material = paint(stage.scene(), "all", Material::new().param("count", -3), source);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let root = stage.spawn(NodeDesc::new().material(&material));
    let node = stage.scene().spawn_child(root, at(0, 0).mesh(&mesh).scale(vec3(4.0, 1.0, 1.0))).unwrap();
    let frame = stage.render();
    let unset = [[0.25; 3], [0.0; 3], [0.3, 0.0, 0.0], [0.1, 0.2, 0.0]];
    (0..).zip(unset).for_each(|(x, color)| assert_cell(&frame, x, 0, color));

    let place = Mat4::from_translation(vec3(0.5, 0.25, 0.0)) * Mat4::from_rotation_z(1.0);
    let set: [(_, Param); 4] =
        [("gain", 0.75.into()), ("place", place.into()), ("count", (-8).into()), ("on", true.into())];
    set.into_iter().for_each(|(name, value)| stage.scene().set_param(root, name, value).unwrap());
    let frame = stage.render();
    assert_cell(&frame, 0, 0, [0.75; 3]);
    assert_cell(&frame, 1, 0, place.transform_point3(vec3(0.1, 0.2, 0.3)));
    assert_cell(&frame, 2, 0, [0.8, 1.0, 0.0]);
    assert_eq!(stage.scene().param(node, "place"), Some((place.into(), root)));

    stage.scene().set_param(node, "gain", Vec3::ONE).unwrap();
    assert_cell(&stage.render_with_problems(), 0, 0, [0.75; 3]);
    assert_reported(stage.scene(), &["`gain`", "3 numbers", "a number"]);
    assert!(stage.scene().set_param(node, "gain", f32::NAN).is_err());
}

#[test]
fn textures_are_parameters_with_their_own_samplers() {
    let (mut stage, _) = canvas(4, 1);
    let source = "struct Streams { position: vec3f }
        var pattern: texture_2d<f32>;
        fn surface(in: Streams) -> Surface {
            let texel = textureSample(pattern, pattern_sampler, vec2f(in.position.x / 2.0, 0.5));
            return flat(texel.rgb * select(0.5, 1.0, maq_has_pattern()));
        }";
    let material = paint(stage.scene(), "pattern", Material::new(), source);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let root = stage.spawn(NodeDesc::new().material(&material));
    let node = stage.scene().spawn_child(root, at(0, 0).mesh(&mesh).scale(vec3(4.0, 1.0, 1.0))).unwrap();
    assert_cell(&stage.render(), 0, 0, [0.5; 3]);

    // Nothing keeps the first image. The node keeps the second.
    let texture = Texture::new(&image(stage.scene(), "unused", &[[0; 3]]));
    let held = image(stage.scene(), "two", &[[255, 0, 0], [0, 128, 0]]);
    let sharp = Texture::new(&held).filter(Filter::Nearest);
    stage.scene().set_param(root, "pattern", sharp.clone()).unwrap();
    drop(held);
    let (red, green) = ([1.0, 0.0, 0.0], [0.0, 0.216, 0.0]);
    for (wrap, colors) in
        [(Wrap::Repeat, [red, green]), (Wrap::Clamp, [green; 2]), (Wrap::Mirror, [green, red])]
    {
        stage.scene().set_param(node, "pattern", sharp.clone().wrap(wrap)).unwrap();
        let frame = stage.render();
        (2..).zip(colors).for_each(|(x, color)| assert_cell(&frame, x, 0, color));
    }
    stage.scene().set_param(node, "pattern", sharp.color_space(ColorSpace::Linear)).unwrap();
    assert_cell(&stage.render(), 1, 0, [0.0, 0.502, 0.0]);
    stage.scene().clear_param(node, "pattern").unwrap();
    assert_cell(&stage.render(), 1, 0, green);

    stage.scene().set_param(root, "pattern", texture).unwrap();
    let pixel = stage.render_with_problems().at(0, 0);
    assert!(pixel.x > 0.04 && pixel.y == 0.0 && pixel.x == pixel.z, "{pixel} is not magenta");
    assert_reported(stage.scene(), &["unused", "no such image"]);
}

#[test]
fn a_slot_keeps_its_textures_under_a_new_material_and_takes_parameters_of_its_own() {
    let (mut stage, _) = canvas(4, 1);
    let scene = stage.scene();
    let yellow = image(scene, "yellow", &[[255, 255, 0]]);
    let fur = Material::new().shader("builtin:unlit").texture("base_color_texture", &yellow);
    let mut figure = Figure::new("pet.glb");
    figure.slot(scene, "fur", fur.param("base_color", [0.5, 0.5, 0.5, 1.0]));
    figure.slot(scene, "eye", Material::new().shader("builtin:unlit"));
    for (slot, name) in (0..).zip(["Body", "Eye"]) {
        let node = figure.node(name, None, Vec3::X * slot as f32);
        figure.mesh(scene, node, square(), slot);
    }
    let pet = figure.finish(scene);
    let source = "struct Streams { uv: vec2f }
        struct Params { base_color: vec4f, lift: f32 }
        var base_color_texture: texture_2d<f32>;
        fn surface(in: Streams, params: Params) -> Surface {
            let texel = textureSample(base_color_texture, base_color_texture_sampler, in.uv);
            return flat((texel * params.base_color).brg + params.lift);
        }";
    let swap = paint(scene, "swap", Material::new().param("lift", 0.25), source);
    // The same material outside its slot, which that slot's parameters must not reach.
    let plain = at(3, 0).mesh("pet.glb#mesh/Body").material("pet.glb#material/fur");
    let root = stage.spawn(NodeDesc::new());
    stage.scene().spawn_child(root, plain).unwrap();
    let node = stage.scene().spawn_child(root, at(0, 0).model(&pet.model).slot("fur", &swap)).unwrap();
    let frame = stage.render();
    assert_cell(&frame, 0, 0, [0.25, 0.75, 0.75]);
    assert_cell(&frame, 1, 0, Vec3::ONE);

    stage.scene().edit(node, |desc| _ = desc.materials.remove("fur")).unwrap();
    stage.scene().set_param(root, "fur/base_color", [1.0, 0.0, 0.0, 1.0]).unwrap();
    stage.scene().set_param(root, "base_color", [0.0, 1.0, 1.0, 1.0]).unwrap();
    let frame = stage.render();
    assert_cell(&frame, 0, 0, [1.0, 0.0, 0.0]);
    assert_cell(&frame, 1, 0, [0.0, 1.0, 1.0]);
    assert_cell(&frame, 3, 0, [0.0, 1.0, 0.0]);

    stage.scene().set(node, "materials.furr", "swap").unwrap();
    assert_reported(stage.scene(), &["pet.glb", "did you mean \"fur\""]);
}

#[test]
fn a_misspelt_parameter_is_warned_of_once_and_a_games_own_is_not() {
    let mut engine = maquette::Engine::new();
    let scene = engine.scene();
    let team = scene.spawn(NodeDesc::new().param("team_color", 1.0).param("emissive_boost", 2.0)).unwrap();
    let hero = scene.spawn_child(team, NodeDesc::new().name("hero").mesh("builtin:cube")).unwrap();
    scene.set_param(team, "roughness", 0.5).unwrap();
    scene.update();
    assert_eq!(scene.take_problems(), []);

    for node in [hero, team, hero] {
        scene.set_param(node, "base_colour", [1.0, 0.0, 0.0, 1.0]).unwrap();
        scene.update();
    }
    scene.spawn_child(team, NodeDesc::new().param("fur/metalic", 1.0)).unwrap();
    scene.update();
    let told = Vec::from_iter(scene.take_problems().iter().map(|problem| problem.to_string()));
    let [first, second] = &told[..] else { panic!("{told:?}") };
    assert!(
        ["\"hero\"", "`base_colour`", "\"base_color\""].iter().all(|word| first.contains(word)),
        "{first}"
    );
    assert!(second.contains("\"metallic\""), "{second}");
}
