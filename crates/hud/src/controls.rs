//! Works buttons and sliders, once a tick, from what the player does.
//!
//! Keys belong to the game until a control has the focus, and only a menu or game code gives it: clicking a button
//! in a corner of the screen must not take the space bar away from jumping.

use std::ops::Range;

use glam::{UVec2, Vec2};
use maquette_core::Handle;
use maquette_format::{NodeDesc, Problem, Result, Slider};
use maquette_scene::{Node, Scene};

use crate::{
    Hud, Rect,
    elements::{Elements, desc_of},
    layout::padding,
    navigate::neighbour,
};

/// Ticks before a held direction repeats, and between repeats.
const REPEAT: (u32, u32) = (24, 5);
/// The presses that take a slider without a step from end to end.
const NOTCHES: f64 = 20.0;

/// One button's tick.
#[derive(Clone, Copy, Default, Debug)]
pub struct Press {
    pub pressed: bool,
    pub held: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Which axis it is along, and which way.
    pub(crate) fn axis(self) -> (usize, f32) {
        [(1, -1.0), (1, 1.0), (0, -1.0), (0, 1.0)][self as usize]
    }
}

/// What the player does in one tick.
#[derive(Clone, Copy, Default, Debug)]
pub struct Controls {
    /// In pixels.
    pub pointer: Option<Vec2>,
    /// The pointer is then over nothing, and showing it again is no move.
    pub is_captured: bool,
    pub click: Press,
    pub accept: Press,
    /// In the order of [`Direction::ALL`].
    pub directions: [Press; 4],
    /// 1 for the next control and −1 for the one before.
    pub tab: i8,
}

/// What the HUD has used, which the game must not see.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub struct Taken {
    pub click: bool,
    pub keys: bool,
}

/// What the player did to a control.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum HudEventKind {
    /// Clicked a button.
    Click,
    /// Moved a slider.
    Change,
    /// Moved the focus to it.
    Focus,
}

/// Something that the player did to a control in this tick.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct HudEvent {
    pub node: Handle<Node>,
    pub kind: HudEventKind,
    /// A slider's value; 0 for a button.
    pub value: f32,
}

#[derive(Default)]
pub struct State {
    pub focus: Option<Handle<Node>>,
    pub hovered: Option<Handle<Node>>,
    /// What the mouse's button went down on.
    pub grabbed: Option<Handle<Node>>,
    /// The button that a key is holding down.
    pub pushed: Option<Handle<Node>>,
    /// In pixels.
    pointer: Option<Vec2>,
    /// The direction that is held, and for how many ticks.
    repeating: Option<(Direction, u32)>,
    /// Each open menu, with what had the focus when it opened.
    menus: Vec<(Handle<Node>, Option<Handle<Node>>)>,
    events: Vec<HudEvent>,
}

fn is_control(desc: &NodeDesc) -> bool {
    desc.button.is_some() || desc.slider.is_some()
}

pub fn is_disabled(desc: &NodeDesc) -> bool {
    desc.button.as_ref().is_some_and(|it| it.disabled) || desc.slider.as_ref().is_some_and(|it| it.disabled)
}

/// The line that the centre of a slider's knob moves along, as a box as high as the knob.
pub fn knob_path(desc: &NodeDesc, rect: Rect) -> Rect {
    let inside = rect.inset(padding(desc));
    let knob = (inside.size.y * 0.7).min(inside.size.x);
    Rect::around(inside.center(), Vec2::new(inside.size.x - knob, knob))
}

/// From 0 at `min` to 1 at `max`.
pub fn fraction_of(slider: &Slider) -> f64 {
    let (value, min, max) = (f64::from(slider.value), f64::from(slider.min), f64::from(slider.max));
    if min == max { 0.0 } else { ((value - min) / (max - min)).clamp(0.0, 1.0) }
}

/// The nearest value that is a multiple of `step` from `min`, or is `max`.
fn value_at(slider: &Slider, fraction: f64, step: f64) -> f32 {
    let span = f64::from(slider.max) - f64::from(slider.min);
    let wanted = fraction.clamp(0.0, 1.0) * span.abs();
    let stepped = if step > 0.0 { (wanted / step).round() * step } else { wanted };
    if span.abs() - wanted <= (stepped - wanted).abs() || stepped >= span.abs() {
        return slider.max;
    }
    (f64::from(slider.min) + stepped.copysign(span)) as f32
}

/// The controls that the player can reach.
struct Reach<'a> {
    elements: &'a Elements,
    /// The topmost menu.
    menu: Option<Handle<Node>>,
    /// That menu and all that is drawn over it, or else everything.
    range: Range<usize>,
}

impl<'a> Reach<'a> {
    fn new(elements: &'a Elements, scene: &Scene) -> Self {
        let is_modal = |node| desc_of(scene, node).hud.as_ref().is_some_and(|hud| hud.modal);
        let top = elements.shown.iter().rposition(|shown| !shown.is_in_label && is_modal(shown.node));
        Self {
            elements,
            menu: top.map(|at| elements.shown[at].node),
            range: top.unwrap_or(0)..elements.shown.len(),
        }
    }

    /// Disabled ones too.
    fn controls(&self, scene: &Scene) -> impl DoubleEndedIterator<Item = (Handle<Node>, Rect)> {
        let on_screen = self.elements.shown[self.range.clone()].iter().filter(|shown| !shown.is_in_label);
        on_screen.filter(|shown| is_control(desc_of(scene, shown.node))).map(|shown| (shown.node, shown.rect))
    }

    fn usable(&self, scene: &Scene) -> impl Iterator<Item = (Handle<Node>, Rect)> {
        self.controls(scene).filter(|&(node, _)| !is_disabled(desc_of(scene, node)))
    }

    fn can_use(&self, scene: &Scene, node: Handle<Node>) -> bool {
        self.usable(scene).any(|(usable, _)| usable == node)
    }

    fn rect(&self, node: Handle<Node>) -> Rect {
        self.elements.find(node).map_or_else(Rect::default, |shown| shown.rect)
    }
}

impl State {
    /// Follows menus that opened or closed, and lets go of controls that can no longer be used.
    fn settle(&mut self, reach: &Reach, scene: &Scene) {
        while let Some(&(menu, before)) = self.menus.last().filter(|(menu, _)| Some(*menu) != reach.menu) {
            // One that is only covered, or has stepped aside for another, will be come back to.
            if reach.menu.is_some_and(|top| self.menus.iter().all(|(open, _)| *open != top))
                && scene.contains(menu)
            {
                break;
            }
            self.focus = before;
            self.menus.pop();
        }
        if let Some(menu) = reach.menu.filter(|&top| self.menus.last().is_none_or(|(open, _)| *open != top)) {
            self.menus.retain(|(open, _)| scene.contains(*open));
            self.menus.push((menu, self.focus));
        }
        for control in [&mut self.focus, &mut self.hovered, &mut self.grabbed, &mut self.pushed] {
            control.take_if(|node| !reach.can_use(scene, *node));
        }
        if reach.menu.is_some() && self.focus.is_none() {
            self.focus = reach.usable(scene).next().map(|(node, _)| node);
        }
    }

    fn tell(&mut self, scene: &Scene, node: Handle<Node>, kind: HudEventKind) {
        let value = desc_of(scene, node).slider.as_ref().map_or(0.0, |slider| slider.value);
        self.events.push(HudEvent { node, kind, value });
    }

    /// Does nothing unless something has the focus.
    fn move_focus(&mut self, scene: &Scene, to: Option<Handle<Node>>) {
        if let Some(to) = to.filter(|&to| self.focus.is_some_and(|from| from != to)) {
            self.focus = Some(to);
            self.tell(scene, to, HudEventKind::Focus);
        }
    }

    fn slide(&mut self, scene: &mut Scene, node: Handle<Node>, to: impl FnOnce(&Slider) -> f32) {
        let Some(slider) = &desc_of(scene, node).slider else { return };
        let value = to(slider);
        if value != slider.value && scene.set(node, "slider.value", value).is_ok() {
            self.tell(scene, node, HudEventKind::Change);
        }
    }

    /// Returns whether the HUD takes this tick's click.
    fn point(&mut self, reach: &Reach, scene: &mut Scene, controls: &Controls, scale: f32) -> bool {
        let has_moved = std::mem::replace(&mut self.pointer, controls.pointer) != controls.pointer;
        let (pointer, click) =
            (controls.pointer.filter(|_| !controls.is_captured).map(|pixel| pixel / scale), controls.click);
        let under =
            pointer.and_then(|pointer| reach.controls(scene).rfind(|(_, rect)| rect.contains(pointer)));
        self.hovered = under.map(|(node, _)| node).filter(|&node| !is_disabled(desc_of(scene, node)));
        if click.pressed {
            // It was down already, so it has come up and gone down again within the tick.
            self.let_go(scene);
            self.grabbed = self.hovered;
        }
        if has_moved || click.pressed {
            self.move_focus(scene, self.grabbed.or(self.hovered));
        }
        if let Some((node, pointer)) = self.grabbed.zip(pointer).filter(|_| has_moved || click.pressed) {
            let path = knob_path(desc_of(scene, node), reach.rect(node));
            let fraction = f64::from((pointer.x - path.position.x) / path.size.x.max(1e-3));
            self.slide(scene, node, |slider| value_at(slider, fraction, slider.step.into()));
        }
        if !click.held {
            self.let_go(scene);
        }
        click.pressed && (under.is_some() || reach.menu.is_some())
    }

    fn let_go(&mut self, scene: &Scene) {
        let released_on = self.grabbed.take().filter(|&node| self.hovered == Some(node));
        if let Some(node) = released_on.filter(|&node| desc_of(scene, node).button.is_some()) {
            self.tell(scene, node, HudEventKind::Click);
        }
    }

    /// The direction that was just pressed, or that repeats in this tick.
    fn direction(&mut self, directions: &[Press; 4]) -> Option<Direction> {
        let pressed = Direction::ALL.into_iter().find(|&direction| directions[direction as usize].pressed);
        let held = self.repeating.filter(|(direction, _)| directions[*direction as usize].held);
        self.repeating = pressed.map(|it| (it, 0)).or(held.map(|(it, ticks)| (it, ticks.saturating_add(1))));
        let is_due =
            |ticks: u32| ticks == 0 || ticks.checked_sub(REPEAT.0).is_some_and(|late| late % REPEAT.1 == 0);
        self.repeating.filter(|&(_, ticks)| is_due(ticks)).map(|(direction, _)| direction)
    }

    fn steer(&mut self, reach: &Reach, scene: &mut Scene, focus: Handle<Node>, controls: &Controls) {
        match self.direction(&controls.directions) {
            Some(direction @ (Direction::Left | Direction::Right))
                if desc_of(scene, focus).slider.is_some() =>
            {
                self.slide(scene, focus, |slider| {
                    let span = (f64::from(slider.max) - f64::from(slider.min)).abs().max(f64::MIN_POSITIVE);
                    let step = if slider.step > 0.0 { slider.step.into() } else { span / NOTCHES };
                    // To the next stop, from one or from between two.
                    let (sign, steps) = (f64::from(direction.axis().1), fraction_of(slider) * span / step);
                    value_at(slider, ((steps * sign + 1e-3).floor() + 1.0) * sign * step / span, step)
                });
            }
            Some(direction) => {
                let to = neighbour(reach.rect(focus), direction, &Vec::from_iter(reach.usable(scene)));
                self.move_focus(scene, to);
            }
            None if controls.tab != 0 => {
                let all = Vec::from_iter(reach.usable(scene).map(|(node, _)| node));
                let at = all.iter().position(|&node| node == focus).unwrap_or(0) as isize;
                self.move_focus(
                    scene,
                    Some(all[(at + isize::from(controls.tab)).rem_euclid(all.len() as isize) as usize]),
                );
            }
            None => {}
        }
        let button = self.focus.filter(|&node| desc_of(scene, node).button.is_some());
        if let Some(node) = button.filter(|_| controls.accept.pressed) {
            self.pushed = Some(node);
            self.tell(scene, node, HudEventKind::Click);
        }
    }
}

impl Hud {
    /// Works the controls of a picture of `size`, and replaces the last tick's events.
    pub fn tick(&mut self, scene: &mut Scene, size: UVec2, controls: &Controls) -> Taken {
        self.refresh(scene, size);
        let (reach, state) = (Reach::new(&self.elements, scene), &mut self.state);
        state.events.clear();
        state.settle(&reach, scene);
        let click = state.point(&reach, scene, controls, crate::scale(size));
        match state.focus {
            Some(focus) => state.steer(&reach, scene, focus, controls),
            None => state.repeating = None,
        }
        state.pushed.take_if(|_| !controls.accept.held);
        Taken { click, keys: state.focus.is_some() }
    }

    /// Does just what a tick does when there is no element. Which of the two runs may depend on drawing.
    pub fn rest(&mut self, pointer: Option<Vec2>) {
        self.state = State { pointer, ..State::default() };
    }

    pub fn events(&self) -> &[HudEvent] {
        &self.state.events
    }

    /// As of the start of the tick, or of the last [`set_focus`](Self::set_focus).
    pub fn focus(&self) -> Option<Handle<Node>> {
        self.state.focus
    }

    pub fn hovered(&self) -> Option<Handle<Node>> {
        self.state.hovered
    }

    pub fn set_focus(&mut self, scene: &mut Scene, size: UVec2, node: Option<Handle<Node>>) -> Result<()> {
        self.refresh(scene, size);
        let reach = Reach::new(&self.elements, scene);
        if let Some(node) = node.filter(|&node| !reach.can_use(scene, node)) {
            scene.get(node, "visible")?;
            let desc = desc_of(scene, node);
            let (cause, fix) = match self.elements.find(node) {
                _ if !is_control(desc) => ("it is neither a button nor a slider", "pick one that is"),
                _ if is_disabled(desc) => ("it is disabled", "enable it first"),
                None => ("it is hidden", "show it first"),
                Some(shown) if shown.is_in_label => ("it is in a label", "put it on the screen"),
                Some(_) => ("a menu covers it", "hide that menu first"),
            };
            return Err(Problem::invalid(format!("the node cannot take the focus, because {cause}"), fix));
        }
        self.state.settle(&reach, scene);
        self.state.focus = node;
        Ok(())
    }
}
