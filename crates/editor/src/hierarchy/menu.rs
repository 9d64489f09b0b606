//! The context menus of the tree.

use egui::{Ui, ViewportCommand};
use maquette_format::AssetName;

use super::{Hierarchy, edits, tree::Row};
use crate::{
    Request, Studio, commands, creating,
    theme::{self, Icon},
};

fn show_commands(ui: &mut Ui, studio: &mut Studio, is_wanted: impl Fn(&Request) -> bool) {
    let all = commands::all_in(commands::EDIT).chain(commands::all_in(commands::VIEW));
    all.filter(|command| is_wanted(&command.request)).for_each(|command| command.show(ui, studio));
}

fn add_menu(ui: &mut Ui, words: &str, parent: Option<&str>, studio: &mut Studio) {
    ui.set_min_width(210.0);
    let menu = ui.menu_button(theme::titled(Icon::Plus, words), |ui| creating::menu(ui, studio, parent));
    theme::named(menu.response, words);
    ui.separator();
}

pub fn of_level(ui: &mut Ui, studio: &mut Studio) {
    add_menu(ui, "Add a new node", None, studio);
    show_commands(ui, studio, |request| matches!(request, Request::Paste(_) | Request::SelectAll));
}

impl Hierarchy {
    pub(super) fn menu(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        construct: Option<&AssetName>,
        studio: &mut Studio,
    ) {
        use Request::*;
        let id = self.tree.id(row).clone();
        if row.inner.is_none() {
            add_menu(ui, "Add a child", Some(&id), studio);
            show_commands(ui, studio, |request| matches!(request, Cut | Copy | Paste(_)));
            if theme::button(ui, Icon::ClipboardList, "Paste inside").clicked() {
                self.paste_inside = Some((id.to_string(), ui.ctx().cumulative_pass_nr()));
                ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            show_commands(ui, studio, |request| matches!(request, Duplicate | Rename | Delete));
            ui.separator();
            let has_parent = studio.files.level().get(&["nodes", &id, "parent"]).is_some();
            if has_parent && theme::button(ui, Icon::CornerLeftUp, "Move to the root").clicked() {
                edits::reparent(&Vec::from(studio.selection.ids()), None, studio);
            }
            show_commands(ui, studio, |request| *request == MakeConstruct);
        }
        if let Some(construct) = construct
            && theme::button(ui, Icon::PackageOpen, "Open the construct").clicked()
        {
            studio.ask(Open(construct.clone()));
        }
        let overrides = studio.files.level().get(&["nodes", &id, "overrides"]);
        let is_changed = overrides.is_some_and(|all| row.path().is_none_or(|path| all.get(path).is_some()));
        if is_changed && theme::button(ui, Icon::Undo2, "Revert its overrides").clicked() {
            edits::revert(&id, row.path(), studio);
        }
        show_commands(ui, studio, |request| *request == Focus);
    }
}
