//! One row of the tree: how it looks, and what its parts do when they are clicked.

use egui::{Align, Color32, Id, Modifiers, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use maquette_format::{AssetName, Severity};

use super::{Hierarchy, keys_id, tree::Row};
use crate::{
    Request, Studio, form,
    theme::{self, Icon, ROW},
};

const STEP: f32 = 14.0;
/// The width of the fold's arrow, the node's icon and each button.
const CELL: f32 = 18.0;
/// What indenting leaves for the rest of a row.
const LEAST_ROOM: f32 = 150.0;
/// Problems in one tooltip.
const MOST_PROBLEMS: usize = 4;

/// In a deep tree the rows in view slide left, and then closer together, so that their names stay in sight.
#[derive(Clone, Copy)]
pub struct Indent {
    first: usize,
    step: f32,
}

impl Indent {
    pub fn of(rows: &[Row], width: f32) -> Self {
        let (depths, room) = (rows.iter().map(|row| row.depth), (width - LEAST_ROOM).max(2.0 * STEP));
        let (least, most) = (depths.clone().min().unwrap_or(0), depths.max().unwrap_or(0));
        let first = most.saturating_sub((room / STEP) as usize).min(least);
        Self { first, step: STEP.min(room / (most - first).max(1) as f32) }
    }

    fn at(self, depth: usize) -> f32 {
        ((depth - self.first) as f32 * self.step).round()
    }
}

struct Look {
    label: String,
    icon: (Icon, Color32),
    /// By its own `visible`.
    is_hidden: bool,
    has_overrides: bool,
    construct: Option<AssetName>,
}

/// Cuts a cell off the right end of `rest`, and shows a button there.
fn end_button(ui: &Ui, rest: &mut Rect, id: Id, (icon, color): (Icon, Color32), name: &str) -> Response {
    let cell = rest.with_min_x(rest.right() - CELL);
    rest.max.x = cell.left();
    let response = ui.interact(cell, id, Sense::CLICK);
    theme::paint_icon(
        ui.painter(),
        cell.center(),
        icon,
        11.0,
        if response.hovered() { Color32::WHITE } else { color },
    );
    theme::named(response, name)
}

impl Hierarchy {
    /// Nothing for a node inside an instance that has been made anew.
    fn look(&self, row: &Row, studio: &mut Studio) -> Option<Look> {
        let (entry, level) = (&self.tree.entries[row.entry], studio.files.level());
        let overrides = level.get(&["nodes", &entry.id, "overrides"]);
        // The scene has a node without the assets that it lacks.
        let is_sound = studio.stage.problems(&entry.id).is_empty();
        let node = row
            .inner
            .as_ref()
            .map(|inner| inner.node)
            .or(studio.stage.handle(&entry.id).filter(|_| is_sound));
        let written;
        let desc = match node {
            Some(node) => studio.stage.scene().desc(node)?,
            None => {
                written = level.node_desc(&entry.id)?.0;
                &written
            }
        };
        let (label, is_hidden, overrides) = match row.path() {
            Some(path) => {
                let label =
                    if desc.name.is_empty() { path.rsplit('/').next().unwrap_or(path) } else { &desc.name };
                (label, !desc.visible, overrides.and_then(|all| all.get(path)))
            }
            None => (level.label(&entry.id), entry.is_hidden, overrides),
        };
        Some(Look {
            label: label
                .chars()
                .take(200)
                .map(|letter| if letter.is_control() { ' ' } else { letter })
                .collect(),
            icon: theme::of_node(desc),
            is_hidden,
            has_overrides: overrides.is_some(),
            construct: desc.construct.as_ref().map(|construct| construct.name().clone()),
        })
    }

    pub(super) fn row(&mut self, ui: &mut Ui, at: usize, rect: Rect, indent: Indent, studio: &mut Studio) {
        let row = self.tree.rows[at].clone();
        let (node, Some(look)) = (self.tree.id(&row).clone(), self.look(&row, studio)) else {
            self.tree.is_stale |= row.inner.is_some();
            return;
        };
        let is_selected = studio.selection.contains(&node) && studio.selection.part() == row.path();
        let id = keys_id().with((&*node, row.path()));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let name = format!("{} {}", if row.inner.is_some() { "Part" } else { "Node" }, look.label);
        response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &name));

        let is_pointed_at = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        let fill = match (is_selected, studio.selection.primary() == Some(&node)) {
            (true, true) => theme::SELECTED,
            (true, false) => theme::SELECTED.gamma_multiply(0.6),
            _ if is_pointed_at => theme::RAISED,
            _ => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 0.5)), form::RADIUS, fill);
        for depth in (indent.first..row.depth).take_while(|_| indent.step >= 4.0 && !is_selected) {
            let x = rect.left() + indent.at(depth) + CELL / 2.0 - 0.5;
            ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, theme::LINE));
        }
        let left = rect.left() + indent.at(row.depth);
        self.fold_arrow(
            ui,
            &row,
            Rect::from_min_size(pos2(left, rect.top()), vec2(CELL, ROW)),
            id,
            &look.label,
        );

        let mut above = self.tree.ancestors(row.entry).chain([row.entry]);
        let is_dim = row.is_context || look.is_hidden || above.any(|at| self.tree.entries[at].is_hidden);
        drop(above);
        let shade = |color: Color32| if is_dim { color.gamma_multiply(0.45) } else { color };
        theme::paint_icon(
            ui.painter(),
            pos2(left + 1.4 * CELL, rect.center().y),
            look.icon.0,
            12.0,
            shade(look.icon.1),
        );
        let mut rest = rect.with_min_x(left + 2.0 * CELL + 1.0).with_max_x(rect.right() - 2.0);
        if !(row.inner.is_none() && self.show_renaming(ui, &node, rest, studio)) {
            self.end_buttons(ui, &row, (&mut rest, id), (&look, is_selected || is_pointed_at), studio);
            let color = match (is_selected, &row.inner) {
                (true, _) => Color32::WHITE,
                (_, Some(_)) => theme::ACCENT.lerp_to_gamma(theme::FAINT, 0.55),
                _ => theme::TEXT,
            };
            form::paint_text(ui, rest, Align::Min, &look.label, shade(color));
        }

        if response.clicked() {
            self.choose(at, ui.input(|input| input.modifiers), studio);
        } else if response.secondary_clicked() && !is_selected {
            self.choose(at, Modifiers::NONE, studio);
        }
        if response.clicked() || response.drag_started() {
            ui.memory_mut(|memory| memory.request_focus(keys_id()));
        }
        if response.double_clicked() && ui.input(|input| input.modifiers.is_none()) {
            studio.ask(Request::Focus);
        }
        response.context_menu(|ui| self.menu(ui, &row, look.construct.as_ref(), studio));
        if row.inner.is_none() {
            super::dragging::pick_up(&response, &node, studio);
            self.take_drop(ui, &response, Some(&row), studio);
        }
    }

    fn fold_arrow(&mut self, ui: &Ui, row: &Row, cell: Rect, id: Id, label: &str) {
        let Some(is_open) = row.fold else { return };
        let (icon, verb) = if is_open { (Icon::ChevronDown, "Fold") } else { (Icon::ChevronRight, "Unfold") };
        if end_button(ui, &mut { cell }, id.with("fold"), (icon, theme::FAINT), &format!("{verb} {label}"))
            .clicked()
        {
            self.fold(row, !is_open, ui.input(|input| input.modifiers.alt || input.modifiers.shift));
        }
    }

    fn end_buttons(
        &mut self,
        ui: &Ui,
        row: &Row,
        (rest, id): (&mut Rect, Id),
        (look, is_lit): (&Look, bool),
        studio: &mut Studio,
    ) {
        let (label, node) = (&look.label, self.tree.id(row).clone());
        let faint = if is_lit { theme::TEXT } else { theme::FAINT };
        let (eye, verb) = match look.is_hidden {
            true => ((Icon::EyeOff, faint), "Show"),
            false => ((Icon::Eye, if is_lit { faint } else { theme::HOVERED }), "Hide"),
        };
        if end_button(ui, rest, id.with("eye"), eye, &format!("{verb} {label}")).on_hover_text(verb).clicked()
        {
            self.toggle_visible(row, studio);
        }
        if let Some(construct) = &look.construct {
            let open =
                end_button(ui, rest, id.with("open"), (Icon::PackageOpen, faint), &format!("Open {label}"));
            if open.on_hover_text(format!("Open {construct}")).clicked() {
                studio.ask(Request::Open(construct.clone()));
            }
        }
        if look.has_overrides && row.inner.is_some() {
            let revert = end_button(
                ui,
                rest,
                id.with("revert"),
                (Icon::Undo2, theme::OUTLINE),
                &format!("Revert {label}"),
            );
            if revert.on_hover_text("This instance changes it. Click to revert.").clicked() {
                super::edits::revert(&node, row.path(), studio);
            }
        } else if look.has_overrides {
            let mark = end_button(
                ui,
                rest,
                id.with("changed"),
                (Icon::PencilLine, theme::OUTLINE),
                &format!("Overrides of {label}"),
            );
            if mark.on_hover_text("It changes nodes inside it").clicked() {
                self.tree.open_row(row, true);
            }
        }
        if row.inner.is_none() {
            self.problem_mark(ui, row, (rest, id.with("problem")), label, studio);
        }
    }

    /// A folded node has a fainter mark for the first problem below it. A click selects the node at fault.
    fn problem_mark(
        &self,
        ui: &Ui,
        row: &Row,
        (rest, id): (&mut Rect, Id),
        label: &str,
        studio: &mut Studio,
    ) {
        let entry = &self.tree.entries[row.entry];
        let own =
            studio.stage.severity(&entry.id).filter(|it| *it > Severity::Note).map(|it| (row.entry, it));
        let next = self.troubled.get(self.troubled.partition_point(|(at, _)| *at <= row.entry)).copied();
        let below = next.filter(|(at, _)| *at < entry.end && row.fold == Some(false));
        let Some((at, severity)) = own.or(below) else { return };
        let ((icon, color), culprit) = (theme::of_severity(severity), &self.tree.entries[at].id);
        let (color, place) = if own.is_some() { (color, "of") } else { (color.gamma_multiply(0.5), "below") };
        let mark =
            end_button(ui, rest, id, (icon, color), &format!("Problem {place} {label}")).on_hover_ui(|ui| {
                ui.set_width(320.0);
                studio
                    .stage
                    .problems(culprit)
                    .iter()
                    .take(MOST_PROBLEMS)
                    .for_each(|it| form::problem_card(ui, it));
            });
        if mark.clicked() {
            studio.selection.set([&culprit[..]]);
        }
    }
}
