//! Turns text into glyphs. It is cut into runs of one direction, script and font, which HarfRust shapes.

use std::ops::Range;

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont, unicode};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    Face,
    face::{MISSING, MISSING_ADVANCE},
};

/// The most glyphs that are kept for one byte of text. A font's rules can make hundreds.
const GLYPHS_PER_BYTE: usize = 8;
const TAB: &str = "    ";

/// What a line may do before a glyph.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Seam {
    /// The glyph belongs with the one before.
    None,
    /// Break, if the word is longer than the line.
    Letter,
    Word,
}

pub(crate) struct Glyph {
    pub face: u8,
    pub id: u32,
    pub advance: f32,
    /// With Y down.
    pub offset: glam::Vec2,
    pub level: Level,
    pub seam: Seam,
    pub is_space: bool,
}

pub(crate) struct Paragraph {
    pub glyphs: Range<usize>,
    pub is_right_to_left: bool,
}

/// A text's glyphs in reading order, not yet broken into lines.
#[derive(Default)]
pub struct Shaped {
    pub(crate) faces: Vec<Face>,
    pub(crate) glyphs: Vec<Glyph>,
    pub(crate) paragraphs: Vec<Paragraph>,
}

struct Run {
    bytes: Range<usize>,
    level: Level,
    face: usize,
    /// Digits and punctuation have none, and join any run.
    script: Option<Script>,
}

/// Joiners, selectors and marks of direction, which no font needs a glyph for.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

/// The first face that has a letter with all its marks, or else the first that has the letter.
fn face_for(grapheme: &str, faces: &[Face]) -> usize {
    let visible = || grapheme.chars().filter(|&letter| !is_invisible(letter));
    let compose = |base: char, mark: char| char::from_u32(unicode::compose(base.into(), mark.into())?);
    let composed = visible().map(Some).reduce(|base, mark| compose(base?, mark?)).flatten();
    let has_all = |face: &Face| {
        composed.is_some_and(|letter| face.has(letter)) || visible().all(|letter| face.has(letter))
    };
    let has_base = |face: &Face| visible().take(1).all(|letter| face.has(letter));
    faces.iter().position(has_all).or_else(|| faces.iter().position(has_base)).unwrap_or(0)
}

fn runs(text: &str, levels: &[Level], faces: &[Face]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (start, grapheme) in text.grapheme_indices(true) {
        let (level, face, end) = (levels[start], face_for(grapheme, faces), start + grapheme.len());
        let mut scripts = grapheme.chars().map(|letter| unicode::script(letter.into()));
        let script =
            scripts.find(|script| ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script));
        let goes_on = |run: &&mut Run| {
            (run.level, run.face) == (level, face)
                && run.script.zip(script).is_none_or(|(old, new)| old == new)
        };
        match runs.last_mut().filter(goes_on) {
            Some(run) => (run.bytes.end, run.script) = (end, run.script.or(script)),
            None => runs.push(Run { bytes: start..end, level, face, script }),
        }
    }
    runs
}

impl Shaped {
    /// Each letter comes from the first of `faces` that has it. There must be 1 to 256 of them.
    pub fn new(text: &str, faces: Vec<Face>) -> Self {
        assert!((1..=256).contains(&faces.len()));
        let mut shaped = Self { faces, ..Self::default() };
        let text = text.replace("\r\n", "\n").replace('\t', TAB);
        let mut buffer = Buffer::new();
        for paragraph in text.split(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']) {
            let (bidi, first) = (ParagraphBidiInfo::new(paragraph, None), shaped.glyphs.len());
            let word_starts = Vec::from_iter(unicode_linebreak::linebreaks(paragraph).map(|(at, _)| at));
            for run in runs(paragraph, &bidi.levels, &shaped.faces) {
                shaped.add_run(paragraph, &run, &word_starts, &mut buffer);
            }
            let is_right_to_left = bidi.paragraph_level.is_rtl();
            shaped.paragraphs.push(Paragraph { glyphs: first..shaped.glyphs.len(), is_right_to_left });
        }
        shaped
    }

    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    fn add_run(&mut self, paragraph: &str, run: &Run, word_starts: &[usize], buffer: &mut Buffer) {
        let (face, text) = (&self.faces[run.face], &paragraph[run.bytes.clone()]);
        buffer.clear();
        buffer.push_str(text);
        buffer.set_pre_context(&paragraph[..run.bytes.start]);
        buffer.set_post_context(&paragraph[run.bytes.end..]);
        buffer.set_direction(if run.level.is_rtl() {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        // Fonts keep the kerning of digits under Latin.
        buffer.set_script(run.script.or(Some(Script::LATIN)));
        if harfrust::shape(&ShaperFont::new(&face.font), buffer, ShapeOptions::new()).is_err() {
            return;
        }
        if run.level.is_rtl() {
            buffer.reverse();
        }
        let mut last_cluster = None;
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        for (info, position) in glyphs.take(GLYPHS_PER_BYTE * text.len()) {
            let at = run.bytes.start + info.cluster as usize;
            let seam = match last_cluster.replace(at) {
                Some(last) if last == at => Seam::None,
                _ if word_starts.binary_search(&at).is_ok() => Seam::Word,
                _ => Seam::Letter,
            };
            let is_missing = info.glyph_id == MISSING;
            self.glyphs.push(Glyph {
                face: run.face as u8,
                id: info.glyph_id,
                advance: if is_missing { MISSING_ADVANCE } else { position.x_advance as f32 * face.unit },
                offset: glam::Vec2::new(position.x_offset as f32, -(position.y_offset as f32)) * face.unit,
                level: run.level,
                seam,
                is_space: seam != Seam::None
                    && paragraph.get(at..).is_some_and(|rest| rest.starts_with([' ', '\u{3000}'])),
            });
        }
    }
}
