//! The debug views, lines and the overlay.

use maquette::{
    Camera, DebugView, Light, NodeDesc, Ssao,
    glam::{Vec3, vec3},
};

use crate::{
    optics::{block, difference, floor, overhead},
    stage::{Stage, assert_near},
};

fn bytes(stage: &mut Stage, view: DebugView, x: u32, y: u32) -> Vec3 {
    stage.environment(|all| all.debug = view);
    Vec3::from(stage.screenshot().unwrap().pixel(x, y).unwrap().map(f32::from)) / 255.0
}

#[test]
fn each_channel_of_the_g_buffer_is_shown_as_its_number() {
    let mut stage = Stage::new(33, 33);
    stage.spawn(overhead(4.0));
    stage.environment(|all| (all.ssao, all.exposure) = (Some(Ssao::default()), 5.0));
    let plane = floor(2.0).euler(Vec3::Z * 30.0).param("base_color", [1.0, 0.214, 0.0, 1.0]);
    stage.spawn(
        plane.param("metallic", 2.0 / 3.0).param("roughness", 0.2).param("emissive", vec3(0.0, 1.0, 0.214)),
    );
    stage.spawn(floor(0.5).position(vec3(0.0, 0.0, 1.7)));
    for (view, expected) in [
        (DebugView::BaseColor, vec3(1.0, 0.5, 0.0)),
        (DebugView::Normal, vec3(-0.5, 0.866, 0.0) * 0.5 + 0.5),
        (DebugView::Metallic, Vec3::splat(2.0 / 3.0)),
        (DebugView::Roughness, Vec3::splat(0.2)),
        (DebugView::Emissive, vec3(0.0, 1.0, 0.5)),
        (DebugView::Depth, Vec3::splat(10.0 / (10.0 + 10.0))),
        (DebugView::Occlusion, Vec3::splat(0.5)),
    ] {
        assert_near(bytes(&mut stage, view, 16, 16), expected, 0.006);
        assert_eq!(bytes(&mut stage, view, 0, 0), Vec3::ZERO);
    }
    let [one, same, other] =
        [(16, 16), (13, 18), (16, 2)].map(|(x, y)| bytes(&mut stage, DebugView::Node, x, y));
    assert!(one == same && one.distance(other) > 0.1 && other != Vec3::ZERO);
}

#[test]
fn each_cascade_has_a_colour_of_its_own_and_beyond_them_is_grey() {
    let mut stage = Stage::new(9, 9);
    stage.environment(|all| all.shadows = all.shadows.clone().size(64).first_cascade(2.0).distance(16.0));
    stage.spawn(floor(100.0));
    stage.spawn(NodeDesc::new().light(Light::sun(1.0).shadows(true)).euler(Vec3::X * 80.0));
    let camera = stage.spawn(overhead(1.0));
    let mut at = |depth: f32| {
        stage.scene().set_position(camera, Vec3::Y * depth).unwrap();
        bytes(&mut stage, DebugView::Cascades, 4, 4)
    };
    let colors = [1.9, 3.9, 7.9, 15.9, 16.1].map(&mut at);
    assert_eq!([0.5, 2.1, 4.1, 8.1, 50.0].map(&mut at), colors);
    assert!((0..5).all(|a| (0..a).all(|b| colors[a].distance(colors[b]) > 0.2)));
    assert_eq!(colors[4].min_element(), colors[4].max_element());
}

#[test]
fn lines_bounds_and_frusta_are_drawn_where_they_lie() {
    let mut stage = Stage::new(41, 41);
    stage.spawn(overhead(41.0));
    stage.spawn(block(Vec3::Y * 4.0, vec3(10.0, 8.0, 10.0)).euler(Vec3::Y * 45.0));
    let other = Camera::orthographic(24.0).near(2.0).far(15.0).priority(-1.0);
    stage.spawn(NodeDesc::new().camera(other));
    let plain = stage.render();

    stage.scene().draw_line(Vec3::X * -15.0, Vec3::X * 15.0, Vec3::X);
    let frame = stage.render();
    assert_near(frame.at(8, 20), Vec3::X, 1e-3);
    assert!((0.05..0.3).contains(&frame.centre().x), "a hidden line is faint");
    assert_eq!([frame.at(8, 19), frame.at(2, 20)], [Vec3::ZERO; 2]);
    stage.tick();
    assert!(stage.render() == plain);

    // The turned box reaches 7.07 m along X, and the frustum 12 m.
    for (view, x, y) in [(DebugView::Bounds, 13, 15), (DebugView::Frusta, 8, 10), (DebugView::Frusta, 14, 5)]
    {
        stage.environment(|all| all.debug = view);
        let frame = stage.render();
        assert!(frame.at(x, y).y > 0.5 && frame.at(x + 1, y + 1) == Vec3::ZERO, "{view:?}");
    }
}

#[test]
fn the_overlay_lists_each_pass_with_its_times_in_a_corner() {
    let mut stage = Stage::new(200, 120);
    stage.spawn(floor(4.0));
    stage.spawn(overhead(4.0));
    let plain = stage.render();
    assert!(stage.pass_times().is_empty());
    stage.environment(|all| all.overlay = true);
    let frame = (0..3).map(|_| stage.render()).last().unwrap();
    let times = stage.pass_times();
    for name in ["cull", "g-buffer", "lighting"] {
        let time = times.iter().find(|time| time.name == name).unwrap();
        assert!(time.cpu_ms > 0.0 && time.gpu_ms.is_none_or(|ms| ms >= 0.0), "{time:?}");
    }
    // A heading, the passes and three counts, each in a row of seven pixels.
    let has_text = |row: u32| (0..200).any(|x| (0..7).any(|y| frame.at(x, 7 * row + y).x > 0.9));
    assert_eq!((0..17).take_while(|&row| has_text(row)).count(), times.len() + 4);
    stage.environment(|all| all.overlay = false);
    assert_eq!(difference(&stage.render(), &plain), 0.0);
}
