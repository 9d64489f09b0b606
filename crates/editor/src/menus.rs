//! The bar along the top: menus, the open files, and the buttons that play the game.

use egui::{Align, Frame, Layout, Margin, MenuBar, Rect, Ui, UiBuilder, vec2};

use crate::{
    Panel, Request, Studio,
    commands::{self, Menu},
    creating, naming,
    theme::{self, Icon},
    viewport,
};

#[derive(Default)]
pub struct Menus {
    shows_shortcuts: bool,
}

fn show_commands(ui: &mut Ui, menu: Menu, studio: &mut Studio) {
    ui.set_min_width(210.0);
    for (index, group) in menu.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|command| command.show(ui, studio));
    }
}

impl Menus {
    pub fn handle(&mut self, request: &Request) {
        self.shows_shortcuts |= *request == Request::ShowShortcuts;
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let frame = Frame::NONE.fill(theme::WELL).inner_margin(Margin::symmetric(8, 5));
        egui::Panel::top("menus").frame(frame).show_separator_line(false).show(ui, |ui| {
            let whole = ui.available_rect_before_wrap();
            MenuBar::new().ui(ui, |ui| {
                (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (8.0, 2.0);
                ui.menu_button("File", |ui| show_commands(ui, commands::FILE, studio));
                ui.menu_button("Edit", |ui| show_commands(ui, commands::EDIT, studio));
                ui.menu_button("Add", |ui| creating::menu(ui, studio, None));
                ui.menu_button("View", |ui| view_menu(ui, studio));
                ui.menu_button("Game", |ui| show_commands(ui, commands::GAME, studio));
                ui.menu_button("Help", |ui| show_commands(ui, commands::HELP, studio));
                let size = vec2(4.0 * (theme::ROW + 2.0) + 3.0 * 4.0, theme::ROW);
                let left = (whole.center().x - size.x / 2.0).max(ui.cursor().left() + 16.0);
                let middle = Rect::from_min_size(egui::pos2(left, whole.top()), size);
                ui.scope_builder(UiBuilder::new().max_rect(middle), |ui| play_buttons(ui, studio));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| open_files(ui, studio));
            });
        });
        if self.shows_shortcuts {
            self.shows_shortcuts = !naming::dialog(ui.ctx(), "Keys and mouse", 640.0, shortcuts).1;
        }
    }
}

fn view_menu(ui: &mut Ui, studio: &mut Studio) {
    show_commands(ui, commands::VIEW, studio);
    ui.separator();
    for panel in Panel::ALL {
        if theme::button(ui, panel.icon(), panel.title()).clicked() {
            studio.ask(Request::Show(panel));
        }
    }
    ui.separator();
    if theme::button(ui, Icon::LayoutDashboard, "Reset the layout").clicked() {
        studio.ask(Request::ResetLayout);
    }
    egui::gui_zoom::zoom_menu_buttons(ui);
}

fn play_buttons(ui: &mut Ui, studio: &mut Studio) {
    ui.painter().rect_filled(ui.max_rect().expand2(vec2(4.0, 2.0)), 6, theme::RAISED);
    ui.spacing_mut().item_spacing.x = 4.0;
    let is_paused = studio.play.as_ref().map(|play| play.is_paused);
    for command in commands::all_in(commands::GAME) {
        let is_on = matches!(
            (&command.request, is_paused),
            (Request::Play, Some(false)) | (Request::Pause, Some(true))
        );
        let button = |ui: &mut Ui| theme::icon_toggle(ui, command.icon, command.text, is_on);
        if ui.add_enabled(is_on || command.is_possible(studio), button).clicked() {
            studio.ask(if is_on && is_paused == Some(true) {
                Request::Play
            } else {
                command.request.clone()
            });
        }
    }
}

/// A chip for each open level and construct, laid out from the right.
fn open_files(ui: &mut Ui, studio: &mut Studio) {
    let shown = studio.files.level().name();
    let files = studio.files.documents().map(|document| (document.name(), document.is_dirty()));
    let files: Vec<_> = files
        .filter_map(|(name, is_dirty)| Some((creating::stem_of_scene(&name)?, name, is_dirty)))
        .collect();
    for ((icon, stem), name, is_dirty) in files.iter().rev() {
        if files.len() > 1 && theme::icon_button(ui, Icon::X, &format!("Close {name}")).clicked() {
            studio.ask(Request::Close(name.as_str().into()));
        }
        let words = theme::titled(*icon, stem) + if *is_dirty { "  •" } else { "" };
        let chip = egui::Button::selectable(*name == shown, words).truncate();
        if theme::named(ui.add(chip), &format!("Show {name}")).on_hover_text(name).clicked() {
            studio.ask(Request::Open(name.as_str().into()));
        }
        ui.add_space(6.0);
    }
}

fn shortcuts(ui: &mut Ui) {
    let menus = [commands::FILE, commands::EDIT, commands::VIEW, commands::GAME];
    let commands = menus.into_iter().flat_map(commands::all_in);
    let of_menus =
        commands.filter_map(|it| Some((it.text.trim_end_matches('…'), ui.ctx().format_shortcut(&it.keys?))));
    let tables = [viewport::CONTROLS.map(|(what, how)| (what, how.into())).into(), Vec::from_iter(of_menus)];
    ui.horizontal_top(|ui| {
        for (index, rows) in tables.iter().enumerate() {
            egui::Grid::new(index).spacing([20.0, 0.0]).min_row_height(20.0).show(ui, |ui| {
                for (what, how) in rows {
                    ui.label(*what);
                    ui.weak(how);
                    ui.end_row();
                }
            });
            ui.add_space(24.0);
        }
    });
    if naming::buttons(ui, |ui| theme::main_button(ui, "Close")).clicked() {
        ui.close();
    }
}
