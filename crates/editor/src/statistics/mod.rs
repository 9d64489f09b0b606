//! What the viewport's frames cost. It shows the last figures and asks for no frame, so an idle editor stays idle.

use std::collections::{BTreeMap, VecDeque};

use egui::{Align, Color32, Rect, Stroke, Ui, UiBuilder, vec2};

use crate::{
    Part, Studio,
    form::{self, fact},
    inspector::{grouped, in_bytes, scrolled},
    theme::{ACCENT, FAINT, GOOD, HOVERED, Icon, WARNING, WELL},
};

const FRAMES_KEPT: usize = 120;
/// In seconds.
const COUNTING_PERIOD: f64 = 0.5;
const COLUMN_WIDTH: f32 = 230.0;
const SHARES: [(&str, Color32); 3] = [("Scene", ACCENT), ("Game ticks", GOOD), ("Interface", WARNING)];
/// Milliseconds of a frame at 60 a second.
const BUDGET: f32 = 1000.0 / 60.0;

#[derive(Default)]
pub struct Statistics {
    /// The CPU milliseconds of each of [`SHARES`], for the last frames that drew a picture.
    history: VecDeque<[f32; 3]>,
    pictures: u64,
    times_passes: bool,
    loaded: BTreeMap<&'static str, usize>,
    /// The time and the number of pictures at which `loaded` was counted.
    counted: Option<(f64, u64)>,
}

impl Statistics {
    fn frames(&mut self, ui: &mut Ui, _: &mut Studio) {
        let (plot, total) = (form::next_line(ui, 64.0), |frame: &[f32; 3]| frame.iter().sum::<f32>());
        let top = self.history.iter().map(total).fold(BUDGET * 1.25, f32::max).min(BUDGET * 6.0);
        let (painter, width) = (ui.painter_at(plot), plot.width() / FRAMES_KEPT as f32);
        painter.rect_filled(plot, form::RADIUS, WELL);
        for (age, frame) in self.history.iter().rev().enumerate() {
            let mut foot = plot.right_bottom() - vec2(width * (age + 1) as f32, 0.0);
            for (milliseconds, (_, color)) in frame.iter().zip(SHARES) {
                let height = plot.height() * milliseconds / top;
                foot.y -= height;
                painter.rect_filled(Rect::from_min_size(foot, vec2(width, height)), 0.0, color);
            }
        }
        let mark = plot.bottom() - plot.height() * BUDGET / top;
        painter.hline(plot.x_range(), mark, Stroke::new(1.0, HOVERED));
        form::paint_text(
            ui,
            Rect::from_x_y_ranges(plot.x_range().shrink(5.0), mark - 13.0..=mark),
            Align::Min,
            "16.7 ms",
            FAINT,
        );
        for (index, (name, color)) in SHARES.into_iter().enumerate() {
            let mut all = Vec::from_iter(self.history.iter().map(|frame| frame[index]));
            all.sort_by(f32::total_cmp);
            let (median, most) = (all.get(all.len() / 2).unwrap_or(&0.0), all.last().unwrap_or(&0.0));
            ui.painter().circle_filled(ui.cursor().min + vec2(8.0, 9.0), 3.5, color);
            fact(ui, name, &format!("{median:.1} ms, at most {most:.0}"));
        }
    }

    fn picture(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let (stats, nodes) = (studio.cost.stats, studio.shown_engine().scene().node_count() as u64);
        let counts = [
            ("Nodes", nodes),
            ("Visible", stats.visible),
            ("Draw calls", stats.draw_calls),
            ("Triangles", stats.triangles),
        ];
        counts.into_iter().for_each(|(name, count)| fact(ui, name, &grouped(count)));
        fact(ui, "Uploaded", &in_bytes(stats.uploaded_bytes));
        fact(ui, "Pipelines", &grouped(stats.pipelines));
        if stats.voxel_bytes > 0 {
            fact(ui, "Voxels", &in_bytes(stats.voxel_bytes));
        }
    }

    fn assets(&mut self, ui: &mut Ui, studio: &mut Studio) {
        // Counting takes as long as there are assets, so it waits while pictures come in a stream.
        let (now, pictures) = (ui.input(|input| input.time), studio.cost.pictures);
        match self.counted {
            Some((_, counted)) if counted == pictures => {}
            Some((then, _)) if now < then + COUNTING_PERIOD => {
                ui.ctx().request_repaint_after_secs((then + COUNTING_PERIOD - now) as f32);
            }
            _ => {
                (self.loaded, self.counted) =
                    (studio.shown_engine().scene().assets().loaded(), Some((now, pictures)))
            }
        }
        self.loaded.iter().for_each(|(kind, count)| fact(ui, &form::title(kind), &grouped(*count as u64)));
    }

    fn passes(&mut self, ui: &mut Ui, studio: &mut Studio) {
        if ui
            .checkbox(&mut self.times_passes, "Time each pass")
            .on_hover_text("The viewport then draws all the time.")
            .changed()
        {
            studio.shown_engine().scene().frame_data().environment.overlay =
                studio.files.level().environment().0.overlay;
            studio.stage.redraw();
        }
        for pass in studio.shown_engine().pass_times() {
            let on_gpu = pass.gpu_ms.map_or(String::new(), |it| format!(", GPU {it:.2}"));
            fact(ui, &form::title(pass.name), &format!("{:.2} ms{on_gpu}", pass.cpu_ms));
        }
    }
}

impl Part for Statistics {
    fn update(&mut self, studio: &mut Studio) {
        let cost = studio.cost;
        if std::mem::replace(&mut self.pictures, cost.pictures) != cost.pictures {
            self.history
                .push_back([cost.scene, cost.ticks, cost.interface].map(|time| time.as_secs_f32() * 1e3));
            self.history.drain(..self.history.len().saturating_sub(FRAMES_KEPT));
        }
        if self.times_passes {
            studio.shown_engine().scene().frame_data().environment.overlay = true;
            studio.stage.redraw();
            studio.ctx.request_repaint();
        }
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        type Column = fn(&mut Statistics, &mut Ui, &mut Studio);
        let columns: [(Icon, &str, Column); 4] = [
            (Icon::Activity, "CPU time of a frame", Self::frames),
            (Icon::Image, "Last picture", Self::picture),
            (Icon::Package, "Loaded assets", Self::assets),
            (Icon::Timer, "Passes", Self::passes),
        ];
        scrolled(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let across = [4, 2]
                .into_iter()
                .find(|&count| ui.available_width() >= COLUMN_WIDTH * count as f32)
                .unwrap_or(1);
            for row in columns.chunks(across) {
                let mut used = Rect::NOTHING;
                for (&(icon, title, show), cell) in
                    row.iter().zip(form::cells(ui.available_rect_before_wrap(), across))
                {
                    let ui = &mut ui
                        .new_child(UiBuilder::new().max_rect(cell.shrink2(vec2(2.0, 0.0))).id_salt(title));
                    if form::header(ui, icon, title, "", false).is_open {
                        show(self, ui, studio);
                    }
                    used |= ui.min_rect();
                }
                ui.advance_cursor_after_rect(used);
            }
        });
    }
}
