//! The tree of the level's nodes. A frame costs only the rows in view.

mod choosing;
mod dragging;
mod edits;
mod menu;
mod parts;
mod renaming;
mod row;
mod search;
mod tree;

use egui::{
    Align, Id, Key, KeyboardShortcut, Layout, Modifiers, Popup, Rect, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};
use foldhash::HashMap;
use maquette_document::Revision;
use maquette_format::Severity;
use renaming::Renaming;
use row::Indent;
use tree::Tree;

use crate::{
    Part, Request, Studio, commands, creating, form,
    naming::Naming,
    theme::{self, Icon, ROW},
};

/// What has the keyboard while the arrows move through the tree.
fn keys_id() -> Id {
    Id::unique("hierarchy")
}

#[derive(Default)]
pub struct Hierarchy {
    tree: Tree,
    /// The name of the level that the tree is of, and the trees of the other open ones, with their folds.
    level: String,
    other_trees: HashMap<String, Tree>,
    search: String,
    /// The revisions of the selection and of the cooker that have been followed.
    seen: (u64, u64),
    /// Whether the row of the node that was chosen last is to be scrolled into view.
    reveals: bool,
    /// Where a range that is chosen with Shift begins.
    anchor: Option<String>,
    /// The part of the list that was in view in the last frame.
    view: Option<Rect>,
    /// The entries with problems, in order, and the revisions that they were found at.
    troubled: Vec<(usize, Severity)>,
    troubled_at: (u64, Option<Revision>),
    renaming: Option<Renaming>,
    /// The folded row that something is held over, and since when.
    lingering: Option<(usize, f64)>,
    /// The node that the clipboard's text is to go inside, and the pass in which that was asked for.
    paste_inside: Option<(String, u64)>,
    construct_name: Option<Naming>,
}

impl Hierarchy {
    /// Brings the rows in step with the level, the selection and the search.
    fn follow(&mut self, studio: &mut Studio) {
        studio.follow_edits();
        let Studio { files, stage, selection, cooking, .. } = studio;
        let (level, name) = (files.level(), files.level().name());
        if name != self.level {
            let old = std::mem::replace(&mut self.tree, self.other_trees.remove(&name).unwrap_or_default());
            self.other_trees.insert(std::mem::replace(&mut self.level, name), old);
            self.other_trees.retain(|name, _| files.documents().any(|open| open.name() == *name));
            (self.renaming, self.search, self.tree.is_stale) = (None, String::new(), true);
        }
        self.tree.follow(level);
        let seen = std::mem::replace(&mut self.seen, (selection.revision(), cooking.revision()));
        // A model or a construct may have other nodes now.
        self.tree.is_stale |= seen.1 != cooking.revision() && self.search.is_empty();
        if seen.0 != selection.revision()
            && let (Some(id), None) = (selection.primary(), selection.asset())
        {
            self.tree.uncover(id, selection.part(), stage);
            (self.reveals, self.anchor) = (true, Some(id.into()));
        }
        self.tree.list_rows(&self.search, level, stage);

        let now = (cooking.revision(), (!level.is_grouping()).then(|| level.revision()));
        if std::mem::replace(&mut self.troubled_at, now) != now {
            let found = stage.troubled().filter_map(|id| self.tree.index_of(id).zip(stage.severity(id)));
            self.troubled = found.filter(|(_, severity)| *severity > Severity::Note).collect();
            self.troubled.sort_unstable();
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let add = theme::icon_button(ui, Icon::Plus, "Add a node");
        Popup::menu(&add).show(|ui| creating::menu(ui, studio, None));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_any_open = self.tree.rows.iter().any(|row| row.fold == Some(true));
            let (icon, name) = if is_any_open {
                (Icon::ChevronsDownUp, "Fold all")
            } else {
                (Icon::ChevronsUpDown, "Unfold all")
            };
            if theme::icon_button(ui, icon, name).clicked() {
                self.tree.open_all(0..self.tree.entries.len(), !is_any_open);
            }
            let was = self.search.clone();
            if !was.is_empty() && theme::icon_button(ui, Icon::X, "Clear the search").clicked() {
                self.search.clear();
            }
            let field = theme::search_field(ui, &mut self.search, "Search the nodes");
            let is_left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
            if is_left_by(Key::Escape) {
                self.search.clear();
            } else if is_left_by(Key::Enter) && !self.search.trim().is_empty() {
                self.select_all(studio);
                ui.memory_mut(|memory| memory.request_focus(keys_id()));
            }
            let find = KeyboardShortcut::new(Modifiers::COMMAND, Key::F);
            if commands::are_keys_free(ui.ctx()) && commands::take_press(ui.ctx(), find, false) {
                field.request_focus();
            }
            if self.search != was {
                (self.tree.is_stale, self.reveals) = (true, true);
            }
        });
    }

    /// Stands for the level itself: it is selected when no node is, and what is dropped on it has no parent.
    fn header(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let (rect, (icon, stem)) = (
            form::next_line(ui, ROW),
            creating::stem_of_scene(&self.level).unwrap_or((Icon::Map, String::new())),
        );
        let response = ui.interact(rect, keys_id().with("level"), Sense::CLICK);
        theme::named(response.clone(), "The level's root");
        ui.painter().rect_filled(
            rect,
            form::RADIUS,
            if response.hovered() { theme::CONTROL } else { theme::RAISED },
        );
        theme::paint_icon(ui.painter(), rect.left_center() + vec2(12.0, 0.0), icon, 12.0, theme::FAINT);
        let words = rect.with_min_x(rect.left() + 25.0).with_max_x(rect.right() - 6.0);
        let found = || self.tree.rows.iter().filter(|row| !row.is_context).count();
        let count = if self.search.trim().is_empty() { String::new() } else { format!("{} found", found()) };
        let taken = form::paint_text(ui, words, Align::Max, &count, theme::FAINT);
        form::paint_text(ui, words.with_max_x(words.right() - taken - 6.0), Align::Min, &stem, theme::TEXT);
        self.act_as_root(ui, &response, studio);
    }

    fn act_as_root(&mut self, ui: &Ui, response: &egui::Response, studio: &mut Studio) {
        if response.clicked() || response.secondary_clicked() {
            studio.selection.clear();
        }
        response.context_menu(|ui| menu::of_level(ui, studio));
        self.take_drop(ui, response, None, studio);
    }

    fn list(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let whole = ui.available_rect_before_wrap();
        let keys = ui.interact(whole, keys_id(), Sense::focusable_noninteractive());
        keys.widget_info(|| WidgetInfo::labeled(Role::Tree, true, "Nodes"));
        if keys.has_focus() {
            self.take_keys(ui, (whole.height() / ROW) as usize, studio);
        }
        self.follow(studio);

        let mut area =
            ScrollArea::vertical().id_salt(&self.level).auto_shrink(false).min_scrolled_height(0.0);
        let view = self.view.unwrap_or_else(|| Rect::from_min_size(egui::Pos2::ZERO, whole.size()));
        let revealed = std::mem::take(&mut self.reveals).then(|| self.cursor(studio)).flatten();
        let offset =
            revealed.and_then(|row| offset_to_show(row, view)).or(dragging::scroll_at_edges(ui, whole, view));
        if let Some(offset) = offset {
            area = area.vertical_scroll_offset(offset.min(self.height() - whole.height()).max(0.0));
        }
        area.show_viewport(ui, |ui, view| self.rows(ui, view, studio));
        if self.tree.rows.is_empty() {
            let words = if self.search.trim().is_empty() {
                "Add a node with +, or drag an asset here"
            } else {
                "No node matches"
            };
            theme::empty_state(
                &mut ui.new_child(egui::UiBuilder::new().max_rect(whole)),
                Icon::ListTree,
                words,
            );
        }
    }

    /// With a row to spare, where things can be dropped.
    fn height(&self) -> f32 {
        (self.tree.rows.len() + 1) as f32 * ROW
    }

    fn rows(&mut self, ui: &mut Ui, view: Rect, studio: &mut Studio) {
        let (content, count) = (ui.max_rect(), self.tree.rows.len());
        ui.set_height(self.height());
        self.view = Some(view);
        let [first, end] = [view.top() / ROW, view.bottom() / ROW + 1.0].map(|row| (row as usize).min(count));
        // The scroll bar floats over the rows.
        let right = content.right() - if self.height() > view.height() { 8.0 } else { 0.0 };
        let top_of = |row: usize| content.top() + row as f32 * ROW;
        let indent = Indent::of(&self.tree.rows[first..end], right - content.left());
        for at in first..end {
            let rect = Rect::from_x_y_ranges(content.left()..=right, top_of(at)..=top_of(at + 1));
            self.row(ui, at, rect, indent, studio);
        }
        self.leave_hidden_renaming(ui.ctx(), studio);
        let below =
            Rect::from_x_y_ranges(content.left()..=right, top_of(count)..=content.top() + view.bottom());
        if below.is_positive() {
            let response = ui.interact(below, keys_id().with("below"), Sense::CLICK);
            self.act_as_root(ui, &theme::named(response, "Below the nodes"), studio);
        }
    }
}

/// The least scrolling that shows a row next to the view; one that is far off is put in its middle.
fn offset_to_show(row: usize, view: Rect) -> Option<f32> {
    let top = row as f32 * ROW;
    let least = view.top().max(top + ROW - view.height()).min(top);
    let is_far = (least - view.top()).abs() > 2.0 * ROW;
    (least != view.top()).then_some(if is_far { top - (view.height() - ROW) / 2.0 } else { least })
}

impl Part for Hierarchy {
    fn update(&mut self, studio: &mut Studio) {
        self.follow(studio);
        self.ask_for_construct(studio);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        if studio.files.broken().is_some() {
            return theme::empty_state(ui, Icon::FileX, "No level is open");
        }
        let before = (studio.selection.revision(), studio.files.level().revision());
        ui.horizontal(|ui| self.toolbar(ui, studio));
        ui.spacing_mut().item_spacing.y = 2.0;
        self.header(ui, studio);
        self.list(ui, studio);
        dragging::show_load(ui.ctx(), studio);
        if self.tree.is_stale || before != (studio.selection.revision(), studio.files.level().revision()) {
            ui.ctx().request_repaint();
        }
    }

    fn handle(&mut self, request: &Request, studio: &mut Studio) {
        self.edit(request, studio);
    }
}
