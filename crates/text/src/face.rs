//! A font, opened.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use harfrust::{
    GlyphId,
    font::glyph::outline::{DrawMemory, DrawOptions, PathElement, PathSink},
};
use maquette_format::{Cooked, Font, Problem, ProblemKind, Result};

/// The glyph that fonts keep for missing letters. Some leave it blank, so it is drawn as our own box.
pub(crate) const MISSING: u32 = 0;
pub(crate) const MISSING_ADVANCE: f32 = 0.6;
/// Lines and curves in one glyph. The most ornate have a few thousand.
const MOST_STROKES: usize = 16_384;
/// Ems from its origin that a glyph may reach.
const FARTHEST: f32 = 32.0;

#[derive(Clone)]
pub struct Face {
    pub(crate) font: harfrust::Font,
    /// Ems in one of the font's units.
    pub(crate) unit: f32,
    /// How far the baseline lies below the middle of a line.
    pub(crate) baseline: f32,
    id: u64,
}

/// Whether each table that the file lists lies inside it.
fn is_whole(file: &[u8]) -> bool {
    let count = file.get(4..6).map_or(0, |count| usize::from(count[0]) << 8 | usize::from(count[1]));
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    file.get(12..12 + 16 * count).is_some_and(|tables| {
        tables.chunks(16).all(|table| number(&table[8..12]) + number(&table[12..]) <= file.len() as u64)
    })
}

impl Face {
    pub fn open(asset: Arc<Font>) -> Result<Self> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        asset.validate()?;
        let damaged = |cause: &str| Problem::invalid(cause, "export or download the font again");
        if !is_whole(&asset.data) {
            return Err(damaged("the font is cut short"));
        }
        let file: Arc<dyn AsRef<[u8]> + Send + Sync> = asset;
        let font = harfrust::Font::new(file, 0).ok_or_else(|| damaged("the font's tables cannot be read"))?;
        if !(16..=16384).contains(&font.metrics().raw_units_per_em) {
            return Err(damaged("the font does not say how large its em is"));
        }
        if font.outline_glyphs().is_empty() {
            let fix = "use a font with outlines; glyphs that are only bitmaps cannot be drawn";
            return Err(Problem::new(ProblemKind::Unsupported, "the font has no outlines", fix));
        }
        if !font.charmap().has_unicode() {
            let fix = "export it with a Unicode encoding";
            return Err(Problem::new(ProblemKind::Unsupported, "the font maps no Unicode characters", fix));
        }
        let unit = 1.0 / f32::from(font.units_per_em());
        let line = font.metrics().h_line();
        let baseline =
            line.map_or(0.3, |line| (line.ascender.to_f32() + line.descender.to_f32()) * unit / 2.0);
        Ok(Self { font, unit, baseline, id: OPENED.fetch_add(1, Ordering::Relaxed) })
    }

    /// Differs for each face that is opened.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn has(&self, letter: char) -> bool {
        self.font.charmap().map_unicode(letter).is_some_and(|glyph| glyph.to_u32() != MISSING)
    }

    /// The glyphs that would draw as a box because their outlines are damaged or too large.
    pub fn damaged_glyphs(&self) -> impl Iterator<Item = u32> {
        (1..self.font.num_glyphs().min(u16::MAX.into())).filter(|&glyph| self.outline(glyph).is_none())
    }

    /// In ems, with Y up.
    pub(crate) fn outline(&self, glyph: u32) -> Option<Vec<PathElement>> {
        let outline = self.font.outline_glyphs().get(GlyphId::new(glyph)).filter(|_| glyph != MISSING)?;
        let mut path = BoundedPath { elements: Vec::new(), unit: self.unit, fits: true };
        outline.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut path).ok()?;
        path.fits.then_some(path.elements)
    }
}

struct BoundedPath {
    elements: Vec<PathElement>,
    unit: f32,
    fits: bool,
}

impl BoundedPath {
    /// The numbers in ems, unless the path has outgrown a limit.
    fn admit<const N: usize>(&mut self, numbers: [f32; N]) -> Option<[f32; N]> {
        let numbers = numbers.map(|number| number * self.unit);
        self.fits &= self.elements.len() < MOST_STROKES && numbers.iter().all(|ems| ems.abs() <= FARTHEST);
        self.fits.then_some(numbers)
    }
}

impl PathSink for BoundedPath {
    fn move_to(&mut self, x: f32, y: f32) {
        let Some([x, y]) = self.admit([x, y]) else { return };
        self.elements.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let Some([x, y]) = self.admit([x, y]) else { return };
        self.elements.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let Some([cx, cy, x, y]) = self.admit([cx, cy, x, y]) else { return };
        self.elements.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        let Some([cx0, cy0, cx1, cy1, x, y]) = self.admit([cx0, cy0, cx1, cy1, x, y]) else { return };
        self.elements.curve_to(cx0, cy0, cx1, cy1, x, y);
    }

    /// Every contour is closed when it is filled.
    fn close(&mut self) {}
}
