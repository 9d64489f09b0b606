//! The nodes that are elements, and the list of those that show, in the order in which they are drawn.
//!
//! The scene tells of edits to an element, but not of what happens to the plain nodes above it, which may hide it,
//! move it or put it in another order. So each element's way up to the next one is walked and compared.

use std::collections::BTreeMap;

use glam::Vec2;
use maquette_core::Handle;
use maquette_format::{Font, NodeDesc, Problem, ProblemKind, Ref, Text, limits};
use maquette_scene::{Node, Scene, Watcher};
use maquette_text::{Lines, Shaped};

use crate::{
    Rect,
    library::{Library, Picture},
};

/// A text's glyphs, and its lines at the width that it was last given.
pub struct Words {
    source: (String, Vec<Ref<Font>>),
    pub shaped: Shaped,
    pub lines: Lines,
    wrapped_at: Option<f32>,
}

impl Words {
    pub fn new(text: &Text, library: &mut Library, scene: &mut Scene) -> Self {
        if text.value.len() > limits::TEXT_BYTES || text.font.len() > limits::TEXT_FONTS {
            let cause = format!(
                "a text is cut to its first {} bytes and its first {} fonts",
                limits::TEXT_BYTES,
                limits::TEXT_FONTS
            );
            scene.frame_data().problems.report(Problem::new(ProblemKind::Limit, cause, "split it").warning());
        }
        let shown = &text.value[..text.value.floor_char_boundary(limits::TEXT_BYTES)];
        Self {
            source: (text.value.clone(), text.font.clone()),
            shaped: Shaped::new(shown, library.faces(&text.font, scene)),
            lines: Lines::default(),
            wrapped_at: None,
        }
    }

    /// Breaks the lines to fit `width`, and returns their height.
    pub fn wrap(&mut self, text: &Text, width: f32) -> f32 {
        let ems = width / text.size;
        let ems = if text.wrap && ems < self.shaped.width() { ems } else { f32::INFINITY };
        if self.wrapped_at.replace(ems) != Some(ems) {
            self.lines = self.shaped.wrap(ems);
        }
        self.lines.lines.len() as f32 * text.line_height * text.size
    }
}

#[derive(Clone, PartialEq, Default)]
struct Ancestry {
    /// The nearest element above it; none for a label.
    parent: Option<Handle<Node>>,
    is_visible: bool,
    /// The ranks of the nodes from itself up to that parent.
    ranks: Vec<(u32, u64)>,
}

pub struct Element {
    node: Handle<Node>,
    ancestry: Ancestry,
    pub words: Option<Words>,
    pub picture: Option<Picture>,
    /// Its place among those that show.
    shown_at: Option<usize>,
}

/// An element that shows. Those below it follow it in the list.
#[derive(Clone, Copy)]
pub struct Shown {
    pub node: Handle<Node>,
    pub parent: Option<usize>,
    /// Where those below it end.
    pub end: usize,
    pub is_in_label: bool,
    pub rect: Rect,
}

#[derive(Default)]
pub struct Elements {
    watcher: Option<Watcher>,
    touched: Vec<Handle<Node>>,
    /// By the bits of their handles.
    all: BTreeMap<u64, Element>,
    spare: Ancestry,
    pub shown: Vec<Shown>,
    /// The picture's size in units.
    pub screen: Vec2,
}

pub fn desc_of(scene: &Scene, node: Handle<Node>) -> &NodeDesc {
    scene.desc(node).expect("the elements have been brought up to date")
}

impl Ancestry {
    fn trace(&mut self, scene: &Scene, node: Handle<Node>) {
        let is_label = desc_of(scene, node).label.is_some();
        (self.parent, self.is_visible) = (None, true);
        self.ranks.clear();
        for above in std::iter::successors(Some(node), |&above| scene.parent(above)) {
            let desc = desc_of(scene, above);
            if above != node && !is_label && desc.is_hud_element() {
                self.parent = Some(above);
                break;
            }
            self.is_visible &= desc.visible;
            self.ranks.extend(scene.rank(above));
        }
    }
}

impl Element {
    fn load(&mut self, library: &mut Library, scene: &mut Scene) {
        let desc = desc_of(scene, self.node);
        let is_current = |words: &mut Words| {
            desc.text.as_ref().is_some_and(|text| text.value == words.source.0 && text.font == words.source.1)
        };
        self.words = self.words.take_if(is_current);
        let (text, image) = (desc.text.clone().filter(|_| self.words.is_none()), desc.image.clone());
        if let Some(text) = text {
            self.words = Some(Words::new(&text, library, scene));
        }
        self.picture = image.map(|image| library.picture(&image.source, scene));
    }
}

impl Elements {
    pub fn any(&mut self, scene: &mut Scene) -> bool {
        let watcher = *self.watcher.get_or_insert_with(|| scene.watch(NodeDesc::is_hud_element));
        self.touched.append(&mut scene.take_touched(watcher));
        !self.all.is_empty() || !self.touched.is_empty()
    }

    pub fn get(&self, node: Handle<Node>) -> &Element {
        &self.all[&node.to_bits()]
    }

    pub fn words_mut(&mut self, node: Handle<Node>) -> Option<&mut Words> {
        self.all.get_mut(&node.to_bits())?.words.as_mut()
    }

    pub fn index_of(&self, node: Handle<Node>) -> Option<usize> {
        self.all.get(&node.to_bits())?.shown_at
    }

    pub fn find(&self, node: Handle<Node>) -> Option<&Shown> {
        self.index_of(node).map(|at| &self.shown[at])
    }

    /// Those directly below `parent`, or at the top.
    pub fn children(shown: &[Shown], parent: Option<usize>) -> impl Iterator<Item = usize> {
        let (first, end) = parent.map_or((0, shown.len()), |parent| (parent + 1, shown[parent].end));
        let inside = move |at: usize| (at < end).then_some(at);
        std::iter::successors(inside(first), move |&at| inside(shown[at].end))
    }

    /// Follows the scene. Returns whether the boxes must be arranged again.
    pub fn sync(&mut self, scene: &mut Scene, library: &mut Library, screen: Vec2) -> bool {
        if !self.any(scene) {
            return false;
        }
        if library.forget_changed(scene) {
            for element in self.all.values_mut() {
                element.words = None;
                self.touched.push(element.node);
            }
        }
        let is_edited = !self.touched.is_empty();
        for node in self.touched.drain(..) {
            if scene.desc(node).is_some_and(NodeDesc::is_hud_element) {
                let new = || Element {
                    node,
                    ancestry: Ancestry::default(),
                    words: None,
                    picture: None,
                    shown_at: None,
                };
                self.all.entry(node.to_bits()).or_insert_with(new).load(library, scene);
            } else {
                self.all.remove(&node.to_bits());
            }
        }
        if is_edited {
            self.release_unused(scene, library);
        }
        let mut is_changed = is_edited | (std::mem::replace(&mut self.screen, screen) != screen);
        for element in self.all.values_mut() {
            self.spare.trace(scene, element.node);
            if self.spare != element.ancestry {
                std::mem::swap(&mut self.spare, &mut element.ancestry);
                is_changed = true;
            }
        }
        if is_changed {
            self.list_shown(scene);
        }
        is_changed
    }

    fn release_unused(&self, scene: &Scene, library: &mut Library) {
        let descs = || self.all.values().map(|element| desc_of(scene, element.node));
        let fonts = descs().flat_map(|desc| &desc.text).flat_map(|text| &text.font).map(Ref::name);
        let images = descs().flat_map(|desc| &desc.image).map(|image| image.source.name());
        library.keep_only(&fonts.chain(images).collect());
    }

    fn list_shown(&mut self, scene: &Scene) {
        let order =
            |element: &Element| desc_of(scene, element.node).hud.as_ref().map_or(0.0, |hud| hud.order + 0.0);
        let family = |element: &Element| element.ancestry.parent.map(Handle::to_bits);
        let mut sorted = Vec::from_iter(self.all.values().filter(|element| element.ancestry.is_visible));
        sorted.sort_by(|a, b| {
            let by_rank = || a.ancestry.ranks.iter().rev().cmp(b.ancestry.ranks.iter().rev());
            family(a).cmp(&family(b)).then(order(a).total_cmp(&order(b))).then_with(by_rank)
        });
        let below = |parent: Option<u64>| {
            let rest = &sorted[sorted.partition_point(|element| family(element) < parent)..];
            rest[..rest.partition_point(|element| family(element) == parent)].iter().rev()
        };

        self.shown.clear();
        let mut waiting = Vec::from_iter(below(None).map(|element| (element.node, None)));
        while let Some((node, parent)) = waiting.pop() {
            let at = self.shown.len();
            let is_in_label = desc_of(scene, node).label.is_some()
                || parent.is_some_and(|parent: usize| self.shown[parent].is_in_label);
            self.shown.push(Shown { node, parent, end: at + 1, is_in_label, rect: Rect::default() });
            waiting.extend(below(Some(node.to_bits())).map(|element| (element.node, Some(at))));
        }
        self.all.values_mut().for_each(|element| element.shown_at = None);
        for at in (0..self.shown.len()).rev() {
            let Shown { node, parent, end, .. } = self.shown[at];
            self.all.entry(node.to_bits()).and_modify(|element| element.shown_at = Some(at));
            if let Some(parent) = parent {
                self.shown[parent].end = self.shown[parent].end.max(end);
            }
        }
    }
}
