//! Breaks shaped text into lines, and puts each line's glyphs in the order in which they are seen.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::BidiInfo;

use crate::{
    Shaped,
    shape::{Glyph, Seam},
};

/// Ems by which a line may be too long, so that rounding never breaks a text that was given its own width.
const SLACK: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct PlacedGlyph {
    /// Which of the text's faces it is from.
    pub face: u8,
    pub id: u32,
    /// Of its origin, right and down from the middle of its line's left end.
    pub position: Vec2,
}

pub struct Line {
    pub glyphs: Range<usize>,
    /// Without the spaces at which it was broken.
    pub width: f32,
    pub is_right_to_left: bool,
}

#[derive(Default)]
pub struct Lines {
    pub glyphs: Vec<PlacedGlyph>,
    pub lines: Vec<Line>,
}

impl Lines {
    pub fn width(&self) -> f32 {
        self.lines.iter().map(|line| line.width).fold(0.0, f32::max)
    }
}

/// How many of `glyphs` go on the first line: at least one letter, and whole words if a word fits.
fn first_line(glyphs: &[Glyph], width: f32) -> usize {
    let (mut pen, mut last_word, mut last_letter) = (0.0, None, None);
    for (at, glyph) in glyphs.iter().enumerate() {
        if at > 0 && glyph.seam != Seam::None {
            last_letter = Some(at);
            last_word = if glyph.seam == Seam::Word { Some(at) } else { last_word };
        }
        pen += glyph.advance;
        if let Some(end) = last_word.or(last_letter).filter(|_| pen > width + SLACK && !glyph.is_space) {
            return end;
        }
    }
    glyphs.len()
}

impl Shaped {
    /// The width at which no line is broken.
    pub fn width(&self) -> f32 {
        let width = |glyphs: &[Glyph]| glyphs.iter().map(|glyph| glyph.advance).sum();
        self.paragraphs.iter().map(|it| width(&self.glyphs[it.glyphs.clone()])).fold(0.0, f32::max)
    }

    /// Lines of at most `width`, broken where Unicode allows.
    pub fn wrap(&self, width: f32) -> Lines {
        let mut lines = Lines::default();
        for paragraph in &self.paragraphs {
            let mut rest = &self.glyphs[paragraph.glyphs.clone()];
            loop {
                let mut line;
                (line, rest) = rest.split_at(first_line(rest, width));
                let is_too_long = line.iter().map(|glyph| glyph.advance).sum::<f32>() > width + SLACK;
                if !rest.is_empty() || is_too_long {
                    line = &line[..line.iter().rposition(|glyph| !glyph.is_space).map_or(0, |last| last + 1)];
                }
                self.place(line, paragraph.is_right_to_left, &mut lines);
                if rest.is_empty() {
                    break;
                }
            }
        }
        lines
    }

    fn place(&self, line: &[Glyph], is_right_to_left: bool, lines: &mut Lines) {
        let (first, mut pen) = (lines.glyphs.len(), 0.0);
        for at in BidiInfo::reorder_visual(&Vec::from_iter(line.iter().map(|glyph| glyph.level))) {
            let Glyph { face, id, advance, offset, .. } = line[at];
            lines.glyphs.push(PlacedGlyph {
                face,
                id,
                position: Vec2::new(pen, self.faces[0].baseline) + offset,
            });
            pen += advance;
        }
        lines.lines.push(Line { glyphs: first..lines.glyphs.len(), width: pen.max(0.0), is_right_to_left });
    }
}
