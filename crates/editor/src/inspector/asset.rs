//! The selected asset: its picture, its problems, its memory and its users; and for a material, its editor.

use std::{rc::Rc, sync::Arc};

use egui::{Id, Ui, vec2};
use maquette_cook::Inventory;
use maquette_format::{AssetName, Kind, Material, ProblemKind};

use super::{
    Outcome,
    details::{Details, in_bytes},
    heading, sections, shading,
};
use crate::{
    Panel, Request, Studio,
    browser::{self, Tile},
    form::{self, Context, Form, Slot, Spec, Target},
    task::Task,
    theme::{self, Icon, ROW},
};

const PICTURE_SIDE: f32 = 128.0;
/// Users of one asset that are listed.
const MOST_USERS: usize = 100;
const MOST_PROBLEMS: usize = 10;

#[derive(Default)]
pub struct AssetView {
    /// What `details` are of, or will be.
    asked: (AssetName, Arc<Inventory>),
    details: Option<Details>,
    task: Task<Details>,
}

fn material(ui: &mut Ui, studio: &mut Studio, name: &AssetName) -> Option<Outcome> {
    let document = studio.files.other(name.as_str()).ok()?;
    let (written, (material, problems)) =
        (document.get(&[]).cloned().unwrap_or_default(), document.read::<Material>(&[]));
    let mut context = Context::default();
    context.mark(problems.into_iter().filter(|problem| problem.kind() != ProblemKind::Unknown));
    shading::offer_to_material(&mut context, &written, &material, studio.stage.scene().assets());
    let root = Slot::root(Rc::new(Spec::of::<Material>()), written, form::empty_table());
    let mut form = Form::new(Id::unique(("material", name.key())), &context, &studio.cooking.inventory);
    if form::header(ui, Icon::SlidersHorizontal, "Shader and parameters", "", false).is_open {
        root.field("shader").into_iter().for_each(|shader| form.property(ui, &shader));
        sections::show_parameters(ui, &mut form, &root);
    }
    if form::header(ui, Icon::Palette, "Render state", "", false).is_open {
        let state = root
            .spec()
            .fields()
            .iter()
            .filter(|field| !["shader", "params", "textures"].contains(&&*field.name));
        state.for_each(|field| form.property(ui, &root.child(&field.name, field)));
    }
    form.unknown_fields(ui, &root, &["version"]);
    Some(Outcome::of(form, Target::new::<Material>(Some(name.to_string()), vec![Vec::new()])))
}

impl AssetView {
    fn keep_details_current(&mut self, studio: &Studio, name: &AssetName) {
        let inventory = &studio.cooking.inventory;
        self.details = self.task.take().or(self.details.take()).filter(|_| self.asked.0 == *name);
        let is_behind = self.asked.0 != *name || !Arc::ptr_eq(&self.asked.1, inventory);
        // One at a time, however fast the user goes from asset to asset.
        if let Some(shelf) = studio.cooking.shelf().filter(|_| is_behind && !self.task.is_running()).cloned()
        {
            self.asked = (name.clone(), inventory.clone());
            let ((name, inventory), project) = (self.asked.clone(), studio.project.clone());
            self.task = Task::start(&studio.ctx, move || Details::of(&name, &project, &shelf, &inventory));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio, name: &AssetName) -> Option<Outcome> {
        self.keep_details_current(studio, name);
        let inventory = studio.cooking.inventory.clone();
        let (line, back) = (
            form::next_line(ui, ROW - 4.0),
            studio.selection.primary().map_or("the environment", |id| studio.files.level().label(id)),
        );
        if form::link(
            ui,
            ui.scope_id().with("back"),
            line,
            &theme::titled(Icon::ArrowLeft, &format!("Back to {back}")),
            "Back",
        )
        .clicked()
        {
            studio.selection.set_asset(None);
        }
        let Some(tile) = Tile::of(&inventory, name) else {
            theme::empty_state(ui, Icon::File, &format!("There is no {name}"));
            return None;
        };
        heading(ui, form::icon_of(tile.kind), form::file_name(name), &tile.kind_name());
        if tile.kind.is_some_and(browser::has_picture) {
            let line = form::next_line(ui, PICTURE_SIDE);
            ui.painter().rect_filled(line, form::RADIUS, browser::BACKDROP);
            tile.paint_picture(
                ui,
                egui::Rect::from_center_size(line.center(), vec2(PICTURE_SIDE, PICTURE_SIDE)),
                studio,
            );
        }
        ui.horizontal_wrapped(|ui| {
            browser::actions(ui, &tile, studio, &|ui, icon, text| theme::button(ui, icon, text));
            if tile.kind == Some(Kind::Input) && theme::button(ui, Icon::Gamepad2, "Edit").clicked() {
                studio.ask(Request::Show(Panel::Settings));
            }
        });
        let file = AssetName::new(name.split().0);
        let problems = self.details.as_ref().map_or(&[][..], |details| &details.problems);
        problems.iter().take(MOST_PROBLEMS).for_each(|problem| form::problem_card(ui, problem));
        if problems.len() > MOST_PROBLEMS {
            ui.weak(format!("The console has {} more.", problems.len() - MOST_PROBLEMS));
        }
        let outcome = (tile.kind == Some(Kind::Material) && file == *name)
            .then(|| material(ui, studio, name))
            .flatten();
        self.show_details(ui, studio, name);
        outcome
    }

    fn show_details(&self, ui: &mut Ui, studio: &mut Studio, name: &AssetName) {
        let Some(Details { facts, memory, users, .. }) = &self.details else { return };
        if form::header(ui, Icon::Info, "Details", "", false).is_open {
            form::fact(ui, "Path", name.as_str());
            facts.iter().for_each(|(label, value)| form::fact(ui, label, value));
        }
        if !memory.is_empty()
            && form::header(
                ui,
                Icon::MemoryStick,
                "Memory",
                "Its cooked bytes, which are what a game loads.",
                false,
            )
            .is_open
        {
            memory
                .iter()
                .filter(|_| memory.len() > 1)
                .for_each(|(kind, bytes)| form::fact(ui, kind, &in_bytes(*bytes)));
            form::fact(ui, "In all", &in_bytes(memory.iter().map(|part| part.1).sum()));
        }
        if !form::header(
            ui,
            Icon::Link,
            "Used by",
            "The saved files that name this file, or any part of it.",
            false,
        )
        .is_open
        {
            return;
        }
        for (user, count) in users.iter().take(MOST_USERS) {
            let kind =
                form::stocked(&studio.cooking.inventory, user).map_or(Some(Kind::Game), |user| user.kind);
            let words = if *count > 1 { format!("{user}  ×{count}") } else { user.to_string() };
            if form::list_item(ui, form::icon_of(kind), &words).clicked() {
                studio.ask(if kind == Some(Kind::Game) {
                    Request::Show(Panel::Settings)
                } else {
                    Request::Reveal(user.clone())
                });
            }
        }
        match users.len() {
            0 => form::fact(ui, "No saved file", ""),
            count if count > MOST_USERS => form::fact(ui, &format!("and {} more", count - MOST_USERS), ""),
            _ => {}
        }
    }
}
