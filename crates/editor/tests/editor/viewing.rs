//! The viewport's camera, and what its picture shows.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2};
use glam::Vec3;
use maquette_editor::{Request, theme};
use maquette_runtime::{Engine, Picture};

use crate::desk::{Desk, LEVEL};

/// Flat colours on black, seen from 8 m down the Z axis.
const FLAT: &str = r#"
[environment]
background = [0, 0, 0]
tonemap = "none"
antialias = "none"
bloom = 0
ssao = false

[nodes]
eye = { position = [0, 2, -8], rotation = [10, 0, 0], camera = {} }
all = { material = "builtin:unlit" }
red = { parent = "all", mesh = "builtin:cube", position = [0, 1, 0], scale = 2, params = { base_color = [1, 0, 0, 1] } }
hidden = { parent = "all", mesh = "builtin:cube", position = [0, 0.9, 3], params = { base_color = [0, 1, 0, 1] } }
glass = { parent = "all", mesh = "builtin:sphere", position = [3, 1, 0], blend = "alpha", params = { base_color = [0, 0, 1, 0.5] } }
"#;

fn color_at(picture: &Picture, at: Pos2) -> [u8; 3] {
    picture.pixel(at.x as u32, at.y as u32).unwrap()
}

fn eye_position(desk: &mut Desk) -> Vec3 {
    desk.editor().viewport().projector().world_from_view.translation.into()
}

#[test]
fn it_opens_on_the_picture_that_the_game_draws() {
    let level = "[nodes]\neye = { position = [2, 2, -4], rotation = [20, -25, 8], camera = { fov = 45 } }\n\
                 box.mesh = 'builtin:cube'\nfloor = { mesh = 'builtin:plane', scale = 9, position = [0, -0.5, 0] }\n\
                 score.text = { value = 'Score', size = 40 }";
    let mut desk =
        Desk::drawn(&[("maquette.toml", "start = 'b.level.toml'"), ("assets/b.level.toml", level)]);
    desk.click("Grid (G)");
    let (ours, rect) = (desk.picture(), desk.editor().viewport().projector().rect);

    let mut game = Engine::new();
    game.scene().assets().mount(desk.path(".maquette/cooked")).unwrap();
    game.scene().load_level("b.level.toml").unwrap();
    game.set_size(rect.width() as u32, rect.height() as u32);
    let theirs = game.screenshot().unwrap();
    // The compass lies in the top right corner.
    let pixels = (0..theirs.height()).flat_map(|y| (0..theirs.width() - 110).map(move |x| (x, y)));
    let differs = |&(x, y): &(u32, u32)| {
        let seen = color_at(&ours, rect.min + vec2(x as f32, y as f32));
        seen.iter().zip(theirs.pixel(x, y).unwrap()).any(|(a, b)| a.abs_diff(b) > 8)
    };
    let count = pixels.filter(differs).count();
    assert!(count < 200, "{count} pixels differ");
}

#[test]
fn the_grid_is_hidden_by_surfaces_and_the_outline_follows_the_shape() {
    let mut desk = Desk::drawn(&[(LEVEL, FLAT)]);
    desk.click("Select (Q)");
    let plain = desk.picture();
    // The Z axis runs under the cube, and up the middle of the picture.
    let [before, behind] =
        [Vec3::new(0.0, 0.0, -3.0), Vec3::new(0.0, 0.0, 9.0)].map(|point| desk.on_screen(point));
    let bluest = (-2..=2).map(|x| color_at(&plain, before + vec2(x as f32, 0.0))[2]).max().unwrap();
    assert!(bluest > 120, "{bluest}");
    assert!((-2..=2).all(|x| color_at(&plain, behind + vec2(x as f32, 0.0)) == [255, 0, 0]));

    desk.select(&["red", "glass"]);
    let outlined = desk.picture();
    desk.snap("outline");
    let is_outline = |at: Pos2| {
        color_at(&outlined, at).iter().zip(theme::OUTLINE.to_array()).all(|(a, b)| a.abs_diff(b) < 16)
    };
    let edge = desk.on_screen(Vec3::new(-1.0, 1.3, -1.0));
    assert!(
        is_outline(edge + vec2(1.0, 0.0))
            && !is_outline(edge + vec2(5.0, 0.0))
            && !is_outline(edge - vec2(2.0, 0.0))
    );
    let (ball, radius) = (
        desk.on_screen(Vec3::new(3.0, 1.0, 0.0)),
        0.5 / desk.editor().viewport().projector().metres_a_point(Vec3::Y),
    );
    assert!((-4..=4).any(|y| is_outline(ball + vec2(0.0, radius + y as f32))), "a blended mesh has one too");
    assert!(!is_outline(ball + vec2(radius, radius)), "it is round, and not the box's");

    desk.select(&["hidden"]);
    let (through, edge) = (desk.picture(), desk.on_screen(Vec3::new(-0.5, 0.9, 2.5)));
    let [red, green, _] = color_at(&through, edge + vec2(1.0, 0.0));
    assert!(red > 240 && (40..130).contains(&green), "behind the cube it is faint: {green}");

    desk.click("Debug view");
    desk.click("Normal");
    let front = desk.on_screen(Vec3::new(0.8, 1.7, -1.0));
    let seen = color_at(&desk.picture(), front);
    assert!(seen.iter().zip([128, 128, 0]).all(|(a, b)| a.abs_diff(b) <= 2), "{seen:?} is not −Z");
    assert!(!desk.studio().files.is_dirty());
}

#[test]
fn a_selected_camera_is_previewed_and_can_cull_for_the_view() {
    let level = format!(
        "{FLAT}side = {{ position = [0, 0.9, 6], rotation = [0, 180, 0], camera = {{ fov = 5, priority = -1 }} }}"
    );
    let mut desk = Desk::drawn(&[(LEVEL, &level)]);
    let corner = desk.editor().viewport().projector().rect.max - vec2(60.0, 40.0);
    assert_ne!(color_at(&desk.picture(), corner), [0, 255, 0]);
    desk.select(&["side"]);
    assert_eq!(color_at(&desk.picture(), corner), [0, 255, 0], "it looks straight at the green cube");

    let ball = desk.on_screen(Vec3::new(3.0, 1.2, 0.0));
    assert_eq!(desk.studio().cost.stats.visible, 3);
    desk.click("Cull by the selected camera");
    desk.snap("culling");
    assert_eq!(desk.studio().cost.stats.visible, 2);
    assert!(color_at(&desk.picture(), ball)[2] < 100, "the ball is outside that camera's frustum");
    desk.click("Cull by the selected camera");
    assert!(color_at(&desk.picture(), ball)[2] > 150);
}

#[test]
fn orbit_pan_zoom_fly_and_focus() {
    let mut desk = Desk::new(&[(LEVEL, FLAT)]);
    desk.select(&["glass"]);
    desk.press(Modifiers::NONE, Key::F);
    let (ball, middle) = (Vec3::new(3.0, 1.0, 0.0), desk.editor().viewport().projector().rect.center());
    assert!(desk.on_screen(ball).distance(middle) < 0.5);
    let (start, from) = (eye_position(&mut desk), middle + vec2(150.0, 120.0));
    let drag = |desk: &mut Desk, button, by| {
        desk.begin_drag(button, from, from + by);
        desk.button(from + by, button, false);
    };

    drag(&mut desk, PointerButton::Middle, vec2(100.0, 0.0));
    let orbited = eye_position(&mut desk);
    assert!(orbited.x > start.x + 0.3, "the world turns with the hand, so the eye goes to the left");
    assert!(
        (orbited.distance(ball) - start.distance(ball)).abs() < 1e-3
            && desk.on_screen(ball).distance(middle) < 0.5
    );

    let (unit, delta, modifiers) = (MouseWheelUnit::Point, vec2(0.0, 200.0), Modifiers::NONE);
    desk.ui.event(Event::MouseWheel {
        unit,
        delta,
        modifiers,
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
    });
    desk.ui.run_steps(60);
    assert!((eye_position(&mut desk).distance(ball) / start.distance(ball) - 0.5).abs() < 0.01);

    desk.hold(Modifiers::SHIFT);
    drag(&mut desk, PointerButton::Middle, vec2(-60.0, 40.0));
    desk.hold(Modifiers::NONE);
    assert!(
        desk.on_screen(ball).distance(middle + vec2(-60.0, 40.0)) < 1.0,
        "the pivot stays under the hand"
    );

    let (before, forward) =
        (eye_position(&mut desk), desk.editor().viewport().projector().world_from_view.z_axis);
    desk.button(from, PointerButton::Secondary, true);
    desk.ui.key_down(Key::W);
    desk.ui.run_steps(30);
    desk.ui.key_up(Key::W);
    desk.button(from, PointerButton::Secondary, false);
    let flown = eye_position(&mut desk) - before;
    assert!(flown.distance(Vec3::from(forward) * 3.0) < 0.25, "half a second at 6 m/s: {flown}");

    desk.select(&[]);
    desk.ask(Request::ViewFromCamera);
    assert!(eye_position(&mut desk).distance(Vec3::new(0.0, 2.0, -8.0)) < 1e-4);
    desk.click("Look from +Y");
    let [low, high] = [0.0, 3.0].map(|y| desk.on_screen(Vec3::new(2.0, y, 1.0)));
    assert!(low.distance(high) < 0.01, "from above, height does not show");
    assert!(!desk.studio().files.is_dirty());
}

#[test]
fn an_idle_editor_asks_for_no_frame_and_pointing_draws_no_picture() {
    let mut desk = Desk::new(&[(LEVEL, FLAT)]);
    desk.select(&["red"]);
    desk.wait_until(|desk| !desk.ui.ctx.has_requested_repaint());
    let middle = desk.on_screen(Vec3::Y);
    for step in 0.. {
        let (news, pictures) = (desk.studio().cooking.revision(), desk.studio().cost.pictures);
        desk.point_at(middle);
        desk.point_at(middle + vec2(50.0, 0.0));
        desk.wait_until(|desk| !desk.ui.ctx.has_requested_repaint());
        let by_pointing = desk.studio().cost.pictures - pictures;
        desk.level().set(&["nodes", "red", "position"], [step, 0, 0]).unwrap();
        desk.settle();
        // Late news from the cooker draws a picture too.
        if desk.studio().cooking.revision() == news {
            return assert_eq!((by_pointing, desk.studio().cost.pictures), (0, pictures + 1));
        }
    }
}
