//! How each part of an element looks. They lie in this order: panel, button, image, bar, slider, text.

use glam::Vec2;
use maquette_core::Handle;
use maquette_format::{Align, Bar, Button, NodeDesc, Slider};
use maquette_scene::{Node, Scene};

use super::Brush;
use crate::{
    Rect,
    controls::{State, fraction_of, is_disabled, knob_path},
    elements::{Elements, Shown, desc_of},
    layout::padding,
};

const DISABLED_OPACITY: f32 = 0.3;
const RING: f32 = 2.0;

#[derive(Clone, Copy)]
struct Mood {
    has_focus: bool,
    is_hovered: bool,
    is_pressed: bool,
}

impl Mood {
    fn of(node: Handle<Node>, desc: &NodeDesc, state: &State) -> Self {
        let is = |which| which == Some(node) && !is_disabled(desc);
        Self {
            has_focus: is(state.focus),
            // Where keys have moved the focus on, the mouse does not light a second control.
            is_hovered: is(state.focus.or(state.hovered)),
            is_pressed: is(state.pushed) || is(state.grabbed) && (is(state.hovered) || desc.slider.is_some()),
        }
    }
}

/// Paints the element at `root` and those below it.
pub fn paint_tree(
    brush: &mut Brush,
    scene: &Scene,
    (elements, state): (&Elements, &State),
    root: usize,
    opacities: &mut Vec<f32>,
) {
    opacities.clear();
    for &Shown { node, parent, rect, is_in_label, .. } in &elements.shown[root..elements.shown[root].end] {
        let (desc, element) = (desc_of(scene, node), elements.get(node));
        brush.opacity = parent.map_or(1.0, |parent| opacities[parent - root])
            * desc.hud.as_ref().map_or(1.0, |hud| hud.opacity)
            * if is_disabled(desc) { DISABLED_OPACITY } else { 1.0 };
        opacities.push(brush.opacity);
        let (mood, inside) = (Mood::of(node, desc, state), rect.inset(padding(desc)));

        if let Some(panel) = &desc.panel {
            brush.shape(rect, panel.radius, None, panel.color);
            if panel.border > 0.0 {
                brush.shape(rect, panel.radius, Some(panel.border), panel.border_color);
            }
        }
        desc.button.iter().for_each(|button| paint_button(brush, rect, button, mood));
        if let Some((image, picture)) = desc.image.as_ref().zip(element.picture.as_ref()) {
            brush.image(rect, image, picture);
        }
        desc.bar.iter().for_each(|bar| paint_bar(brush, inside, bar));
        desc.slider.iter().for_each(|slider| paint_slider(brush, knob_path(desc, rect), slider, mood));
        if let Some((text, words)) = desc.text.as_ref().zip(element.words.as_ref()) {
            let usual = if desc.button.is_some() || is_in_label { Align::Center } else { Align::Start };
            brush.text(inside, text, text.align.unwrap_or(usual), (&words.lines, words.shaped.faces()));
        }
    }
}

fn paint_button(brush: &mut Brush, rect: Rect, button: &Button, mood: Mood) {
    let color = match mood {
        Mood { is_pressed: true, .. } => button.pressed_color,
        Mood { is_hovered: true, .. } => button.hover_color,
        _ => button.color,
    };
    brush.shape(rect, button.radius, None, color);
    if mood.has_focus {
        brush.shape(
            rect.inset(Vec2::splat(-2.0 * RING)),
            button.radius + 2.0 * RING,
            Some(RING),
            button.focus_color,
        );
    }
}

fn paint_bar(brush: &mut Brush, rect: Rect, bar: &Bar) {
    brush.shape(rect, bar.radius, None, bar.track_color);
    let fraction = if bar.value <= 0.0 { 0.0 } else { (bar.value / bar.max).min(1.0) };
    brush.shape(Rect { size: rect.size * Vec2::new(fraction, 1.0), ..rect }, bar.radius, None, bar.color);
}

fn paint_slider(brush: &mut Brush, path: Rect, slider: &Slider, mood: Mood) {
    let (knob, thickness) = (path.size.y, path.size.y * 0.36);
    let track = Rect::around(path.center(), Vec2::new(path.size.x + knob, thickness));
    let center = Vec2::new(path.position.x + fraction_of(slider) as f32 * path.size.x, path.center().y);
    brush.shape(track, thickness, None, slider.track_color);
    brush.shape(
        Rect { size: track.size.with_x(center.x - track.position.x), ..track },
        thickness,
        None,
        slider.color,
    );

    let side = knob * if mood.is_hovered && !mood.is_pressed { 1.0 } else { 0.88 };
    let color = if mood.is_pressed { slider.knob_color.lerp(slider.color, 0.6) } else { slider.knob_color };
    brush.disc(center, side, None, color);
    if mood.has_focus {
        brush.disc(center, knob + 4.0 * RING, Some(RING), slider.focus_color);
    }
}
