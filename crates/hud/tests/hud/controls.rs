//! Buttons, sliders, the focus and menus.

use glam::{UVec2, Vec2};
use maquette_core::Handle;
use maquette_format::{Button, Layout, NodeDesc, Slider};
use maquette_hud::{
    Controls,
    Direction::{self, *},
    HudEventKind::{self, *},
    Press, Taken,
};
use maquette_scene::Node;

use crate::desk::Desk;

const DOWN: Press = Press { pressed: true, held: true };
const HELD: Press = Press { pressed: false, held: true };
const UP: Press = Press { pressed: false, held: false };
const TAP: Press = Press { pressed: true, held: false };

fn at(x: f32, y: f32, width: f32) -> NodeDesc {
    NodeDesc::new().hud(Layout::default().offset(Vec2::new(x, y)).width(width).height(40.0))
}

fn button(x: f32, y: f32) -> NodeDesc {
    at(x, y, 100.0).button(Button::default())
}

fn menu() -> NodeDesc {
    NodeDesc::new().hud(Layout::default().modal(true))
}

impl Desk {
    fn tick(&mut self, controls: Controls) -> Taken {
        self.hud.tick(&mut self.scene, self.size, &controls)
    }

    fn events(&self) -> Vec<(Handle<Node>, HudEventKind)> {
        self.hud.events().iter().map(|event| (event.node, event.kind)).collect()
    }

    fn mouse(&mut self, x: f32, y: f32, click: Press) -> Vec<(Handle<Node>, HudEventKind)> {
        self.tick(Controls { pointer: Some(Vec2::new(x, y)), click, ..Controls::default() });
        self.events()
    }

    fn go(&mut self, direction: Direction, press: Press) -> Option<Handle<Node>> {
        let directions = Direction::ALL.map(|each| if each == direction { press } else { UP });
        self.tick(Controls { directions, ..Controls::default() });
        self.hud.focus()
    }

    fn focus(&mut self, node: Handle<Node>) -> Result<(), String> {
        self.hud.set_focus(&mut self.scene, self.size, Some(node)).map_err(|problem| problem.to_string())
    }

    fn value(&self, slider: Handle<Node>) -> f32 {
        self.scene.desc(slider).unwrap().slider.as_ref().unwrap().value
    }
}

#[test]
fn a_click_goes_down_and_comes_up_on_the_same_button() {
    let mut desk = Desk::new();
    let (left, right) = (desk.add(None, button(100.0, 100.0)), desk.add(None, button(200.0, 100.0)));
    assert_eq!([desk.mouse(100.0, 100.0, DOWN), desk.mouse(0.0, 0.0, HELD)], [[], []]);
    assert_eq!(desk.mouse(199.5, 139.5, UP), [(left, Click)]);
    assert_eq!(desk.mouse(199.5, 139.5, UP), []);
    assert_eq!([desk.mouse(150.0, 120.0, DOWN), desk.mouse(200.0, 120.0, UP)], [[], []]);
    assert_eq!([desk.mouse(150.0, 140.0, DOWN), desk.mouse(150.0, 120.0, UP)], [[], []]);
    assert_eq!(desk.mouse(200.0, 120.0, TAP), [(right, Click)]);
    assert_eq!((desk.hud.hovered(), desk.hud.focus()), (Some(right), None));

    desk.size = UVec2::new(640, 360);
    assert_eq!([desk.mouse(200.0, 120.0, TAP), desk.mouse(75.0, 60.0, TAP)], [vec![], vec![(left, Click)]]);
}

#[test]
fn the_topmost_control_takes_a_click_even_if_it_is_disabled() {
    let mut desk = Desk::new();
    let (below, above) = (desk.add(None, button(0.0, 0.0)), desk.add(None, button(50.0, 0.0)));
    let click = |desk: &mut Desk, x| {
        let taken =
            desk.tick(Controls { pointer: Some(Vec2::new(x, 9.0)), click: TAP, ..Controls::default() });
        assert!(!taken.keys);
        (taken.click, desk.events())
    };
    assert_eq!(click(&mut desk, 70.0), (true, vec![(above, Click)]));
    assert_eq!(click(&mut desk, 170.0), (false, vec![]));
    desk.scene.set(above, "button.disabled", true).unwrap();
    assert_eq!(click(&mut desk, 70.0), (true, vec![]));
    desk.scene.set(above, "visible", false).unwrap();
    assert_eq!(click(&mut desk, 70.0), (true, vec![(below, Click)]));
    desk.add(None, menu());
    assert_eq!([click(&mut desk, 70.0), click(&mut desk, 170.0)], [(true, vec![]), (true, vec![])]);
}

#[test]
fn a_button_that_goes_while_it_is_held_is_not_clicked_nor_is_its_successor() {
    let mut desk = Desk::new();
    let first = desk.add(None, button(0.0, 0.0));
    desk.mouse(9.0, 9.0, DOWN);
    desk.scene.despawn(first).unwrap();
    desk.add(None, button(0.0, 0.0));
    assert_eq!(desk.mouse(9.0, 9.0, UP), []);
}

#[test]
fn a_slider_follows_the_mouse_in_steps_and_stops_at_its_ends() {
    let mut desk = Desk::new();
    // The knob is 28 wide, so its centre goes from 114 to 314.
    let slider = desk.add(None, at(100.0, 0.0, 228.0).slider(Slider::default().min(-10.0).max(10.0)));
    assert_eq!((desk.mouse(264.0, 9.0, DOWN), desk.value(slider)), (vec![(slider, Change)], 5.0));
    assert_eq!(desk.hud.events()[0].value, 5.0);
    assert_eq!(desk.mouse(264.0, 500.0, HELD), []);
    for (step, x, value) in
        [(0.0, 0.0, -10.0), (0.0, 900.0, 10.0), (3.0, 214.0, -1.0), (3.0, 300.0, 8.0), (3.0, 310.0, 10.0)]
    {
        desk.scene.set(slider, "slider.step", step).unwrap();
        desk.mouse(x, 500.0, HELD);
        assert_eq!(desk.value(slider), value);
    }
    desk.mouse(310.0, 500.0, UP);
    assert_eq!((desk.mouse(200.0, 9.0, UP), desk.value(slider)), (vec![], 10.0));
}

#[test]
fn keys_move_a_slider_from_stop_to_stop_and_repeat_while_held() {
    let mut desk = Desk::new();
    let slider = desk.add(None, at(0.0, 0.0, 200.0).slider(Slider::default().max(10.0).step(3.0).value(1.0)));
    desk.focus(slider).unwrap();
    let values = [Right, Right, Right, Right, Right, Left, Left].map(|direction| {
        desk.go(direction, TAP);
        desk.value(slider)
    });
    assert_eq!(values, [3.0, 6.0, 9.0, 10.0, 10.0, 9.0, 6.0]);

    for (slider_desc, per_press) in [(Slider::default(), 0.05), (Slider::default().max(-2.0), -0.1)] {
        desk.scene.edit(slider, |desc| desc.slider = Some(slider_desc.into())).unwrap();
        for tick in 0..140_i32 {
            desk.go(Right, if tick == 0 { DOWN } else { HELD });
            let presses = if tick < 24 { 1 } else { 2 + (tick - 24) / 5 };
            assert!((desk.value(slider) - per_press * presses.min(20) as f32).abs() < 1e-6, "at tick {tick}");
        }
    }
    desk.scene.set(slider, "slider.max", 0.0).unwrap();
    desk.go(Left, TAP);
    assert_eq!(desk.value(slider), 0.0);
}

#[test]
fn the_focus_moves_through_a_grid_and_goes_round_at_its_edges() {
    let mut desk = Desk::new();
    let grid =
        Vec::from_iter((0..12).map(|at| desk.add(None, button((at % 4 * 110) as f32, (at / 4 * 50) as f32))));
    assert_eq!(desk.go(Down, TAP), None);
    for at in 0..12 {
        for (direction, right, down) in [(Up, 0, 2), (Down, 0, 1), (Left, 3, 0), (Right, 1, 0)] {
            desk.focus(grid[at]).unwrap();
            let expected = grid[(at + right) % 4 + (at / 4 + down) % 3 * 4];
            assert_eq!((desk.go(direction, TAP), desk.events()), (Some(expected), vec![(expected, Focus)]));
        }
        for tab in [1, -1] {
            desk.focus(grid[at]).unwrap();
            desk.tick(Controls { tab, ..Controls::default() });
            assert_eq!(desk.hud.focus(), Some(grid[(at as i8 + tab).rem_euclid(12) as usize]));
        }
    }
    desk.scene.set(grid[1], "button.disabled", true).unwrap();
    desk.focus(grid[0]).unwrap();
    assert_eq!(desk.go(Right, TAP), Some(grid[2]));
}

#[test]
fn a_button_above_a_wider_one_is_not_beside_it() {
    let mut desk = Desk::new();
    let narrow = desk.add(None, button(0.0, 0.0));
    let wide = desk.add(None, at(0.0, 50.0, 300.0).button(Button::default()));
    desk.focus(wide).unwrap();
    assert_eq!([Left, Right, Up].map(|direction| desk.go(direction, TAP)), [wide, wide, narrow].map(Some));
}

#[test]
fn menus_take_the_focus_and_give_it_back() {
    let mut desk = Desk::new();
    let corner = desk.add(None, button(500.0, 0.0));
    let (pause, options) = (desk.add(None, menu().visible(false)), desk.add(None, menu().visible(false)));
    let (resume, more) = (desk.add(pause, button(0.0, 0.0)), desk.add(pause, button(0.0, 50.0)));
    let back = desk.add(options, button(0.0, 100.0));
    let show = |desk: &mut Desk, shown: [bool; 2]| {
        [pause, options]
            .into_iter()
            .zip(shown)
            .for_each(|(menu, on)| desk.scene.set(menu, "visible", on).unwrap());
        assert_eq!(desk.tick(Controls::default()).keys, shown != [false; 2]);
        desk.hud.focus()
    };
    assert_eq!(show(&mut desk, [true, false]), Some(resume));
    assert_eq!([Right, Down].map(|direction| desk.go(direction, TAP)), [Some(resume), Some(more)]);
    desk.tick(Controls { accept: DOWN, ..Controls::default() });
    assert_eq!(desk.events(), [(more, Click)]);
    assert!(desk.focus(corner).unwrap_err().contains("a menu covers it"));
    assert!(desk.focus(back).unwrap_err().contains("it is hidden"));
    assert!(desk.focus(pause).unwrap_err().contains("neither a button nor a slider"));
    for stays_open in [true, false] {
        assert_eq!(show(&mut desk, [stays_open, true]), Some(back));
        assert_eq!(show(&mut desk, [true, false]), Some(more));
    }
    // A mouse that lies still does not pull the focus back.
    assert_eq!(desk.mouse(9.0, 9.0, UP), [(resume, Focus)]);
    desk.focus(more).unwrap();
    assert_eq!((desk.mouse(9.0, 9.0, UP), desk.hud.focus()), (vec![], Some(more)));
    assert_eq!(show(&mut desk, [false, false]), None);
}
