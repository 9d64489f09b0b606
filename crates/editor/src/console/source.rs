//! A file as it is saved, read only, with one line marked.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Align2, FontId, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use maquette_cook::{Encoding, Inventory};
use maquette_format::{AssetName, Kind};

use crate::{
    Studio, form,
    task::Task,
    theme::{FAINT, TEXT, WELL},
};

const LINE_HEIGHT: f32 = 16.0;
const MOST_BYTES: u64 = 32 << 20;
const MOST_COLUMNS: usize = 400;

/// The text file of the game that a problem's `file` means. Nothing else is ever shown or opened.
pub fn text_file(studio: &Studio, file: &str) -> Option<PathBuf> {
    let (root, path) = (studio.project.root(), Path::new(file));
    let inside =
        path.strip_prefix(studio.project.assets_folder()).or(path.strip_prefix(root)).unwrap_or(path);
    let name = AssetName::new(inside.to_str()?);
    if name.key() == "maquette.toml" {
        return Some(root.join("maquette.toml"));
    }
    use Kind::*;
    let stocked = form::stocked(&studio.cooking.inventory, &name)?;
    let is_text = matches!(stocked.kind, Some(Script | Shader | Level | Construct | Material | Input))
        || name.key().ends_with(".toml");
    is_text.then(|| stocked.path.clone())
}

fn read_lines(path: &Path) -> Option<Vec<String>> {
    path.metadata().ok().filter(|facts| facts.is_file() && facts.len() <= MOST_BYTES)?;
    let bytes = fs::read(path).ok()?;
    let text = Encoding::of(&bytes).decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
    let shown = |line: &str| line.replace('\t', "    ").chars().take(MOST_COLUMNS).collect();
    Some(text.trim_start_matches('\u{feff}').lines().map(shown).collect())
}

pub struct Source {
    pub file: String,
    /// From 1.
    pub line: u32,
    lines: Vec<String>,
    /// The game's files as they were when it was last read.
    read_at: Arc<Inventory>,
    reading: Task<Option<Vec<String>>>,
    has_scrolled: bool,
}

impl Source {
    pub fn new(file: &str, line: u32) -> Self {
        let (lines, read_at, reading, has_scrolled) = Default::default();
        Self { file: file.into(), line, lines, read_at, reading, has_scrolled }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &Studio, color: egui::Color32) {
        if let Some(lines) = self.reading.take() {
            self.lines = lines.unwrap_or_default();
        }
        if !Arc::ptr_eq(&self.read_at, &studio.cooking.inventory) && !self.reading.is_running() {
            self.read_at = studio.cooking.inventory.clone();
            let path = text_file(studio, &self.file);
            self.reading = Task::start(&studio.ctx, move || read_lines(&path?));
        }
        let (room, font) = (ui.available_rect_before_wrap(), FontId::monospace(11.5));
        ui.painter().rect_filled(room, form::RADIUS, WELL);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::both().id_salt("source").auto_shrink(false).min_scrolled_height(0.0);
        if !self.lines.is_empty() && !std::mem::replace(&mut self.has_scrolled, true) {
            area = area.scroll_offset(vec2(
                0.0,
                ((self.line as f32 - 0.5) * LINE_HEIGHT - room.height() / 2.0).max(0.0),
            ));
        }
        let gutter = 18.0 + 7.0 * self.lines.len().max(10).ilog10() as f32;
        area.show_rows(ui, LINE_HEIGHT, self.lines.len(), |ui, rows| {
            for (number, text) in (rows.start as u32 + 1..).zip(&self.lines[rows]) {
                let words = ui.painter().layout_no_wrap(text.clone(), font.clone(), TEXT);
                let size = vec2(room.width().max(gutter + words.size().x + 24.0), LINE_HEIGHT);
                let ((rect, response), is_marked) =
                    (ui.allocate_exact_size(size, Sense::hover()), number == self.line);
                if is_marked {
                    ui.painter().rect_filled(rect, 0.0, color.gamma_multiply(0.2));
                    response.widget_info(|| {
                        WidgetInfo::labeled(Role::Label, true, format!("Line {number}: {text}"))
                    });
                }
                let place = rect.left_center() + vec2(gutter, 0.0);
                ui.painter().text(
                    place,
                    Align2::RIGHT_CENTER,
                    number,
                    font.clone(),
                    if is_marked { color } else { FAINT },
                );
                ui.painter().galley(place + vec2(12.0, -words.size().y / 2.0), words, TEXT);
            }
        });
    }
}
