//! The game's own settings in `maquette.toml`, and its input maps.

mod binding;
mod input;

use std::{rc::Rc, sync::Arc};

use egui::{Id, Ui};
use maquette_cook::{ImportSettings, Inventory};
use maquette_format::{AssetName, Game, Kind, Named, ProblemKind, Value, property::Property};

use crate::{
    Part, Request, Studio,
    form::{self, Context, Form, Shape, Slot, Spec, Target, Wish, Writer, empty_table},
    inspector::scrolled,
    theme::Icon,
};

const FILE: &str = "maquette.toml";

#[derive(Default)]
pub struct Settings {
    writer: Writer,
    input: input::InputMaps,
    /// The input maps, and the inventory that they were found in.
    maps: (Vec<AssetName>, Arc<Inventory>),
}

/// [`Game`], and what only the tools read.
fn spec() -> Spec {
    let tool = |name, kind, help: &str| {
        Rc::new(Spec { help: help.into(), ..Spec::of_type(name, &kind, empty_table()) })
    };
    let import = tool("import", Named::<ImportSettings>::kind(), "");
    let sources = tool("sources", Named::<String>::kind(), "");
    let game = Spec::of::<Game>();
    Spec { shape: Shape::Component(game.fields().iter().cloned().chain([import, sources]).collect()), ..game }
}

impl Settings {
    fn game(&mut self, ui: &mut Ui, studio: &mut Studio, sections: &dyn Fn(&mut Ui, &mut Form, &Slot)) {
        let document = match studio.files.other(FILE) {
            Ok(document) => document,
            Err(problem) => return form::problem_card(ui, &problem),
        };
        let (written, mut context) = (document.get(&[]).cloned().unwrap_or_default(), Context::default());
        context.mark(
            document.read::<Game>(&[]).1.into_iter().filter(|problem| problem.kind() != ProblemKind::Unknown),
        );
        let mut form = Form::new(Id::unique("settings"), &context, &studio.cooking.inventory);
        sections(ui, &mut form, &Slot::root(Rc::new(spec()), written, empty_table()));
        let Form { edits, wishes, .. } = form;
        let check = |fields: &Value| {
            fields
                .get("import")
                .into_iter()
                .try_for_each(form::fits::<Named<ImportSettings>>)
                .and(form::fits::<Game>(fields))
        };
        self.writer.write(
            studio,
            &Target { file: Some(FILE.into()), roots: [Vec::new()].into(), check },
            &edits,
        );
        for wish in wishes {
            if let Wish::Reveal(name) | Wish::Inspect(name) = wish {
                studio.ask(Request::Reveal(name));
            }
        }
    }
}

fn show_game(ui: &mut Ui, form: &mut Form, root: &Slot) {
    if form::header(ui, Icon::Settings, "Game", FILE, false).is_open {
        Spec::of::<Game>()
            .fields()
            .iter()
            .for_each(|field| form.property(ui, &root.child(&field.name, field)));
        form.unknown_fields(ui, root, &["version"]);
    }
}

fn show_tools(ui: &mut Ui, form: &mut Form, root: &Slot) {
    let sections = [
        (
            "import",
            Icon::Import,
            "Import rules",
            "Add a glob, such as models/*.fbx",
            "How the files that a glob matches are cooked, once this is saved.",
        ),
        (
            "sources",
            Icon::FolderSymlink,
            "Folders elsewhere",
            "Add an asset path",
            "Each asset path stands for a folder outside the game, once this is saved.",
        ),
    ];
    for (key, icon, title, adding, help) in sections {
        if form::header(ui, icon, title, help, false).is_open {
            root.field(key).into_iter().for_each(|map| form.entries(ui, &map, adding));
        }
    }
}

impl Part for Settings {
    fn update(&mut self, studio: &mut Studio) {
        self.writer.update(studio);
        self.input.update(studio, &mut self.writer);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let inventory = &studio.cooking.inventory;
        if !Arc::ptr_eq(&self.maps.1, inventory) {
            let maps = inventory.files.iter().filter(|file| file.kind == Some(Kind::Input));
            self.maps = (maps.map(|map| map.name.clone()).collect(), inventory.clone());
        }
        ui.spacing_mut().item_spacing.y = 3.0;
        scrolled(ui, |ui| {
            self.game(ui, studio, &show_game);
            if self.maps.0.is_empty() {
                input::offer_first_map(ui, studio);
            }
            self.maps.0.iter().for_each(|map| self.input.show(ui, map, studio, &mut self.writer));
            self.game(ui, studio, &show_tools);
        });
    }
}
