//! Skies and their light, fog, bloom, tone curves, anti-aliasing, render scale and presets.

use maquette::{
    Antialias, Backend, Blend, Camera, Engine, Environment, Fog, Light, NodeDesc, Quality, Sky, Ssao,
    Tonemap,
    glam::{Vec3, vec3},
};

use crate::{
    optics::{assert_shows, block, difference, floor, glowing, matte, overhead, passes, seen},
    stage::{Frame, Stage, assert_near},
};

#[test]
fn a_white_sphere_of_any_material_vanishes_in_a_white_furnace() {
    const HALF_FLOAT_ONE: [u8; 2] = 0x3c00_u16.to_le_bytes();
    let mut sky = Sky::default();
    (sky.size, sky.encoding, sky.diffuse[0]) = (4, maquette_format::ImageEncoding::Rgba16Float, Vec3::ONE);
    sky.mips = [16, 4, 1].map(|texels| HALF_FLOAT_ONE.repeat(4 * 6 * texels).into()).into();
    let mut stage = Stage::new(48, 48);
    let sky = stage.scene().assets().add("white.hdr", sky).unwrap();
    stage.environment(|all| {
        (all.background, all.ambient, all.sky_intensity) = (None, None, 0.5);
        *all = all.clone().sky(&sky);
    });
    stage.camera(Vec3::Z * -1.2, Vec3::ZERO);
    for blend in [Blend::Opaque, Blend::Alpha] {
        for (metallic, roughness) in
            [0.0, 0.5, 1.0].into_iter().flat_map(|m| [0.0, 0.3, 0.7, 1.0].map(|r| (m, r)))
        {
            let sphere = NodeDesc::new().mesh("builtin:sphere").blend(blend);
            let sphere = stage.spawn(sphere.param("metallic", metallic).param("roughness", roughness));
            stage.render().pixels.into_iter().for_each(|pixel| assert_near(pixel, Vec3::splat(0.5), 0.005));
            stage.scene().despawn(sphere).unwrap();
        }
    }

    stage.spawn(matte("builtin:sphere").param("base_color", [0.25, 0.64, 0.0, 1.0]));
    assert_near(stage.render().centre(), vec3(0.125, 0.32, 0.0), 0.005);
}

#[test]
fn a_level_with_no_settings_has_a_sky_a_sun_and_its_shadow() {
    let mut stage = Stage::new(96, 64);
    stage.scene().set_environment(Environment::default()).unwrap();
    let ground = stage.spawn(floor(12.0).param("base_color", [0.5, 0.5, 0.5, 1.0]));
    stage.spawn(block(Vec3::Y, Vec3::ONE));
    let camera = stage.camera(vec3(0.0, 2.0, -5.0), Vec3::Y);
    let (frame, seen) = (stage.render(), seen(&mut stage, camera));
    let sky = frame.at(48, 0);
    assert!(sky.z > sky.y && sky.y > sky.x, "{sky}");
    let on_ground = || seen.iter().filter(|seen| seen.2.node == ground).map(|&(x, y, _)| frame.at(x, y).y);
    let (shade, lit) = (on_ground().fold(1.0, f32::min), on_ground().fold(0.0, f32::max));
    assert!(shade > 0.05 && lit > 2.0 * shade && lit < 0.8, "{shade} {lit}");

    // A mirror shows the sky that the camera sees.
    stage.scene().clear();
    stage.environment(|all| *all = Environment::default().tonemap(Tonemap::None).bloom(0.0));
    let camera = stage.camera(Vec3::Y, vec3(0.0, 2.0, 1.0));
    let direct = stage.render().centre();
    stage.spawn(floor(12.0).param("metallic", 1.0).param("roughness", 0.0));
    stage.scene().look_at(camera, Vec3::Z).unwrap();
    assert_near(stage.render().centre(), direct, 0.01);
}

#[test]
fn fog_follows_beer_lambert_along_each_line_of_sight() {
    let mut stage = Stage::new(48, 32);
    let (color, glow) = (vec3(0.2, 0.4, 0.6), vec3(1.0, 0.25, 0.0));
    stage.environment(|all| all.fog = Some(Fog::default().color(color).density(0.1).start(3.0)));
    for lens in [Camera::default(), Camera::orthographic(12.0)] {
        let eye =
            NodeDesc::new().camera(lens.near(0.01)).position(vec3(0.0, 6.0, -4.0)).looking_at(Vec3::ZERO);
        let camera = stage.spawn(eye);
        for blend in [Blend::Opaque, Blend::Alpha, Blend::Additive] {
            let (plane, seen) = (stage.spawn(glowing(glow, 100.0).blend(blend)), seen(&mut stage, camera));
            let haze = if blend == Blend::Additive { Vec3::ZERO } else { color };
            assert_shows(&stage.render(), &seen, |hit| {
                Some(haze.lerp(glow, (-0.1 * (hit.distance - 3.0).max(0.0)).exp()))
            });
            stage.scene().despawn(plane).unwrap();
        }
        stage.scene().despawn(camera).unwrap();
    }
}

#[test]
fn bloom_spreads_its_share_of_the_light_above_white_and_no_other() {
    let mut stage = Stage::new(128, 128);
    stage.spawn(overhead(16.0));
    let patch = stage.spawn(glowing(Vec3::ONE, 1.0));
    let dim = stage.render();
    stage.environment(|all| all.bloom = 0.5);
    assert!(difference(&stage.render(), &dim) < 1e-3);

    stage.scene().set_param(patch, "emissive", Vec3::splat(9.0)).unwrap();
    let frame = stage.render();
    let spread = frame.pixels.iter().map(|pixel| pixel.x).sum::<f32>() - 64.0 * 9.0;
    assert!((spread / (0.5 * 64.0 * 8.0) - 1.0).abs() < 0.05, "{spread}");
    for away in 5..40 {
        let here = frame.at(64 + away, 64);
        assert!(here.x > 0.0 && here.x <= frame.at(63 + away, 64).x, "{away}");
        [frame.at(63 - away, 64), frame.at(64, 64 + away)]
            .into_iter()
            .for_each(|other| assert_near(other, here, 0.005));
    }
}

/// As the Khronos specification of PBR Neutral states it.
fn neutral(light: Vec3) -> Vec3 {
    let (x, f90, start, desaturation) = (light.min_element(), 0.04, 0.76, 0.15);
    let color = light - if x <= 2.0 * f90 { x - x * x / (4.0 * f90) } else { f90 };
    let peak = color.max_element();
    if peak <= start {
        return color;
    }
    let new_peak = 1.0 - (1.0_f32 - start).powi(2) / (peak + 1.0 - 2.0 * start);
    Vec3::splat(new_peak).lerp(color * new_peak / peak, 1.0 / (desaturation * (peak - new_peak) + 1.0))
}

#[test]
fn a_pixel_is_the_srgb_of_the_tone_curve_of_exposed_light_and_the_background_is_left_alone() {
    let mut stage = Stage::new(9, 9);
    stage.spawn(overhead(3.0));
    let (patch, background) = (stage.spawn(glowing(Vec3::ONE, 1.0)), vec3(0.02, 0.5, 0.9));
    let srgb = |x: f32| if x <= 0.0031308 { 12.92 * x } else { 1.055 * x.min(1.0).powf(1.0 / 2.4) - 0.055 };
    // The rows of both ACES matrices sum to one, so a grey meets only the curve.
    let aces = |grey: Vec3| {
        grey.map(|x| (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081))
    };
    let (colors, greys) = (
        [vec3(0.01, 0.02, 0.03), vec3(0.3, 0.2, 0.1), vec3(3.0, 1.0, 0.2)],
        [0.02, 0.2, 3.0].map(Vec3::splat),
    );
    type Curve = fn(Vec3) -> Vec3;
    let curves: [(Tonemap, Curve, _); 3] = [
        (Tonemap::None, |light| light, colors),
        (Tonemap::Neutral, neutral, colors),
        (Tonemap::Aces, aces, greys),
    ];
    // With any bloom at all, tone mapping is a pass of its own.
    for bloom in [0.0, 1e-6] {
        for (tonemap, curve, lights) in curves {
            stage.environment(|all| {
                (all.tonemap, all.bloom, all.exposure, all.background) =
                    (tonemap, bloom, 2.0, Some(background))
            });
            for light in lights {
                stage.scene().set_param(patch, "emissive", light).unwrap();
                let picture = stage.screenshot().unwrap();
                let bytes = |x: u32| Vec3::from(picture.pixel(x, 4).unwrap().map(f32::from));
                assert_near(bytes(4), curve(light * 2.0).map(srgb) * 255.0, 1.5);
                assert_near(bytes(0), background.map(srgb) * 255.0, 1.0);
            }
        }
    }
}

#[test]
fn antialiasing_and_supersampling_bring_edges_nearer_their_true_coverage() {
    let mut stage = Stage::new(64, 64);
    stage.spawn(overhead(64.0));
    stage.spawn(glowing(Vec3::ONE, 40.0).euler(Vec3::Y * 12.0));
    let (sin, cos) = 12_f32.to_radians().sin_cos();
    let coverage = |at: usize| {
        let inside = (0..256).filter(|tap| {
            let [x, z] = [(at % 64, tap % 16), (at / 64, tap / 16)]
                .map(|(pixel, tap)| 32.0 - pixel as f32 - (tap as f32 + 0.5) / 16.0);
            (x * cos - z * sin).abs().max((x * sin + z * cos).abs()) < 20.0
        });
        inside.count() as f32 / 256.0
    };
    let truth: Vec<_> = (0..64 * 64).map(coverage).collect();
    let mut error = |antialias, scale| {
        stage.environment(|all| (all.antialias, all.render_scale) = (antialias, scale));
        let frame: Frame = stage.render();
        assert_near(frame.centre(), Vec3::ONE, 1e-3);
        frame.pixels.iter().zip(&truth).map(|(pixel, truth)| (pixel.x - truth).powi(2)).sum::<f32>()
    };
    let [jagged, fxaa, double, half] =
        [(Antialias::None, 1.0), (Antialias::Fxaa, 1.0), (Antialias::None, 2.0), (Antialias::None, 0.5)]
            .map(|(antialias, scale)| error(antialias, scale));
    assert!(fxaa < jagged / 3.0 && double < jagged / 3.0, "{jagged} {fxaa} {double}");
    assert!(half > jagged && half < 4.0 * jagged, "{jagged} {half}");
}

#[test]
fn a_pass_that_is_off_is_not_run() {
    let mut stage = Stage::new(16, 16);
    stage.spawn(floor(4.0));
    stage.spawn(overhead(4.0));
    let always = passes(&mut stage);
    stage.render();
    assert_eq!(stage.stats().draw_calls, 2, "one mesh and the lighting");
    let mut added = |change: fn(&mut Environment), node: NodeDesc| {
        let node = stage.spawn(node);
        stage.environment(change);
        let mut names = passes(&mut stage);
        stage.scene().despawn(node).unwrap();
        stage.scene().set_environment(Environment::plain()).unwrap();
        assert_eq!(passes(&mut stage), always);
        names.retain(|name| !always.contains(name));
        names
    };
    let lamp = |light: Light| NodeDesc::new().light(light).position(Vec3::Y);
    assert_eq!(added(|all| all.ssao = Some(Ssao::default()), NodeDesc::new()), ["ssao"]);
    assert_eq!(added(|all| all.bloom = 0.1, NodeDesc::new()), ["bloom", "tonemap"]);
    assert_eq!(added(|all| all.antialias = Antialias::Fxaa, NodeDesc::new()), ["antialias"]);
    assert_eq!(added(|all| all.render_scale = 0.5, NodeDesc::new()), ["scale"]);
    assert_eq!(added(|_| {}, floor(1.0).blend(Blend::Alpha)), ["forward", "tonemap"]);
    assert_eq!(added(|_| {}, lamp(Light::sun(1.0).shadows(true))), ["sun shadows"]);
    assert_eq!(added(|_| {}, lamp(Light::point(1.0).shadows(true))), ["lamp shadows"]);
    assert_eq!(
        added(|all| all.ssao = Some(Ssao::default().shadow(0.0).highlight(0.0)), lamp(Light::point(1.0))),
        [""; 0]
    );
}

#[test]
fn each_preset_does_less_than_the_one_above_and_draws_much_the_same() {
    let mut stage = Stage::new(96, 64);
    stage.scene().set_environment(Environment::default()).unwrap();
    stage.spawn(floor(100.0));
    (0..8).for_each(|at| {
        _ = stage.spawn(matte("builtin:sphere").position(vec3(at as f32 - 2.0, 0.5, at as f32)))
    });
    stage.camera(vec3(0.0, 1.5, -3.0), Vec3::Y * 0.5);
    let [high, medium, low] = [Quality::High, Quality::Medium, Quality::Low].map(|quality| {
        stage.environment(|all| all.quality = quality);
        (stage.render(), stage.stats().triangles, passes(&mut stage))
    });
    assert!(high.1 > medium.1 && medium.1 > low.1);
    assert!(medium.2.contains(&"ssao") && !medium.2.contains(&"scale"));
    assert!(low.2.contains(&"scale") && !low.2.contains(&"ssao") && !low.2.contains(&"bloom"));
    for other in [medium.0, low.0] {
        let apart = high.0.pixels.iter().zip(&other.pixels).map(|(a, b)| (a.y - b.y).abs()).sum::<f32>();
        assert!(apart / (96.0 * 64.0) < 0.02, "{apart}");
    }
}

#[test]
fn looking_around_builds_no_pipeline() {
    let mut engine = Engine::with_backend(Backend::Noop);
    let scene = engine.scene();
    let camera = scene.spawn(NodeDesc::new().camera(Camera::default())).unwrap();
    let behind = scene.spawn(NodeDesc::new().position(Vec3::Z * -20.0)).unwrap();
    let lamp = NodeDesc::new().light(Light::spot(5.0).range(3.0).shadows(true));
    for desc in [lamp, floor(1.0).blend(Blend::Mask), matte("builtin:sphere").blend(Blend::Alpha)] {
        scene.spawn_child(behind, desc).unwrap();
    }
    engine.draw().unwrap();
    let before = engine.stats();
    engine.scene().look_at(camera, Vec3::NEG_Z).unwrap();
    engine.draw().unwrap();
    assert_eq!((before.visible, engine.stats().visible, engine.stats().pipelines), (0, 2, before.pipelines));
}
