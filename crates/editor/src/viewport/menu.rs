//! The menu that a click with the right button opens.

use egui::{Popup, Response, SetOpenCommand};
use glam::Vec3;
use maquette_core::BitSet;

use super::{Viewport, eye::Eye, picking, surfaces};
use crate::{
    Request, Studio, commands, creating,
    theme::{self, Icon},
};

#[derive(Default)]
pub struct Menu {
    /// The same button flies, and a flight opens nothing.
    eye_at_press: Eye,
    /// What was under the pointer.
    spot: Vec3,
}

impl Viewport {
    pub(super) fn context_menu(&mut self, response: &Response, studio: &mut Studio) {
        if response.ctx.input(|input| input.pointer.secondary_pressed()) {
            self.menu.eye_at_press = self.eye;
        }
        let opens = response.secondary_clicked() && self.menu.eye_at_press == self.eye;
        if let Some(at) = response.interact_pointer_pos().filter(|_| opens) {
            let (projector, scene) = (self.projector(), studio.stage.scene());
            self.menu.spot =
                surfaces::spot(scene, &projector.ray(at), &BitSet::default(), self.eye.distance).position;
            let node = picking::node_at(at, &projector, &self.signs, scene);
            if let Some(id) = node.and_then(|node| studio.stage.id_of(node))
                && !studio.selection.contains(&id)
            {
                studio.selection.set([id]);
            }
        }
        let change = (opens || response.clicked()).then_some(SetOpenCommand::Bool(opens));
        Popup::context_menu(response).open_memory(change).show(|ui| {
            use Request::*;
            ui.set_min_width(210.0);
            let middle = std::mem::replace(&mut studio.spot, self.menu.spot);
            let adding =
                ui.menu_button(theme::titled(Icon::Plus, "Add here"), |ui| creating::menu(ui, studio, None));
            theme::named(adding.response, "Add here");
            studio.spot = middle;
            ui.separator();
            let wanted = [Focus, Duplicate, Delete, MakeConstruct, DropToSurface];
            let all = commands::all_in(commands::VIEW).chain(commands::all_in(commands::EDIT));
            all.filter(|command| wanted.contains(&command.request))
                .for_each(|command| command.show(ui, studio));
        });
    }
}
