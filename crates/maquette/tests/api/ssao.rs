//! Both sides of SSAO. Under an ambient light of 1, a white surface shows the factor that they apply.

use maquette::{
    Camera, ColorSpace, Hit, Image, Light, NodeDesc, Ssao,
    glam::{Vec3, vec3},
};

use crate::{
    optics::{Lamp, assert_shows, block, floor, seen},
    stage::{Frame, Stage},
};

fn stage() -> Stage {
    let mut stage = Stage::new(161, 121);
    stage.environment(|all| all.ambient = Some(Vec3::ONE));
    stage
}

fn render(stage: &mut Stage, ssao: Ssao) -> Frame {
    stage.environment(|all| all.ssao = Some(ssao));
    stage.render()
}

fn mean(frame: &Frame, seen: &[(u32, u32, Hit)], is_within: impl Fn(Vec3) -> bool) -> f32 {
    let within = seen.iter().filter(|seen| is_within(seen.2.position));
    let values: Vec<_> = within.map(|&(x, y, _)| frame.at(x, y).x).collect();
    assert!(values.len() > 20);
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn an_open_plane_is_left_alone_from_any_angle_even_under_a_normal_map() {
    let mut stage = stage();
    let tilt = Image::rgba8(1, 1, ColorSpace::Linear, vec![190, 170, 230, 255]);
    let tilt = stage.scene().assets().add("tilt", tilt).unwrap();
    // At the picture's border a tilted normal cannot be told from a wall.
    let mapped = floor(2000.0).param("normal_texture", maquette::Texture::new(&tilt));
    for (plane, border) in [(floor(2000.0), 0), (floor(3.0), 0), (mapped, 33)] {
        let plane = stage.spawn(plane);
        for (lens, from) in [
            (Camera::default(), vec3(0.1, 3.0, 0.1)),
            (Camera::default(), vec3(2.0, 2.0, -3.0)),
            (Camera::default(), vec3(0.3, 0.15, -2.0)),
            (Camera::perspective(10.0), vec3(10.0, 5.0, -60.0)),
            (Camera::orthographic(4.0), vec3(3.0, 2.0, -9.0)),
        ] {
            let camera = stage.spawn(NodeDesc::new().camera(lens).position(from).looking_at(Vec3::ZERO));
            let mut seen = seen(&mut stage, camera);
            let is_level = from.y < 0.1 * from.length();
            seen.retain(|&(x, y, _)| {
                x.min(y).min(160 - x).min(120 - y) >= border && (border == 0 || !is_level || y > 80)
            });
            for half in [false, true] {
                let ssao = Ssao::default().shadow(4.0).highlight(4.0).half_resolution(half);
                assert_shows(&render(&mut stage, ssao), &seen, |_| Some(Vec3::ONE));
            }
            stage.scene().despawn(camera).unwrap();
        }
        stage.scene().despawn(plane).unwrap();
    }
}

#[test]
fn creases_darken_and_edges_brighten_each_by_its_own_strength_and_radius() {
    let mut stage = stage();
    // A step 3 m high: its crease lies along X through the origin, and its edge above that.
    stage.spawn(floor(40.0));
    stage.spawn(block(vec3(0.0, 1.5, 10.0), vec3(40.0, 3.0, 20.0)));
    let camera = stage.camera(vec3(0.0, 5.0, -4.0), Vec3::Y * 1.5);
    let seen = seen(&mut stage, camera);
    let near = |height: f32, metres: std::ops::Range<f32>| {
        move |at: Vec3| at.x.abs() < 2.0 && metres.contains(&(at.y - height).hypot(at.z))
    };
    for half in [false, true] {
        let mut measure = |ssao: Ssao| {
            let frame = render(&mut stage, ssao.half_resolution(half));
            [near(0.0, 0.0..0.12), near(0.0, 0.6..0.7), near(3.0, 0.0..0.06), near(3.0, 0.35..0.45)]
                .map(|place| mean(&frame, &seen, place))
        };
        let neutral = |value: f32| (value - 1.0).abs() < 0.01;
        let both = Ssao::default().shadow_radius(0.3).highlight(1.0).highlight_radius(0.2);
        let [crease, by_crease, edge, by_edge] = measure(both.clone());
        assert!(crease < 0.85 && edge > 1.2, "{crease} {edge}");
        assert!(neutral(by_crease) && neutral(by_edge), "{by_crease} {by_edge}");

        let [stronger, _, off, _] = measure(both.clone().shadow(2.0).highlight(0.0));
        assert!((stronger - crease * crease).abs() < 0.03 && neutral(off), "{stronger} {off}");
        let [off, _, stronger, _] = measure(both.clone().shadow(0.0).highlight(2.0));
        assert!((stronger - (2.0 * edge - 1.0)).abs() < 0.02 && neutral(off), "{stronger} {off}");

        let [_, wider, _, same] = measure(both.clone().shadow_radius(1.5));
        assert!(wider < 0.96 && neutral(same), "{wider} {same}");
        let [_, same, _, wider] = measure(both.clone().highlight_radius(1.2));
        assert!(wider > 1.05 && neutral(same), "{wider} {same}");
        let [off, _, same, _] = measure(both.shadow_radius(0.0));
        assert!(neutral(off) && (same - edge).abs() < 0.01, "{off} {same}");
    }
}

#[test]
fn a_thing_far_in_front_leaves_no_halo_and_its_own_faces_do_not_darken() {
    let mut stage = stage();
    let ground = stage.spawn(floor(100.0));
    stage.spawn(block(Vec3::Y * 4.0, Vec3::ONE).euler(vec3(20.0, 30.0, 0.0)));
    let camera = stage.camera(vec3(0.0, 6.5, -1.0), Vec3::Y * 4.0);
    let seen = seen(&mut stage, camera);
    for half in [false, true] {
        let ssao = Ssao::default().half_resolution(half);
        assert_shows(&render(&mut stage, ssao.clone()), &seen, |hit| {
            (hit.node == ground).then_some(Vec3::ONE)
        });
        assert_shows(&render(&mut stage, ssao.highlight(0.0)), &seen, |_| Some(Vec3::ONE));
    }
}

#[test]
fn direct_light_loses_only_its_share_and_emission_none() {
    let mut stage = stage();
    let things = stage.spawn(NodeDesc::new());
    for thing in [floor(40.0), block(vec3(0.0, 1.5, 10.0), vec3(40.0, 3.0, 20.0))] {
        stage.scene().spawn_child(things, thing).unwrap();
    }
    let camera = stage.camera(vec3(0.0, 2.0, -2.0), Vec3::ZERO);
    let (seen, ssao) = (seen(&mut stage, camera), Ssao::default().highlight(0.0).direct(0.4));
    let factors = render(&mut stage, ssao.clone());

    let sun = Lamp::new(Light::sun(3.0), vec3(0.0, 1.0, -1.0), Vec3::ZERO);
    stage.spawn(sun.node());
    stage.scene().set_param(things, "emissive", Vec3::X).unwrap();
    stage.environment(|all| all.ambient = Some(Vec3::ZERO));
    let mut pixels = seen.iter();
    assert_shows(&render(&mut stage, ssao), &seen, |hit| {
        let factor = pixels.next().map(|&(x, y, _)| factors.at(x, y))?;
        Some(sun.on_matte(hit) * (0.6 + 0.4 * factor) + Vec3::X)
    });
}

#[test]
fn on_a_thing_smaller_than_the_radius_the_highlight_keeps_to_the_edges() {
    let mut stage = stage();
    stage.spawn(block(Vec3::ZERO, Vec3::splat(0.01)));
    let eye =
        NodeDesc::new().camera(Camera::perspective(35.0).near(0.001)).position(vec3(0.015, 0.012, -0.02));
    let camera = stage.spawn(eye.looking_at(Vec3::ZERO));
    let (seen, frame) = (seen(&mut stage, camera), render(&mut stage, Ssao::default().highlight(1.0)));
    let to_edge = |at: Vec3| 0.01 + at.abs().min_element() - at.abs().element_sum();
    assert_shows(&frame, &seen, |hit| (to_edge(hit.position) > 0.002).then_some(Vec3::ONE));
    assert!(mean(&frame, &seen, |at| to_edge(at) < 0.0003) > 1.1);
}
