//! Files that are being copied into the game. One that was dropped on the viewport is placed once it is cooked.

use egui::Id;
use maquette_cook::Project;
use maquette_format::{AssetName, Result};

use crate::{DraggedAsset, Panel, Request, Studio, creating, form, task::Task};

struct Copying {
    task: Task<Vec<Result<AssetName>>>,
    /// A drop comes without a place, so this is unknown until the pointer is next seen.
    is_on_viewport: Option<bool>,
}

#[derive(Default)]
pub struct Arrivals {
    copying: Vec<Copying>,
    to_place: Vec<AssetName>,
}

impl Arrivals {
    pub fn is_copying(&self) -> bool {
        !self.copying.is_empty()
    }

    pub fn duplicate(&mut self, name: &AssetName, studio: &Studio) {
        let name = name.clone();
        self.start(studio, Some(false), move |project| vec![super::files::duplicate(&project, &name)]);
    }

    fn start(
        &mut self,
        studio: &Studio,
        is_on_viewport: Option<bool>,
        copy: impl FnOnce(Project) -> Vec<Result<AssetName>> + Send + 'static,
    ) {
        let project = studio.project.clone();
        self.copying.push(Copying { task: Task::start(&studio.ctx, move || copy(project)), is_on_viewport });
    }

    /// What is dropped on the window goes into `folder`.
    pub fn update(&mut self, folder: AssetName, studio: &mut Studio) {
        let paths = studio
            .ctx
            .input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if !paths.is_empty() {
            self.start(studio, None, move |project| project.take_in(&paths, folder.as_str()));
        }
        for Copying { task, is_on_viewport } in &mut self.copying {
            let viewport = studio.ctx.read_response(Id::unique("picture")).map(|picture| picture.rect);
            let pointer = studio.ctx.pointer_hover_pos();
            *is_on_viewport =
                is_on_viewport.or(pointer.map(|at| viewport.is_some_and(|rect| rect.contains(at))));
            for result in task.take().into_iter().flatten() {
                let Some(name) = studio.log.check(result) else {
                    studio.ask(Request::Show(Panel::Console));
                    continue;
                };
                studio.log.note(format!("Copied in {name}"));
                self.to_place.extend((*is_on_viewport == Some(true)).then(|| name.clone()));
                studio.ask(Request::Reveal(name));
            }
        }
        self.copying.retain(|copying| copying.task.is_running());
        self.to_place.retain(|name| {
            let Some(file) = form::stocked(&studio.cooking.inventory, name) else { return true };
            let asset = file
                .kind
                .filter(|_| !file.outputs.is_empty())
                .map(|kind| DraggedAsset { name: name.clone(), kind });
            if let Some(asset) = asset.filter(|asset| creating::fields_for(asset).is_some()) {
                studio.ask(Request::Place(asset));
            }
            false
        });
    }
}
