//! The panel that shows errors over the game. It is measured in pixels, so that it can be read in a small window.

use glam::{UVec2, Vec2, Vec4};
use maquette_format::{Align, Text, builtin};
use maquette_scene::Scene;

use super::{Brush, Space};
use crate::{Rect, elements::Words, library::Library};

const BACKGROUND: Vec4 = Vec4::new(0.028, 0.004, 0.005, 1.0);
const BORDER: Vec4 = Vec4::new(0.85, 0.06, 0.05, 1.0);
const INK: Vec4 = Vec4::new(1.0, 0.88, 0.85, 1.0);
const MORE: &str = "… the rest is on standard error";
/// More than the largest window shows.
const MOST_BYTES: usize = 16 << 10;

pub struct ErrorPanel {
    source: String,
    fitted: Option<Fitted>,
}

struct Fitted {
    size: UVec2,
    style: Text,
    words: Words,
    /// The last line, if there was no room for all.
    more: Option<Words>,
}

impl ErrorPanel {
    pub fn new(text: &str) -> Self {
        Self { source: text.into(), fitted: None }
    }

    pub fn fit(&mut self, size: UVec2, library: &mut Library, scene: &mut Scene) {
        if self.fitted.as_ref().is_some_and(|fitted| fitted.size == size) {
            return;
        }
        let em = (16.0 * crate::scale(size)).round().max(12.0);
        let style = Text::default().font(builtin::MONO).size(em).color(INK);
        let room = size.as_vec2() - 4.0 * em;
        let mut shape = |text: &str| {
            let mut words = Words::new(&style.clone().value(text), library, scene);
            words.wrap(&style, room.x);
            words
        };
        let mut words = shape(self.source[..self.source.floor_char_boundary(MOST_BYTES)].trim_end());
        let rows = ((room.y / (em * style.line_height)) as usize).max(2);
        let more = (words.lines.lines.len() > rows || self.source.len() > MOST_BYTES).then(|| shape(MORE));
        let kept = rows.saturating_sub(more.as_ref().map_or(0, |more| more.lines.lines.len()));
        words.lines.lines.truncate(kept.max(1));
        self.fitted = Some(Fitted { size, style, words, more });
    }

    pub fn paint(&self, brush: &mut Brush) {
        let Some(Fitted { size, style, words, more }) = &self.fitted else { return };
        (brush.space, brush.opacity) = (Space { scale: 1.0, ..Space::screen(*size) }, 1.0);
        brush.most_quads += 2 * MOST_BYTES;
        let (em, all) = (style.size, || [words].into_iter().chain(more));
        let height = |words: &Words| words.lines.lines.len() as f32 * em * style.line_height;
        let inside = Vec2::new(size.x as f32 - 4.0 * em, all().map(height).sum());
        let mut rect = Rect { position: Vec2::splat(2.0 * em), size: inside };
        brush.shape(rect.inset(Vec2::splat(-em)), em / 2.0, None, BACKGROUND);
        brush.shape(rect.inset(Vec2::splat(-em)), em / 2.0, Some(em / 8.0), BORDER);
        for words in all() {
            rect.size.y = height(words);
            brush.text(rect, style, Align::Left, (&words.lines, words.shaped.faces()));
            rect.position.y += rect.size.y;
        }
    }
}
