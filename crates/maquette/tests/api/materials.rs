//! The standard material, and the order in which see-through surfaces are drawn.

use std::f32::consts::PI;

use maquette::{
    Blend, ColorSpace, Cull, DebugView, Filter, Image, Light, Mesh, NodeDesc, Texture, Wrap,
    glam::{Vec2, Vec3, vec2, vec3},
};

use crate::{
    optics::{Lamp, assert_shows, floor, glowing, overhead, seen},
    stage::{Stage, assert_near},
};

/// Appendix B of the glTF specification, times the cosine.
fn gltf_brdf(base: Vec3, metallic: f32, roughness: f32, [n, l, v]: [Vec3; 3]) -> Vec3 {
    let (h, a2) = ((l + v).normalize(), roughness.powi(4));
    let distribution = a2 / (PI * (n.dot(h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let side = |own: f32, other: f32| other * (a2 + (1.0 - a2) * own * own).sqrt();
    let specular = distribution * 0.5 / (side(n.dot(l), n.dot(v)) + side(n.dot(v), n.dot(l)));
    let fresnel = |f0: Vec3| f0 + (1.0 - f0) * (1.0 - v.dot(h)).powi(5);
    let dielectric = (base / PI).lerp(Vec3::splat(specular), fresnel(Vec3::splat(0.04)).x);
    dielectric.lerp(fresnel(base) * specular, metallic) * n.dot(l)
}

#[test]
fn highlights_follow_the_gltf_model_in_both_passes() {
    let mut stage = Stage::new(64, 48);
    let (eye, base) = (vec3(0.0, 1.5, -3.0), vec3(1.0, 0.64, 0.36));
    let camera = stage.camera(eye, Vec3::ZERO);
    let lamp = Lamp::new(Light::point(10.0), vec3(0.3, 1.5, 2.5), Vec3::ZERO);
    stage.spawn(lamp.node());
    for blend in [Blend::Opaque, Blend::Alpha] {
        for (metallic, roughness) in [(0.0, 0.4), (0.0, 1.0), (1.0, 0.4), (1.0, 0.8), (1.0 / 3.0, 0.6)] {
            let plane = floor(8.0).param("specular", 1.0).param("base_color", base.extend(1.0)).blend(blend);
            let plane = stage.spawn(plane.param("metallic", metallic).param("roughness", roughness));
            let seen = seen(&mut stage, camera);
            assert_shows(&stage.render(), &seen, |hit| {
                let directions = [Vec3::Y, lamp.seen_from(hit.position).0, (eye - hit.position).normalize()];
                Some(gltf_brdf(base, metallic, roughness, directions) * lamp.lux(hit.position))
            });
            stage.scene().despawn(plane).unwrap();
        }
    }
}

#[test]
fn each_map_factor_and_stream_has_its_effect() {
    let mut stage = Stage::new(9, 9);
    stage.spawn(overhead(1.0));
    stage.environment(|all| all.ambient = Some(Vec3::splat(0.25)));
    let towards_sun = vec3(0.6, 0.64, 0.48);
    stage.spawn(Lamp::new(Light::sun(PI), towards_sun, Vec3::ZERO).node());
    let assets = stage.scene().assets();
    let image = assets.add("one", Image::rgba8(1, 1, ColorSpace::Linear, vec![51, 153, 204, 102])).unwrap();
    let (texel, map) = (vec3(0.2, 0.6, 0.8), Texture::new(&image));
    let plane = Mesh::clone(&assets.load::<Mesh>("builtin:plane").unwrap().get());
    let painted = assets.add("painted", plane.stream("color", [[1.0, 0.5, 0.25]; 4])).unwrap();

    let lit = |normal: Vec3| Vec3::splat(0.25 + normal.normalize().dot(towards_sun).max(0.0));
    // On the plane, a map's red points along −X, its green along +Z and its blue up.
    let bent = |scale: f32| vec3(0.6 * scale, 0.6, 0.2 * scale);
    let (plain, with) = (lit(Vec3::Y), |name: &str| floor(2.0).param(name, map.clone()));
    let upside_down = |desc: NodeDesc| desc.euler(Vec3::Z * 180.0);
    for (name, desc, expected) in [
        (
            "colour",
            with("base_color_texture").param("base_color", [0.5, 1.0, 1.0, 1.0]),
            plain * texel * vec3(0.5, 1.0, 1.0),
        ),
        ("vertex colours", floor(2.0).mesh(&painted), plain * vec3(1.0, 0.5, 0.25)),
        ("normals", with("normal_texture"), lit(bent(1.0))),
        ("normal scale", with("normal_texture").param("normal_scale", 0.3), lit(bent(0.3))),
        (
            "mirrored normals",
            with("normal_texture").scale(vec3(-2.0, 2.0, 2.0)),
            lit(bent(1.0) * vec3(-1.0, 1.0, 1.0)),
        ),
        ("occlusion", with("occlusion_texture"), Vec3::splat(0.64 + 0.25 * 0.2)),
        (
            "its strength",
            with("occlusion_texture").param("occlusion_strength", 0.5),
            Vec3::splat(0.64 + 0.25 * 0.6),
        ),
        (
            "emission",
            with("emissive_texture").param("emissive", vec3(1.0, 0.5, 0.0)).param("emissive_strength", 4.0),
            plain + texel * vec3(4.0, 2.0, 0.0),
        ),
        ("unlit", with("base_color_texture").material("builtin:unlit"), texel),
        ("back", upside_down(floor(2.0)), Vec3::ZERO),
        ("both sides", upside_down(floor(2.0)).cull(Cull::None), plain),
        (
            "normals behind",
            upside_down(with("normal_texture")).cull(Cull::None),
            lit(bent(1.0) * vec3(1.0, 1.0, -1.0)),
        ),
        ("masked", with("base_color_texture").blend(Blend::Mask), Vec3::ZERO),
        ("cutoff", with("base_color_texture").blend(Blend::Mask).param("alpha_cutoff", 0.39), plain * texel),
        ("blended", with("base_color_texture").blend(Blend::Alpha), plain * texel * 0.4),
    ] {
        let node = stage.spawn(desc);
        let found = stage.render().centre();
        assert!(found.abs_diff_eq(expected, 0.012), "{name}: {found} and not {expected}");
        stage.scene().despawn(node).unwrap();
    }

    stage.spawn(with("metallic_roughness_texture").param("metallic", 0.5).param("roughness", 0.5));
    for (view, expected) in [(DebugView::Metallic, 0.4), (DebugView::Roughness, 0.3)] {
        stage.environment(|all| all.debug = view);
        let byte = stage.screenshot().unwrap().pixel(4, 4).unwrap()[0];
        assert!((f32::from(byte) / 255.0 - expected).abs() < 0.01, "{view:?}: {byte}");
    }
}

#[test]
fn textures_are_placed_by_matrix_offset_uv_set_and_wrap() {
    let mut stage = Stage::new(16, 16);
    let camera = stage.spawn(overhead(1.0));
    // Each texel's colour is its own place.
    let pixels = (0..64 * 64).flat_map(|at| [(at % 64 * 4) as u8, (at / 64 * 4) as u8, 0, 255]).collect();
    let assets = stage.scene().assets();
    let image = assets.add("places", Image::rgba8(64, 64, ColorSpace::Linear, pixels)).unwrap();
    let plane = Mesh::clone(&assets.load::<Mesh>("builtin:plane").unwrap().get());
    let halves: Vec<_> =
        plane.stream_data("uv").unwrap().0.chunks(2).map(|uv| [uv[1] / 2.0, uv[0]]).collect();
    let mesh = assets.add("two sets", plane.stream("uv1", halves)).unwrap();

    type Fold = fn(f32) -> f32;
    let folds: [(Wrap, Fold); 3] = [
        (Wrap::Repeat, |at| at.rem_euclid(1.0)),
        (Wrap::Clamp, |at| at.clamp(0.0, 0.999)),
        (Wrap::Mirror, |at| 1.0 - (at.rem_euclid(2.0) - 1.0).abs()),
    ];
    for (set, (wrap, fold)) in [0.0, 1.0, 0.0].into_iter().zip(folds) {
        for (map, desc) in
            [("emissive", glowing(Vec3::ONE, 1.0)), ("base_color", floor(1.0).material("builtin:unlit"))]
        {
            let texture = Texture::new(&image).filter(Filter::Nearest).wrap(wrap);
            let desc = desc.mesh(&mesh).param(&format!("{map}_texture"), texture);
            let desc = desc
                .param(&format!("{map}_matrix"), [0.0, 2.0, -1.0, 0.5])
                .param(&format!("{map}_uv_set"), set);
            let node = stage.spawn(desc.param(&format!("{map}_offset"), vec2(0.2578125, -0.5078125)));
            let seen = seen(&mut stage, camera);
            assert_shows(&stage.render(), &seen, |hit| {
                let uv = 0.5 - vec2(hit.position.x, hit.position.z);
                let uv = if set > 0.0 { vec2(uv.y / 2.0, uv.x) } else { uv };
                let placed = vec2(0.0, 2.0) * uv.x + vec2(-1.0, 0.5) * uv.y + vec2(0.2578125, -0.5078125);
                Some(((placed.map(fold) * 64.0).floor() * 4.0 / 255.0).extend(0.0))
            });
            stage.scene().despawn(node).unwrap();
        }
    }
}

#[test]
fn the_right_mipmap_is_read_up_to_every_triangles_edge() {
    let mut stage = Stage::new(64, 64);
    let camera = stage.spawn(overhead(2.0));
    let mut image = Image::rgba8(256, 256, ColorSpace::Linear, Vec::new());
    image.mips = (0..9).map(|level| [level * 30, 0, 0, 255].repeat(65536 >> (2 * level)).into()).collect();
    let image = stage.scene().assets().add("levels", image).unwrap();
    for blend in [Blend::Opaque, Blend::Alpha] {
        for (repeats, level) in [(0.5, 2.0), (2.0, 4.0)] {
            let plane = glowing(Vec3::ONE, 1.0).euler(Vec3::Y * 20.0).blend(blend);
            let plane = plane
                .param("emissive_texture", Texture::new(&image))
                .param("emissive_offset", Vec2::splat(0.3));
            let plane = stage.spawn(plane.param("emissive_matrix", [repeats, 0.0, 0.0, repeats]));
            let frame = stage.render();
            for (x, y, _) in seen(&mut stage, camera) {
                // Drivers may estimate the footprint of a turned texture to within half a level.
                assert_near(frame.at(x, y) * 255.0 / 30.0, Vec3::X * level, 0.5);
            }
            stage.scene().despawn(plane).unwrap();
        }
    }
}

#[test]
fn see_through_surfaces_are_drawn_far_to_near_behind_what_is_opaque() {
    let mut stage = Stage::new(9, 9);
    stage.spawn(overhead(1.0));
    stage.spawn(NodeDesc::new().light(Light::sun(PI)).euler(Vec3::X * 90.0));
    let background = vec3(0.1, 0.2, 0.3);
    stage.environment(|all| all.background = Some(background));
    let mut layers = [
        (Blend::Alpha, vec3(1.0, 0.0, 0.0), 0.5),
        (Blend::Additive, vec3(0.0, 1.0, 0.0), 0.3),
        (Blend::Alpha, vec3(0.0, 0.0, 1.0), 0.25),
        (Blend::Alpha, vec3(1.0, 1.0, 0.0), 0.6),
        (Blend::Opaque, vec3(0.25, 1.0, 1.0), 1.0),
    ]
    .map(|(blend, color, alpha)| {
        (stage.spawn(floor(2.0).blend(blend).param("base_color", color.extend(alpha))), blend, color, alpha)
    });
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        random.shuffle(&mut layers);
        let mut expected = background;
        for (height, &(node, blend, color, alpha)) in layers.iter().enumerate() {
            let visible = blend != Blend::Opaque || round % 2 == 0;
            stage
                .scene()
                .edit(node, |desc| (desc.position.y, desc.visible) = (height as f32, visible))
                .unwrap();
            if visible {
                expected =
                    expected * if blend == Blend::Additive { 1.0 } else { 1.0 - alpha } + color * alpha;
            }
        }
        assert_near(stage.render().centre(), expected, 0.005);
    }
}

#[test]
fn see_through_surfaces_take_shadows_too() {
    let mut stage = Stage::new(32, 32);
    let camera = stage.spawn(overhead(4.0).position(Vec3::Y));
    stage.spawn(floor(2.0).position(Vec3::Y * 2.0));
    let sheet = stage.spawn(floor(8.0).param("base_color", [1.0, 1.0, 1.0, 0.5]).blend(Blend::Additive));
    for (light, reach) in [(Light::sun(3.0), 1.0), (Light::point(90.0), 4.0 / 3.0)] {
        let lamp = Lamp::new(light.shadows(true), Vec3::Y * 8.0, Vec3::ZERO);
        let (node, seen) = (stage.spawn(lamp.node()), seen(&mut stage, camera));
        assert_shows(&stage.render(), &seen, |hit| {
            let outside = hit.position.abs().max_element() - reach;
            (hit.node == sheet && outside.abs() > 0.08)
                .then(|| lamp.on_matte(hit) * 0.5 * f32::from(outside > 0.0))
        });
        stage.scene().despawn(node).unwrap();
    }
}

#[test]
fn a_blended_shader_with_the_most_textures_still_has_room_for_the_lights() {
    let count = maquette_format::limits::SHADER_TEXTURES;
    let each = |text: &str| (0..count).map(|at| text.replace('#', &at.to_string())).collect::<String>();
    let source = format!(
        "struct Streams {{ uv: vec2f }} {} fn surface(in: Streams) -> Surface {{
            var out = default_surface(); out.specular = 0.0; {} return out; }}",
        each("var map#: texture_2d<f32>;"),
        each("out.base_color.r *= textureSample(map#, map#_sampler, in.uv).r;"),
    );
    let mut stage = Stage::new(3, 3);
    let assets = stage.scene().assets();
    let image = assets.add("dim", Image::rgba8(1, 1, ColorSpace::Linear, vec![230; 4])).unwrap();
    let shader = assets.add_shader("many", &source).unwrap();
    let material = (0..count).fold(maquette::Material::new().shader(&shader), |material, at| {
        material.texture(&format!("map{at}"), Texture::new(&image))
    });
    let material = assets.add("layered", material).unwrap();
    stage.spawn(floor(2.0).material(&material).blend(Blend::Alpha));
    stage.spawn(overhead(1.0));
    stage.spawn(NodeDesc::new().light(Light::point(PI).shadows(true)).position(Vec3::Y));
    assert_near(stage.render().centre(), vec3((230.0 / 255.0_f32).powi(count as i32), 1.0, 1.0), 0.005);
}
