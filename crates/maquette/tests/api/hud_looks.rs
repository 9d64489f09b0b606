//! What the HUD draws. The picture is 320 by 180, so four units make a pixel.

use std::f32::consts::PI;

use maquette::{
    Align, Anchor, Bar, Button, Camera, ColorSpace, Font, Handle, HudImage, Image, Label, Layout, Node,
    NodeDesc, Panel, Slider, Text, Tonemap,
    glam::{UVec2, Vec2, Vec3, Vec4},
};
use maquette_testing::fonts::FontFile;

use crate::stage::{Frame, Stage, assert_near};

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
const BLUE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

pub fn stage() -> Stage {
    let mut stage = Stage::new(320, 180);
    stage.camera(Vec3::ZERO, Vec3::Z);
    stage
}

/// A box given in pixels.
pub fn at(x: f32, y: f32, width: f32, height: f32) -> NodeDesc {
    NodeDesc::new()
        .hud(Layout::default().offset(Vec2::new(x, y) * 4.0).width(width * 4.0).height(height * 4.0))
}

fn plain(color: Vec4) -> Panel {
    Panel::default().color(color).radius(0.0).padding(Vec2::ZERO)
}

/// Each letter is 10 pixels wide, and its ink 6 by 14 from 2 pixels in. The baseline is 6 below the line's middle.
fn words(stage: &mut Stage, desc: NodeDesc, text: Text) -> Handle<Node> {
    let file = FontFile::default().glyphs("a", 500, [100, 0, 400, 700]).ttf();
    let font = stage.scene().assets().add("boxes", Font::new(file)).unwrap();
    stage.spawn(desc.text(text.font(&font).size(80.0).line_height(1.0)))
}

/// The sum of one channel, and the corners of the box around the pixels where it is more than a half.
fn ink(frame: &Frame, channel: usize) -> (f32, [u32; 4]) {
    let places = (0..frame.size.y).flat_map(|y| (0..frame.size.x).map(move |x| UVec2::new(x, y)));
    let inked = places.filter(|at| frame.at(at.x, at.y)[channel] > 0.5);
    let (low, high) =
        inked.fold((frame.size, UVec2::ZERO), |(low, high), at| (low.min(at), high.max(at + 1)));
    (frame.pixels.iter().map(|pixel| pixel[channel]).sum(), [low.x, low.y, high.x, high.y])
}

#[track_caller]
fn assert_ink(frame: &Frame, channel: usize, area: f32, corners: [u32; 4]) {
    let found = ink(frame, channel);
    assert!(
        (found.0 - area).abs() <= area * 0.01 && found.1 == corners,
        "{found:?} is not {area}, {corners:?}"
    );
}

#[test]
fn panels_blend_in_linear_light_at_full_size_after_the_tone_curve() {
    let mut stage = stage();
    let behind = Vec3::new(0.2, 0.4, 0.6);
    stage.environment(|all| {
        (all.background, all.tonemap, all.exposure, all.render_scale) =
            (Some(behind), Tonemap::Aces, 3.0, 0.25)
    });
    let group = stage.spawn(NodeDesc::new().hud(Layout::default().opacity(0.5)));
    stage.scene().spawn_child(group, at(11.0, 21.0, 30.0, 10.0).panel(plain(RED.with_w(0.5)))).unwrap();
    let frame = stage.render();
    for (x, y, alpha) in
        [(11, 21, 0.25), (40, 30, 0.25), (10, 21, 0.0), (11, 20, 0.0), (41, 30, 0.0), (40, 31, 0.0)]
    {
        assert_near(frame.at(x, y), behind.lerp(Vec3::X, alpha), 2e-3);
    }
    // 1.055 × 0.4^(1/2.4) − 0.055 of 255 is 169.6.
    assert!(stage.screenshot().unwrap().pixel(11, 21).unwrap()[0].abs_diff(170) <= 1);
}

#[test]
fn round_corners_and_borders_have_their_areas() {
    let mut stage = stage();
    stage.spawn(
        at(20.0, 20.0, 100.0, 60.0)
            .panel(plain(RED).radius(80.0).border(16.0).border_color(GREEN + RED.with_w(0.0))),
    );
    stage.spawn(at(200.0, 20.0, 50.0, 50.0).panel(plain(BLUE).radius(1e4)));
    let frame = stage.render();
    let area = |width: f32, height: f32, radius: f32| width * height - (4.0 - PI) * radius * radius;
    assert_ink(&frame, 0, area(100.0, 60.0, 20.0), [20, 20, 120, 80]);
    assert_ink(&frame, 1, area(100.0, 60.0, 20.0) - area(92.0, 52.0, 16.0), [20, 20, 120, 80]);
    assert_ink(&frame, 2, PI * 25.0 * 25.0, [200, 20, 250, 70]);
}

#[test]
fn letters_lie_where_alignment_puts_them_with_their_outline_and_shadow() {
    for (align, left) in [(Align::Start, 20), (Align::Center, 60), (Align::Right, 100)] {
        let mut stage = stage();
        let node = words(&mut stage, at(20.0, 30.0, 100.0, 40.0), Text::new("aa").align(align).color(RED));
        let letters = [left + 2, 42, left + 18, 56];
        assert_ink(&stage.render(), 0, 2.0 * 84.0, letters);

        stage.scene().set(node, "text.outline", 4.0).unwrap();
        stage.scene().set(node, "text.outline_color", GREEN).unwrap();
        stage.scene().set(node, "text.shadow", Vec2::new(8.0, 120.0)).unwrap();
        stage.scene().set(node, "text.shadow_color", BLUE).unwrap();
        // The pixel off a corner is covered by 2 − √2.
        let (frame, band) = (stage.render(), 40.0 + 4.0 * (2.0 - 2_f32.sqrt()));
        assert_ink(&frame, 0, 2.0 * 84.0, letters);
        assert_ink(&frame, 1, 2.0 * band, [left + 1, 41, left + 19, 57]);
        assert_ink(&frame, 2, 2.0 * (84.0 + band), [left + 3, 71, left + 21, 87]);
    }
}

#[test]
fn a_letter_between_pixels_shares_them_and_a_missing_one_is_a_hollow_box() {
    let mut stage = stage();
    let node = words(&mut stage, at(20.25, 30.0, 100.0, 20.0), Text::new("a"));
    let frame = stage.render();
    for (x, part) in [(21, 0.0), (22, 0.75), (23, 1.0), (28, 0.25)] {
        assert_near(frame.at(x, 40), Vec3::splat(part), 5e-3);
    }
    stage.scene().set(node, "text.value", "\u{10ffff}").unwrap();
    let frame = stage.render();
    assert!((ink(&frame, 0).0 - (8.8 * 14.4 - 6.4 * 12.0)).abs() < 0.5);
    assert_eq!(frame.at(26, 39), Vec3::ZERO);
}

/// Four by four: red and green rise from 0 to 1 across and down, in sRGB.
fn ramp() -> Image {
    let pixels = (0..16).flat_map(|at| [at % 4 * 85, at / 4 * 85, 255, 255]).collect();
    Image::rgba8(4, 4, ColorSpace::Srgb, pixels)
}

#[test]
fn a_sliced_image_keeps_its_corners_and_a_part_shows_nothing_of_its_neighbours() {
    let mut stage = stage();
    let held = stage.scene().assets().add("ramp", ramp()).unwrap();
    let image = HudImage::new(&held);
    stage.spawn(
        at(10.0, 10.0, 100.0, 50.0)
            .image(image.clone().slice(UVec2::ONE).slice_end(UVec2::new(2, 2)).scale(20.0)),
    );
    stage.spawn(at(200.0, 10.0, 40.0, 40.0).image(image.corner(UVec2::new(2, 1)).size(UVec2::ONE)));
    let picture = stage.screenshot().unwrap();
    for (x, y, column, row) in [
        (10, 10, 0, 0),
        (14, 14, 0, 0),
        (15, 15, 1, 1),
        (99, 49, 1, 1),
        (100, 14, 2, 0),
        (109, 59, 3, 3),
        (200, 10, 2, 1),
        (239, 49, 2, 1),
    ] {
        assert_eq!(picture.pixel(x, y), Some([column * 85, row * 85, 255]), "at {x}, {y}");
    }
}

#[test]
fn images_follow_their_assets_and_cameras() {
    let mut stage = stage();
    stage.spawn(at(0.0, 0.0, 20.0, 20.0).image(HudImage::new("late")));
    assert!(stage.render_with_problems().at(10, 10).x > 0.0);
    assert_eq!(stage.scene().take_problems().len(), 1);
    let mut held = Vec::new();
    for (pixel, expected) in [([0, 255, 0, 255], Vec3::Y), ([0, 0, 255, 51], Vec3::Z * 0.2)] {
        held.push(
            stage.scene().assets().add("late", Image::rgba8(1, 1, ColorSpace::Srgb, pixel.into())).unwrap(),
        );
        assert_near(stage.render().at(10, 10), expected, 2e-3);
    }
    let mut camera = Camera::default();
    (camera.target, camera.target_size) = (Some("map".into()), UVec2::splat(8));
    stage.spawn(NodeDesc::new().camera(camera).looking_at(Vec3::NEG_Z));
    let wall = NodeDesc::new().mesh("builtin:cube").material("builtin:unlit").param("base_color", RED);
    stage.spawn(wall.position(Vec3::NEG_Z));
    stage.spawn(at(50.0, 0.0, 20.0, 20.0).image(HudImage::new("target:map")));
    assert_near(stage.render().at(60, 10), Vec3::X, 5e-3);
}

#[test]
fn bars_and_sliders_show_their_values() {
    let mut stage = stage();
    let bar = stage.spawn(
        at(10.0, 10.0, 200.0, 10.0)
            .bar(Bar::default().max(50.0).radius(0.0).color(RED).track_color(Vec4::ZERO)),
    );
    let unseen = Slider::default().color(Vec4::ZERO).track_color(Vec4::ZERO);
    let slider = stage.spawn(at(10.0, 50.0, 228.0, 40.0).slider(unseen.max(50.0).knob_color(GREEN)));
    for (value, filled) in [(-5.0, 0.0), (10.0, 40.0), (50.0, 200.0), (70.0, 200.0)] {
        stage.scene().set(bar, "bar.value", value).unwrap();
        stage.scene().set(slider, "slider.value", value).unwrap();
        let frame = stage.render();
        assert_eq!(ink(&frame, 0).0, filled * 10.0);
        let [left, top, right, bottom] = ink(&frame, 1).1;
        assert_eq!([left + right, top + bottom], [2 * (24 + filled as u32), 2 * 70]);
    }
}

#[test]
fn a_button_looks_hovered_pressed_focused_and_disabled() {
    let mut stage = stage();
    let looks = Button::default().color(RED).hover_color(GREEN).pressed_color(BLUE).focus_color(Vec4::ONE);
    let button = stage.spawn(at(20.0, 20.0, 60.0, 20.0).button(looks));
    let expect = |stage: &mut Stage, face: Vec3, ring: f32| {
        stage.tick();
        let frame = stage.render();
        assert_near(frame.at(50, 30), face, 1e-3);
        assert_near(frame.at(50, 19), Vec3::splat(ring), 1e-3);
    };
    expect(&mut stage, Vec3::X, 0.0);
    stage.input().send_mouse_position(Vec2::new(50.0, 30.0));
    expect(&mut stage, Vec3::Y, 0.0);
    stage.input().send("mouse:left", true);
    expect(&mut stage, Vec3::Z, 0.0);
    stage.input().send_mouse_position(Vec2::ZERO);
    expect(&mut stage, Vec3::X, 0.0);
    stage.hud().set_focus(button).unwrap();
    expect(&mut stage, Vec3::Y, 1.0);
    stage.input().send("pad:south", true);
    expect(&mut stage, Vec3::Z, 1.0);
    stage.scene().set(button, "button.disabled", true).unwrap();
    expect(&mut stage, Vec3::X * 0.3, 0.0);
}

#[test]
fn a_label_lies_at_its_projected_place_and_may_shrink_and_be_hidden() {
    let mut stage = stage();
    // At this depth a metre is 10 pixels, and −X is to the right.
    let depth = 9.0 / 30_f32.to_radians().tan();
    let place = Vec3::new(-4.0, 2.0, depth);
    let pivot = Label::default().pivot(Anchor::Bottom);
    let label = stage.spawn(
        at(0.0, 0.0, 20.0, 10.0).panel(plain(RED)).label(pivot).position(place).euler(Vec3::splat(70.0)),
    );
    assert_ink(&stage.render(), 0, 200.0, [190, 60, 210, 70]);
    stage.scene().set_position(label, place * 2.0).unwrap();
    assert_ink(&stage.render(), 0, 200.0, [190, 60, 210, 70]);
    stage.scene().set(label, "label.units_per_metre", 10.0).unwrap();
    assert_ink(&stage.render(), 0, 800.0, [180, 50, 220, 70]);

    // A wall whose edge runs through the label's middle.
    let wall = NodeDesc::new().mesh("builtin:cube").scale(Vec3::new(10.0, 20.0, 0.01));
    stage.spawn(wall.position(place + Vec3::X * 5.0));
    assert_ink(&stage.render(), 0, 800.0, [180, 50, 220, 70]);
    stage.scene().set(label, "label.occluded", true).unwrap();
    assert_ink(&stage.render(), 0, 400.0, [200, 50, 220, 70]);

    stage.scene().set(label, "label.range", place.length() * 1.99).unwrap();
    assert_eq!(ink(&stage.render(), 0).0, 0.0);
    stage.scene().set_position(label, -place).unwrap();
    assert_eq!(ink(&stage.render(), 0).0, 0.0);
}

#[test]
fn nearer_labels_cover_farther_ones_and_the_screen_covers_both() {
    let mut stage = stage();
    stage.spawn(at(160.0, 90.0, 5.0, 5.0).panel(plain(BLUE)));
    let label = |side, color, depth| {
        at(0.0, 0.0, side, side).panel(plain(color)).label(Label::default()).position(Vec3::Z * depth)
    };
    stage.spawn(label(20.0, GREEN, 2.0));
    stage.spawn(label(40.0, RED, 3.0));
    let frame = stage.render();
    assert_eq!([162, 167, 175].map(|x| frame.at(x, 92)), [Vec3::Z, Vec3::Y, Vec3::X]);
}

#[test]
fn letters_in_a_shrinking_label_keep_their_area() {
    let mut stage = stage();
    let label =
        words(&mut stage, NodeDesc::new().label(Label::default().units_per_metre(40.0)), Text::new("aaa"));
    for depth in [4.0, 7.3, 19.0] {
        stage.scene().set_position(label, Vec3::Z * depth).unwrap();
        let em = 2.0 * 90.0 / (30_f32.to_radians().tan() * depth);
        assert!((ink(&stage.render(), 0).0 / (3.0 * 0.21 * em * em) - 1.0).abs() < 0.03);
    }
}

#[test]
fn the_hud_takes_one_draw_and_another_for_each_change_of_image_and_nothing_when_hidden() {
    let mut stage = stage();
    stage.render();
    let bare = stage.stats();
    let root = stage.spawn(NodeDesc::new().visible(false));
    let held = ["a", "b"].map(|name| stage.scene().assets().add(name, ramp()).unwrap());
    for image in [0, 0, 0, 1, 1] {
        let desc = at(0.0, 0.0, 50.0, 20.0)
            .button(Button::default())
            .text("Play")
            .image(HudImage::new(&held[image]));
        stage.scene().spawn_child(root, desc).unwrap();
    }
    stage.render();
    assert_eq!((stage.stats().draw_calls, stage.stats().pipelines), (bare.draw_calls, bare.pipelines));
    stage.scene().set(root, "visible", true).unwrap();
    stage.render();
    assert_eq!((stage.stats().draw_calls, stage.stats().images), (bare.draw_calls + 2, bare.images + 2));
}

#[test]
fn errors_cover_the_hud_stay_inside_the_picture_and_go_again() {
    let mut stage = stage();
    stage.spawn(at(0.0, 0.0, 320.0, 180.0).panel(plain(BLUE)));
    let clear = stage.render();
    // Twelve pixels of margin and of padding, and lines of fifteen, of which eight fit.
    for (text, lines) in
        [("one".into(), 1), ("one\ntwo\n".into(), 2), ("m".repeat(40), 2), ("line\n".repeat(9000), 8)]
    {
        stage.show_errors(&text);
        let frame = stage.render();
        assert_eq!(ink(&frame, 0).1, [12, 12, 308, 36 + 15 * lines]);
        let last_line = (24..60).flat_map(|x| (0..15).map(move |y| (x, 9 + 15 * lines + y)));
        assert!(last_line.filter(|&(x, y)| frame.at(x, y).y > 0.3).count() > 20);
    }
    stage.show_errors("");
    assert!(stage.render() == clear);
}
