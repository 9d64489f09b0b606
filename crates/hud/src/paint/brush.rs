//! Makes quads of boxes, images and lines of text.

use glam::{Vec2, Vec4};
use maquette_format::{Align, HudImage, Text};
use maquette_frame::{HudFrame, HudQuad, QuadKind};
use maquette_text::{Face, Lines, Style};

use super::Atlas;
use crate::{Rect, layout::region, library::Picture};

/// At their smallest, the glyphs of so many quads fit the largest atlas.
pub const MOST_QUADS: usize = 200_000;
/// Places within a pixel at which a glyph may start.
const SHIFTS: f32 = 4.0;
/// Sizes in each doubling that glyphs which are scaled are drawn from.
const SIZES: f32 = 4.0;
/// Pixels to the em below which nothing can be read, and above which a glyph is many times the picture.
const EMS_DRAWN: std::ops::RangeInclusive<f32> = 0.5..=1e5;

/// How units become pixels.
#[derive(Clone, Copy)]
pub struct Space {
    pub origin: Vec2,
    pub scale: f32,
    /// Whether edges and baselines are moved to whole pixels. What changes size smoothly would shimmer.
    pub is_crisp: bool,
    /// Metres along the view; surfaces nearer than this hide it. Zero is never hidden.
    pub distance: f32,
}

pub struct Brush<'a> {
    frame: &'a mut HudFrame,
    atlas: &'a mut Atlas,
    picture: Vec2,
    pub space: Space,
    pub opacity: f32,
    pub most_quads: usize,
}

fn corners(low: Vec2, high: Vec2) -> Vec4 {
    Vec4::new(low.x, low.y, high.x, high.y)
}

impl<'a> Brush<'a> {
    pub fn new(frame: &'a mut HudFrame, atlas: &'a mut Atlas, picture: Vec2) -> Self {
        let space = Space { origin: Vec2::ZERO, scale: 1.0, is_crisp: true, distance: 0.0 };
        Self { frame, atlas, picture, space, opacity: 1.0, most_quads: MOST_QUADS }
    }

    pub fn is_full(&self) -> bool {
        self.frame.quads.len() >= self.most_quads
    }

    fn pixel(&self, units: Vec2) -> Vec2 {
        let pixel = self.space.origin + units * self.space.scale;
        if self.space.is_crisp { pixel.round() } else { pixel }
    }

    fn is_seen(&self, low: Vec2, high: Vec2) -> bool {
        !self.is_full() && low.max(Vec2::ZERO).cmplt(high.min(self.picture)).all()
    }

    fn quad(&self, kind: QuadKind, (low, high): (Vec2, Vec2), color: Vec4) -> Option<HudQuad> {
        let color = color.with_w(color.w * self.opacity);
        let (kind, distance) = (kind as u32, self.space.distance);
        let quad = HudQuad { corners: corners(low, high), color, kind, distance, ..HudQuad::default() };
        (color.w > 0.0 && self.is_seen(low, high)).then_some(quad)
    }

    /// A box with round corners, or with `line` only that much inside its edge.
    pub fn shape(&mut self, rect: Rect, radius: f32, line: Option<f32>, color: Vec4) {
        self.rounded((self.pixel(rect.position), self.pixel(rect.end())), radius, line, color);
    }

    /// Its edges are left between pixels, since moving them would make it oval.
    pub fn disc(&mut self, center: Vec2, diameter: f32, line: Option<f32>, color: Vec4) {
        let (center, radius) =
            (self.space.origin + center * self.space.scale, diameter * self.space.scale / 2.0);
        self.rounded((center - radius, center + radius), diameter, line, color);
    }

    fn rounded(&mut self, (low, high): (Vec2, Vec2), radius: f32, line: Option<f32>, color: Vec4) {
        let Some(quad) = self.quad(QuadKind::Shape, (low, high), color) else { return };
        let radius = (radius * self.space.scale).min((high - low).min_element() / 2.0);
        let line = match line.map(|line| line * self.space.scale) {
            Some(line) if self.space.is_crisp => line.round().max(1.0),
            line => line.unwrap_or(0.0),
        };
        self.frame.push(HudQuad { radius, line, ..quad }, None);
    }

    pub fn image(&mut self, rect: Rect, image: &HudImage, picture: &Picture) {
        let Some(size) = picture.size else {
            let place = (self.pixel(rect.position), self.pixel(rect.end()));
            return self.patch(place, corners(Vec2::ZERO, Vec2::ONE), image, picture);
        };
        let (corner, extent) = region(image, size);
        let near = image.slice.unwrap_or_default().as_vec2().min(extent);
        let far = image.slice_end.or(image.slice).unwrap_or_default().as_vec2().min(extent - near);
        // Borders that do not fit shrink alike, so corners keep their shape.
        let scale = (rect.size / (near + far).max(Vec2::splat(1e-6))).min_element().min(image.scale);
        let on_screen = [rect.position, rect.position + near * scale, rect.end() - far * scale, rect.end()];
        let on_screen = on_screen.map(|units| self.pixel(units));
        let in_image =
            [corner, corner + near, corner + extent - far, corner + extent].map(|pixel| pixel / size);
        for (column, row) in (0..9).map(|patch| (patch % 3, patch / 3)) {
            let at = |cuts: &[Vec2; 4], next: usize| Vec2::new(cuts[column + next].x, cuts[row + next].y);
            let source = corners(at(&in_image, 0), at(&in_image, 1));
            self.patch((at(&on_screen, 0), at(&on_screen, 1)), source, image, picture);
        }
    }

    fn patch(&mut self, place: (Vec2, Vec2), source: Vec4, image: &HudImage, picture: &Picture) {
        if let Some(quad) = self.quad(QuadKind::Image, place, image.color) {
            self.frame.push(HudQuad { source, ..quad }, Some(&picture.textures));
        }
    }

    /// Lines that are centred between the top and the bottom of `rect`.
    pub fn text(&mut self, rect: Rect, text: &Text, align: Align, glyphs: (&Lines, &[Face])) {
        if let Some(offset) = text.shadow {
            let behind = Rect { position: rect.position + offset, ..rect };
            self.layer(behind, (text, align), glyphs, text.outline, text.shadow_color);
        }
        // All outlines come before all letters, so that none covers its neighbour.
        if text.outline > 0.0 {
            self.layer(rect, (text, align), glyphs, text.outline, text.outline_color);
        }
        self.layer(rect, (text, align), glyphs, 0.0, text.color);
    }

    fn layer(
        &mut self,
        rect: Rect,
        (text, align): (&Text, Align),
        (lines, faces): (&Lines, &[Face]),
        outline: f32,
        color: Vec4,
    ) {
        let Space { origin, scale, is_crisp, .. } = self.space;
        let em = text.size * scale;
        if !EMS_DRAWN.contains(&em) {
            return;
        }
        let drawn_em = if is_crisp { em } else { ((em.log2() * SIZES).ceil() / SIZES).exp2() };
        let style = Style { em: drawn_em, shift: 0.0, outline: outline / text.size * drawn_em };
        // Glyphs whose origins are farther outside the picture than this are not even rasterised.
        let reach = 4.0 * em + outline * scale;
        let pitch = text.size * text.line_height;
        for (row, line) in lines.lines.iter().enumerate() {
            let fraction = match align {
                Align::Center => 0.5,
                Align::Right => 1.0,
                Align::Start if line.is_right_to_left => 1.0,
                _ => 0.0,
            };
            let left = rect.position.x + fraction * (rect.size.x - line.width * text.size);
            let middle = rect.center().y + (row as f32 + 0.5 - lines.lines.len() as f32 / 2.0) * pitch;
            for glyph in &lines.glyphs[line.glyphs.clone()] {
                let pen = origin + Vec2::new(left, middle) * scale + glyph.position * em;
                if self.is_seen(pen - reach, pen + reach) {
                    self.glyph(&faces[usize::from(glyph.face)], glyph.id, (pen, em), style, color);
                }
            }
        }
    }

    fn glyph(&mut self, face: &Face, id: u32, (mut pen, em): (Vec2, f32), mut style: Style, color: Vec4) {
        if self.space.is_crisp {
            let x = (pen.x * SHIFTS).round() / SHIFTS;
            (pen, style.shift) = (Vec2::new(x.floor(), pen.y.round()), x - x.floor());
        }
        let Some(entry) = self.atlas.glyph(&mut self.frame.atlas, face, id, style) else { return };
        let texel = entry.magnify * (em / style.em);
        let low = pen + entry.bearing * texel;
        if let Some(quad) = self.quad(QuadKind::Glyph, (low, low + entry.size * texel), color) {
            self.frame
                .push(HudQuad { source: corners(entry.corner, entry.corner + entry.size), ..quad }, None);
        }
    }
}
