//! Where boxes go.

use glam::{UVec2, Vec2};
use maquette_format::{
    Anchor, Button, ColorSpace, Fill, Flow, HudImage, Image, Label, Layout, Level, LevelNode, NodeDesc,
    Panel, limits,
};

use crate::desk::{Desk, text};

fn sized(width: f32, height: f32) -> Layout {
    Layout::default().width(width).height(height)
}

fn panel(flow: Flow) -> NodeDesc {
    NodeDesc::new().panel(Panel::default().flow(flow).padding(Vec2::new(8.0, 4.0)).gap(5.0))
}

#[test]
fn anchors_and_offsets_follow_the_shape_of_the_picture() {
    let mut desk = Desk::new();
    let nodes = Vec::from_iter(Anchor::ALL.iter().map(|&anchor| {
        desk.add(None, NodeDesc::new().hud(sized(100.0, 40.0).anchor(anchor).offset(Vec2::new(-7.0, 3.0))))
    }));
    for (pixels, [width, height]) in [
        ([1280, 720], [1280.0, 720.0]),
        ([3840, 2160], [1280.0, 720.0]),
        ([1000, 360], [2000.0, 720.0]),
        ([640, 640], [1280.0, 1280.0]),
    ] {
        desk.size = UVec2::from(pixels);
        for (at, &node) in nodes.iter().enumerate() {
            let (across, down) = ((at % 3) as f32 / 2.0, (at / 3) as f32 / 2.0);
            desk.assert_rect(
                node,
                [across * (width - 100.0) - 7.0, down * (height - 40.0) + 3.0, 100.0, 40.0],
            );
        }
    }
}

#[test]
fn a_column_is_as_large_as_what_it_holds_and_stretches_what_has_no_anchor() {
    let mut desk = Desk::new();
    let column = desk.add(None, panel(Flow::Column));
    let wide = desk.add(column, NodeDesc::new().text(text("aaaaaaaaaa")));
    let button = desk.add(column, NodeDesc::new().text(text("a")).button(Button::default()));
    let right =
        desk.add(column, NodeDesc::new().text(text("aa")).hud(Layout::default().anchor(Anchor::Right)));
    let fixed = desk.add(column, NodeDesc::new().hud(sized(30.0, 10.0)));
    desk.assert_rect(column, [0.0, 0.0, 116.0, 8.0 + 20.0 + 40.0 + 20.0 + 10.0 + 3.0 * 5.0]);
    desk.assert_rect(wide, [8.0, 4.0, 100.0, 20.0]);
    desk.assert_rect(button, [8.0, 29.0, 100.0, 40.0]);
    desk.assert_rect(right, [88.0, 74.0, 20.0, 20.0]);
    desk.assert_rect(fixed, [43.0, 99.0, 30.0, 10.0]);

    desk.scene.set(wide, "visible", false).unwrap();
    assert_eq!(desk.rect(wide), None);
    desk.assert_rect(button, [8.0, 4.0, 10.0 + 48.0, 40.0]);
}

#[test]
fn those_that_fill_a_row_share_what_is_left_or_lacking() {
    let mut desk = Desk::new();
    let row = desk.add(None, panel(Flow::Row).hud(Layout::default().width(316.0)));
    let first = desk.add(row, NodeDesc::new().hud(sized(50.0, 30.0)));
    let spacer = desk.add(row, NodeDesc::new().hud(Layout::default().fill(Fill::Both)));
    let words =
        desk.add(row, NodeDesc::new().text(text("aaaa aaa")).hud(Layout::default().fill(Fill::Width)));
    let share = (300.0 - 50.0 - 75.0 - 10.0) / 2.0;
    desk.assert_rect(first, [8.0, 4.0, 50.0, 30.0]);
    desk.assert_rect(spacer, [63.0, 4.0, share, 30.0]);
    desk.assert_rect(words, [68.0 + share, 9.0, 75.0 + share, 20.0]);

    desk.scene.despawn(spacer).unwrap();
    desk.scene.set(row, "hud.width", 121.0).unwrap();
    desk.assert_rect(words, [63.0, 4.0, 50.0, 40.0]);
    desk.assert_rect(row, [0.0, 0.0, 121.0, 48.0]);
}

#[test]
fn text_wraps_at_the_edge_of_its_panel_or_of_the_picture() {
    let mut desk = Desk::new();
    let frame = desk.add(None, panel(Flow::Free));
    let words = desk.add(frame, NodeDesc::new().text(text(&"a".repeat(300))));
    desk.assert_rect(words, [8.0, 4.0, 1264.0, 3.0 * 20.0]);
    desk.scene.set(frame, "hud.width", 116.0).unwrap();
    desk.assert_rect(frame, [0.0, 0.0, 116.0, 8.0 + 30.0 * 20.0]);
}

#[test]
fn an_image_keeps_its_shape_unless_it_is_sliced_or_has_both_sides() {
    let mut desk = Desk::new();
    let _held = desk.scene.assets().add("a", Image::rgba8(8, 4, ColorSpace::Srgb, vec![0; 128])).unwrap();
    let (image, any) = (HudImage::new("a"), Layout::default);
    for (image, hud, [width, height]) in [
        (image.clone(), any(), [8.0, 4.0]),
        (image.clone().scale(3.0), any(), [24.0, 12.0]),
        (image.clone(), any().width(40.0), [40.0, 20.0]),
        (image.clone(), any().height(40.0), [80.0, 40.0]),
        (image.clone(), sized(5.0, 50.0), [5.0, 50.0]),
        (image.clone().corner(UVec2::new(6, 1)).size(UVec2::new(100, 2)), any(), [2.0, 2.0]),
        (image.clone().slice(UVec2::ONE), any().width(40.0), [40.0, 4.0]),
    ] {
        let node = desk.add(None, NodeDesc::new().image(image).hud(hud));
        desk.assert_rect(node, [0.0, 0.0, width, height]);
    }
}

#[test]
fn plain_nodes_between_elements_group_hide_and_move_them() {
    let mut desk = Desk::new();
    let column = desk.add(None, panel(Flow::Column));
    let group = desk.add(column, NodeDesc::new());
    let after = desk.add(column, NodeDesc::new().hud(sized(10.0, 10.0)));
    let inside = desk.add(group, NodeDesc::new().hud(sized(10.0, 20.0)));
    let label =
        desk.add(column, NodeDesc::new().text(text("aa")).label(Label::default().pivot(Anchor::Bottom)));
    let tops = |desk: &mut Desk| [inside, after].map(|node| desk.rect(node).map(|rect| rect[1]));
    assert_eq!(tops(&mut desk), [Some(4.0), Some(29.0)]);
    desk.assert_rect(label, [-10.0, -20.0, 20.0, 20.0]);
    desk.scene.set(after, "hud.order", -1.0).unwrap();
    assert_eq!(tops(&mut desk), [Some(19.0), Some(4.0)]);
    desk.scene.set(group, "visible", false).unwrap();
    assert_eq!(tops(&mut desk), [None, Some(4.0)]);
    desk.scene.set(group, "visible", true).unwrap();
    desk.scene.set_parent(group, None).unwrap();
    assert_eq!(tops(&mut desk), [Some(0.0), Some(4.0)]);
    desk.scene.set(column, "visible", false).unwrap();
    assert_eq!((tops(&mut desk), desk.rect(label)), ([Some(0.0), None], None));
}

#[test]
fn a_saved_level_puts_its_elements_in_the_order_of_its_text() {
    let level = |ids: &[&str]| {
        let item = |id: &&str| LevelNode {
            id: id.to_string(),
            parent: Some(0),
            properties: NodeDesc::new().hud(sized(10.0, 10.0)),
        };
        let column = LevelNode { id: "column".into(), parent: None, properties: panel(Flow::Column) };
        let mut level = Level::default();
        level.nodes = [column].into_iter().chain(ids.iter().map(item)).collect();
        level
    };
    let mut desk = Desk::new();
    let held = desk.scene.assets().add("level", level(&["a", "c"])).unwrap();
    desk.scene.load_level(&held).unwrap();
    for ids in [&["a", "c"][..], &["a", "b", "c"], &["c", "a", "b"]] {
        desk.scene.assets().add("level", level(ids)).unwrap();
        desk.scene.take_replaced_assets();
        for (at, id) in ids.iter().enumerate() {
            let node = desk.scene.find(id).unwrap();
            desk.assert_rect(node, [8.0, 4.0 + 15.0 * at as f32, 10.0, 10.0]);
        }
    }
}

#[test]
fn elements_nest_as_deep_as_nodes_do() {
    let mut desk = Desk::new();
    let desc = NodeDesc::new().panel(Panel::default().padding(Vec2::new(0.0, 1.0)));
    let top = desk.scene.spawn(desc.clone()).unwrap();
    let deepest =
        (1..limits::NODE_DEPTH).fold(top, |above, _| desk.scene.spawn_child(above, desc.clone()).unwrap());
    desk.assert_rect(top, [0.0, 0.0, 0.0, 2.0 * limits::NODE_DEPTH as f32]);
    desk.assert_rect(deepest, [0.0, limits::NODE_DEPTH as f32 - 1.0, 0.0, 2.0]);
}
