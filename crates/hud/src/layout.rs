//! Gives each element that shows its box.
//!
//! Widths come first, because a text's height depends on where it wraps. For each axis, one pass from the leaves
//! finds the length that each element wants, and one from the top hands out the room that there is.

use glam::Vec2;
use maquette_core::Handle;
use maquette_format::{Anchor, Fill, Flow, HudImage, NodeDesc};
use maquette_scene::{Node, Scene};

use crate::elements::{Elements, Shown, desc_of};

const X: usize = 0;
const Y: usize = 1;
const BAR_SIZE: Vec2 = Vec2::new(240.0, 20.0);
const SLIDER_SIZE: Vec2 = Vec2::new(240.0, 32.0);
/// Of a camera's target or a missing image.
const UNKNOWN_IMAGE_SIZE: Vec2 = Vec2::splat(128.0);

/// A box in the HUD's units, from the picture's top left.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[non_exhaustive]
pub struct Rect {
    /// Its top left corner.
    pub position: Vec2,
    pub size: Vec2,
}

impl Rect {
    /// Its middle.
    pub fn center(self) -> Vec2 {
        self.position + self.size / 2.0
    }

    /// Its bottom right corner.
    pub fn end(self) -> Vec2 {
        self.position + self.size
    }

    /// Its top and left edges are inside it, and the other two are not.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.position).all() && point.cmplt(self.end()).all()
    }

    pub(crate) fn around(center: Vec2, size: Vec2) -> Self {
        Self { position: center - size / 2.0, size }
    }

    pub(crate) fn inset(self, by: Vec2) -> Self {
        Self { position: self.position + by, size: (self.size - 2.0 * by).max(Vec2::ZERO) }
    }
}

pub fn padding(desc: &NodeDesc) -> Vec2 {
    let paddings = [desc.panel.as_ref().map(|it| it.padding), desc.button.as_ref().map(|it| it.padding)];
    paddings.into_iter().flatten().fold(Vec2::ZERO, Vec2::max)
}

/// The corner and the size of what `image` shows of a picture of `size`, in pixels.
pub fn region(image: &HudImage, size: Vec2) -> (Vec2, Vec2) {
    let corner = image.corner.as_vec2().min(size);
    (corner, image.size.map_or(size, |part| part.as_vec2()).min(size - corner))
}

/// What an element asks for along one axis.
struct Wish {
    length: Option<f32>,
    fills: bool,
    anchor: Option<f32>,
    offset: f32,
}

fn wish(desc: &NodeDesc, axis: usize) -> Wish {
    let hud = desc.hud.as_deref();
    Wish {
        length: hud.and_then(|hud| [hud.width, hud.height][axis]),
        fills: hud.is_some_and(|hud| hud.fill == Fill::Both || hud.fill == [Fill::Width, Fill::Height][axis]),
        anchor: hud.and_then(|hud| hud.anchor).map(|anchor: Anchor| anchor.fraction()[axis]),
        offset: hud.map_or(0.0, |hud| hud.offset[axis]),
    }
}

fn flow(desc: &NodeDesc) -> Flow {
    desc.panel.as_ref().map_or(Flow::Free, |panel| panel.flow)
}

/// The gap between the elements below, if they follow one another along `axis`.
fn gap_along(desc: &NodeDesc, axis: usize) -> Option<f32> {
    desc.panel.as_ref().filter(|panel| panel.flow == [Flow::Row, Flow::Column][axis]).map(|panel| panel.gap)
}

pub fn arrange(elements: &mut Elements, scene: &Scene) {
    let mut children = Vec::new();
    for axis in [X, Y] {
        for at in (0..elements.shown.len()).rev() {
            elements.shown[at].rect.size[axis] = wanted_length(elements, scene, at, axis);
        }
        for parent in [None].into_iter().chain((0..elements.shown.len()).map(Some)) {
            children.clear();
            children.extend(Elements::children(&elements.shown, parent));
            let desc = parent.map(|parent| desc_of(scene, elements.shown[parent].node));
            let room = match parent.zip(desc) {
                Some((parent, desc)) => elements.shown[parent].rect.inset(padding(desc)),
                None => Rect { position: Vec2::ZERO, size: elements.screen },
            };
            match desc.and_then(|desc| gap_along(desc, axis)) {
                Some(gap) => line_up(&mut elements.shown, &children, scene, (room, gap), axis),
                None => {
                    let flow = desc.map_or(Flow::Free, flow);
                    children
                        .iter()
                        .for_each(|&at| anchor(&mut elements.shown[at], scene, (room, flow), axis));
                }
            }
        }
    }
}

fn wanted_length(elements: &mut Elements, scene: &Scene, at: usize, axis: usize) -> f32 {
    let Shown { node, rect, .. } = elements.shown[at];
    let (desc, padding) = (desc_of(scene, node), padding(desc_of(scene, node)));
    let text = desc.text.as_ref().zip(elements.words_mut(node)).map_or(0.0, |(text, words)| match axis {
        X => words.shaped.width() * text.size,
        _ => words.wrap(text, rect.inset(padding).size.x),
    });
    if let Some(length) = wish(desc, axis).length {
        return length;
    }
    let lengths =
        Elements::children(&elements.shown, Some(at)).map(|child| elements.shown[child].rect.size[axis]);
    let below = match gap_along(desc, axis) {
        Some(gap) => lengths.reduce(|sum, length| sum + gap + length),
        None => lengths.reduce(f32::max),
    };
    let parts = [
        Some(text.max(below.unwrap_or(0.0)) + 2.0 * padding[axis]),
        image_length(elements, (node, desc), rect.size.x, axis),
        desc.bar.as_ref().map(|_| BAR_SIZE[axis]),
        desc.slider.as_ref().map(|_| SLIDER_SIZE[axis]),
    ];
    parts.into_iter().flatten().fold(0.0, f32::max)
}

/// An image that is not sliced keeps its shape when one of its sides is decided.
fn image_length(
    elements: &Elements,
    (node, desc): (Handle<Node>, &NodeDesc),
    width: f32,
    axis: usize,
) -> Option<f32> {
    let (image, picture) = (desc.image.as_ref()?, elements.get(node).picture.as_ref()?);
    let size = picture.size.map_or(UNKNOWN_IMAGE_SIZE, |size| region(image, size).1).max(Vec2::ONE);
    Some(match (axis, wish(desc, Y).length) {
        _ if image.is_sliced() => size[axis] * image.scale,
        (X, Some(height)) => height * size.x / size.y,
        (X, None) => size.x * image.scale,
        _ => width * size.y / size.x,
    })
}

/// Places elements one after another. Those that fill share the room that is left, or give up what is lacking.
fn line_up(shown: &mut [Shown], children: &[usize], scene: &Scene, (room, gap): (Rect, f32), axis: usize) {
    let taken = children.iter().map(|&at| shown[at].rect.size[axis] + gap).sum::<f32>() - gap;
    let fillers = children.iter().filter(|&&at| wish(desc_of(scene, shown[at].node), axis).fills).count();
    let mut pen = room.position[axis];
    for &at in children {
        let (wish, rect) = (wish(desc_of(scene, shown[at].node), axis), &mut shown[at].rect);
        if wish.fills {
            rect.size[axis] = (rect.size[axis] + (room.size[axis] - taken) / fillers as f32).max(0.0);
        }
        rect.position[axis] = pen + wish.offset;
        pen += rect.size[axis] + gap;
    }
}

/// Places an element by its anchor, in a box whose elements do not follow one another along `axis`.
fn anchor(shown: &mut Shown, scene: &Scene, (room, flow): (Rect, Flow), axis: usize) {
    let desc = desc_of(scene, shown.node);
    let (wish, rect) = (wish(desc, axis), &mut shown.rect);
    if let Some(label) = &desc.label {
        rect.position[axis] = wish.offset - label.pivot.fraction()[axis] * rect.size[axis];
        return;
    }
    let keeps_shape = desc.image.as_ref().is_some_and(|image| !image.is_sliced());
    let is_stretched = flow == Flow::Column && wish.anchor.is_none() && wish.length.is_none() && !keeps_shape;
    if wish.fills || is_stretched {
        rect.size[axis] = room.size[axis];
    } else if axis == X && wish.length.is_none() {
        rect.size.x = rect.size.x.min(room.size.x);
    }
    let fraction = wish.anchor.unwrap_or(if flow == Flow::Free { 0.0 } else { 0.5 });
    rect.position[axis] = room.position[axis] + fraction * (room.size[axis] - rect.size[axis]) + wish.offset;
}
