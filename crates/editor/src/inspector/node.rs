//! The selected nodes, or one node inside an instance.

use std::{cell::OnceCell, rc::Rc};

use egui::{Align, Id, Ui, vec2};
use maquette_document::Revision;
use maquette_format::{NodeDesc, Value, property::Subject};

use super::{
    Outcome,
    comparison::Comparison,
    grouped, instances, names,
    preview::Preview,
    scripts::Defaults,
    sections::{self, OVERRIDES, PARAMETERS, RENDERING, Section, TRANSFORM},
    survey::{Survey, root_of},
};
use crate::{
    Studio,
    form::{self, Form, Slot, Spec, Target, Wish},
    theme::{self, FAINT, Icon, ROW},
};

/// The revisions of all that a survey depends on.
#[derive(Clone, Copy, PartialEq, Default)]
struct Revisions {
    selection: u64,
    level: Revision,
    assets: u64,
    defaults: u64,
}

pub struct NodeView {
    spec: Rc<Spec>,
    sections: Vec<Section>,
    survey: Option<Survey>,
    surveyed: Revisions,
    comparison: Comparison,
    /// The nodes inside the instance.
    parts: Option<Vec<String>>,
    /// Made at the first edit of a selection, since it is as long as that.
    target: OnceCell<Target>,
    /// Sections that were added to this selection, and that stay in view while nothing is written in them.
    added: Vec<String>,
    defaults: Defaults,
    preview: Preview,
}

impl Default for NodeView {
    fn default() -> Self {
        let spec = Rc::new(Spec::of::<NodeDesc>());
        let (survey, surveyed, comparison, parts, target, added, defaults, preview) = Default::default();
        let sections = sections::of_node(&spec);
        Self { sections, spec, survey, surveyed, comparison, parts, target, added, defaults, preview }
    }
}

impl NodeView {
    pub fn update(&mut self, studio: &mut Studio) {
        self.defaults.update(studio);
        self.preview.update(studio);
    }

    fn keep_current(&mut self, studio: &mut Studio) {
        // A panel that came before this one may have made an edit.
        studio.follow_edits();
        let now = Revisions {
            selection: studio.selection.revision(),
            level: studio.files.level().revision(),
            assets: studio.cooking.revision(),
            defaults: self.defaults.revision,
        };
        let before = std::mem::replace(&mut self.surveyed, now);
        if now.selection != before.selection {
            (self.added, self.comparison, self.target) = Default::default();
        }
        if now != before || self.survey.is_none() {
            // No drag changes which materials and parts there are, and they take long to find.
            let is_dragged =
                studio.files.level().is_grouping() && now == Revisions { level: now.level, ..before };
            let materials = self.survey.take().filter(|_| is_dragged).map(|survey| survey.materials);
            self.parts.take_if(|_| !is_dragged);
            self.survey = Survey::new(&self.spec, materials, &mut self.defaults, studio);
            self.comparison.restart();
        }
        let (Some(survey), ids) = (&mut self.survey, studio.selection.ids()) else { return };
        if ids.len() > 1 && !self.comparison.is_done(ids) {
            self.comparison.advance(&survey.root, ids, studio.files.level());
            survey.context.mixed.clone_from(&self.comparison.mixed);
            if !self.comparison.is_done(ids) && !studio.files.level().is_grouping() {
                studio.ctx.request_repaint();
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio) -> Option<Outcome> {
        self.keep_current(studio);
        let Survey { root, context, problems, desc, handle, .. } = self.survey.as_ref()?;
        let scene = studio.stage.scene();
        let parts = self.parts.get_or_insert_with(|| instances::parts(desc, scene.assets()));
        let model = handle.and_then(|node| scene.model(node)).map(|model| model.get());
        let holder = handle.and_then(|node| scene.model(scene.parent(node)?)).map(|model| model.get());
        let names = |subject| names::of(subject, model.as_deref(), holder.as_deref(), studio);
        let (selection, inventory) = (&studio.selection, &studio.cooking.inventory);
        let mut form =
            Form::new(Id::unique(("node", selection.primary(), selection.part())), context, inventory);
        form.names = &names;

        heading(ui, &mut form, root, desc, self.comparison.is_done(selection.ids()), studio);
        problems.iter().for_each(|problem| form::problem_card(ui, problem));
        form.unknown_fields(ui, root, &["parent"]);
        let (is_part, has_shaders) = (selection.part().is_some(), context.offers.contains_key("params"));
        let is_instance =
            !is_part && selection.ids().len() == 1 && (desc.model.is_some() || desc.construct.is_some());
        let mut absent = Vec::new();
        for section in &self.sections {
            let is_implied = match &*section.title {
                PARAMETERS | RENDERING => has_shaders,
                OVERRIDES => is_instance,
                _ => context.offers.get(&section.fields[0].name).is_some_and(|offers| !offers.is_empty()),
            };
            // What an instance holds cannot be changed from outside.
            let is_fixed = is_part && ["construct", "overrides"].contains(&&*section.fields[0].name);
            if is_fixed
                || !(is_implied || section.is_present(&form, root) || self.added.contains(&section.title))
            {
                absent.extend((!is_fixed).then_some(section));
                continue;
            }
            let is_removable = section.title != TRANSFORM
                && (!is_implied || section.fields.iter().any(|it| root.written.get(&it.name).is_some()));
            let header = form::header(ui, section.icon(), &section.title, section.help(), is_removable);
            if header.is_removed {
                section.remove(&mut form, root);
                self.added.retain(|title| *title != section.title);
            }
            match &*section.title {
                _ if !header.is_open => {}
                OVERRIDES => instances::show_overrides(ui, &mut form, root, parts),
                TRANSFORM => {
                    let is_apt = |slot: &Slot| {
                        slot.spec().names != Some(Subject::Joint)
                            || holder.is_some()
                            || slot.value != Value::Nil
                    };
                    let rows = section.fields.iter().map(|field| root.child(&field.name, field));
                    rows.filter(is_apt).for_each(|slot| form.property(ui, &slot));
                }
                _ => section.show_rows(ui, &mut form, root),
            }
            if let Some(model) = model
                .as_ref()
                .filter(|it| is_instance && !it.clips.is_empty() && section.fields[0].name == "model")
            {
                self.preview.show(ui, model);
            }
        }
        if let Some(section) = add_menu(ui, &absent) {
            section.add(&mut form, root);
            self.added.push(section.title.clone());
        }
        if form.edits.is_empty() && form.wishes.is_empty() {
            return None;
        }
        form.edits.iter().for_each(|edit| self.comparison.forget(&edit.path()));
        // The node whose values are in view comes first, so that it is among those that follow a drag.
        let roots = || selection.ids().iter().rev().map(|id| root_of(id, selection)).collect();
        Some(Outcome::of(form, self.target.get_or_init(|| Target::new::<NodeDesc>(None, roots())).clone()))
    }
}

fn heading(ui: &mut Ui, form: &mut Form, root: &Slot, desc: &NodeDesc, is_compared: bool, studio: &Studio) {
    let (mut line, (icon, color)) = (form::next_line(ui, ROW + 2.0), theme::of_node(desc));
    let (ids, id) = (studio.selection.ids(), studio.selection.primary().unwrap_or_default());
    theme::paint_icon(ui.painter(), line.left_center() + vec2(11.0, 0.0), icon, 15.0, color);
    line.min.x += 26.0;
    if let Some(visible) = root.field("visible") {
        let (is_shown, cell) = (visible.value != Value::Bool(false), line.with_min_x(line.right() - ROW));
        let eye = form::small_button(
            ui,
            form.id_of(&visible),
            cell,
            if is_shown { Icon::Eye } else { Icon::EyeOff },
            "visible",
        );
        match eye.on_hover_text(&visible.spec().help).clicked() {
            true if !is_shown && visible.step().fallback == Value::Bool(true) => form.reset(&visible),
            true => form.set(&visible, !is_shown),
            false => {}
        }
        line.max.x = cell.left() - 3.0;
    }
    root.field("name").into_iter().for_each(|name| form.text(ui, &name, line));
    let below = form::next_line(ui, 14.0).with_min_x(line.left());
    if let Some(part) = studio.selection.part() {
        let words =
            theme::titled(Icon::CornerLeftUp, &format!("{part} in {}", studio.files.level().label(id)));
        let back = form::link(ui, form.id.with("instance"), below, &words, "Back to the instance");
        form.wishes.extend(
            back.on_hover_text("Edits here override it in this instance alone")
                .clicked()
                .then(|| Wish::SelectNode(id.into())),
        );
    } else {
        let words = match grouped(ids.len() as u64) {
            _ if ids.len() == 1 => format!("id: {id}"),
            count if is_compared => format!("{count} nodes"),
            count => format!("{count} nodes, comparing…"),
        };
        form::paint_text(ui, below, Align::Min, &words, FAINT);
        let response = ui.interact(below, form.id.with("count"), egui::Sense::hover());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Inspecting {words}"))
        });
    }
}

fn add_menu<'a>(ui: &mut Ui, absent: &[&'a Section]) -> Option<&'a Section> {
    ui.add_space(8.0);
    let button = ui.vertical_centered(|ui| theme::button(ui, Icon::Plus, "Add component")).inner;
    let list = |ui: &mut Ui| {
        let choice = |section: &&Section| form::Choice {
            also: section.fields.iter().map(|field| field.name.clone()).collect(),
            ..form::Choice::new(section.icon(), &section.title)
        };
        let mut choices = Vec::from_iter(absent.iter().map(choice));
        choices.sort_by(|a, b| a.name.cmp(&b.name));
        let title = form::search_list(ui, || choices, true)?;
        absent.iter().copied().find(|section| section.title == title)
    };
    form::popup(&button).show(list)?.inner
}
