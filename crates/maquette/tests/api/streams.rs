//! Meshes' streams reach shaders by name, and one pair of functions makes every pass.

use maquette::{
    Blend, Cull, Light, Material, Mesh, NodeDesc,
    glam::{Mat4, Vec3, vec3},
};
use maquette_format::limits;

use crate::canvas::{assert_cell, assert_reported, at, canvas, paint, square};

#[test]
fn twelve_streams_of_every_width_bind_by_name_in_any_order() {
    let (mut stage, _) = canvas(12, 1);
    let value =
        |stream: u32| [0.05 * stream as f32, 0.9 - 0.04 * stream as f32, 0.3, 0.5 + 0.02 * stream as f32];
    let (mut mesh, mut fields, mut shown) = (square(), String::new(), String::new());
    for stream in 0..12 {
        let (name, all @ [x, y, z, _]) = (format!("s{stream}"), value(stream));
        let (kind, color);
        (mesh, kind, color) = match stream % 4 {
            0 => (mesh.stream(&name, [[x]; 4]), "f32", format!("vec3f(in.{name})")),
            1 => (mesh.stream(&name, [[x, y]; 4]), "vec2f", format!("in.{name}.xyy")),
            2 => (mesh.stream(&name, [[x, y, z]; 4]), "vec3f", format!("in.{name}")),
            _ => (mesh.stream(&name, [all; 4]), "vec4f", format!("in.{name}.xzw")),
        };
        fields = format!("{name}: {kind}, {fields}");
        shown += &format!("{color}, ");
    }
    let source = format!(
        "struct Streams {{ {fields} position: vec3f }}
        fn surface(in: Streams) -> Surface {{ var all = array({shown}); return flat(all[u32(in.position.x)]); }}"
    );
    let material = paint(stage.scene(), "twelve", Material::new(), &source);
    let mesh = stage.scene().assets().add("mesh", mesh).unwrap();
    stage.spawn(NodeDesc::new().mesh(&mesh).material(&material).scale(vec3(12.0, 1.0, 1.0)));

    let frame = stage.render();
    for stream in 0..12 {
        let [x, y, z, w] = value(stream);
        assert_cell(&frame, stream, 0, [[x, x, x], [x, y, y], [x, y, z], [x, z, w]][stream as usize % 4]);
    }
}

#[test]
fn a_shader_at_every_limit_runs_in_every_pass() {
    let (mut stage, _) = canvas(2, 1);
    let list = |count: usize, item: fn(usize) -> String| (0..count).map(item).collect::<String>();
    let source = format!(
        "struct Streams {{ position: vec3f, {} }} struct Params {{ {} }} {}
        fn surface(in: Streams, params: Params) -> Surface {{
            if in.position.x < 0.0 {{ discard; }}
            return flat(vec3f({}0.0, {}0.0, params.m{}[3].w));
        }}",
        list(limits::SHADER_STREAMS - 1, |at| format!("s{at}: vec4f,")),
        list(limits::SHADER_PARAM_FLOATS / 16, |at| format!("m{at}: mat4x4f,")),
        list(limits::SHADER_TEXTURES, |at| format!("var t{at}: texture_2d<f32>;")),
        list(limits::SHADER_INTERPOLANTS, |at| format!("in.s{at}.w + ")),
        list(limits::SHADER_TEXTURES, |at| format!(
            "textureSample(t{at}, t{at}_sampler, vec2f()).g * 0.05 + "
        )),
        limits::SHADER_PARAM_FLOATS / 16 - 1,
    );
    let last = format!("m{}", limits::SHADER_PARAM_FLOATS / 16 - 1);
    let material = paint(stage.scene(), "greedy", Material::new().param(&last, Mat4::IDENTITY), &source);
    let mesh =
        (0..limits::SHADER_STREAMS).fold(square(), |mesh, at| mesh.stream(&format!("s{at}"), [[0.05; 4]; 4]));
    let mesh = stage.scene().assets().add("square", mesh).unwrap();
    stage.spawn(at(0, 0).mesh(&mesh).material(&material));
    stage.spawn(at(1, 0).mesh(&mesh).material(&material).blend(Blend::Alpha));
    stage.spawn(NodeDesc::new().light(Light::sun(1.0).shadows(true)));

    let frame = stage.render();
    let [streams, textures] =
        [limits::SHADER_INTERPOLANTS, limits::SHADER_TEXTURES].map(|count| count as f32 * 0.05);
    (0..2).for_each(|x| assert_cell(&frame, x, 0, [streams, textures, 1.0]));
}

#[test]
fn usual_streams_have_neutral_values_and_another_that_is_missing_gives_the_placeholder() {
    let (mut stage, _) = canvas(2, 1);
    let scene = stage.scene();
    let mesh = scene.assets().add("plain", square()).unwrap();
    let usual = "struct Streams { color: vec4f, uv1: vec2f, normal: vec3f }
        fn surface(in: Streams) -> Surface { return flat(vec3f(in.color.g, in.uv1.x, in.normal.z * 0.5)); }";
    let hot =
        "struct Streams { heat: f32 } fn surface(in: Streams) -> Surface { return flat(vec3f(in.heat)); }";
    let (usual, hot) =
        (paint(scene, "usual", Material::new(), usual), paint(scene, "hot", Material::new(), hot));
    stage.spawn(at(0, 0).mesh(&mesh).material(&usual));
    stage.spawn(at(1, 0).name("stove").mesh(&mesh).material(&hot));

    let frame = stage.render_with_problems();
    assert_cell(&frame, 0, 0, [1.0, 0.0, 0.5]);
    assert_cell(&frame, 1, 0, [1.0, 0.0, 1.0]);
    assert_reported(stage.scene(), &["stove", "plain", "hot", "`heat`"]);

    stage.scene().assets().add("plain", square().stream("heat", [[0.25]; 4])).unwrap();
    assert_cell(&stage.render(), 1, 0, [0.25; 3]);
}

#[test]
fn meshes_are_made_and_updated_while_the_game_runs() {
    let (mut stage, _) = canvas(8, 8);
    let mesh = stage.scene().assets().add("live", square().stream("color", [[1.0, 0.0, 0.0]; 4])).unwrap();
    let node = stage.spawn(NodeDesc::new().mesh(&mesh).material("builtin:unlit"));
    assert_cell(&stage.render(), 0, 0, [1.0, 0.0, 0.0]);

    let corners = [[4.0, 4.0, 0.0], [8.0, 4.0, 0.0], [4.0, 8.0, 0.0]];
    let triangle = Mesh::triangles().stream("position", corners).stream("color", [[0.0, 1.0, 0.0]; 3]);
    stage.scene().assets().add("live", triangle).unwrap();
    let frame = stage.render();
    assert_cell(&frame, 0, 0, Vec3::ZERO);
    assert_cell(&frame, 5, 5, [0.0, 1.0, 0.0]);
    assert_eq!(stage.scene().bounds(node).max.x, 8.0);

    let ends = [[0.0, 2.5, 0.0], [8.0, 2.5, 0.0]];
    let line = Mesh::lines().stream("position", ends).stream("color", [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    stage.scene().assets().add("live", line).unwrap();
    let frame = stage.render();
    for x in 1..7 {
        assert_cell(&frame, x, 2, [0.0, 0.0, (x as f32 + 0.5) / 8.0]);
        assert_cell(&frame, x, 3, Vec3::ZERO);
    }
    assert_eq!(stage.stats().meshes, 1, "old versions leave the GPU");

    // A trail starts with no points.
    stage.scene().assets().add("live", Mesh::lines().stream("position", [Vec3::ZERO; 0])).unwrap();
    assert!(stage.render().pixels.iter().all(|pixel| *pixel == Vec3::ZERO));

    for (bad, words) in [
        (square().stream("heat", [[0.0]; 3]), "3 values for 4 vertices"),
        (square().indices([0, 1, 4]), "index 4"),
        (square().stream("heat", [[f32::NAN]; 4]), "not finite"),
        (Mesh::lines(), "`position`"),
    ] {
        let problem = stage.scene().assets().add("live", bad).unwrap_err().to_string();
        assert!(problem.contains("live") && problem.contains(words), "{problem}");
    }
}

#[test]
fn varyings_carry_what_the_vertex_function_made_and_surface_gets_world_space() {
    let (mut stage, _) = canvas(8, 2);
    let source = "struct Streams { position: vec3f }
        struct Params { stretch: f32 }
        struct Varyings { local: vec2f, stretch: f32 }
        fn vertex(in: Streams, params: Params) -> Streams { return Streams(in.position * vec3f(params.stretch, 1.0, 1.0)); }
        fn varyings(in: Streams, params: Params) -> Varyings { return Varyings(in.position.xy, params.stretch); }
        fn surface(in: Streams, extra: Varyings) -> Surface {
            return flat(vec3f(extra.local.x, in.position.x, extra.stretch) / 8.0);
        }";
    let material = paint(stage.scene(), "stretch", Material::new().param("stretch", 4), source);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    stage.spawn(at(3, 0).mesh(&mesh).material(&material));
    stage.spawn(at(3, 1).mesh(&mesh).material(&material).blend(Blend::Alpha));
    let frame = stage.render();
    for (x, y) in (3..7).flat_map(|x| [(x, 0), (x, 1)]) {
        assert_cell(&frame, x, y, vec3(x as f32 - 2.5, x as f32 + 0.5, 4.0) / 8.0);
    }
}

#[test]
fn the_engines_inputs_hold_what_their_names_say() {
    let (mut stage, _) = canvas(8, 2);
    let source = "struct Streams { position: vec3f }
        fn surface(in: Streams) -> Surface {
            let in_view = maq_view_from_world() * vec4f(in.position, 1.0);
            let clip = maq_clip_from_view() * in_view;
            var all = array(
                vec3f(maq_time()),
                maq_camera_position() / 100.0,
                maq_camera_forward() * -0.5,
                maq_world_from_object()[3].xyz + maq_world_from_object()[0].xyz / 16.0,
                vec3f(maq_pixel() / maq_resolution(), f32(maq_front_facing())),
                vec3f(clip.xy / clip.w * 0.5 + 0.5, in_view.z / 100.0),
            );
            return flat(all[min(u32(in.position.x), 5u)]);
        }";
    let material = paint(stage.scene(), "inputs", Material::new().cull(Cull::None), source);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let strip = NodeDesc::new().mesh(&mesh).material(&material).scale(vec3(8.0, 1.0, 1.0));
    stage.spawn(strip.clone().position(vec3(0.0, 0.0, 0.25)));
    stage.spawn(strip.position(Vec3::Y * 2.0).euler(Vec3::X * 180.0));
    (0..30).for_each(|_| stage.tick());

    let frame = stage.render();
    let expected = [
        [0.5; 3],
        [0.04, 0.01, 0.5],
        [0.0, 0.0, 0.5],
        [0.5, 0.0, 0.25],
        [4.5 / 8.0, 0.75, 1.0],
        [5.5 / 8.0, 0.25, 0.4975],
    ];
    (0..).zip(expected).for_each(|(x, color)| assert_cell(&frame, x, 0, color));
    assert_cell(&frame, 4, 1, [4.5 / 8.0, 0.25, 0.0]);
}

#[test]
fn what_a_shader_moves_and_discards_is_so_in_the_picture_the_pick_and_the_shadow() {
    let (mut stage, _) = canvas(32, 16);
    let source = "struct Streams { position: vec3f, uv: vec2f }
        fn vertex(in: Streams) -> Streams { return Streams(in.position + vec3f(1.0, 0.0, 0.0), in.uv); }
        fn surface(in: Streams) -> Surface {
            if in.uv.y < 0.5 { discard; }
            return flat(vec3f(0.0, 1.0, 0.0));
        }";
    let material = paint(stage.scene(), "cut", Material::new().margin(1.0), source);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let wall = stage.spawn(NodeDesc::new().mesh(&mesh).scale(Vec3::splat(32.0)).param("specular", 0.0));
    // It is drawn from x = 8 to 16, and its shadow falls 12 further along.
    let sheet = NodeDesc::new().mesh(&mesh).material(&material).position(Vec3::Z * 12.0);
    let sheet = stage.spawn(sheet.scale(vec3(8.0, 16.0, 1.0)));
    stage.spawn(NodeDesc::new().light(Light::sun(3.0).shadows(true)).looking_at(vec3(1.0, 0.0, -1.0)));

    let frame = stage.render();
    let lit = Vec3::splat(3.0 * 0.5_f32.sqrt() / std::f32::consts::PI);
    for (x, y, color) in [(4, 4, lit), (12, 4, Vec3::Y), (12, 12, lit), (24, 4, Vec3::ZERO), (24, 12, lit)] {
        assert_cell(&frame, x, y, color);
    }
    assert_eq!([11, 3].map(|row| stage.pick(12, row).unwrap().unwrap().node), [sheet, wall]);
}

#[test]
fn a_margin_keeps_a_displaced_mesh_from_being_culled() {
    let (mut stage, _) = canvas(2, 1);
    let source = "struct Streams { position: vec3f }
        fn vertex(in: Streams) -> Streams { return Streams(in.position - vec3f(10.0, 0.0, 0.0)); }
        fn surface(in: Streams) -> Surface { return flat(vec3f(1.0)); }";
    let material = paint(stage.scene(), "shift", Material::new(), source);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let root = stage.spawn(NodeDesc::new());
    stage.scene().spawn_child(root, at(10, 0).mesh(&mesh).material(&material)).unwrap();
    assert_cell(&stage.render(), 0, 0, Vec3::ZERO);

    stage.scene().set(root, "margin", 10.0).unwrap();
    assert_cell(&stage.render(), 0, 0, Vec3::ONE);

    stage.scene().edit(root, |desc| desc.margin = None).unwrap();
    assert_cell(&stage.render(), 0, 0, Vec3::ZERO);
    stage.scene().assets().add("shift", Material::clone(&material.get()).margin(10.0)).unwrap();
    assert_cell(&stage.render(), 0, 0, Vec3::ONE);
}

#[test]
fn a_broken_material_is_reported_once_and_drawn_as_the_placeholder_among_the_rest() {
    let (mut stage, _) = canvas(2, 1);
    let scene = stage.scene();
    let mesh = scene.assets().add("square", square()).unwrap();
    let _held = [
        scene.assets().add("no_shader", Material::new().shader("gone.wgsl")).unwrap(),
        paint(scene, "screen", Material::new(), "fn post(uv: vec2f) -> vec4f { return vec4f(); }"),
    ];
    stage.spawn(at(1, 0).mesh(&mesh).material("builtin:unlit"));
    let node = stage.spawn(at(0, 0).mesh(&mesh));
    for (material, words) in
        [("gone.material.toml", "no such material"), ("no_shader", "gone.wgsl"), ("screen", "`fn surface`")]
    {
        stage.scene().set(node, "material", material).unwrap();
        let frame = stage.render_with_problems();
        assert_cell(&frame, 0, 0, [1.0, 0.0, 1.0]);
        assert_cell(&frame, 1, 0, Vec3::ONE);
        assert_reported(stage.scene(), &[words]);
        stage.render();
    }
    let typo =
        "struct Streams { uv: vec2f }\nfn surface(in: Streams) -> Surface {\n  return defualt_surface();\n}";
    assert_eq!(stage.scene().assets().add_shader("typo", typo).unwrap_err().position(), Some((3, 10)));
}
