//! Keeps the glyphs that are drawn in one texture, packed on shelves.
//!
//! It cannot overflow. When a frame's glyphs do not fit, the atlas is emptied and the frame is painted again: first
//! without the glyphs of earlier frames, then in a larger texture, and at last with coarser glyphs.

use foldhash::HashMap;
use glam::{UVec2, Vec2};
use maquette_frame::GlyphAtlas;
use maquette_text::{Face, Style};

const FIRST_SIDE: u32 = 512;
const LAST_SIDE: u32 = 4096;
/// By then the atlas holds more glyphs than a frame may draw.
const COARSEST: i32 = 12;
/// Shelves are multiples of this high, so that glyphs of like size share them.
const SHELF_STEP: u32 = 4;
/// Glyphs without ink take no room, so their number needs a limit of its own.
const MOST_ENTRIES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Entry {
    /// In texels.
    pub corner: Vec2,
    pub size: Vec2,
    /// Of its top left, in texels from the corner of the origin's pixel.
    pub bearing: Vec2,
    /// Pixels to a texel.
    pub magnify: f32,
    last_frame: u64,
}

#[derive(Default)]
pub struct Atlas {
    entries: HashMap<(u64, u32, [u32; 3]), Entry>,
    /// For each height, where the next glyph goes on its open shelf.
    shelves: HashMap<u32, UVec2>,
    /// The first row that no shelf has.
    free_row: u32,
    /// How many times glyphs are halved in size.
    coarseness: i32,
    frame: u64,
    /// Of the glyphs that this frame has used.
    texels_used: f32,
    has_old_glyphs: bool,
    pub is_full: bool,
}

impl Atlas {
    pub fn begin_frame(&mut self, texture: &mut GlyphAtlas) {
        // Four times the texels would still fill only a quarter.
        if self.coarseness > 0 && self.texels_used * 16.0 < (LAST_SIDE * LAST_SIDE) as f32 {
            self.coarseness -= 1;
            self.empty(texture, LAST_SIDE);
        } else if texture.side == 0 || self.is_full || self.entries.len() > MOST_ENTRIES {
            self.empty(texture, texture.side.max(FIRST_SIDE));
        }
        (self.frame, self.texels_used, self.has_old_glyphs) = (self.frame + 1, 0.0, !self.entries.is_empty());
    }

    /// Returns whether a glyph did not fit, in which case the frame must be painted again.
    pub fn make_room(&mut self, texture: &mut GlyphAtlas) -> bool {
        if !self.is_full || self.coarseness == COARSEST && !self.has_old_glyphs {
            return false;
        }
        let grows = !self.has_old_glyphs && texture.side < LAST_SIDE;
        self.coarseness += i32::from(!self.has_old_glyphs && !grows);
        self.empty(texture, texture.side << u32::from(grows));
        true
    }

    fn empty(&mut self, texture: &mut GlyphAtlas, side: u32) {
        self.entries.clear();
        self.shelves.clear();
        (self.free_row, self.texels_used, self.has_old_glyphs, self.is_full) = (0, 0.0, false, false);
        texture.resize(side);
    }

    fn reserve(&mut self, size: UVec2, side: u32) -> Option<UVec2> {
        let height = size.y.next_multiple_of(SHELF_STEP);
        let corner = match self.shelves.get(&height) {
            Some(&next) if next.x + size.x <= side => next,
            _ if size.x > side || self.free_row + height > side => return None,
            _ => {
                self.free_row += height;
                UVec2::new(0, self.free_row - height)
            }
        };
        self.shelves.insert(height, corner + UVec2::X * size.x);
        Some(corner)
    }

    /// Nothing for a glyph without ink, or once one has not fitted.
    pub fn glyph(
        &mut self,
        texture: &mut GlyphAtlas,
        face: &Face,
        glyph: u32,
        style: Style,
    ) -> Option<Entry> {
        if self.is_full {
            return None;
        }
        let key = (face.id(), glyph, [style.em, style.shift, style.outline].map(f32::to_bits));
        if !self.entries.contains_key(&key) {
            let coarse = 2_f32.powi(self.coarseness);
            let style =
                Style { em: style.em / coarse, shift: style.shift / coarse, outline: style.outline / coarse };
            let bitmap = face.rasterize(glyph, style);
            let Some(corner) = self.reserve(bitmap.size, texture.side) else {
                self.is_full = true;
                return None;
            };
            texture.write(corner, bitmap.size, &bitmap.coverage);
            let (corner, size, bearing) = (corner.as_vec2(), bitmap.size.as_vec2(), bitmap.corner.as_vec2());
            self.entries.insert(
                key,
                Entry { corner, size, bearing, magnify: bitmap.magnify * coarse, last_frame: 0 },
            );
        }
        let entry = self.entries.get_mut(&key)?;
        if std::mem::replace(&mut entry.last_frame, self.frame) != self.frame {
            self.texels_used += entry.size.element_product();
        }
        Some(*entry).filter(|entry| entry.size.x > 0.0)
    }
}
