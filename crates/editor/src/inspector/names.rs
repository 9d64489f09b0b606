//! The lists from which the name of a node, a joint, a clip or an action is picked.

use maquette_assets::Assets;
use maquette_format::{InputMap, Kind, Model, property::Subject};

use crate::{Studio, form::Choice, theme::Icon};

/// `model` is the node's own, and `holder` its parent's.
pub fn of(subject: Subject, model: Option<&Model>, holder: Option<&Model>, studio: &Studio) -> Vec<Choice> {
    match subject {
        Subject::Node => {
            let level = studio.files.level();
            let choice = |id| {
                let label = Some(level.label(id)).filter(|label| *label != id).map(String::from);
                Choice { label, ..Choice::new(Icon::CircleDot, id) }
            };
            level.ids().map(choice).collect()
        }
        Subject::Joint => Choice::all(Icon::Bone, holder.iter().flat_map(|it| &it.nodes).map(|it| &it.name)),
        Subject::Clip => {
            let outputs = studio.cooking.inventory.files.iter().flat_map(|file| &file.outputs);
            let others = outputs.filter(|output| output.1 == Kind::Clip).map(|output| output.0.as_str());
            Choice::all(Icon::Clapperboard, model.iter().flat_map(|it| it.clip_names()).chain(others))
        }
        Subject::Action => {
            let mut assets = Assets::default();
            assets.push_mount(studio.cooking.mount());
            let maps = assets.input_maps().into_iter().filter_map(|name| assets.load::<InputMap>(name).ok());
            maps.flat_map(|map| Choice::all(Icon::Gamepad2, map.get().actions.names())).collect()
        }
    }
}
