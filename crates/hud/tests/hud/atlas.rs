//! The atlas of glyphs under more than it can hold.

use glam::{Vec2, Vec4Swizzles};
use maquette_format::{Layout, NodeDesc};
use maquette_frame::HudFrame;

use crate::desk::{Desk, text};

/// The pixels of ink that each quad draws, from the texels that it points at.
fn ink(frame: &HudFrame) -> Vec<f32> {
    let ink = |quad: &maquette_frame::HudQuad| {
        let [left, top, right, bottom] = quad.source.to_array().map(|edge| edge as usize);
        let rows = frame.atlas.coverage.chunks(frame.atlas.side as usize).take(bottom).skip(top);
        let sum: u32 = rows.flat_map(|row| &row[left..right]).map(|&part| u32::from(part)).sum();
        let magnify = (quad.corners.zw() - quad.corners.xy()) / (quad.source.zw() - quad.source.xy());
        sum as f32 / 255.0 * magnify.element_product()
    };
    frame.quads.iter().map(ink).collect()
}

#[track_caller]
fn assert_letters(frame: &HudFrame, sizes: &[f32]) {
    assert_eq!(frame.quads.len(), sizes.len());
    for (ink, size) in ink(frame).into_iter().zip(sizes) {
        assert!((ink / (0.3 * 0.7 * size * size) - 1.0).abs() < 0.01, "{ink} at size {size}");
    }
}

#[test]
fn a_size_that_changes_every_frame_does_not_make_the_atlas_grow() {
    let mut desk = Desk::new();
    let node = desk.add(None, NodeDesc::new().text(text("a")));
    for size in (0..400).map(|frame| 100.0 + frame as f32 / 4.0) {
        desk.scene.set(node, "text.size", size).unwrap();
        assert_letters(desk.paint(), &[size]);
    }
    assert_eq!(desk.paint().atlas.side, 512);
}

#[test]
fn more_glyphs_than_the_largest_atlas_holds_are_all_drawn_and_sharpen_again_later() {
    let mut desk = Desk::new();
    let sizes = Vec::from_iter((0..260).map(|at| 600.0 + at as f32 / 8.0));
    assert!(sizes.iter().map(|size| 0.3 * 0.7 * size * size).sum::<f32>() > 4096.0 * 4096.0);
    let nodes =
        Vec::from_iter(sizes.iter().map(|&size| desk.add(None, NodeDesc::new().text(text("a").size(size)))));
    assert_letters(desk.paint(), &sizes);
    assert_eq!(desk.problems(), [""; 0]);

    let is_sharp = |frame: &HudFrame| {
        frame.quads[0].corners.w - frame.quads[0].corners.y
            == frame.quads[0].source.w - frame.quads[0].source.y
    };
    assert!(!is_sharp(desk.paint()));
    nodes[1..].iter().for_each(|&node| desk.scene.despawn(node).unwrap());
    desk.paint();
    assert!(is_sharp(desk.paint()));
    assert_letters(desk.paint(), &sizes[..1]);
}

#[test]
fn what_is_outside_the_picture_makes_no_quads_and_a_steady_frame_writes_no_glyphs() {
    let mut desk = Desk::new();
    desk.add(None, NodeDesc::new().text(text(&"a\n".repeat(1000))));
    desk.add(None, NodeDesc::new().text(text("a")).hud(Layout::default().offset(Vec2::new(-50.0, 0.0))));
    assert_eq!(desk.paint().quads.len(), 720 / 20);
    desk.scene.frame_data().hud.atlas.changed_rows = None;
    assert_eq!(desk.paint().atlas.changed_rows, None);
}
