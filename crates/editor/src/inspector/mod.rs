//! Shows and edits what is selected: nodes, a node inside an instance, an asset, or else the level's environment.

mod asset;
mod comparison;
mod details;
mod instances;
mod names;
mod node;
mod preview;
mod scripts;
mod sections;
mod shading;
mod survey;

use std::rc::Rc;

pub use details::{grouped, in_bytes};
use egui::{Align, Id, ScrollArea, Ui};
use maquette_format::{AssetName, Environment, Kind, Value};

use crate::{
    Panel, Part, Request, Studio, browser,
    form::{self, Change, Context, Edit, Form, Slot, Spec, Target, Wish, Writer, empty_table},
    theme::{self, Icon},
};

#[derive(Default)]
pub struct Inspector {
    nodes: node::NodeView,
    asset: asset::AssetView,
    writer: Writer,
    /// A new material, and the edit that names it once it has been cooked.
    awaited: Option<(AssetName, Target, Edit)>,
}

/// What a view has gathered in one frame.
struct Outcome {
    target: Target,
    edits: Vec<Edit>,
    wishes: Vec<Wish>,
}

impl Outcome {
    fn of(form: Form, target: Target) -> Self {
        Self { target, edits: form.edits, wishes: form.wishes }
    }
}

/// An icon and a name, above all else.
fn heading(ui: &mut Ui, icon: Icon, name: &str, kind: &str) {
    let mut line = form::next_line(ui, theme::ROW + 4.0);
    theme::paint_icon(ui.painter(), line.left_center() + egui::vec2(11.0, 0.0), icon, 15.0, theme::ACCENT);
    line.min.x += 28.0;
    line.max.x -=
        form::paint_text(ui, line.with_min_x(line.center().x), Align::Max, kind, theme::FAINT) + 6.0;
    let mut inner = ui
        .new_child(egui::UiBuilder::new().max_rect(line).layout(egui::Layout::left_to_right(Align::Center)));
    inner.add(egui::Label::new(theme::bold(name)).truncate());
}

fn environment(ui: &mut Ui, studio: &Studio) -> Option<Outcome> {
    let level = studio.files.level();
    if studio.files.broken().is_some() || AssetName::new(&level.name()).key().ends_with(".construct.toml") {
        theme::empty_state(ui, Icon::MousePointerClick, "Select a node or an asset");
        return None;
    }
    heading(ui, Icon::Globe, "Environment", form::file_name(&level.name().into()));
    let mut context = Context::default();
    context
        .mark(level.read::<Environment>(&["environment"]).1)
        .iter()
        .for_each(|it| form::problem_card(ui, it));
    let written = level.get(&["environment"]).cloned().unwrap_or_default();
    let root = Slot::root(Rc::new(Spec::of::<Environment>()), written, empty_table());
    let mut form = Form::new(Id::unique(("environment", level.name())), &context, &studio.cooking.inventory);
    sections::show_environment(ui, &mut form, &root);
    Some(Outcome::of(form, Target::new::<Environment>(None, vec![vec!["environment".into()]])))
}

impl Inspector {
    fn grant(&mut self, wish: Wish, target: &Target, studio: &mut Studio) {
        match wish {
            Wish::Reveal(name) => studio.ask(Request::Reveal(name)),
            Wish::Inspect(name) => studio.selection.set_asset(name),
            Wish::SelectNode(id) => studio.selection.set([id]),
            Wish::SelectPart(path) => {
                let outer = studio.selection.part().map_or(String::new(), |outer| format!("{outer}/"));
                if let Some(id) = studio.selection.primary().map(String::from) {
                    studio.selection.set_part(&id, outer + &path);
                }
            }
            Wish::NewMaterial(slot) => {
                let node = studio.selection.primary().map_or("new", |id| studio.files.level().label(id));
                let is_slot = slot.steps.len() > 2 && slot.steps[1].key == "materials";
                let made = browser::new_file(
                    &studio.project,
                    "materials",
                    if is_slot { &slot.step().key } else { node },
                    Kind::Material,
                );
                self.awaited = studio.log.check(made).map(|name| {
                    let edit = Edit::new(&slot, Change::Set(Value::from(name.as_str())));
                    (name, target.clone(), edit)
                });
            }
        }
        studio.ctx.request_repaint();
    }
}

impl Part for Inspector {
    fn update(&mut self, studio: &mut Studio) {
        self.writer.update(studio);
        self.nodes.update(studio);
        let is_cooked = |name: &AssetName| {
            form::stocked(&studio.cooking.inventory, name).is_some_and(|it| !it.outputs.is_empty())
        };
        if let Some((name, mut target, edit)) = self.awaited.take_if(|awaited| is_cooked(&awaited.0)) {
            // The node may have gone meanwhile, and the edit would bring it back.
            let is_there =
                |root: &&Vec<String>| root.get(1).is_some_and(|id| studio.files.level().has_node(id));
            target.roots = target.roots.iter().filter(is_there).cloned().collect();
            self.writer.write(studio, &target, &[edit]);
            studio.selection.set_asset(name);
            studio.ask(Request::Show(Panel::Inspector));
        }
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.spacing_mut().item_spacing.y = 3.0;
        let view = |ui: &mut Ui| match studio.selection.asset().cloned() {
            Some(name) => self.asset.show(ui, studio, &name),
            None if studio.selection.is_empty() => environment(ui, studio),
            None => self.nodes.show(ui, studio),
        };
        if let Some(Outcome { target, edits, wishes }) = scrolled(ui, view) {
            self.writer.write(studio, &target, &edits);
            wishes.into_iter().for_each(|wish| self.grant(wish, &target, studio));
        }
    }
}

/// A column of rows that leaves room for its scroll bar.
pub fn scrolled<T>(ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> T) -> T {
    let margin = egui::Margin { right: 5, bottom: 12, ..egui::Margin::ZERO };
    ScrollArea::vertical().auto_shrink(false).content_margin(margin).show(ui, rows).inner
}
