//! The HUD as the renderer draws it: quads from back to front, and the glyphs that they show.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec4};

use crate::Textures;

/// `hud.wgsl` has the same numbers.
#[derive(Clone, Copy)]
pub enum QuadKind {
    Shape,
    Glyph,
    Image,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct HudQuad {
    /// Left, top, right and bottom, in pixels of the finished picture.
    pub corners: Vec4,
    /// The same in texels of the atlas, or in fractions of an image.
    pub source: Vec4,
    /// Linear, and not premultiplied.
    pub color: Vec4,
    /// Of a shape's corners.
    pub radius: f32,
    /// The width of a hollow shape's line; zero fills it.
    pub line: f32,
    /// Metres along the view. Surfaces that are nearer hide it, unless it is zero.
    pub distance: f32,
    pub kind: u32,
}

/// Quads that are drawn in one call: shapes, glyphs, and at most one image.
pub struct HudRun {
    pub quads: Range<u32>,
    pub image: Option<Textures>,
}

/// How much of each texel the glyphs cover.
#[derive(Default)]
pub struct GlyphAtlas {
    pub side: u32,
    pub coverage: Vec<u8>,
    /// The rows that were written since the renderer last took this.
    pub changed_rows: Option<Range<u32>>,
}

impl GlyphAtlas {
    /// What it holds afterwards is unspecified.
    pub fn resize(&mut self, side: u32) {
        (self.side, self.changed_rows) = (side, None);
        self.coverage.resize((side * side) as usize, 0);
    }

    pub fn write(&mut self, corner: UVec2, size: UVec2, texels: &[u8]) {
        if texels.is_empty() {
            return;
        }
        for (y, row) in (corner.y..).zip(texels.chunks(size.x as usize)) {
            self.coverage[(y * self.side + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
        let old = self.changed_rows.take().unwrap_or(corner.y..corner.y);
        self.changed_rows = Some(old.start.min(corner.y)..old.end.max(corner.y + size.y));
    }
}

#[derive(Default)]
pub struct HudFrame {
    pub quads: Vec<HudQuad>,
    pub runs: Vec<HudRun>,
    pub atlas: GlyphAtlas,
}

impl HudFrame {
    /// Removes the quads, and keeps the glyphs.
    pub fn clear(&mut self) {
        self.quads.clear();
        self.runs.clear();
    }

    pub fn push(&mut self, quad: HudQuad, image: Option<&Textures>) {
        let at = self.quads.len() as u32;
        self.quads.push(quad);
        let takes_it = |run: &&mut HudRun| run.image.as_ref().zip(image).is_none_or(|(old, new)| old == new);
        match self.runs.last_mut().filter(takes_it) {
            Some(run) => {
                run.quads.end = at + 1;
                run.image = run.image.take().or_else(|| image.cloned());
            }
            None => self.runs.push(HudRun { quads: at..at + 1, image: image.cloned() }),
        }
    }
}
